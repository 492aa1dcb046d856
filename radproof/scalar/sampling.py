"""Points that meet a list of hypotheses, often on their boundary, and a climb among them. Untrusted."""

from __future__ import annotations

import contextlib
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from flint import arb

from radproof.algebra import exact, ranges
from radproof.algebra.context import assuming
from radproof.algebra.exact import Ball
from radproof.algebra.polynomials import TooLarge, short
from radproof.algebra.rules import is_open, leaves
from radproof.scalar.numeric import BITS, NAN, ZERO, Compiler, Condition, Function, Point, is_tie
from radproof.scalar.parts import with_declarations
from radproof.terms import CLAIMS, Term, is_whole

PLAUSIBLE_POINTS = 16
# The decades around 1 that successive draws cover.
SPREADS = (0.5, 1, 1, 2, 1, 3, 1, 6)
PROPORTIONS = (1, -1, 1, -1, 2, -2)


class Coordinate:
    """The values that one leaf may take."""

    def __init__(self, span: ranges.Range, whole: bool) -> None:
        self.span, self.whole = span, whole
        self.inhabited = span.lo < span.hi or (span.lo == span.hi and not (span.lo_open or span.hi_open))
        self.lo, self.hi = (None if isinstance(end, float) else exact.ball(end) for end in span[:2])
        self.ends = [
            end for end, excluded in ((self.lo, span.lo_open), (self.hi, span.hi_open)) if not excluded
        ]

    def fit(self, value: Ball) -> Ball | None:
        if self.whole:
            value = (value.mid() + 0.5).floor().mid()
        for end, excluded, way in ((self.lo, self.span.lo_open, 1), (self.hi, self.span.hi_open, -1)):
            if end is not None and not way * (value - end) > 0:
                return None if excluded or not value.is_finite() else end
        return value if value.is_finite() else None

    def at(self, size: Ball, upper: bool) -> Ball | None:
        """The value at a distance from one end, or from 0."""
        if self.lo is not None and self.hi is not None:
            size = (self.hi - self.lo) * size / (1 + size)
        if self.hi is not None and (upper or self.lo is None):
            return self.fit(self.hi - size)
        return self.fit(self.lo + size if self.lo is not None else -size if upper else size)

    def draw(self, rng: random.Random, spread: float) -> Ball:
        if self.ends and rng.random() < 0.15:
            return rng.choice(self.ends)
        size = arb(rng.uniform(-spread, spread) * math.log(10) + self.whole).exp().mid()
        value = self.at(size, rng.random() < 0.5)
        return NAN if value is None else value

    def nudge(self, value: Ball, rng: random.Random, change: float) -> Ball | None:
        """A value near another, on the scale of its distance from an end or from 0."""
        origin = rng.choice([end for end in (self.lo, self.hi) if end is not None] or [ZERO])
        if is_tie(value - origin) or (self.whole and rng.random() < 0.3):
            return self.fit(value + (math.copysign(1, change) if self.whole else change))
        return self.fit(origin + ((value - origin) * arb(change).exp()).mid())


