"""How an operation is printed and typed. Both are plain data, which `printing` and `language` read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple, TypeVar

from radproof.ops.base.term import Term


class Level(IntEnum):
    """How tightly a formula holds together. An OPEN one, as `sup f`, takes in any factor that follows."""

    QUANTIFIED = 0
    IMPLICATION = 1
    CONNECTIVE = 2
    RELATION = 3
    SUM = 4
    OPEN = 5
    QUOTIENT = 6
    PRODUCT = 7
    POWER = 8
    ATOM = 9


class Form(NamedTuple):
    """LaTeX with #1, #2, ... for the arguments, or for the `parts` if given, and then for the `data`.

    With `between`, #1 is all the arguments with that between them. For a binder, #1 is its range, as f ∈ F,
    and #2 its body; one whose `level` is OPEN has no #2, but stands before its body.
    An argument looser than `operands` is bracketed. By default that is decided by its place in the LaTeX.
    Only a `tall` form stacks the fractions in it.
    """

    latex: str
    level: Level = Level.ATOM
    operands: Level | None = None
    between: str | None = None
    parts: Sequence[Term] | None = None
    tall: bool = False


# A word's annotations, which stay text, say what a user may pass. Each arrives as its term.
Number = Term
Vector = Term
Claim = Term
Space = Term
Class = Term
Law = Term
Count = Term  # a positive integer
Order = int | str | Term  # of a norm: 1, 2, "oo", "op", "fro" or any other number
# A Python function. Given a domain and a default name, it gives a variable and its value there.
Lambda = Callable[[Term, str], tuple[Term, Term]]

WORDS: dict[str, Callable[..., Term]] = {}
Spelling = TypeVar("Spelling", bound=Callable[..., Term])


def word(spelling: Spelling) -> Spelling:
    """Make a function of the language. `name` or `_name` becomes `radproof.name`, with these parameters."""
    WORDS[spelling.__name__.removeprefix("_")] = spelling
    return spelling


class Misuse(Exception):
    """A word was given what it can't take. {0}, {1} in the `cause` are the `terms`."""

    def __init__(self, cause: str, *terms: Term) -> None:
        self.cause, self.terms = cause, terms
