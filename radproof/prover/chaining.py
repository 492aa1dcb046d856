"""A chain as a move of the search, for a goal with an unknown constant or a share of a confidence level."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.polynomial import product_term
from radproof.kernel.scope import discharge, restate
from radproof.prover.core.chains.proving import GREEDY, PASSES, Chains
from radproof.prover.core.chains.views import classes_in, geometry_in
from radproof.prover.forms import conjuncts, difference, is_existence, quantities
from radproof.prover.goals import Goal, Move, Replay, bounded_by
from radproof.prover.known import sign_of
from radproof.prover.lemmas import elementary
from radproof.terms import Term, build as b, subterms


def moves(chains: Chains, goal: Goal) -> Iterator[Move]:
    """Bound each quantity that is to be small, in those that are to be large."""
    groups = quantities(difference(goal.claim))
    small = {m: c for m, c in groups.items() if sign_of(goal.scope, c) == 1}
    target = b.add(*(product_term(m) for m in groups if m not in small))
    for monomial, c in small.items():
        t = product_term(monomial)
        if t.free <= goal.scope.variables and (geometry_in(t) or classes_in(t)):
            for bound in itertools.islice(chains.above(goal.scope, t, target, PASSES[:5]), 3):
                relation = b.le(t, bound.value)

                yield from bounded_by(goal, relation, partial(_proved, chains, relation), -0.5, factor=c)


def existence(chains: Chains, scope: Scope, goal: Term, claim: Term) -> Fact | None:
    """That an integral exists, from a link that leads to it from the goal's smaller side."""
    bounds = chains.above(scope, goal.args[0], claim.args[0], GREEDY) if goal.op in ("le", "lt") else ()
    for bound in (own for own in bounds if any(t.op == "sum" for t in subterms(own.value))):
        with suppress(Refused):  # A cited link can't show that its own bound is defined.
            bound.prove()
        for fact in filter(scope.sees, chains.used):
            for known in filter(is_existence, conjuncts(fact.claim)):
                inner = scope.assume(known)[0]
                with suppress(Refused):
                    return restate(scope, claim, [fact, discharge(inner, elementary(inner, claim))])
    return None


def _proved(chains: Chains, relation: Term, replay: Replay, scope: Scope) -> Fact:
    told = len(chains.remarks)
    fact = chains.prove(scope, replay.put(relation))
    replay.steps += chains.remarks[told:]
    return fact
