"""Count vectors as arrays.

A layout cuts the indices of some paired samples into cells, on each of which all of them are constant.
A new sample refines it: each cell is shared out among the atoms of the sample's law, in every way.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from radproof.models.batched.values import Array, Function, Value, along, lifted, placed
from radproof.models.exact import sequences
from radproof.terms import Term

T = TypeVar("T")
_MOST_CACHED = 10_000_000
_CACHE: dict[Hashable, tuple[object, int]] = {}
# A sum of n signs passes this many times sqrt(n) with probability below 1e-12.
_DEVIATIONS = 7.5


@dataclass
class Layout:
    """`counts` and each of `atoms` have the cells first, then the axes of the outcomes, then the batch.

    Layouts with one `key` have the same counts. A simulated one has no key.
    """

    size: int
    counts: Array
    atoms: dict[Term, Array]
    key: Hashable | None

    @cached_property
    def shares(self) -> Array:
        return self.counts / self.size

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return np.broadcast_shapes(*(array.shape[1:] for array in (self.counts, *self.atoms.values())))


def root(runs: tuple[int, ...]) -> Layout:
    """Cells of these lengths."""
    return Layout(sum(runs), np.array(runs)[:, None], {}, runs)


@dataclass
class Sample(Function):
    variable: Term
    pick: Callable[[Array], Value]
    layout: Layout
    ndim: int

    def at(self, point: Value) -> Value:
        atoms = self.layout.atoms[self.variable]
        if type(point) is Cell:
            return self.pick(placed(point.layout.atoms[self.variable], point.ndim - 1))
        ndim = max(point.ndim, self.layout.counts.ndim - 1)
        if len(atoms) == self.layout.size and self.layout.counts.max() == 1:
            cell = np.nan_to_num(point).astype(np.intp) - 1
        else:
            cell = (placed(self.layout.counts.cumsum(axis=0), ndim) < point).sum(axis=0)
        return self.pick(along(atoms, np.clip(cell, 0, len(atoms) - 1)))


@dataclass
class Cell:
    """An anonymous index: every cell of a layout, along the leftmost of `ndim` axes."""

    layout: Layout
    ndim: int


def _cached(key: Hashable, build: Callable[[], T], entries: int) -> T:
    if key not in _CACHE:
        if entries + sum(size for _, size in _CACHE.values()) > _MOST_CACHED:
            _CACHE.clear()
        _CACHE[key] = (build(), entries)
    return _CACHE[key][0]  # type: ignore[return-value]


@cache
def _log_factorials(bits: int) -> Array:
    return np.array([math.lgamma(k + 1) for k in range(1 << bits)])


def _log_factorial(counts: Array) -> Array:
    return _log_factorials(int(np.max(counts)).bit_length())[counts]


def _ranges(lengths: Array) -> tuple[Array, Array]:
    """0, 1, ... up to each length in turn, and which length each came from."""
    source = np.repeat(np.arange(len(lengths)), lengths)
    return source, np.arange(len(source)) - (np.cumsum(lengths) - lengths)[source]


def compositions(totals: Array, parts: int) -> Array:
    """For each total in turn, a row for each way to share it among the parts."""
    columns: list[Array] = []
    left = totals
    for _ in range(parts - 1):
        source, taken = _ranges(left + 1)
        columns, left = [*(column[source] for column in columns), taken], left[source] - taken
    return np.stack([*columns, left], axis=1)


def _partitions(size: int, parts: int) -> tuple[Array, Array]:
    """The decreasing count vectors, and the logarithm of the number of rearrangements of each."""
    columns: list[Array] = []
    left = last = np.array([size])
    repeats, log_ways = np.zeros(1), np.full(1, math.lgamma(parts + 1))
    for slots in range(parts, 0, -1):
        least = -(-left // slots)
        source, step = _ranges(np.minimum(left, last) - least + 1)
        taken = least[source] + step
        repeats = np.where(taken == last[source], repeats[source], 0) + 1
        columns, left, last = [*(column[source] for column in columns), taken], left[source] - taken, taken
        log_ways = log_ways[source] - np.log(repeats)
    return np.array(columns)[:, :, None], log_ways[:, None]


def _ways(counts: Array, atoms: int) -> Array:
    return np.exp(_log_factorial(counts + atoms - 1) - _log_factorial(counts) - math.lgamma(atoms))


def outcomes_of(layout: Layout, atoms: int, held: int = -1) -> int:
    """The length of the axis that a refinement needs."""

    def count() -> int:
        with np.errstate(over="ignore"):
            ways = float(_ways(layout.counts, atoms).prod(axis=0).max())
        return round(min(ways / atoms if held >= 0 else ways, 1e18))

    return _cached((layout.key, atoms, held, "outcomes"), count, 0)


class Refinement(NamedTuple):
    """Arrays over (new outcome, old outcome), with the new cells or the law's atoms first."""

    parents: Array
    atoms: Array
    counts: Array
    totals: Array
    log_ways: Array
    key: Hashable


