"""Expectations and probabilities, conditional or not, and what is defined by them."""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

import sympy

from radproof.language.advice import like
from radproof.language.errors import IllFormed, Place, here
from radproof.language.lowering import as_claim, as_number, bound, defers_errors, lower, node
from radproof.language.objects import Past, Points, as_points, is_draw
from radproof.language.variables import RandomSequence, draw_behind, draw_of
from radproof.printing import text
from radproof.terms import (
    Term,
    bind_all,
    binder,
    build as b,
    carrier,
    existence,
    fresh,
    is_continuum,
    replace,
    sort_of,
    space_of,
    substitute,
    subterms,
    unfold,
    variables,
)


def averaged(variable: Term, body: Term) -> Term:
    if sort_of(body) == "vector":
        return bound("vmean", variable, body)
    return bound("mean", variable, like(body, b.REALS))


def free_draws(body: Term) -> list[Term]:
    return sorted(filter(is_draw, variables([body])), key=lambda draw: draw.data.label)


def _drawn(sample: object, body: Term, beside: Sequence[Any] = ()) -> Term:
    """The variable behind a sample. `S.inputs` stands for S, in a term that sees no more of S.

    Of variables with a joint law, the term may mention only this one and those `beside` it.
    """
    if isinstance(sample, sympy.Basic | int | float):
        if (draw := draw_of(own := lower(sample))) is None:
            raise IllFormed(f"{text(own)} is no declared random variable or sample, so no mean is over it")
        named = [own, *(lower(other) for other in beside if isinstance(other, sympy.Basic))]
        if draw in replace(body, {x: fresh("x", space_of(x)) for x in named}).free:
            raise IllFormed(
                f"{text(own)} has a joint law with another variable of this term: leave it out, to take "
                "the mean over all, or write given=..."
            )
        return draw
    if (draw := draw_behind(as_points(sample))) is not None:
        return draw
    term = as_points(sample).term
    behind = free_draws(term)
    if len(behind) == 1 and term == Points(behind[0], space_of(behind[0]).args[0].args[0]).inputs.term:
        if _sees_only_inputs(body, behind[0]):
            return behind[0]
        raise IllFormed(
            f"this term depends on more of {behind[0].name} than its inputs: name the whole sample"
        )
    raise IllFormed(f"{text(term)} is not drawn on its own: name the whole sample")


def _sees_only_inputs(t: Term, sample: Term) -> bool:
    if t.op == "proj" and t.data == 0 and t.args[0].op == "app" and t.args[0].args[0] == sample:
        return _sees_only_inputs(t.args[0].args[1], sample)
    args = t.args[:1] if t.op == "notation" else t.args
    return t != sample and (sample not in t.free or all(_sees_only_inputs(arg, sample) for arg in args))


class Drawn(NamedTuple):
    """A term, with the variables that a mean of it binds."""

    draws: list[Term]
    body: Term


def _conditioned(body: Term, samples: Sequence[Any], given: Any) -> Drawn:
    """What is given stays free, and the rest of its draw is drawn again."""
    if isinstance(given, list | tuple):
        raise IllFormed("given= takes one variable, a sequence, X.before(i) or X.upto(i)")
    past = given.upto(given.size) if isinstance(given, Points) else given
    own = draw_behind(past.sequence) if isinstance(past, Past) else draw_of(lower(given))
    if own is None and isinstance(past, Past):
        raise IllFormed(f"{past.sequence} is not drawn on its own: condition on the sequence behind it")
    if own is None:
        is_event = sort_of(lower(given)) == "claim"
        raise IllFormed(
            "given= takes a declared random variable or sequence, X.before(i) or X.upto(i)"
            + ": for an event, divide by its probability" * is_event
        )
    named = [_drawn(sample, body, [*samples, given]) for sample in samples]
    others = [x for x in dict.fromkeys(named or free_draws(body)) if x != own]
    if isinstance(past, Past):
        law = own.domain if own.domain.op == "power" else b.rest(own.domain, past.count, own)
        again = fresh(own.name + "'", law)
        return Drawn([again, *others], substitute(body, {own: b.splice(own, again, past.count)}))
    value = lower(given)
    if value == own:
        return Drawn(others, body)
    reading = binder("lam", own.name, carrier(own.domain), lambda x: substitute(value, {own: x}))
    again = fresh(own.name + "'", b.given(own.domain, reading, value))
    return Drawn([again, *others], replace(substitute(body, {own: again}), {reading.at(again): value}))


