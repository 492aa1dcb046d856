"""A generalization bound as a number, from each proved statement that applies."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache as once
from typing import TYPE_CHECKING, Any

import numpy as np

from radproof.data.arrays import Array, as_matrix, as_range, as_vector, probability, shown, whole
from radproof.data.averages import MOST_DRAWS, Progress, as_functions, usual_draws
from radproof.data.bounds.complexity import UpperAverage
from radproof.data.bounds.generalization import Generalization, Observations, uniform_bound_of
from radproof.data.bounds.held_out import mistakes, rate_bound
from radproof.data.bounds.interpretation import Interpretation, Quantity, confidence_of, need, notations
from radproof.data.bounds.library import Checked, Library, NumericBound
from radproof.data.bounds.losses import Loss, loss_named
from radproof.data.classes.balls import NormBall
from radproof.data.classes.base import HypothesisClass, Member
from radproof.data.classes.table import Table
from radproof.data.labels import as_signs
from radproof.errors import InputError
from radproof.terms import Sequent, Term

if TYPE_CHECKING:
    from radproof.language import Statement

# The share of delta that pays for sampling the averages. It is set aside even if they turn out to be exact,
# since that can depend on the sample, and delta must not.
SIGNS_SHARE = Fraction(1, 100)

# Bounds are shortlisted on this stand-in, so the shortlist can't depend on the sample.
_UNSEEN = Observations(np.ones(1), np.ones(1), lambda _: Quantity(1), lambda _: Quantity(1))


@dataclass(frozen=True)
class Certificate:
    """Given the `assumptions`, with probability at least 1 - delta the member's risk is at most `value`.

    `claim` says so in full. The `bounds` come least first, and share delta among the `choices` ways in which
    they depend on the data. `unproved` has the status of each statement that would apply if it were proved.
    """

    claim: str
    assumptions: tuple[str, ...]
    risk: str
    delta: float
    member: Member
    sample_loss: float
    bounds: tuple[NumericBound, ...]
    choices: int
    positive: str | None
    unproved: dict[str, str]

    @property
    def chosen(self) -> NumericBound:
        return self.bounds[0]

    best = chosen

    @property
    def value(self) -> float:
        return self.chosen.value


def certify(
    functions: Any,
    labels: Any = None,
    *,
    rows: Any = None,
    delta: float = 0.05,
    loss: str | None = None,
    margin: float | None = None,
    within: Sequence[float] | None = None,
    member: Any = None,
    positive: Any = None,
    draws: int | None = None,
    seed: int = 0,
    statements: Sequence[Statement] = (),
    cache: bool = False,
    progress: Progress | None = None,
) -> Certificate:
    """Bound the true risk of one member of a class: `member` if given, or else one fitted to the labels.

    With `rows`, `functions` is a fitted scikit-learn classifier, and the rows and labels are held out.
    The result lists what it assumes. `statements` are tried beside the library's.
    """
    library, delta = Library(statements, cache), probability("delta", delta)
    if rows is not None:
        if loss not in (None, "zero-one") or any(x is not None for x in (margin, within, member, positive)):
            raise InputError("held-out rows bound the error rate, and take no other loss, member or label")
        return _of_classifier(functions, mistakes(functions, rows, labels), delta, library)
    if hasattr(functions, "predict"):
        raise InputError("for a fitted classifier, write certify(model, labels, rows=X)")
    own = as_functions(functions)
    if not isinstance(own, HypothesisClass):
        raise InputError(f"{own.description} may miss the supremum, so no bound is certified from it")
    own.matrix.refuse_counters()
    if loss is None:
        scores = margin is not None or isinstance(own, NormBall)
        loss = "values" if labels is None else "margin" if scores else "zero-one"
    if (labels is None) != (loss == "values"):
        raise InputError(f"the {loss} loss {'needs' if labels is None else 'takes no'} labels")
    measured = loss_named(loss, own.span if within is None else as_range(within), margin, library)
    own = _suited(own, measured)
    # To swap the labels only negates the fitted member, if the class and the clipping are symmetric.
    either_way = own.symmetric and member is None and not sum(measured.within or ())
    targets, plus = _targets(labels, own.size, measured, positive, either_way)
    picked = own.fit(measured, targets) if member is None else own.member(member)
    count = min(usual_draws(own), 1024) if draws is None else whole("draws", draws, 1, MOST_DRAWS)

    @once
    def average(of_losses: bool) -> UpperAverage:
        measurable = own.losses(measured, targets) if of_losses and isinstance(own, Table) else own
        return UpperAverage(measurable, library, count, seed, progress)

    def observe(share: Fraction) -> Observations:
        return Observations(
            targets, picked.values, once(lambda c: average(c).at(share)), lambda c: average(c).one_draw
        )

    losses = measured(targets, picked.values)
    bounds: tuple[NumericBound, ...]
    if own.count == 1 and loss == "zero-one" and not statements:
        bounds, choices = (rate_bound(int(losses.sum()), own.size, Fraction(str(delta)), library),), 1
    else:
        bounds, choices = _least_first(own, measured, observe, Fraction(str(delta)), library)
    named = _as_bounded(picked, own, measured)
    coding = f", where a positive value predicts the label {plus}," if plus else ""
    claim = _claim(delta, f"{measured.risk} of {named.description}{coding}", bounds[0])
    assumptions = _assumptions(own.size, [*own.assumptions, *_declared(own, measured)], library)
    sample_loss = float(losses.mean())
    return Certificate(
        claim, assumptions, measured.risk, delta, named, sample_loss, bounds, choices, plus, library.unproved
    )


def _of_classifier(model: Any, errors: Array, delta: float, library: Library) -> Certificate:
    bound = rate_bound(int(errors.sum()), len(errors), Fraction(str(delta)), library)
    member = Member(f"the fitted {type(model).__name__}", {}, errors)
    claim = _claim(delta, f"error rate of {member.description}", bound)
    assumed = _assumptions(len(errors), ["The classifier was not trained or tuned on these rows."], library)
    return Certificate(
        claim, assumed, "error rate", delta, member, float(errors.mean()), (bound,), 1, None, library.unproved
    )


def _claim(delta: float, risk: str, bound: NumericBound) -> str:
    most = shown(bound.value, up_to=4) + ", which is vacuous" * bound.vacuous
    return f"With probability at least 1 − {delta}, the true {risk} is at most {most}."


def _assumptions(size: int, own: Sequence[str], library: Library) -> tuple[str, ...]:
    cited = ", ".join(dict.fromkeys(library.cited))
    return (
        f"The {size:,} rows are independent draws from the distribution that the claim is about.",
        *own,
        "The class, the loss, δ and the seed were fixed before the rows were seen, and no others were tried.",
        *[f"These cited results are true: {cited}."] * bool(cited),
    )


def _suited(functions: HypothesisClass, loss: Loss) -> HypothesisClass:
    if loss.name == "zero-one" and not functions.binary:
        if not isinstance(functions, Table):
            raise InputError(f"{functions.description} gives scores, not labels: use the margin loss")
        return functions.as_classifiers()
    if loss.name == "values":
        if not isinstance(functions, Table):
            raise InputError(f"a bound for {functions.description} needs labels")
        return Table(functions.matrix, within=loss.within)
    return functions


def _targets(labels: Any, size: int, loss: Loss, positive: Any, either_way: bool) -> tuple[Array, str | None]:
    if loss.within is None or loss.binary:
        return as_signs(as_vector(labels, size, "labels"), positive, either_way=either_way)
    if positive is not None:
        raise InputError(f"the {loss.name} loss has no positive label")
    if labels is None:
        return np.full(size, loss.within[0]), None
    column = as_matrix(as_vector(labels, size, "labels"), ["of labels"])
    column.keep_within(*loss.within)
    return column.values.ravel().astype(float), None


def _as_bounded(member: Member, functions: HypothesisClass, loss: Loss) -> Member:
    """The predictor that the bound is about, which is the member's sign, or the member clipped."""
    if loss.margin and not functions.binary:
        return Member(f"the sign of {member.description}", member.parameters, member.values)
    span = functions.span
    if loss.within is None or (span and loss.within[0] <= span[0] and span[1] <= loss.within[1]):
        return member
    return Member(
        f"{member.description}, clipped to {shown(loss.within)}",
        member.parameters | {"clipped_to": loss.within},
        member.values.clip(*loss.within),
    )


