"""A statement's variables given values, its hypotheses checked, and its terms evaluated."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from radproof.algebra import exact
from radproof.algebra.lemmas import declared
from radproof.data.arrays import Array
from radproof.terms import ProbabilityBound, Term, bare, build as b, carrier, subterms, unfold

_FOLDED = {"add": "add", "mul": "multiply", "max": "maximum", "min": "minimum", "pow": "power"}
_FOLDED |= {"and": "logical_and", "or": "logical_or", "le": "less_equal", "lt": "less", "eq": "equal"}
_APPLIED = {"abs": "abs", "exp": "exp", "log": "log", "not": "logical_not", "ite": "where"}
_OVER_ROWS: dict[str, Callable[..., Any]] = {"mean": np.sum, "sup": np.max, "inf": np.min}
_ON_NUMBERS = exact.ARITHMETIC | {*_FOLDED, *_APPLIED, "implies", "true", "false"}

# Simulations certify one sample after another, so whatever depends on the statement alone is kept.
memoized = lru_cache(maxsize=1 << 12)


class Inapplicable(Exception):
    """The statement is about something else, or its hypotheses fail here."""


def need(condition: object) -> None:
    if not condition:
        raise Inapplicable


class Quantity(NamedTuple):
    """The value of a term that is no arithmetic. `at_most` means that the true value may be smaller.

    One that depends on the data has a `source`, which is the same whichever statement asks for it.
    `rests_on` names the cited results behind the value.
    """

    value: float | Fraction
    at_most: bool = False
    source: Hashable = None
    note: str = ""
    rests_on: tuple[str, ...] = ()


@memoized
def opened(binder: Term) -> tuple[Term, Term]:
    return binder.open()


def notations(term: Term) -> set[str]:
    return {part.data.name for part in subterms(term) if part.op == "notation"}


@memoized
def confidence_of(claim: Term) -> tuple[Term, list[Term], Term]:
    """The delta, the samples and the event of a claim P(event) >= 1 - delta."""
    found = ProbabilityBound.of(claim)
    if found is None or found.strict or not found.likely:
        raise Inapplicable
    level, event, samples = unfold(found.bound), found.probability.term, []
    for _ in found.probability.laws:
        sample, event = opened(event)
        samples.append(sample)
    deltas = [delta for delta in level.free if level == b.sub(1, delta)]
    need(deltas)
    return deltas[0], samples, bare(event.args[0])


@memoized
def correlation_of(term: Term, signs: Term) -> tuple[Term, Term, Term]:
    """The f, i and g of the term sup_f mean_i signs_i g."""
    need(term.op == "sup")
    member, mean = opened(term)
    need(mean.op == "mean" and mean.domain == b.uniform(b.indices(signs.domain.args[1])))
    index, product = opened(mean)
    factors, sign = list(product.args), b.app(signs, index)
    need(product.op == "mul" and sign in factors)
    factors.remove(sign)
    need(all(signs not in factor.free for factor in factors))
    return member, index, b.mul(*factors)


def rademacher_of(term: Term) -> tuple[Term, Term, Term]:
    """As `correlation_of`, under an expectation over the signs."""
    need(is_expectation(term) and term.domain.args[0] == b.SIGN)
    signs, supremum = opened(term)
    return correlation_of(supremum, signs)


def is_expectation(term: Term) -> bool:
    return term.op == "mean" and term.domain.op == "power"


def is_any_space(members: Term) -> bool:
    return members.op == "var" and members.domain == b.SPACES


@memoized
def atoms(term: Term) -> tuple[Term, ...]:
    """The largest subterms that are no arithmetic."""
    return tuple(atom for arg in term.args for atom in atoms(arg)) if term.op in _ON_NUMBERS else (term,)


def on_rows(term: Term, known: Callable[[Term], Any]) -> Any:
    """A term's values, row by row, in doubles. `known` gives those of a subterm, or None."""
    if (values := float(term.data) if term.op == "num" else known(term)) is not None:
        return values
    need(name := _FOLDED.get(term.op) or _APPLIED.get(term.op, ""))
    args = [on_rows(arg, known) for arg in term.args]
    return reduce(getattr(np, name), args) if term.op in _FOLDED else getattr(np, name)(*args)


def rounded_up(value: Fraction) -> float:
    return float(value) if float(value) >= value else math.nextafter(float(value), math.inf)


@memoized
def _membership(x: Term) -> Term:
    need(x.domain.op == "interval")
    return b.conjunction(*declared(x), b.eq(x, Term("floor", (x,))) if x.domain.data[2] else b.TRUE)


