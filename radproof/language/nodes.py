"""The sympy objects that carry terms.

A binder's body is lowered as soon as it is written. sympy then sees one opaque node, so it can
neither capture a bound variable nor fold a `Piecewise` out of it. The node's arguments are the
parameters that it mentions, which keeps `subs` and `free_symbols` right.
"""

from __future__ import annotations

from typing import Any, NoReturn
from weakref import WeakValueDictionary

import sympy
from sympy.logic.boolalg import Boolean

from radproof import printing
from radproof.language.errors import IllFormed
from radproof.terms import Term, substitute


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


class Carrier:
    """What the two kinds of node share."""

    __slots__ = ()
    args: tuple[Any, ...]

    @property
    def term(self) -> Term:
        from radproof.language.lowering import as_number

        payload, *values = self.args
        pairs = zip(payload.parameters, map(as_number, values), strict=True)
        return substitute(payload.term, {old: new for old, new in pairs if old != new})

    def _sympystr(self, printer: object) -> str:
        return printing.text(self.term)

    def _latex(self, printer: object) -> str:
        return printing.latex(self.term)

    def _pretty(self, printer: Any) -> Any:
        return printer._print(printing.text(self.term))


class ValueNode(Carrier, sympy.Expr):  # type: ignore[misc]
    """A number, a point or a vector. sympy is told nothing of its sign, so it decides no claim."""

    is_real = True
    is_commutative = True
    is_number = False

    def __call__(self, *points: object) -> NoReturn:
        raise IllFormed(f"{self} is not a function, so it can't be applied; to multiply, write `*`")

    def __matmul__(self, other: object) -> NoReturn:
        raise IllFormed(f"write the inner product as dot({self}, {other})")


class ClaimNode(Carrier, Boolean):  # type: ignore[misc]
    """A claim that sympy has no class for."""

    def __bool__(self) -> bool:
        raise IllFormed(
            "a claim has no truth value in Python: write And(p, q), Or(p, q) or Not(p), "
            "in place of `and`, `or` and `not`"
        )

    @property
    def binary_symbols(self) -> set[Any]:
        return set()


class Spoiled(sympy.Dummy):  # type: ignore[misc]
    """Stands for an ill-formed term or claim while the rest of its file loads."""

    slip: IllFormed

    @classmethod
    def of(cls, slip: IllFormed) -> Spoiled:
        spoiled = cls("ill_formed", real=True)
        spoiled.slip = slip
        return spoiled
