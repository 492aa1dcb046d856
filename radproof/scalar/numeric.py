"""Terms compiled to functions of a list of balls. Untrusted: a guide for searches.

Balls cost little more than floats here. They also tell a clear failure from a rounding error, and reach
sizes that floats do not. An undefined value is NaN, which fails every comparison.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from flint import arb

from radproof.algebra import exact
from radproof.algebra.exact import Ball
from radproof.algebra.rules import is_open, leaves
from radproof.scalar.parts import guard
from radproof.terms import Term, build as b

Point = list[Ball]
Function = Callable[[Point], Ball]

BITS = 320
NAN, ZERO, ONE = arb.nan(), arb(0), arb(1)
ELSEWHERE = arb(3.25)
# A ball around 0 that is narrower than this is a tie.
TIE = arb(2) ** -60


class Condition(NamedTuple):
    """`and` or `or` of `parts`; or `le`, `lt` or `eq` between 0 and `margin`, which reads `places`."""

    op: str
    parts: tuple[Condition, ...] = ()
    margin: Function = lambda _: NAN
    places: tuple[int, ...] = ()
    claim: Term = b.TRUE

    def holds(self, point: Point, clearly: bool = False) -> bool:
        """A tie counts as an equality, unless it must hold `clearly`."""
        if self.op in ("and", "or"):
            return (all if self.op == "and" else any)(part.holds(point, clearly) for part in self.parts)
        value = self.margin(point)
        if value > 0:
            return self.op != "eq"
        return self.op != "lt" and bool(value.is_zero() if clearly else is_tie(value))


def is_tie(value: Ball) -> bool:
    return bool(value.contains(0) and value.rad() < TIE)


def _checked(op: str, args: Sequence[Ball]) -> Ball:
    try:
        return exact.ball(exact.apply(op, args))
    except ArithmeticError:
        return NAN


def _root(x: Ball) -> Ball:
    return x.nonnegative_part().sqrt() if is_tie(x) else x.sqrt()


_UNARY: dict[str, Callable[[Ball], Ball]] = {"exp": arb.exp, "log": arb.log, "abs": abs}
_FOLDED: dict[str, Callable[[Ball, Ball], Ball]] = {
    "add": operator.add,
    "mul": operator.mul,
    "max": arb.max,
    "min": arb.min,
}


class Compiler:
    """A point has a value for each of `leaves`. That of an opaque claim is 1 or 0.

    If `total`, a logarithm or power outside its domain is `ELSEWHERE` and not NaN, as `prove` allows.
    """

    def __init__(self, variables: Sequence[Term], total: bool = False) -> None:
        self.total = total
        self.leaves = list(variables)
        self.places = {leaf: place for place, leaf in enumerate(variables)}
        self.functions: dict[Term, Function] = {x: operator.itemgetter(i) for x, i in self.places.items()}

    def function(self, t: Term) -> Function:
        if t not in self.functions:
            function = self._compiled(t)
            self.functions[t] = self._totalled(function, t) if self.total and guard(t) else function
        return self.functions[t]

    def _totalled(self, function: Function, t: Term) -> Function:
        args = [self.function(arg) for arg in t.args]

        def total(point: Point) -> Ball:
            if (value := function(point)).is_finite():
                return value
            try:
                exact.apply(t.op, [arg(point) for arg in args])
            except exact.Undefined:
                return ELSEWHERE
            except exact.Undecided:
                pass
            return NAN

        return total

    def _compiled(self, t: Term) -> Function:
        if t.op == "ite":
            test, (then, otherwise) = self.condition(t.args[0]), map(self.function, t.args[1:])
            return lambda point: then(point) if test.holds(point) else otherwise(point)
        parts = [self.function(arg) for arg in t.args]
        if not parts:
            value = exact.ball(exact.evaluate(t, {}))
            return lambda _: value
        first, last = parts[0], parts[-1]
        if t.op in _UNARY or (t.op == "pow" and t.args[1] == b.HALF):
            unary = _UNARY.get(t.op, _root)
            return lambda point: unary(first(point))
        if t.op in _FOLDED:
            fold = _FOLDED[t.op]
            if len(parts) == 2:
                return lambda point: fold(first(point), last(point))
            others = parts[1:]

            def folded(point: Point) -> Ball:
                value = first(point)
                for part in others:
                    value = fold(value, part(point))
                return value

            return folded
        if t.op == "pow" and t.args[1] == b.num(2):
            return lambda point: (x := first(point)) * x
        if t.op == "pow" and t.args[1].op == "num":
            exponent = last([])
            return lambda point: first(point) ** exponent
        return lambda point: _checked(t.op, [part(point) for part in parts])

    def condition(self, claim: Term, holds: bool = True) -> Condition:
        """The claim or, unless `holds`, its negation."""
        op, args = claim.op, claim.args
        if not is_open(claim):
            return self.condition(b.le(1, claim), holds)
        if op == "not":
            return self.condition(args[0], not holds)
        if op == "implies":
            return self.condition(b.disjunction(b.negation(args[0]), args[1]), holds)
        if op in ("and", "or", "true", "false"):
            every = (op in ("and", "true")) == holds
            return Condition("and" if every else "or", tuple(self.condition(arg, holds) for arg in args))
        if op == "eq" and not holds:
            return self.condition(b.disjunction(b.lt(*args), b.lt(*reversed(args))))
        if not holds:
            return self.condition((b.lt if op == "le" else b.le)(*reversed(args)))
        smaller, larger = map(self.function, args)
        places = tuple(self.places[leaf] for leaf in dict.fromkeys((*leaves(args[0]), *leaves(args[1]))))
        return Condition(op, (), lambda point: larger(point) - smaller(point), places, claim)
