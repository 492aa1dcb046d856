"""Exploring shapes and climbing within them, under a budget of work."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from radproof.models.batched import TooLarge, Unsupported
from radproof.models.batched.scope import MOST_ENTRIES
from radproof.search.findings import SearchEffort
from radproof.search.genes import Genes, inherited, offspring, seeds, with_last
from radproof.search.scoring import UNQUALIFIED, Scored, Scorer
from radproof.search.shapes import Shape, Shapes

if TYPE_CHECKING:
    from radproof.search.designs import Design

# A unit of work is about a nanosecond on one core.
SECOND = 10**9
WORK: dict[SearchEffort, int] = {
    "brief": SECOND // 80,
    "light": SECOND // 20,
    "normal": SECOND // 4,
    "heavy": SECOND,
}
_ELITE, _LARGEST_BATCH, _FIRST_BATCH = 6, 512, 256
# The share of a round that goes to new shapes.
_EXPLORING = 0.45
_PATIENCE = 3
# The share of the first round that goes to Hypothesis's draws, and what one costs before it is scored.
_DRAWING, _TO_DRAW = 0.15, 2_000_000
_DRAWN_GENES = 8


@dataclass
class Budget:
    """An amount of work, or of CPU time."""

    work: float
    deadline: float | None = None

    @classmethod
    def of(cls, effort: SearchEffort, seconds: float | None, share: float = 1) -> Budget:
        return (
            cls(WORK[effort] * share)
            if seconds is None
            else cls(np.inf, time.process_time() + seconds * share)
        )

    def is_spent(self, work: int) -> bool:
        return work >= self.work or (self.deadline is not None and time.process_time() >= self.deadline)


@dataclass
class Colony:
    """The best models of one shape."""

    shape: Shape
    elite: Genes
    scores: np.ndarray
    # The entries that one model needs.
    entries: int
    # What the next generation may be hoped to gain, and how many have gained nothing.
    hope: float = 0.0
    stale: int = 0
    restarts: int = 0
    neighbours: deque[Shape] | None = field(default=None, repr=False)

    @property
    def best(self) -> float:
        return float(self.scores[0])


def _selected(genes: Genes, scores: np.ndarray) -> tuple[Genes, np.ndarray]:
    """The best models, one of each score. Of equals the newest is kept, so that a plateau is crossed."""
    _, last = np.unique(np.round(-scores[::-1], 12), return_index=True)
    kept = len(scores) - 1 - last[:_ELITE]
    return genes.columns(kept), scores[kept]


class Climber:
    def __init__(self, scorer: Scorer, seed: int, most_steps: int) -> None:
        """`most_steps` rules out the models that would take the exact evaluator much longer than that."""
        self.most_steps = most_steps
        self.scorer, self.shapes, self.seed = scorer, Shapes(scorer.problem), seed
        self.random = np.random.default_rng(seed % 2**64)
        self.colonies: dict[Shape, Colony] = {}
        self.batch_entries = 30_000
        # How many batches Hypothesis has seeded.
        self.drawn = 0

    def _size(self, entries: int, genes: int, most: int) -> int:
        return max(min(self.batch_entries // max(entries, 3 * genes, 1), most), 1)

    def found(
        self, shape: Shape, parent: Genes | None = None, design: Design | None = None
    ) -> tuple[Colony, Scored]:
        """A new colony, from seeds and from the models of another shape. Raises Unsupported."""
        size = self._size(1, shape.members * shape.points, _FIRST_BATCH)
        while True:
            source = seeds(self.random, size, shape.symmetric)
            if parent is not None and not shape.symmetric:
                source = inherited(parent, source, self.random, size)
            if design is not None and not shape.symmetric:
                source = with_last(design.source(), source)
            limit = self.scorer.most_entries if size == 1 else 2 * self.batch_entries
            try:
                scored = self.scorer.score(shape, source, size, most_entries=limit)
                break
            except TooLarge as large:
                if size == 1 or large.entries // size > self.scorer.most_entries:
                    raise
                size = self._size(large.entries // size, 0, size // 2)
        if scored.run.steps > self.most_steps and not scored.run.simulated:
            raise Unsupported("too large to certify")
        colony = Colony(shape, *_selected(scored.genes, scored.scores), scored.run.largest // size)
        colony.hope = abs(colony.best) / 4
        return colony, scored

    def advance(self, colony: Colony) -> Scored:
        """One generation. The best model so far is scored again, in case a held value has changed."""
        size = max(self._size(colony.entries, len(colony.elite.table), _LARGEST_BATCH), 2)
        genes = offspring(colony.elite, self.random, size, colony.shape.symmetric)
        genes.table[:, 0] = colony.elite.table[:, 0]
        scored = self.scorer.rescore(colony.shape, genes)
        before = float(scored.scores[0])
        table = np.hstack([colony.elite.table, genes.table])
        scores = np.concatenate([colony.scores + (before - colony.best), scored.scores])
        colony.elite, colony.scores = _selected(Genes(genes.blocks, table), scores)
        gain = colony.best - before
        colony.hope = (colony.hope + gain) / 2
        # Closing in on a tight bound gains less and less, and is no progress.
        colony.stale = 0 if gain > max(1e-4, min(abs(colony.best), 0.5) / 20) else colony.stale + 1
        return scored

    def batches(self, budget: Budget) -> Iterator[tuple[Colony, Scored]]:
        """Each batch that is scored. Every round has twice the work of the last, and allows larger models."""
        scorer, waiting = self.scorer, deque(self.shapes.catalogue())
        allowance = min(budget.work, WORK["normal"])
        while not budget.is_spent(scorer.work):
            start, postponed = scorer.work, list[Shape]()
            scorer.most_entries = int(min(allowance / 60, MOST_ENTRIES // 3))
            self.batch_entries = int(min(allowance / 8000, 200_000))
            # The last round is short, and still keeps its share for climbing.
            length = min(allowance, budget.work - start)
            exploring = start + length * _EXPLORING
            while waiting and scorer.work < exploring and not budget.is_spent(scorer.work):
                shape = waiting.popleft()
                try:
                    yield from self._settle(shape, None)
                except TooLarge:
                    postponed.append(shape)
            waiting.extend(postponed)
            until = max(scorer.work + length * _DRAWING, exploring if allowance > WORK["normal"] else 0)
            if scorer.tried and not self.drawn:
                yield from self._drawing(until, budget)
            while scorer.work < until and not budget.is_spent(scorer.work):
                yield from self._drawing(until, budget)
            while self.colonies and scorer.work < start + allowance and not budget.is_spent(scorer.work):
                yield from self._exploit()
            if not scorer.tried:
                if scorer.simulates:
                    return
                scorer.simulates = True
            else:
                allowance = min(2 * allowance, 2 * SECOND)

    def _drawing(self, until: float, budget: Budget) -> list[tuple[Colony, Scored]]:
        """Batches that Hypothesis seeds, until the work reaches a mark. Only one with news is kept."""
        from radproof.search.designs import designs, explore

        scorer, news = self.scorer, list[tuple[Colony, Scored]]()

        def score(design: Design) -> float | None:
            scorer.work += _TO_DRAW
            try:
                found = list(self._settle(design.shape, None, design))
            except TooLarge:
                found = []
            self.drawn += len(found)
            news.extend(
                pair for pair in found if pair[1].failing.any() or (not news and pair[1].undefined.any())
            )
            is_over = self.drawn and (scorer.work >= until or budget.is_spent(scorer.work))
            if is_over or any(x.failing.any() for _, x in found):
                return None
            return found[0][0].best if found else 2 * UNQUALIFIED

        count = max(int(until - scorer.work) // (3 * _TO_DRAW), 4 if self.drawn else 16)
        explore(designs(self.shapes, _DRAWN_GENES), int(self.random.integers(2**62)), count, score)
        scorer.work += 5 * _TO_DRAW
        return news

    def _settle(
        self, shape: Shape | None, parent: Genes | None, design: Design | None = None
    ) -> Iterator[tuple[Colony, Scored]]:
        if shape is None:
            return
        try:
            colony, scored = self.found(shape, parent, design)
        except TooLarge:
            raise
        except Unsupported:
            return
        old = self.colonies.get(shape)
        if old is None or old.stale >= _PATIENCE or old.best < colony.best:
            self.colonies[shape] = colony
        if old is not None:
            colony.restarts, colony.neighbours = old.restarts + 1, old.neighbours
        yield colony, scored

    def _promise(self, colony: Colony) -> float:
        """Higher for a colony that is near failing for its rate of progress, and lower once it stalls."""
        if colony.best <= UNQUALIFIED:
            return -10.0 - colony.stale + colony.best
        distance = max(abs(colony.best) - 2 * colony.hope, 0) + 0.02
        cost = math.log1p(colony.entries / self.batch_entries)
        return -math.log(distance) - 0.35 * (colony.stale + colony.restarts) - 0.15 * cost

    def _exploit(self) -> Iterator[tuple[Colony, Scored]]:
        colony = max(self.colonies.values(), key=self._promise)
        if colony.stale >= _PATIENCE and colony.neighbours is None:
            colony.neighbours = deque(self.shapes.larger(colony.shape))
        try:
            while colony.neighbours and colony.stale >= _PATIENCE:
                if (shape := colony.neighbours.popleft()) not in self.colonies:
                    colony.stale += 1
                    yield from self._settle(shape, colony.elite)
                    return
            if colony.stale >= 2 * _PATIENCE:
                colony.stale += 1
                yield from self._settle(colony.shape, None)
            else:
                yield colony, self.advance(colony)
        except Unsupported:
            colony.stale += 1