class Region(Compiler):
    """Where the hypotheses hold. Use it at `numeric.BITS` of precision."""

    def __init__(
        self,
        hypotheses: Sequence[Term],
        beside: Iterable[Term] = (),
        total: bool = False,
        thorough: bool = True,
    ) -> None:
        variables, declared = with_declarations([*hypotheses, *beside])
        super().__init__(variables, total)
        self.claims = [*declared, *hypotheses]
        self.axes = _axes(self.claims, variables, thorough)
        self.conditions = [self.condition(claim) for claim in self.claims if not _simple_bound(claim)]
        uses = Counter(leaf for claim in hypotheses if not _simple_bound(claim) for leaf in leaves(claim))
        # A parameter is moved last, since most hypotheses on an opaque term are not meant to bind it.
        self.uses = [uses[leaf] + 2 * (leaf.op == "var") for leaf in variables]

    def contains(self, point: Point) -> bool:
        return all(condition.holds(point) for condition in self.conditions)

    def points(self, seed: int, tries: int, spreads: Sequence[float] = SPREADS) -> Iterator[Point]:
        rng = random.Random(seed)
        drawn = (self.draw(rng, spread) for spread in itertools.islice(itertools.cycle(spreads), tries))
        return (point for point in drawn if point is not None)

    def draw(self, rng: random.Random, spread: float) -> Point | None:
        point = [axis.draw(rng, spread) for axis in self.axes]
        inside = all(value.is_finite() for value in point)
        return point if inside and self.repair(point, rng, tight=rng.random() < 0.6) else None

    def repair(self, point: Point, rng: random.Random, tight: bool, fixed: Collection[int] = ()) -> bool:
        """Move a point into the region, and onto its boundary if `tight`."""
        for _ in range(4):
            moved = False
            for condition in self.conditions:
                if not condition.holds(point):
                    moved = True
                    self._mend(condition, point, rng, tight, fixed)
            if not moved:
                return True
        return self.contains(point)

    def _mend(
        self, condition: Condition, point: Point, rng: random.Random, tight: bool, fixed: Collection[int]
    ) -> None:
        if condition.op in ("and", "or"):
            parts = condition.parts
            for part in rng.sample(parts, 1) if condition.op == "or" and parts else parts:
                if not part.holds(point):
                    self._mend(part, point, rng, tight, fixed)
            return
        free = [place for place in condition.places if place not in fixed]
        for place in sorted(free, key=lambda place: self.uses[place] * rng.random())[:3]:
            before = point[place]
            value = self._crossing(condition, point, place, rng, tight or condition.op == "eq")
            point[place] = before if value is None else value
            if value is not None:
                return

    def _crossing(
        self, condition: Condition, point: Point, place: int, rng: random.Random, tight: bool
    ) -> Ball | None:
        """A value for one leaf that meets a comparison."""
        axis, start = self.axes[place], point[place]

        def margin(value: Ball) -> Ball:
            point[place] = value
            return condition.margin(point)

        first = margin(start)
        way = -1 if first > 0 else 1
        # One secant step is exact for a linear margin, as most are.
        root = start - first / (margin(start + 1) - first)
        beyond = (
            root if tight and condition.op != "lt" else root + (root - start) * 10 ** rng.uniform(-3, 0.3)
        )
        if axis.whole and condition.op != "eq":
            beyond += 0.4999 if beyond > start else -0.4999
        if (value := axis.fit(beyond)) is not None:
            point[place] = value
            if condition.holds(point) and (not tight or axis.whole or is_tie(margin(root))):
                return value
        probes = (
            value if value is not None else start,
            *(axis.draw(rng, s) for s in (1, 1, 2, 3, 6, 12, 30)),
        )
        good = next((value for value in probes if way * margin(value) > 0), None)
        if good is None or not tight:
            return good
        good, bad = bisect(lambda value: bool(way * margin(value) > 0), good, start, axis.whole, condition.op)
        return good.union(bad) if condition.op == "eq" and not axis.whole else good

    def climb(
        self, cost: Function, start: Point, rng: random.Random, steps: int, fixed: Collection[int] = ()
    ) -> Iterator[tuple[Point, Ball]]:
        """Points of ever lower cost."""
        best, least, step = start, cost(start), 1.0
        free = [place for place in range(len(start)) if place not in fixed]
        for _ in range(steps if free else 0):
            point = list(best)
            moved = rng.sample(free, 1 if rng.random() < 0.6 else rng.randint(1, len(free)))
            # A ridge such as m p^2 = 1 is followed only by changes in a simple proportion.
            together = len(moved) > 1 and rng.random() < 0.6
            size = 10 ** rng.uniform(-1, 1) * (1 if together else step)
            for place in moved:
                change = size * (rng.choice(PROPORTIONS) if together else rng.gauss(0, 1))
                value = self.axes[place].nudge(point[place], rng, change)
                point[place] = point[place] if value is None else value
            if self.repair(point, rng, True, {*fixed, moved[0]}) and (value := cost(point)) < least:
                best, least, step = point, value, step if together else min(size * 2, 300)
                yield best, least
            else:
                step = max(step * 0.9, 1e-9)


