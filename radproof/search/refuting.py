"""The search from end to end: earlier counterexamples, then climbing, shrinking and the exact check."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from radproof.errors import InputError
from radproof.models.batched import Unsupported, estimate
from radproof.models.batched.values import Array
from radproof.models.model import Model
from radproof.models.numbers import Undefined, is_finite, rational
from radproof.models.preparing import prepared
from radproof.models.quadratics import is_undecidable
from radproof.search import shrinking
from radproof.search.certifying import ExactCheck, at_every_constant, certify, is_over_an_unknown, tidied
from radproof.search.climbing import SECOND, Budget, Climber
from radproof.search.display import failure_of, shown
from radproof.search.encoding import decoded
from radproof.search.findings import Counterexample, Evidence, Finding, SearchEffort, UndefinedTerm
from radproof.search.freezing import frozen
from radproof.search.margins import FAILS, excess_of, margin_of
from radproof.search.problem import SearchProblem
from radproof.search.scoring import Scored, Scorer
from radproof.search.shapes import Shape
from radproof.search.shrinking import Candidate, Wanted
from radproof.search.special import affine, alike, by_parameters, quadratic, special_case
from radproof.terms import Sequent, Term, build as b, is_continuum, subterms

# What the exact evaluator may spend on one model, and the work that one of its steps is worth.
STEPS: dict[SearchEffort, int] = {
    "brief": 250_000,
    "light": 1_000_000,
    "normal": 4_000_000,
    "heavy": 8_000_000,
}
_STEP_WORK = 2_500
_SHRINKING = SECOND // 3
# A model this many times too large to certify may still shrink to one that isn't.
_SHRINKS_BY = 30
_TRIES_AT_UNDEFINED = 2
# The share of a search that goes to the less likely of two kinds of model.
_SPECIAL = 0.3
# How near to failing a model may seem and yet fail, by simulation and by quadrature.
_SIMULATED, _QUADRATURE = 0.1, 1e-3
# The share of the work that is added for checking such models, and the least that one costs.
_DOUBTING, _TO_CHECK = 0.05, 5_000_000
# Each false alarm raises the margin that a quadrature must show, up to this.
_MOST_NOISE = 0.01
# A false alarm with a number past this is put down to that number.
_MODERATE = 1e4
# A simulated failure is often noise, so it gets this part of the steps.
_SIMULATED_SHARE = 10
# An undecided check that takes fewer steps than this is tried again nearby.
_TO_NUDGE = 30_000
_LARGE_CONSTANT = 10**6
# Evidence is an excess of this many standard errors, which keeps this share of itself as the draws grow.
_ERRORS, _PERSISTS = 5, 0.7
_SIMULATIONS = ((128, 8), (2048, 12))


def failing(scored: Scored) -> Array:
    return scored.failing


def _undefined(scored: Scored) -> Array:
    return scored.undefined


def counterexample(sequent: Sequent, checked: ExactCheck, steps: int) -> Counterexample:
    """A certified refutation, tidied for display."""
    checked = tidied(sequent, checked, steps)
    checked.evaluator.steps = steps
    return shown(sequent, checked.model, failure_of(sequent.claim, checked.evaluator))


def confirmed(
    sequent: Sequent,
    candidate: Candidate,
    scorer: Scorer,
    wanted: Wanted,
    steps: int,
    definitions: dict[Term, Term],
) -> ExactCheck | None:
    """What the exact evaluator makes of a candidate, once it is rounded."""
    try:
        model = shrinking.exact(shrinking.rounded(candidate, scorer, wanted), scorer, wanted)
    except Unsupported:
        return None
    model = Model(
        {x: value for x, value in model.values.items() if x not in scorer.held}, model.probes, definitions
    )
    steps = steps if candidate.steps < 2 * steps else 0
    checked = certify(sequent, model, steps)
    scorer.work += checked.evaluator.spent * _STEP_WORK
    if checked.status == "undecided" and checked.evaluator.spent < _TO_NUDGE:
        for other in (certify(sequent, nudged, _TO_NUDGE) for nudged in _nudged(model)):
            scorer.work += _TO_CHECK + other.evaluator.spent * _STEP_WORK
            if other.status == "refutes":
                return other
    return checked


def _nudged(model: Model) -> Iterable[Model]:
    """Round numbers make ties, which enclosures can't decide. Moving a symbol a little may break them."""
    for x, value in model.values.items():
        if is_continuum(x.domain) and value:
            yield from (replace(model, values={**model.values, x: value * k / 100}) for k in (99, 101))


def _suggested(sequent: Sequent, seed: int, known: Iterable[Mapping[str, Any]]) -> Iterable[Model]:
    for data in known:
        try:
            yield decoded(sequent, data)
        except InputError:
            continue
    binds = any(t.op == "bound" for claim in (*sequent.given, sequent.claim) for t in subterms(claim))
    if not binds and all(variable.domain.op == "interval" for variable in sequent.variables):
        from radproof import scalar

        point = scalar.refute(sequent.unfolded.given, sequent.unfolded.claim, seed)
        if point is not None and all(variable in point for variable in sequent.variables):
            yield Model({variable: rational(point[variable]) for variable in sequent.variables})