# While a recursion's step is read: the variables in each term of which a bare mean is taken.
averaged_over: ContextVar[set[Term] | None] = ContextVar("averaged_over", default=None)


def _bound(body: Term, samples: Sequence[Any], given: Any) -> Drawn:
    if given is not None:
        return _conditioned(body, samples, given)
    if not samples and (seen := averaged_over.get()) is not None:
        seen.update(body.free)
    named = [_drawn(sample, body, samples) for sample in samples]
    return Drawn(list(dict.fromkeys(named or free_draws(body))), body)


def _expectation(body: Term, samples: Sequence[Any], given: Any) -> Term:
    drawn, body = _bound(body, samples, given)
    for sample in reversed(drawn):
        body = averaged(sample, body)
    if not samples and len(drawn) > 1 and given is None:
        _bare_expectations.set((*_bare_expectations.get(), (body, tuple(drawn), here())))
    return body


# Each bare E or P since the last statement that took several samples: the term, those samples, its place.
_bare_expectations: ContextVar[tuple[tuple[Term, tuple[Term, ...], Place], ...]] = ContextVar(
    "_bare_expectations", default=()
)


def check_bare_expectations(claim: Term) -> None:
    """Refuse a bare E over some samples that are free elsewhere in the claim, and some that aren't."""
    for term, drawn, place in _bare_expectations.get():
        also_free = [sample.name for sample in drawn if sample in claim.free]
        others = [sample.name for sample in drawn if sample not in claim.free]
        if also_free and others and term in _written(claim):
            raise IllFormed(
                f"this bare E or P averages over {', '.join(also_free)} too, which is also free in the "
                f"claim: write E(..., {', '.join(others)}) to hold it fixed, or name every sample to average "
                "over all",
                place,
            )
    _bare_expectations.set(())


def _written(claim: Term) -> set[Term]:
    """The subterms of a claim, but for those inside a notation."""
    hidden = {part for t in subterms(claim) if t.op == "notation" for part in subterms(t.args[0])}
    return set(subterms(claim)) - hidden


@defers_errors
def E(term: Any, *samples: Any, given: Any = None) -> Any:
    """The expectation over the samples named, or else over every sample free in the term."""
    body = lower(term)
    if sort_of(body) == "claim":
        raise IllFormed("E takes a number; for the probability of a claim, write P(...)")
    return node(_expectation(body if sort_of(body) == "vector" else like(body, b.REALS), samples, given))


@defers_errors
def P(event: Any, *samples: Any, given: Any = None) -> Any:
    """The probability over the samples named, or else over every sample free in the event."""
    return node(_expectation(b.indicator(as_claim(event)), samples, given))


@defers_errors
def almost_surely(claim: Any) -> Any:
    """The claim has probability 1."""
    body = as_claim(claim)
    return node(bind_all("forall", free_draws(body), body))


@defers_errors
def finite(term: Any) -> Any:
    """The claim that each mean, series, integral, supremum, divergence and count in the term exists."""
    value = lower(term)
    if sort_of(value) == "claim":
        raise IllFormed("finite takes a term, as in finite(E(X**2))")
    return node(b.finiteness(value, existence(unfold(value))))


def _second_moment(first: Any, second: Any, given: Any) -> Term:
    x, y = as_number(first), as_number(second)
    apart = [b.sub(t, _expectation(t, (), given)) for t in (x, y)]
    return _expectation(b.power(apart[0], 2) if x == y else b.mul(*apart), (), given)


def variance_of(term: Any, given: Any) -> Any:
    """The variance of a random number, over every sample free in it."""
    return node(_second_moment(term, term, given))


