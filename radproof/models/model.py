"""A finite model: an exact value for each free variable.

| a variable for | its value |
| --- | --- |
| a number, a point of a Space, a vector, a tuple | `fmpq`, `str`, `Vector`, `tuple` |
| a Space, a space of vectors | a list of names, the dimension |
| a distribution | `Law` |
| a sample, or any function on `indices(m)` | `Runs` |
| any other map, a class | `Table`, a list of functions |
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flint import fmpq

from radproof.models import numbers as n
from radproof.models.numbers import Number, Undecided, Undefined
from radproof.terms import Term, carrier, envelope, factors, is_continuum, member_sort

Value = Any


class Vector(tuple[Number, ...]):
    def plus(self, other: Vector) -> Vector:
        return Vector(x + y for x, y in zip(self, other, strict=True))

    def times(self, factor: Number) -> Vector:
        return Vector(factor * x for x in self)


@dataclass(frozen=True, eq=False)
class Law:
    """Points and their weights. A weight may be 0, and a point may come twice."""

    rows: Sequence[tuple[Value, Number]]

    @cached_property
    def atoms(self) -> list[tuple[Value, Number]]:
        """The points of positive weight, each once where they can be told apart."""
        merged: dict[Hashable, tuple[Value, Number]] = {}
        for position, (point, weight) in enumerate(self.rows):
            if weight:
                name = exact_key(point) or position
                merged[name] = (point, weight + merged[name][1] if name in merged else weight)
        return list(merged.values())


class Runs:
    """A sequence, as runs of one point. `ends` holds the last index of each run, counted from 1."""

    __slots__ = ("ends", "points")

    def __init__(self, points: Sequence[Value], ends: Sequence[int] | None = None) -> None:
        self.points, self.ends = points, range(1, len(points) + 1) if ends is None else ends

    @classmethod
    def of(cls, points: Iterable[Value]) -> Runs:
        """The sequence, with equal neighbours as one run."""
        runs = [list(run) for _, run in itertools.groupby(points, key)]
        return cls([run[0] for run in runs], list(itertools.accumulate(map(len, runs))))

    def __len__(self) -> int:
        return self.ends[-1] if self.ends else 0

    def __iter__(self) -> Iterator[Value]:
        for point, start, end in zip(self.points, (0, *self.ends), self.ends, strict=False):
            yield from itertools.repeat(point, end - start)

    def replaced(self, position: int, point: Value) -> Runs:
        """The sequence with another point in the run that ends at this position."""
        return Runs(
            [point if end == position else x for x, end in zip(self.points, self.ends, strict=True)],
            self.ends,
        )

    def __call__(self, index: Number) -> Value:
        position = n.whole(index)
        if not 1 <= position <= self.ends[-1]:
            raise Undefined("has an index outside its sample")
        return self.points[bisect_left(self.ends, position)]


class Table:
    """A function, by its values at finitely many points.

    A `complete` table has a row for each point of its domain. Any other, off its rows, follows those whose
    other arguments are nearest. Along its last argument, a `continuous` table is linear between rows and
    constant beyond them; if that argument is a vector, it is McShane's extension, cut off at the rows' own
    extremes. A table that is not continuous takes the nearest row.
    Each of these stays in the codomain, and a continuous one keeps the rows' Lipschitz constant.
    With `rays`, a continuous table goes on along its first and last segments, and may leave the codomain.
    """

    def __init__(
        self,
        rows: Iterable[tuple[Value, Value]],
        continuous: bool = False,
        complete: bool = False,
        rays: bool = False,
    ) -> None:
        self.rows, self.continuous, self.complete = list(rows), continuous, complete
        self.rays = rays
        self.index = {key(point): value for point, value in self.rows}
        # The exact points at which it was applied, with its values there.
        self.asked: dict[Hashable, tuple[Value, Value]] = {}

    @classmethod
    def declared(cls, functions: Term, rows: Iterable[tuple[Value, Value]], rays: bool = False) -> Table:
        """The table as a member of a set of functions."""
        return cls(rows, is_continuous(functions), is_finite(envelope(functions).args[0]), rays)

    @cached_property
    def slices(self) -> list[tuple[tuple[Value, ...], list[tuple[Value, Value]]]]:
        """The rows, grouped by all but the last argument."""
        groups: dict[Hashable, tuple[tuple[Value, ...], list[tuple[Value, Value]]]] = {}
        # A fixed order, so that a tie between rows doesn't depend on how they were listed.
        for point, value in sorted(self.rows, key=lambda row: repr(key(row[0]))):
            *head, last = arguments(point)
            groups.setdefault(key(tuple(head)), (tuple(head), []))[1].append((last, value))
        return list(groups.values())

    def __call__(self, point: Value, check: Callable[[Value], None] | None = None) -> Value:
        """The value at a point. `check` is called on a point that is in no row."""
        name = exact_key(point)
        if name in self.asked:
            return self.asked[name][1]
        if name in self.index:
            value = self.index[name]
        else:
            if check is not None:
                check(point)
            value = self._extended(point)
        if name is not None:
            self.asked[name] = (point, value)
        return value

    def _extended(self, point: Value) -> Value:
        *head, last = arguments(point)
        try:
            rows = _nearest(self.slices, tuple(head))
            if not self.continuous:
                return _nearest(rows, last)
        except Undecided:
            if not n.is_number(self.rows[0][1]) or self.rays or _is_symbolic(point):
                raise
            return n.hull(value for _, value in self.rows)
        if type(last) is Vector:
            if _is_symbolic(last):
                raise Undecided
            return n.hull(value for _, value in rows)
        if self.rays and len(rows) > 1:
            return _interpolated(sorted(rows), last) + _rays(sorted(rows), last)
        return _interpolated(sorted(rows), last)


def is_continuous(functions: Term) -> bool:
    """Whether a table for one of these functions is continued by interpolation."""
    domain, codomain = envelope(functions).args
    last = factors(domain)[-1]
    return (last.op == "interval" or member_sort(last) == "vector") and is_continuum(codomain)


def is_finite(members: Term) -> bool:
    """Whether a set is finite in every finite model."""
    if members.op in ("image", "subset"):
        return is_finite(carrier(members.domain))
    if members.op in ("product", "union", "maps"):
        return all(map(is_finite, members.args))
    return members.op in ("finite", "indices") or (
        members.op == "var" and members.domain.op != "vector_spaces"
    )


def is_sequences(members: Term) -> bool:
    return members.op == "maps" and members.args[0].op == "indices"


def arguments(point: Value) -> tuple[Value, ...]:
    return point if type(point) is tuple else (point,)


def _distance(x: Value, y: Value) -> Number:
    if n.is_number(x):
        return n.absolute(x + -y)
    if isinstance(x, tuple | Runs):
        return sum(itertools.starmap(_distance, zip(x, y, strict=True)), n.ZERO)
    return n.ZERO if key(x) == key(y) else n.ONE


def _nearest(rows: Sequence[tuple[Value, Value]], point: Value) -> Value:
    best, nearest = rows[0][1], _distance(point, rows[0][0])
    for other, value in rows[1:]:
        distance = _distance(point, other)
        closer = n.below(distance, nearest)
        if closer is None:
            raise Undecided
        if closer:
            best, nearest = value, distance
    return best


def _interpolated(rows: list[tuple[Number, Number]], x: Number) -> Number:
    if type(x) is n.Span:
        inside = [value for knot, value in rows if x.lo <= knot <= x.hi]
        clipped = (min(max(end, rows[0][0]), rows[-1][0]) for end in (x.lo, x.hi))
        return n.hull([*inside, *(_interpolated(rows, end) for end in clipped)])
    if n.at_most(x, rows[0][0]):
        return rows[0][1]
    for (left, start), (right, end) in itertools.pairwise(rows):
        if n.at_most(x, right):
            return (x + -left) * ((end - start) / (right - left)) + start
    return rows[-1][1]


def _rays(rows: list[tuple[Number, Number]], x: Number) -> Number:
    """What the first and last segments add beyond the rows."""
    (first, u), (second, v), (inner, y), (last, z) = *rows[:2], *rows[-2:]
    before, past = n.least([n.ZERO, x + -first]), n.largest([n.ZERO, x + -last])
    return before * ((v - u) / (second - first)) + past * ((z - y) / (last - inner))


def _is_symbolic(point: Value) -> bool:
    return any(map(_is_symbolic, point)) if isinstance(point, tuple | Runs) else isinstance(point, n.Symbolic)


def key(value: Value) -> Hashable:
    """Equal for equal points. Raises Undecided for a value that is not known exactly."""
    kind = type(value)
    if kind is str:
        return str(value)
    if kind is fmpq:
        # An fmpq hashes ten times slower than its two integers.
        return value.p, value.q
    if kind is tuple or kind is Vector or kind is Runs:
        return tuple(map(key, value))
    if kind is Table:
        return frozenset(
            (point, key(result)) for point, result in value.index.items()
        ), value.continuous + value.rays
    if kind is Law:
        return frozenset((key(point), key(weight)) for point, weight in value.atoms)
    raise Undecided


def exact_key(value: Value) -> Hashable | None:
    try:
        return key(value)
    except Undecided:
        return None


@dataclass(frozen=True)
class Model:
    """`probes` are numbers and vectors to try where a term ranges over an infinite set of them.

    `definitions` gives some variables as terms in those that have values.
    """

    values: dict[Term, Value]
    probes: Sequence[Value] = field(default=())
    definitions: dict[Term, Term] = field(default_factory=dict)
