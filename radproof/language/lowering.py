"""sympy expressions to sorted terms, and back."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, wraps
from typing import Any, NoReturn, ParamSpec

import sympy
from sympy.logic.boolalg import Boolean

from radproof.language.advice import a_claim, a_number, inexact, like, no_term, not_in_the_language
from radproof.language.decimals import Exact
from radproof.language.errors import IllFormed, deferred
from radproof.language.limits import check_extent, rational_power, short_enough, within_limits
from radproof.language.nodes import Faulty, Payload
from radproof.language.typed import SUBSTITUTED, UNSEEN, Typed, as_typed, exact_arguments
from radproof.printing import latex, text
from radproof.terms import (
    CLAIMS,
    OPERATIONS,
    Term,
    bind,
    build as b,
    existence,
    fresh,
    is_whole,
    sort_of,
    space_of,
    substitute,
    unfold,
    var,
    variables,
)

Arguments = ParamSpec("Arguments")
# `variables.py`, which builds on this file, puts its way to copy a variable here.
COPIERS: list[Callable[[Term, str | None], Any]] = []


def _power(base: Term, exponent: Term) -> Term:
    exact = rational_power(base.data, exponent.data) if base.op == exponent.op == "num" else None
    if base == b.exp(1):
        return b.exp(exponent)
    return b.power(base, exponent) if exact is None else b.num(exact)


def _hyperbolic(name: str, combine: Callable[[Term, Term], Term]) -> Callable[[Term], Term]:
    return lambda x: b.notation(name, rf"\{name}(#1)", combine(b.exp(x), b.exp(b.neg(x))), x)


# What spells each operation that sympy has a name for. The tables below add to these, or refine them.
_SYMPY = {name: getattr(sympy, entry.sympy) for name, entry in OPERATIONS.items() if entry.sympy}
_CONSTANTS = {sympy.E: b.exp(1)} | {x: Term(name) for name, x in _SYMPY.items() if isinstance(x, sympy.Basic)}
_ORDERS: dict[Any, Callable[..., Term]] = {sympy.Le: b.le, sympy.Lt: b.lt, sympy.Ge: b.ge, sympy.Gt: b.gt}
_FUNCTIONS: dict[Any, Callable[..., Term]] = {
    **{kind: OPERATIONS[name] for name, kind in _SYMPY.items() if name not in CLAIMS},
    sympy.Pow: _power,
    sympy.log: lambda x, base=None: b.log(x) if base is None else b.div(b.log(x), b.log(base)),
    sympy.cosh: _hyperbolic("cosh", lambda up, down: b.div(b.add(up, down), 2)),
    sympy.sinh: _hyperbolic("sinh", lambda up, down: b.div(b.sub(up, down), 2)),
    sympy.tanh: _hyperbolic("tanh", lambda up, down: b.div(b.sub(up, down), b.add(up, down))),
    sympy.ceiling: lambda x: b.notation("ceiling", r"\lceil #1\rceil", b.neg(b.floor(b.neg(x))), x),
    sympy.sign: lambda x: b.notation(
        "sign", r"\operatorname{sign}(#1)", b.ite(b.gt(x, 0), 1, b.ite(b.lt(x, 0), -1, 0)), x
    ),
}
_CONNECTIVES: dict[Any, Callable[..., Term]] = {
    sympy.And: b.conjunction,
    sympy.Or: b.disjunction,
    sympy.Not: b.negation,
    sympy.Implies: b.implies,
    sympy.Equivalent: lambda *claims: b.conjunction(*map(b.implies, claims, [*claims[1:], claims[0]])),
    sympy.ITE: lambda test, p, q: b.conjunction(b.implies(test, p), b.implies(b.negation(test), q)),
}


def defers_errors(build: Callable[Arguments, Any]) -> Callable[Arguments, Any]:
    """Inside `deferring`, turn a slip into a value that spoils only the statements that use it."""

    @exact_arguments
    @wraps(build)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        try:
            return build(*args, **kwargs)
        except IllFormed as slip:
            slips = deferred.get()
            if slips is None:
                raise
            if slip not in slips:
                slips.append(slip)
            return Faulty.of(slip)

    return guarded


def lower(value: Any) -> Term:
    """The term for anything that a user may write as a number, a point, a vector or a claim."""
    return _Lowering().term(as_typed(value))


def _folded(join: Callable[..., Term], fold: Callable[[Any], Any], parts: Sequence[Term]) -> Term:
    """A sum or a product, with its rationals as one: first in a product, and at the last's place in a sum."""
    places = [k for k, part in enumerate(parts) if part.op == "num"]
    if not places:
        return join(*parts)
    others = [part for part in parts if part.op != "num"]
    at = 0 if join is b.mul else places[-1] - len(places) + 1
    return join(*others[:at], short_enough(fold(parts[k].data for k in places)), *others[at:])


