"""Numbers, vectors, claims and functions over a batch."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from radproof.models.batched.scope import STEP, Scope, evaluates
from radproof.models.batched.values import TOLERANCE, Array, Function, Value, Vector, choose
from radproof.models.order import opened
from radproof.terms import Term, build as b

# The slack of a claim that the moving variable can't change.
_SETTLED = 1e9


def _log_gamma(x: Array) -> Array:
    values, places = np.unique(x, return_inverse=True)
    logs = np.array([math.lgamma(value) if 0 < value < 1e300 else math.nan for value in values.tolist()])
    return logs[places].reshape(np.shape(x))


def _both(x: Array, y: Array) -> Array:
    """A false part decides, even if the other has no value."""
    lower = np.fmin(x, y)
    return np.where(lower < 0, lower, np.minimum(x, y))


def _binomial(n: Array, k: Array) -> Array:
    ways = np.rint(np.exp(_log_gamma(n + 1) - _log_gamma(k + 1) - _log_gamma(n - k + 1)))
    return np.where((k < 0) | ((k > n) & (n >= 0)), 0.0, ways)


_FOLDED: dict[str, Callable[[Value, Value], Value]] = {
    "add": operator.add,
    "mul": operator.mul,
    "max": np.maximum,
    "min": np.minimum,
    "vadd": lambda u, v: Vector(u.array + v.array),
}
_PLAIN: dict[str, Callable[..., Value]] = {
    "pi": lambda: np.float64(math.pi),
    "true": lambda: np.float64(1),
    "false": lambda: np.float64(-1),
    "exp": np.exp,
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    "abs": np.abs,
    "floor": lambda x: np.floor(x + TOLERANCE),
    "factorial": lambda n: np.rint(np.exp(_log_gamma(n + 1))),
    "binomial": _binomial,
    "le": lambda x, y: (y + TOLERANCE) - x,
    "lt": lambda x, y: (y - TOLERANCE) - x,
    "not": operator.neg,
    "dot": lambda u, v: np.einsum("...i,...i->...", u.array, v.array),
    "scale": lambda factor, v: Vector(factor[..., None] * v.array),
    "tuple": lambda *parts: parts,
    "app": lambda function, point: function.at(point),
}


@evaluates(*_FOLDED)
def _folded(t: Term, scope: Scope) -> Value:
    parts = [scope(arg) for arg in t.args]
    if len(parts) > 2 and t.op != "vadd":
        parts.sort(key=operator.attrgetter("size"))
    return reduce(_FOLDED[t.op], parts)


@evaluates(*_PLAIN)
def _plain(t: Term, scope: Scope) -> Value:
    value = _PLAIN[t.op](*[scope(arg) for arg in t.args])
    if t.op in ("factorial", "binomial"):
        scope.run.work += 80 * value.size + 20 * STEP
    return value


@evaluates("num")
def _number(t: Term, scope: Scope) -> Value:
    try:
        return np.float64(t.data)
    except OverflowError:
        return np.float64(math.inf if t.data > 0 else -math.inf)


@evaluates("infinity")
def _infinity(t: Term, scope: Scope) -> Value:
    return np.float64(t.data * math.inf)


@evaluates("pow")
def _power(t: Term, scope: Scope) -> Value:
    x, y = map(scope, t.args)
    exponent = t.args[1].data if t.args[1].op == "num" else None
    if exponent is None or exponent < 0:
        x = np.where((x == 0) & (y < 0), np.nan, x)
    if exponent is None or exponent.denominator > 1:
        # A variance that is 0 may come out just below it.
        x = np.where(x < -TOLERANCE, x, np.abs(x))
    if exponent is None:
        scope.run.work += 15 * np.broadcast(x, y).size
    if exponent == 4:
        return np.square(np.square(x))
    return x ** (y if exponent is None else float(exponent))


@evaluates("proj")
def _projection(t: Term, scope: Scope) -> Value:
    return scope(t.args[0])[t.data]


@evaluates("and", "or", "implies")
def _connective(t: Term, scope: Scope) -> Value:
    moving = scope.run.moving
    parts = [
        np.sign(scope(arg)) * _SETTLED if moving in t.free and moving not in arg.free else scope(arg)
        for arg in t.args
    ]
    if t.op == "and":
        return reduce(_both, parts)
    return -reduce(_both, [x if t.op == "implies" and k == 0 else -x for k, x in enumerate(parts)])


@evaluates("ite")
def _choice(t: Term, scope: Scope) -> Value:
    slack = scope(t.args[0])
    holds = slack > 0
    if b.is_indicator(t):
        value = holds.astype(float)
    elif holds.all():
        return scope(t.args[1])
    else:
        value = choose(holds, scope(t.args[1]), scope(t.args[2]))
    undefined = np.isnan(slack)
    if undefined.any() and isinstance(value, np.ndarray | np.float64) and value.dtype.kind == "f":
        return np.where(undefined, np.nan, value)
    return value


@dataclass(slots=True)
class Closure(Function):
    term: Term
    scope: Scope
    ndim: int

    def at(self, point: Value) -> Value:
        variable, body = opened(self.term)
        return self.scope.bind(variable, point)(body)


@evaluates("lam")
def _lambda(t: Term, scope: Scope) -> Value:
    return Closure(t, scope, scope.ndim)
