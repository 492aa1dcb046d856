"""What the hypotheses say of a mean: its value, or a bound on one side, also term by term under a sum."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from radproof.kernel import Fact, Refused, Scope, existence, rules
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import Poly, as_term, atom, grouped, minus, scaled
from radproof.kernel.scope import algebra, combine, restate
from radproof.prover.forms import (
    closed_parts,
    conjuncts,
    difference,
    is_parameter,
    is_relation,
    quotient,
    rotations,
    size,
)
from radproof.prover.known import Known, around, hypotheses, members_at, per_scope, sign_of
from radproof.terms import Term, bind, build as b, carrier, fresh, replace, sort_of, subterms

MOST_STEPS, MOST_STAGES = 8, 2
_stages: list[Term] = []  # the means in two stages that are being estimated
EQUAL = 0  # beside 1 for an upper bound, and -1 for a lower one


class Estimate(NamedTuple):
    value: Term
    prove: Callable[[], Fact]


def relation(t: Term, value: Term, way: int) -> Term:
    return b.le(*(t, value)[::way]) if way else b.eq(t, value)


def _leading(claim: Term) -> tuple[Term, Poly] | None:
    """The largest mean that a relation is linear in, with its coefficient."""
    groups = grouped(difference(claim), is_parameter)
    means = (u for monomial in groups for u, _ in monomial if u.op in ("mean", "sum"))
    t = max(means, key=size, default=None)
    holders = [monomial for monomial in groups if any(t == u for u, _ in monomial)]
    return (t, groups[holders[0]]) if t and holders == [((t, 1),)] else None


@per_scope
def _on_means(scope: Scope) -> list[Known]:
    """The hypotheses that may give a mean's value or a bound on it."""

    def is_apt(claim: Term) -> bool:
        if claim.op in ("forall", "and"):
            return any(map(is_apt, claim.args[claim.op == "forall" :]))
        return claim.op in ("le", "lt", "eq") and any(t.op in ("mean", "sum") for t in subterms(claim))

    return [known for known in hypotheses(scope) if is_apt(known.claim)]


def _instances(scope: Scope, known: Known, t: Term) -> Iterator[Known]:
    def follows(claim: Term, *steps: Callable[[], Fact]) -> Fact:
        return restate(scope, claim, [known.prove(), *(step() for step in steps)])

    if known.claim.op == "forall":
        for x in members_at(scope, known.claim, t):
            step = partial(rules.specialize, scope, known.claim, x)
            for part in conjuncts(known.claim.at(x)):
                yield from _instances(scope, Known(part, partial(follows, part, step)), t)
    elif is_relation(known.claim):
        yield known


def _stated(scope: Scope, t: Term, way: int) -> Iterator[Estimate]:
    for known in (own for whole in _on_means(scope) for own in _instances(scope, whole, t)):
        is_equation = known.claim.op == "eq"
        if is_equation == (not way) and (lead := _leading(known.claim)) and lead[0] == t:
            p, c = difference(known.claim), lead[1]
            if (side := sign_of(scope, c)) and side == (way or side):
                value = as_term(minus(atom(t), quotient(p, c)))
                yield Estimate(value, partial(_solved, scope, relation(t, value, way), known))


def _solved(scope: Scope, claim: Term, known: Known) -> Fact:
    return algebra(scope, claim, [known.prove()])


def _domains(scope: Scope) -> set[Term]:
    found = (t for known in _on_means(scope) for t in subterms(known.claim) if t.op == "forall")
    return {b.NATURALS if b.has_only_whole_numbers(t.domain) else normal(t.domain) for t in found}


def _by_terms(scope: Scope, t: Term, way: int) -> Iterator[Estimate]:
    """From a universal hypothesis, at each index or at each point."""
    domains = _domains(scope)
    for form in rotations(t) or (t,):
        members = carrier(form.domain)
        is_counted = b.has_only_whole_numbers(members)
        if not domains.isdisjoint((form.domain, members, b.NATURALS if is_counted else members)):
            inner, x = scope.fix(form.name, form.domain)
            if each := estimate(inner, normal(form.at(x)), way):
                value = normal(b.averaged([x], each.value))
                yield Estimate(value, partial(_integrated, inner, each, relation(t, value, way)))


def _integrated(inner: Scope, each: Estimate, claim: Term) -> Fact:
    whole = rules.integrate(inner, each.prove())
    return restate(whole.scope, claim, [whole])


