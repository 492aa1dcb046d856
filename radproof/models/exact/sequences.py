"""The values of a sample, one for each way to fill its cells, for the exact evaluator."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

from flint import arb, fmpq, fmpz

from radproof.models.exact.sets import Listed
from radproof.models.model import Law, Runs, Table, Value, exact_key, key
from radproof.models.numbers import Number, Span, Undecided

# A count vector, as (which point, how often) for the points that occur.
Counts = tuple[tuple[int, int], ...]
# Past this, the partitions are bounded by the count vectors, and not counted.
MOST_TO_COUNT = 100_000
# What an enclosed weight costs, in steps, and how many parts of 1 it counts in: more than a float can.
STEPS_TO_ENCLOSE, _UNIT = 40, fmpz(2) ** 1_100


def count_of(points: int, cuts: Sequence[int]) -> int:
    """How many sequences `fillings` gives."""
    return math.prod(math.comb(end - start + points - 1, end - start) for start, end in _cells(cuts))


def steps_to_weigh(bits: int) -> int:
    """What it costs to build a sequence with a weight of this many bits, in steps of the evaluator."""
    return 4 + bits // 150 + bits * bits // 10_000_000


def _cells(cuts: Sequence[int]) -> Iterator[tuple[int, int]]:
    return itertools.pairwise((0, *cuts))


def _count_vectors(size: int, points: int, first: int = 0) -> Iterator[Counts]:
    if size == 0:
        yield ()
        return
    for point in range(first, points - 1):
        for count in range(size, 0, -1):
            for rest in _count_vectors(size - count, points, point + 1):
                yield ((point, count), *rest)
    if first < points:
        yield ((points - 1, size),)


def partitions(size: int, parts: int, largest: int | None = None) -> Iterator[tuple[int, ...]]:
    """The ways to write `size` as at most `parts` positive numbers, largest first."""
    if size == 0:
        yield ()
    elif parts:
        for first in range(min(size, largest or size), (size - 1) // parts, -1):
            for rest in partitions(size - first, parts - 1, first):
                yield (first, *rest)


@lru_cache(maxsize=1 << 12)
def count_of_partitions(size: int, parts: int) -> int:
    if size * parts > MOST_TO_COUNT:
        return count_of(parts, [size])
    ways = [1] + [0] * size
    for part in range(1, min(parts, size) + 1):
        for total in range(part, size + 1):
            ways[total] += ways[total - part]
    return ways[size]


def rearrangements(counts: Sequence[int], points: int) -> int:
    """How many count vectors on `points` points are permutations of these positive counts."""
    return math.perm(points, len(counts)) // math.prod(map(math.factorial, Counter(counts).values()))


def _runs(points: Sequence[Value], counts: Iterable[tuple[int, int]]) -> Runs:
    chosen, sizes = zip(*counts, strict=True)
    return Runs([points[j] for j in chosen], list(itertools.accumulate(sizes)))


def fillings(points: Sequence[Value], cuts: Sequence[int]) -> Iterator[Runs]:
    """Each sequence of these points, up to order within the cells that end at `cuts`."""
    for cells in itertools.product(*(_count_vectors(b - a, len(points)) for a, b in _cells(cuts))):
        yield _runs(points, itertools.chain(*cells))


def draws(
    law: Law, cuts: Sequence[int], symmetric: bool, enclosed: bool = False
) -> tuple[Iterator[tuple[Runs, Number]], Number]:
    """The fillings with whole-number weights, and the factor that makes those probabilities.

    If `symmetric`, there is one cell, and count vectors that are permutations of each other come once.
    A weight that is `enclosed` takes the same time however long the sample is.
    """
    points, weights = zip(*law.atoms, strict=True)
    common = math.lcm(*(int(weight.q) for weight in weights))
    scaled = [(weight * common).p for weight in weights]

    chances = [arb(weight) for weight in weights]

    def finished(weight: Number) -> Number:
        if not enclosed:
            return fmpq(weight)
        shifted = weight * _UNIT
        return Span(fmpq(_integer(shifted.lower().floor())), fmpq(_integer(shifted.upper().ceil())))

    def weighted(counts: Counts) -> tuple[Counts, Number]:
        if enclosed:
            ways = arb.fac_ui(sum(count for _, count in counts))
            return counts, math.prod(
                (chances[j] ** count / arb.fac_ui(count) for j, count in counts), start=ways
            )
        weight, placed = fmpz(1), 0
        for point, count in counts:
            placed += count
            weight *= fmpz.bin_uiui(placed, count) * scaled[point] ** count
        return counts, weight

    def sequences() -> Iterator[tuple[Runs, Number]]:
        if symmetric:
            for counts in partitions(cuts[-1], len(points)):
                vector, weight = weighted(tuple(enumerate(counts)))
                yield _runs(points, vector), finished(weight * rearrangements(counts, len(points)))
            return
        # The first cell is not held in memory: alone, it may have millions of count vectors.
        firsts, *others = (map(weighted, _count_vectors(b - a, len(points))) for a, b in _cells(cuts))
        options = [list(other) for other in others]
        for first in firsts:
            for cells in itertools.product(*options):
                vectors, factors = zip(first, *cells, strict=True)
                yield _runs(points, itertools.chain(*vectors)), finished(math.prod(factors))

    return sequences(), fmpq(1, _UNIT if enclosed else fmpz(common) ** cuts[-1])


def _integer(ball: Number) -> Number:
    if (found := ball.unique_fmpz()) is None:
        raise Undecided
    return found


def is_symmetric(law: Law, values: Iterable[Value]) -> bool:
    """Whether every permutation of the law's atoms leaves it and all these values as they are.

    A term can only compare points of a Space for equality, so it is then unchanged too. A swap and a
    cycle generate all permutations.
    """
    names = [point[0] if type(point) is tuple else point for point, _ in law.atoms]
    if len(names) < 2 or any(type(name) is not str for name in names) or len(set(names)) < len(names):
        return False
    swap = {names[0]: names[1], names[1]: names[0]}
    cycle = dict(zip(names, [*names[1:], names[0]], strict=True))
    forms = [_form(value) for value in (law, *values)]
    return None not in forms and all(_renamed(form, move) == form for form in forms for move in (swap, cycle))


def _form(value: Value) -> Hashable | None:
    if isinstance(value, Listed):
        members = frozenset(map(_form, value.members))
        return None if None in members else members
    if type(value) is Table and not value.complete:
        return None
    return None if exact_key(value) is None else key(value)


def _renamed(form: Hashable, move: dict[str, str]) -> Hashable:
    if isinstance(form, str):
        return move.get(form, form)
    if isinstance(form, tuple | frozenset):
        return type(form)(_renamed(part, move) for part in form)
    return form
