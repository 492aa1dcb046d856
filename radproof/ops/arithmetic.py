"""Numbers, and the functions of numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal

from radproof.ops.base.duties import BOUNDED, UNBOUNDED, Growth, Need, Size
from radproof.ops.base.entries import NumberOp, Sign, always, bounded, fast, never, pole, polynomial
from radproof.ops.base.sorts import is_whole, sign
from radproof.ops.base.surface import Form, Level
from radproof.ops.base.term import Term, Value, num
from radproof.ops.logic import disjunction, eq, le, lt, negation

ZERO, ONE, MINUS_ONE, HALF = num(0), num(1), num(-1), num(Fraction(1, 2))


def check_sign(t: Term, least: Sign, cause: str, need: Need) -> None:
    if sign(t) < least:
        need.shown((lt if least == Sign.POSITIVE else le)(0, t), cause, t)


def check_whole(numbers: Iterable[Term], least: Literal[0, 1], need: Need) -> None:
    for t in numbers:
        if not is_whole(t):
            need.shown(eq(floor(t), t), "{0} may not be a whole number", t)
        if not sign(t) or (least and not (is_whole(t) and sign(t) == Sign.POSITIVE)):
            need.shown(le(least, t), f"{{0}} may be less than {least}", t)


def _all_whole(t: Term) -> bool:
    return all(map(is_whole, t.args))


NumberOp(
    "num",
    "the Fraction in `data`",
    takes="",
    defined=always,
    sign=lambda t: Sign.POSITIVE if t.data > 0 else int(t.data == 0),
    whole=lambda t: t.data.denominator == 1,
    growth=bounded,
    form=None,
)
PI = NumberOp(
    "pi",
    "π",
    takes="",
    defined=always,
    sign=Sign.POSITIVE,
    whole=never,
    growth=bounded,
    form=Form(r"\pi"),
    sympy="pi",
)()


def _join(
    name: str, meaning: str, sign: Callable[[Term], int], form: Form | None, unit: Term | None = None
) -> NumberOp:
    return NumberOp(
        name,
        f"the {meaning} of two numbers or more",
        takes="n+",
        defined=always,
        sign=sign,
        whole=_all_whole,
        growth=polynomial,
        form=form,
        sympy=name.capitalize(),
        unordered=True,
        associative=True,
        unit=unit,
    )


add = _join("add", "sum", lambda t: all(map(sign, t.args)) * max(map(sign, t.args)), None, ZERO)
mul = _join("mul", "product", lambda t: min(map(sign, t.args)), None, ONE)
maximum = _join("max", "largest", lambda t: max(map(sign, t.args)), Form(r"\max\{#1\}", between=","))
minimum = _join("min", "least", lambda t: min(map(sign, t.args)), Form(r"\min\{#1\}", between=","))


def _check_power(t: Term, need: Need) -> None:
    base, exponent = t.args
    if sign(base) == Sign.POSITIVE:
        return
    if is_whole(exponent):
        if not sign(exponent):
            need.shown(disjunction(le(0, exponent), negation(eq(base, 0))), "{0} may be zero", base)
    elif sign(exponent) == Sign.POSITIVE:
        check_sign(base, Sign.NONNEGATIVE, "{0} may be negative under a root", need)
    else:
        check_sign(base, Sign.POSITIVE, "{0} may be zero or negative under a power", need)


def _power_growth(t: Term, size: Size) -> Growth:
    if pole(t) is None:
        return polynomial(t, size)
    if sign(t.args[1]) == Sign.POSITIVE:
        return UNBOUNDED if size.of(*t.args) else BOUNDED
    return fast(t, size)


_pow = NumberOp(
    "pow",
    "x to the power y",
    takes="nn",
    defined=_check_power,
    sign=lambda t: max(sign(t.args[0]), int(t.args[1].op == "num" and t.args[1].data % 2 != 1)),
    whole=lambda t: _all_whole(t) and sign(t.args[1]) != Sign.UNKNOWN,
    growth=_power_growth,
    pole=lambda t: None if t.args[1].op == "num" and t.args[1].data > 0 else t.args[0],
    form=None,
    sympy="Pow",
)


def power(x: Value, y: Value) -> Term:
    return num(x) if num(y) == ONE else _pow(x, y)


def neg(x: Value) -> Term:
    x = num(x)
    return num(-x.data) if x.op == "num" else mul(MINUS_ONE, x)


def sub(x: Value, y: Value) -> Term:
    return add(x, neg(y))


def div(x: Value, y: Value) -> Term:
    y = num(y)
    return mul(x, 1 / y.data if y.op == "num" and y.data else power(y, -1))


def sqrt(x: Value) -> Term:
    return power(x, HALF)


exp = NumberOp(
    "exp",
    "e to the power x",
    takes="n",
    defined=always,
    sign=Sign.POSITIVE,
    whole=never,
    growth=fast,
    form=None,
    sympy="exp",
)
log = NumberOp(
    "log",
    "the natural logarithm",
    takes="n",
    defined=lambda t, need: check_sign(
        t.args[0], Sign.POSITIVE, "{0} may be zero or negative in a logarithm", need
    ),
    sign=Sign.UNKNOWN,
    whole=never,
    growth=polynomial,
    pole=lambda t: t.args[0],
    form=None,
    sympy="log",
)
absolute = NumberOp(
    "abs",
    "the absolute value",
    takes="n",
    defined=always,
    sign=Sign.NONNEGATIVE,
    whole=_all_whole,
    growth=polynomial,
    form=Form(r"\lvert #1\rvert", tall=True),
    sympy="Abs",
)
floor = NumberOp(
    "floor",
    "the largest whole number that is at most x",
    takes="n",
    defined=always,
    sign=Sign.UNKNOWN,
    whole=always,
    growth=polynomial,
    form=Form(r"\lfloor #1\rfloor", tall=True),
    sympy="floor",
)
factorial = NumberOp(
    "factorial",
    "the number of orders of n things",
    takes="n",
    defined=lambda t, need: check_whole(t.args, 0, need),
    sign=Sign.POSITIVE,
    whole=always,
    growth=fast,
    form=Form("#1!", Level.POWER, Level.ATOM),
    sympy="factorial",
)
binomial = NumberOp(
    "binomial",
    "the number of ways to choose k of n things",
    takes="nn",
    defined=lambda t, need: check_whole(t.args, 0, need),
    sign=Sign.UNKNOWN,
    whole=always,
    growth=fast,
    form=Form(r"\binom{#1}{#2}"),
    sympy="binomial",
)
