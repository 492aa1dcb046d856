"""Equality, sizes of classes, divergences and Lipschitz constants over a batch."""

from __future__ import annotations

import itertools
import math
from functools import lru_cache

import numpy as np

from radproof.models.batched.arithmetic import Closure
from radproof.models.batched.binders import inside
from radproof.models.batched.scope import Scope, TooLarge, evaluates
from radproof.models.batched.sets import identities, salt, signature, sites
from radproof.models.batched.values import (
    TOLERANCE,
    Array,
    Function,
    Law,
    Value,
    Vector,
    axis,
    contract,
    distance,
    lifted,
    placed,
    stacked,
)
from radproof.models.order import counted_sequence, opened
from radproof.models.shaped import CURVED
from radproof.terms import Term, build as b, carrier, envelope, factors, space_of

_APART = 1e-9
_MOST_COVERED = 10


@evaluates("eq")
def _equal(t: Term, scope: Scope) -> Value:
    x, y = map(scope, t.args)
    if isinstance(x, Function):
        x, y = (signature(f, lambda: sites(space_of(t.args[0]).args[0], scope)) for f in (x, y))
    return TOLERANCE - distance(x, y)


def _distinct(names: Array) -> Array:
    return 1.0 + (np.diff(np.sort(names, axis=0), axis=0) > _APART).sum(axis=0)


def _members(t: Term, members: Term, scope: Scope) -> tuple[Value, Array, Array]:
    """The members along a new axis, the positions on it, and the mask."""
    family = scope(members)
    scope.reserve(t, family.size)
    at = axis(family.size, scope.ndim)
    return family.pick(at), at, family.keep and family.keep(at)


def _entries(sequences: Closure, at: Array) -> tuple[Array, Array]:
    """The entries of sequences along one more axis, and the share of the indices that each stands for."""
    scope = sequences.scope.bind(Term("label", (), "members"), at, at.shape)
    inner, shares, _ = inside(sequences.term, scope)
    values = lifted(
        signature(inner(opened(sequences.term)[1]), lambda: sites(sequences.term, scope)), inner.ndim
    )
    scope.run.work += 8 * values.size
    return values, placed(np.full(len(values), 1 / len(values)), scope.ndim) if shares is None else shares


@evaluates("card")
def _card(t: Term, scope: Scope) -> Value:
    members, at, keep = _members(t, t.args[0], scope)
    if counted_sequence(t) is None:
        names = lifted(identities(t.args[0], members, scope), at.ndim)
    else:
        values, shares = _entries(members, at)
        names = contract(placed(salt(len(shares)), at.ndim) * (shares > 0), values)
    scope.run.work += 10 * names.size
    if keep is None:
        return _distinct(names)
    # The members that are masked out count as one more, or as none.
    return _distinct(np.where(keep, names, 1e18)) - ~lifted(keep, at.ndim).all(axis=0)


@lru_cache(maxsize=64)
def _subsets(count: int, size: int) -> Array:
    """A row for each subset: salt at its points, and 0 elsewhere."""
    chosen = np.array(list(itertools.combinations(range(count), size)))
    table = np.zeros((len(chosen), count))
    np.put_along_axis(table, chosen, salt(size), axis=1)
    return table


def _most_patterns(t: Term, scope: Scope, size: int) -> Array:
    functions, at, keep = _members(t, t.args[0], scope)
    points = sites(envelope(t.args[0]).args[0], scope)
    size = min(size, points.size)
    scope.reserve(t, len(at) * max(math.comb(points.size, size), points.size) * 4)
    where = axis(points.size, at.ndim)
    labels = signature(functions.at(points.pick(where)), lambda: points) + 0 * where
    names = np.moveaxis(np.tensordot(_subsets(points.size, size), labels, axes=1), 0, 1)
    if keep is not None:
        keep = lifted(keep, at.ndim)[:, None]
        names = np.where(keep, names, np.where(keep, names, np.inf).min(axis=0))
    scope.run.work += 10 * names.size
    return _distinct(names).max(axis=0)


@evaluates("growth")
def _growth(t: Term, scope: Scope) -> Value:
    return _most_patterns(t, scope, scope.size(t.args[1]))


@evaluates("vc")
def _vc(t: Term, scope: Scope) -> Value:
    dimension = np.zeros(1)
    for size in range(1, scope(t.args[0]).size.bit_length()):
        shattered = _most_patterns(t, scope, size) >= 2**size
        if not shattered.any():
            break
        dimension = dimension + shattered
    return dimension


