"""Constants as decimals, each rounded the way that keeps what is said of it true."""

from __future__ import annotations

import decimal
import math
import sys
from decimal import ROUND_CEILING as UP, ROUND_FLOOR as DOWN, ROUND_HALF_EVEN as NEAREST, Decimal
from fractions import Fraction

from radproof import printing, scalar
from radproof.algebra import exact
from radproof.errors import InputError
from radproof.terms import Term, build as b, substitute

__all__ = ["DOWN", "NEAREST", "UP"]

DIGITS = 6
FLOAT_DIGITS = 17
# A whole number with up to so many digits is printed in full.
WHOLE_DIGITS = 60


def rounding(way: str, digits: int = DIGITS) -> decimal.Context:
    return decimal.Context(digits, way, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)


def to_decimal(term: Term, way: str, digits: int = DIGITS) -> Decimal:
    """The value of a term with no variables, rounded `UP`, `DOWN` or to the `NEAREST`."""
    context, ends, term = rounding(way, digits), None, _without_jumps(term)
    for bits in exact.PRECISIONS[1:]:
        with exact.precision(bits):
            try:
                value = exact.evaluate(term, {})
            except exact.Undefined as cause:
                raise InputError(f"{printing.text(term)} is undefined: it {cause}") from None
            except exact.Undecided:
                continue
            if isinstance(value, Fraction):
                return context.divide(value.numerator, value.denominator).normalize(context)
            middle, radius, exponent = map(int, exact.ball(value).mid_rad_10exp(bits // 4))
        if abs(exponent) < decimal.MAX_EMAX // 2:
            ends = [Decimal(middle + side * radius).scaleb(exponent, context) for side in (-1, 1)]
            if ends[0] == ends[1]:
                return ends[0].normalize(context)
    if ends is not None:
        # No precision tells ln 8 / ln 2 from 3, but algebra may.
        tie = Decimal(0) if ends[0] <= 0 <= ends[1] else ends[way != UP]
        if abs(tie.adjusted()) < WHOLE_DIGITS and truth(b.eq(term, Fraction(tie))):
            return tie.normalize(context)
        if tie or max(map(Decimal.copy_abs, ends)) < sys.float_info.min:
            return ends[way == UP].normalize(context)
    raise InputError("this value is too large, too small or too close to a jump to compute")


def _without_jumps(t: Term) -> Term:
    """No precision finds the floor of ln 8 / ln 2, but algebra may show that its argument is whole."""
    if t.op not in exact.ARITHMETIC:
        return t
    if t.op == "floor" and rational(t) is None:
        near = to_decimal(t.args[0], NEAREST, WHOLE_DIGITS)
        if abs(near.adjusted()) < WHOLE_DIGITS and truth(b.eq(t.args[0], whole := round(near))):
            return b.num(whole)
    return t.with_args([*map(_without_jumps, t.args)])


def rational(term: Term) -> Fraction | None:
    """A constant's value, if rational arithmetic gives it."""
    try:
        value = exact.evaluate(term, {})
    except ArithmeticError:
        return None
    return value if isinstance(value, Fraction) else None


def shown(term: Term, way: str, digits: int = DIGITS) -> str:
    """A constant as a decimal, and a whole number in full."""
    if (whole := rational(term)) is not None and whole.denominator == 1 and abs(whole) < 10**WHOLE_DIGITS:
        return str(whole)
    value = to_decimal(term, way, digits)
    return f"{value:f}" if -5 <= value.adjusted() < 15 else f"{value:e}"


def is_rounded(term: Term, digits: int = DIGITS) -> bool:
    return shown(term, DOWN, digits) != shown(term, UP, digits)


def exactly(value: Term | Fraction) -> str:
    """A constant as a decimal if it is one, and otherwise as a formula."""
    term = b.num(value)
    return printing.text(term) if is_rounded(term, FLOAT_DIGITS) else shown(term, UP, FLOAT_DIGITS)


def enclosed(term: Term) -> str:
    """A term as a formula, with the decimals on each side of it if it is a constant that needs them."""
    text = printing.text(term)
    if term.free or term.op == "num":
        return text
    low, high = shown(term, DOWN), shown(term, UP)
    return f"{text} (between {low} and {high})" if low != high else text if text == low else f"{text} = {low}"


def as_float(term: Term, way: str = NEAREST) -> float | None:
    """None if the term has variables, or is too large. It is the float as printed that is rounded `way`."""
    if term.free:
        return None
    value = to_decimal(term, way, FLOAT_DIGITS)
    number, side = float(value), {UP: 1, DOWN: -1, NEAREST: 0}[way]
    while side and Decimal(repr(number)).compare(value) == -side:
        number = math.nextafter(number, side * math.inf)
    return number if math.isfinite(number) else None


def truth(claim: Term, point: dict[Term, Fraction] | None = None) -> bool | None:
    """Whether a claim holds at a point. None where it is undefined, or that can't be told."""
    try:
        return exact.decide(claim, point or {})
    except exact.Undefined:
        return None
    except exact.Undecided:
        there = substitute(claim, {x: b.num(value) for x, value in (point or {}).items()})
        holds, fails = (scalar.prove([], t, scalar.Effort.QUICK) for t in (there, b.negation(there)))
        return holds if holds != fails else None
