"""Coordinates, matrices, norms and covers, exactly. A matrix is the vector of its rows, end to end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_mat, fmpq_poly

from radproof.models import numbers as n, volumes
from radproof.models.exact import measures, sets
from radproof.models.exact.evaluator import Code, Evaluator, Frame, compiles, computes
from radproof.models.exact.sets import Members
from radproof.models.model import Value, Vector
from radproof.models.numbers import Number, Truth, Undecided, Undefined
from radproof.terms import OPERATIONS, Term, build as b

_HALVINGS = 100


def _rows(matrix: Vector, width: int) -> list[Sequence[Number]]:
    return [matrix[start : start + width] for start in range(0, len(matrix), width)]


def _axis(space: sets.Ball, index: Number) -> Vector:
    if not 1 <= (j := n.whole(index)) <= space.dimension:
        raise Undefined("has no such coordinate")
    return Vector(fmpq(k + 1 == j) for k in range(space.dimension))


_PLAIN: dict[str, Callable[..., Value]] = {
    "matrices": lambda target, source: sets.Ball(target.dimension * source.dimension, source.probes),
    "dimension": lambda space: fmpq(space.dimension),
    "origin": lambda space: Vector([n.ZERO] * space.dimension),
    "basis": _axis,
    "identity": lambda space: Vector(x for j in range(space.dimension) for x in _axis(space, fmpq(j + 1))),
    "outer": lambda u, v: Vector(x * y for x in u for y in v),
    "apply": lambda matrix, v: Vector(n.dot(row, v) for row in _rows(matrix, len(v))),
    "entrywise": lambda function, v: Vector(map(function, v)),
}


@computes(*_PLAIN)
def _plain(evaluator: Evaluator, t: Term, *values: Value) -> Value:
    return _PLAIN[t.op](*values)


@compiles("transpose", "compose")
def _product(evaluator: Evaluator, t: Term) -> Code:
    def product(source: sets.Ball, first: Vector, second: Vector | None = None) -> Vector:
        rows = _rows(first, source.dimension)
        if second is None:
            return Vector(x for column in zip(*rows, strict=True) for x in column)
        columns = list(zip(*_rows(second, len(second) // source.dimension), strict=True))
        return Vector(n.dot(row, column) for row in rows for column in columns)

    return evaluator.applied(t, product, [evaluator.code(b.rows_space(t.args[0])), *evaluator.parts(t)])


def spectral(matrix: Vector, width: int) -> Number:
    """The root of the largest eigenvalue of the Gram matrix."""
    if width in (1, len(matrix)):
        return n.norm(matrix, 2)
    if any(type(x) is not fmpq for x in matrix):
        return n.between(n.ends(n.norm(matrix, "oo"))[0], n.ends(n.norm(matrix, 2))[1])
    own = fmpq_mat(len(matrix) // width, width, list(matrix))
    polynomial = (own.transpose() * own).charpoly()

    def is_above(x: fmpq) -> bool:
        """All the roots are real, so none lies past x just if the shifted coefficients keep their sign."""
        return all(c >= 0 for c in polynomial(fmpq_poly([x, 1])).coeffs())

    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1 and is_above(root := -factor[0] / factor[1]):
            return n.power(root, fmpq(1, 2))
    lo, hi = n.ZERO, n.dot(matrix, matrix)
    for _ in range(_HALVINGS):
        lo, hi = (lo, middle) if is_above(middle := (lo + hi) / 2) else (middle, hi)
    return n.power(n.between(lo, hi), fmpq(1, 2))


def _measure(evaluator: Evaluator, t: Term, space: Term) -> Code:
    """The norm that a `norm` or a `ball` names, as a Python function."""
    if t.data == "op":
        source = evaluator.code(space.args[1])
        return lambda frame: lambda v: spectral(v, source(frame).dimension)
    if t.data != "p":
        return lambda frame: lambda v: n.norm(v, t.data)

    def of_order(p: Number) -> Callable[[Vector], Number]:
        if (fits := n.at_most(n.ONE, p)) is not True:
            raise Undecided if fits is None else Undefined("is a norm of an order below 1")
        return lambda v: n.power(sum((n.power(n.absolute(x), p) for x in v), n.ZERO), n.power(p, -n.ONE))

    return evaluator.applied(t, of_order, [evaluator.part(t.args[-1], t)])


@compiles("norm")
def _norm(evaluator: Evaluator, t: Term) -> Code:
    parts = [_measure(evaluator, t, b.vector_space(t.args[0])), evaluator.part(t.args[0], t)]
    return evaluator.applied(t, lambda length, v: length(v), parts)


@dataclass
class _NormBall(sets.Ball):
    """One in another norm. It holds the ball of the same radius in the norm `p`."""

    length: Callable[[Vector], Number] | None = None

    def contains(self, value: Value) -> Truth:
        is_vector = type(value) is Vector and len(value) == self.dimension
        return is_vector and self.length is not None and n.at_most(self.length(value), self.radius)


@compiles("ball")
def _ball(evaluator: Evaluator, t: Term) -> Code:
    def ball(space: sets.Ball, radius: Number, length: Callable[[Vector], Number]) -> sets.Ball:
        if t.data in b.DUAL:
            return sets.Ball(space.dimension, space.probes, radius, t.data)
        return _NormBall(space.dimension, space.probes, radius, b.INNER_BALL[t.data], length)

    return evaluator.applied(t, ball, [*evaluator.parts(t)[:2], _measure(evaluator, t, t.args[0])])


@compiles("distance")
def _distance(evaluator: Evaluator, t: Term) -> Code:
    return evaluator.code(OPERATIONS[t.op].definition(t))  # type: ignore[misc]


@compiles("cover", "packing")
def _count(evaluator: Evaluator, t: Term) -> Code:
    def count(
        members: sets.Set,
        centres: sets.Set,
        distance: Value,
        radius: Number,
        by_volume: Callable[[], list[Number]],
    ) -> Number:
        if (fits := n.below(n.ZERO, radius)) is not True:
            raise Undecided if fits is None else Undefined("is a count at a radius that is not positive")
        if bounds := by_volume():
            if not n.at_most(n.ZERO, bounds[0]):
                raise Undecided
            least, most = n.ends(bounds[1])[0], n.ends(bounds[2])[1]
            if least == most:
                return least
        (found, complete), others = members.listed(), centres.listed()
        if t.op == "packing":
            kept, possible = sets.distinct(found)
            others = Members(found := kept, complete := complete and possible == len(kept))
        evaluator.spend(len(found) * len(others.found))
        near = [[n.at_most(distance(x)(c), radius) for x in found] for c in others.found]
        if t.op == "packing":
            lo, hi = (
                measures.largest_packing(near, apart, evaluator.spend) for apart in ((False,), (False, None))
            )
        elif not others.complete:
            lo, hi, complete = 1, 1, False
        else:
            lo, hi = (_fewest(near, close, evaluator) for close in ((True, None), (True,)))
        if not complete and not bounds:
            evaluator.perhaps_infinite()
        return n.between(fmpq(lo), fmpq(hi)) if complete else n.between(max(fmpq(lo), least), most)

    member, centre, _ = b.member_and_centre(t)
    sources = [evaluator.part(x.domain, t) for x in (member, centre)]
    enclosure = [evaluator.part(x, t) for x in volumes.enclosure(t) or ()]

    def by_volume(frame: Frame) -> Callable[[], list[Number]]:
        return lambda: [code(frame) for code in enclosure]

    return evaluator.applied(t, count, [*sources, *evaluator.parts(t), by_volume])


def _fewest(near: Sequence[Sequence[Truth]], close: Sequence[Truth], evaluator: Evaluator) -> int:
    if not near or not all(any(truth in close for truth in column) for column in zip(*near, strict=True)):
        evaluator.perhaps_infinite()
    balls = [sum(1 << j for j, truth in enumerate(row) if truth in close) for row in near]
    return measures.smallest_cover(balls, len(near[0]), evaluator.spend)
