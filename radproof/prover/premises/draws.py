"""Guess what the random variables of a premise stand for. Each may be any term in the goal's draws."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace as changed
from functools import lru_cache

from radproof.kernel.evident import is_parametric, is_whole
from radproof.kernel.normal import normal, poly, times
from radproof.kernel.polynomial import Poly, as_term, minus, product_term
from radproof.prover.confidence import at_level
from radproof.prover.core.instances import Pool, joined
from radproof.prover.core.patterns import Match, match
from radproof.prover.core.witnesses import direction, outermost
from radproof.prover.forms import (
    atoms,
    chain_of,
    chance_form,
    closed_parts,
    difference,
    has_chance,
    is_relation,
    mentioning,
    negated,
    quotient,
    size,
)
from radproof.prover.goals import Goal
from radproof.prover.known import hypotheses, sign_of
from radproof.prover.premise import Event
from radproof.prover.premises.rules import Rule
from radproof.prover.premises.substitutions import Substitution
from radproof.terms import Term, bind, build as b, is_continuum, local, substitute, subterms

MOST = 3


def guesses(goal: Goal, rule: Rule, pool: Pool) -> Iterator[Substitution]:
    """`pool` has the terms of the goal and of its hypotheses."""
    start = Match.of(rule.shape.variables)
    found = _of_event(goal, rule, start) if rule.likely else ((m, ()) for m in _of_terms(goal, rule, start))
    return _completed(goal, rule, pool, found)


def from_moments(goal: Goal, rule: Rule) -> Iterator[Substitution]:
    """A mean in the rule's bound on a chance is one that a hypothesis bounds, or that the level has."""
    if goal.chance is None or rule.likely is None or len(rule.likely.samples) != 1:
        return iter(())
    (draw,), start = rule.likely.samples, Match.of(rule.shape.variables)
    stated = (known.claim for known in hypotheses(goal.chance.scope) if is_relation(known.claim))
    means = dict.fromkeys(t for c in (goal.chance.level, *stated) for t in atoms(c) if t.op == "mean")
    pattern = max(closed_parts(rule.likely.failure, "mean"), key=size, default=None)
    found = (
        (m.binding(draw, x), [x])
        for t, x in itertools.product(means, goal.chance.samples)
        if pattern and t.domain == normal(x.domain) and _is_curved(t)
        for m in itertools.islice(match(start, pattern, t), 1)
    )
    return _completed(goal, rule, Pool(), found)


def _is_curved(mean: Term) -> bool:
    return any(t.op in ("pow", "exp", "abs", "max") for t in subterms(mean.args[1]))


def _completed(
    goal: Goal, rule: Rule, pool: Pool, found: Iterator[tuple[Match, Sequence[Term]]]
) -> Iterator[Substitution]:
    seen: set[object] = set()
    for m, drawn in itertools.islice(found, 4 * MOST):
        for trigger in rule.shape.triggers if not drawn else ():
            if m.is_open(trigger) and not is_parametric(trigger):
                m = next(joined(m, [trigger], pool, 0), (m,))[0]
        values = {x: t for x, t in m.values.items() if x not in m.open}
        if (key := tuple(map(normal, values.values()))) not in seen and len(seen) < MOST:
            seen.add(key)
            yield Substitution(goal.scope, hidden=frozenset(drawn), values=values, is_whole=True)


def _without_ties(t: Term) -> Term:
    """A bound on the chance of an event is one on that of the strict event."""
    if b.is_indicator(t) and t.args[0].op == "le":
        return t.with_args([Term("lt", t.args[0].args), *t.args[1:]])
    return t if t.op == "var" else t.with_args(list(map(_without_ties, t.args)))


def _complemented(claim: Term) -> Term:
    """A bound on each of some chances, as one on the chance of the opposite event."""
    x, body = claim.open()
    if (form := chance_form(body)) is None:
        return claim
    chance, is_good, level = form
    drawn, event = chain_of(chance)
    other = b.averaged(drawn, b.indicator(negated(event.args[0])))
    return bind("forall", x, b.le(other, level) if is_good else b.le(b.sub(1, level), other))


def _as_stated(goal: Goal, rule: Rule, m: Match) -> Match | None:
    """With the values at which a universal hypothesis of the rule is one of the goal's, if any is."""
    stated = [known.claim for known in hypotheses(goal.scope) if known.claim.op == "forall"]
    stated += [own for t in stated for own in (_without_ties(t), _complemented(t)) if own != t]
    found = None
    for claim in (t for t in rule.premise.given if t.op == "forall"):
        options = (own for t in stated for own in match(found or m, claim, t))
        # A bound that may be any function would take in whatever doesn't fit.
        found = next((own for own in options if not any(map(has_chance, own.values.values()))), found)
    return found


@lru_cache(maxsize=1 << 12)
def _directed(relation: Term) -> list[tuple[Term, int]]:
    """Its quantities, each with the way in which it moves the excess of the smaller side."""
    forms = dict.fromkeys((b.sub(*relation.args), as_term(difference(relation))))
    found = ((t, direction(excess, t)) for excess in forms for t in outermost(excess) if not is_parametric(t))
    return list(dict.fromkeys(found))


