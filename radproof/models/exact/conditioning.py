"""Coins, conditional laws and the distance between two laws, exactly."""

from __future__ import annotations

from collections.abc import Callable

from flint import fmpq

from radproof.models import numbers as n
from radproof.models.exact import sets
from radproof.models.exact.evaluator import Evaluator, computes, index_at
from radproof.models.model import Law, Runs, Value, Vector, key
from radproof.models.numbers import BELOW, Number, Truth, Undecided, Undefined
from radproof.terms import Term


@computes("bernoulli")
def _bernoulli(evaluator: Evaluator, t: Term, chance: Number) -> Law:
    if type(chance) is not fmpq:
        raise Undecided
    if not 0 <= chance <= 1:
        raise Undefined("has a probability outside [0, 1]")
    return Law([(n.ZERO, 1 - chance), (n.ONE, chance)])


def _conditioned(evaluator: Evaluator, law: Law, event: Callable[[Value], Truth]) -> Law:
    """A statement is about every version, so a model may have its own: given a null event, the law itself."""
    evaluator.spend(len(law.atoms))
    truths = [event(point) for point, _ in law.atoms]
    if None in truths:
        raise Undecided
    kept = [atom for atom, truth in zip(law.atoms, truths, strict=True) if truth]
    mass = sum(weight for _, weight in kept)
    return Law([(point, weight / mass) for point, weight in kept]) if kept else law


@computes("given")
def _given(evaluator: Evaluator, t: Term, law: Law, function: sets.Visitor, value: Value) -> Law:
    return _conditioned(evaluator, law, lambda point: sets.same(function(point), value))


@computes("rest")
def _rest(evaluator: Evaluator, t: Term, law: Law, count: Number, seen: Runs) -> Law:
    early = [index_at(i + 1) for i in range(min(n.whole(count), len(seen)))]
    return _conditioned(evaluator, law, lambda path: n.every(sets.same(path(i), seen(i)) for i in early))


def some_member(members: sets.Set) -> Value:
    """It depends on the set alone, and not on the model's probes."""
    if isinstance(members, sets.Product):
        return tuple(map(some_member, members.factors))
    if isinstance(members, sets.Ball):
        found: Value = Vector([n.ZERO] * members.dimension)
    elif isinstance(members, sets.Interval):
        is_closed = members.lo is not BELOW and not members.lo_open
        found = members.lo if is_closed else sets.middle(members.lo, members.hi)
    else:
        listed = members.listed().found
        found = n.least(list(listed)) if listed and n.is_number(listed[0]) else next(iter(listed), None)
    if found is None or not members.contains(found):
        raise Undecided
    return found


@computes("some")
def _some(evaluator: Evaluator, t: Term, members: sets.Set) -> Value:
    return some_member(members)


@computes("total_variation")
def _total_variation(evaluator: Evaluator, t: Term, first: Law, second: Law) -> Number:
    weights = {key(point): weight for point, weight in second.atoms}
    return sum((max(q - weights.get(key(point), 0), n.ZERO) for point, q in first.atoms), n.ZERO)
