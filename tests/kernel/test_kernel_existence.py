"""The rules on existence, ranges and almost sure claims. Finite models can't show a heavy tail or a null set
of the reals, so each use here is written by hand."""

from contextlib import nullcontext

import pytest
from kernel_support import assumed, lam, mean, n, scope_with, shown, z
from kernel_terms import INDICES, UNIT, D, S, V, X, c, g, m, over, phi, r, t

from radproof.kernel import Refused, existence, rules
from radproof.kernel.normal import normal
from radproof.kernel.scope import restate
from radproof.kernel.theorem import enter, instantiate, postulate
from radproof.terms import Sequent, build as b, carrier, var

N, LINE, OPEN = b.NATURALS, b.REALS, b.interval(0, 1, True, True)
f, h = (var(name, b.maps(X, LINE, data=b.ANY)) for name in "fh")
a = var("a", b.maps(N, LINE, data=b.ANY))
field = var("field", b.maps(X, V, data=b.ANY))
W = var("W", b.laws(LINE, data=b.ANY))
count, p = var("count", b.integers(0, b.INFINITY)), var("p", UNIT)
exists = b.existing


def scope(*given):
    return scope_with(*given, also=(f, h, a, field, W, count, p))


def total(members, body):
    return over("sum", members, body)


def of(function):
    return lambda x: b.app(function, x)


def size(function):
    return lambda x: b.absolute(b.app(function, x))


def written(term):
    return b.notation("name", "name", term)


EF, EH, SERIES = mean(D, of(f)), mean(D, of(h)), total(N, of(a))
PAIRS = mean(D, lambda x: mean(D, lambda y: b.absolute(b.mul(b.app(f, x), b.app(h, y)))))
SQUARES = mean(D, lambda x: b.add(b.power(b.app(f, x), 2), b.power(b.app(h, x), 2)))
IN_UNIT = over("forall", W, lambda x: b.le(x, 1))
SQUARE = lam(LINE, lambda x: b.power(x, 2))
TRIANGLE = over("forall", N, lambda j: b.eq(total(b.integers(1, j), lambda _: b.ONE), j))


def dominating(*given, domain=D, depth=1, fact=None):
    inner, x = scope(*given).fix("x", domain)
    claim = b.le(size(f)(x), b.add(size(f)(x), size(h)(x))) if fact is None else fact(x)
    return existence.dominated(inner, shown(inner, claim), depth)


def bounding(domain, claim):
    inner, x = scope().fix("x", domain)
    return existence.bounded_above(inner, shown(inner, claim(x), rules.declared(inner, x)))


def from_elsewhere(rule, domain, claim, *rest):
    inner, x = scope().fix("x", domain)
    return rule(inner, assumed(inner, claim(x)), *rest)


def at_a_draw(law, later=None):
    """Almost no point is y, whatever y is. So the draw is not y, unless y was chosen after it."""
    inner, x = scope().fix("x", law)
    inner, y = inner.fix("y", later) if later else (inner, c)
    return rules.specialize(inner, over("forall", W, lambda w: b.negation(b.eq(w, y))), x)


RIGHT = {
    "defined": (lambda: existence.defined(scope(), mean(D, of(g))), exists(mean(D, of(g)))),
    "dominated": (lambda: dominating(exists(EF), exists(EH)), exists(EF)),
    "bounded_above": (
        lambda: bounding(LINE, lambda x: b.le(b.neg(b.power(x, 2)), 0)),
        exists(over("sup", LINE, lambda x: b.neg(b.power(x, 2)))),
    ),
    "tonelli": (
        lambda: existence.tonelli(scope(), SQUARES),
        b.implies(
            b.conjunction(*(exists(mean(D, lambda x, u=u: b.power(b.app(u, x), 2))) for u in (f, h))),
            exists(SQUARES),
        ),
    ),
    "sections": (
        lambda: existence.sections(scope(), PAIRS),
        b.implies(exists(PAIRS), over("forall", D, lambda x: exists(PAIRS.at(x)))),
    ),
    "as_sum": (
        lambda: existence.as_sum(scope(), mean(b.uniform(INDICES), of(phi))),
        b.eq(b.mul(m, mean(b.uniform(INDICES), of(phi))), total(b.integers(1, m), of(phi))),
    ),
    "restricted": (
        lambda: existence.restricted(scope(), total(b.integers(1, count), of(phi)), b.integers(0, count)),
        existence.widened_sum(total(b.integers(1, count), of(phi)), b.integers(0, count)),
    ),
    "antiderivative": (
        lambda: existence.antiderivative(scope(), SQUARE, b.ZERO, t),
        b.eq(total(b.interval(0, t, True, True), lambda x: b.mul(2, x)), b.power(t, 2)),
    ),
    "tower": (
        lambda: existence.tower(scope(), mean(D, of(g)), g),
        b.eq(mean(D, of(g)), mean(D, lambda x: mean(b.given(D, g, b.app(g, x)), lambda _: b.app(g, x)))),
    ),
    "conditioned": (
        lambda: existence.conditioned(scope(), mean(D, size(f)), g),
        b.conjunction(
            b.implies(exists(EF), staged := exists(existence.in_two_stages(EF, g))),
            b.implies(staged, exists(EF)),
        ),
    ),
    "induction": (
        lambda: rules.induction(scope(), TRIANGLE),
        b.implies(b.conjunction(*rules.base_and_step(TRIANGLE)), TRIANGLE),
    ),
}