def conditions(scope: Scope, t: Term) -> list[Term]:
    """What the hypotheses' conditional means under this plain mean's law are given."""
    if t.op != "mean" or any(u.op in ("given", "rest") for u in subterms(t)):
        return []
    stated = (own for whole in _on_means(scope) for own in _at_indices(scope, whole.claim, t))
    laws = (u for own in stated for u in subterms(own) if u.op in ("given", "rest") and not u.args[1].loose)
    return list(dict.fromkeys(normal(u.args[1]) for u in laws if normal(u.args[0]) == t.domain))


def _at_indices(scope: Scope, claim: Term, t: Term) -> Iterator[Term]:
    if claim.op == "forall" and b.has_only_whole_numbers(claim.domain):
        return map(claim.at, members_at(scope, claim, t))
    return iter([claim])


def _staged(scope: Scope, t: Term, way: int) -> Estimate | None:
    """Each stage may bring in a mean that asks for an earlier one, so only a few are taken."""
    if len(_stages) >= MOST_STAGES:
        return None
    _stages.append(t)
    try:
        return estimate(scope, t, way)
    finally:
        _stages.pop()


def _by_conditioning(scope: Scope, t: Term, way: int) -> Iterator[Estimate]:
    for known in conditions(scope, t):
        staged = normal(existence.in_two_stages(t, known))
        if t not in subterms(staged) and (own := _staged(scope, staged, way)):

            def prove(known: Term = known, own: Estimate = own) -> Fact:
                facts = [existence.tower(scope, t, known), own.prove()]
                return algebra(scope, relation(t, own.value, way), facts)

            if not any(u.op in ("given", "rest") for u in subterms(own.value)):
                yield Estimate(own.value, prove)


@per_scope
def of_mean(scope: Scope, t: Term, way: int) -> Estimate | None:
    """For a mean or a sum in normal form."""
    if around(scope, t) is not scope:
        return of_mean(around(scope, t), t, way)
    for source in (_stated, _by_terms, _by_conditioning) if _on_means(scope) else ():
        with suppress(Refused, Unsupported):
            for found in source(scope, t, way):
                return found._replace(prove=cache(found.prove))
    return None


def _with_a_value(scope: Scope, t: Term) -> Estimate | None:
    for u in (u for op in ("mean", "sum") for u in closed_parts(t, op)):
        if u.free <= scope.variables and (own := of_mean(scope, u, EQUAL)):
            x = fresh("x", b.REALS)
            function = bind("lam", x, replace(t, {u: x}))
            value = normal(function.at(own.value))

            def prove(function: Term = function, u: Term = u, own: Estimate = own, v: Term = value) -> Fact:
                same = rules.congruent(scope, function, u, own.value)
                return restate(scope, b.eq(t, v), [own.prove(), same])

            return Estimate(value, prove)
    return None


def _with_a_bound(scope: Scope, t: Term, way: int) -> Estimate | None:
    p = poly(t)
    means = {u for monomial in p for u, _ in monomial if u.op in ("mean", "sum")}
    for u in sorted(means, key=lambda u: (-size(u), u.key)):
        powers = grouped(p, lambda other: other != u)  # noqa: B023
        c = powers.get(((u, 1),), {})
        side = sign_of(scope, c) if powers.keys() <= {(), ((u, 1),)} else None
        if side and (own := of_mean(scope, u, side * way)):
            value = normal(b.add(t, b.mul(as_term(c), b.sub(own.value, u))))
            factor, claim = as_term(scaled(c, side)), relation(t, value, way)
            return Estimate(value, partial(_multiple, scope, claim, factor, own))
    return None


def _multiple(scope: Scope, claim: Term, factor: Term, known: Estimate) -> Fact:
    return combine(scope, claim, [(factor, known.prove())])


def estimate(scope: Scope, t: Term, way: int) -> Estimate | None:
    """A normal term, with each mean that the hypotheses settle or bound put out of it."""
    steps: list[Estimate] = []
    value, seen = t, {t}
    while len(steps) < MOST_STEPS and sort_of(t) == "number" and _on_means(scope):
        step = _with_a_value(scope, value) or (_with_a_bound(scope, value, way) if way else None)
        if step is None or step.value in seen:
            break
        steps.append(step)
        seen.add(value := step.value)
    if not steps:
        return None
    return Estimate(value, lambda: algebra(scope, relation(t, value, way), [step.prove() for step in steps]))