def refinement(layout: Layout, atoms: int, symmetric: bool, held: int) -> Refinement:
    """If `symmetric`, there is one cell, and count vectors that are permutations of each other come once."""
    counts = layout.counts.reshape(len(layout.counts), -1)
    length = (
        sequences.count_of_partitions(layout.size, atoms) if symmetric else outcomes_of(layout, atoms, held)
    )
    entries = length * counts.size * (2 * atoms + 1)
    key = (layout.key, atoms, symmetric, held)
    return _cached(key, lambda: Refinement(*_refined(counts, atoms, length, symmetric, held), key), entries)


def _refined(
    counts: Array, atoms: int, length: int, symmetric: bool, held: int
) -> tuple[Array, Array, Array, Array, Array]:
    # Old outcomes have different numbers of new ones, so the axis is padded with repeats of weight 0.
    rest = np.arange(length)[:, None]
    parents, chosen, sizes = list[int](), list[Array](), list[Array]()
    totals, log_ways = np.zeros((atoms, 1, 1)), np.zeros((1, 1))
    for cell, row in enumerate(counts):
        if not symmetric and (row == 1).all():
            rest, atom = np.divmod(rest, 1 if cell == held else atoms)
            totals = totals + (atom == np.arange(atoms)[:, None, None])
            parents, chosen, sizes = [*parents, cell], [*chosen, atom], [*sizes, row[None, :1]]
            continue
        if symmetric:
            shared, log_ways = _partitions(int(row[0]), atoms)
            rest = rest * 0
        else:
            values, which = np.unique(row, return_inverse=True)
            ways = np.rint(_ways(values, atoms)).astype(np.intp)
            rest, digit = np.divmod(rest, ways[which])
            shared = compositions(values, atoms).T[:, (np.cumsum(ways) - ways)[which] + digit]
        totals = totals + shared
        log_ways = log_ways + _log_factorial(row) - _log_factorial(shared).sum(axis=0)
        if row.min() == row.max() < atoms:
            # A short cell lists its points, which takes fewer cells than counting every atom.
            ends = shared.cumsum(axis=0)
            chosen += [(ends <= k).sum(axis=0) for k in range(row[0])]
            sizes += [np.ones((1, 1), np.intp)] * int(row[0])
        else:
            chosen += [np.full((1, 1), atom) for atom in range(atoms)]
            sizes += list(shared)
        parents += [cell] * (len(chosen) - len(parents))
    totals = np.broadcast_to(totals, (atoms, length, totals.shape[2]))
    stack = (np.stack(np.broadcast_arrays(*parts)) for parts in (chosen, sizes))
    return np.array(parents), next(stack), next(stack), totals, np.where(rest == 0, log_ways, -np.inf)


def spread(array: Array, layout: Layout, ndim: int) -> Array:
    """An array of a refinement, with its new outcome to the left of `ndim` axes."""
    old = lifted(layout.counts[0], ndim).shape if array.shape[-1] > 1 else (1,) * ndim
    return array.reshape(array.shape[:-1] + old)


def refined(layout: Layout, parts: Refinement, sample: Term, ndim: int) -> Layout:
    atoms = {other: array[parts.parents] for other, array in layout.atoms.items()}
    atoms[sample] = spread(parts.atoms, layout, ndim)
    counts = spread(parts.counts, layout, ndim)
    return Layout(layout.size, counts, atoms, (parts.key, counts.shape))


