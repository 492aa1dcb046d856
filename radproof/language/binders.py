"""Means, suprema, quantifiers, expectations and sensitivities."""

from __future__ import annotations

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

import sympy

from radproof.language.advice import like
from radproof.language.classes import Class, nested, width
from radproof.language.errors import IllFormed, Place, here
from radproof.language.lowering import as_claim, as_number, defers_errors, lower, node
from radproof.language.objects import (
    Declared,
    Indices,
    Law,
    Points,
    applied,
    as_points,
    components,
    default_names,
    parameter_names,
    surface,
)
from radproof.printing import text
from radproof.terms import Term, bind, bind_all, build as b, fresh, is_sample, sort_of, subterms, variables


def _split(what: str, arguments: Sequence[Any]) -> tuple[Sequence[Any], Any, list[str]]:
    if len(arguments) < 2:
        raise IllFormed(f"{what} takes its sources first and a lambda last, as in {what}(S, lambda x: ...)")
    sources, function = arguments[:-1], arguments[-1]
    plain = iter(default_names(sum(map(width, sources))))
    defaults = []
    for k, source in enumerate(sources):
        if callable(source) and not isinstance(source, Points | Class):
            raise IllFormed(
                f"{what} takes its sources first and a function last, as in {what}(S, lambda x: ...)"
            )
        if isinstance(source, Class):
            defaults.append("fgh"[k % 3])
        elif isinstance(source, Points) and is_sample(source.term) and source.term.domain.args[0] == b.SIGN:
            defaults.append("r")
        else:
            defaults += [next(plain) for _ in range(width(source))]
    return sources, function, parameter_names(function, defaults, what)


def _averaged(variable: Term, body: Term) -> Term:
    if sort_of(body) == "vector":
        return bind("vmean", variable, body)
    return bind("mean", variable, like(body, b.REALS))


@defers_errors
def mean(*arguments: Any) -> Any:
    """The mean under a distribution, or over samples of one size, index by index."""
    sources, function, names = _split("mean", arguments)
    if len(sources) == 1 and isinstance(sources[0], Law):
        return node(_averaged(*applied(function, sources[0].term, "mean")))
    if any(isinstance(source, Law) for source in sources):
        raise IllFormed(
            "a mean is under one distribution, or over samples: for two, put one mean inside another"
        )
    for source in sources:
        if isinstance(source, Declared) and not isinstance(source, Points):
            raise IllFormed(f"a mean is under a distribution or over a sample, and {source.misuse()}")
    samples = [as_points(source) for source in sources]
    for other in samples[1:]:
        if sympy.expand(other.size - samples[0].size) != 0:
            raise IllFormed(
                f"a mean pairs its samples index by index, but {samples[0]} has {samples[0].size} points "
                f"and {other} has {other.size}: give them one size, or put one mean inside the other"
            )
    starts = [sum(map(width, samples[:k])) for k in range(len(samples) + 1)]
    index_names = [names[starts[k]] for k, sample in enumerate(samples) if isinstance(sample, Indices)]
    i = fresh(index_names[0] if index_names else "i", b.uniform(b.indices(samples[0].length)))
    parts = [
        part
        for k, sample in enumerate(samples)
        for part in components(sample.point(i), names[starts[k] : starts[k + 1]])
    ]
    return node(_averaged(i, lower(function(*map(surface, parts)))))


@defers_errors
def total(*arguments: Any) -> Any:
    """The sum over samples of one size, index by index: `total(indices(n), lambda j: ...)`."""
    average, size = lower(mean(*arguments)), as_points(arguments[0]).length
    return node(b.scale(size, average) if sort_of(average) == "vector" else b.mul(size, average))


def _ranging(op: str, arguments: Sequence[Any]) -> Any:
    sources, function, names = _split(op, arguments)
    check = as_number if op in ("sup", "inf") else as_claim
    return node(nested(op, sources, names, lambda chosen: check(function(*chosen))))


@defers_errors
def sup(*arguments: Any) -> Any:
    """The supremum over classes, spaces, or the points of a sample."""
    return _ranging("sup", arguments)


@defers_errors
def inf(*arguments: Any) -> Any:
    """The infimum over classes, spaces, or the points of a sample."""
    return _ranging("inf", arguments)


@defers_errors
def forall(*arguments: Any) -> Any:
    """A claim about every member of classes or spaces, or every point of a sample."""
    return _ranging("forall", arguments)


@defers_errors
def exists(*arguments: Any) -> Any:
    """A claim about some member of classes or spaces, or some point of a sample."""
    return _ranging("exists", arguments)


def _free_samples(body: Term) -> list[Term]:
    return sorted(filter(is_sample, variables([body])), key=lambda sample: sample.data.label)


def _drawn(sample: object, body: Term) -> Term:
    """The variable behind a sample. `S.inputs` stands for S, in a term that sees no more of S."""
    term = as_points(sample).term
    if is_sample(term):
        return term
    behind = _free_samples(term)
    if len(behind) == 1 and term == Points(behind[0], behind[0].domain.args[1]).inputs.term:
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


def _expectation(body: Term, samples: Sequence[Any]) -> Term:
    drawn = [_drawn(sample, body) for sample in samples] or _free_samples(body)
    for sample in reversed(dict.fromkeys(drawn)):
        body = _averaged(sample, body)
    if not samples and len(drawn) > 1:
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
def E(term: Any, *samples: Any) -> Any:
    """The expectation over the samples named, or else over every sample free in the term."""
    body = lower(term)
    if sort_of(body) == "claim":
        raise IllFormed("E takes a number; for the probability of a claim, write P(...)")
    return node(_expectation(body if sort_of(body) == "vector" else like(body, b.REALS), samples))


@defers_errors
def P(event: Any, *samples: Any) -> Any:
    """The probability over the samples named, or else over every sample free in the event."""
    return node(_expectation(b.indicator(as_claim(event)), samples))


@defers_errors
def sensitivity(term: Any, *samples: Any, at: Any = None) -> Any:
    """The most that replacing one point of the samples, all at one index, can change the term."""
    body = as_number(term)
    moved = list(dict.fromkeys(_drawn(sample, body) for sample in samples))
    if not moved:
        raise IllFormed("name the sample whose point is replaced: sensitivity(term, S)")
    if any(sample.domain.args[1] != moved[0].domain.args[1] for sample in moved):
        raise IllFormed("samples that are replaced at one index must have one size")
    index = [] if at is None else [as_number(at)]
    return node(b.sensitivity(bind_all("lam", moved, body), *index, data=len(moved)))