class _Lowering:
    """One expression. Each shared part is lowered once, so the limits are met before any long work."""

    def __init__(self) -> None:
        self.done: dict[int, tuple[Any, Term]] = {}
        self.depth = 0

    def term(self, value: Any) -> Term:
        if id(value) not in self.done:
            self.depth += 1
            check_extent(self.depth, 0)
            self.done[id(value)] = value, within_limits(self._any(value))
            self.depth -= 1
        return self.done[id(value)][1]

    def number(self, value: Any) -> Term:
        return a_number(self.term(value))

    def claim(self, value: Any) -> Term:
        return a_claim(self.term(value))

    def _any(self, value: Any) -> Term:
        if isinstance(value, bool):
            raise IllFormed(
                f"Python has already turned this into {value}: write Eq(a, b) for `==`, and Ne(a, b) for `!=`"
            )
        if isinstance(value, Exact):
            return b.num(value.value)
        if isinstance(value, float | sympy.Float):
            raise inexact(value)
        if isinstance(value, numbers.Rational):
            return b.num(short_enough(Fraction(int(value.numerator), int(value.denominator))))
        if isinstance(value, Faulty):
            raise value.slip
        if isinstance(value, Carrier):
            return value.term
        if isinstance(value, Typed):
            return self._operation(value.func, value.args)
        if not isinstance(value, sympy.Basic):
            raise IllFormed(no_term(value))
        if value.is_Symbol:
            return symbol_variable(value)
        if value in _CONSTANTS:
            return _CONSTANTS[value]
        if value in (sympy.oo, -sympy.oo):
            raise IllFormed(
                "oo is no number: it is the last of integers(a, oo), or an end of an Interval. To say that a "
                "term is finite, write finite(term)"
            )
        if isinstance(value, sympy.Set):
            raise IllFormed(f"{value} is a space, and a number is needed here")
        if value in (sympy.I, sympy.zoo, sympy.nan):
            raise IllFormed(
                "this term is undefined: it divides by zero, or takes a root or logarithm of a negative"
            )
        return self._operation(value.func, value.args)

    def _operation(self, kind: Any, args: Sequence[Any]) -> Term:
        if kind is UNSEEN:
            raise IllFormed(
                f"sympy rewrote `{args[0]}` before radproof could see how it was typed: put "
                "`from radproof import ...` above the line that makes it, or run that line again"
            )
        if kind is SUBSTITUTED:
            values = {symbol_variable(old): self.number(new) for old, new in args[1:]}
            return substitute(self.term(args[0]), values)
        if issubclass(kind, sympy.logic.boolalg.Boolean):
            return self._claim(kind, args)
        if kind in (sympy.Add, sympy.Mul):
            return self._sum_or_product(kind, [self.term(arg) for arg in args])
        if kind in (sympy.Sum, sympy.Product):
            return self._over_ranges("sum" if kind is sympy.Sum else "prod", self.number(args[0]), args[1:])
        if kind is sympy.Piecewise:
            return self._piecewise([tuple(piece) for piece in args])
        if kind not in _FUNCTIONS:
            raise IllFormed(not_in_the_language(kind))
        return _FUNCTIONS[kind](*map(self.number, args))

    def _sum_or_product(self, kind: Any, parts: list[Term]) -> Term:
        vectors = [part for part in parts if sort_of(part) == "vector"]
        if kind is sympy.Add:
            # Python's `sum` starts from 0.
            if vectors and all(part in vectors or part == b.ZERO for part in parts):
                return b.vadd(*(like(part, space_of(vectors[0])) for part in vectors))
            return _folded(b.add, sum, list(map(a_number, parts)))
        if len(vectors) == 1:
            factors = [a_number(part) for part in parts if part is not vectors[0]]
            return b.scale(_folded(b.mul, math.prod, factors), vectors[0])
        return _folded(b.mul, math.prod, list(map(a_number, parts)))

    def _over_ranges(self, op: str, body: Term, limits: Sequence[Any]) -> Term:
        for limit in limits:
            if (
                not isinstance(limit, tuple | list | sympy.Tuple)
                or len(limit) != 3
                or isinstance(limit, Typed)
            ):
                raise IllFormed("give a Sum or a Product its limits as (k, first, last)")
            index, first, last = map(as_typed, limit)
            lo, hi = self.number(first), b.INFINITY if last is sympy.oo else self.number(last)
            if not all(is_whole(end) for end in (lo, hi) if end != b.INFINITY):
                raise IllFormed(
                    f"the limits of {index} may not be whole numbers: declare them with integer=True"
                )
            k = fresh(index.name, b.integers(lo, hi))
            body = bound(op, k, substitute(body, {symbol_variable(index): k}))
        return body

    def _piecewise(self, pieces: Sequence[tuple[Any, ...]]) -> Term:
        (value, condition), rest = pieces[0], pieces[1:]
        if condition is True or condition is sympy.true:
            return self.term(value)
        if not rest:
            raise IllFormed("this Piecewise is undefined when no condition holds: end it with (value, True)")
        then = self.term(value)
        return b.ite(self.claim(condition), then, like(self._piecewise(rest), space_of(then)))

    def _claim(self, kind: Any, args: Sequence[Any]) -> Term:
        if kind in (sympy.Lt, sympy.Gt) and args[kind is sympy.Lt] is sympy.oo:
            value = self.number(args[kind is sympy.Gt])
            return b.finiteness(value, existence(unfold(value)))
        if kind in _ORDERS:
            return _ORDERS[kind](*map(self.number, args))
        if kind in (sympy.Eq, sympy.Ne):
            left = self.term(args[0])
            if sort_of(left) == "claim":
                raise IllFormed("Eq compares values; for claims write Equivalent(p, q)")
            same = b.eq(left, like(self.term(args[1]), space_of(left)))
            return same if kind is sympy.Eq else b.negation(same)
        if kind not in _CONNECTIVES:
            raise IllFormed(
                f"{kind.__name__} is not in the language: use And, Or, Not, Implies or Equivalent"
            )
        return _CONNECTIVES[kind](*map(self.claim, args))


