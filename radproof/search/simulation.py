"""A bound beside the truth, on one model: its failure rate, and how both fall as the sample grows."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from radproof import printing
from radproof.errors import InputError, suggestion
from radproof.models.batched import Batch, Run, TooLarge, Unsupported, estimate, evaluate
from radproof.models.batched.converting import as_batch
from radproof.models.batched.values import Array
from radproof.models.exact import Evaluator
from radproof.models.model import Model
from radproof.models.numbers import rational
from radproof.models.preparing import prepared, unguarded
from radproof.printing.draws import is_own
from radproof.search.building import Builder
from radproof.search.certifying import admitted
from radproof.search.display import shown
from radproof.search.findings import Counterexample
from radproof.search.freezing import frozen
from radproof.search.genes import Block
from radproof.search.inequalities import NestedInequality, inequalities
from radproof.search.laws import Measured, is_unbiased, law_of, mean_of, quantile_of, rate_of
from radproof.search.margins import Tail, tails
from radproof.search.problem import SearchProblem, is_scalar
from radproof.search.saved import Source, model_for
from radproof.search.shapes import LARGEST_SIZE, Pattern, Shape, Shapes
from radproof.search.special import alike, special_case
from radproof.terms import Probability, Sequent, Term, bind, build as b
from radproof.threads import in_turn

if TYPE_CHECKING:
    from radproof.language import Statement

# The number of points, the class on them, and the weight of the first point against each other's.
FAMILIES: dict[str, tuple[int, Pattern, float]] = {
    "coin": (2, "labelings", 1),
    "rare": (2, "labelings", 1 / 19),
    "labelings": (4, "labelings", 1),
    "thresholds": (10, "thresholds", 1),
    "singletons": (10, "singletons", 1),
}
SIZES = (5, 10, 20, 50, 100, 200, 500, 1000)
DRAWS, MOST_DRAWS = 2048, 1_000_000
_DELTAS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
_EPSILONS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
_USUAL_SIZE, _USUAL_DELTA, _USUAL_EPSILON = 50, 0.05, 0.1


class Row(NamedTuple):
    """What the statement allows at one value of a parameter, and the truth there."""

    at: float
    bound: float
    truth: Measured


@dataclass(frozen=True)
class Curve:
    """`parameter` varies along the rows, and `fixed` holds the other values that were chosen."""

    parameter: str
    bound_label: str
    truth_label: str
    fixed: dict[str, float]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Simulation:
    """`rates` is against delta or epsilon, for a bound on a probability. `growth` is against the size."""

    model: Counterexample
    rates: Curve | None
    growth: Curve | None


def _split(found: NestedInequality) -> tuple[Term, Term]:
    """A confidence statement's deviation, as the largest over its quantifiers, and the bound on that."""
    smaller, larger = found.relation.args
    moved, kept = list[Term](), list[Term]()
    for part in larger.args if larger.op == "add" else (larger,):
        is_risk = part.op == "inf" or (part.op == "mean" and part.domain.op != "power")
        (moved if is_risk or not part.free.isdisjoint(found.quantified) else kept).append(part)
    deviation = b.ite(b.conjunction(*found.premises), b.sub(smaller, b.add(*moved)), -(10**9))
    for variable in reversed(found.quantified):
        deviation = bind("sup", variable, deviation)
    return deviation, b.add(*kept)


