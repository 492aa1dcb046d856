"""An exact model as a batch of one."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from radproof.models import model as exact
from radproof.models.batched import layouts, values as v
from radproof.models.batched.scope import Batch, Unsupported
from radproof.models.batched.values import Axis, Value
from radproof.models.exact import Evaluator
from radproof.models.exact.sets import distinct
from radproof.models.model import Model, arguments, key
from radproof.models.numbers import is_number, whole
from radproof.terms import Term, carrier, envelope, factors, is_sample, variables


class _Converter:
    def __init__(self, model: Model) -> None:
        self.model, self.evaluator, self.batch = model, Evaluator(model), Batch(1)
        spaces = [names for x, names in model.values.items() if x.domain.op == "spaces"]
        self.positions = {name: k for names in spaces for k, name in enumerate(names)}
        self.layouts: dict[int, layouts.Layout] = {}
        # Samples of one length share their cells.
        for length, group in itertools.groupby(sorted(self._samples(), key=len), len):
            ends = sorted({end for sample in group for end in sample.ends})
            self.layouts[length] = layouts.root(tuple(np.diff([0, *ends]).tolist()))

    def _samples(self) -> list[exact.Runs]:
        return [value for variable, value in self.model.values.items() if is_sample(variable)]

    def column(self, points: Sequence[exact.Value]) -> Value:
        """Points as arrays of shape (points, 1)."""
        first = points[0]
        if type(first) is exact.Vector:
            return v.Vector(np.array([[[float(x) for x in point]] for point in points]))
        if type(first) is tuple:
            return tuple(self.column(part) for part in zip(*points, strict=True))
        if not (is_number(first) or type(first) is str):
            raise Unsupported("functions as points")
        return np.array([[self.positions[x] if type(x) is str else float(x)] for x in points])

    def axis(self, members: Term, used: Sequence[exact.Value] = ()) -> tuple[Axis, list[exact.Value]]:
        if members.op == "maps":
            entry, points = self.axis(members.args[1])
            length = whole(self.evaluator.value(members.args[0].args[0]))
            return v.sequence_axis(entry, length), [
                *map(exact.Runs, itertools.product(points, repeat=length))
            ]
        if members.op == "product":
            parts, lists = zip(*map(self.axis, members.args), strict=True)
            return v.product_axis(parts), list(itertools.product(*lists))
        points = distinct([*used, *self.evaluator.value(members).listed().found])[0]
        if type(points[0]) is str:
            return v.counting_axis(len(points)), self.model.values[members]
        points = sorted(points) if is_number(points[0]) else points
        found = v.nearest_axis(self.column(points))
        self.batch.sites.setdefault(members, found)
        return found, points

    def functions(self, functions: Term, members: Sequence[exact.Value]) -> v.Family:
        domain = functions.args[0]
        used = [arguments(x) for f in members if type(f) is exact.Table for x, _ in f.rows]
        axes, lists = zip(
            *(self.axis(part, [x[k] for x in used]) for k, part in enumerate(factors(domain))), strict=True
        )
        grid = [point if len(point) > 1 else point[0] for point in itertools.product(*lists)]
        values = [f(point) for f in members for point in grid]
        if any(exact.exact_key(value) is None for value in values):
            raise Unsupported("a table that is only enclosed between its rows")
        table, continuous = self.column(values), exact.is_continuous(functions)
        rays = any(type(f) is exact.Table and f.rays for f in members)
        return v.Family(len(members), lambda at: v.Table(axes, table, continuous, at, rays))

    def value(self, variable: Term) -> Value:
        value, first = self.model.values[variable], np.zeros(1, np.intp)
        match variable.domain.op:
            case "spaces" | "vector_spaces":
                return self.axis(variable)[0].points
            case "laws":
                atoms, chances = zip(*value.atoms, strict=True)
                weights, space = self.column(chances), carrier(variable)
                points = self.functions(space, atoms) if space.op == "maps" else v.listed(self.column(atoms))
                return v.Law(len(weights), points.pick, lambda at: v.rows(weights, at))
            case "power":
                layout = self.layouts[len(value)]
                layout.atoms[variable] = v.axis(len(layout.counts), 1)
                sequence = list(value)
                points = self.column([sequence[end - 1] for end in layout.counts.cumsum()])
                return layouts.Sample(variable, lambda at: v.rows(points, at), layout, 1)
            case "maps":
                return self.functions(variable.domain, [value]).pick(first)
            case "classes":
                return self.functions(envelope(variable), list({key(f): f for f in value}.values()))
        return v.rows(self.column([value]), first)


def as_batch(model: Model) -> Batch:
    converter = _Converter(model)
    for variable in variables(model.values):
        converter.batch.values[variable] = converter.value(variable)
    return converter.batch
