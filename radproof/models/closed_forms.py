"""Functions in closed form, which pass through the exact evaluator as numbers do.

A closed form is a sum of terms c x^a exp(p(x)), for a polynomial p. Whoever made its variables says what
sign it has, and integrates or sums it in the end.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from flint import fmpq

from radproof.models import numbers as n
from radproof.models.numbers import NoClosedForm, Number

_MOST_PRODUCTS, _HIGHEST_POWER = 5_000, 32


class Range:
    """Where some variables lie, and whether they are whole numbers."""

    whole = False

    def sign(self, form: ClosedForm) -> int:
        """The one sign, 1 or -1, that a form in these variables has here."""
        raise NotImplementedError


class Variable(NamedTuple):
    range: Range
    position: int


Monomial = frozenset[tuple[Variable, int]]
Polynomial = frozenset[tuple[Monomial, Number]]
# A term without its coefficient. The polynomial has no constant part.
Shape = tuple[Monomial, Polynomial]
_NONE: frozenset[tuple[Variable, int]] = frozenset()
_NO_EXPONENT: Polynomial = frozenset()


class Part(NamedTuple):
    """A term as a function of one variable: factor x^power exp(rate x + curvature x²)."""

    factor: Number
    power: int
    rate: Number
    curvature: Number


def is_zero(x: Number) -> bool:
    return type(x) is fmpq and not x


def _merged(pairs: Iterable[tuple[object, Number]]) -> dict:  # type: ignore[type-arg]
    found: dict[object, Number] = {}
    for name, value in pairs:
        found[name] = found[name] + value if name in found else value
    return {name: value for name, value in found.items() if not (type(value) in (int, fmpq) and value == 0)}


def _times(first: frozenset, second: frozenset) -> frozenset:  # type: ignore[type-arg]
    return frozenset(_merged([*first, *second]).items()) if first and second else first or second


def _sum(terms: Iterable[tuple[Shape, Number]]) -> Number:
    found = _merged(terms)
    constant = (_NONE, _NO_EXPONENT)
    return ClosedForm(found) if found.keys() - {constant} else found.get(constant, n.ZERO)


def _terms(x: Number) -> dict[Shape, Number]:
    return x.terms if type(x) is ClosedForm else {(_NONE, _NO_EXPONENT): x}


def _polynomial(parts: Iterable[tuple[Monomial, Number]]) -> Number:
    return _sum(((monomial, _NO_EXPONENT), c) for monomial, c in parts)


def variable(x: Variable) -> Number:
    return _polynomial([(frozenset([(x, 1)]), n.ONE)])


class ClosedForm(n.Symbolic):
    def __init__(self, terms: dict[Shape, Number]) -> None:
        self.terms = terms

    def __add__(self, other: Number) -> Number:
        return _sum([*self.terms.items(), *_terms(other).items()])

    def __mul__(self, other: Number) -> Number:
        theirs = _terms(other)
        if len(self.terms) * len(theirs) > _MOST_PRODUCTS:
            raise NoClosedForm
        return _sum(
            ((_times(a, a2), _times(p, p2)), c * c2)
            for (a, p), c in self.terms.items()
            for (a2, p2), c2 in theirs.items()
        )

    def __neg__(self) -> Number:
        return ClosedForm({shape: -c for shape, c in self.terms.items()})

    __radd__, __rmul__ = __add__, __mul__

    @property
    def variables(self) -> set[Variable]:
        return {x for a, p in self.terms for monomial in (a, *(m for m, _ in p)) for x, _ in monomial}

    def exp(self) -> Number:
        if any(p for _, p in self.terms):
            raise NoClosedForm
        exponent = frozenset((a, c) for (a, _), c in self.terms.items() if a)
        return ClosedForm({(_NONE, exponent): n.exp(self.terms.get((_NONE, _NO_EXPONENT), n.ZERO))})

    def log(self) -> Number:
        ((a, p), c), *others = self.terms.items()
        if a or others:
            raise NoClosedForm
        return _polynomial(p) + n.log(c)

    def power(self, y: Number) -> Number:
        if type(y) is not fmpq or y.q != 1:
            return n.exp(y * self.log())
        if abs(y) > _HIGHEST_POWER or (y < 0 and (len(self.terms) > 1 or 0 in self.signs())):
            raise NoClosedForm
        base, result = self, n.ONE
        if y < 0:
            (((a, p), c),) = self.terms.items()
            inverse = frozenset((x, -k) for x, k in a), frozenset((m, -k) for m, k in p)
            base = ClosedForm({inverse: n.power(c, -n.ONE)})
        for _ in range(abs(int(y.p))):
            result = base * result
        return result

    def floor(self) -> Number:
        for (a, p), c in self.terms.items():
            if p or type(c) is not fmpq or c.q != 1 or not all(x.range.whole and k > 0 for x, k in a):
                raise NoClosedForm
        return self

    def signs(self) -> tuple[int, int]:
        if not any(a for a, _ in self.terms):
            signs = [n.signs(c) for c in self.terms.values()]
            if set(signs) in ({(1, 1)}, {(-1, -1)}):
                return signs[0]
            if sorted(signs) == [(-1, -1), (1, 1)]:
                sides = [ClosedForm({shape: n.absolute(c)}).log() for shape, c in self.terms.items()]
                if type(gap := (sides[0] + -sides[1]) * fmpq(signs[0][0])) is not ClosedForm:
                    raise NoClosedForm
                return gap.signs()
        only, *others = {x.range for x in self.variables}
        if others or not all(map(_is_narrow, self.terms.values())):
            raise NoClosedForm
        sign = only.sign(self)
        return sign, sign

    def linear(self) -> tuple[dict[Variable, Number], Number] | None:
        """The slopes and the offset, if it is linear."""
        if any(p or [k for _, k in a] not in ([], [1]) for a, p in self.terms):
            return None
        slopes = {x: c for (a, _), c in self.terms.items() for x, _ in a}
        return slopes, self.terms.get((_NONE, _NO_EXPONENT), n.ZERO)


def _is_narrow(c: Number) -> bool:
    """A wide enclosure may stand for something that varies with the variables, and so be no coefficient."""
    lo, hi = n.ends(c)
    return n.is_finite(n.Span(lo, hi)) and (type(c) is not n.Span or (hi - lo) * 2**64 <= 1 + abs(hi))


def parts(form: Number, x: Variable) -> Iterator[Part]:
    """Its terms. Factors and rates may be forms in other variables."""
    if not n.is_number(form):
        raise NoClosedForm
    for (a, p), c in _terms(form).items():
        by_power: dict[int, list[tuple[Monomial, Number]]] = {0: [], 1: [], 2: []}
        for monomial, k in p:
            power = dict(monomial).get(x, 0)
            if power not in by_power or not _is_narrow(k):
                raise NoClosedForm
            by_power[power].append((monomial - {(x, power)}, k))
        power = dict(a).get(x, 0)
        if not _is_narrow(c):
            raise NoClosedForm
        factor = _sum([((a - {(x, power)}, frozenset(by_power[0])), c)])
        yield Part(factor, power, _polynomial(by_power[1]), _polynomial(by_power[2]))


def substituted(form: Number, values: dict[Variable, Number]) -> Number:
    def monomial(a: Monomial, c: Number) -> Number:
        for x, k in a:
            if k < 0:
                raise NoClosedForm
            c = n.power(values[x] if x in values else variable(x), fmpq(k)) * c
        return c

    terms = _terms(form).items()
    return sum(
        (monomial(a, c) * n.exp(sum((monomial(*m) for m in p), n.ZERO)) for (a, p), c in terms), n.ZERO
    )


def value_at(part: Part, x: Number) -> Number:
    exponent = part.rate * x + part.curvature * x * x
    return part.factor * n.power(x, fmpq(part.power)) * n.exp(exponent)


def quadratic(form: ClosedForm) -> tuple[Number, Number, list[Number]] | None:
    """The variable, the leading coefficient and the real roots, if it is a quadratic in one variable."""
    x, *others = form.variables
    found = [] if others else list(parts(form, x))
    if not found or not all(is_zero(p.rate) and is_zero(p.curvature) and 0 <= p.power <= 2 for p in found):
        return None
    c, b, a = (next((p.factor for p in found if p.power == k), n.ZERO) for k in range(3))
    spread = b * b + a * c * fmpq(-4)
    if is_zero(a) or (is_real := n.at_most(n.ZERO, spread)) is None:
        return None
    half = n.power(a * fmpq(2), -n.ONE)
    roots = [(-b + n.power(spread, fmpq(1, 2)) * fmpq(way)) * half for way in (1, -1)] if is_real else []
    return variable(x), a, roots


def strict_sign(x: Number) -> int:
    least, greatest = n.signs(x)
    if least != greatest or not least:
        raise NoClosedForm
    return least
