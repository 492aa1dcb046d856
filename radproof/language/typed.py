"""What the user typed, kept beside what sympy makes of it.

sympy cancels `x*y/y`, rounds `exp(-50.0)` and decides `x**2 >= 0` as they are typed. Turning that off would
change the user's other work with sympy, so `watch` leaves it on. An operator or a constructor that the user's
own code calls returns a copy of sympy's result, which also holds the operation and its operands. A statement
is made from those. What the user asks sympy to compute, with `expand` or `diff`, is taken as it comes.
Where an operand holds a node of ours, sympy is spared its slow attempts to decide a sign.
"""

from __future__ import annotations

import ast
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, wraps
from numbers import Real
from types import FrameType
from typing import Any, NamedTuple, ParamSpec, TypeVar

import sympy
from sympy import Add, Basic, Mul, Pow
from sympy.core import exprtools
from sympy.core.sympify import converter
from sympy.logic.boolalg import Boolean, BooleanAtom

from radproof.language.decimals import Exact, bindings, sources, traced
from radproof.language.errors import IllFormed
from radproof.language.nodes import Payload

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SUBSTITUTED, UNSEEN = "substituted", "unseen"


class Typed(NamedTuple):
    """An operation, which is a class of sympy's or one of the two words above, on its operands as typed."""

    func: Any
    args: tuple[Any, ...]


class _Args(tuple[Any, ...]):
    """A copy's arguments. A sympy object has no other place for an attribute."""

    typed: Typed
    plain: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def as_typed(value: Any) -> Any:
    """How a value was typed, if that is known, or else the value."""
    args = value._args if isinstance(value, Basic) else None
    return args.typed if type(args) is _Args else value


def plain(value: Any) -> Any:
    """sympy's own object, which it may compare by identity."""
    args = value._args if isinstance(value, Basic) else None
    return args.plain if type(args) is _Args else value


@cache
def _slots(kind: Any) -> list[str]:
    return [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]


def _copy(result: Any, typed: Typed, operands: tuple[Any, ...] = ()) -> Any:
    result = plain(result)
    copy = object.__new__(type(result))
    for name in (*_slots(result.__class__), *getattr(result, "__dict__", ())):
        if not isinstance(getattr(type(result), name, None), property | int) and hasattr(result, name):
            object.__setattr__(copy, name, getattr(result, name))
    # With these, a relation's `lhs` and `rhs` are as typed too.
    same = result.is_Relational and all(isinstance(x, Basic) for x in operands) and result.args == operands
    copy._args = _Args(operands if same else result._args)
    copy._args.typed, copy._args.plain = typed, result
    return copy


def _deep(change: Callable[[Any], Any], value: Any) -> Any:
    if type(value) is dict:
        return {key: _deep(change, part) for key, part in value.items()}
    if type(value) in (tuple, list):
        return type(value)(_deep(change, part) for part in value)
    return change(value)


def _exactly(arguments: Any, frame: FrameType) -> Any:
    """The arguments of a call, with each float as its source has it."""
    floats: list[float] = []
    _deep(lambda x: floats.append(x) if isinstance(x, float) else None, arguments)
    if all(isinstance(x, Exact) for x in floats):
        return arguments
    exact = iter(traced(floats, frame))
    return _deep(lambda x: next(exact) if isinstance(x, float) else x, arguments)


