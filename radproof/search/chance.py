"""Random variables as on a blackboard: their values with their probabilities, and never the hidden draw."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

from flint import fmpq

from radproof import printing
from radproof.models.exact import Evaluator
from radproof.models.model import Law, Model, Runs, Value, key
from radproof.models.preparing import prepared
from radproof.printing.draws import is_own
from radproof.search.findings import ModelTable
from radproof.terms import Sequent, Term, build as b, carrier, factors, subterms

Text = Callable[[Value], str]
_SHARED = "independently for each i"


def spans(rows: Sequence[Value], same: Callable[[Value], object]) -> Iterator[tuple[str, Value]]:
    """Each run of like rows, with its indices."""
    start = 1
    for _, group in itertools.groupby(rows, same):
        first, *others = group
        yield f"{start}–{start + len(others)}" if others else str(start), first
        start += 1 + len(others)


class RandomObjects:
    """The tables and values for a model's random variables. `covered` are the objects that they stand for."""

    def __init__(self, sequent: Sequent, model: Model, text: Text) -> None:
        self.model, self.text, self.variables = model, text, sequent.variables
        self.parts = {t for claim in (*sequent.given, sequent.claim) for t in subterms(claim)}
        self.tables: dict[Term, ModelTable] = {}
        self.symbols: list[tuple[Term, str]] = []
        self.covered: set[Term] = set()
        for law in filter(is_own, self.variables):
            self._paths(law) if carrier(law).op == "maps" else self._hidden(law)
        for t in self.parts:
            if t.op == "app" and t.args[1].op == "tuple" and b.is_prefix(t.args[1].args[-1]):
                self._adapted(t.args[0], *t.args[1].args)

    def _value(self, x: Term) -> Value:
        return self.model.values[prepared(x)]

    def _rows(self, law: Law, read: Callable[[Value], Sequence[Value]]) -> list[tuple[str, ...]]:
        atoms = Law([(tuple(read(point)), weight) for point, weight in law.atoms]).atoms
        atoms.sort(key=lambda atom: [(x if type(x) is fmpq else 0, self.text(x)) for x in atom[0]])
        return [(*map(self.text, point), self.text(weight)) for point, weight in atoms]

    def shared(self, process: Term, law: Law) -> ModelTable:
        """For a process whose variables are independent, with this law."""
        name = printing.name(process.name.removeprefix("P_")) + "(i)"
        rows = tuple(self._rows(law, lambda point: [point]))
        return ModelTable(process, "law", (name, "probability"), rows, _SHARED, name)

    def _paths(self, law: Term) -> None:
        name = printing.name(law.name.removeprefix("P_"))
        self.covered.add(law)
        for x in (x for x in self.variables if x.domain == law):
            own, steps = printing.name(x.name), spans(list(self._value(x)), key)
            values = tuple((where, self.text(value)) for where, value in steps)
            self.tables[x] = ModelTable(x, "sequence", ("i", own), values, subject=own)
        if law in self.parts:
            rows = self._rows(self._value(law), list)
            columns = list(
                spans(list(zip(*rows, strict=True))[:-1], lambda x: x if len(rows[0]) > 8 else object())
            )
            header = (*(f"{name}({where})" for where, _ in columns), "probability")
            cells = zip(*(column for _, column in columns), (row[-1] for row in rows), strict=True)
            self.tables[law] = ModelTable(law, "law", header, tuple(cells), subject=name)

    def _hidden(self, law: Term) -> None:
        maps = [
            x for x in self.variables if x.domain.op == "maps" and carrier(law) in factors(x.domain.args[0])
        ]
        draws = [x for x in self.variables if x.domain == law or x.domain.args[:1] == (law,)]
        self.covered |= {law, *maps, *draws}
        if not maps:
            return
        names, tables = [printing.name(x.name) for x in maps], [self._value(x) for x in maps]
        is_indexed = maps[0].domain.args[0].op == "product"
        for draw, (x, table) in itertools.product(draws, zip(maps, tables, strict=True)):
            if type(drawn := self._value(draw)) is not Runs:
                self.symbols.append((b.app(x, draw), self.text(table(drawn))))
                continue
            values = [table((fmpq(i), point) if is_indexed else point) for i, point in enumerate(drawn, 1)]
            name = printing.name(draw.name.removeprefix("omega_"))
            rows = tuple((where, self.text(value)) for where, value in spans(values, key))
            self.tables[draw] = ModelTable(draw, "sequence", ("i", name), rows, subject=name)
        if law in self.parts:
            self.tables[law] = self._law(law, maps, names, is_indexed)

    def _law(self, law: Term, maps: list[Term], names: list[str], is_indexed: bool) -> ModelTable:
        tables = [self._value(x) for x in maps]
        if is_indexed:
            indices = sorted({i for (i, _), _ in tables[0].rows})
            each = [self._rows(self._value(law), lambda z: [tables[0]((i, z))]) for i in indices]  # noqa: B023
            rows = tuple((where, *row) for where, own in spans(each, lambda x: x) for row in own)
            columns, subject = ["i", f"{names[0]}(i)"], f"{names[0]}(i)"
        else:
            rows = tuple(self._rows(self._value(law), lambda z: [table(z) for table in tables]))
            is_shared = any(t.op == "power" and t.args[0] == law for t in self.parts)
            names = [f"{name}(i)" if is_shared else name for name in names]
            columns, subject = names, ", ".join(names)
        return ModelTable(
            maps[0], "law", (*columns, "probability"), rows, _SHARED * subject.endswith("(i)"), subject
        )

    def _adapted(self, x: Term, index: Term, past: Term) -> None:
        """A row for each step and each past that was read."""
        if x not in self.variables or x in self.covered:
            return
        lag, table, name = int(past.args[2] != index), self._value(x), printing.name(x.name)
        filler = Evaluator(self.model).value(past.args[1].args[1])
        rows = {
            (str(i), ", ".join(map(self.text, seen)) or "–"): self.text(value)
            for (i, points), value in sorted(table.rows, key=lambda row: row[0][0])
            if all(key(point) == key(filler) for point in list(points)[int(i.p) - lag :])
            for seen in [list(points)[: int(i.p) - lag]]
        }
        if rows:
            self.covered.add(x)
            cells = tuple((*where, value) for where, value in rows.items())
            note = "" if table.complete else "elsewhere, as in the nearest row"
            self.tables[x] = ModelTable(x, "sequence", ("i", "past", f"{name}(i)"), cells, note, name)
