"""A bound on the error rate of one predictor, which was fixed before its rows were seen."""

from __future__ import annotations

from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from radproof import printing, scalar
from radproof.algebra import exact
from radproof.data.arrays import Array, as_vector
from radproof.data.bounds.interpretation import (
    Inapplicable,
    Interpretation,
    atoms,
    confidence_of,
    is_any_space,
    memoized,
    need,
    rounded_up,
)
from radproof.data.bounds.library import Library, NumericBound, Summand
from radproof.errors import InputError
from radproof.models.preparing import prepared
from radproof.terms import Sequent, Term, binder, build as b, carrier, replace, substitute, unfold, var

_RATE = var("p", b.interval(0, 1, lo_open=True, hi_open=True), label="true rate")
# Statements are compared at this rate, so that the choice among them can't depend on the sample.
_USUAL_RATE = Fraction(1, 10)
_HALVINGS, _DIGITS = 48, (5, 4, 3, 2)


@memoized
def one_map_of(claim: Term) -> tuple[Term, Term, Term, Term]:
    """For a likely claim on one map and one sample: its delta, sample, map and event."""
    level, drawn, event = confidence_of(claim)
    maps = [x for x in event.free if x.domain.op == "maps"]
    need(len(drawn) == len(maps) == 1 and drawn[0].domain.args[0].op == "var")
    space = carrier(drawn[0].domain.args[0])
    need(is_any_space(space) and maps[0].domain.args[0] == space)
    return level, drawn[0], maps[0], event


class HeldOut(Interpretation):
    """The map is the indicator of an error. The claim rules out some true rates strictly between 0 and 1."""

    def __init__(self, sequent: Sequent, size: int, delta: Fraction) -> None:
        level, sample, g, self.event = one_map_of(sequent.claim)
        law, self.length = sample.domain.args
        super().__init__({self.length: size, level: delta})
        self.contain(g.domain.args[1], (0, 1))
        true = binder("mean", "x", law, lambda x: b.app(g, x))
        given = [replace(t, {true: _RATE}) for t in sequent.unfolded.given]
        self.settle([t for t in given if _RATE not in t.free], sequent.variables, (carrier(law), law, g))
        numbers = {x: b.num(value) for x, value in self.parameters.items()}
        self._seen = var("q", b.REALS, label="rate seen")
        seen = binder("mean", "i", b.uniform(b.indices(self.length)), lambda i: b.app(g, b.app(sample, i)))
        self._claim = substitute(
            prepared(replace(unfold(self.event), {true: _RATE, seen: self._seen})), numbers
        )
        need(set(atoms(self._claim)) == {_RATE, self._seen})
        needs = [substitute(t, numbers) for t in given if _RATE in t.free]
        need(all(t.free == {_RATE} and scalar.prove([], t, scalar.Effort.QUICK) for t in needs))

    def guess(self, seen: Fraction) -> Fraction:
        """About the largest true rate that the claim allows."""
        low, high = seen, Fraction(1)
        for _ in range(_HALVINGS if seen < 1 else 0):
            middle = (low + high) / 2
            try:
                is_allowed = exact.decide(self._claim, {_RATE: middle, self._seen: seen})
            except exact.Undecided:
                is_allowed = True
            except exact.Undefined:
                raise Inapplicable from None
            low, high = (middle, high) if is_allowed else (low, middle)
        return high

    def most(self, seen: Fraction) -> Fraction:
        """A rate past which the claim is shown to fail. A true rate of 1 makes every row an error."""
        excluded, guess = b.negation(substitute(self._claim, {self._seen: b.num(seen)})), self.guess(seen)
        rates = (exact.rounded(guess, digits, ceil) for digits in _DIGITS)
        return next((x for x in rates if x < 1 and scalar.prove([b.le(x, _RATE)], excluded)), Fraction(1))


def rate_bound(errors: int, size: int, delta: Fraction, library: Library) -> NumericBound:
    found = list(library.interpret(one_map_of, lambda sequent: HeldOut(sequent, size, delta)))
    if not found:
        raise InputError("no proved statement bounds the error rate of one predictor")
    verdict, read = min(found, key=lambda pair: pair[1].guess(_USUAL_RATE))
    seen = Fraction(errors, size)
    most = read.most(seen)
    terms = (
        Summand("the error rate on the rows", rounded_up(seen)),
        Summand("the most above it", rounded_up(most - seen), f"for which {printing.text(read.event)}"),
    )
    library.cited += verdict.rests_on
    parameters = {x.name: float(value) for x, value in read.parameters.items()}
    return NumericBound(
        verdict.name, verdict.status, rounded_up(most), terms, parameters, tuple(verdict.rests_on), most == 1
    )


def mistakes(model: Any, rows: Any, labels: Any) -> Array:
    """Whether a fitted classifier errs at each row."""
    if not hasattr(model, "predict") or not hasattr(model, "classes_"):
        raise InputError(f"rows= goes with a fitted classifier, and {type(model).__name__} is none")
    if labels is None:
        raise InputError("held-out rows need their labels")
    try:
        predicted = np.asarray(model.predict(rows))
    except ValueError as failure:
        raise InputError(f"the classifier can't predict these rows: {failure}") from None
    if predicted.ndim != 1:
        raise InputError("the classifier predicts several labels for each row: bound each on its own")
    true, known = as_vector(labels, len(predicted), "labels").tolist(), np.asarray(model.classes_).tolist()
    if set(true).isdisjoint(known):
        raise InputError(f"no label is one that the classifier knows, such as {known[0]!r}")
    return np.array([x != y for x, y in zip(predicted.tolist(), true, strict=True)])
