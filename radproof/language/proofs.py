"""A `proof=` as plain data. `prover/` gives it its meaning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from radproof.language.binders import P, exists
from radproof.language.classes import chosen, width
from radproof.language.errors import IllFormed, Place, here
from radproof.language.lowering import as_claim, as_number, defers_errors, lower, node
from radproof.language.objects import default_names, parameter_names
from radproof.language.typed import exact_arguments
from radproof.terms import Term, build as b


@dataclass(frozen=True)
class By:
    """`values` are terms to try wherever a value is needed. `pins` has, for some premises, values by name."""

    premises: tuple[Any, ...]
    values: tuple[Term, ...] = ()
    pins: tuple[tuple[Any, tuple[tuple[str, Term], ...]], ...] = ()


@dataclass(frozen=True)
class Auto:
    def __repr__(self) -> str:
        return "auto"


@dataclass(frozen=True)
class Cited:
    source: str
    is_axiom: bool = False


@dataclass(frozen=True)
class Line:
    """A line as written: `relation` to the line before and a term, or no relation and a whole claim."""

    relation: str | None
    value: Any
    reason: Proof | None
    label: str | None = None
    note: str | None = None
    expect: str | None = None
    place: Place = field(default_factory=here)


@dataclass(frozen=True)
class Steps:
    """Terms that start a calculation, lines and further blocks. They hold for all values of the `fixed`
    variables that meet what is `assumed`."""

    items: tuple[Any, ...]
    fixed: tuple[Term, ...] = ()
    assumed: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Cases:
    """Each condition, with a proof of the claim under it."""

    options: tuple[tuple[Term, Proof], ...]


@dataclass(frozen=True)
class Instance:
    """A statement with values for some of its variables, by their names."""

    statement: Any
    values: dict[str, Any] = field(hash=False)
    place: Place = field(default_factory=here)


@dataclass(frozen=True)
class Trigger:
    terms: tuple[Term, ...]
    effort: int


Proof = By | Auto | Cited | Steps | Cases
auto = Auto()


@defers_errors
def by(*premises: Any, at: Any = ()) -> By:
    """Follows from these results and the elementary laws. `at` suggests values: witnesses, and instances."""
    return By(premises, tuple(map(as_value, at if isinstance(at, list | tuple) else [at])))


def as_value(value: Any) -> Term:
    return value.term if isinstance(getattr(value, "term", None), Term) else lower(value)


def cited(source: str) -> Cited:
    """Taken on trust from the literature."""
    return Cited(str(source))


def axiom(what: str) -> Cited:
    """For `theorems/axioms.py` alone: a definition, or a basic fact. Anywhere else it is a citation."""
    return Cited(what, is_axiom=True)


@defers_errors
def when(*terms: Any, effort: int = 0) -> Trigger:
    """For `law=`: use the statement wherever terms of these shapes all occur, from `effort` 0, 1 or 2."""
    if effort not in (0, 1, 2):
        raise IllFormed(f"a law's effort is 0, 1 or 2, not {effort!r}")
    return Trigger(tuple(map(lower, terms)), effort)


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
        return Line(relation, value, reason, label, note, expect)

    line.__doc__ = doc
    return line


equals = _line("=", "The line before equals this term.")
at_most = _line("<=", "The line before is at most this term.")
at_least = _line(">=", "The line before is at least this term.")
have = _line(None, "A whole claim, as a line of a proof.")


@defers_errors
def with_probability(level: Any, event: Any, reason: Proof | None = None, **more: Any) -> Any:
    """The line that an event holds with at least this probability, as in `1 - delta / 2`."""
    return have(node(b.ge(lower(P(event)), as_number(level))), reason, **more)


@defers_errors
def assume(condition: Any, *items: Any) -> Steps:
    """Lines that hold under a condition."""
    return Steps(items, assumed=(as_claim(condition),))


@defers_errors
def fix(*arguments: Any) -> Steps:
    """Lines that hold for every member, as in `fix(F, lambda f: steps(...))`. The sources are `forall`'s."""
    return _for_members(arguments[:-1], arguments[-1], lambda *_: node(b.TRUE))


@defers_errors
def obtain(*arguments: Any, reason: Proof | None = None) -> Steps:
    """A member with a property, and lines about it: `obtain(F, lambda f: property, lambda f: steps(...))`."""
    if len(arguments) < 3:
        raise IllFormed("write obtain(F, lambda f: property, lambda f: steps(...))")
    *sources, has, lines = arguments
    return Steps((have(exists(*sources, has), reason), _for_members(sources, lines, has)))


def _for_members(sources: Sequence[Any], lines: Any, has: Callable[..., Any]) -> Steps:
    names = iter(parameter_names(lines, default_names(sum(map(width, sources))), "fix"))
    fixed, members = [], []
    for source in sources:
        variable, own = chosen(source, [next(names) for _ in range(width(source))])
        fixed.append(variable)
        members += own
    items = lines(*members)
    return Steps(
        tuple(items) if isinstance(items, list) else (items,), tuple(fixed), (as_claim(has(*members)),)
    )


@defers_errors
def cases(*options: Any) -> Cases:
    """A proof for each case, as in `cases((t > 0, by(first)), (t <= 0, by()))`. The cases must cover all."""
    if not options or not all(isinstance(option, tuple) and len(option) == 2 for option in options):
        raise IllFormed("write cases((condition, proof), (condition, proof), ...)")
    return Cases(tuple((as_claim(condition), proof) for condition, proof in options))
