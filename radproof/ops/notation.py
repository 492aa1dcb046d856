"""What a term holds only for print, or only for a time. The kernel admits none of these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from radproof.ops.base.entries import REALS, ValueOp, never, unbounded
from radproof.ops.base.sorts import space_of
from radproof.ops.base.term import Term
from radproof.ops.logic import conjunction, eq


class Notation(NamedTuple):
    """A definition's Python name and its LaTeX, in which #1 is the first argument."""

    name: str
    latex: str


class UsersNotation(Notation):
    """A notation that does not come with the language, so a reader must be given its definition."""


def _placeholder(name: str, meaning: str, space: Callable[[Term], Term] = lambda t: REALS) -> ValueOp:
    return ValueOp(
        name,
        meaning,
        takes=None,
        defined=never,
        space=space,
        growth=unbounded,
        form=None,
    )


_notation = _placeholder(
    "notation",
    "its first argument, of any sort. The others are what the user passed, and `data` is a `Notation`",
    lambda t: space_of(t.args[0]),
)
label = _placeholder("label", "an argument of a notation that is no term; `data` is (name, LaTeX or None)")
unknown = _placeholder("unknown", "an `Unknown` named `data`, before its statement makes it a variable")
_placeholder("bound", "the variable of a binder around it; `data` counts the binders between")


FINITE = Notation("finite", r"#1<\infty")


def finiteness(value: Term, existence: Sequence[Term]) -> Term:
    """That a term exists. It is mentioned, so that a count in it is taken to be finite."""
    return notation(*FINITE, conjunction(*existence, eq(value, value)), value)


def notation(name: str, latex: str, body: Term, *shown: Term) -> Term:
    return _notation(body, *shown, data=Notation(name, latex))
