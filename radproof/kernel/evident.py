"""What is plain from a term's shape and its variables' domains, with no hypothesis."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from radproof.ops.base.entries import SETS
from radproof.terms import (
    OPERATIONS,
    Sign,
    Term,
    carrier,
    is_arithmetic,
    is_whole as is_whole,
    local as local,
    opened as opened,
    pole,
    sign as sign,
    space_of,
    subterms,
)

POSITIVE = Sign.POSITIVE
READINGS = ("var", "app", "proj")
ARITHMETIC = frozenset(filter(is_arithmetic, OPERATIONS))
# Those that the scalar prover knows on real numbers.
_ON_REALS = {"add", "mul", "pow", "exp", "log", "abs", "max", "min", "floor"}


def is_kind(t: Term) -> bool:
    """Whether the set carries a standing hypothesis. It may declare a variable, but no term runs over it."""
    return t.op in SETS and SETS[t.op].standing(t)


def listed(members: Term) -> list[Fraction] | None:
    """The members of a set that lists them as rationals."""
    members = carrier(members)
    if members.op == "finite" and all(member.op == "num" for member in members.args):
        return sorted({member.data for member in members.args})
    return None


@lru_cache(maxsize=1 << 15)
def two_values(t: Term) -> list[Fraction]:
    """The two values of a variable or of a function's value, if it is declared with just two."""
    values = listed(space_of(t)) if t.op in READINGS else None
    return values if values and len(values) == 2 else []


@lru_cache(maxsize=1 << 15)
def is_parametric(t: Term) -> bool:
    """Whether the term is arithmetic on number variables alone."""
    if t.op == "var":
        return carrier(t.domain).op in ("interval", "finite", "indices")
    return t.op in ("num", "pi") or (t.op in _ON_REALS and all(map(is_parametric, t.args)))


@lru_cache(maxsize=1 << 15)
def is_singular(t: Term) -> bool:
    """Whether a reciprocal, logarithm or covering number in it may blow up where a guard around it fails."""
    return any(
        not is_parametric(x) or sign(x) != POSITIVE or any(y.kind == "local" for y in x.free)
        for x in map(pole, subterms(t))
        if x is not None
    )
