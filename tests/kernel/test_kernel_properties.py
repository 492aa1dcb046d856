"""Random rules on random terms: whatever the kernel concludes holds on finite models."""

import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pytest
from kernel_support import assumed, k, lam, n, scope_with, shown, truths
from kernel_terms import CONSTANTS, INDICES, D, S, Terms, X, c, g, m, phi, r
from support import ROOT

from radproof.kernel import Refused, existence, rules
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.scope import (
    RULES,
    algebra,
    assumption,
    by_cases,
    combine,
    discharge,
    generalize,
    restate,
)
from radproof.kernel.theorem import conclude, enter, instantiate
from radproof.terms import Sequent, Term, bind, build as b, fresh, unfold


def normal_form(terms, scope):
    term = scope.admit(terms.number(depth=terms.pick(2, 3, 3, 4)))
    return shown(scope, b.eq(term, normal(term)))


def normal_claim(terms, scope):
    claim = scope.admit(terms.claim(depth=2))
    inner, fact = scope.assume(terms.pick(claim, b.negation(claim)))
    return shown(inner, normal(fact.claim), fact)


def arithmetic(terms, scope):
    term = terms.number(depth=2)
    return shown(scope, b.le(term, terms.mutant(unfold(term))))


def by_algebra(terms, scope):
    """A mutant of an assumption, or a term against its mutant."""
    if terms.pick(True, False):
        term = scope.admit(terms.number(depth=terms.pick(1, 2)))
        return algebra(scope, terms.pick(b.le, b.ge, b.lt)(term, terms.mutant(term)), [])
    inner, fact = scope.assume(terms.claim())
    return algebra(inner, terms.mutant(fact.claim), [fact])


def restated(terms, scope):
    inner, fact = scope.assume(b.conjunction(terms.claim(), b.implies(terms.claim(), terms.claim())))
    return restate(inner, terms.mutant(fact.claim), [fact])


def cases(terms, scope):
    test = scope.admit(terms.claim())
    other = terms.pick(b.negation(test), terms.mutant(b.negation(test)))
    inner = [scope.assume(case)[0] for case in (test, other)]
    return by_cases(
        scope, *(discharge(s, algebra(s, b.disjunction(test, other), [s.assumption])) for s in inner)
    )


def branch(terms, scope):
    choice = b.ite(terms.claim(), terms.number(depth=1), terms.number(depth=1))
    x = fresh("x", terms.law())
    return rules.branch(scope, bind("mean", x, b.maximum(choice, terms.number((x,), 1))), choice)


def witness(terms, scope):
    """What holds of a member, if some member has a property or a mutant of it."""
    fixed, x = scope.fix("x", terms.members(), "witness")
    holds = fixed.admit(terms.claim((x,), 0))
    some = bind("exists", x, terms.pick(holds, terms.mutant(holds, (x,))))
    inner, named = fixed.assume(b.implies(some, holds))
    none = bind("forall", x, b.negation(holds))
    claim = b.implies(some, b.negation(none))
    return rules.forget_witness(inner, algebra(inner, claim, [named, rules.specialize(inner, none, x)]))


def extreme(terms):
    return terms.over(terms.pick("sup", "inf"), terms.pick(INDICES, terms.members()), (), 2)


def typical_point(terms, scope):
    law = terms.law()
    x = fresh("x", law)
    other = bind("mean", x, terms.pick(b.indicator(terms.claim((x,), 0)), terms.leaf((x,))))
    return rules.typical_point(scope, terms.over("mean", law, (), 2), [other])


def instance(terms, scope):
    """A theorem on a map into [0, 1], at any map."""
    sequent = Sequent((), bind("forall", x := fresh("x", X), b.le(b.app(g, x), 1)))
    own = enter(sequent, scope.setting.prover)
    inner, x = own.fix("x", X)
    fact = generalize(inner, restate(inner, b.le(b.app(g, x), 1), [rules.declared(inner, b.app(g, x))]))
    return instantiate(scope, conclude(sequent, own, fact), [(X, X), (g, terms.over("lam", X, (), 1))])


