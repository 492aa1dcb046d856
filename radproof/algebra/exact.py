"""Arithmetic that is never wrong: rationals while they last, then arb's balls. Trusted."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from radproof.terms import Term
from radproof.threads import turn

Ball: TypeAlias = Any
Real: TypeAlias = Fraction | Ball

PRECISIONS = (64, 256, 2048, 16384)
# A rational longer than this many bits is kept as a ball.
EXACT_BITS = 1 << 20
LARGEST_FACTORIAL = 50_000


class Undefined(ArithmeticError):
    """An argument is certainly outside its operation's domain."""


class Undecided(ArithmeticError):
    """The balls are too wide to tell. More precision may help."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with turn, ctx.workprec(bits):
        yield


def ball(x: Real) -> Ball:
    return x if isinstance(x, arb) else arb(fmpq(x.numerator, x.denominator))


def ends(x: Real) -> tuple[Fraction, Fraction]:
    """Rationals below and above a value."""
    if not isinstance(x, arb):
        return x, x
    if not x.is_finite():
        raise Undecided("a value has no finite enclosure")
    parts = [tuple(map(int, end.man_exp())) for end in (x.lower(), x.upper())]
    if any(abs(exponent) > EXACT_BITS for _, exponent in parts):
        raise Undecided("a value is too far from 1 to write as a rational")
    lower, upper = (mantissa * Fraction(2) ** exponent for mantissa, exponent in parts)
    return lower, upper


def compare(op: str, x: Real, y: Real) -> bool:
    """Whether x is `le`, `lt` or `eq` y."""
    if isinstance(x, arb) or isinstance(y, arb):
        x, y = ball(x), ball(y)
    # A comparison of balls is true only if it holds for all their members, so its failure says nothing.
    holds, fails = {"le": (x <= y, x > y), "lt": (x < y, x >= y), "eq": (x == y, x < y or x > y)}[op]
    if not (holds or fails):
        raise Undecided("two values are too close to compare")
    return bool(holds)


def _folded(rational: Callable[[Any, Any], Any], rounded: Callable[[Any, Any], Any]) -> Callable[..., Real]:
    def fold(*args: Real) -> Real:
        if any(isinstance(arg, arb) for arg in args):
            return reduce(rounded, map(ball, args))
        return reduce(rational, args)

    return fold


def _is(x: Real, value: int) -> bool:
    return bool(x == value)


def _product(*args: Real) -> Real:
    return Fraction(0) if any(_is(arg, 0) for arg in args) else _folded(operator.mul, operator.mul)(*args)


def _extreme(op: str) -> Callable[..., Real]:
    def pick(x: Real, y: Real) -> Real:
        try:
            return y if compare("le", x, y) == (op == "max") else x
        except Undecided:
            return getattr(ball(x), op)(ball(y))

    return lambda *args: reduce(pick, args)


def _whole(x: Real) -> int | None:
    """The integer that x is, or None if it certainly is none."""
    if not isinstance(x, arb):
        return int(x) if x.denominator == 1 else None
    if not x.contains_integer():
        return None
    if not x.is_exact():
        raise Undecided("a value may be an integer")
    return int(ends(x)[0])


def _power(x: Real, y: Real) -> Real:
    if not isinstance(x, arb) and not isinstance(y, arb) and (x > 0 or (x and y.denominator == 1)):
        size = max(x.numerator.bit_length(), x.denominator.bit_length())
        if size * abs(y.numerator) <= EXACT_BITS and y.denominator == 1:
            return x**y.numerator
        if size * abs(y.numerator) <= EXACT_BITS and y.denominator <= size:
            top, bottom = (int(fmpz(n).root(y.denominator)) for n in (x.numerator, x.denominator))
            if Fraction(top, bottom) ** y.denominator == x:
                return Fraction(top, bottom) ** y.numerator
    if _is(y, 0) or _is(x, 1):
        return Fraction(1)
    if not isinstance(y, arb) and y.denominator == 1 and y > 0:
        # arb's own power of a ball around 0 is not finite.
        return x if _is(x, 0) else _repeated(ball(x), int(y))
    if compare("lt", Fraction(0), x):
        return ball(x) ** ball(y)
    if compare("eq", x, Fraction(0)):
        if compare("lt", y, Fraction(0)):
            raise Undefined("division by zero")
        return Fraction(compare("eq", y, Fraction(0)))
    if (n := _whole(y)) is None:
        raise Undefined("a root of a negative number")
    return ball(x) ** n


def _repeated(x: Ball, n: int) -> Ball:
    return arb(0, x.abs_upper() ** n) if x.contains(0) else x**n


def _log(x: Real) -> Real:
    if compare("le", x, Fraction(0)):
        raise Undefined("the logarithm of a number that is not positive")
    return Fraction(0) if _is(x, 1) else ball(x).log()


def _floor(x: Real) -> Real:
    lower, upper = map(math.floor, ends(x))
    if lower != upper:
        raise Undecided("a value is too close to an integer")
    return Fraction(lower)


def _count(x: Real) -> int:
    n = _whole(x)
    if n is None or n < 0:
        raise Undefined("a factorial or binomial coefficient of something other than 0, 1, 2, ...")
    return n


def _factorial(x: Real) -> Real:
    n = _count(x)
    return Fraction(math.factorial(n)) if n <= LARGEST_FACTORIAL else arb(n + 1).gamma()


def _binomial(x: Real, y: Real) -> Real:
    n, k = _count(x), _count(y)
    if min(k, n - k) * n.bit_length() <= EXACT_BITS:
        return Fraction(math.comb(n, k))
    return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())


_OPERATIONS: dict[str, Callable[..., Real]] = {
    "pi": arb.pi,
    "add": _folded(operator.add, operator.add),
    "mul": _product,
    "max": _extreme("max"),
    "min": _extreme("min"),
    "pow": _power,
    "exp": lambda x: Fraction(1) if _is(x, 0) else ball(x).exp(),
    "log": _log,
    "abs": abs,
    "floor": _floor,
    "factorial": _factorial,
    "binomial": _binomial,
}
ARITHMETIC = frozenset({"num", *_OPERATIONS})


def apply(op: str, args: Sequence[Real]) -> Real:
    """The value of an arithmetic operation other than `num`."""
    value = _OPERATIONS[op](*args)
    if isinstance(value, arb) and not value.is_finite():
        raise Undecided("a value has no finite enclosure")
    return value


def evaluate(term: Term, point: Mapping[Term, Real]) -> Real | bool:
    """The value of a term or claim on numbers. `point` has a value for every other subterm."""
    if term in point:
        return point[term]
    values = (evaluate(arg, point) for arg in term.args)
    match term.op:
        case "num":
            return term.data
        case "true" | "false":
            return term.op == "true"
        case "le" | "lt" | "eq":
            return compare(term.op, *values)
        case "not":
            return not next(values)
        case "and":
            return all(values)
        case "or":
            return any(values)
        case "implies":
            return not next(values) or next(values)
        case "ite":
            return evaluate(term.args[1 if next(values) else 2], point)
        case op if op in _OPERATIONS:
            return apply(op, list(values))
    raise KeyError(term)


def decide(claim: Term, point: Mapping[Term, Real]) -> bool:
    """The truth of a claim at a rational point, at the first precision that settles it."""
    for bits in PRECISIONS:
        with precision(bits):
            try:
                return bool(evaluate(claim, point))
            except Undecided:
                continue
    raise Undecided("no precision settles this claim")