def induction_over(members):
    return lambda: rules.induction(scope(), over("forall", members, lambda j: b.le(j, 1)))


def integrating(function, lo, hi):
    return lambda: existence.antiderivative(scope(), lam(LINE, function), b.num(lo), b.num(hi))


def sections_of(domain):
    whole = total(domain, lambda y: mean(D, lambda x: b.absolute(b.mul(y, b.app(f, x)))))
    return lambda: existence.sections(scope(), whole)


WRONG = {
    "defined: a heavy tail": lambda: existence.defined(scope(), EF),
    "defined: no mean": lambda: existence.defined(scope(), c),
    "dominated: by what may have no mean": lambda: dominating(exists(EH)),
    "dominated: on one side only": lambda: dominating(
        fact=lambda x: b.le(b.neg(size(f)(x)), 0),
    ),
    "dominated: no bound": lambda: dominating(exists(EF), fact=lambda x: b.eq(size(f)(x), size(f)(x))),
    "dominated: no variable": lambda: dominating(exists(EF), exists(EH), depth=0),
    "dominated: too many scopes": lambda: dominating(exists(EF), exists(EH), depth=2),
    "dominated: by an assumption": lambda: from_elsewhere(
        existence.dominated, D, lambda x: b.le(size(f)(x), 1), 1
    ),
    "bounded_above: by what moves": lambda: bounding(LINE, lambda x: b.le(x, b.add(x, 1))),
    "bounded_above: almost surely": lambda: bounding(W, lambda x: b.le(0, b.power(x, 2))),
    "bounded_above: by an assumption": lambda: from_elsewhere(
        existence.bounded_above, LINE, lambda x: b.le(x, 1)
    ),
    "tonelli: of either sign": lambda: existence.tonelli(
        scope(), mean(D, lambda x: mean(D, lambda y: b.sub(b.app(f, x), b.app(f, y))))
    ),
    "sections: at every point of an integral": sections_of(OPEN),
    "sections: the same, under a notation": sections_of(written(OPEN)),
    "sections: a single mean": lambda: existence.sections(scope(), mean(D, size(f))),
    "as_sum: under any law": lambda: existence.as_sum(scope(), mean(D, of(g))),
    "as_sum: no mean": lambda: existence.as_sum(scope(), over("sup", b.maps(INDICES, UNIT), lambda _: c)),
    "as_sum: over two numbers": lambda: existence.as_sum(scope(), mean(b.SIGN, of(phi))),
    "restricted: to a wider range": lambda: existence.restricted(scope(), SERIES, b.integers(1, n)),
    "restricted: from an integral": lambda: existence.restricted(
        scope(), total(b.integers(1, n), of(phi)), LINE
    ),
    "antiderivative: no function": lambda: existence.antiderivative(scope(), phi, b.ZERO, b.ONE),
    "antiderivative: backwards": integrating(lambda x: x, 1, 0),
    "antiderivative: across a pole": integrating(lambda x: b.div(1, x), -1, 1),
    "antiderivative: across a jump": integrating(b.floor, 0, 1),
    "antiderivative: any map": integrating(of(phi), 0, 1),
    "antiderivative: across a corner": integrating(b.absolute, -1, 1),
    "antiderivative: with no slope at an end": integrating(b.sqrt, 0, 1),
    "tower: a heavy tail": lambda: existence.tower(scope(), EF, g),
    "tower: no mean": lambda: existence.tower(scope(), total(b.integers(1, n), of(phi)), phi),
    "tower: a function on another space": lambda: existence.tower(scope(), mean(D, of(g)), phi),
    "tower: half a point": lambda: existence.tower(scope(), mean(r.domain, lambda s: b.app(s, m)), b.HALF),
    "tower: no sequence": lambda: existence.tower(scope(), mean(D, of(g)), b.ONE),
    "conditioned: no mean": lambda: existence.conditioned(scope(), total(N, size(a)), phi),
    "conditioned: of either sign": lambda: existence.conditioned(scope(), EF, g),
    "induction: over real numbers": induction_over(b.NONNEGATIVE),
    "induction: with no least number": induction_over(b.integers(b.MINUS_INFINITY, 0)),
    "induction: from a fraction": induction_over(b.integers(c, b.INFINITY)),
    "induction: from an open end": induction_over(b.interval(0, 3, lo_open=True, whole=True)),
    "specialize: almost surely, at a point": lambda: rules.specialize(scope(), IN_UNIT, c),
    "specialize: almost surely, at a free sample": lambda: rules.specialize(
        scope(), over("forall", D, lambda x: b.le(b.app(f, x), 1)), b.app(S, b.ONE)
    ),
    "specialize: a draw from another law": lambda: at_a_draw(b.GAUSSIAN),
    "specialize: a later choice among the reals": lambda: at_a_draw(W, LINE),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_use_is_accepted(name):
    use, expected = RIGHT[name]
    fact = use()
    assert fact.step[0] == name and normal(fact.claim) == normal(expected)


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_use_is_refused(name):
    with pytest.raises(Refused):
        WRONG[name]()


@pytest.mark.parametrize("later", [None, N, W], ids=["earlier", "countable", "drawn"])
def test_an_almost_sure_claim_holds_at_a_draw(later):
    fact = at_a_draw(W, later)
    assert fact.claim.args[1].op == "not"


@pytest.mark.parametrize("is_rest", [True, False])
def test_a_path_is_a_draw_only_if_it_goes_on_by_its_own_law(is_rest):
    law = var("paths", b.laws(b.maps(INDICES, LINE), data=b.ANY))
    inner, x = scope_with(also=(law,)).fix("x", law)
    inner, y = inner.fix("y", b.rest(law, 1, x) if is_rest else law)
    level = over("forall", law, lambda w: b.eq(b.app(w, b.ONE), b.app(w, m)))
    with nullcontext() if is_rest else pytest.raises(Refused, match="exception"):
        assert rules.specialize(inner, level, b.splice(x, y, 1)).claim.args[0] == level


def test_a_variable_of_a_statement_is_no_draw():
    x = var("x", W, "fixed")
    with pytest.raises(Refused):
        rules.specialize(scope_with(also=(x,)), IN_UNIT, x)


# ---- What is defined ----

APART = mean(D, lambda x: b.sub(b.app(f, x), b.app(h, x)))


HALVES = lam(INDICES, lambda _: b.HALF)
POLE, STEP = b.div(1, c), lam(N, lambda _: lam(LINE, of(phi)))
SIGNS, READ = r.domain, lam(X, of(g))


def absolutely(op, domain, body=b.ONE):
    return b.exists_absolutely(over(op, domain, lambda _: b.absolute(body)))


def inner_mean(domain, body):
    return mean(W, lambda x: mean(domain, lambda _: body(x)))


def on_signs(sequence):
    """A map on sequences of signs, at this sequence."""
    return b.app(var("psi", b.maps(carrier(SIGNS), LINE)), sequence)


# Each term, under the words of its refusal.
UNDEFINED = {
    "may not exist": [
        b.sub(EF, EF),
        total(N, lambda _: b.ONE),
        over("sup", LINE, of(phi)),
        b.sub_gaussian(D, lam(X, of(f)), 1),
    ],
    "close to zero": [total(OPEN, lambda x: b.div(1, x))],
    "wrong way round": [total(b.interval(1, 0, True, True), of(phi))],
    "no range": [
        total(UNIT, of(phi)),
        total(INDICES, of(phi)),
        total(b.integers(c, n), of(phi)),
        over("prod", b.integers(c, n), of(phi)),
        absolutely("sum", UNIT),
    ],
    "infinitely many": [over("prod", N, lambda _: b.ONE)],
    "whole number": [b.iterate(c, STEP, b.HALF), b.splice(r, r, b.HALF), b.rest(SIGNS, b.HALF, r)],
    "may be zero": [
        b.iterate(POLE, STEP, n),
        b.iterate(c, lam(N, lambda _: lam(LINE, lambda x: b.div(1, x))), n),
        absolutely("mean", D, POLE),
        inner_mean(D, lambda x: b.mul(0, x, POLE)),
        lam(b.bernoulli(b.mul(0, POLE)), lambda _: c),
        b.sub_exponential(D, READ, 1, c),
    ],
    "may be empty": [b.some(b.interval(1, 0))],
    "may lie outside": [
        b.bernoulli(c),
        b.binary_kl(c, b.HALF),
        b.binary_kl(b.HALF, p),
        b.rest(SIGNS, 1, HALVES),
        on_signs(b.splice(HALVES, r, 1)),
        on_signs(b.splice(r, HALVES, 1)),
    ],
    "mixes sorts": [
        b.some(f.domain),
        b.splice(g, g, 1),
        b.splice(r, S, 1),
        b.given(D, phi, c),
        b.given(D, g, z),
        b.rest(D, 1, r),
        b.gaussian_vector(X),
        b.iterate(c, lam(N, lambda _: lam(UNIT, lambda x: x)), n),
        b.iterate(c, lam(UNIT, lambda _: lam(LINE, lambda x: x)), n),
        b.iterate(r, lam(N, lambda _: lam(b.maps(INDICES, LINE), lambda x: x)), n),
        absolutely("mean", UNIT),
        b.sub_gaussian(D, g, 1),
        b.sub_gaussian(b.SIGN, lam(LINE, lambda x: x), 1),
        b.total_variation(D, W),
        inner_mean(UNIT, lambda x: x),
        inner_mean(D, lambda x: b.tuple_of(x, x)),
    ],
}


@pytest.mark.parametrize(
    ("cause", "term"), [(cause, term) for cause, terms in UNDEFINED.items() for term in terms]
)
def test_what_may_be_undefined_is_not_admitted(cause, term):
    own = scope(*(b.eq(x, x) for x in term.free if x.name == "psi"))
    with pytest.raises(Refused, match=cause):
        own.admit(term)


def test_a_difference_needs_each_part_to_exist():
    own = scope(exists(APART))
    with pytest.raises(Refused, match="may not exist"):
        own.admit(APART)


def test_nested_means_of_a_vector_must_exist_as_one():
    """A conditional mean may have a mean where the vector has none."""

    def inner(x):
        return over("vmean", b.given(D, g, b.app(g, x)), of(field))

    def there(x, w):
        return exists(mean(inner(x).domain, lambda y: b.dot(w, b.app(field, y))))

    own = scope(
        over("forall", D, lambda x: over("forall", V, lambda w: there(x, w))),
        over("forall", V, lambda w: exists(mean(D, lambda x: b.dot(w, inner(x))))),
    )
    with pytest.raises(Refused, match="may not exist"):
        existence.defined(own, over("vmean", D, inner))


def test_a_fact_from_elsewhere_makes_nothing_defined():
    own = scope()
    with pytest.raises(Refused):
        restate(own, b.TRUE, [assumed(own.assume(b.lt(0, c))[0], b.implies(b.TRUE, b.le(0, POLE)))])
    with pytest.raises(Refused):
        own.admit(POLE)


# The rule's own words: a later check would refuse these too, and say less.
CAUSES = {
    "defined: no mean": "is no mean",
    "as_sum: no mean": "is no sum",
    "antiderivative: backwards": "the ends {0} and {1}",
    "tower: no mean": "is no mean",
    "conditioned: no mean": "is no mean",
}


@pytest.mark.parametrize("name", CAUSES)
def test_a_refusal_names_its_cause(name):
    with pytest.raises(Refused) as refusal:
        WRONG[name]()
    assert CAUSES[name] in refusal.value.cause


def test_a_jump_has_no_slope():
    with pytest.raises(Refused):
        existence.slope(b.floor(c), c)


def test_a_difference_splits_once_each_part_exists():
    fact = restate(scope(exists(EF), exists(EH)), b.eq(APART, b.sub(EF, EH)), [])
    assert normal(fact.claim) == b.TRUE


def test_a_premise_passes_on_what_its_hypotheses_assert():
    premise = Sequent((b.le(EF, 0),), b.le(EF, 1))
    theorem = postulate(premise, enter(premise, (own := scope()).setting.prover))
    fact = instantiate(own, theorem, [(X, X), (D, D), (f, h)])
    assert exists(EH) in fact.claim.args[0].args


# ---- The normal form ----


def test_an_empty_sum_does_not_cancel_its_length():
    """It is 0 for no terms, and 1 for any more."""
    for members, length in ((b.integers(1, count), count), (b.interval(0, t, True, True), t)):
        whole = total(members, lambda _, length=length: b.div(1, length))
        assert normal(whole) != b.ONE
        inside = mean(D, lambda x, whole=whole: b.mul(b.app(g, x), whole))
        assert normal(inside) != normal(mean(D, of(g)))


def test_a_value_without_mass_does_not_cancel_its_mass():
    """It is 0 if p is."""
    assert normal(mean(b.bernoulli(p), lambda y: b.div(y, b.sub(b.add(p, 1), y)))) != b.ONE


def test_an_inner_sum_weighs_its_length():
    """At a(k) = 1/k², the series exists, and that of k equal terms does not."""
    longer = total(N, lambda j: total(b.integers(1, j), lambda _: b.app(a, j)))
    assert normal(exists(longer)) != normal(exists(SERIES))
    assert normal(exists(longer)) == normal(exists(total(N, lambda j: b.mul(j, b.app(a, j)))))