class _Simulator:
    def __init__(
        self, sequent: Sequent, instance: Callable[[dict[Term, float]], Batch], draws: int, seed: int
    ) -> None:
        self.problem, self.instance, self.draws, self.seed = SearchProblem(sequent), instance, draws, seed
        self.tail: Tail | None = next(
            (x for x in tails(self.problem.margin) if Probability.of(x.probability)), None
        )
        self.inequality = next(inequalities(unguarded(prepared(sequent.claim))), None)

    def rows(
        self,
        varied: Sequence[Term],
        values: Sequence[float],
        held: dict[Term, float],
        row: Callable[[Batch], Any],
    ) -> Iterator[Row]:
        """Values that break a hypothesis, or leave a term undefined or too large to simulate, get no row."""
        for value in values:
            try:
                batch = self.instance(held | dict.fromkeys(varied, value))
                if all(self._estimate(claim, batch).value > 0 for claim in self.problem.given):
                    bound, truth = row(batch)
                    yield from [] if math.isnan(bound + truth.value) else [Row(value, bound, truth)]
            except Unsupported:
                continue

    def _estimate(self, term: Term, batch: Batch) -> Measured:
        try:
            return Measured.exactly(evaluate(term, batch)[0])
        except TooLarge:
            value, error = (float(x[0]) for x in estimate(term, batch, self.seed, max(self.draws // 16, 64)))
            found = Measured(value, value - 2.13 * error, value + 2.13 * error, exact=False)
            return found if is_unbiased(prepared(term)) else found.without_interval()

    def rate(self, batch: Batch) -> tuple[float, Measured]:
        assert self.tail is not None
        samples, t = [], self.tail.probability
        while t.op == "mean":
            sample, t = t.open()
            samples.append(sample)
        return self._estimate(self.tail.bound, batch).value, rate_of(
            law_of([t], samples, batch, self.draws, self.seed)
        )

    def deviation(self, batch: Batch) -> tuple[float, Measured]:
        assert self.tail is not None and self.inequality is not None
        law = law_of(_split(self.inequality), self.inequality.samples, batch, self.draws, self.seed)
        return mean_of(law, 1), quantile_of(law, 1 - self._estimate(self.tail.bound, batch).value)

    def sides(self, batch: Batch) -> tuple[float, Measured]:
        assert self.inequality is not None
        deviation, bound = (
            _split(self.inequality) if self.inequality.quantified else self.inequality.relation.args
        )
        return self._estimate(bound, batch).value, self._estimate(deviation, batch)


def _family(problem: SearchProblem, name: str) -> Callable[[dict[Term, float]], Batch]:
    if name not in FAMILIES:
        raise InputError(
            f"there is no family {name!r}: choose from {', '.join(FAMILIES)}.{suggestion(name, FAMILIES)}"
        )
    (points, pattern, first), shapes = FAMILIES[name], Shapes(problem)

    def source(block: Block) -> Array:
        genes = block.plain.copy()
        if block.kind == "weights":
            genes[0] = first
        return genes[..., None]

    def instance(held: dict[Term, float]) -> Batch:
        shape = (
            shapes.of(1, points, pattern, 2 * points if points == 2 and problem.has_labels else points)
            or Shape()
        )
        sizes = tuple(int(held.get(size, 1)) for size in problem.sizes)
        values = {variable: np.full(1, value, dtype=float) for variable, value in held.items()}
        with np.errstate(all="ignore"):
            return Builder(problem, replace(shape, sizes=sizes), source, Run(Batch(1)), values).batch

    return instance


def _saved(sequent: Sequent, model: Model) -> Callable[[dict[Term, float]], Batch]:
    def instance(held: dict[Term, float]) -> Batch:
        changed = Model(
            model.values | {x: rational(Fraction(f"{value:.12g}")) for x, value in held.items()}, model.probes
        )
        if admitted(Sequent((), sequent.claim), Evaluator(changed)) is not None:
            raise Unsupported("outside the declarations")
        return as_batch(changed)

    return instance


def _held(problem: SearchProblem, values: Mapping[str, float | Fraction]) -> dict[Term, float]:
    symbols = {variable.name: variable for variable in problem.variables if is_scalar(variable)}
    held = {}
    for name, value in values.items():
        if name not in symbols:
            raise InputError(
                f"{name} is not one of the symbols {', '.join(symbols)}.{suggestion(name, symbols)}"
            )
        x = symbols[name]
        model = Model({x: rational(Fraction(value))})
        if (not x.domain.free and not Evaluator(model).admits(x)) or (
            x in problem.sizes and value > LARGEST_SIZE
        ):
            limit = f", up to {LARGEST_SIZE:,}" if x in problem.sizes else ""
            raise InputError(f"{name} must be in {printing.text(x.domain)}{limit}, and {value} is not")
        held[x] = float(value)
    return held


@in_turn
def simulate(
    statement: Statement,
    *,
    family: str = "coin",
    model: Source | None = None,
    values: Mapping[str, float | Fraction] | None = None,
    constants: Mapping[str, Term] | None = None,
    sizes: Sequence[int] = SIZES,
    rates: bool = True,
    draws: int = DRAWS,
    seed: int = 0,
) -> Simulation:
    """Set a statement's bound beside the truth, on a built-in family or a saved model.

    Each row is summed in full where it can be, and is otherwise simulated `draws` times, with a 95%
    interval unless an inner simulation may bias it. `values` fixes symbols by name, and `constants` gives
    the unknowns.
    """
    sequent = statement.sequent.solved(constants or {})
    if sequent.unknowns:
        raise InputError(f"{statement.name} has no value for {sequent.unknowns[0][0].name}")
    if not 1 <= draws <= MOST_DRAWS or not all(1 <= size <= LARGEST_SIZE for size in sizes):
        raise InputError(f"draws run from 1 to {MOST_DRAWS:,}, and sizes from 1 to {LARGEST_SIZE:,}")
    saved = None if model is None else model_for(statement, sequent, model)
    # In a family, the variables of a random sequence are independent and alike.
    is_random = any(map(is_own, sequent.variables))
    stated, definitions = sequent, saved.definitions if saved else alike(sequent) if is_random else {}
    sequent = special_case(stated, definitions)
    problem = SearchProblem(sequent)
    simulator = _Simulator(
        sequent, _saved(sequent, saved) if saved else _family(problem, family), draws, seed
    )
    if simulator.inequality is None or not problem.sizes:
        raise InputError(f"{statement.name} is no inequality about a sample, so there is nothing to simulate")
    held, x, confident = _held(problem, values or {}), problem.scanned, bool(simulator.inequality.samples)
    usual: dict[Term, float] = dict.fromkeys(problem.sizes, max(_USUAL_SIZE, Shapes(problem).least))
    usual |= {} if x is None else {x: _USUAL_DELTA if confident else _USUAL_EPSILON}
    fixed = {y: float(saved.values[y]) if saved else value for y, value in usual.items()} | held
    lengths = frozenset().union(*(t.args[1].free for t in problem.parts if t.op == "power"))
    growing = [size for size in problem.sizes if size in lengths] or problem.sizes
    fixed |= {size: 2 for size in problem.sizes if size not in (*growing, *held) and not saved}

    def curve(varied: Sequence[Term], at: Sequence[float], labels: tuple[str, str], row: Any) -> Curve | None:
        rows = tuple(simulator.rows(varied, at, fixed, row))
        others = {y.name: value for y, value in fixed.items() if y not in varied}
        return Curve(varied[0].name, *labels, others, rows) if rows else None

    chances, rate = ("allowed", "failure rate") if confident else ("bound", "probability"), None
    if rates and x is not None and simulator.tail:
        rate = curve([x], sorted({*(_DELTAS if confident else _EPSILONS), fixed[x]}), chances, simulator.rate)
    at = sorted({*sizes, *([int(fixed[growing[0]])] if saved or growing[0] in held else [])})
    if confident and simulator.tail:
        growth = curve(growing, at, ("bound", "true deviation"), simulator.deviation)
    elif simulator.tail:
        growth = curve(growing, at, chances, simulator.rate)
    else:
        growth = curve(growing, at, ("larger side", "smaller side"), simulator.sides)
    if rate is None and growth is None:
        source = "this model" if saved else f"the family {family!r}"
        raise InputError(
            f"at each value tried, {source} does not meet the hypotheses of {statement.name}, "
            "or is too large to simulate"
        )
    try:
        instance = saved or frozen(problem, simulator.instance(fixed))
    except Unsupported:
        smallest = dict.fromkeys(growing, growth.rows[0].at if growth else 1)
        instance = frozen(problem, simulator.instance(fixed | smallest))
    return Simulation(shown(stated, replace(instance, definitions=definitions)), rate, growth)
