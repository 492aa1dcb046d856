"""Sums, series, integrals, products and recursions over a batch. Series and integrals are approximate."""

from __future__ import annotations

import numpy as np

from radproof.models.batched.scope import STEP, Scope, TooLarge, evaluates
from radproof.models.batched.values import Array, Value, axis, choose, lifted, placed
from radproof.models.order import opened
from radproof.terms import Term, is_continuum

_QUADRATURE, _MOST_STEPS = 64, 2_000
# A series is its first terms, and then blocks of growing length that each count as their middle term.
_EDGES = np.concatenate([np.arange(64), np.rint(np.geomspace(64, 1e9, 200))])
# What the farthest part of a series or an integral may add to it, if it is taken to converge.
_NEGLIGIBLE = 1e-5


def _nodes(t: Term, scope: Scope) -> tuple[Array, Array]:
    """The points of a range along a new axis, and their weights."""
    (lo, hi), (from_afar, to_afar) = map(scope, t.domain.args), (x.op == "infinity" for x in t.domain.args)
    if not is_continuum(t.domain):
        if to_afar:
            return lo + placed((_EDGES[:-1] + _EDGES[1:]) // 2, scope.ndim), placed(
                np.diff(_EDGES), scope.ndim
            )
        count = int(np.clip(np.nan_to_num(np.max(hi - lo + 1)), 1, 1e12))
        scope.reserve(t, count)
        points = lo + axis(count, scope.ndim)
        return np.minimum(points, np.maximum(hi, lo)), np.where(np.isnan(hi - lo), np.nan, points <= hi)
    if not from_afar and not to_afar:
        length = np.where(lo <= hi, hi - lo, np.nan)
        points = lo + length * (axis(_QUADRATURE, scope.ndim) + 0.5) / _QUADRATURE
        return points, length / _QUADRATURE + 0 * points
    edges = np.concatenate([[0], np.geomspace(1e-3, 1e7, 4 * _QUADRATURE)])
    far, widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
    if from_afar and to_afar:
        far, widths = np.outer(far, [1, -1]).ravel(), widths.repeat(2)
    far = placed(far, scope.ndim)
    return (hi - far if not to_afar else far if from_afar else lo + far), placed(widths, scope.ndim)


@evaluates("sum", "prod")
def _over_range(t: Term, scope: Scope) -> Value:
    (points, weights), (variable, body) = _nodes(t, scope), opened(t)
    scope.reserve(t, len(points))
    values = lifted(scope.bind(variable, points, points.shape)(body), scope.ndim + 1)
    if t.op == "prod":
        return np.where(weights == 0, 1, values * weights).prod(axis=0)
    terms = np.where(weights == 0, 0, values * weights)
    if all(end.op != "infinity" for end in t.domain.args):
        return terms.sum(axis=0)
    sizes = np.abs(terms)
    return np.where(sizes[-8:].sum(axis=0) <= _NEGLIGIBLE * sizes.sum(axis=0), terms.sum(axis=0), np.nan)


@evaluates("iterate")
def _iterate(t: Term, scope: Scope) -> Value:
    value, step, count = map(scope, t.args)
    steps = int(np.clip(np.nan_to_num(np.max(count)), 0, 1e12))
    # A step's arrays are made anew each time, and a table of vectors compares each with all its rows.
    work = steps * (8 * STEP + 20 * scope.entries(t, scope.run.dimension**2))
    if steps > _MOST_STEPS or scope.run.work + work > scope.run.most_work:
        raise TooLarge(scope.entries(t, steps)) if steps <= _MOST_STEPS else TooLarge
    scope.run.work += work
    scope.run.steps += steps * scope.entries(t, 1) / scope.run.batch.size
    for k in range(1, steps + 1):
        after = step.at(np.float64(k)).at(value)
        value = after if np.all(count >= k) else choose(count >= k, after, value)
    return np.where(count >= 0, value, np.nan) if np.any(count < 0) and type(value) is np.ndarray else value


@evaluates("exists_absolutely")
def _exists(t: Term, scope: Scope) -> Value:
    return np.where(np.isfinite(scope(t.args[0])), 1.0, np.nan)
