"""What each sign of a notation has been defined to mean, so that no sign is used in a second sense.

A notation is any Python function, so two uses of one sign may differ in what the sign doesn't show: an
argument, a closure, or the function itself. A use may have the sign only if a reader who puts its arguments
into the printed definition gets its meaning.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from radproof.printing.names import Names
from radproof.printing.render import to_text
from radproof.terms import (
    Term,
    build as b,
    envelope,
    fresh,
    replace,
    sort_of,
    space_of,
    substitute,
    subterms,
    unfold,
    var,
)


def is_standard(t: Term) -> bool:
    """Whether a notation, and each Python function that it is given, comes with the language."""
    return all(type(part.data) is b.Notation for part in (t, *(x for x in t.args[1:] if x.op == "label")))


def is_named(t: Term) -> bool:
    """Whether this is a notation that prints as the name that the user gave it, as a `LinearClass` does."""
    return t.op == "notation" and t.data.latex == "#1" and t.args[-1].op == "label"


def mentioned(terms: Iterable[Term]) -> list[Term]:
    """The variables in the terms' meanings, without those that only their domains mention."""
    return list(dict.fromkeys(x for t in terms for x in subterms(unfold(t)) if x.op == "var"))


def _arity(space: Term) -> object:
    space = envelope(space)
    return tuple(map(_arity, space.args)) if space.op in ("product", "maps") else None


def _size(t: Term) -> list[Term]:
    """A sample's size, which is an argument wherever the sample is."""
    space = space_of(t)
    return list(space.args[0].args) if space.op == "maps" and space.args[0].op == "indices" else []


def _folded(t: Term) -> Term:
    """Without what Python and sympy leave to chance: the nesting of sums and products, and their numbers."""
    if t.op == "var":
        return t
    args = list(map(_folded, t.args))
    if t.op == "pow" and args[0].op == "num" and args[0].data and args[1] in (b.MINUS_ONE, b.num(2)):
        return b.num(args[0].data ** args[1].data)
    if t.op not in ("add", "mul"):
        return t.with_args(args)
    parts = [part for arg in args for part in (arg.args if arg.op == t.op else (arg,))]
    numbers, rest = [x.data for x in parts if x.op == "num"], [x for x in parts if x.op != "num"]
    return b.add(sum(numbers, Fraction(0)), *rest) if t.op == "add" else b.mul(math.prod(numbers), *rest)


def _put(t: Term, values: Mapping[Term, Term]) -> Term:
    return _folded(unfold(substitute(t, values)))


class Use(NamedTuple):
    """A use as a reader sees it. In `arguments` and `meaning`, a variable is just its printed name."""

    term: Term
    sorts: tuple[str, ...]
    arities: tuple[object, ...] = ()
    arguments: tuple[Term, ...] = ()
    meaning: Term | None = None

    @classmethod
    def of(cls, t: Term, shown: Sequence[Term], names: Names, unnamed: Iterable[Term] = ()) -> Use:
        sorts = tuple(map(sort_of, shown))
        spaces = (x if sort in ("set", "law") else space_of(x) for x, sort in zip(shown, sorts, strict=True))
        parts = [t, *shown, *(size for x in shown for size in _size(x))]
        printed = {
            x: var(x.name, b.REALS, *x.data) if x in unnamed else var(to_text(names.of(x)), b.REALS)
            for x in mentioned(parts)
        }
        meaning, *arguments = (_put(unfold(part), printed) for part in parts)
        return cls(t, sorts, tuple(map(_arity, spaces)), tuple(arguments), meaning)

    def gives(self, other: Use) -> bool | None:
        """Whether this use, as a definition, gives the other's meaning. None if it does not apply to it."""
        if self.sorts != other.sorts:
            return None
        if self.meaning is None or other.meaning is None:
            return self.meaning is other.meaning
        if self.arities != other.arities or len(self.arguments) != len(other.arguments):
            return None
        values = {x: value for x, value in zip(self.arguments, other.arguments, strict=True) if x.op == "var"}
        if tuple(_put(x, values) for x in self.arguments) != other.arguments:
            return None
        return _put(self.meaning, values) == other.meaning


def general(use: Term) -> tuple[Term, list[Term]]:
    """A use with a new letter for each value that it is applied to, as ℓ(y, u) for ℓ(y, h(x))."""
    values = [x for x in use.args[1:] if x.op in ("app", "proj", "add", "mul") and x.free]
    letters = {x: fresh(x.hint or "u", space_of(x)) for x in values}
    lettered = replace(use, letters)
    # If the body saw inside an argument, the letter can't stand for it.
    inside = set(mentioned(values)).intersection(mentioned([lettered])).difference(use.args[1:])
    return (use, []) if inside else (lettered, list(letters.values()))


class Glossary:
    """The signs of one statement, or of one document. `undefined` are the uses whose definition is due."""

    def __init__(self) -> None:
        self.undefined: list[Term] = []
        self._senses: dict[str, list[Use]] = {}
        self._omitted: dict[str, list[str]] = {"norm": ["2"]}

    def admits_standard(self, sign: str, t: Term, shown: Sequence[Term]) -> bool:
        senses, use = self._senses.setdefault(sign, []), Use(t, tuple(map(sort_of, shown)))
        readings = [sense.gives(use) for sense in senses]
        if False not in readings and True not in readings:
            senses.append(use)
        return False not in readings

    def admits(self, sign: str, t: Term, places: Sequence[int], names: Names) -> bool:
        """Whether a use may print as its sign, which shows the arguments at these places."""
        senses, use = self._senses.setdefault(sign, []), Use.of(t, [t.args[k] for k in places], names)
        readings = [sense.gives(use) for sense in senses]
        if True in readings or False in readings:
            return False not in readings
        pattern, letters = general(t)
        shown = [pattern.args[k] for k in places]
        definition = Use.of(pattern, shown, names, letters)
        # The definition may be printed elsewhere, and there each variable has its own name.
        fixed = [x for x in mentioned([pattern, *shown]) if x not in (*shown, *letters)]
        if not all(map(names.has_own_name, fixed)) or False in map(definition.gives, senses):
            return False
        covered = [sense.term for sense in senses if definition.gives(sense)]
        self.undefined = [*(use for use in self.undefined if use not in covered), pattern]
        senses.append(definition)
        return True

    def may_omit(self, operation: str, arguments: list[str]) -> bool:
        """Whether a user's template may leave these arguments out: only if it always stands for the same."""
        return not arguments or self._omitted.setdefault(operation, arguments) == arguments