def exact_arguments(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of ours that takes numbers: a decimal among its arguments is read as it was typed."""

    @wraps(function)
    def called(*args: Any, **kwargs: Any) -> Result:
        args, kwargs = _exactly((args, kwargs), sys._getframe(1))
        return function(*args, **kwargs)

    return called


# ---- Whose code is running ----

_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
# These only pass their caller's operands on.
_GO_BETWEENS = {
    function.__code__
    for function in (sympy.sqrt, sympy.cbrt, sympy.root, sympy.prod)
    + tuple(getattr(sympy.Interval, name) for name in ("open", "Lopen", "Ropen"))
}


def _writes_statements(namespace: dict[str, Any]) -> bool:
    """Other installed packages use sympy too, and get its objects untouched."""
    name = str(namespace.get("__name__"))
    package = name.partition(".")[0]
    if package == "radproof":
        return name.startswith(("radproof.theorems", "radproof.language.definitions"))
    if package in ("sympy", "mpmath"):
        return False
    installed = str(namespace.get("__file__")).startswith(_INSTALLED)
    return not installed or _imports_radproof(package, len(sys.modules))


@lru_cache(maxsize=64)
def _imports_radproof(package: str, modules_loaded: int) -> bool:
    parts = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] == package]
    values = (value for module in parts for value in list(getattr(module, "__dict__", {}).values()))
    return any(
        value is sys.modules["radproof"]
        or isinstance(value, type)
        and value.__module__.startswith("radproof.")
        for value in values
    )


def _typist(frame: FrameType | None) -> FrameType | None:
    while frame is not None and frame.f_code in _GO_BETWEENS:
        frame = frame.f_back
    return frame if frame is not None and _writes_statements(frame.f_globals) else None


# ---- Watching sympy ----


def _joined(kind: Any, *operands: Any) -> Typed:
    """Flat, so that a long sum is not a deep one."""
    return Typed(kind, tuple(y for x in operands for y in (x.args if _is(x, kind) else (x,))))


def _is(operand: Any, kind: Any) -> bool:
    return type(operand) is Typed and operand.func is kind


def _negative(x: Any) -> Typed:
    return _joined(Mul, -1, x)


def _quotient(x: Any, y: Any = 1, *_: object) -> Typed:
    return _joined(Mul, x, Typed(Pow, (y, -1)))


@dataclass(frozen=True)
class _Of:
    """Records an operator that is another way to write a constructor."""

    kind: Any

    def __call__(self, *operands: Any) -> Typed:
        return Typed(self.kind, operands)


_OPERATORS: dict[str, Callable[..., Typed]] = {
    "add": lambda x, y: _joined(Add, x, y),
    "sub": lambda x, y: _joined(Add, x, _negative(y)),
    "mul": lambda x, y: _joined(Mul, x, y),
    "truediv": _quotient,
    "floordiv": lambda x, y: Typed(sympy.floor, (_quotient(x, y),)),
    "mod": _Of(sympy.Mod),
    "pow": _Of(Pow),
    "neg": _negative,
    "abs": _Of(sympy.Abs),
    "le": _Of(sympy.Le),
    "lt": _Of(sympy.Lt),
    "ge": _Of(sympy.Ge),
    "gt": _Of(sympy.Gt),
    "and": lambda p, q: _joined(sympy.And, p, q),
    "or": lambda p, q: _joined(sympy.Or, p, q),
    "xor": _Of(sympy.Xor),
    "invert": _Of(sympy.Not),
    "rshift": _Of(sympy.Implies),
    "lshift": lambda p, q: Typed(sympy.Implies, (q, p)),
}
_CONSTRUCTORS = (
    *(Add, Mul, Pow, sympy.Rational, sympy.core.relational.Relational, sympy.core.function.Application),
    *(sympy.Interval, sympy.FiniteSet, sympy.Sum, sympy.Product),
)


def _constructed(kind: Any, *args: Any, left_open: Any = False, right_open: Any = False, **_: Any) -> Any:
    if kind is sympy.Interval:
        return Typed(kind, (*args, *(left_open, right_open)[len(args) - 2 :]))
    if kind is sympy.Rational:
        return _quotient(*args) if not any(isinstance(x, str) for x in args) else None
    if kind is sympy.Rel:
        return Typed(kind.ValidRelationOperator[args[2] if len(args) > 2 else None], args[:2])
    return None if issubclass(kind, sympy.Number) else Typed(kind, args)


def _substituted(expression: Any, *args: Any, simultaneous: bool = False, **_: Any) -> Typed | None:
    pairs = [args] if len(args) == 2 else args[0].items() if type(args[0]) is dict else args[0]
    if type(args[-1]) not in (dict, list, tuple) and len(args) == 1:
        return None
    pairs = tuple(map(tuple, pairs))
    if not all(isinstance(old, sympy.Symbol) for old, _ in pairs):
        return None
    # A dict is applied in sympy's order of its keys, and one pair after another.
    if type(args[0]) is dict:
        pairs = tuple(sorted(pairs, key=lambda pair: sympy.default_sort_key(pair[0])))
    for step in [pairs] if simultaneous else [(pair,) for pair in pairs]:
        expression = Typed(SUBSTITUTED, (expression, *step))
    return expression if pairs else None


def _is_literal(value: Any) -> bool:
    if isinstance(value, Basic):
        return plain(value) is value and (value.is_Rational or value in (sympy.oo, -sympy.oo))
    return isinstance(value, int | Fraction | type)


# sympy evaluates these by asking for signs. A node has none, and finding that out is slow.
_ASKS_FOR_SIGNS = (
    *(sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt, sympy.Eq, sympy.Ne),
    *(sympy.Max, sympy.Min, sympy.Abs, sympy.exp, sympy.log),
)


# Whether the running code is an argument of a statement, so that its values serve nothing else.
stating = ContextVar("stating", default=False)


def _unevaluated(kind: Any, operands: tuple[Any, ...]) -> Any:
    """The operation as it stands, if sympy could only search it in vain. Otherwise None."""
    if kind is Pow and stating.get() and _is_root_of_a_logarithm(*operands):
        return Pow(*operands, evaluate=False)
    if kind not in _ASKS_FOR_SIGNS or not all(isinstance(x, sympy.Expr | Real) for x in operands):
        return None
    if kind is sympy.log and len(operands) > 1:  # Only evaluation makes it a quotient, which `diff` needs.
        return None
    atom = sympy.Symbol if kind is sympy.log and stating.get() else Payload
    opaque = any(isinstance(x, Basic) and x.has(atom, Payload) for x in operands)
    return kind(*operands, evaluate=False) if opaque else None


def _is_root_of_a_logarithm(base: Any = None, exponent: Any = None, *_: object) -> bool:
    """To split one, sympy seeks the logarithm's sign. That is half the time of stating a typical bound."""
    is_root = exponent is sympy.S.Half and isinstance(base, Mul)
    return is_root and any(isinstance(x, sympy.log) and x.free_symbols for x in base.args)


def _watched(method: Callable[..., Any], record: Callable[..., Any], way: int = 1) -> Callable[..., Any]:
    operation = record.kind if isinstance(record, _Of) else None
    is_arithmetic = record in _OPERATORS.values()

    @wraps(method)
    def watched(*args: Any, **kwargs: Any) -> Any:
        frame = _typist(sys._getframe(1))
        if frame is None:
            return method(*args, **kwargs)
        given = _deep(plain, args)
        kind, operands = (given[0], given[1:]) if record is _constructed else (operation, given)
        result = None if any(x is not None for x in kwargs.values()) else _unevaluated(kind, operands)
        if result is None:
            result = method(*given, **kwargs)
        if not isinstance(result, sympy.Expr | Boolean | sympy.Set) or getattr(result, "is_Matrix", False):
            return result
        # Arithmetic among rationals is exact, and sympy knows 0 and 1 by their identity.
        if (is_arithmetic or args[0] is sympy.Rational) and all(map(_is_literal, (*args, result))):
            return result
        typed = record(*_deep(as_typed, _exactly(args, frame))[::way], **kwargs)
        return result if typed is None else _copy(result, typed, args[-2:])

    return watched


def _cautious(truth: Callable[[Any], bool]) -> Callable[[Any], bool]:
    """Python's `and` and `max` would drop an operand on sympy's word, which is wrong for close numbers."""

    def decided(self: Any) -> bool:
        typed = as_typed(self)
        is_order = type(typed) is Typed and typed.func in (sympy.Le, sympy.Lt, sympy.Ge, sympy.Gt)
        if is_order and _typist(sys._getframe(1)) and _too_close(*map(_evaluated, typed.args)):
            raise IllFormed("these numbers are too close for sympy to compare: use And, Or, Max or Min")
        return truth(self)

    return decided


def _evaluated(typed: Any) -> Any:
    if type(typed) is not Typed:
        return sympy.sympify(typed)
    return sympy.Dummy() if isinstance(typed.func, str) else typed.func(*map(_evaluated, typed.args))


def _too_close(first: Any, second: Any) -> bool:
    difference = first - second
    return bool(difference.is_number and not difference.is_Number and abs(difference.n(30)) < 1e-20)


def _family(kind: Any) -> Iterator[Any]:
    homes = ("sympy.core", "sympy.functions", "sympy.logic", "sympy.sets.sets")
    if kind.__module__.startswith(homes) or kind in (sympy.Sum, sympy.Product):
        yield kind
        for child in kind.__subclasses__():
            yield from _family(child)


def _mark_unseen(namespace: dict[str, Any]) -> None:
    """What a module computed before `watch` is already rewritten, so a statement may not use it."""
    computed = {
        name
        for text in sources(namespace)
        for name, values in bindings(text).items()
        if any(value and not _only_declares(value) for value in values)
    }

    def marked(name: str, value: Any) -> Any:
        rewritable = isinstance(value, sympy.Expr | Boolean) and (name in computed or not value.is_Atom)
        return _copy(value, Typed(UNSEEN, (name,))) if rewritable else value

    for name, value in list(namespace.items()):
        if isinstance(value, Basic) and value is not getattr(sympy, name, None):
            namespace[name] = marked(name, value)
        elif type(value) is list and name in computed and any(isinstance(x, Basic) for x in value):
            value[:] = [marked(name, x) for x in value]


def _only_declares(value: ast.expr) -> bool:
    called = getattr(value, "func", None)
    return getattr(called, "id", getattr(called, "attr", None)) in (
        "Symbol",
        "symbols",
        "Rational",
        "Integer",
    )


def watch() -> None:
    """From now on, keep what is typed."""
    converter[Exact] = lambda x: sympy.Rational(x.value) if isinstance(x.value, Fraction) else sympy.Float(x)
    for kind in {*_family(sympy.Expr), *_family(Boolean)}:
        for name, record in _OPERATORS.items():
            for method, way in ((f"__{name}__", 1), (f"__r{name}__", -1)):
                if own := vars(kind).get(method):
                    own = (lambda _, own=own: own()) if isinstance(own, staticmethod) else own
                    setattr(kind, method, _watched(own, record, way))
    built = {kind: kind.__new__ for root in _CONSTRUCTORS for kind in _family(root)}
    for kind, new in built.items():
        kind.__new__ = staticmethod(_watched(new, _constructed))
    # One root of a logarithm asks this the same questions a hundred times.
    exprtools._monotonic_sign = sympy.cacheit(exprtools._monotonic_sign)
    Basic.subs = _watched(Basic.subs, _substituted)
    Basic.xreplace = _watched(Basic.xreplace, lambda *args: _substituted(*args, simultaneous=True))
    for kind in BooleanAtom.__subclasses__():
        kind.__bool__ = _cautious(kind.__bool__)
    for module in list(sys.modules.values()):
        namespace = getattr(module, "__dict__", {})
        is_ours = str(namespace.get("__name__")).startswith("radproof")
        is_own = not is_ours and not str(namespace.get("__file__")).startswith(_INSTALLED)
        if is_own and any(isinstance(value, Basic) for value in namespace.values()):
            _mark_unseen(namespace)
