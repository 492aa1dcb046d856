"""A bound as a number: term by term, and with the best split of its failure probability."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from radproof import printing, scalar
from radproof.calculator.bounds import Setting, Subject
from radproof.calculator.numbers import DOWN, UP, as_float, exactly, is_rounded, shown, to_decimal
from radproof.calculator.results import Calculation, columns, described
from radproof.calculator.splitting import BestSplit, best_split
from radproof.calculator.workspace import Workspace, positively
from radproof.errors import InputError
from radproof.language.typed import exact_arguments
from radproof.terms import Term, build as b, sort_of, summands


@dataclass(frozen=True, repr=False)
class Evaluation(Calculation):
    """`terms` pairs each summand with its value. One with a quantity that was given no value stays symbolic.

    `confidence` is the probability with which the bound holds, if the statement is about one.
    """

    values: dict[str, Term]
    terms: tuple[tuple[Term, Term], ...]
    confidence: Term | None = None
    split: BestSplit | None = None

    @property
    def total(self) -> Term:
        return b.add(*(value for _, value in self.terms))

    @property
    def value(self) -> float | None:
        """The whole bound, rounded up, if no term stays symbolic."""
        return as_float(self.total, UP)

    def answer(self) -> Iterator[str]:
        yield self._heading()
        if self.values:
            yield f"At {', '.join(f'{printing.name(x)} = {exactly(v)}' for x, v in self.values.items())}:"
        shown_apart = self.terms if len(self.terms) > 1 else ()
        rows = [
            (printing.text(term), "" if value == term and term.free else _written(value))
            for term, value in shown_apart
        ]
        rounded = " (rounded up)" * is_rounded(_parts(self.total)[1])
        yield from columns([*rows, ("total", _written(self.total) + rounded)])
        if (level := self.confidence) is not None:
            least = printing.text(level) if level.free else shown(level, DOWN)
            yield f"It {'holds' if self.stands else 'is claimed'} with probability at least {least}."
        if self.split is not None:
            premises, shares, best = self.split
            yield f"With the best split of the failure probability, the bound is {_written(best)} (proved):"
            yield from columns([*zip(premises, map(exactly, shares), strict=True)])

    def _heading(self) -> str:
        bound = self.bound
        if bound.inequality is None:
            return printing.text(bound.term)
        smaller, conditions = bound.inequality.relation.args[0], bound.inequality.conditions
        provided = f", if {printing.text(b.conjunction(*map(positively, conditions)))}" if conditions else ""
        return f"{bound.name}: {printing.text(smaller)} ≤ {printing.text(bound.term)}{provided}"

    def fields(self) -> dict[str, Any]:
        split = self.split and {
            "premises": list(self.split.premises),
            "shares": [as_float(share, DOWN) for share in self.split.shares],
            **_totals(self.split.bound),
        }
        return {
            "bound": described(self.bound.term),
            "values": {name: as_float(value) for name, value in self.values.items()},
            "terms": [{**(described(term) or {}), "value": as_float(x, UP)} for term, x in self.terms],
            **_totals(self.total),
            "confidence": described(self.confidence, DOWN),
            "best_split": split,
        }


def _parts(total: Term) -> tuple[Term, Term]:
    """The symbolic terms of a sum, and the constant ones."""
    symbolic, known = (b.add(*(t for t in summands(total) if bool(t.free) == free)) for free in (True, False))
    short = scalar.tidy(symbolic)
    return short if short.free and scalar.prove([], b.eq(symbolic, short)) else symbolic, known


def _totals(total: Term) -> dict[str, Any]:
    symbolic, known = _parts(total)
    rest = printing.sympy_syntax(symbolic) if symbolic.free else None
    return {"value": as_float(total, UP), "known": as_float(known, UP), "symbolic": rest}


def _written(total: Term) -> str:
    symbolic, known = _parts(total)
    if not symbolic.free:
        return shown(known, UP)
    number = "" if known == b.ZERO else f" + {shown(known, UP)}".replace("+ -", "− ")
    return printing.text(symbolic) + number


@exact_arguments
def evaluate(subject: Subject, setting: Setting | None = None, /, **values: Any) -> Evaluation:
    """The value of a statement's bound or of an expression, as in `evaluate(bound, m=1000, delta=0.05)`."""
    workspace = Workspace(setting, values)
    (bound,) = workspace.read(subject)
    if sort_of(bound.term) != "number":
        raise InputError(f"{printing.text(bound.term)} is a comparison: evaluate one side, or use compare")
    workspace.require([bound.term], but=workspace.symbols.meanings)
    terms = tuple((term, workspace.at(term)) for term in summands(bound.term))
    for value in (*(value for _, value in terms if not value.free), _parts(workspace.at(bound.term))[1]):
        to_decimal(value, UP)
    level = bound.inequality.confidence if bound.inequality else None
    return Evaluation(
        {x.name: value for x, value in workspace.values.items()},
        terms,
        level and workspace.symbols.restored(workspace.at(workspace.symbols.plain(level, long_names=False))),
        best_split(workspace, bound),
        bounds=[bound],
        assumptions=workspace.assumptions(workspace.given),
        legend=workspace.symbols.legend(bound.term),
    )
