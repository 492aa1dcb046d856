"""Each rule accepts a true use, whose conclusion holds on finite models, and refuses false ones."""

import pytest
from kernel_support import (
    EMPTY,
    OPEN_UNIT,
    assumed,
    average,
    k,
    lam,
    mean,
    n,
    reciprocal,
    risk,
    scope_with,
    shown,
    truths,
    z,
)
from kernel_terms import INDICES, UNIT, D, F, S, X, c, e, g, m, over, phi, r, t, u
from test_kernel_existence import RIGHT, WRONG

from radproof.algebra.ledger import Derivation
from radproof.kernel import Refused, rules
from radproof.kernel.scope import (
    RULES,
    algebra,
    analysis,
    assumption,
    by_cases,
    combine,
    discharge,
    generalize,
    restate,
)
from radproof.terms import Term, build as b, fresh, var

TWO = b.num(2)
SUM = b.uniform(INDICES)
BEST = over("sup", F, risk)
IN_RANGE = over("forall", UNIT, lambda x: b.le(x, 1))
SQUARED = mean(S.domain, lambda s: b.power(average(s), 2))
SIGNED = mean(r.domain, lambda s: b.absolute(mean(SUM, lambda i: b.add(i, b.app(s, i)))))
GHOSTED = mean(S.domain, lambda s: mean(S.domain, lambda w: b.absolute(b.sub(average(s), average(w)))))
LONGER = mean(b.uniform(b.indices(b.add(m, n))), lambda i: b.power(i, 2))
OF_TWO = lam(S.domain, lambda s: lam(b.draws(D, n), lambda w: b.mul(average(s), b.app(g, b.app(w, n)))))
CAPTURING = Term(
    "lam", (S.domain, Term("lam", (S.domain, b.app(g, Term("app", (Term("bound", (), 2), b.ONE))))))
)
CHOICE = b.ite(b.le(0, c), t, e)
NO_INDEX = over("subset", INDICES, lambda i: b.le(i, 0))
POLES = over("image", UNIT, lambda a: lam(OPEN_UNIT, lambda x: b.div(a, x)))
# The distance from its own variable to that of a binder around it.
LOOSE = Term("sup", (b.PLUS_MINUS, b.absolute(b.sub(Term("bound", (), 0), Term("bound", (), 1)))))
HALF_OPEN = b.interval(0, 1, hi_open=True)


def fixing(domain, rule):
    """`rule(inner, x)` in a scope with one more variable."""
    return lambda scope: rule(*scope.fix("x", domain))


def under(claim, rule):
    """`rule(inner, fact)` in a scope with one more assumption."""
    return lambda scope: rule(*scope.assume(claim))


def bounded_above(domain, says, factor, body, bound):
    return fixing(domain, lambda s, x: rules.least_bound(s, shown(s, says(x)), factor, body(x), b.num(bound)))


def cases(first, second, claims=(b.TRUE, b.TRUE)):
    def rule(scope):
        inner = [scope.assume(test)[0] for test in (first, second)]
        facts = [shown(s, claim, s.assumption) for s, claim in zip(inner, claims, strict=True)]
        return by_cases(scope, *map(discharge, inner, facts))

    return rule


def same(x):
    return x


def witnessed(domain, says, fact=lambda s, x: shown(s, b.le(0, t))):
    def rule(fixed, x):
        inner = fixed.assume(says(x))[0]
        return rules.forget_witness(inner, fact(inner, x))

    return fixing(domain, rule)


def next_variable(domain):
    """The variable that a rule's first binder will use."""
    return var("x", domain, "fresh", fresh("x", domain).data.label + 1)


def capturing(rule, op, domain, body):
    """The rule on a binder whose body mentions the variable that the rule is about to bind."""
    return lambda s: rule(s, Term(op, (domain, body(Term("bound", (), 0), next_variable(domain)))))


def with_claim(scope, x):
    return scope, b.le(x, 0)


