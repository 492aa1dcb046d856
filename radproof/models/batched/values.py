"""Values over a batch. A number is an array of floats, and a point of a Space an array of integers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

Array = Any
Value = Any
# Floats this close count as equal, since a sum of a few thousand terms is off by less.
TOLERANCE = 1e-11
_WORTH_A_MATMUL = 2048


@dataclass(slots=True)
class Vector:
    """Its coordinates lie along one more axis, to the right of the batch."""

    array: Array


@dataclass(slots=True)
class Family:
    """Finitely many members of a set, picked by an array of positions. `keep` masks out non-members."""

    size: int
    pick: Callable[[Array], Value]
    ndim: int = 1
    keep: Callable[[Array], Array] | None = None


@dataclass(slots=True)
class Law:
    size: int
    pick: Callable[[Array], Value]
    weight: Callable[[Array], Array]
    ndim: int = 1


class Function:
    """`ndim` counts the axes that its values may use, apart from its argument's."""

    ndim: int

    def at(self, point: Value) -> Value:
        raise NotImplementedError


@dataclass(slots=True)
class Computed(Function):
    apply: Callable[[Value], Value]
    ndim: int

    def at(self, point: Value) -> Value:
        return self.apply(point)


def rank(value: Value) -> int:
    if type(value) is Vector:
        return int(value.array.ndim) - 1
    return max(map(rank, value)) if type(value) is tuple else int(value.ndim)


@cache
def axis(size: int, ndim: int) -> Array:
    """Positions along a new axis, to the left of `ndim` others."""
    return np.arange(size).reshape(size, *[1] * ndim)


def lifted(array: Array, ndim: int) -> Array:
    return array if array.ndim == ndim else array.reshape((1,) * (ndim - array.ndim) + array.shape)


def placed(array: Array, ndim: int) -> Array:
    """An array with its first axis moved out to the left of `ndim` others."""
    return array.reshape(array.shape[:1] + (1,) * (ndim + 1 - array.ndim) + array.shape[1:])


def mapped(function: Callable[[Array], Array], value: Value) -> Value:
    """Apply to each array of a point a function that leaves trailing axes alone."""
    if type(value) is tuple:
        return tuple(mapped(function, part) for part in value)
    return Vector(function(value.array)) if type(value) is Vector else function(value)


def rows(table: Value, positions: Array) -> Value:
    """From arrays of shape (rows, batch), the rows at these positions."""

    def take(array: Array) -> Array:
        if positions.ndim == 0 or positions.shape[-1] == 1:
            return array.take(positions[..., 0] if positions.ndim else positions, axis=0)
        width = array.shape[1]
        flat = positions * width + np.arange(width) if width > 1 else positions
        return array.reshape(-1, *array.shape[2:]).take(flat, axis=0)

    return mapped(take, table)


def listed(table: Value) -> Family:
    """The family of the rows of arrays of shape (rows, batch)."""
    first = table
    while type(first) is tuple:
        first = first[0]
    return Family(len(first.array if type(first) is Vector else first), lambda at: rows(table, at))


def along(stack: Array, positions: Array) -> Array:
    """The entries of the first axis at these positions, with the other axes broadcast."""
    ndim = max(stack.ndim - 1, positions.ndim)
    return np.take_along_axis(placed(stack, ndim), lifted(positions, ndim + 1), axis=0)[0]


def stacked(parts: Sequence[Array]) -> Array:
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, parts)))


def choose(mask: Array, first: Value, second: Value) -> Value:
    if type(first) is tuple:
        return tuple(choose(mask, x, y) for x, y in zip(first, second, strict=True))
    if type(first) is Vector:
        return Vector(np.where(mask[..., None], first.array, second.array))
    if isinstance(first, Function):
        ndim = max(mask.ndim, first.ndim, second.ndim)
        return Computed(lambda x: choose(mask, first.at(x), second.at(x)), ndim)
    return np.where(mask, first, second)


def contract(weights: Array, values: Value) -> Value:
    """The sum over the first axis of the weights, times values that have no more axes than they."""
    if type(values) is Vector:
        return Vector(contract(weights[..., None], values.array))
    values = lifted(values, weights.ndim)
    if len(values) == 1:
        return weights.sum(axis=0) * values[0]
    if len(weights) == 1:
        return weights[0] * values.sum(axis=0)
    ours, theirs = weights.shape[1:], values.shape[1:]
    if weights.size * values.size < _WORTH_A_MATMUL or any(
        a > 1 < c for a, c in zip(ours, theirs, strict=True)
    ):
        return np.einsum("i...,i...->...", weights, values)
    # The larger factor goes innermost in memory, so that later loops over the result are long.
    outer, inner = (weights, values) if weights.size < values.size else (values, weights)
    product = outer.reshape(len(outer), -1).T @ inner.reshape(len(inner), -1)
    count = len(ours)
    order = [k + side for k in range(count) for side in (0, count)]
    paired = product.reshape(outer.shape[1:] + inner.shape[1:]).transpose(order)
    return paired.reshape([max(pair) for pair in zip(ours, theirs, strict=True)])


