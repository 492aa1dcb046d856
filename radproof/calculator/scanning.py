"""Where along one variable a claim seems to hold. A scan only suggests: `proofs` has the last word."""

from __future__ import annotations

import itertools
import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from radproof import scalar
from radproof.algebra.context import assuming
from radproof.algebra.lemmas import declared
from radproof.algebra.rules import opposite
from radproof.calculator.domains import is_impossible
from radproof.calculator.numbers import DOWN, NEAREST, UP, WHOLE_DIGITS, rounding, truth
from radproof.terms import Term, build as b, is_whole

# The grid covers the sizes from 10^-DECADES to 10^DECADES.
DECADES = 60
# The points of a decade that it has: far from 1, and near.
STEPS = ([10, 30], [10, 12, 15, 18, 22, 27, 33, 39, 47, 56, 68, 82])
SIZES = [k * Fraction(10) ** (n - 1) for n in range(-DECADES, DECADES) for k in STEPS[abs(n) < 12]]
# How often a scan starts again, with the points that it is found to have missed.
MOST_ROUNDS = 6


class Stretch(NamedTuple):
    """From `first` to `last`, a claim holds or fails throughout. `region` says that the variable lies there,
    but leaves open the outer end of the first run and of the last."""

    first: Fraction
    last: Fraction
    holds: bool
    region: Term


class NumberLine:
    """The values of one variable that some hypotheses allow, as whole numbers or short decimals."""

    def __init__(self, x: Term, given: Sequence[Term]) -> None:
        self.x, self.given = x, given
        self.whole = is_whole(x) or scalar.prove(given, b.eq(b.floor(x), x), scalar.Effort.QUICK)
        own = [h for h in given if h.free == {x}]
        self.allowed = b.conjunction(*declared(x), *own)
        context = assuming(own)
        ends = context.range(context.value(x)).finite_ends
        around = itertools.product({Fraction(0), *ends}, (1, -1), (Fraction(0), *SIZES))
        self.grid = sorted({self._nearest(origin + way * size) for origin, way, size in around})
        self.is_linked = any(x in h.free and h not in own for h in given)
        if self.is_linked:
            for way in (1, -1):
                self._limit(way)

    def _limit(self, way: int) -> None:
        """Take in the lower (1) or upper (-1) limit that the hypotheses set by way of other variables."""

        def is_beyond(value: Fraction) -> Term:
            return (b.gt if way > 0 else b.lt)(self.x, value)

        def is_possible(value: Fraction) -> bool:
            return not is_impossible([*self.given, opposite(is_beyond(value))])

        points = self.grid[::way]
        if k := bisect_left(points, True, key=is_possible):
            outside, inside = points[k - 1], points[min(k, len(points) - 1)]
            while (middle := self._between(outside, inside)) is not None:
                outside, inside = (outside, middle) if is_possible(middle) else (middle, inside)
            self.allowed = b.conjunction(self.allowed, is_beyond(outside))
            self.grid = sorted({*self.grid, outside, inside})

    def _counts(self, value: Fraction) -> bool:
        return self.whole and abs(value) < 10**WHOLE_DIGITS

    def _nearest(self, value: Fraction, way: str = NEAREST) -> Fraction:
        if self._counts(value):
            return Fraction({NEAREST: round, UP: math.ceil, DOWN: math.floor}[way](value))  # type: ignore[operator]
        return Fraction(rounding(way).divide(value.numerator, value.denominator))

    def next_to(self, value: Fraction, way: int) -> Fraction:
        """The neighbour above (1) or below (-1)."""
        step = min(abs(value) or SIZES[0], Fraction(1)) / 10**10
        return self._nearest(value + way * step, UP if way > 0 else DOWN)

    def _between(self, one: Fraction, other: Fraction) -> Fraction | None:
        if not one * other and abs(one + other) <= SIZES[0]:
            return None
        middle = (one + other) / 2
        if one * other > 0 and (ratio := max(one / other, other / one)) > 100:
            middle = min(one, other, key=abs) * math.isqrt(int(ratio))
        middle = self._nearest(middle)
        return middle if min(one, other) < middle < max(one, other) else None

    def runs(self, claim: Term) -> list[Stretch]:
        """The runs of a claim in this variable, on the grid and wherever a search contradicts the grid."""
        seen: dict[Fraction, bool | None] = {}
        points = set(self.grid)
        for _ in range(MOST_ROUNDS):
            runs = self._runs(claim, points, seen)
            doubts = [(run.region, claim if run.holds else b.negation(claim)) for run in runs]
            found = (scalar.refute([self.allowed, at], said) for at, said in doubts or [(b.TRUE, b.FALSE)])
            missed = [point[self.x] for point in found if point]
            points = {self._nearest(value, way) for value in missed for way in (DOWN, UP)} - seen.keys()
            if not points:
                break
        return runs

    def _runs(self, claim: Term, points: set[Fraction], seen: dict[Fraction, bool | None]) -> list[Stretch]:
        def state(value: Fraction) -> bool | None:
            return truth(claim, {self.x: value}) if truth(self.allowed, {self.x: value}) else None

        seen |= {value: state(value) for value in points}
        gaps = list(itertools.pairwise(sorted(seen)))
        for before, after in gaps:
            if seen[before] != seen[after] and (middle := self._between(before, after)) is not None:
                seen[middle] = state(middle)
                gaps += [(before, middle), (middle, after)]
        found: list[tuple[Fraction, Fraction, bool]] = []
        for holds, group in itertools.groupby(sorted(seen), seen.__getitem__):
            run = list(group)
            if holds is None or (
                self.is_linked and is_impossible([*self.given, self._region(run[0], run[-1])])
            ):
                continue
            # A gap in the allowed values ends no run.
            found.append((found.pop()[0] if found and found[-1][2] == holds else run[0], run[-1], holds))
        return [
            Stretch(
                first, last, holds, self._region(first if k else None, last if k < len(found) - 1 else None)
            )
            for k, (first, last, holds) in enumerate(found)
        ]

    def _region(self, first: Fraction | None, last: Fraction | None) -> Term:
        ends = (first, self.x), (self.x, last)
        return b.conjunction(*(b.le(low, high) for low, high in ends if low is not None and high is not None))