def ranged(terms, op):
    """A binder, and something that may be a member of its domain."""
    members = terms.pick(INDICES, b.interval(0, 1), b.finite(0, 1), terms.members())
    return terms.over(op, members, (), 2), terms.pick(k, n, *CONSTANTS, terms.point(()), terms.vector(()), S)


def pointwise(terms, scope, domain):
    """A fact about each member of a domain: that a term is at most its absolute value, or at most 1."""
    inner, x = scope.fix("x", domain)
    body = terms.number((x,), 1)
    bound = terms.pick(b.absolute(body), b.ONE)
    return inner, shown(inner, b.le(body, bound), rules.declared(inner, body)), body, bound


def least_bound(terms, scope):
    inner, fact, body, bound = pointwise(terms, scope, terms.members())
    return rules.least_bound(inner, fact, b.ONE, body, bound)


def combined(terms, scope):
    factor, x, y = (terms.number(depth=1) for _ in range(3))
    fact = assumed(scope, terms.pick(b.le, b.lt, b.eq)(x, y))
    claim = terms.pick(b.le, b.le, b.lt)(b.mul(factor, x), b.mul(factor, y))
    return discharge(fact.scope, combine(fact.scope, claim, [(factor, fact)]))


def of_two_samples(terms, op, laws=(S.domain, S.domain)):
    first, second = (fresh("S", law) for law in laws)
    body = b.maximum(terms.number((first,), 1), terms.number((first, second), 1))
    return bind(op, first, bind(op, second, body))


def signs(terms):
    return terms.pick(r, lam(INDICES, lambda i: terms.leaf((i,))))


def expectation(terms):
    return terms.over("mean", terms.pick(S.domain, r.domain), (), 3)


def total(terms):
    return terms.over("mean", terms.pick(b.uniform(INDICES), terms.law()), (), 2)


def sensitivity(terms):
    return Term("sensitivity", (terms.over("lam", S.domain, (), 2), *terms.pick((), (k,))), 1)


def dominated(terms, scope):
    inner, x = scope.fix("x", terms.law())
    size = b.absolute(terms.number((x,), 1))
    return existence.dominated(inner, shown(inner, b.le(size, b.add(size, terms.leaf((x,))))), 1)


def sizes(terms):
    """A chain of two means of an absolute value."""
    x, y = fresh("x", terms.law()), fresh("y", terms.law())
    return b.averaged([x, y], b.absolute(terms.number((x, y), 1)))


def some_range(terms):
    return b.integers(terms.pick(0, 1, 2, k), terms.pick(m, k, b.sub(m, 1), b.add(m, 1)))


def over_a_range(terms, op="sum"):
    i = fresh("i", some_range(terms))
    return bind(op, i, b.add(b.mul(terms.number(depth=1), b.app(phi, i)), terms.pick(i, terms.leaf(()))))


def normal_range(terms, scope):
    term = scope.admit(over_a_range(terms, terms.pick("sum", "prod")))
    return restate(scope, b.eq(term, normal(term)), [])


def induction(terms, scope):
    i = fresh("i", some_range(terms))
    return rules.induction(scope, bind("forall", i, b.le(b.app(phi, i), terms.pick(i, terms.leaf(())))))


def antiderivative(terms, scope):
    function = lam(b.REALS, lambda x: b.mul(terms.leaf(()), b.power(b.add(x, c), terms.pick(1, 2, 3))))
    return existence.antiderivative(scope, function, terms.pick(*CONSTANTS), terms.pick(*CONSTANTS))


def tower(terms, scope):
    law, known = terms.pick((D, g), (S.domain, k), (S.domain, b.sub(k, 1)))
    return existence.tower(scope, terms.over("mean", law, (), 2), known)


