"""Named laws, conditional laws, and how far apart or how light-tailed laws are, over a batch."""

from __future__ import annotations

import numpy as np

from radproof.models.batched.binders import inside
from radproof.models.batched.measures import masses
from radproof.models.batched.scope import STEP, Scope, Unsupported, evaluates
from radproof.models.batched.values import Array, Law, Value, Vector, along, axis, distance, lifted, rank
from radproof.models.order import opened
from radproof.terms import Term, carrier, envelope, member_sort

_APART = 1e-9
_GAUSSIAN_VECTORS = 512
# The rates at which a moment generating function is tried, in units of the variable's reach.
_RATES = np.outer([1, -1], np.geomspace(0.05, 60, 20)).ravel()


@evaluates("bernoulli")
def _bernoulli(t: Term, scope: Scope) -> Value:
    chance = scope(t.args[0])
    chance = np.where((chance >= 0) & (chance <= 1), chance, np.nan)
    return Law(2, lambda at: at + 0.0, lambda at: np.where(at, chance, 1 - chance), max(chance.ndim, 1))


@evaluates("gaussian_vector")
def _gaussian_vector(t: Term, scope: Scope) -> Value:
    dimension = scope(t.args[0]).pick(axis(1, 1)).array.shape[-1]
    half = np.random.default_rng(0).standard_normal((_GAUSSIAN_VECTORS // 2, dimension))
    points = np.concatenate([half, -half]) / np.sqrt(np.square(half).mean(axis=0))
    return Law(len(points), lambda at: Vector(points[at]), lambda at: np.full(at.shape, 1 / len(points)))


def _conditioned(law: Law, at: Array, apart: Array) -> Law:
    """Given a null event, it is the law itself."""
    weights = law.weight(at)
    kept = lifted(weights * (apart < _APART), at.ndim)
    mass = kept.sum(axis=0)
    weights = np.where(mass > 0, kept / mass, weights)
    return Law(law.size, law.pick, lambda j: along(weights, j), at.ndim - 1)


@evaluates("given")
def _given(t: Term, scope: Scope) -> Value:
    law, function, value = map(scope, t.args)
    if member_sort(envelope(t.args[1].domain)) == "function":
        raise Unsupported("a condition on a function")
    scope.reserve(t, law.size)
    at = axis(law.size, max(scope.ndim, law.ndim, rank(value)))
    return _conditioned(law, at, distance(function.at(law.pick(at)), value))


@evaluates("rest")
def _rest(t: Term, scope: Scope) -> Value:
    law, count, seen = map(scope, t.args)
    length = scope.size(carrier(t).args[0].args[0])
    scope.reserve(t, law.size * length)
    at = axis(law.size, max(scope.ndim, law.ndim, seen.ndim))
    i = axis(length, at.ndim) + 1.0
    scope.run.work += 20 * STEP + 12 * scope.entries(t, law.size * length)
    return _conditioned(law, at, (distance(law.pick(at).at(i), seen.at(i)) * (i <= count)).sum(axis=0))


def _some_member(members: Term, scope: Scope) -> Value:
    """The same as the exact evaluator's."""
    if members.op == "product":
        return tuple(_some_member(part, scope) for part in members.args)
    if members.op == "interval":
        lo, hi = map(scope, members.args)
        inner = np.where(np.isinf(hi), lo + 1 + abs(lo), (lo + hi) / 2) if members.data[0] else lo
        return np.where(np.isinf(lo), np.where(np.isinf(hi), 0.0, hi - 1 - abs(hi)), inner)
    family = scope(members)
    first = family.pick(np.zeros(1, np.intp))
    if type(first) is Vector:
        return Vector(0 * first.array)
    if member_sort(members) == "number":
        return family.pick(axis(family.size, family.ndim)).min(axis=0)
    return first


@evaluates("some")
def _some(t: Term, scope: Scope) -> Value:
    return _some_member(t.args[0], scope)


@evaluates("total_variation")
def _total_variation(t: Term, scope: Scope) -> Value:
    first, second = map(scope, t.args)
    scope.reserve(t, first.size * (first.size + second.size))
    scope.run.work += 10 * STEP + 8 * scope.entries(t, first.size * (first.size + second.size))
    weights, own, other = masses(t, scope, first, second)
    return np.where(weights > 0, weights * np.maximum(1 - other / own, 0), 0).sum(axis=0)


@evaluates("proxy")
def _variance_proxy(t: Term, scope: Scope) -> Value:
    """The least σ² for which the body of a mean is sub-Gaussian, at the rates below 1/b if b is given."""
    inner, weights, _ = inside(t.args[0], scope)
    scope.reserve(t, len(weights) * len(_RATES))
    values = np.where(weights > 0, inner(opened(t.args[0])[1]), 0)
    centred = np.where(weights > 0, values - (weights * values).sum(axis=0), 0)
    reach = np.maximum(np.abs(centred).max(axis=0), 1e-9)
    rates = _RATES[axis(len(_RATES), centred.ndim)] / reach
    for b in map(scope, t.args[1:]):
        rates = np.clip(rates, -1 / b, 1 / b)
    scope.run.work += 8 * len(_RATES) * centred.size
    moments = (weights * (np.expm1(rates * centred) - rates * centred)).sum(axis=1, keepdims=True)
    proxy = (2 * np.log1p(moments) / rates**2).max(axis=(0, 1))
    return np.maximum(proxy, (weights * centred**2).sum(axis=0))
