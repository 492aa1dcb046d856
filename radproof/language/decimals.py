"""Python's floats, with the exact number that was typed.

In a file that radproof loads, each decimal and each quotient of whole numbers is an `Exact` from the start.
Anywhere else a float has already been rounded when it arrives, so `traced` reads it again from the source.
"""

from __future__ import annotations

import ast
import itertools
import linecache
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from types import FrameType
from typing import Any

from radproof.language.limits import MOST_DIGITS, is_short, rational_power
from radproof.terms import Term, build as b

Value = Fraction | Term
_BUILD: dict[Any, Any] = {
    operator.add: b.add,
    operator.sub: b.sub,
    operator.mul: b.mul,
    operator.truediv: b.div,
}


class Exact(float):
    """A float that knows its `value`: a rational, or a term such as the root in `2**0.5`."""

    __slots__ = ("value",)
    value: Value

    @classmethod
    def of(cls, rounded: Any, value: Value | None) -> Any:
        """The result as Python gives it, if there is no exact value or it is too long to keep."""
        if value is None or not isinstance(rounded, float) or not is_short(value):
            return rounded
        number = cls(rounded)
        number.value = value
        return number

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        value = abs(self.value) if isinstance(self.value, Fraction) else b.absolute(self.value)
        return Exact.of(abs(float(self)), value)

    def __round__(self, digits: Any = None) -> Any:
        if not isinstance(self.value, Fraction):
            return round(float(self), digits)
        value = round(self.value, digits)
        return value if digits is None else Exact.of(float(value), Fraction(value))


def _value(number: Any) -> Value | None:
    if isinstance(number, Exact):
        return number.value
    return Fraction(number) if isinstance(number, int | Fraction) else None


def _rounded(number: Any) -> Any:
    return float(number) if isinstance(number, Exact) else number


def _compute(op: Callable[[Any, Any], Any], first: Any, second: Any) -> Any:
    x, y = _value(first), _value(second)
    rounded = op(_rounded(first), _rounded(second))
    if x is None or y is None or not isinstance(rounded, float | bool):
        return rounded
    if op is operator.pow:
        return Exact.of(rounded, rational_power(x, y) or b.power(x, y))
    if isinstance(x, Term) or isinstance(y, Term):
        return Exact.of(rounded, _BUILD[op](x, y) if op in _BUILD else None)
    return op(x, y) if isinstance(rounded, bool) else Exact.of(rounded, Fraction(op(x, y)))


def _binary(op: Callable[[Any, Any], Any], way: int) -> Callable[[Any, Any], Any]:
    def method(self: Exact, other: Any) -> Any:
        known = isinstance(other, int | float | Fraction)
        return _compute(op, *(self, other)[::way]) if known else NotImplemented

    return method


def _whole(op: Any) -> Callable[[Exact], int]:
    return lambda self: op(self.value if isinstance(self.value, Fraction) else float(self))


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(Exact, f"__{_name}__", _binary(getattr(operator, _name), 1))
    setattr(Exact, f"__r{_name}__", _binary(getattr(operator, _name), -1))
for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Exact, f"__{_name}__", _binary(getattr(operator, _name), 1))
for _name, _op in {"floor": math.floor, "ceil": math.ceil, "trunc": math.trunc, "int": int}.items():
    setattr(Exact, f"__{_name}__", _whole(_op))


# ---- In a file that radproof loads ----


class _Dividing(int):
    """A whole number on the left of `/` or `**`, which may give a float.

    Any other right operand is left to its own method, which must be called from the user's frame.
    """

    def __truediv__(self, other: Any) -> Any:
        return _compute(operator.truediv, int(self), other) if isinstance(other, int) else NotImplemented

    def __pow__(self, other: Any) -> Any:  # type: ignore[override]
        return _compute(operator.pow, int(self), other) if isinstance(other, int) else NotImplemented


def _decimal(text: str) -> Any:
    short = abs(Decimal(text).adjusted()) < MOST_DIGITS
    return Exact.of(float(text), Fraction(Decimal(text)) if short else None)


# What a module needs among its globals to run code that `Exactly` has rewritten.
HELPERS = {
    "__radproof_decimal__": _decimal,
    "__radproof_dividing__": lambda left: _Dividing(left) if type(left) is int else left,
}


class Exactly(ast.NodeTransformer):
    """Rewrites code so that its floats are `Exact`."""

    def __init__(self, source: str) -> None:
        self.lines = source.encode().splitlines()

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if type(node.value) is not float:
            return node
        text = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")
        with suppress(ValueError):
            if float(text) == node.value:
                return _call("__radproof_decimal__", ast.Constant(text), node)
        return node  # Python 3.11 misplaces what stands in an f-string.

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div | ast.Pow):
            node.left = _call("__radproof_dividing__", node.left, node.left)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.MatchValue:
        """A pattern must stay a literal."""
        return node


def _call(name: str, argument: ast.expr, place: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [argument], []), place)


# ---- Anywhere else ----


class _Lost(Exception):
    """The source doesn't show how this value was made."""


