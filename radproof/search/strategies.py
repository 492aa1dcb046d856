"""Hypothesis strategies for the shapes and the models of a statement."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq
from hypothesis import HealthCheck, given, reject, settings, strategies as st

from radproof.errors import InputError
from radproof.language import Statement
from radproof.language.lowering import lower
from radproof.models.batched import Batch, Run, Unsupported
from radproof.models.batched.values import Array
from radproof.models.exact import Evaluator, evaluate
from radproof.models.model import Model
from radproof.models.numbers import ends
from radproof.search.building import Builder
from radproof.search.certifying import admitted
from radproof.search.encoding import encoded
from radproof.search.freezing import frozen
from radproof.search.genes import Block, GeneSource
from radproof.search.problem import SearchProblem
from radproof.search.shapes import PATTERNS, Shape, Shapes, members_of
from radproof.terms import Sequent, Term, substitute, variables
from radproof.threads import in_turn

_GENES = (0, 1, 1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3, 1 / 10, 9 / 10, 1 / 100)
_STEPS = 100_000


def _scaled(most_bits: int) -> st.SearchStrategy[int]:
    """Whole numbers from 1, with each power of two equally likely."""
    return st.integers(0, most_bits).flatmap(lambda bits: st.integers(1 << bits, (2 << bits) - 1))


@st.composite
def _shapes(draw: st.DrawFn, shapes: Shapes) -> Shape | None:
    """Few points with any number of draws, or a structured class on many points with few."""
    turn, lead = draw(st.integers(0, 30)), draw(st.integers(0, 3))
    if draw(st.integers(0, 2)) < 2:
        points, extra = draw(st.integers(1, 4)), draw(st.integers(0, 2))
        size = draw(_scaled({1: 11, 2: 11, 3: 5}.get(points + extra * shapes.problem.has_labels, 2)))
        shape = shapes.of(size, points, draw(st.integers(1, 6)), points + extra, turn, lead=lead)
        knots, dimension = draw(st.integers(2, 7)), draw(st.integers(1, 5))
        return shape and shapes.fitted(replace(shape, knots=knots, dimension=dimension))
    pattern, points, symmetric = draw(st.sampled_from(PATTERNS)), 2 + draw(_scaled(4)), draw(st.booleans())
    while members_of(pattern, points) > 512:
        points -= 1 + points // 4
    size = points if draw(st.integers(0, 3)) == 3 else draw(_scaled(5 if symmetric else 2))
    return shapes.of(size, points, pattern, turn=turn, symmetric=symmetric, lead=lead)


def drawn_shapes(shapes: Shapes, seed: int) -> Iterator[Shape | None]:
    """Shapes without end, the same for the same seed.

    The strategy is driven by seeded bytes. Hypothesis's own generator also draws on constants from
    whichever modules are loaded, so its choices would differ from one process to the next.
    """
    found: list[Shape | None] = []

    @settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(_shapes(shapes))
    def record(shape: Shape | None) -> None:
        found.append(shape)

    random = np.random.default_rng(seed % 2**64)
    while True:
        record.hypothesis.fuzz_one_input(random.bytes(128))  # type: ignore[attr-defined]
        yield found.pop() if found else None


@in_turn
def exact_model(problem: SearchProblem, shape: Shape | None, source: GeneSource) -> Model | None:
    """The model of these genes, if it certainly meets the declarations and the hypotheses."""
    if shape is None:
        return None
    try:
        with np.errstate(all="ignore"):
            model = frozen(problem, Builder(problem, shape, source, Run(Batch(1)), {}).batch)
    except Unsupported:
        return None
    return None if admitted(problem.sequent, Evaluator(model, _STEPS)) else model


class ExactModel:
    """One model of a statement. `data` is its JSON, as in a counterexample."""

    def __init__(self, model: Model) -> None:
        self.model, self.data = model, encoded(model)

    def __repr__(self) -> str:
        return f"ExactModel({self.data})"

    @in_turn
    def _value(self, expression: Any) -> Any:
        term = expression if isinstance(expression, Term) else lower(expression)
        # The objects of a statement are known by their names.
        named, renamed = {x.name: x for x in self.model.values}, dict[Term, Term]()
        for x in variables([term]):
            if x.name not in named:
                raise InputError(
                    f"the statement does not mention {x.name}, so its models have no value for it"
                )
            renamed[x] = named[x.name]
        return evaluate(substitute(term, renamed), self.model)

    def holds(self, claim: Any) -> bool | None:
        """True or False where that is certain, and None where it isn't."""
        truth: bool | None = self._value(claim)
        return truth

    def value(self, term: Any) -> Fraction | float:
        """A number: a Fraction if it is rational, else the nearest float, or NaN if it is not decided."""
        lo, hi = ends(self._value(term))
        if type(lo) is not fmpq or type(hi) is not fmpq:
            return math.nan
        if lo == hi:
            return Fraction(int(lo.p), int(lo.q))
        return float(lo) if math.isclose(lo, hi, rel_tol=1e-15, abs_tol=1e-30) else math.nan


def models(
    statement: Statement | Sequent, *, max_points: int = 3, max_functions: int = 3, max_size: int = 4
) -> st.SearchStrategy[ExactModel]:
    """Exact models that meet a statement's declarations and hypotheses. They shrink to small, round ones.

    Sizes go up to `max_size`, or as far past it as the hypotheses require.
    """
    problem = SearchProblem(statement if isinstance(statement, Sequent) else statement.sequent)
    shapes = Shapes(problem)

    @st.composite
    def instances(draw: st.DrawFn) -> ExactModel:
        size, points, members, extra, turn = (
            draw(st.integers(least, most))
            for least, most in ((1, max_size), (1, max_points), (1, max_functions), (0, 1), (0, 30))
        )

        def source(block: Block) -> Array:
            genes = st.sampled_from((float(block.plain), *_GENES) if block.plain.ndim == 0 else _GENES)
            drawn = draw(st.lists(genes, min_size=block.plain.size, max_size=block.plain.size))
            return np.array(drawn, dtype=float).reshape(*block.plain.shape, 1)

        model = exact_model(problem, shapes.of(size, points, members, points + extra, turn), source)
        if model is None:
            reject()
        return ExactModel(model)

    return instances()