def bound(op: str, variable: Term, body: Term) -> Term:
    """A binder, unless its variable is part of the declaration of another that stays free."""
    if any(variable in x.domain.free for x in body.free):
        raise IllFormed(
            f"{variable.name} can't vary here, since the term has an object whose declaration uses it"
        )
    return bind(op, variable, body)


def as_number(value: Any) -> Term:
    return a_number(lower(value))


def as_claim(value: Any) -> Term:
    return a_claim(lower(value))


@lru_cache(maxsize=4096)
def symbol_variable(symbol: Any) -> Term:
    """The variable for a sympy symbol. Its domain is the symbol's assumptions."""
    whole = bool(symbol.is_integer)
    lo, hi = b.MINUS_INFINITY, b.INFINITY
    if symbol.is_nonnegative:
        lo = b.ONE if whole and symbol.is_positive else b.ZERO
    if symbol.is_nonpositive:
        hi = b.MINUS_ONE if whole and symbol.is_negative else b.ZERO
    lo_open, hi_open = bool(symbol.is_positive) and not whole, bool(symbol.is_negative) and not whole
    plain = symbol.assumptions0 == {"commutative": True}
    variable = var(
        symbol.name, b.interval(lo, hi, lo_open, hi_open, whole), "plain symbol" if plain else "symbol"
    )
    if isinstance(symbol, sympy.Dummy) or variable_symbol(variable) != symbol:
        raise IllFormed(
            f"the symbol {symbol.name} has assumptions that a statement can't use: declare it as a Symbol "
            "that is real, integer, positive, nonnegative, negative or nonpositive, and put the rest in "
            "`given` (for an even number, write 2*n)"
        )
    return variable


