"""Arithmetic that is never wrong: rationals while they last, then arb's balls.

The exact check of a counterexample shares it, so it imports nothing else of `algebra`.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial, reduce
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpz

from radproof.terms import Term
from radproof.threads import turn

Ball: TypeAlias = Any
Real: TypeAlias = Fraction | Ball

PRECISIONS = (64, 256, 2048, 16384)
# A rational longer than this many bits is kept as a ball.
EXACT_BITS = 1 << 20
# No rational is made of a ball whose exponent is beyond this.
MOST_BITS = 1 << 22
LARGEST_FACTORIAL = 50_000


class Undefined(ArithmeticError):
    """An argument is certainly outside its operation's domain. An evaluator may say in which `term`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.term: Term | None = None


class Undecided(ArithmeticError):
    """A value can't be enclosed closely enough to tell. More precision may help."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with turn, ctx.workprec(bits):
        yield


def ball(x: Real) -> Ball:
    return x if isinstance(x, arb) else arb(fmpq(x.numerator, x.denominator))


def dyadic_ends(x: Ball, two: Any) -> tuple[Any, Any]:
    """The ends of a ball, as rationals of the same type as `two`."""
    if not x.is_finite():
        raise Undecided("a value has no finite enclosure")
    parts = [tuple(map(int, end.man_exp())) for end in (x.lower(), x.upper())]
    if any(abs(exponent) > MOST_BITS for _, exponent in parts):
        raise Undecided("a value is too far from 1 to write as a rational")
    lower, upper = (mantissa * two**exponent for mantissa, exponent in parts)
    return lower, upper


def ends(x: Real) -> tuple[Fraction, Fraction]:
    """Rationals below and above a value."""
    return dyadic_ends(x, Fraction(2)) if isinstance(x, arb) else (x, x)


def rounded(x: Fraction | float, digits: int, way: Callable[[Fraction], int], base: int = 10) -> Fraction:
    """A number with about this many significant digits. `way` is `round`, `math.floor` or `math.ceil`."""
    x, log = Fraction(x), math.log10 if base == 10 else math.log2
    unit = Fraction(base) ** (math.floor(log(abs(x.numerator) or 1) - log(x.denominator)) + 1 - digits)
    return way(x / unit) * unit


def rational_power(x: Any, y: Any, most_bits: int = EXACT_BITS) -> Any:
    """x ** y for rationals of one type, if that is a rational of at most so many bits, and else None."""
    size, top, order = max(x.numerator.bit_length(), x.denominator.bit_length()), y.numerator, y.denominator
    if size * abs(top) > most_bits or order > size:
        return None
    root = x if order == 1 else type(x)(*(int(fmpz(n).root(order)) for n in (x.numerator, x.denominator)))
    return root ** int(top) if order == 1 or root ** int(order) == x else None


def compare(op: str, x: Real, y: Real) -> bool:
    """Whether x is `le`, `lt` or `eq` y."""
    if isinstance(x, arb) or isinstance(y, arb):
        x, y = ball(x), ball(y)
    # A comparison of balls is true only if it holds for all their members, so its failure says nothing.
    holds, fails = {"le": (x <= y, x > y), "lt": (x < y, x >= y), "eq": (x == y, x < y or x > y)}[op]
    if not (holds or fails):
        raise Undecided("two values are too close to compare")
    return bool(holds)


def _folded(combine: Callable[[Any, Any], Any], *args: Real) -> Real:
    return reduce(combine, map(ball, args) if any(isinstance(arg, arb) for arg in args) else args)


def _is(x: Real, value: int) -> bool:
    return bool(x == value)


def _product(*args: Real) -> Real:
    return Fraction(0) if any(_is(arg, 0) for arg in args) else _folded(operator.mul, *args)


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
    is_rational = not isinstance(x, arb) and not isinstance(y, arb) and (x > 0 or (x and y.denominator == 1))
    if is_rational and (value := rational_power(x, y)) is not None:
        return value
    if _is(y, 0) or _is(x, 1):
        return Fraction(1)
    if not isinstance(y, arb) and y.denominator == 1 and y > 0:
        # arb's own power of a ball around 0 is not finite.
        return x if _is(x, 0) else _repeated(ball(x), int(y))
    if compare("lt", Fraction(0), x):
        return ball(x) ** ball(y)
    if compare("eq", x, Fraction(0)):
        if compare("lt", y, Fraction(0)):
            raise Undefined("divides by zero")
        return Fraction(compare("eq", y, Fraction(0)))
    if (n := _whole(y)) is None:
        raise Undefined("takes a root of a negative number")
    return ball(x) ** n


def _repeated(x: Ball, n: int) -> Ball:
    return arb(0, x.abs_upper() ** n) if x.contains(0) else x**n


def _log(x: Real) -> Real:
    if compare("le", x, Fraction(0)):
        raise Undefined("takes the logarithm of a number that is not positive")
    return Fraction(0) if _is(x, 1) else ball(x).log()


def _floor(x: Real) -> Real:
    lower, upper = map(math.floor, ends(x))
    if lower != upper:
        raise Undecided("a value is too close to an integer")
    return Fraction(lower)


def _count(x: Real) -> int:
    n = _whole(x)
    if n is None or n < 0:
        raise Undefined("takes a factorial or binomial coefficient of something other than 0, 1, 2, ...")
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
    "add": partial(_folded, operator.add),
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
