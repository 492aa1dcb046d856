"""The sharpest values of the unknowns for which a proof's last inequalities hold."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from radproof import scalar
from radproof.kernel.evident import POSITIVE, is_parametric, sign
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import Monomial, as_term
from radproof.kernel.scope import for_arithmetic
from radproof.prover import settle
from radproof.prover.core.instances import critical
from radproof.prover.forms import atoms, difference, is_relation, is_scalar, quantities
from radproof.prover.goals import Goal
from radproof.prover.known import FULL, NORMAL, hypotheses
from radproof.scalar.sampling import PLAUSIBLE_POINTS
from radproof.terms import BINDERS, Term, build as b, replace, substitute

Unknowns = Mapping[Term, tuple[Term, ...]]
# What is tried where no proof leaves an inequality to solve.
ROUND_VALUES = (
    *(b.num(Fraction(1, k)) for k in (8, 4, 2, 1)),
    b.sqrt(2),
    *map(b.num, (2, 3, 4, 8, 16, 64)),
)


def context(goal: Goal) -> list[Term]:
    # The search assumes an unknown large enough for the claim to be defined. Its value may not rest on that.
    return [t for t in settle.context(goal.scope, goal.claim) if not _is_floor(t)]


def bearing_on(goal: Goal) -> frozenset[Term]:
    """The unknowns in a claim, or in a hypothesis that a claim on numbers may need, such as a sample size."""
    stated = (known.claim for known in hypotheses(goal.scope) if not _is_floor(known.claim))
    near = (t for t in stated if not t.free.isdisjoint(goal.claim.free) and _is_numeric(goal.claim, t))
    return frozenset(x for t in (goal.claim, *near) for x in t.free if x.kind == "unknown")


def _is_numeric(*claims: Term) -> bool:
    return all(t.op not in BINDERS for claim in claims for t in atoms(claim))


def extremes(unknowns: Unknowns, among: Collection[Term]) -> list[dict[Term, Term]]:
    """At one of these values, a claim is about as weak as a constant in a book would make it."""

    def large(x: Term) -> Term:
        positive = (y for y in unknowns[x] if sign(y) == POSITIVE)
        sizes = (b.power(b.add(1, b.power(y, 2), b.power(y, -2)), 2) for y in positive)
        return b.mul(30, *sizes)

    own = [x for x in unknowns if x in among]
    return [{x: b.power(large(x), way) for x in own} for way in (1, -1)[: 1 + bool(own)]]


def is_plausible(goal: Goal, values: Mapping[Term, Term], tries: int = PLAUSIBLE_POINTS) -> bool:
    """Whether no sampled point fails the goal, as arithmetic, at these values of the unknowns."""
    *known, claim = (substitute(t, values) for t in (*context(goal), for_arithmetic(goal.claim)))
    return scalar.plausible(known, claim, tries=tries)


def _is_floor(claim: Term) -> bool:
    return len(claim.free) == 1 and all(x.kind == "unknown" for x in claim.free)


def _own_part(claim: Term, unknown: Term, unknowns: Unknowns) -> Term:
    """With several unknowns in one inequality, each answers for the terms that look like its own."""
    if not is_relation(claim) or len(claim.free.intersection(unknowns)) <= 1:
        return claim
    allowed = {unknown, *unknowns[unknown]}

    def shape(monomial: Monomial) -> frozenset[tuple[Term, int]]:
        quantities = [(t, k) for t, k in monomial if not is_parametric(t)]
        return frozenset(
            quantities
            or [
                (x, k)
                for t, k in monomial
                if t.op == "var" or t.args[0].op == "var"
                for x in t.free - allowed
            ]
        )

    p = difference(claim)
    own = {shape(monomial) for monomial in p if any(unknown in t.free for t, _ in monomial)}
    return Term(claim.op, (as_term({m: c for m, c in p.items() if shape(m) in own}), b.ZERO))


def cancelling(claim: Term, unknown: Term, allowed: Sequence[Term]) -> Term | None:
    """The least value at which each quantity drops out or helps. With signs unknown, no other serves."""
    coefficients = quantities(difference(claim)).values() if is_relation(claim) else ()
    values = (normal(value) for c in coefficients for value in critical(unknown, b.eq(as_term(c), 0)))
    found = [value for value in values if value.free <= set(allowed)]
    return normal(b.maximum(*found)) if found else None


def _in_lengths(claim: Term) -> Term:
    squares = (t for t in atoms(claim) if t.op == "dot" and t.args[0] == t.args[1])
    return replace(claim, {t: b.power(b.norm(t.args[0], 2), 2) for t in squares})


def solve(goals: Sequence[Goal], unknowns: Unknowns) -> dict[Term, Term] | None:
    values: dict[Term, Term] = {}
    for unknown, allowed in unknowns.items():
        options = []
        for goal in goals:
            claim = _own_part(substitute(goal.claim, values), unknown, unknowns)
            if unknown in bearing_on(goal.then(claim)):
                plain = _in_lengths(for_arithmetic(claim))
                value = scalar.sharpest(context(goal.then(claim)), plain, unknown, allowed)
                value = value or cancelling(claim, unknown, allowed)
                if value is None:
                    return None
                options.append(value)
        options = list(dict.fromkeys(options)) or [b.ZERO]
        if len(options) > 1:
            ready = [g for g in goals if g.claim.free.intersection(unknowns) <= {unknown, *values}]
            candidates = (*options, b.maximum(*options))
            options = [
                next((c for c in candidates if _all_hold(ready, values | {unknown: c})), candidates[-1])
            ]
        values[unknown] = options[0]
    return values if len(unknowns) == 1 or _all_hold(goals, values) else None


def _all_hold(goals: Sequence[Goal], values: Mapping[Term, Term], plainly: bool = False) -> bool:
    def holds(goal: Goal) -> bool:
        stated = (known.claim for known in hypotheses(goal.scope))
        given = [substitute(t, values) for t in stated if not t.free.isdisjoint(values) and not _is_floor(t)]
        scope = goal.scope.assume(b.conjunction(*given))[0] if given else goal.scope
        effort = (NORMAL, 1) if plainly and not is_scalar(goal.claim) else (FULL, 2)
        return settle.closed(scope, substitute(goal.claim, values), (), *effort) is not None

    return all(map(holds, goals))


def may_improve(goals: Sequence[Goal], best: Mapping[Term, Term]) -> bool:
    """Whether a proof that leaves these goals would give the best values so far too."""
    return all(is_plausible(goal, best) for goal in goals) and _all_hold(goals, best, plainly=True)


def are_equal(root: Goal, values: Mapping[Term, Term], best: Mapping[Term, Term]) -> bool:
    return all(settle.closed(root.scope, b.eq(values[x], best[x]), (), NORMAL, 1) for x in values)
