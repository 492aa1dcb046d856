"""Scopes over the cast, and the exact evaluator as the judge of facts."""

from functools import cache

from kernel_terms import INDICES, UNIT, D, F, G, H, Q, S, V, X, c, e, g, over, phi, r, t, u, v
from random_models import random_models

from radproof import scalar
from radproof.kernel.theorem import enter
from radproof.models.exact import holds
from radproof.prover.known import arithmetic
from radproof.prover.settle import Elementary
from radproof.terms import Sequent, Term, build as b, sort_of, var, variables

n = var("n", b.interval(1, b.INFINITY, whole=True))
z, k = var("z", X), var("k", INDICES)
CAST = (F, G, H, Q, S, r, g, u, v, phi, c, t, e, n, z, k)
NATURALS, EMPTY = n.domain, b.interval(1, 0)
OPEN_UNIT = b.interval(0, 1, lo_open=True)
VECTOR = b.app(v, z)


def mentioning(*terms):
    """A true claim that mentions the variables of these terms."""
    return b.conjunction(
        *(
            over("forall", x, lambda _: b.TRUE) if sort_of(x) in ("set", "law") else b.eq(x, x)
            for x in variables(terms)
        )
    )


def scope_with(*given, also=()):
    """A new scope of the whole cast."""
    return enter(Sequent(given, mentioning(*CAST, *also)), Elementary())


def shown(scope, claim, *facts):
    return arithmetic(scope, claim, facts, scalar.Effort.QUICK)


def assumed(scope, claim):
    return scope.assume(claim)[1]


@cache
def models():
    return random_models(CAST, seed=1, count=8)


def truths(fact):
    """Whether the fact holds, in each model that decides it. An undefined one raises."""
    claim = fact.claim
    for scope in fact.scope.chain():
        if scope.assumption:
            claim = b.implies(scope.assumption.claim, claim)
    return {holds(claim, model, steps=5000) for model in models()} - {None}


def lam(domain, body):
    return over("lam", domain, body)


def mean(law, body):
    return over("mean", law, body)


def average(sample, function=g):
    return mean(b.uniform(INDICES), lambda i: b.app(function, b.app(sample, i)))


def ball(radius, order=2):
    return Term("ball", (V, b.num(radius)), order)


def risk(f):
    return mean(D, lambda x: b.app(f, x))


def reciprocal(x):
    return b.div(1, x)


IDENTITY = lam(b.REALS, lambda x: x)
CONSTANT_FUNCTIONS = over("image", UNIT, lambda a: lam(X, lambda _: a))