@evaluates("covering")
def _covering(t: Term, scope: Scope) -> Value:
    sequences, at, keep = _members(t, t.args[0], scope)
    if keep is not None or len(at) > _MOST_COVERED:
        raise TooLarge
    scope.reserve(t, len(at) << len(at))
    (values, shares), radius = _entries(sequences, at), scope(t.args[1])
    values = values + 0 * at
    gaps, shares = np.abs(values[:, :, None] - values[:, None]), shares[:, None]
    if t.data == "oo":
        apart = (gaps * (shares > 0)).max(axis=0)
    else:
        apart = (gaps**t.data * shares).sum(axis=0) ** (1 / t.data)
    centres = np.indices([2] * len(at)).reshape(len(at), -1).T
    covers = (np.tensordot(centres.astype(float), apart <= radius + TOLERANCE, axes=1) > 0).all(axis=1)
    fewest = np.where(covers, placed(centres.sum(axis=1), scope.ndim), np.inf).min(axis=0)
    return np.where(radius >= 0, fewest, np.nan)


def masses(t: Term, scope: Scope, first: Law, second: Law) -> tuple[Array, Array, Array]:
    """For each atom of the first law: its weight, and the mass that each law gives to its point."""
    at, space = axis(first.size, scope.ndim), carrier(t.args[0])
    names = identities(space, first.pick(at), scope)

    def mass(law: Law) -> Array:
        others = axis(law.size, at.ndim)
        same = np.abs(identities(space, law.pick(others), scope) - names) < _APART
        return (law.weight(others) * same).sum(axis=0)

    return first.weight(at), mass(first), mass(second)


@evaluates("kl")
def _divergence(t: Term, scope: Scope) -> Value:
    posterior, prior = map(scope, t.args)
    scope.reserve(t, posterior.size * prior.size)
    scope.run.work += 4 * scope.entries(t, posterior.size * prior.size)
    weights, own, other = masses(t, scope, posterior, prior)
    total = np.where(weights > 0, weights * np.log(own / other), 0).sum(axis=0)
    return np.where(np.isinf(total), np.nan, np.maximum(total, 0))


@evaluates("lipschitz")
def _lipschitz(t: Term, scope: Scope) -> Value:
    function, constant = map(scope, t.args)
    domain = space_of(t.args[0]).args[0]
    points, lasts = sites(domain, scope), sites(factors(domain)[-1], scope)
    scope.reserve(t, points.size * lasts.size)
    point, y = points.pick(axis(points.size, scope.ndim)), lasts.pick(axis(lasts.size, scope.ndim + 1))
    x, other = (point[-1], (*point[:-1], y)) if domain.op == "product" else (point, y)
    return (constant * _apart(x, y) - _apart(function.at(point), function.at(other))).min(
        axis=(0, 1)
    ) + TOLERANCE


def _apart(x: Value, y: Value) -> Array:
    return np.linalg.norm(x.array - y.array, axis=-1) if type(x) is Vector else np.abs(x - y)


@evaluates("shaped")
def _shaped(t: Term, scope: Scope) -> Value:
    function, *modulus = map(scope, t.args)
    *others, last = factors(space_of(t.args[0]).args[0])
    heads, ndim = sites(b.product(*others) if others else b.indices(1), scope), scope.ndim
    knots, (lo, hi) = sites(last, scope), map(scope, last.args)
    xs = list(np.sort(knots.pick(axis(knots.size, 1)), axis=0))
    before = np.where(np.isinf(lo), xs[0] - 1 - abs(xs[0]), (lo + xs[0]) / 2)
    xs = stacked([before, *xs, np.where(np.isinf(hi), xs[-1] + 1 + abs(xs[-1]), (hi + xs[-1]) / 2)])
    scope.reserve(t, heads.size * len(xs) ** (3 if t.data in CURVED else 2))
    head = heads.pick(axis(heads.size, ndim))
    head = head if len(others) > 1 else (head,)
    x, y, z = (placed(xs, ndim + k) for k in (1, 2, 3))
    u, v, w = (lifted(function.at((*head, p) if others else p), ndim + 4) for p in (x, y, z))
    way = -1 if t.data in ("decreasing", "concave") else 1
    if modulus:
        constant, exponent = modulus
        slack = constant * np.abs(x - y) ** exponent * (exponent <= 1) - np.abs(u - v)
    elif t.data in CURVED:
        slack = np.where((x < y) & (y < z), way * ((z - y) * u + (y - x) * w - (z - x) * v) / (z - x), 0)
    else:
        slack = np.where(x < y, way * (v - u), 0)
    return slack.min(axis=(0, 1, 2, 3)) + TOLERANCE
