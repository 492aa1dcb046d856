"""A union bound in which each whole number has a share of its own."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from radproof import scalar
from radproof.kernel import Fact, Scope, existence, rules
from radproof.kernel.means import averaged
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import as_term, grouped
from radproof.kernel.scope import algebra, discharge, generalize, restate
from radproof.prover.forms import chance_form, conjuncts, fix_all, is_draw, quotient
from radproof.prover.goals import Chance, Goal, Move, Replay
from radproof.prover.known import hypotheses, integrated, remember
from radproof.prover.settle import settle
from radproof.terms import Term, bind, binder, build as b, substitute, subterms


def _stated(scope: Scope, k: Term) -> Iterator[Term]:
    """The levels of the hypotheses that bound a probability for each whole number."""
    for claim in (known.claim for known in hypotheses(scope)):
        if claim.op == "forall" and b.has_only_whole_numbers(claim.domain):
            yield from (form[2] for part in conjuncts(claim.at(k)) if (form := chance_form(part)))


def _shares(event: Term, level: Term) -> Iterator[Term]:
    """An event whose width has ln(1/w) in it was most likely meant to fail with probability w, or 2w."""
    has_two_sides = any(t.op in ("abs", "max", "and") for t in subterms(event))
    for t in subterms(normal(event)):
        if t.op == "pow" and not t.loose or t.op in ("le", "lt") and not t.loose:
            logs = {
                m[0][0]: c
                for m, c in grouped(poly(t.args[0]), lambda u: u.op != "log").items()
                if len(m) == 1
            }
            for first in (u for u in logs if not u.free.isdisjoint(level.free)):
                exponents = {u: as_term(quotient(c, logs[first])) for u, c in logs.items()}
                share = b.mul(*(b.power(u.args[0], b.neg(e)) for u, e in exponents.items()))
                yield from (scalar.tidy(b.mul(k, share)) for k in (2, 1) if k == 1 or has_two_sides)


def _is_counted(k: Term, event: Term) -> bool:
    """Whether the number enters the event's arithmetic, and is no mere label."""
    return any(t.op in ("mul", "pow") and k in t.args for t in subterms(event))


def moves(goal: Goal, probability: Term, chance: Chance) -> Iterator[Move]:
    good, level = chance.good, chance.level
    if good.op != "forall" or not b.has_only_whole_numbers(good.domain):
        return
    members = b.integers(1, good.domain.args[0]) if good.domain.op == "indices" else good.domain
    k, event = good.open()
    is_counted = b.is_finite_range(members) and _is_counted(k, event)
    for share in dict.fromkeys((*_stated(goal.scope, k), *_shares(event, level))):
        is_own = k in share.free
        if (is_own or is_counted) and share.free <= goal.scope.variables | {k}:
            shares = binder("sum", k.name, members, lambda j: substitute(share, {k: j}))  # noqa: B023
            each = bind("forall", k, b.le(b.sub(1, share), averaged(chance.samples, b.indicator(event))))
            goals = (
                Goal(goal.scope, b.conjunction(b.existing(shares), b.le(shares, level))),
                Goal(goal.scope, each),
            )
            yield Move(goals, partial(_build, goal, probability, chance, shares), -3.0 if is_own else -2.0)


def _build(goal: Goal, probability: Term, chance: Chance, shares: Term, replay: Replay, outer: Scope) -> Fact:
    """The bounds are assumed, since a side condition may rest on no citation."""
    total, bounds = replay.next(outer), replay.next(outer)
    replay.tell("rule", "by the union bound, with {0} at most {1}", None, shares, chance.level)
    scope, each = outer.assume(bounds.claim)
    remember(restate(scope, b.existing(shares), [total]))
    good = replay.put(chance.good)
    inner, k = scope.fix(shares.name, shares.domain)
    bound = algebra(inner, each.claim.at(k), [each, rules.specialize(inner, each.claim, k)])
    failing = rules.fails(good.at(k))
    if shares.domain.args[1] == b.INFINITY:
        failing = b.absolute(failing)
    one = restate(
        inner, claim := b.le(averaged(chance.samples, failing), shares.at(k)), [settle(inner, claim, bound)]
    )
    if failing.op == "abs":
        remember(existence.dominated(inner, one, 1))
    summed = rules.integrate(inner, one)
    scopes, samples, _ = fix_all(scope, replay.put(probability), is_draw)
    union = countable_union(
        scopes[-1], substitute(good, dict(zip(chance.samples, samples, strict=True))), shares.domain
    )
    whole = algebra(scope, replay.put(goal.claim), [total, summed, integrated(scopes, union)])
    return restate(outer, whole.claim, [bounds, discharge(scope, whole)])


def countable_union(scope: Scope, claim: Term, members: Term) -> Fact:
    """A claim about all of some whole numbers fails only where it fails for one."""
    count = binder("sum", claim.name, members, lambda k: rules.fails(claim.at(k)))
    inner, denial = scope.assume(b.lt(count, 1))
    fixed, k = inner.fix(claim.name, claim.domain)
    holds_at = algebra(fixed, claim.at(k), [denial, rules.point_mass(fixed, count, k)])
    facts = [discharge(inner, generalize(fixed, holds_at)), rules.declared(scope, count)]
    return algebra(scope, b.le(rules.fails(claim), count), facts)
