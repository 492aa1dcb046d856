"""Losses. Each formula, range and Lipschitz constant is read from a proved statement of the library."""

from __future__ import annotations

import numpy as np

from radproof.data.arrays import Array, positive, unknown
from radproof.data.bounds.interpretation import Interpretation, need, notations, on_rows
from radproof.data.bounds.library import Library
from radproof.errors import InputError
from radproof.terms import Sequent, Term, build as b, factors, replace, substitute, unfold, var

# A term about one example is compared, and computed, in terms of its label and its prediction.
LABEL, PREDICTION = var("y", b.REALS, label="label"), var("p", b.REALS, label="prediction")

# The library's notation for each loss, and what a bound for it is a bound on.
LOSSES = {
    "zero-one": ("linear_zero_one", "error rate"),
    "margin": ("ramp", "error rate"),
    "hinge": ("clipped_hinge", "hinge risk"),
    "absolute": ("clipped_absolute", "mean absolute error"),
    "squared": ("clipped_squared", "mean squared error"),
    "values": ("clipped_value", "mean"),
}


def lipschitz_of(claim: Term) -> Term:
    """The part of a conjunction that gives a Lipschitz constant."""
    found = [part for part in claim.args if part.op == "lipschitz"]
    need(claim.op == "and" and found)
    return found[0]


class Loss:
    """A function of a label and any real prediction, with values in [0, `most`] and a Lipschitz constant.

    On `predictions`, the terms in `equal` have its value, and those in `smaller` have no more.
    """

    def __init__(
        self, sequent: Sequent, name: str, within: tuple[float, float] | None, margin: float | None
    ) -> None:
        self.name, self.within, self.margin = name, within, margin
        notation, self.risk = LOSSES[name]
        need(notation in notations(sequent.claim))
        declared = dict(zip(("a", "b"), within or (), strict=False), **({"rho": margin} if margin else {}))
        read = Interpretation({x: declared[x.name] for x in sequent.variables if x.name in declared})
        numbers = {x: b.num(value) for x, value in read.parameters.items()}
        roles = {x: LABEL if x.name == "y" else PREDICTION for x in sequent.variables if x not in numbers}
        read.settle(sequent.unfolded.given)

        def form(term: Term) -> Term:
            return substitute(replace(unfold(term), roles), numbers)

        function, slope = lipschitz_of(sequent.claim).args
        self.formula = form(function.at(b.tuple_of(LABEL, PREDICTION)))
        facts = [form(part) for part in sequent.claim.args]
        need(b.le(0, self.formula) in facts and factors(function.domain)[1] == b.REALS)
        (most,) = (fact.args[1] for fact in facts if fact == b.le(self.formula, fact.args[1]))
        self.most, self.lipschitz = read.upper(most), read.upper(unfold(slope))
        self.equal = {side for f in facts if f.op == "eq" and self.formula in f.args for side in f.args}
        self.smaller = {f.args[0] for f in facts if f == b.le(f.args[0], self.formula)} - {b.ZERO}
        self.predictions = [substitute(x.domain, numbers) for x in roles if roles[x] == PREDICTION]
        self.binary = factors(function.domain)[0] == b.PLUS_MINUS

    def __call__(self, labels: Array, predictions: Array) -> Array:
        known = {LABEL: labels, PREDICTION: predictions.astype(float, copy=False)}
        return np.asarray(on_rows(self.formula, known.get))

    def descent(self, labels: Array, predictions: Array) -> Array:
        """The way to move each prediction: down a smooth convex stand-in for the loss."""
        if not self.binary:
            return np.asarray(labels - predictions)
        return np.asarray(labels * (1 - np.tanh(2 * labels * predictions / (self.margin or 1) - 1)))


def loss_named(name: str, within: tuple[float, float] | None, margin: float | None, library: Library) -> Loss:
    if name not in LOSSES:
        raise InputError(unknown("loss", name, list(LOSSES)))
    if name == "margin":
        margin = 1.0 if margin is None else positive("the margin", margin)
    elif margin is not None:
        raise InputError(f"a margin goes with the margin loss, not with the {name} loss")
    if name in ("zero-one", "margin"):
        within = None
    elif within is None:
        raise InputError(
            f"the {name} loss needs a declared range (--range LOW HIGH, or within= in Python). It must hold "
            "for every possible example: one read off the sample would void the bound"
        )
    elif name == "values" and within[0] < 0:
        raise InputError(f"a table of losses has no negative values, but its range starts at {within[0]:g}")
    purpose = f"gives the constants of the {name} loss"
    return library.require(lipschitz_of, lambda sequent: Loss(sequent, name, within, margin), purpose)