def _at_extreme_constants(sequent: Sequent) -> Sequent:
    """Floats try an unknown only at 0 and at a large value."""

    def tried(claim: Term) -> Term:
        if not is_over_an_unknown(claim):
            return claim
        return b.disjunction(*(tried(claim.at(b.num(value))) for value in (0, _LARGE_CONSTANT)))

    return Sequent(sequent.given, tried(sequent.claim))


class _Hunt:
    def __init__(self, sequent: Sequent, definitions: dict[Term, Term], seed: int, steps: int) -> None:
        problem = SearchProblem(_at_extreme_constants(special_case(sequent, definitions)))
        self.sequent, self.definitions, self.steps, self.seed = sequent, definitions, steps, seed
        self.is_undecidable = any(is_undecidable(prepared(claim)) for claim in problem.sequent.given)
        self.scorer = Scorer(problem, simulates=problem.has_gaussians)
        self.climber = Climber(self.scorer, seed, _SHRINKS_BY * steps)
        self.undefined: UndefinedTerm | None = None
        self.evidence: Evidence | None = None
        self.tries_at_undefined = self.false_alarms = 0
        # For each shape, the model that floats can least tell from a failing one, and its margin.
        self.doubtful: dict[Shape, tuple[float, Candidate]] = {}

    def run(self, budget: Budget) -> Counterexample | None:
        for colony, scored in self.climber.batches(budget):
            if (
                self.undefined is None
                and self.tries_at_undefined < _TRIES_AT_UNDEFINED
                and _undefined(scored).any()
            ):
                self.tries_at_undefined += 1
                self._check(Candidate.among(colony.shape, scored, _undefined(scored)), _undefined)
            if not scored.failing.any():
                self._note(colony.shape, scored)
                continue
            if self.is_undecidable:
                # Floats only took the hypotheses to be met, so this search shows nothing.
                self.scorer.qualified, self.scorer.closest = 0, None
                return None
            candidate = Candidate.among(colony.shape, scored, scored.failing)
            found = self._simulate(candidate) if scored.run.simulated else self._certify(candidate)
            if found is not None:
                return found
            # Floats and the exact evaluator disagree here, so more of the same would be wasted.
            self.climber.colonies.pop(colony.shape, None)
            self.false_alarms += 1
            self.scorer.work += 0 if scored.run.simulated else self.false_alarms * _TO_CHECK
            if (least := np.min(np.where(scored.failing, scored.run.magnitude, np.inf))) > _MODERATE:
                self.scorer.too_large = max(float(least) / 10, _MODERATE)
            if self.scorer.problem.has_quadrature:
                self.scorer.noise = min(self.scorer.noise * 100, _MOST_NOISE)
            if self.evidence is not None and scored.run.simulated:
                break
        return None if self.is_undecidable else self._settle_doubts(int(min(budget.work, SECOND) * _DOUBTING))

    def _near(self, scored: Scored) -> Array:
        problem = self.scorer.problem
        doubt = _SIMULATED if scored.run.simulated else _QUADRATURE if problem.has_quadrature else FAILS
        return scored.qualified & (scored.margins > -doubt)

    def _note(self, shape: Shape, scored: Scored) -> None:
        margins = np.where(self._near(scored), scored.margins, -np.inf)
        if (best := margins.max()) > self.doubtful.get(shape, (-np.inf,))[0]:
            self.doubtful[shape] = best, Candidate.among(shape, scored, margins == best)

    def _settle_doubts(self, work: int) -> Counterexample | None:
        """A failure may be smaller than the error of floats, so the nearest models are checked exactly."""
        for _, candidate in sorted(self.doubtful.values(), key=lambda pair: -round(pair[0], 13)):
            if work < _TO_CHECK + candidate.steps * _STEP_WORK * (not self.scorer.simulates):
                continue
            try:
                built = self.scorer.one(candidate.shape, candidate.genes)
                model = replace(frozen(self.scorer.problem, built.batch), definitions=self.definitions)
            except Unsupported:
                continue
            checked = certify(self.sequent, model, 2 * work // _STEP_WORK)
            if checked.status == "refutes":
                rounder = self._check(replace(candidate, steps=0), self._near)
                best = rounder if rounder and rounder.status == "refutes" else checked
                return counterexample(self.sequent, best, self.steps)
            work -= _TO_CHECK + checked.evaluator.spent * _STEP_WORK
        return None

    def _check(self, candidate: Candidate, wanted: Wanted, share: int = 1) -> ExactCheck | None:
        checked = confirmed(
            self.sequent, candidate, self.scorer, wanted, self.steps // share, self.definitions
        )
        if checked is not None and checked.status == "inadmissible":
            self.scorer.is_thorough = True
        if checked is not None and checked.status == "undefined" and checked.term is not None:
            instance = shown(self.sequent, checked.model)
            self.undefined = self.undefined or UndefinedTerm(checked.term, checked.reason, instance)
        return checked

    def _certify(self, candidate: Candidate) -> Counterexample | None:
        small = shrinking.smaller(candidate, self.climber, _SHRINKING >> 2 * self.false_alarms)
        for attempt in [small] if small is candidate else [small, candidate]:
            checked = self._check(attempt, failing)
            if checked is not None and checked.status == "refutes":
                return counterexample(self.sequent, checked, self.steps)
            if checked is not None and checked.status == "too long":
                if checked.evaluator.spent and checked.term in self.scorer.problem.sequent.given:
                    break  # A hypothesis is in doubt, so the failure is no evidence.
                margin = float(self.scorer.rescore(attempt.shape, attempt.genes).margins[0])
                self.evidence = self.evidence or Evidence(margin, 0.0, shown(self.sequent, checked.model))
                break
        return None

    def _simulate(self, candidate: Candidate) -> Counterexample | None:
        """A closed form settles what it can. Simulation speaks only where there is none."""
        checked = (
            self._check(replace(candidate, steps=0), failing, _SIMULATED_SHARE)
            if self.scorer.problem.has_gaussians
            else None
        )
        if checked is not None and checked.status == "refutes":
            return counterexample(self.sequent, checked, self.steps)
        if checked is None or (checked.status != "satisfies" and not self._has_closed_form(checked)):
            self._weigh(candidate)
        return None

    def _has_closed_form(self, checked: ExactCheck) -> bool:
        with suppress(Undefined):
            excess = checked.evaluator.value(excess_of(margin_of(prepared(self.sequent.claim))))
            return excess is not None and is_finite(excess)
        return True

    def _weigh(self, candidate: Candidate) -> None:
        """Noise, and the bias of an inner simulation, fall with more draws. A real failure stays.

        An excess that grows with the draws comes from rare ones, which the standard error doesn't see.
        """
        scorer, excess, previous = self.scorer, excess_of(self.scorer.problem.margin), 0.0
        try:
            batch = scorer.one(candidate.shape, candidate.genes).batch
            for draws, repeats in _SIMULATIONS:
                value, error = (
                    float(x[0]) for x in estimate(excess, batch, self.seed % 2**64, draws, repeats)
                )
                scorer.work += repeats * (candidate.entries * draws // 20 + 500_000)
                if not value > max(_ERRORS * error, _PERSISTS * previous, 1e-9) or value * _PERSISTS > (
                    previous or value
                ):
                    return
                previous = value
            model = replace(shrinking.exact(candidate, scorer, failing), definitions=self.definitions)
            self.evidence = Evidence(value, error, shown(self.sequent, model))
        except Unsupported:
            return


def refute(
    sequent: Sequent,
    seed: int,
    seconds: float | None,
    known: Iterable[Mapping[str, Any]],
    effort: SearchEffort,
) -> Finding:
    has_unknowns, sequent = bool(sequent.unknowns), at_every_constant(sequent)
    steps = STEPS[effort if seconds is None else "heavy"]
    for tried, model in enumerate(_suggested(sequent, seed, known), 1):
        checked = certify(sequent, model, steps)
        if checked.status == "refutes":
            return Finding(counterexample(sequent, checked, steps), None, tried, 1, 0.0)
    plain, hunts, found = by_parameters(sequent), list[_Hunt](), None
    smooth, same = quadratic(sequent), alike(sequent)
    # Where quadratics meet a hypothesis, tables seldom do, and they are slow to check.
    cases = [(smooth, 1 - _SPECIAL, steps), ({}, _SPECIAL, steps // 200)] if smooth else [({}, 1.0, steps)]
    if not smooth and (flat := affine(sequent)):
        cases = [({}, 1 - _SPECIAL, steps), (flat, _SPECIAL, steps)]
    if same:
        cases = [
            *((own, share * (1 - _SPECIAL), most) for own, share, most in cases),
            (same | smooth, _SPECIAL, steps),
        ]
    for definitions, share, most in cases:
        if found is None:
            hunts.append(_Hunt(sequent, plain | definitions, seed, most))
            found = hunts[-1].run(Budget.of(effort, seconds, share))
    margins = [hunt.scorer.closest for hunt in hunts if hunt.scorer.closest is not None and not has_unknowns]
    return Finding(
        found,
        next((hunt.undefined for hunt in hunts if hunt.undefined), None),
        sum(hunt.scorer.tried for hunt in hunts),
        sum(hunt.scorer.qualified for hunt in hunts),
        max(margins, default=None),
        next((hunt.evidence for hunt in hunts if hunt.evidence and not found), None),
        sum(hunt.climber.drawn for hunt in hunts),
    )
