"""The statements that apply to the data and are proved, and their values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from radproof import printing
from radproof.check import Verdict, check, load, select
from radproof.check.loading import in_library
from radproof.data.bounds.interpretation import Inapplicable, Interpretation, memoized, rounded_up
from radproof.errors import InputError
from radproof.language import Statement
from radproof.terms import Sequent, Term, build as b, unfold

T = TypeVar("T")
Shape = Callable[[Term], object]
"""Takes a claim apart, or raises `Inapplicable`. It does not depend on the data."""

_text = memoized(printing.text)


@dataclass(frozen=True)
class Summand:
    formula: str
    value: float
    note: str = ""


@dataclass(frozen=True)
class NumericBound:
    """The larger side of a statement, at these values of its parameters."""

    statement: str
    status: str
    value: float
    terms: tuple[Summand, ...]
    parameters: dict[str, float]
    rests_on: tuple[str, ...]
    vacuous: bool = False

    @classmethod
    def of(cls, verdict: Verdict, read: Interpretation, trivial: float = math.inf) -> NumericBound:
        terms = tuple(
            Summand(
                _text(term), rounded_up(value), "; ".join(q.note for q in read.used(unfold(term)) if q.note)
            )
            for term, value in zip(read.summands, read.values, strict=True)
        )
        parameters = {x.name: float(value) for x, value in read.parameters.items()}
        cited = [*verdict.rests_on, *(name for q in read.quantities.values() for name in q.rests_on)]
        value, rests_on = rounded_up(read.value), tuple(dict.fromkeys(cited))
        return cls(verdict.name, verdict.status, value, terms, parameters, rests_on, value >= trivial)


@dataclass
class Library:
    """The library, with the user's `own` statements.

    `unproved` collects those that would have applied, and `cited` the results under those that were used.
    """

    own: Sequence[Statement] = ()
    cache: bool = False
    statuses: tuple[str, ...] = ("proved",)
    unproved: dict[str, str] = field(default_factory=dict)
    cited: list[str] = field(default_factory=list)

    def interpret(self, shape: Shape, read: Callable[[Sequent], T]) -> Iterator[tuple[Verdict, T]]:
        """Each proved statement that `read` accepts. Proofs cost most, so they come after a trial reading."""
        self.unproved |= {statement.name: "error" for statement in self.own if statement.slip}
        for statement in _shaped(shape, tuple(self.own)):
            sequent = statement.sequent
            ones = {unknown.name: b.ONE for unknown, _ in sequent.unknowns}
            try:
                trial = read(sequent.solved(ones) if ones else sequent)
                verdict = _verdict(statement, self.cache)
                if verdict.status in self.statuses:
                    yield verdict, read(verdict.sequent) if ones else trial
                else:
                    self.unproved[statement.name] = verdict.status
            except Inapplicable:
                continue

    def require(self, shape: Shape, read: Callable[[Sequent], T], purpose: str) -> T:
        """The first such statement that ships with radproof."""
        for verdict, found in Library(cache=self.cache).interpret(shape, read):
            self.cited += verdict.rests_on
            return found
        raise InputError(f"no proved statement of the library {purpose}")


@memoized
def _shaped(shape: Shape, own: tuple[Statement, ...]) -> list[Statement]:
    found = []
    for statement in dict.fromkeys([*select(load()), *own]):
        if statement.slip is None and statement.expect in (None, "proved"):
            try:
                shape(statement.sequent.claim)
            except Inapplicable:
                continue
            found.append(statement)
    return found


@memoized
def _verdict(statement: Statement, cache: bool) -> Verdict:
    """A user's statement is searched too, with its premises: one of those may be cited, and false."""
    return check(statement, search=not in_library(statement), cache=cache)