def _declared(functions: HypothesisClass, loss: Loss) -> list[str]:
    """What must hold beyond the sample."""
    facts = []
    if isinstance(functions, Table) and functions.span:
        facts.append(
            "each column " + ("has two values" if functions.binary else f"is in {shown(functions.span)}")
        )
    elif functions.span is None:
        facts.append("the class's values are bounded, by some constant")
    if loss.name != "values":
        facts.append(f"the label is {'one of two' if loss.binary else f'in {shown(loss.within)}'}")
    return [f"On every possible example, and not just these, {', and '.join(facts)}."]


def _union_of(claim: Term) -> None:
    need("failures" in notations(confidence_of(claim)[2]))


def _share_out(sequent: Sequent, bounds: int, averages: int, delta: Fraction) -> tuple[Fraction, Fraction]:
    """The delta of each bound and of each sampled average, which must meet the union bound's hypotheses.

    Its other hypotheses say that each bound and each estimate holds at its share, which is how they are used.
    """
    alpha, beta = delta * (1 - SIGNS_SHARE) / bounds, delta * SIGNS_SHARE / averages
    values = {"k": Fraction(bounds), "q": Fraction(averages), "alpha": alpha, "beta": beta, "delta": delta}
    read = Interpretation({x: values[x.name] for x in sequent.variables if x.name in values})
    read.settle([given for given in sequent.unfolded.given if given.free <= read.point.keys()])
    return alpha, beta