def apart(x, y):
    return b.absolute(b.sub(x, y))


def naming(domain, holds):
    return lambda x: b.implies(over("exists", domain, holds), holds(x))


TRUE_USES = {
    "assumption": under(b.le(1, c), lambda s, _: assumption(s)),
    "restate": under(b.le(1, c), lambda s, fact: restate(s, b.le(2, b.mul(2, c)), [fact])),
    "algebra": under(b.le(1, c), lambda s, fact: algebra(s, b.le(c, b.power(c, 2)), [fact])),
    "analysis": under(b.le(1, c), lambda s, fact: shown(s, b.le(c, b.power(c, 2)), fact)),
    "branch": lambda s: rules.branch(s, b.app(phi, CHOICE), CHOICE),
    "forget_witness": witnessed(UNIT, naming(UNIT, lambda x: b.le(c, x))),
    "approached": lambda s: rules.approached(s, lam(b.REALS, lambda x: b.sub(x, c)), BEST),
    "attained": lambda s: rules.attained(s, over("sup", INDICES, lambda i: b.app(r, i))),
    "typical_point": lambda s: rules.typical_point(s, risk(u), [risk(g)]),
    "by_cases": cases(b.le(0, c), b.lt(c, 0), [b.le(c, b.absolute(c))] * 2),
    "combine": under(b.lt(c, 1), lambda s, fact: combine(s, b.lt(b.mul(e, c), e), [(e, fact)])),
    "discharge": under(b.le(1, c), discharge),
    "generalize": fixing(INDICES, lambda s, i: generalize(s, shown(s, b.le(i, m)))),
    "declared": lambda s: rules.declared(s, b.app(g, z)),
    "defining": lambda s: rules.defining(s, Term("sensitivity", (lam(S.domain, average),), 1)),
    "specialize": lambda s: rules.specialize(s, IN_RANGE, b.HALF),
    "forget": fixing(X, lambda s, _: rules.forget(s, shown(s, b.le(0, t)))),
    "congruent": lambda s: rules.congruent(s, phi, c, t),
    "upper_bound": lambda s: rules.upper_bound(s, over("sup", X, lambda x: b.app(u, x)), z),
    "least_bound": bounded_above(INDICES, lambda i: b.lt(i, b.add(m, 1)), b.ONE, same, b.add(m, 1)),
    "integrate": fixing(
        D, lambda s, x: rules.integrate(s, shown(s, b.le(b.app(g, x), 1), rules.declared(s, b.app(g, x))))
    ),
    "point_mass": lambda s: rules.point_mass(s, average(S), k),
    "split_sum": lambda s: rules.split_sum(s, LONGER, m),
    "resample": lambda s: rules.resample(s, SQUARED, k),
    "flip": lambda s: rules.flip(s, SIGNED, r),
    "swap": lambda s: rules.swap(s, GHOSTED, r),
    "split_sample": lambda s: rules.split_sample(s, OF_TWO, D, m, n),
    "split_sensitivity": lambda s: rules.split_sensitivity(s, OF_TWO, D, m, n, k),
}