def is_parameter(variable: Term) -> bool:
    """Whether this variable is a sympy symbol's."""
    return variable.kind in ("symbol", "plain symbol")


def variable_symbol(variable: Term) -> Any:
    """The sympy symbol for a variable that ranges over an interval from or to zero."""
    if variable.kind == "plain symbol":
        return sympy.Symbol(variable.name)
    (lo, hi), (lo_open, hi_open, whole) = variable.domain.args, variable.domain.data
    assumptions = {"integer" if whole else "real": True}
    if lo.op == "num":
        assumptions["positive" if lo_open or lo.data > 0 else "nonnegative"] = True
    if hi.op == "num":
        assumptions["negative" if hi_open or hi.data < 0 else "nonpositive"] = True
    return sympy.Symbol(variable.name, **assumptions)


class Carrier:
    """What the two kinds of node share."""

    __slots__ = ()
    args: tuple[Any, ...]

    @property
    def term(self) -> Term:
        payload, *values = self.args
        pairs = zip(payload.parameters, map(as_number, values), strict=True)
        return substitute(payload.term, {old: new for old, new in pairs if old != new})

    def _sympystr(self, printer: object) -> str:
        return text(self.term)

    def _latex(self, printer: object) -> str:
        return latex(self.term)

    def _pretty(self, printer: Any) -> Any:
        return printer._print(text(self.term))


class ValueNode(Carrier, sympy.Expr):  # type: ignore[misc]
    """A number, a point or a vector. sympy is told nothing of its sign, so it decides no claim."""

    is_real = True
    is_commutative = True
    is_number = False

    def __call__(self, *points: object) -> NoReturn:
        raise IllFormed(f"{self} is not a function, so it can't be applied; to multiply, write `*`")

    def copy(self, name: str | None = None) -> Any:
        """Of a random variable: an independent copy with this name, and the same law."""
        return COPIERS[0](self.term, name)

    def __or__(self, other: object) -> NoReturn:
        raise IllFormed(f"write a conditional mean as E({self}, given=...)")


class ClaimNode(Carrier, Boolean):  # type: ignore[misc]
    """A claim that sympy has no class for."""

    def __bool__(self) -> bool:
        raise IllFormed(
            "a claim has no truth value in Python: write And(p, q), Or(p, q) or Not(p), "
            "in place of `and`, `or` and `not`"
        )

    @property
    def binary_symbols(self) -> set[Any]:
        return set()


def node(term: Term) -> Any:
    """A term as one opaque sympy object."""
    parameters = tuple(filter(is_parameter, variables([within_limits(term)])))
    kind = ClaimNode if sort_of(term) == "claim" else ValueNode
    return kind(Payload(term, parameters), *map(variable_symbol, parameters))


def to_sympy(term: Term) -> Any:
    """A term as a sympy expression, with its arithmetic open to sympy."""
    if term.op == "num":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if is_parameter(term):
        return variable_symbol(term)
    if term.op in ("le", "lt", "eq"):
        relation = _SYMPY[term.op](*map(to_sympy, term.args), evaluate=False)
        return relation.reversed if term.hint == "flipped" else relation
    if term.op in _SYMPY:
        return _SYMPY[term.op](*map(to_sympy, term.args)) if term.args else _SYMPY[term.op]
    if term.op == "ite" and not b.is_indicator(term) and sort_of(term) == "number":
        test, then, otherwise = map(to_sympy, term.args)
        return sympy.Piecewise((then, test), (otherwise, True))
    return node(term)
