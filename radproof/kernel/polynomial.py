"""The polynomials of `algebra`, with terms as atoms, Fractions as coefficients and whole exponents."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from radproof.algebra.polynomials import content, grouped, merged, minus, partition, plus, scaled, value_of
from radproof.terms import Term, build as b

__all__ = ["content", "grouped", "merged", "minus", "partition", "plus", "scaled", "value_of"]

Monomial = tuple[tuple[Term, int], ...]
Poly = dict[Monomial, Fraction]

UNIT = Fraction(1)


def constant(value: Fraction | int) -> Poly:
    return {(): Fraction(value)} if value else {}


def atom(t: Term, exponent: int = 1) -> Poly:
    return {((t, exponent),): UNIT}


def product_term(monomial: Monomial) -> Term:
    return _multiple(monomial, 1, 1)


def as_term(p: Poly) -> Term:
    return b.add(*[_multiple(monomial, c.numerator, c.denominator) for monomial, c in p.items()])


@lru_cache(maxsize=1 << 15)
def _multiple(monomial: Monomial, numerator: int, denominator: int) -> Term:
    """The coefficient comes as two ints, since a Fraction is slow to hash."""
    return b.mul(Fraction(numerator, denominator), *(b.power(t, k) for t, k in monomial))
