"""The sympy atoms that carry a term, or a slip. `lowering.node` makes a node of a `Payload`.

A binder's body is lowered as soon as it is written. sympy then sees one opaque node, so it can
neither capture a bound variable nor fold a `Piecewise` out of it. The node's arguments are the
parameters that it mentions, which keeps `subs` and `free_symbols` right.
"""

from __future__ import annotations

from typing import Any
from weakref import WeakValueDictionary

import sympy

from radproof import printing
from radproof.language.errors import IllFormed
from radproof.terms import Term


class Payload(sympy.Atom):  # type: ignore[misc]
    """A term, and the variables in it that the node's other arguments stand for."""

    _made: WeakValueDictionary[tuple[Any, ...], Payload] = WeakValueDictionary()
    term: Term
    parameters: tuple[Term, ...]
    content: tuple[Any, ...]

    def __new__(cls, term: Term, parameters: tuple[Term, ...]) -> Payload:
        # The names are part of the identity, or sympy's cache would hand back another lambda's.
        content = (term.key, _hints(term))
        payload: Payload | None = cls._made.get(content)
        if payload is None:
            payload = cls._made[content] = super().__new__(cls)
            payload.term, payload.parameters, payload.content = term, parameters, content
        return payload

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Payload, (self.term, self.parameters)

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.content

    def sort_key(self, order: object = None) -> tuple[Any, ...]:
        return self.class_key(), (1, (self.term.key.hex(),)), sympy.S.One.sort_key(), sympy.S.One

    def _sympystr(self, printer: object) -> str:
        return printing.text(self.term)

    _sympyrepr = _sympystr


def _hints(term: Term) -> int:
    return hash((term.hint, *(() if term.op == "var" else map(_hints, term.args))))


class Faulty(sympy.Dummy):  # type: ignore[misc]
    """Stands for an ill-formed term or claim while the rest of its file loads."""

    slip: IllFormed

    @classmethod
    def of(cls, slip: IllFormed) -> Faulty:
        faulty = cls("ill_formed", real=True)
        faulty.slip = slip
        return faulty