def _of_terms(goal: Goal, rule: Rule, start: Match) -> Iterator[Match]:
    """A quantity that the rule bounds is one that the goal wants bounded on that side."""
    is_demanding = any(t.op == "forall" and is_continuum(t.domain) for t in rule.premise.given)
    for pattern, way in sorted(_directed(rule.relation), key=lambda pair: -len(pair[0].free)):
        is_plain = pattern.op == "mean" and pattern.args[1].op == "app"
        for target, own in _directed(goal.claim):
            fits = pattern.op == target.op and (rule.relation.op == "eq" or way * own >= 0)
            for m in itertools.islice(match(start, pattern, target), 2 * fits):
                # Any mean fits a plain one, so something else must speak for the rule.
                stated = _as_stated(goal, rule, m) if way > 0 or not is_plain else None
                is_named = rule.premise.named and (way > 0 or not is_plain)
                if stated or is_named or not (is_plain or is_demanding):
                    yield stated or m


def _of_event(goal: Goal, rule: Rule, start: Match) -> Iterator[tuple[Match, Sequence[Term]]]:
    """The random part of the rule's event is that of the goal."""
    if goal.chance is None or rule.likely is None or len(rule.likely.samples) != 1:
        return
    (draw,), random = rule.likely.samples, as_term(mentioning(difference(goal.claim), goal.chance.samples))
    drawn = [x for x in goal.chance.samples if x in random.free]
    if not drawn:
        return
    law = drawn[-1].domain
    for x in reversed(drawn[:-1]):
        law = b.pair(x.domain, law)
    point, views = local("z", law, goal.claim), {}
    view = point
    for x in drawn[:-1]:
        views[x], view = b.proj(view, 0), b.proj(view, 1)
    views[drawn[-1]] = view
    value = drawn[-1]
    for x in reversed(drawn[:-1]):
        value = b.tuple_of(x, value)
    pattern = mentioning(rule.pattern, [draw])
    for outer in match(start, draw.domain, law):
        for m, time in _at_a_time(goal, rule, outer):
            inside = changed(m.binding(draw, point), bound=(point,))
            for own, other in _sides(goal, rule, pattern, time):
                pair = substitute(own, {draw: point}), substitute(other, views)
                for found in itertools.islice(match(inside, *pair), 2):
                    whole = changed(found.binding(draw, value), bound=())
                    yield _as_stated(goal, rule, whole) or whole, drawn


def _at_a_time(goal: Goal, rule: Rule, m: Match) -> Iterator[tuple[Match, Term | None]]:
    """A rule for all times is taken at the one that the proof has fixed, or else at the last."""
    times = [k for k in rule.members if k.domain.op == "indices" and not m.is_open(k.domain)]
    if len(times) != 1 or goal.chance is None:
        yield m, None
        return
    fixed = (x for x in goal.claim.free - goal.chance.scope.variables if is_whole(x))
    if time := min(fixed, key=lambda x: x.key, default=None):
        yield m.binding(times[0], time), time
    else:
        yield m.binding(times[0], last := m.put(times[0].domain).args[0]), last


def _sides(goal: Goal, rule: Rule, pattern: Poly, time: Term | None) -> Iterator[tuple[Term, Term]]:
    """Pairs of terms to match, from the random part of the rule's event and from the goal."""
    residual, samples = difference(goal.claim), goal.chance.samples if goal.chance else ()
    if rule.is_rigid:
        yield from ((as_term(pattern), t) for t in _at_the_level(goal, rule, time))
        return
    random = mentioning(residual, samples)
    yield as_term(pattern), as_term(random)
    # Where the rule has several random terms, the goal may show only one.
    parts = itertools.product(pattern.items(), random.items()) if len(pattern) > 1 else ()
    yield from ((product_term(own), product_term(other)) for (own, c), (other, d) in parts if c * d > 0)


def _at_the_level(goal: Goal, rule: Rule, time: Term | None) -> Iterator[Term]:
    """Multiples of the goal's relation, less the threshold at which a rigid rule spends the whole level.

    This is the rate in Chernoff's method: it makes the goal's constant term that threshold.
    """
    likely, chance = rule.likely, goal.chance
    if likely is None or chance is None or likely.parameter is None:
        return
    event = Event((), likely.good, likely.failure, likely.parameter, None, ())
    if (value := at_level(chance.scope, event, chance.level)) is None:
        return
    residual = difference(goal.claim)
    wanted = poly(
        substitute(as_term(mentioning(rule.pattern, [likely.parameter])), {likely.parameter: value})
    )
    still = minus(residual, mentioning(residual, chance.samples))
    steady = minus(still, mentioning(still, time.free if time else ()))
    ratios = (quotient(wanted, part) for part in (steady, still) if part and wanted)
    for rate in {normal(as_term(ratio)): ratio for ratio in ratios}.values():
        if sign_of(goal.scope, rate) == 1:
            yield as_term(minus(times(rate, residual), wanted))