class Interpretation:
    """A statement at particular values. Whatever it can't vouch for raises `Inapplicable`.

    Subclasses say what the statement's objects stand for, through `columns` and `measure`. `length` is the
    size of its sample.
    """

    length: Term

    def __init__(self, values: Mapping[Term, float | Fraction]) -> None:
        self.point: dict[Term, exact.Real] = {}
        self.quantities: dict[Term, Quantity] = {}
        self._limits: list[tuple[Term, Fraction]] = []
        for variable, value in values.items():
            self.assign(variable, value)

    def columns(self, index: Term) -> Mapping[Term, Array]:
        """The values, row by row, of terms about the point at this index."""
        return {}

    def measure(self, atom: Term) -> Quantity:
        """By default, a mean, a maximum or a minimum over the sample."""
        need(atom.op in _OVER_ROWS and carrier(atom.domain) == b.indices(self.length))
        index, body = opened(atom)
        columns = self.columns(index)

        def known(term: Term) -> Any:
            if index in term.free:
                return columns.get(term)
            need(not self._estimated(term))
            return float(self.upper(term))

        with np.errstate(all="ignore"):
            values = np.asarray(on_rows(body, known), float)
            value = _OVER_ROWS[atom.op](values)
        need(np.isfinite(value))
        # The division is exact, so that an error rate is never on the wrong side of a condition.
        return Quantity(Fraction(value) / (values.size if atom.op == "mean" else 1))

    def assign(self, variable: Term, value: float | Fraction) -> None:
        need(variable.op == "var" and variable not in self.point)
        self.point[variable] = Fraction(value)

    def at_least(self, term: Term, value: float | Fraction) -> None:
        """Ask that a term be at least this value. `settle` chooses its variable to suit."""
        self._limits.append((term, Fraction(value)))

    def contain(
        self, members: Term, span: Sequence[float | Fraction] | None, *, binary: bool = False
    ) -> None:
        """Ask that a set hold every value in a span (None for unknown), or just -1 and +1."""
        members = carrier(members)
        if members.op != "interval" or members.data[2]:
            need(is_any_space(members) or (binary and members == b.PLUS_MINUS))
            return
        for side, (end, is_open) in enumerate(zip(members.args, members.data, strict=False)):
            if end.op != "infinity":
                if span is None or is_open:
                    raise Inapplicable
                negated = next((x for x in end.free if end == b.neg(x)), b.neg(end))
                self.at_least(end if side else negated, span[1] if side else -span[0])

    def settle(
        self, given: Sequence[Term], variables: Iterable[Term] = (), objects: Collection[Term] = ()
    ) -> None:
        """Give each parameter the tightest value that is asked of it, and then check everything.

        `objects` are the variables that the subclass has given a meaning. No other may be left without one.
        """
        for hypothesis in given:
            if hypothesis.op == "le" and hypothesis.args[0].op in ("card", "vc", "growth"):
                self.at_least(hypothesis.args[1], self.quantity(hypothesis.args[0]).value)
        for x in {x for term, _ in self._limits for x in term.free if x not in self.point}:
            floors = [value for term, value in self._limits if term == x]
            ceilings = [-value for term, value in self._limits if term == b.neg(x)]
            need(floors or ceilings)
            self.point[x] = max(floors) if floors else min(ceilings)
        need(set(variables) <= {*self.point, *objects} and self.point.keys().isdisjoint(objects))
        claims = [b.le(value, term) for term, value in self._limits]
        need(all(map(self.holds, [*map(_membership, self.parameters), *claims, *given])))

    @property
    def parameters(self) -> dict[Term, Fraction]:
        return {x: value for x, value in self.point.items() if x.op == "var"}

    def quantity(self, atom: Term) -> Quantity:
        if atom not in self.quantities:
            self.quantities[atom] = self.measure(atom)
            self.point[atom] = Fraction(self.quantities[atom].value)
        return self.quantities[atom]

    def used(self, term: Term) -> list[Quantity]:
        return [self.quantity(atom) for atom in atoms(term) if atom.op != "var" or atom not in self.point]

    def _estimated(self, term: Term) -> bool:
        return any(quantity.at_most for quantity in self.used(term))

    def _evaluate(self, term: Term) -> Any:
        self.used(term)
        try:
            with exact.precision(128):
                value = exact.evaluate(term, self.point)
                return value if isinstance(value, bool) else exact.ends(value)[1]
        except ArithmeticError:
            raise Inapplicable from None

    def holds(self, claim: Term) -> bool:
        if claim.op == "and":
            return all(map(self.holds, claim.args))
        if self._estimated(claim):
            need(claim.op in ("le", "lt") and self._rises(claim.args[0]))
            need(not self._estimated(claim.args[1]))
        return bool(self._evaluate(claim))

    def upper(self, term: Term) -> Fraction:
        """A rational that is at least the term's value, and barely more."""
        need(self._rises(term))
        return Fraction(self._evaluate(term))

    def _rises(self, term: Term) -> bool:
        """Whether an upper estimate of each quantity gives an upper estimate of the term."""
        moving = [arg for arg in term.args if self._estimated(arg)] if term.op in _ON_NUMBERS else []
        if not moving:
            return True
        if term.op == "mul":
            fixed = b.mul(*(arg for arg in term.args if arg not in moving))
            return len(moving) == 1 and self._rises(moving[0]) and self.holds(b.le(0, fixed))
        if term.op == "pow":
            return term.args[1] == b.HALF and self._rises(term.args[0])
        return term.op in ("add", "max", "min", "log", "exp") and all(map(self._rises, moving))

    def add_up(self, summands: Sequence[Term]) -> None:
        """Evaluate the larger side."""
        self.summands, self.values = summands, [self.upper(unfold(summand)) for summand in summands]
        self.value = sum(self.values, Fraction(0))
