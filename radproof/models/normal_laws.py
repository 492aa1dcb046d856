"""Means of closed forms in independent standard Gaussians, and in numbers uniform on [0, 1].

A comparison of a linear form cuts space into slabs. Slabs at right angles to each other are independent, so
the mean over each cell is a product of integrals in one variable.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from flint import fmpq

from radproof.models import closed_forms as forms, curves, numbers as n
from radproof.models.closed_forms import ClosedForm, Variable, is_zero, strict_sign
from radproof.models.numbers import ABOVE, BELOW, NoClosedForm, Number

MOST_GAUSSIANS, _MOST_CELLS = 64, 128
Direction = tuple[Number, ...]


class _Undetermined(Exception):
    """A comparison has both answers in a cell."""

    def __init__(self, cell: Cell, question: object) -> None:
        self.cell, self.question = cell, question


class Cell(forms.Range):
    """The points at which the open comparisons, in the order in which they are made, have these answers."""

    def __init__(self, uniform: Sequence[bool], answers: Sequence[tuple[object, int]]) -> None:
        self.count, self.answers = len(uniform), iter(answers)
        self.flat = [self._axis(k) for k, is_uniform in enumerate(uniform) if is_uniform]
        self.slabs: dict[Direction, tuple[Number, Number]] = dict.fromkeys(self.flat, (n.ZERO, n.ONE))

    def _axis(self, k: int) -> Direction:
        return tuple(fmpq(j == k) for j in range(self.count))

    def sign(self, form: ClosedForm) -> int:
        """Almost everywhere in the cell, which it may narrow."""
        if (linear := form.linear()) is None:
            is_even = all(k % 2 == 0 for a, _ in form.terms for _, k in a)
            if is_even and len(signs := set(map(strict_sign, form.terms.values()))) == 1:
                return signs.pop()
            if (found := forms.quadratic(form)) is None:
                raise NoClosedForm
            x, leading, roots = found
            return math.prod(map(strict_sign, [leading, *(x + -root for root in roots)]))
        slopes = [linear[0].get(Variable(self, k), n.ZERO) for k in range(self.count)]
        first = next(k for k, slope in enumerate(slopes) if not is_zero(slope))
        way, inverse = strict_sign(slopes[first]), n.power(slopes[first], -n.ONE)
        direction = tuple(n.ONE if k == first else slope * inverse for k, slope in enumerate(slopes))
        if any(type(x) is not fmpq for x in direction):
            raise NoClosedForm
        return way * self._side(direction, -linear[1] * inverse)

    def _side(self, direction: Direction, level: Number) -> int:
        if any(other != direction and n.dot(other, direction) for other in self.slabs):
            raise NoClosedForm
        lo, hi = self.slabs.get(direction, (BELOW, ABOVE))
        if lo is not BELOW and n.at_most(level, lo):
            return 1
        if hi is not ABOVE and n.at_most(hi, level):
            return -1
        question = (direction, n.ends(level))
        asked, side = next(self.answers, (None, 0))
        if not side:
            raise _Undetermined(self, question)
        if asked != question:
            raise NoClosedForm
        # An irrational level may not be told from an end, so it is moved into the slab.
        level = level if lo is BELOW else n.largest([lo, level])
        level = level if hi is ABOVE else n.least([hi, level])
        self.slabs[direction] = (level, hi) if side > 0 else (lo, level)
        return side

    def _axes(self, needed: bool) -> list[Direction]:
        """The slabs' directions, and if needed, others at right angles that span the rest."""
        axes = list(self.slabs)
        for k in range(self.count * needed):
            rest = self._axis(k)
            for axis in (axis for axis in axes if axis[k]):
                share = axis[k] / n.dot(axis, axis)
                rest = tuple(x - share * y for x, y in zip(rest, axis, strict=True))
            axes += [rest] if any(rest) else []
        return axes

    def mean(self, value: Number) -> Number:
        """The integral over the cell."""
        axes = self._axes(type(value) is ClosedForm)
        # Along each axis, the inner product with it is a centred Gaussian.
        along = [(Variable(self, self.count + j), axis, 1 / n.dot(axis, axis)) for j, axis in enumerate(axes)]
        if type(value) is ClosedForm:
            coordinates = {
                Variable(self, k): sum((forms.variable(y) * (u[k] * w) for y, u, w in along if u[k]), n.ZERO)
                for k in range(self.count)
            }
            value = forms.substituted(value, coordinates)
        for y, axis, precision in reversed(along):
            lo, hi = self.slabs.get(axis, (BELOW, ABOVE))
            precision = None if axis in self.flat else precision
            value = sum((curves.integral(part, lo, hi, precision) for part in forms.parts(value, y)), n.ZERO)
        return value


def cells(uniform: Sequence[bool], function: Callable[[list[Number]], Any]) -> Iterator[tuple[Cell, Any]]:
    """A function of Gaussians and `uniform` numbers, on cells that fill the space. A cell may be empty."""
    if (count := len(uniform)) > MOST_GAUSSIANS:
        raise NoClosedForm
    waiting: list[list[tuple[object, int]]] = [[]]
    for _ in range(_MOST_CELLS):
        if not waiting:
            return
        answers = waiting.pop()
        cell = Cell(uniform, answers)
        try:
            value = function([forms.variable(Variable(cell, k)) for k in range(count)])
        except _Undetermined as open_question:
            if open_question.cell is not cell:
                raise
            waiting += [[*answers, (open_question.question, side)] for side in (1, -1)]
            continue
        if next(cell.answers, None) is not None:
            raise NoClosedForm
        yield cell, value
    raise NoClosedForm
