"""Claims in negation normal form, over the signs of polynomials and over opaque claims."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from radproof.algebra import polynomials as poly


class Formula(NamedTuple):
    """`ge`, `gt` and `eq` compare a polynomial with 0. `holds` and `fails` are of an opaque claim."""

    op: Literal["and", "or", "ge", "gt", "eq", "holds", "fails"]
    body: Any


YES, NO = Formula("and", ()), Formula("or", ())
SIGNS = ("ge", "gt", "eq")


def joined(every: bool, parts: Iterable[Formula]) -> Formula:
    """The conjunction of the parts if `every`, or else their disjunction."""
    unit, zero = (YES, NO) if every else (NO, YES)
    flat: list[Formula] = []
    for part in parts:
        if part == zero:
            return zero
        flat.extend(part.body if part.op == unit.op else (part,))
    return flat[0] if len(flat) == 1 else Formula(unit.op, tuple(flat))


def literals(formula: Formula) -> Iterator[Formula]:
    if formula.op in ("and", "or"):
        for part in formula.body:
            yield from literals(part)
    else:
        yield formula


def polynomials(formulas: Iterable[Formula]) -> list[poly.Poly]:
    return [literal.body for formula in formulas for literal in literals(formula) if literal.op in SIGNS]