def traced(floats: Sequence[float], frame: FrameType) -> Sequence[float]:
    """The floats that this frame is handing to an operator or a call, as `Exact` if its source shows them."""
    found = []
    source, node = _running(frame)
    for operand in _operands(node):
        with suppress(_Lost):
            found.append(_evaluate(operand, source, frame))
    found = [number for number in found if isinstance(number, float)]
    # With as many floats read as were handed over, none of them came from a part that can't be read.
    return found if list(map(float, found)) == list(map(float, floats)) else floats


@lru_cache(maxsize=64)
def _parsed(source: str) -> dict[tuple[int | None, ...], ast.expr]:
    """The operations and calls of a text, by their places."""
    kinds = ast.BinOp, ast.Compare, ast.Call
    nodes = (node for node in ast.walk(parse(source)) if isinstance(node, kinds))
    return {(n.lineno, n.end_lineno, n.col_offset, n.end_col_offset): n for n in nodes}


@lru_cache(maxsize=256)
def parse(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.Module([], [])


def sources(namespace: dict[str, Any]) -> list[str]:
    """The text that has run in a module: its file, or a notebook's cells."""
    return list(namespace.get("_ih") or ["".join(linecache.getlines(namespace.get("__file__") or ""))])


def _running(frame: FrameType) -> tuple[str, ast.expr | None]:
    source = "".join(linecache.getlines(frame.f_code.co_filename, frame.f_globals))
    place = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    return source, _parsed(source).get(place)


def _operands(node: ast.AST | None, outermost: bool = True) -> Iterator[ast.expr]:
    parts: Sequence[ast.AST]
    if isinstance(node, ast.Tuple | ast.List):
        parts = node.elts
    elif isinstance(node, ast.Dict):
        parts = node.values
    elif isinstance(node, ast.Call) and outermost:
        parts = [*node.args, *(keyword.value for keyword in node.keywords)]
    elif node is not None and outermost:
        parts = list(ast.iter_child_nodes(node))
    else:
        parts = ()
        if isinstance(node, ast.expr):
            yield node
    for part in parts:
        yield from _operands(part, outermost=False)


def _evaluate(node: ast.expr, source: str, frame: FrameType, within: tuple[str, ...] = ()) -> Any:
    """Arithmetic on literals and on names. `within` has the names whose assignments are being read."""
    match node:
        case ast.Constant(value=int()):
            return node.value
        case ast.Constant(value=float()):
            return _decimal(ast.get_source_segment(source, node) or "")
        case ast.UnaryOp(op=ast.USub()):
            return -_evaluate(node.operand, source, frame, within)
        case ast.BinOp() if name := _OPERATORS.get(type(node.op)):
            left, right = (_evaluate(side, source, frame, within) for side in (node.left, node.right))
            with suppress(ArithmeticError):
                return _compute(getattr(operator, name), left, right)
        case ast.Name() if node.id not in within:
            return _named(node.id, source, frame, within)
    raise _Lost


_OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"}


def _named(name: str, source: str, frame: FrameType, within: tuple[str, ...]) -> Any:
    """A name's number. Inside an assignment, whose time has passed, it must have had no other."""
    now = frame.f_locals.get(name, frame.f_globals.get(name))
    if not isinstance(now, int | float):
        raise _Lost
    if isinstance(now, int | Exact) and not within:
        return now
    values = list(_assigned(name, source, frame, (*within, name)))
    meant = {_value(v): v for v in values if within or _rounded(v) == now}
    if len(meant) != 1:
        raise _Lost
    return meant.popitem()[1]


def _assigned(name: str, source: str, frame: FrameType, within: tuple[str, ...]) -> Iterator[Any]:
    """Every value that the module gives to a variable of this name."""
    code = frame.f_code
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if name in code.co_freevars:
        raise _Lost
    if name in parameters:
        yield _argument(name, parameters, frame)
    for text in dict.fromkeys([source, *sources(frame.f_globals)]):
        for value in bindings(text).get(name, ()):
            if value is None:
                raise _Lost
            yield _evaluate(value, text, frame, within)


def _argument(name: str, parameters: Sequence[str], frame: FrameType) -> Any:
    caller = frame.f_back
    source, call = _running(caller) if caller else ("", None)
    if caller and isinstance(call, ast.Call) and getattr(call.func, "id", None) == frame.f_code.co_name:
        passed = dict(zip(parameters, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
        if name in passed and not any(isinstance(argument, ast.Starred) for argument in call.args):
            return _evaluate(passed[name], source, caller)
    raise _Lost


@lru_cache(maxsize=256)
def bindings(source: str) -> dict[str, list[ast.expr | None]]:
    """What a text assigns to each name, in any of its scopes. None is a value that it doesn't show."""
    shown: dict[ast.AST, list[ast.expr]] = {}
    found: dict[str, list[ast.expr | None]] = {}

    def match(target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            if not any(isinstance(part, ast.Starred) for part in (*target.elts, *value.elts)):
                for pair in zip(target.elts, value.elts, strict=False):
                    match(*pair)
        else:
            shown.setdefault(target, []).append(value)

    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Assign):
            for target in node.targets:
                match(target, node.value)
        elif isinstance(node, ast.For | ast.comprehension) and isinstance(node.iter, ast.Tuple | ast.List):
            for value in node.iter.elts:
                match(node.target, value)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.setdefault(node.id, []).extend(shown.get(node) or [None])
        elif isinstance(node, ast.alias):
            found.setdefault(node.asname or node.name, []).append(None)
    return found
