"""The numbers of the exact evaluator: a rational, an enclosure, or a line over a piece of an interval.

Irrational values come from arb balls, whose ends are kept as rationals. So sums and products never round.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpz

from radproof.algebra.exact import (
    MOST_BITS,
    Undecided as Undecided,
    Undefined as Undefined,
    dyadic_ends,
    rational_power,
)

# An `fmpq`, a `Span`, a `Line` or a `Symbolic`. An end of a span is an `fmpq` or an `Infinity`.
Number = Any
Truth = bool | None

ZERO, ONE = fmpq(0), fmpq(1)
# Past this a rational would fill the memory, so the result is only enclosed.
LARGEST_EXPONENT = fmpq(1 << 17)


class Piece(NamedTuple):
    """A non-empty open interval. Each is a variable of its own, so they are compared by identity."""

    lo: Number
    hi: Number


class Split(Exception):
    """A comparison changes its answer inside a piece. Whoever made the piece cuts it and starts again."""

    def __init__(self, piece: Piece, at: Number) -> None:
        self.piece, self.at = piece, at


class NoClosedForm(Exception):
    """An operation leaves the closed forms. Only the maker of their variables may catch this."""


class Symbolic:
    """A function of some variables, in closed form. It has no ends."""

    signs: Callable[..., tuple[int, int]]
    exp: Callable[..., Number]
    floor: Callable[..., Number]
    log: Callable[..., Number]
    power: Callable[..., Number]


class Infinity:
    def __init__(self, sign: int) -> None:
        self.sign = sign

    def __neg__(self) -> Infinity:
        return BELOW if self is ABOVE else ABOVE

    def __add__(self, other: Number) -> Infinity:
        return self

    def __mul__(self, other: Number) -> Number:
        return ZERO if other == 0 else self if other > 0 else -self

    def __lt__(self, other: Number) -> bool:
        return self.sign < 0 and other is not self

    def __gt__(self, other: Number) -> bool:
        return self.sign > 0 and other is not self

    def __le__(self, other: Number) -> bool:
        return not self > other

    def __ge__(self, other: Number) -> bool:
        return not self < other

    __radd__, __rmul__ = __add__, __mul__


ABOVE, BELOW = Infinity(1), Infinity(-1)


class Span:
    """Some number from `lo` to `hi`."""

    __slots__ = ("hi", "lo")

    def __init__(self, lo: Number, hi: Number) -> None:
        self.lo, self.hi = lo, hi

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Symbolic):
            return NotImplemented
        lo, hi = ends(other)
        return Span(self.lo + lo, self.hi + hi)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Symbolic):
            return NotImplemented
        corners = [x * y for x in (self.lo, self.hi) for y in ends(other)]
        return between(min(corners), max(corners))

    def __neg__(self) -> Span:
        return Span(-self.hi, -self.lo)

    __radd__, __rmul__ = __add__, __mul__


class Line:
    """offset + slope * t, for every t of a piece at once. The slope is not zero."""

    __slots__ = ("offset", "piece", "slope")

    def __init__(self, offset: Number, slope: Number, piece: Piece) -> None:
        self.offset, self.slope, self.piece = offset, slope, piece

    def __add__(self, other: Number) -> Number:
        if type(other) is fmpq:
            return Line(self.offset + other, self.slope, self.piece)
        if type(other) is Line and other.piece is self.piece:
            offset, slope = self.offset + other.offset, self.slope + other.slope
            return Line(offset, slope, self.piece) if slope else offset
        return NotImplemented if isinstance(other, Symbolic) else Span(*ends(self)) + other

    def __mul__(self, other: Number) -> Number:
        if type(other) is fmpq:
            return Line(self.offset * other, self.slope * other, self.piece) if other else ZERO
        return NotImplemented if isinstance(other, Symbolic) else Span(*ends(self)) * other

    def __neg__(self) -> Line:
        return Line(-self.offset, -self.slope, self.piece)

    __radd__, __rmul__ = __add__, __mul__


def rational(value: Fraction | int) -> Number:
    return fmpq(value.numerator, value.denominator)


def is_number(value: object) -> bool:
    return type(value) in (fmpq, Span, Line) or isinstance(value, Symbolic)


def whole(x: Number) -> int:
    """A size or an index."""
    if type(x) is not fmpq:
        raise Undecided
    if x.q != 1:
        raise Undefined("is not a whole number")
    return int(x.p)


def ends(x: Number) -> tuple[Number, Number]:
    if type(x) is Span:
        return x.lo, x.hi
    if type(x) is Line:
        first, second = (end * x.slope + x.offset for end in x.piece)
        return (first, second) if x.slope > 0 else (second, first)
    if isinstance(x, Symbolic):
        raise NoClosedForm
    return x, x


def is_finite(x: Number) -> bool:
    """Whether a number is known to be finite."""
    return type(x) is not Span or (x.lo is not BELOW and x.hi is not ABOVE)


def between(lo: Number, hi: Number) -> Number:
    return lo if lo == hi else Span(lo, hi)


def hull(values: Iterable[Number]) -> Number:
    los, his = zip(*map(ends, values), strict=True)
    return between(min(los), max(his))


def signs(x: Number) -> tuple[int, int]:
    """The least and the greatest sign that the number may have."""
    if type(x) is fmpq:
        top = x.p
        return (1, 1) if top > 0 else (-1, -1) if top else (0, 0)
    if isinstance(x, Symbolic):
        return x.signs()
    lo, hi = ends(x)
    if type(x) is Line:
        if lo < 0 < hi:
            raise Split(x.piece, -x.offset / x.slope)
        return (1, 1) if hi > 0 else (-1, -1)
    return (lo > 0) - (lo < 0), (hi > 0) - (hi < 0)


def at_most(x: Number, y: Number) -> Truth:
    least, greatest = signs(y + -x)
    return True if least >= 0 else False if greatest < 0 else None


def below(x: Number, y: Number) -> Truth:
    return negated(at_most(y, x))


def same_number(x: Number, y: Number) -> Truth:
    least, greatest = signs(y + -x)
    return False if least > 0 or greatest < 0 else True if least == greatest else None


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def every(truths: Iterable[Truth]) -> Truth:
    result: Truth = True
    for truth in truths:
        if truth is False:
            return False
        if truth is None:
            result = None
    return result


def some(truths: Iterable[Truth]) -> Truth:
    return negated(every(map(negated, truths)))


def largest(values: list[Number]) -> Number:
    best = values[0]
    for x in values[1:]:
        if type(x) is fmpq and type(best) is fmpq:
            best = x if (x - best).p > 0 else best
        elif at_most(best, x):
            best = x
        elif not at_most(x, best):
            best = between(*map(max, ends(best), ends(x)))
    return best


def least(values: list[Number]) -> Number:
    return -largest([-x for x in values])


def absolute(x: Number) -> Number:
    lowest, highest = signs(x)
    return x if lowest >= 0 else -x if highest <= 0 else Span(ZERO, max(-x.lo, x.hi))


def enclosed(ball: Any) -> Number:
    return between(*dyadic_ends(ball, fmpq(2)))


def pi() -> Number:
    return enclosed(arb.pi())


def _increasing(function: Callable[[Number], Number], x: Number) -> Number:
    """An increasing function of a number, from its enclosures or limits at the ends."""
    if type(x) is fmpq:
        return function(x)
    lo, hi = ends(x)
    return between(ends(function(lo))[0], ends(function(hi))[1])


def exp(x: Number) -> Number:
    def at(end: Number) -> Number:
        if end > LARGEST_EXPONENT:
            return Span(ends(at(LARGEST_EXPONENT))[0], ABOVE)
        if end < -LARGEST_EXPONENT:
            return Span(ZERO, ends(at(-LARGEST_EXPONENT))[1])
        return enclosed(arb(end).exp())

    return x.exp() if isinstance(x, Symbolic) else _increasing(at, x)


def log(x: Number) -> Number:
    if isinstance(x, Symbolic):
        return x.log()
    lowest, highest = signs(x)
    if highest <= 0:
        raise Undefined("takes the logarithm of a number that is not positive")
    if lowest <= 0:
        raise Undecided
    return _increasing(lambda end: end if end is ABOVE else enclosed(arb(end).log()) if end else BELOW, x)


def _reciprocal(x: Number) -> Number:
    lowest, highest = signs(x)
    if lowest == highest == 0:
        raise Undefined("divides by zero")
    if lowest <= 0 <= highest:
        raise Undecided
    if highest < 0:
        return -_reciprocal(-x)
    return -_increasing(lambda end: ZERO if end is ABOVE else -1 / end if end else BELOW, x)


def _positive_power(end: Number, y: Number) -> Number:
    """end ** y for a rational y > 0, and an end that is not negative unless y is odd."""
    if end < 0:
        return -_positive_power(-end, y)
    if end is ABOVE or end == 0 or end == 1:
        return end
    if (value := rational_power(end, y, MOST_BITS)) is not None:
        return value
    if y.q <= 64 and y.p * end.height_bits() <= MOST_BITS:
        return enclosed(arb(end).root(int(y.q)) ** int(y.p))
    return exp(y * log(end))


def power(x: Number, y: Number) -> Number:
    if isinstance(x, Symbolic):
        return x.power(y)
    if type(y) is fmpq and y.q == 1:
        if y < 0:
            x, y = _reciprocal(x), -y
        if y <= 1:
            return x if y else ONE
        return _increasing(lambda end: _positive_power(end, y), x if y.p % 2 else absolute(x))
    lowest, highest = signs(x)
    if highest < 0 and type(y) is fmpq:
        raise Undefined("takes a root of a negative number")
    if lowest < 0:
        raise Undecided
    if type(y) is fmpq:
        root = _increasing(lambda end: _positive_power(end, abs(y)), x)
        return root if y > 0 else _reciprocal(root)
    if lowest > 0:
        return exp(y * log(x))
    if highest == 0 and signs(y)[0] > 0:
        return ZERO
    raise Undecided


def floor(x: Number) -> Number:
    if isinstance(x, Symbolic):
        return x.floor()
    return _increasing(lambda end: end if type(end) is Infinity else fmpq(end.floor()), x)


def _small_whole(n: Number) -> int:
    if type(n) is not fmpq or n.q != 1 or abs(n) > LARGEST_EXPONENT:
        raise Undecided
    return int(n.p)


def factorial(n: Number) -> Number:
    if type(n) is Span and n.lo >= 2 and n.hi is ABOVE:
        return Span(factorial(fmpq(n.lo.floor())), ABOVE)
    if _small_whole(n) < 0:
        raise Undefined("takes the factorial of a negative number")
    return fmpq(fmpz.fac_ui(int(n.p)))


def binomial(n: Number, k: Number) -> Number:
    result = ONE if _small_whole(k) >= 0 else ZERO
    for j in range(int(k.p)):
        result = result * (n + fmpq(-j)) * fmpq(1, j + 1)
    return result


def dot(u: Iterable[Number], v: Iterable[Number]) -> Number:
    return sum(map(operator.mul, u, v), ZERO)


def norm(coordinates: Iterable[Number], p: int | str) -> Number:
    if p == 2 and len(coordinates := list(coordinates)) > 1:
        return power(sum((power(x, fmpq(2)) for x in coordinates), ZERO), fmpq(1, 2))
    sizes = [absolute(x) for x in coordinates]
    return sum(sizes, ZERO) if p == 1 else largest(sizes)
