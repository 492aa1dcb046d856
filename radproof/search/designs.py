"""The Hypothesis strategy of a statement: the shape of a model, and its genes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, given, settings, strategies as st

from radproof import memory
from radproof.models.batched.values import Array
from radproof.search.genes import Block, GeneSource
from radproof.search.shapes import PATTERNS, Shape, Shapes, members_of

# None stands for a gene's plain value.
_GENES = (
    None,
    0,
    1,
    1 / 2,
    1 / 4,
    3 / 4,
    1 / 3,
    2 / 3,
    0,
    1,
    1 / 10,
    9 / 10,
    1 / 100,
    1 / 6,
    5 / 6,
    99 / 100,
)
_BIT = st.booleans()
_runs = itertools.count()
Choose = Callable[[Sequence[Any]], Any]


class Most(NamedTuple):
    size: int
    points: int
    members: int


@dataclass(frozen=True)
class Design:
    """Each object of a model starts at its own place among the genes, whatever the others' sizes are."""

    shape: Shape | None
    genes: tuple[float | None, ...]

    def source(self) -> GeneSource:
        starts = itertools.count(0, 5)

        def source(block: Block) -> Array:
            supply = itertools.islice(itertools.cycle(self.genes), next(starts), None)
            genes = np.array(list(itertools.islice(supply, block.plain.size)), float).reshape(
                block.plain.shape
            )
            return np.where(np.isnan(genes), block.plain, genes)[..., None]

        return source


def _scaled(choose: Choose, most_bits: int) -> int:
    """A whole number from 1, with each power of two about equally likely."""
    return int(2 ** choose(range(most_bits + 1)) * choose((1, 1.25, 1.5, 1.75)))


def _any_shape(choose: Choose, shapes: Shapes) -> Shape | None:
    """Few points with any number of draws, or a structured class on many points with few."""
    turn, lead = choose(range(16)), choose(range(4))
    if not shapes.problem.has_points or choose((True, True, False)):
        points, extra = choose((2, 1, 3, 4)), choose(range(3))
        size = _scaled(choose, {1: 11, 2: 11, 3: 5}.get(points + extra * shapes.problem.has_labels, 2))
        shape = shapes.of(size, points, choose(range(1, 7)), points + extra, turn, lead=lead)
        knots, dimension = choose(range(2, 8)), choose(range(1, 5))
        return shape and shapes.fitted(replace(shape, knots=knots, dimension=dimension))
    pattern, points, symmetric = choose(PATTERNS), 2 + _scaled(choose, 4), choose((False, True))
    while members_of(pattern, points) > 512:
        points -= 1 + points // 4
    size = points if choose(range(4)) == 3 else _scaled(choose, 5 if symmetric else 2)
    return shapes.of(size, points, pattern, turn=turn, symmetric=symmetric, lead=lead)


@st.composite
def designs(draw: st.DrawFn, shapes: Shapes, genes: int, most: Most | None = None) -> Design:
    """With no `most`, it is for the search, which must repeat. So each choice is made of booleans, since
    Hypothesis's integers draw on the constants of whichever modules are loaded."""

    def choose(options: Sequence[Any]) -> Any:
        if most is not None:
            return draw(st.sampled_from(options))
        position = sum(draw(_BIT) << k for k in reversed(range((len(options) - 1).bit_length())))
        return options[position % len(options)]

    if most is None:
        shape = _any_shape(choose, shapes)
    else:
        size, points, members = (choose(range(1, top + 1)) for top in most)
        shape = shapes.of(size, points, members, points + choose((0, 1)), choose(range(32)))
    return Design(shape, tuple(choose(_GENES) for _ in range(genes)))


class _Stop(BaseException):
    """Hypothesis would take an Exception for a failed test, and run it again."""


def explore(
    strategy: st.SearchStrategy[Design], seed: int, count: int, score: Callable[[Design], float | None]
) -> None:
    """Let Hypothesis draw `count` designs, aiming at a high score. A score of None stops it."""
    if hypothesis.currently_in_test_context():
        return  # One run of Hypothesis can't hold another.

    @hypothesis.seed(seed)
    @settings(
        max_examples=count,
        phases=(Phase.generate, Phase.target),
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategy)
    def attempt(design: Design) -> None:
        try:
            value = score(design)
        except Exception as error:
            raise _Stop(error) from None
        if value is None:
            raise _Stop
        hypothesis.target(value)

    try:
        # Hypothesis starts its first run with a full collection.
        with nullcontext() if next(_runs) else memory.spared():
            attempt()
    except _Stop as stop:
        for error in stop.args:
            raise error from None
