"""Lemmas on sums, series, integrals and recursions, and on conditioning."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from radproof.kernel import Fact, Refused, Scope, existence, rules
from radproof.kernel.defined import definition
from radproof.kernel.normal import ends_late, is_at_most, normal, poly
from radproof.kernel.polynomial import as_term, grouped, product_term
from radproof.kernel.scope import algebra, discharge, generalize, restate
from radproof.prover.core.instances import Pool
from radproof.prover.forms import is_average
from radproof.prover.known import holds, remember
from radproof.prover.lemmas import Auxiliary, by_rule, conditions, elementary
from radproof.prover.outcome import Step
from radproof.prover.premise import Prove
from radproof.terms import (
    Term,
    bind,
    binder,
    build as b,
    carrier,
    is_continuum,
    sort_of,
    substitute,
    subterms,
)


def _count(t: Term) -> Term:
    return (
        t.args[2] if t.op == "iterate" else t.domain.args[0].args[0] if t.op == "mean" else t.domain.args[1]
    )


def peeled(t: Term, eagerly: bool) -> Iterator[Auxiliary]:
    """A sum, a product or a recursion with its last step apart. At once, if that ends at some n + 1."""
    is_stepwise = (
        is_average(t) or t.op in ("prod", "iterate") or (t.op == "sum" and not is_continuum(t.domain))
    )
    if not is_stepwise:
        return
    count = _count(t)
    is_next = count.op != "infinity" and poly(count).get((), 0) > 0
    if t.op != "mean" and (is_next or eagerly):
        yield by_rule(b.eq(t, definition(t)), rules.defining, t)
    elif t.op == "mean" and is_next:
        size, whole = existence.summed(t).args
        claim = b.eq(size, definition(whole))
        yield Auxiliary(
            claim,
            lambda scope: algebra(scope, claim, [existence.as_sum(scope, t), rules.defining(scope, whole)]),
            conditions(t),
        )


def inducted(
    scope: Scope, whole: Term, at: Term | None, begin: Prove, pass_on: Callable[[Scope, Term, Term], Fact]
) -> Fact:
    """A universal claim, or its instance. `pass_on` has the claim at k assumed, that at k + 1, and k."""
    step = rules.induction(scope, whole)
    first, passing = rules.base_and_step(whole)
    begun = begin(scope, first)
    each, k = scope.fix(passing.name, passing.domain)
    inner = each.assume(passing.at(k).args[0])[0]
    passed = generalize(each, discharge(inner, pass_on(inner, passing.at(k).args[1], k)))
    fact = restate(scope, whole, [begun, passed, step])
    return fact if at is None else restate(scope, whole.at(at), [fact, rules.specialize(scope, whole, at)])


def as_sum(t: Term) -> Term:
    return existence.summed(t).args[1] if t.op == "mean" else t


def is_summed(t: Term) -> bool:
    return t.op == "sum" or (
        t.op == "mean" and t.domain.op == "uniform" and (is_average(t) or is_continuum(t.domain.args[0]))
    )


def nested(scope: Scope, first: Term, second: Term) -> Iterator[Auxiliary]:
    """The first sum as one over the second's range, if that is wider."""
    own, wider = as_sum(first), as_sum(second).domain
    if own.domain.data[2] != wider.data[2] or normal(own.domain) == normal(wider):
        return
    (lo, hi), (low, high) = own.domain.args, wider.args
    for small, large in ((low, lo), (hi, high)):
        is_endless = small == b.MINUS_INFINITY or large == b.INFINITY
        is_finite = "infinity" not in (small.op, large.op)
        if not is_endless and not (
            is_finite and (is_at_most(small, large) or holds(scope, b.le(small, large)))
        ):
            return
    claim = existence.widened_sum(own, wider).args[2].args[1]
    left = existence.summed(first).args[0] if first.op == "mean" else first

    def prove(inner: Scope) -> Fact:
        return same_sum(
            inner,
            own,
            wider,
            [existence.as_sum(inner, first)] if first.op == "mean" else [],
            b.eq(left, claim.args[1]),
        )

    yield Auxiliary(b.eq(left, claim.args[1]), prove, conditions(first))


def same_sum(scope: Scope, t: Term, wider: Term, facts: Sequence[Fact], claim: Term) -> Fact:
    whole = existence.restricted(scope, t, wider)
    first, second = whole.claim.args[0].args
    known = elementary(scope, first)
    other = remember(algebra(scope, second, [known, whole]))
    return algebra(scope, claim, [whole, known, other, *facts])


def positive_term(weights: dict[Term, Term]) -> Auxiliary:
    """A combination of sums over one range is positive only if it is so in some term."""
    first = next(iter(weights))

    def term(x: Term) -> Term:
        return b.add(*(b.mul(c, t.at(x)) for t, c in weights.items()))

    total = b.add(*(b.mul(c, t) for t, c in weights.items()))
    some = binder("exists", first.name, first.domain, lambda x: b.lt(0, term(x)))
    claim = b.implies(b.lt(0, total), some)

    def prove(scope: Scope) -> Fact:
        none = binder("forall", first.name, first.domain, lambda x: b.le(term(x), 0))
        supposed, denial = scope.assume(none)
        inner, x = supposed.fix(first.name, first.domain)
        each = restate(inner, b.le(term(x), 0), [denial, rules.specialize(inner, none, x)])
        return algebra(scope, claim, [discharge(supposed, rules.integrate(inner, each))])

    return Auxiliary(claim, prove, conditions(claim))