def bisect(
    test: Callable[[Ball], bool], good: Ball, bad: Ball, whole: bool, op: str = "le"
) -> tuple[Ball, Ball]:
    """Two near values, of which the first passes the test and the second does not."""
    for _ in range(90 if op == "eq" else 24):
        far = good * bad > 0 and not 0.25 < good / bad < 4
        middle = (good * (bad / good).sqrt() if far else (good + bad) / 2).mid()
        if whole:
            if not abs(good - bad) > 1:
                break
            middle = (middle + 0.5).floor().mid()
        good, bad = (middle, bad) if test(middle) else (good, middle)
    return good, bad


@lru_cache(maxsize=1 << 12)
def _simple_bound(claim: Term) -> tuple[Term, ranges.Range] | None:
    """The leaf and its range, if a claim only compares a leaf with a number."""
    if claim.op in ("le", "lt"):
        (lo, hi), strict = claim.args, claim.op == "lt"
        if lo.op == "num" and not is_open(hi):
            return hi, ranges.Range(lo=short(lo.data), lo_open=strict)
        if hi.op == "num" and not is_open(lo):
            return lo, ranges.Range(hi=short(hi.data), hi_open=strict)
    return None


def _axes(claims: Sequence[Term], variables: Sequence[Term], thorough: bool) -> list[Coordinate]:
    """The ranges that the claims state or, if `thorough`, that they evidently imply."""
    spans = {x: ranges.Range(0, 1, False, False) if x.op in CLAIMS else ranges.ANYTHING for x in variables}
    for x, span in filter(None, map(_simple_bound, claims)):
        spans[x] = spans[x].meet(span)
    if thorough:
        with contextlib.suppress(TooLarge):
            context = assuming(claims)
            spans |= {x: context.range(context.value(x)) for x in variables if x.op not in CLAIMS}
    return [_axis(spans[x], x.op in CLAIMS or (x.op == "var" and is_whole(x))) for x in variables]


@lru_cache(maxsize=1 << 10)
def _axis(span: ranges.Range, whole: bool) -> Coordinate:
    return Coordinate(span.whole() if whole else span, whole)


class _Samples:
    """A few points of a region, which are drawn when they are first needed and are the same on every call."""

    def __init__(self, hypotheses: tuple[Term, ...], variables: tuple[Term, ...], total: bool) -> None:
        self.region = Region(hypotheses, variables, total, thorough=False)
        self.empty = not all(axis.inhabited for axis in self.region.axes)
        self.rng = random.Random(0)
        self.drawn: list[Point | None] = []

    def first(self, tries: int) -> Iterator[Point]:
        for k in range(0 if self.empty else tries):
            if k == len(self.drawn):
                self.drawn.append(self.region.draw(self.rng, SPREADS[k % len(SPREADS)]))
            if (point := self.drawn[k]) is not None:
                yield point


_samples = lru_cache(maxsize=1 << 10)(_Samples)


def plausible(
    hypotheses: Sequence[Term], goal: Term, total: bool = True, tries: int = PLAUSIBLE_POINTS
) -> bool:
    """False only if the goal clearly fails at one of a few points that meet the hypotheses.

    If `total`, it may fail by being undefined there.
    """
    known = {leaf for hypothesis in hypotheses for leaf in leaves(hypothesis)}
    with exact.precision(BITS):
        samples = _samples(
            tuple(hypotheses), tuple(leaf for leaf in leaves(goal) if leaf not in known), total
        )
        failure = samples.region.condition(goal, holds=False)
        return not any(failure.holds(point, clearly=True) for point in samples.first(tries))