# ---- signs that are seen only through their sum on each cell ----


class Lattice(NamedTuple):
    """The sums of signs that the cells may have. `sums` holds each of `sizes` under every choice of signs."""

    shares: Array
    sizes: Array
    reach: tuple[int, ...]


def _reach(layout: Layout, trim: bool) -> tuple[int, ...]:
    most = layout.counts.reshape(len(layout.counts), -1).max(axis=1)
    return tuple(min(int(n), math.ceil(_DEVIATIONS * math.sqrt(n))) if trim else int(n) for n in most)


def lattice_size(layout: Layout, trim: bool) -> int:
    """At least the number of its sums, and of the entries that the transform needs."""

    def count() -> int:
        cells, box = len(layout.counts), math.prod(r + 1 for r in _reach(layout, trim))
        return max(min(box, math.comb(layout.size + cells, cells)) << (cells - 1), box)

    return _cached((layout.key, trim, "sums"), count, 0)


def lattice(layout: Layout, trim: bool) -> Lattice:
    """With `trim`, sums too far out to matter to a Lipschitz function are left out."""

    def build() -> Lattice:
        reach, cells = _reach(layout, trim), len(layout.counts)
        total: Array = sum(np.indices([r + 1 for r in reach], sparse=True))
        sizes = np.array(np.nonzero((total <= layout.size) & ((layout.size - total) % 2 == 0)))
        signs = 1.0 - 2 * np.indices([2] * cells).reshape(cells, -1)
        return Lattice((signs[:, :, None] / layout.size * sizes[:, None]).reshape(cells, -1), sizes, reach)

    return _cached((layout.key, trim, "lattice"), build, lattice_size(layout, trim) * len(layout.counts))


def _folded_binomials(most: int, reach: int) -> Array:
    """The chance that n signs sum to s or -s, at [n, s]."""

    def build() -> Array:
        n = np.arange(most + 1)
        # A sum has the parity of n. Each chance is a ratio of the one before, from that of the least sum.
        s = n[:, None] % 2 + np.arange(0, reach + 1, 2)
        ratios = np.maximum(n[:, None] - s + 2, 0) / np.maximum(n[:, None] + s, 1)
        ways = _log_factorial(n) - _log_factorial(n // 2) - _log_factorial(n - n // 2)
        ratios[:, 0] = 2 * np.exp(ways - n * math.log(2))
        halves, table = np.cumprod(ratios, axis=1), np.zeros((most + 1, reach + 1))
        table[::2, ::2], table[1::2, 1::2] = halves[::2], halves[1::2, : (reach + 1) // 2]
        table[:, 0] /= 2
        return table

    return _cached((most, reach, "binomials"), build, most * reach)


def averaged(values: Array, sums: Lattice, layout: Layout) -> Array:
    """The mean over the signs for every outcome of the layout, from values on the lattice.

    The cells' sums are independent binomials, so the mean is one matrix product for each cell.
    """
    cells, others = len(sums.reach), values.shape[1:]
    counts = layout.counts.reshape(cells, -1)
    folded = np.moveaxis(values, 0, -1).reshape(-1, 1 << cells, sums.sizes.shape[1]).sum(axis=1)
    grid = np.zeros((len(folded), *(r + 1 for r in sums.reach)))
    grid[(slice(None), *sums.sizes)] = folded / (1 << cells)
    tables = [_folded_binomials(int(row.max()), r) for row, r in zip(counts, sums.reach, strict=True)]
    # Outcomes that agree on the cells so far share one row of the grid.
    grid, row_of = grid[:, None], np.zeros(counts.shape[1], np.intp)
    for table, row in zip(tables[:-1], counts, strict=False):
        product = table @ grid.reshape(*grid.shape[:3], -1)
        used, row_of = np.unique(row_of * len(table) + row, return_inverse=True)
        grid = product.reshape(len(grid), -1, *grid.shape[3:])[:, used]
    means = np.einsum("bos,os->ob", grid[:, row_of], tables[-1][counts[-1]])
    return along(means.reshape(-1, *others), np.arange(len(means)).reshape(layout.counts.shape[1:]))
