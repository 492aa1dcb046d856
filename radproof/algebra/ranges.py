"""Intervals with rational or infinite ends, each open or closed."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from radproof.algebra import exact
from radproof.algebra.polynomials import short

# The only floats are the two infinities.
End = int | Fraction | float
INF = math.inf
# Beyond this, exp is bounded by a cruder and shorter number.
EXP_LIMIT = 2000


class Range(NamedTuple):
    lo: End = -INF
    hi: End = INF
    lo_open: bool = True
    hi_open: bool = True

    @property
    def positive(self) -> bool:
        return self.lo > 0 or (self.lo == 0 and self.lo_open)

    @property
    def negative(self) -> bool:
        return self.hi < 0 or (self.hi == 0 and self.hi_open)

    @property
    def finite_ends(self) -> list[Fraction]:
        return [Fraction(end) for end in (self.lo, self.hi) if not isinstance(end, float)]

    def meet(self, other: Range) -> Range:
        lo, lo_open = max((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = min((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Range(lo, hi, lo_open, not hi_closed)

    def join(self, other: Range) -> Range:
        lo, lo_open = min((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = max((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Range(lo, hi, lo_open, not hi_closed)

    def whole(self) -> Range:
        """The least range with the same integers."""
        lo, hi = self.lo, self.hi
        if not isinstance(lo, float):
            lo = math.floor(lo) + 1 if self.lo_open else math.ceil(lo)
        if not isinstance(hi, float):
            hi = math.ceil(hi) - 1 if self.hi_open else math.floor(hi)
        return Range(lo, hi, isinstance(lo, float), isinstance(hi, float))

    def plus(self, other: Range) -> Range:
        lo, hi = _sum(self.lo, other.lo), _sum(self.hi, other.hi)
        return Range(lo, hi, self.lo_open or other.lo_open, self.hi_open or other.hi_open)

    def scaled(self, factor: int | Fraction) -> Range:
        """The range times a number other than 0."""
        if factor == 1:
            return self
        lo, hi = _product(self.lo, factor), _product(self.hi, factor)
        if factor > 0:
            return Range(lo, hi, self.lo_open, self.hi_open)
        return Range(hi, lo, self.hi_open, self.lo_open)

    def times(self, other: Range) -> Range:
        corners = [
            (_product(x, y), (x_open or y_open) and (x_open or x != 0) and (y_open or y != 0))
            for x, x_open in ((self.lo, self.lo_open), (self.hi, self.hi_open))
            for y, y_open in ((other.lo, other.lo_open), (other.hi, other.hi_open))
        ]
        lo, lo_open = min(corners)
        hi, hi_closed = max((value, not is_open) for value, is_open in corners)
        return Range(lo, hi, lo_open, not hi_closed)


ANYTHING, NONNEGATIVE, POSITIVE = Range(), Range(0, INF, False), Range(0, INF)


def point(value: int | Fraction) -> Range:
    return Range(value, value, False, False)


def _sum(x: End, y: End) -> End:
    return x if isinstance(x, float) else y if isinstance(y, float) else x + y


def _product(x: End, y: End) -> End:
    if not x or not y:
        return 0
    if isinstance(x, float) or isinstance(y, float):
        return INF if (x > 0) == (y > 0) else -INF
    return x * y


@lru_cache(maxsize=1 << 12)
def enclosure(op: str, *args: End) -> tuple[End, End]:
    """Rationals around the value of an operation at rational arguments."""
    with exact.precision(exact.PRECISIONS[0]):
        try:
            lo, hi = exact.ends(exact.apply(op, [Fraction(arg) for arg in args]))
        except exact.Undecided:
            return -INF, INF
    return short(lo), short(hi)


def magnitude(x: Range) -> Range:
    return x.join(x.scaled(-1)).meet(NONNEGATIVE) if x.lo < 0 < x.hi else x if x.lo >= 0 else x.scaled(-1)


@lru_cache(maxsize=1 << 12)
def power(x: Range, exponent: int | Fraction) -> Range:
    """The range of x to a power other than 0, over the members of x for which that is defined."""
    if exponent.denominator == 1 and exponent % 2 == 0:
        x = magnitude(x)
    elif exponent.denominator == 1 and x.lo < 0:
        below = power(x.scaled(-1).meet(POSITIVE), exponent).scaled(-1)
        return below if x.negative else below.join(power(x.meet(NONNEGATIVE), exponent))
    x = x.meet(NONNEGATIVE if exponent > 0 else POSITIVE)

    def at(end: End, side: int) -> End:
        if end <= 0 or end == INF:
            return INF if (end == INF) == (exponent > 0) else 0
        return max(0, enclosure("pow", end, exponent)[side])

    if x.lo > x.hi or (x.hi == 0 and exponent < 0):
        return ANYTHING
    if exponent > 0:
        return Range(at(x.lo, 0), at(x.hi, 1), x.lo_open, x.hi_open)
    return Range(at(x.hi, 0), at(x.lo, 1), x.hi_open, x.lo_open)


def log(x: Range) -> Range:
    """The range of the logarithm over the positive members of x."""
    lo = enclosure("log", x.lo)[0] if x.lo > 0 else -INF
    hi = enclosure("log", x.hi)[1] if 0 < x.hi < INF else INF
    return Range(lo, hi, x.lo_open or lo == -INF, x.hi_open or hi == INF)


def exp(x: Range) -> Range:
    lo = enclosure("exp", min(x.lo, EXP_LIMIT))[0] if x.lo > -EXP_LIMIT else 0
    hi = enclosure("exp", max(x.hi, -EXP_LIMIT))[1] if x.hi < EXP_LIMIT else INF
    return Range(lo, hi, x.lo_open or lo == 0, x.hi_open or hi == INF)
