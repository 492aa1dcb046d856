"""Inequalities times non-negative factors, so that z3's linear arithmetic can compare products."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from radproof.kernel import Fact, Scope
from radproof.kernel.evident import POSITIVE, is_parametric, sign
from radproof.kernel.normal import times
from radproof.kernel.polynomial import Monomial, as_term, merged, product_term
from radproof.kernel.scope import algebra, assumption, combine, restate
from radproof.prover.forms import difference
from radproof.prover.lemmas import Auxiliary, all_conditions
from radproof.terms import Term, build as b

ROUNDS, MOST = 3, 120


def products(goals: Iterable[Term], relations: Sequence[Term]) -> Iterator[list[Auxiliary]]:
    """In rounds: each relation times what turns a monomial of it into a goal's, or the last round's."""
    wanted = [monomial for goal in goals for monomial in difference(goal)]
    seen: set[object] = set()
    for turn in range(ROUNDS):
        found: list[Auxiliary] = []
        wanted += [monomial for relation in relations for monomial in difference(relation)] * (turn == 1)
        monomials, wanted = (
            [m for m in dict.fromkeys(wanted) if m not in seen and sum(abs(k) for _, k in m) > 1],
            [],
        )
        seen.update(monomials)
        for monomial in monomials:
            for relation in relations:
                for factor in _factors(monomial, difference(relation)):
                    if (relation, factor) not in seen and len(found) < MOST:
                        seen.add((relation, factor))
                        found += _multiplied(relation, factor)
                        wanted += difference(found[-1].claim)
        yield found


def _factors(whole: Monomial, parts: Iterable[Monomial]) -> Iterator[Monomial]:
    exponents = dict(whole)
    for part in parts:
        shared = [(t, k) for t, k in part if not is_parametric(t)] or part
        divides = all(0 < k <= exponents.get(t, 0) or exponents.get(t, 0) <= k < 0 for t, k in shared)
        if part and divides and (factor := merged((*whole, *((t, -k) for t, k in part)))):
            yield factor


def _multiplied(relation: Term, factor: Monomial) -> Iterator[Auxiliary]:
    """A strict inequality stays strict where the factor is positive."""
    c = product_term(factor)
    sides = as_term(times(difference(relation), {factor: b.ONE.data})), b.ZERO
    cases = {relation.op: () if sign(c) or relation.op == "eq" else (b.le(0, c),)}
    if relation.op == "lt" and sign(c) != POSITIVE:
        cases = {"le": cases["lt"], "lt": (b.lt(0, c),)}
    for op, signed in cases.items():
        claim, guards = Term(op, sides), (*all_conditions([relation, c]), relation, *signed)
        yield Auxiliary(claim, partial(_prove, claim, c, relation), guards)


def _prove(claim: Term, c: Term, relation: Term, scope: Scope) -> Fact:
    fact = restate(scope, relation, [assumption(scope)])
    if claim.op != "eq":
        return combine(scope, claim, [(c, fact)])
    sides = [combine(scope, b.le(*claim.args[::way]), [(b.mul(way, c), fact)]) for way in (1, -1)]
    return algebra(scope, claim, sides)