@defers_errors
def covariance(first: Any, second: Any, *, given: Any = None) -> Any:
    """The covariance of two random numbers, over every sample free in them."""
    return node(_second_moment(first, second, given))


def jointly(draws: Sequence[Term], body: Term) -> tuple[Term, Term]:
    """The joint law of independent draws, and the term as a function of one point under it."""
    if len(draws) == 1:
        return draws[0].domain, binder(
            "lam", draws[0].name, carrier(draws[0].domain), lambda x: substitute(body, {draws[0]: x})
        )
    law, function = jointly(draws[1:], body)
    both = b.pair(draws[0].domain, law)
    return both, binder(
        "lam", "z", carrier(both), lambda z: substitute(function.at(b.proj(z, 1)), {draws[0]: b.proj(z, 0)})
    )


def _tail(term: Any, given: Any) -> tuple[Term, Term]:
    draws, body = _bound(as_number(term), (), given)
    if not draws:
        raise IllFormed(f"{text(body)} mentions no random variable, so it has no tail")
    return jointly(draws, body)


@defers_errors
def sub_gaussian(term: Any, sigma: Any, *, given: Any = None) -> Any:
    """E exp(lambda (term - E term)) <= exp(lambda^2 sigma^2 / 2) for every real lambda."""
    return node(b.sub_gaussian(*_tail(term, given), as_number(sigma)))


@defers_errors
def sub_exponential(term: Any, nu: Any, reach: Any, /, *, given: Any = None) -> Any:
    """As `sub_gaussian` with nu for sigma, for |lambda| < 1 / reach."""
    return node(b.sub_exponential(*_tail(term, given), as_number(nu), as_number(reach)))


@defers_errors
def sensitivity(term: Any, *samples: Any, at: Any = None) -> Any:
    """The most that replacing one point of the samples, all at one index, can change the term."""
    body, moved = as_number(term), dict[Term, None]()
    for sample in samples:
        draw = _drawn(as_points(sample), body)
        if isinstance(sample, RandomSequence):
            # A new point may be any of its space, and not only one that its law gives.
            own = fresh(draw.name.removeprefix("omega_"), space_of(sample.term))
            body = (
                substitute(body, {draw: own}) if sample.term == draw else _read_from(body, sample.term, own)
            )
            if draw in body.free:
                raise IllFormed(f"a sensitivity to {sample} can't hold a mean that is conditional on it")
            draw, body = own, substitute(body, {own: _clipped(own, sample)})
        moved[draw] = None
    if not moved:
        raise IllFormed("name the sample whose point is replaced: sensitivity(term, S)")
    if len({space_of(x).args[0] for x in moved}) > 1:
        raise IllFormed("samples that are replaced at one index must have one size")
    index = [] if at is None else [as_number(at)]
    return node(b.sensitivity(bind_all("lam", list(moved), body), *index, data=len(moved)))


def _clipped(points: Term, sample: Points) -> Term:
    """Any sequence, moved into the ranges that a sample's points have."""

    def point(i: Term) -> Term:
        members = sample.range_at(i) if sample.range_at else b.REALS
        value = b.app(points, i)
        for k, (end, limit) in enumerate(zip(members.args, (b.maximum, b.minimum), strict=False)):
            if not is_continuum(members) or (members.data[k] and end.op != "infinity"):
                raise IllFormed(f"a sensitivity to {sample} needs closed intervals as its ranges")
            value = value if end.op == "infinity" else limit(end, value)
        return value

    return binder("lam", "i", b.indices(sample.length), point) if sample.range_at else points


def _read_from(t: Term, view: Term, own: Term) -> Term:
    """The term with a variable in place of an `Independent`, whole or read at an index."""
    function = view.args[1].args[0]
    if t == view:
        return own
    if t.op == "app" and t.args[0] == function and t.args[1].op == "tuple":
        index, point = t.args[1].args
        if point == b.app(view.args[1].args[1].args[1].args[0], index):
            return b.app(own, index)
    return t if t.op == "var" or not t.args else t.with_args([_read_from(arg, view, own) for arg in t.args])
