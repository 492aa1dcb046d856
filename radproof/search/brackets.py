"""How large a constant must be: the largest value at which the search refutes the claim."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from radproof.algebra.exact import rounded
from radproof.models.batched import Unsupported
from radproof.search import shrinking
from radproof.search.climbing import Budget, Climber
from radproof.search.findings import Bracket, SearchEffort
from radproof.search.growth import growth_of
from radproof.search.problem import SearchProblem
from radproof.search.refuting import STEPS, confirmed, counterexample, failing
from radproof.search.scoring import Scorer
from radproof.search.shrinking import Candidate
from radproof.search.special import by_parameters, special_case
from radproof.terms import Sequent, Term, build as b

# The values tried for a constant. One that is refuted at the top may well not exist.
LOWEST, HIGHEST = 1e-3, 1e3
_WIDTH, _DIGITS = 1.0002, 4
_CERTIFIED_TRIES = 3
# So that certifying the last record takes about as long as the search for it.
_WORK_PER_STEP = 4_000


def _critical(candidate: Candidate, scorer: Scorer, constant: Term, lo: float) -> tuple[float, float]:
    """Two close values, at the first of which a model that fails at `lo` still fails."""
    hi, count = HIGHEST, min(max(40_000 // candidate.entries, 1), 24)
    while hi > lo * _WIDTH:
        # The answer is usually just above the last record, so the levels crowd there.
        levels = lo * (hi / lo) ** (np.arange(1, count + 1) / (count + 1)) ** (4 if hi > 2 * lo else 1)
        fails = scorer.rescore(
            candidate.shape, candidate.genes.columns([0] * count), {constant: levels}
        ).failing
        passed = int(np.append(fails, False).argmin())
        lo, hi = [lo, *levels, hi][passed : passed + 2]
    return float(lo), float(hi)


def largest_refuted(
    sequent: Sequent, constant: Term, seed: int, budget: Budget, effort: SearchEffort
) -> Bracket | None:
    """`constant` is the sequent's one unknown, and the claim is taken to weaken as it grows.

    Each model that fails lifts the constant to where it just holds, and the climb goes on from there.
    """
    definitions = by_parameters(sequent)
    problem = SearchProblem(special_case(sequent, definitions), frozenset([constant]))
    if problem.has_gaussians:
        return None
    scorer = Scorer(problem, {constant: np.full(1, LOWEST)})
    climber, records = Climber(scorer, seed, int(min(budget.work / _WORK_PER_STEP, STEPS[effort]))), []
    for colony, scored in climber.batches(budget):
        if scored.failing.any() and not scored.run.simulated:
            candidate = Candidate.among(colony.shape, scored, scored.failing)
            try:
                lo, hi = _critical(candidate, scorer, constant, float(scorer.held[constant][0]))
                records.append((lo, candidate))
                scorer.held = {constant: np.full(1, hi * _WIDTH)}
                climber.advance(colony)
            except Unsupported:
                continue
            if hi == HIGHEST:
                break
    # A model may be too large to certify, so the best of each of a few shapes is tried.
    best = {candidate.shape: (level, candidate) for level, candidate in records}
    ranked = sorted(best.values(), key=lambda record: -record[0])
    for level, candidate in [*ranked[:_CERTIFIED_TRIES], *ranked[_CERTIFIED_TRIES:][-1:]]:
        value = rounded(level, _DIGITS, math.floor)
        scorer.held, stated = (
            {constant: np.full(1, float(value))},
            sequent.solved({constant.name: b.num(value)}),
        )
        candidate = shrinking.smaller(candidate, climber, scorer.work // 10)
        checked = confirmed(stated, candidate, scorer, failing, STEPS[effort], definitions)
        if checked is not None and checked.status == "refutes":
            return Bracket(value, counterexample(stated, checked, STEPS[effort]))
    return None


def brackets(
    sequent: Sequent, seed: int, seconds: float | None, effort: SearchEffort, derived: Mapping[str, Term]
) -> dict[str, Bracket]:
    found = {}
    for unknown, symbols in sequent.unknowns:
        name, value = unknown.name, derived.get(unknown.name)
        factor = value if value is not None and value.free else None
        alone = sequent.solved({other: term for other, term in derived.items() if other != name})
        if len(alone.unknowns) > 1 or (symbols and value is None):
            continue
        if factor is not None:
            scaled = alone.solved({name: b.mul(unknown, factor)})
            alone = Sequent(scaled.given, scaled.claim, alone.unknowns)
        share = None if seconds is None else seconds / len(sequent.unknowns)
        bracket = largest_refuted(alone, unknown, seed, Budget.of(effort, share), effort)
        if bracket is not None:
            least = partial(
                largest_refuted, constant=unknown, seed=seed, budget=Budget.of("light", None), effort="light"
            )
            growth = growth_of(alone, bracket, least, HIGHEST) if value is None else None
            found[name] = Bracket(bracket.at_least, bracket.counterexample, factor, growth)
    return found
