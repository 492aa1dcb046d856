"""A `proof=` as plain data. `tactics/` gives it its meaning."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from radproof.language.errors import Place, here
from radproof.language.typed import exact_arguments

if TYPE_CHECKING:
    from radproof.language.statements import Statement


@dataclass(frozen=True)
class By:
    premises: tuple[Statement, ...]


@dataclass(frozen=True)
class Auto:
    def __repr__(self) -> str:
        return "auto"


@dataclass(frozen=True)
class Cited:
    source: str


@dataclass(frozen=True)
class Line:
    """A line as written: `relation` to the line before and a term, or no relation and a whole claim."""

    relation: str | None
    value: Any
    reason: Proof | None
    label: str | None
    note: str | None
    expect: str | None
    place: Place


@dataclass(frozen=True)
class Steps:
    """Terms that start a calculation, and lines."""

    items: tuple[Any, ...]


Proof = By | Auto | Cited | Steps
auto = Auto()


def by(*premises: Statement) -> By:
    """Follows by combining these results, and the kernel's elementary rules."""
    return By(premises)


def cited(source: str) -> Cited:
    """Taken on trust from the literature."""
    return Cited(str(source))


@exact_arguments
def steps(*items: Any) -> Steps:
    """A calculation: a term, then `equals`, `at_most` or `at_least` lines. `have` adds a whole claim.

    Each line is checked on its own, and may use the lines before it. The claim must follow from them.
    """
    return Steps(items)


def _line(relation: str | None, doc: str) -> Any:
    @exact_arguments
    def line(
        value: Any,
        reason: Proof | None = None,
        *,
        label: str | None = None,
        note: str | None = None,
        expect: str | None = None,
    ) -> Line:
        return Line(relation, value, reason, label, note, expect, here())

    line.__doc__ = doc
    return line


equals = _line("=", "The line before equals this term.")
at_most = _line("<=", "The line before is at most this term.")
at_least = _line(">=", "The line before is at least this term.")
have = _line(None, "A whole claim, as a line of a proof.")
