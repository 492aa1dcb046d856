"""Random rules on random terms: whatever the kernel concludes holds on finite models."""

import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pytest
from kernel_support import assumed, k, lam, n, scope_with, shown, truths
from kernel_terms import CONSTANTS, INDICES, D, S, Terms, m, r
from support import ROOT

from radproof.kernel import Refused, rules
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.scope import combine, discharge, generalize
from radproof.terms import Term, bind, build as b, fresh, unfold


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


RULES = {
    "normal form": (normal_form, 250),
    "normal form of a claim": (normal_claim, 40),
    "arithmetic": (arithmetic, 40),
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


@pytest.mark.parametrize("name", RULES)
def test_conclusions_hold_on_finite_models(name):
    (rule, tries), scope, seen = RULES[name], scope_with(), Counter()
    for seed in range(tries):
        with suppress(Refused, Unsupported):
            fact = rule(Terms(f"{name} {seed}"), scope)
            assert False not in (found := truths(fact)), (seed, fact.claim)
            seen.update(found)
    assert seen[True]


def test_the_soundness_campaign_finds_no_fault():
    command = [sys.executable, ROOT / "benchmarks" / "soundness.py", "19"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