USES = {
    "normal form over a range": (normal_range, 25),
    "defined": (lambda x, s: existence.defined(s, total(x)), 5),
    "dominated": (dominated, 10),
    "bounded_above": (lambda x, s: existence.bounded_above(*pointwise(x, s, x.members())[:2]), 15),
    "tonelli": (lambda x, s: existence.tonelli(s, sizes(x)), 5),
    "sections": (lambda x, s: existence.sections(s, sizes(x)), 5),
    "as_sum": (lambda x, s: existence.as_sum(s, total(x)), 10),
    "restricted": (lambda x, s: existence.restricted(s, over_a_range(x), some_range(x)), 15),
    "antiderivative": (antiderivative, 10),
    "tower": (tower, 15),
    "conditioned": (lambda x, s: existence.conditioned(s, sizes(x), g), 10),
    "induction": (induction, 15),
    "normal form": (normal_form, 250),
    "normal form of a claim": (normal_claim, 40),
    "assumption": (lambda x, s: assumption(s.assume(x.claim())[0]), 3),
    "discharge": (lambda x, s: discharge(*s.assume(x.claim())), 5),
    "restate": (restated, 30),
    "analysis": (arithmetic, 40),
    "algebra": (by_algebra, 200),
    "by_cases": (cases, 15),
    "branch": (branch, 15),
    "congruent": (
        lambda x, s: rules.congruent(s, x.pick(phi, x.over("lam", b.REALS, (), 2)), c, x.leaf(())),
        10,
    ),
    "forget_witness": (witness, 30),
    "approached": (lambda x, s: rules.approached(s, x.over("lam", b.REALS, (), 2), extreme(x)), 40),
    "attained": (lambda x, s: rules.attained(s, extreme(x)), 25),
    "typical_point": (typical_point, 30),
    "instantiate": (instance, 15),
    "combine": (combined, 25),
    "declared": (lambda x, s: rules.declared(s, x.number(depth=2)), 40),
    "defining": (lambda x, s: rules.defining(s, sensitivity(x)), 10),
    "specialize": (lambda x, s: rules.specialize(s, *ranged(x, "forall")), 40),
    "upper_bound": (lambda x, s: rules.upper_bound(s, *ranged(x, "sup")), 40),
    "least_bound": (least_bound, 40),
    "generalize": (lambda x, s: generalize(*pointwise(x, s, x.members())[:2]), 15),
    "forget": (lambda x, s: rules.forget(*pointwise(x, s, x.members())[:2]), 20),
    "integrate": (lambda x, s: rules.integrate(*pointwise(x, s, x.law())[:2]), 20),
    "point_mass": (lambda x, s: rules.point_mass(s, total(x), k), 20),
    "split_sum": (lambda x, s: rules.split_sum(s.assume(b.lt(k, m))[0], total(x), x.pick(k, k, n)), 15),
    "resample": (lambda x, s: rules.resample(s, expectation(x), x.pick(k, m, n)), 15),
    "flip": (lambda x, s: rules.flip(s, expectation(x), signs(x)), 25),
    "swap": (
        lambda x, s: rules.swap(s, of_two_samples(x, "mean", (S.domain, x.pick(S, S, r).domain)), signs(x)),
        15,
    ),
    "split_sample": (lambda x, s: rules.split_sample(s, of_two_samples(x, "lam"), D, m, x.pick(m, m, n)), 10),
    "split_sensitivity": (
        lambda x, s: rules.split_sensitivity(s, of_two_samples(x, "lam"), D, m, m, x.pick(k, b.add(m, k))),
        8,
    ),
}


@pytest.mark.parametrize("name", USES)
def test_conclusions_hold_on_finite_models(name):
    (rule, tries), scope, seen = USES[name], scope_with(), Counter()
    for seed in range(tries):
        with suppress(Refused, Unsupported):
            fact = rule(Terms(f"{name} {seed}"), scope)
            assert False not in (found := truths(fact)), (seed, fact.claim)
            seen.update(found)
    assert seen[True]


def test_every_rule_is_tried():
    assert RULES.keys() <= USES.keys()


@pytest.mark.parametrize("command", [["soundness.py", "20"], ["side_conditions.py"]], ids=lambda x: x[0])
def test_a_benchmark_finds_no_fault(command):
    script, *args = command
    done = subprocess.run(
        [sys.executable, ROOT / "benchmarks" / script, *args], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
