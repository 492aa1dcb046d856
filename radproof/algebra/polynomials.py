"""Sums of rational multiples of monomials, whose atoms are numbered and whose exponents are rational."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq_mpoly_ctx

# Whole numbers are kept as ints where that is easy, since Fractions are slow.
Rational = int | Fraction
Monomial = tuple[tuple[int, Rational], ...]
Poly = dict[Monomial, Rational]
Frozen = tuple[tuple[Monomial, Rational], ...]

MOST_TERMS, MOST_BITS = 3000, 14_000
# Past these sizes a polynomial is left unfactored.
FACTOR_TERMS, FACTOR_DEGREE = 200, 40


class TooLarge(Exception):
    """Multiplying out would take too long."""


def short(x: Rational) -> Rational:
    return x.numerator if x.denominator == 1 else x


def writable(x: Rational) -> Rational:
    """The number, unless it has more digits than Python will write."""
    if max(x.numerator.bit_length(), x.denominator.bit_length()) > MOST_BITS:
        raise TooLarge
    return x


def size(x: Rational) -> Rational:
    return -x if x < 0 else x


def ratio(x: Rational, y: Rational) -> Rational:
    if isinstance(x, int) and isinstance(y, int) and x % y == 0:
        return x // y
    return short(Fraction(x, y))


def constant(value: Rational) -> Poly:
    return {(): short(value)} if value else {}


def single(atom: int) -> Poly:
    return {((atom, 1),): 1}


def as_constant(p: Poly) -> Rational | None:
    return p.get((), 0) if len(p) == (() in p) else None


def frozen(p: Poly) -> Frozen:
    return tuple(sorted(p.items()))


def atoms_of(p: Poly) -> list[int]:
    return sorted({atom for monomial in p for atom, _ in monomial})


def monomial(exponents: Mapping[int, Rational]) -> Monomial:
    return tuple(sorted((atom, short(e)) for atom, e in exponents.items() if e))


def merged(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for atom, e in second:
        exponents[atom] = exponents[atom] + e if atom in exponents else e
    return monomial(exponents)


def raised(base: Monomial, exponent: Rational) -> Monomial:
    return tuple((atom, short(e * exponent)) for atom, e in base)


def total(parts: Iterable[Poly]) -> Poly:
    result: Poly = {}
    for part in parts:
        for term, c in part.items():
            if term not in result:
                result[term] = c
            elif both := result[term] + c:
                result[term] = both
            else:
                del result[term]
    return result


def scaled(p: Poly, factor: Rational) -> Poly:
    return p if factor == 1 else {term: short(c * factor) for term, c in p.items()} if factor else {}


def minus(p: Poly, q: Poly) -> Poly:
    return total((p, {term: -c for term, c in q.items()}))


def product(p: Poly, q: Poly) -> Poly:
    if len(p) * len(q) > MOST_TERMS:
        raise TooLarge
    return total({merged(s, t): c * d} for s, c in p.items() for t, d in q.items())


def common(p: Poly) -> Monomial:
    """The monomial with each atom's least exponent in p."""
    rows = [dict(term) for term in p]
    return monomial({atom: min(row.get(atom, 0) for row in rows) for atom in atoms_of(p)})


def content(p: Poly) -> Rational:
    """The positive number that leaves coprime whole coefficients when it is divided out."""
    values = p.values()
    return ratio(math.gcd(*(c.numerator for c in values)), math.lcm(*(c.denominator for c in values)))


def primitive(p: Poly) -> tuple[Rational, Poly]:
    """p as a number times a polynomial with coprime whole coefficients, the last of them positive."""
    unit = content(p) if p[max(p)] > 0 else -content(p)
    return unit, {term: ratio(c, unit) for term, c in p.items()}


def root_orders(polys: Iterable[Poly]) -> dict[int, int]:
    """For each atom, the least q such that all its powers are whole powers of its q-th root."""
    orders: dict[int, int] = {}
    for p in polys:
        for term in p:
            for atom, e in term:
                orders[atom] = math.lcm(orders.get(atom, 1), e.denominator)
    return orders


def irreducible(p: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    """A polynomial with no negative exponent as a number times powers of its factors."""
    scale, p = primitive(p)
    orders = sorted(root_orders([p]).items())
    rows = {tuple(int(dict(term).get(atom, 0) * q) for atom, q in orders): int(c) for term, c in p.items()}
    if not 1 < max(map(sum, rows)) <= FACTOR_DEGREE or len(p) > FACTOR_TERMS:
        return scale, [(p, 1)]
    # Over the integers, python-flint 0.9 overflows as it sorts factors with coefficients past 2**31.
    unit, factors = fmpq_mpoly_ctx.get(("x", len(orders))).from_dict(rows).factor()

    def back(row: Iterable[int]) -> Monomial:
        return monomial({atom: ratio(int(e), q) for (atom, q), e in zip(orders, row, strict=True)})

    def number(c: Any) -> Rational:
        return ratio(int(c.p), int(c.q))

    return scale * number(unit), [
        ({back(row): number(c) for row, c in factor.terms()}, int(times)) for factor, times in factors
    ]