def terms_of_a_series(t: Term) -> Auxiliary:
    """Each term of a sum is at most the sum, if none is negative."""

    def prove(scope: Scope) -> Fact:
        inner, k = scope.fix(t.name, t.domain)
        return generalize(inner, rules.point_mass(inner, t, k))

    return Auxiliary(binder("forall", t.name, t.domain, lambda k: b.le(t.at(k), t)), prove, conditions(t))


# ---- Integrals ----


def primitive(t: Term, x: Term) -> Term | None:
    """An antiderivative of a sum of powers of x, and of x^k exp(a x^(k + 1) + c)."""
    parts = []
    for monomial, c in grouped(poly(t), lambda u: x not in u.free).items():
        factor, powers = as_term(c), dict(monomial)
        k = b.num(powers.pop(x, 0))
        if not powers:
            parts.append(
                b.mul(factor, b.log(x) if k == b.MINUS_ONE else b.div(b.power(x, k.data + 1), k.data + 1))
            )
            continue
        (u, n), *others = powers.items()
        if others or u.op not in ("exp", "pow") or (u.op == "pow" and x in u.args[1].free):
            return None
        rate = normal(b.div(existence.slope(u.args[0], x), b.power(x, k)))
        if x in rate.free or normal(rate) == b.ZERO:
            return None
        exponent = normal(b.add(b.mul(n, u.args[1]), 1)) if u.op == "pow" else b.num(n)
        whole = b.power(u.args[0], exponent) if u.op == "pow" else product_term(((u, n),))
        parts.append(
            b.mul(
                factor, b.log(u.args[0]) if exponent == b.ZERO else b.div(whole, exponent), b.power(rate, -1)
            )
        )
    return b.add(*parts)


def evaluated(t: Term) -> Iterator[Auxiliary]:
    """An integral between finite ends, by an antiderivative. A uniform draw's chance is an integral."""
    whole = as_sum(t)
    if not is_continuum(whole.domain) or any(end.op == "infinity" for end in whole.domain.args):
        return
    if t.op == "mean" and b.is_indicator(t.args[1]):
        yield by_rule(existence.summed(t), existence.as_sum, t)
    x, body = whole.open()
    with suppress(Refused):
        if (level := primitive(normal(body), x)) is not None:
            function, (lo, hi) = bind("lam", x, level), whole.domain.args
            left = existence.summed(t).args[0] if t.op == "mean" else t
            claim = b.eq(left, b.sub(function.at(hi), function.at(lo)))

            def prove(scope: Scope) -> Fact:
                fact = existence.antiderivative(scope, function, lo, hi)
                inner, y = scope.fix(t.name, whole.domain)
                each = b.eq(whole.at(y), fact.claim.args[0].at(y))
                same = rules.integrate(inner, restate(inner, each, [elementary(inner, each)]))
                return algebra(
                    scope, claim, [fact, same, *([existence.as_sum(scope, t)] if t.op == "mean" else [])]
                )

            yield Auxiliary(claim, prove, conditions(claim), Step("rule", "by integrating", claim))


# ---- Conditioning ----


def conditions_in(pool: Pool) -> list[tuple[Term | None, Term]]:
    """What the terms are conditional on: a function of a law's draw, or the first points of any sequence."""
    found: dict[tuple[Term | None, Term], None] = {}
    for t in pool.conditionals:
        law, known = (None, t.args[2]) if t.op == "splice" else t.args[:2]
        if not known.loose and not (law and law.loose):
            found[law and normal(law), normal(known)] = None
    # A step that reads the next point is best taken given those before.
    reads = (
        u for t in pool.having("mean", 0) if is_sequence(t) for u in subterms(t.args[1]) if u.op == "app"
    )
    ends = (u.args[1] for u in reads if u.args[0].op == "bound" and not u.args[1].loose)
    late = (end for end in ends if sort_of(end) == "number" and ends_late(end))
    return list(found | dict.fromkeys((None, normal(b.sub(end, 1))) for end in late))


def is_sequence(t: Term) -> bool:
    """Whether a mean is over a sample or a process."""
    return carrier(t.domain).op == "maps" and carrier(t.domain).args[0].op == "indices"


def in_one_stage(t: Term) -> Iterator[tuple[Term, Term]]:
    """For a chain that draws a part again: the plain chain, and what the second draw knows."""
    chain, body = b.chain_of(t)
    for x, y in itertools.permutations(chain, 2):
        is_again = y.domain.op in ("given", "rest") and y.domain.args[0] == x.domain
        others = [z for z in chain if z not in (x, y)]
        is_again &= y.domain.free.isdisjoint(others)
        if is_again and (x.domain.free | y.domain.args[1].free).isdisjoint(chain):
            rest = b.averaged(others, body)
            yield b.averaged([x], substitute(rest, {y: x})), y.domain.args[1]


def collapsed(t: Term) -> Iterator[Auxiliary]:
    """A mean of a conditional mean is the plain one."""
    for plain, known in in_one_stage(t):
        if normal(existence.in_two_stages(plain, known)) == t:
            yield by_rule(b.eq(plain, t), existence.tower, plain, known, reason="by the tower property")


def tower(t: Term, law: Term | None, known: Term) -> Auxiliary | None:
    if t.op != "mean" or (normal(t.domain) != law if law else not is_sequence(t)):
        return None
    if (
        any(u.op in ("given", "rest") and u.args[1] == known for u in subterms(t))
        and len(b.chain_of(t)[0]) > 1
    ):
        return None
    claim = b.eq(t, existence.in_two_stages(t, known))
    return (
        None
        if normal(claim) == b.TRUE
        else by_rule(claim, existence.tower, t, known, reason="by the tower property")
    )