def distance(x: Value, y: Value) -> Array:
    if type(x) is tuple:
        return sum(map(distance, x, y))
    return np.abs(x.array - y.array).sum(axis=-1) if type(x) is Vector else np.abs(x - y)


@dataclass(slots=True)
class Axis:
    """An argument of a table: the points that have rows, and how any other point finds its row."""

    points: Family
    locate: Callable[[Value], Array]
    # For numbers: the points as an array of shape (rows, batch), and a mask of what is outside the set.
    knots: Array = None
    outside: Callable[[Array], Array] | None = None


def nearest(points: Family) -> Axis:
    def locate(x: Value) -> Array:
        return distance(points.pick(axis(points.size, max(rank(x), points.ndim))), x).argmin(axis=0)

    return Axis(points, locate)


def nearest_axis(table: Value, outside: Callable[[Array], Array] | None = None) -> Axis:
    return replace(nearest(listed(table)), knots=None if type(table) is Vector else table, outside=outside)


def counting_axis(size: int, first: int | None = None) -> Axis:
    """The points of a Space, or the numbers from `first` on."""
    if first is None:
        return Axis(Family(size, lambda at: at), lambda x: x)

    def locate(x: Array) -> Array:
        return np.clip(np.nan_to_num(x) - first, 0, size - 1).astype(np.intp)

    return Axis(Family(size, lambda at: at + float(first)), locate, None, lambda x: locate(x) + first != x)


def digits(position: Array, sizes: Sequence[int]) -> list[Array]:
    """A position in a product as one in each factor; the last changes fastest."""
    return [position // math.prod(sizes[k + 1 :]) % size for k, size in enumerate(sizes)]


def product_axis(parts: Sequence[Axis]) -> Axis:
    sizes = [part.points.size for part in parts]

    def pick(at: Array) -> Value:
        return tuple(part.points.pick(k) for part, k in zip(parts, digits(at, sizes), strict=True))

    def locate(point: Value) -> Array:
        position = parts[0].locate(point[0])
        for part, x in zip(parts[1:], point[1:], strict=True):
            position = position * part.points.size + part.locate(x)
        return position

    return Axis(Family(math.prod(sizes), pick), locate)


def sequence_axis(entry: Axis, length: int) -> Axis:
    base = entry.points.size

    def pick(at: Array) -> Value:
        def point(i: Array) -> Value:
            return entry.points.pick(at // base ** np.clip(length - i, 0, length).astype(np.intp) % base)

        return Computed(point, at.ndim)

    def locate(sequence: Function) -> Array:
        index = axis(length, max(sequence.ndim, 1))
        return (entry.locate(sequence.at(index + 1.0)) * base ** (length - 1 - index)).sum(axis=0)

    return Axis(Family(base**length, pick), locate)


@dataclass(slots=True)
class Table(Function):
    """Member `member` of a stack of tables, whose `values` have a row for each member and grid point."""

    axes: Sequence[Axis]
    values: Value
    continuous: bool
    member: Array
    rays: bool = False

    @property
    def ndim(self) -> int:  # type: ignore[override]
        return max(int(self.member.ndim), 1)

    def at(self, point: Value) -> Value:
        *head, last = parts = point if len(self.axes) > 1 else (point,)
        position, final = self.member, self.axes[-1]
        for part, x in zip(self.axes, head, strict=False):
            position = position * part.points.size + part.locate(x)
        position = position * final.points.size
        if self.continuous and final.knots is not None and len(final.knots) > 1:
            left = sum((last >= knot for knot in final.knots[1:-1]), np.zeros(1, np.intp))
            lo, hi = rows(final.knots, left), rows(final.knots, left + 1)
            start, end = rows(self.values, position + left), rows(self.values, position + left + 1)
            share = (last - lo) / (hi - lo + 1e-300)
            value = start + (end - start) * (
                np.where(lo < hi, share, 0) if self.rays else np.clip(share, 0, 1)
            )
        else:
            value = rows(self.values, position + final.locate(last))
        for part, x in zip(self.axes, parts, strict=True):
            if part.outside is not None and type(value) is np.ndarray and value.dtype.kind == "f":
                value = np.where(part.outside(x), np.nan, value)
        return value