def _least_first(
    functions: HypothesisClass,
    loss: Loss,
    observe: Callable[[Fraction], Observations],
    delta: Fraction,
    library: Library,
) -> tuple[tuple[NumericBound, ...], int]:
    """The bounds, and the number that share delta.

    One bound of each kind is shortlisted before the sample is seen. The least of them is the certificate.
    """

    def at(seen: Observations, share: Fraction) -> dict[Checked, Generalization]:
        return dict(
            library.interpret(uniform_bound_of, lambda s: Generalization(s, functions, loss, seen, share))
        )

    drafts = at(_UNSEEN, delta)
    kinds = {verdict: draft.random_part for verdict, draft in drafts.items()}
    choices = len(set(kinds.values())) or 1
    averages = len({average for draft in drafts.values() for average in draft.averages}) or 1
    alpha, beta = library.require(
        _union_of, lambda sequent: _share_out(sequent, choices, averages, delta), "shares out δ"
    )
    shortlist: dict[Hashable, Checked] = {}
    for verdict, _ in sorted(at(_UNSEEN, alpha).items(), key=lambda pair: pair[1].value):
        if verdict in kinds:
            shortlist.setdefault(kinds[verdict], verdict)
    found = {
        verdict: NumericBound.of(verdict, read, float(loss.most))
        for verdict, read in at(observe(beta), alpha).items()
        if read.in_force
    }
    entered = [found[verdict] for verdict in shortlist.values() if verdict in found]
    if not entered:
        raise InputError(f"no proved statement bounds the {loss.risk} of {functions.description}")
    least = min(entered, key=lambda bound: bound.value)
    others = [bound for bound in found.values() if bound is not least and bound.value >= least.value]
    library.cited += [name for bound in entered for name in bound.rests_on]
    return (least, *sorted(others, key=lambda bound: bound.value)), choices