FALSE_USES = {
    "assumption: nothing is assumed": assumption,
    "restate: it does not follow": lambda s: restate(s, b.le(1, c), []),
    "algebra: it does not follow": lambda s: algebra(s, b.le(c, b.power(c, 2)), []),
    "restate: the claim is undefined": lambda s: restate(s, b.eq(b.div(c, c), 1), []),
    "restate: a premise is missing": under(
        b.implies(b.le(0, c), b.le(1, c)), lambda s, fact: restate(s, b.le(1, c), [fact])
    ),
    "restate: a fact of an inner scope": lambda s: restate(s, b.le(1, c), [assumed(s, b.le(1, c))]),
    "restate: the same, from an iterator": lambda s: restate(s, b.le(1, c), iter([assumed(s, b.le(1, c))])),
    "algebra: the claim is undefined": lambda s: algebra(s, b.eq(b.div(c, c), 1), []),
    "algebra: a fact of an inner scope": lambda s: algebra(s, b.le(1, c), [assumed(s, b.le(1, c))]),
    "algebra: the same, from an iterator": lambda s: algebra(s, b.le(1, c), iter([assumed(s, b.le(1, c))])),
    "algebra: a number too long to write": lambda s: algebra(s, b.le(c, 3**5000), []),
    "analysis: a derivation of another claim": lambda s: analysis(s, b.le(1, c), [], Derivation("signs")),
    "branch: no choice": lambda s: rules.branch(s, c, b.conjunction(b.le(0, c), b.TRUE, b.le(1, c))),
    "branch: an undefined test": lambda s: rules.branch(s, c, b.ite(b.le(0, reciprocal(c)), t, e)),
    "forget_witness: no implication": witnessed(
        UNIT, lambda x: b.conjunction(over("exists", UNIT, lambda y: b.le(c, y)), b.le(c, x))
    ),
    "forget_witness: a condition on the witness": witnessed(
        UNIT,
        lambda x: b.implies(
            b.conjunction(b.le(0, x), naming(UNIT, lambda y: b.le(c, y))(x).args[0]), b.le(c, x)
        ),
    ),
    "forget_witness: a witness in another set": witnessed(UNIT, naming(b.REALS, lambda x: b.le(2, x))),
    "forget_witness: the set is empty": witnessed(EMPTY, naming(EMPTY, lambda x: b.le(c, x))),
    "forget_witness: the witness escapes": witnessed(
        UNIT, naming(UNIT, lambda x: b.le(c, x)), lambda s, _: s.assumption
    ),
    "forget_witness: a fact of another scope": witnessed(
        UNIT, naming(UNIT, lambda x: b.le(c, x)), lambda s, _: assumed(s, b.FALSE)
    ),
    "forget_witness: nothing is fixed": under(b.implies(b.FALSE, b.FALSE), rules.forget_witness),
    "approached: a mean": lambda s: rules.approached(s, lam(b.REALS, same), risk(g)),
    "approached: no function": lambda s: rules.approached(s, over("sup", b.REALS, same), BEST),
    "approached: a supremum of nothing": lambda s: rules.approached(
        s, lam(b.REALS, lambda _: b.ONE), over("sup", EMPTY, same)
    ),
    "approached: a pole at a member": lambda s: rules.approached(
        s, lam(b.REALS, reciprocal), over("sup", b.finite(0, 1), same)
    ),
    "attained: a mean": lambda s: rules.attained(s, mean(SUM, same)),
    "attained: a supremum of nothing": lambda s: rules.attained(s, over("sup", NO_INDEX, same)),
    "attained: a loose variable": lambda s: rules.attained(s, LOOSE),
    "attained: a captured variable": capturing(rules.attained, "sup", b.PLUS_MINUS, apart),
    "typical_point: a captured variable": capturing(
        lambda s, average: rules.typical_point(s, average, []), "mean", b.SIGN, apart
    ),
    "typical_point: a supremum": lambda s: rules.typical_point(s, over("sup", HALF_OPEN, same), []),
    "typical_point: two laws": lambda s: rules.typical_point(
        s, mean(b.uniform(b.interval(1, 2)), same), [mean(b.uniform(b.finite(0)), b.absolute)]
    ),
    "typical_point: a mean that only its point defines": lambda s: rules.typical_point(
        s, mean(b.SIGN, lambda x: b.div(x, b.absolute(c))), [mean(b.SIGN, lambda _: b.ZERO)]
    ),
    "forget: a class of unbounded functions": fixing(
        b.classes(POLES), lambda s, _: rules.forget(s, shown(s, b.TRUE))
    ),
    "generalize: a mark is taken": lambda s: s.fix("x", UNIT, "w")[0].fix("y", UNIT, "w"),
    "generalize: one marked variable in two scopes": lambda s: generalize(
        s.fix("x", UNIT, "w")[0], assumed(*with_claim(*s.assume(b.TRUE)[0].fix("x", UNIT, "w")))
    ),
    "forget_witness: no witness": witnessed(UNIT, lambda x: b.implies(b.TRUE, b.le(c, x))),
    "approached: a jump": lambda s: rules.approached(
        s, lam(b.REALS, lambda x: b.indicator(b.le(1, x))), over("sup", HALF_OPEN, same)
    ),
    "attained: an infinite set": lambda s: rules.attained(s, over("sup", HALF_OPEN, same)),
    "typical_point: a term of either sign": lambda s: rules.typical_point(s, risk(g), [risk(u)]),
    "analysis: it does not follow": lambda s: shown(s, b.le(c, b.power(c, 2))),
    "analysis: the claim is undefined": lambda s: shown(s, b.eq(b.div(c, c), 1)),
    "analysis: the claim is a number": lambda s: s.assume(c),
    "analysis: a fact of an inner scope": lambda s: shown(s, b.le(1, c), assumed(s, b.le(1, c))),
    "analysis: a side condition that is undefined": lambda s: s.demand(b.eq(b.div(c, c), 1), ""),
    "analysis: a variable out of scope": lambda s: shown(s, b.le(1, 0), shown(s, b.le(1, fresh("x", EMPTY)))),
    "by_cases: a case is missing": cases(b.lt(0, c), b.lt(c, 0), [b.lt(0, b.absolute(c))] * 2),
    "by_cases: two claims": cases(b.le(0, c), b.lt(c, 0), [b.le(0, c), b.lt(c, 0)]),
    "by_cases: no implications": under(
        b.disjunction(b.le(0, t), b.le(1, c)),
        lambda s, fact: by_cases(s, fact, shown(s, b.implies(b.lt(t, 0), b.le(1, c)))),
    ),
    "combine: a negative factor": under(
        b.le(t, 1), lambda s, fact: combine(s, b.le(1, t), [(b.MINUS_ONE, fact)])
    ),
    "combine: a factor that may be zero": under(
        b.lt(c, 1), lambda s, fact: combine(s, b.lt(b.mul(t, c), t), [(t, fact)])
    ),
    "combine: another sum": under(b.le(c, 1), lambda s, fact: combine(s, b.le(c, 0), [(b.ONE, fact)])),
    "combine: an equality from one side": under(
        b.le(c, 1), lambda s, fact: combine(s, b.eq(c, 1), [(b.ONE, fact)])
    ),
    "combine: a fact that compares no numbers": under(
        b.eq(z, z), lambda s, fact: combine(s, b.le(0, t), [(b.ONE, fact)])
    ),
    "discharge: nothing is assumed": fixing(X, lambda s, _: discharge(s, shown(s, b.TRUE))),
    "discharge: a fact of another scope": under(
        b.le(0, c), lambda s, _: discharge(s, assumed(s, b.le(1, c)))
    ),
    "generalize: nothing is fixed": under(b.le(1, c), generalize),
    "generalize: a number is no set": lambda s: s.fix("x", c),
    "declared: outside the domain": lambda s: rules.declared(s, b.app(S, n)),
    "defining: there is no definition": lambda s: rules.defining(s, b.add(lam(S.domain, average).at(S), c)),
    "specialize: outside the set": lambda s: rules.specialize(s, IN_RANGE, TWO),
    "specialize: an existential claim": lambda s: rules.specialize(
        s, over("exists", UNIT, lambda x: b.le(x, 0)), b.ONE
    ),
    "specialize: at infinity": lambda s: rules.specialize(
        s, over("forall", b.REALS, lambda x: b.le(x, x)), b.INFINITY
    ),
    "forget: the set is empty": fixing(EMPTY, lambda s, _: rules.forget(s, shown(s, b.TRUE))),
    "forget: the fact mentions the variable": fixing(
        UNIT, lambda s, x: rules.forget(s, shown(s, b.le(x, 1)))
    ),
    "congruent: outside the domain": lambda s: rules.congruent(s, S, n, n),
    "upper_bound: an infimum": lambda s: rules.upper_bound(s, over("inf", UNIT, same), b.ONE),
    "upper_bound: no member": lambda s: rules.upper_bound(s, BEST, g),
    "least_bound: it need not be attained": bounded_above(
        b.interval(0, 1, hi_open=True), lambda x: b.lt(x, 1), b.ONE, same, 1
    ),
    "least_bound: another fact": bounded_above(UNIT, lambda x: b.le(x, 1), b.ONE, same, 0),
    "least_bound: a factor of unknown sign": bounded_above(
        UNIT, lambda x: b.le(b.neg(x), 0), b.MINUS_ONE, same, 0
    ),
    "least_bound: the bound moves": fixing(
        UNIT, lambda s, x: rules.least_bound(s, shown(s, b.le(x, x)), b.ONE, x, x)
    ),
    "integrate: no relation": fixing(D, lambda s, _: rules.integrate(s, shown(s, b.TRUE))),
    "integrate: no law": fixing(UNIT, lambda s, x: rules.integrate(s, shown(s, b.le(x, 1)))),
    "integrate: there may be no mean": fixing(
        b.uniform(OPEN_UNIT), lambda s, x: rules.integrate(s, shown(s, b.le(0, reciprocal(x))))
    ),
    "point_mass: a negative term": lambda s: rules.point_mass(s, average(S, u), k),
    "point_mass: unequal weights": lambda s: rules.point_mass(
        s, mean(Term("push", (SUM, lam(INDICES, lambda _: b.ONE), INDICES)), same), k
    ),
    "point_mass: no index": lambda s: rules.point_mass(s, mean(SUM, same), n),
    "split_sum: too many terms": lambda s: rules.split_sum(s, mean(SUM, same), n),
    "split_sum: no sum over indices": lambda s: rules.split_sum(
        s, mean(b.uniform(b.interval(3, 4)), same), b.ONE
    ),
    "resample: no index": lambda s: rules.resample(s, mean(S.domain, lambda _: c), n),
    "resample: no sample": lambda s: rules.resample(s, mean(D, lambda _: c), k),
    "flip: a law that is not symmetric": lambda s: rules.flip(
        s, mean(b.draws(b.uniform(UNIT), m), lambda x: b.app(x, k)), r
    ),
    "flip: no signs": lambda s: rules.flip(s, SIGNED, lam(INDICES, lambda _: TWO)),
    "swap: two laws": lambda s: rules.swap(
        s, mean(r.domain, lambda x: mean(b.draws(b.uniform(UNIT), m), lambda _: b.app(x, k))), r
    ),
    "split_sample: a captured variable": lambda s: rules.split_sample(s, CAPTURING, D, m, m),
    "split_sample: no function": lambda s: rules.split_sample(s, GHOSTED, D, m, m),
    "split_sample: an empty part": lambda s: rules.split_sample(s, OF_TWO, D, m, b.sub(n, 1)),
    "split_sensitivity: no index": lambda s: rules.split_sensitivity(s, OF_TWO, D, m, n, b.ZERO),
}


@pytest.mark.parametrize("name", TRUE_USES)
def test_a_true_use_is_accepted(name):
    fact = TRUE_USES[name](scope_with())
    assert truths(fact) == {True}
    assert fact.step[0] == name and not fact.cited


@pytest.mark.parametrize("name", FALSE_USES)
def test_a_false_use_is_refused(name):
    scope = scope_with()
    with pytest.raises(Refused):
        FALSE_USES[name](scope)


def test_every_rule_has_both():
    """`instantiate` has its own file, and so have the rules on existence."""
    refused = {name.split(":")[0] for name in (*FALSE_USES, *WRONG)}
    assert RULES.keys() - {"instantiate"} == {*TRUE_USES, *RIGHT} == refused
