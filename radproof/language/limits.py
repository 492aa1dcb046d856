"""How large a term may be. The limits are far above any bound in print."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from radproof.language.errors import IllFormed
from radproof.terms import Term

DEEPEST = 150
LARGEST = 100_000
MOST_DIGITS = 4000
_BEYOND = 10**MOST_DIGITS


@lru_cache(maxsize=1 << 14)
def _extent(term: Term) -> tuple[int, int]:
    """The depth of a term, and its number of nodes when written out."""
    depth, size = 0, 1
    for arg in () if term.op == "var" else term.args:
        below, nodes = _extent(arg)
        depth, size = max(depth, below), size + nodes
    return depth + 1, size


def check_extent(depth: int, size: int) -> None:
    if depth > DEEPEST:
        raise IllFormed(f"this term is nested more than {DEEPEST} deep: state its parts as lemmas")
    if size > LARGEST:
        raise IllFormed(f"written out, this term has more than {LARGEST:,} parts: state its parts as lemmas")


def within_limits(term: Term) -> Term:
    check_extent(*_extent(term))
    return term


def is_short(number: Fraction | Term) -> bool:
    if isinstance(number, Term):
        return _extent(number)[1] < DEEPEST
    return bool(max(abs(number.numerator), number.denominator) < _BEYOND)


def short_enough(number: Fraction) -> Fraction:
    if not is_short(number):
        raise IllFormed(f"this number has more than {MOST_DIGITS:,} digits: use a symbol, bounded in `given`")
    return number


def rational_power(base: Fraction | Term, exponent: Fraction | Term) -> Fraction | None:
    """A whole power of a rational other than zero, if it is short enough to write out."""
    if isinstance(base, Term) or isinstance(exponent, Term) or exponent.denominator != 1 or not base:
        return None
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    return base**exponent.numerator if bits * abs(exponent) < _BEYOND.bit_length() else None
