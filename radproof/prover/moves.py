"""Moves that take a claim apart, or go inside its suprema and means, to where a premise applies."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

from radproof.kernel import Fact, Scope, rules
from radproof.kernel.defined import is_finite
from radproof.kernel.means import averaged
from radproof.kernel.normal import normal, poly, times
from radproof.kernel.polynomial import Poly, as_term, atom, constant, minus, plus, scaled
from radproof.kernel.scope import discharge, generalize
from radproof.prover import estimates, samples
from radproof.prover.core.patterns import operations
from radproof.prover.core.witnesses import outermost
from radproof.prover.forms import (
    CONNECTED,
    as_supremum,
    atoms,
    chain_of,
    closed_parts,
    conjuncts,
    difference,
    fix_all,
    fixed_in,
    is_average,
    is_draw,
    is_existence,
    is_expectation,
    is_relation,
    is_scalar,
    means_in,
    mentioning,
    negated,
    part,
    quantities,
    quotient,
    rotations,
    sides,
    sole,
)
from radproof.prover.goals import Goal, Move, Replay, bounded_by, by_rule
from radproof.prover.known import decided, holds, hypotheses, instances_at, restate, sign_of
from radproof.prover.lemmas import Auxiliary, guarded
from radproof.prover.ranges import objects, span
from radproof.prover.screening import looks_false
from radproof.prover.settle import settle
from radproof.terms import (
    Term,
    bind,
    binder,
    build as b,
    is_law,
    is_sample,
    local,
    replace,
    sort_of,
    space_of,
    substitute,
    subterms,
    widened,
)

# ---- Logic ----


def from_parts(goal: Goal, *parts: Term, cost: float = 0.0) -> Move:
    """The goal follows from these claims by easy arithmetic."""

    def build(replay: Replay, scope: Scope) -> Fact:
        return restate(scope, replay.put(goal.claim), *[replay.next(scope) for _ in parts])

    return Move(tuple(map(goal.then, parts)), build, cost)


def assuming(goal: Goal, assumption: Term, claim: Term, cost: float = 0.0) -> Move:
    """The goal says that the assumption implies the claim."""

    def build(replay: Replay, scope: Scope) -> Fact:
        inner = scope.assume(replay.put(assumption))[0]
        return restate(scope, replay.put(goal.claim), discharge(inner, replay.next(inner)))

    return Move((goal.then(claim, goal.scope.assume(assumption)[0]),), build, cost)


def _for_each(goal: Goal) -> Move:
    claim = goal.claim
    inner, x = goal.scope.fix(claim.name, claim.domain)

    def build(replay: Replay, scope: Scope) -> Fact:
        inner = scope.fix(claim.name, claim.domain)[0]
        return restate(scope, replay.put(claim), generalize(inner, replay.next(inner)))

    return Move((goal.then(claim.at(x), inner),), build)


def _for_each_pair(goal: Goal) -> Iterator[Move]:
    """Two finite ranges as one, for a union bound over both."""
    claim, rest = goal.claim, goal.claim.args[1]
    if rest.op != "forall" or rest.domain.loose:
        return
    pairs = b.product(claim.domain, rest.domain)
    if not is_finite(goal.scope, pairs):
        return
    each = binder("forall", "p", pairs, lambda p: claim.at(b.proj(p, 0)).at(b.proj(p, 1)))

    def build(replay: Replay, scope: Scope) -> Fact:
        known = replay.next(scope)
        scopes, point, body = fix_all(scope, replay.put(claim), lambda t: t.op == "forall", 2)
        own = rules.specialize(scopes[2], replay.put(each), b.tuple_of(*point))
        return generalize(scopes[1], generalize(scopes[2], restate(scopes[2], body, known, own)))

    yield Move((goal.then(each),), build, -0.1)


def logic(goal: Goal) -> Iterator[Move]:
    claim = goal.claim
    match claim.op:
        case "and" if not any(map(is_existence, claim.args)):
            yield from_parts(goal, *claim.args)
        case "implies" if claim.args[0].free <= goal.scope.variables:
            premise, conclusion = claim.args
            yield assuming(goal, premise, conclusion)
            if goal.chance is not None and is_relation(premise) and not is_scalar(premise):
                yield assuming(
                    goal, negated(conclusion), negated(premise), 1.0 + 2.0 * is_relation(conclusion)
                )
        case "forall":
            yield _for_each(goal)
            yield from _for_each_pair(goal) if goal.chance else ()
        case "not" if claim.args[0].op in CONNECTED:
            yield from_parts(goal, negated(claim.args[0]))
        case "or":
            for k, main in enumerate(claim.args):
                others = b.conjunction(*(negated(arg) for arg in claim.args if arg != main))
                yield assuming(goal, others, main, 0.1 * (len(claim.args) - k) + is_scalar(main))
        case "eq" if is_relation(claim):
            yield from_parts(goal, b.le(*claim.args), b.ge(*claim.args))
        case "not" if is_relation(claim.args[0]):
            yield from_parts(goal, b.gt(*claim.args[0].args), cost=0.2)
            yield from_parts(goal, b.lt(*claim.args[0].args), cost=0.4)


# ---- Moves that lose nothing ----


def forced(goal: Goal) -> Iterator[Move]:
    """Put an expectation or a sum in its plainest form, so that equal ones cancel. It loses nothing."""
    if not is_relation(goal.claim):
        return
    residual, scope = difference(goal.claim), goal.scope
    for t in (u for side in goal.claim.args for u in outermost(side) if u.free <= scope.variables):
        joined = is_average(t) and goal.origin is None
        found = (
            samples.symmetries(scope, t, 0)
            if is_expectation(t)
            else samples.splits(scope, t, ())
            if joined
            else ()
        )
        for lemma in found:
            yield _rewritten(goal, lemma)
            return
    if goal.claim.op == "eq":
        return
    for t in atoms(as_term(residual)) if goal.origin is not None else ():
        known = is_draw(t) and t.free <= scope.variables and estimates.of_mean(scope, t, estimates.EQUAL)
        if known and not any(map(is_draw, subterms(known.value))):
            rest = poly(replace(as_term(residual), {t: known.value}))
            yield Move((goal.leaving(rest),), partial(_at_its_value, goal, t))
            return
    if (simpler := decided(scope, residual)) != residual and quantities(residual):
        yield Move((goal.leaving(simpler),), lambda r, inner: settle(inner, r.put(goal.claim), r.next(inner)))
        return
    for t in (
        u for monomial in residual for u, _ in monomial if is_expectation(u) and u.free <= scope.variables
    ):
        for lemma in samples.symmetries(scope, t, 0):
            if move := next(by_lemma(goal, lemma, 0.0), None):
                yield move
                return


def _at_its_value(goal: Goal, t: Term, replay: Replay, scope: Scope) -> Fact:
    known = estimates.of_mean(scope, t, estimates.EQUAL)
    return settle(scope, replay.put(goal.claim), *([known.prove()] if known else []), replay.next(scope))


def _proved(lemma: Auxiliary, replay: Replay, scope: Scope) -> Fact:
    fact = guarded(scope, lemma)
    return settle(scope, lemma.claim, fact) if lemma.guards else fact


def by_lemma(goal: Goal, lemma: Auxiliary, cost: float) -> Iterator[Move]:
    return by_rule(
        goal, lemma.claim, partial(_proved, lemma), cost, "".join(step.reason for step in lemma.told)
    )


def _rewritten(goal: Goal, lemma: Auxiliary) -> Move:
    def build(replay: Replay, scope: Scope) -> Fact:
        replay.steps += lemma.told
        return restate(scope, replay.put(goal.claim), _proved(lemma, replay, scope), replay.next(scope))

    claim = replace(goal.claim, dict([lemma.claim.args]))  # type: ignore[list-item]
    return Move((Goal(goal.scope, claim, goal.chance, goal.origin),), build)


def signed_atoms(goal: Goal) -> Iterator[tuple[Term, Poly, int]]:
    """Each atom that enters the inequality linearly, with its coefficient and that one's sign."""
    for monomial, c in quantities(difference(goal.claim)).items():
        if (t := sole(monomial)) and t.free <= goal.scope.variables and (way := sign_of(goal.scope, c)):
            yield t, c, way


def _swapped(goal: Goal, t: Term, c: Poly, value: Term) -> Poly:
    return plus((difference(goal.claim), times(c, minus(poly(value), atom(t)))))


def _each_option(goal: Goal, t: Term, c: Poly) -> Move:
    def build(replay: Replay, scope: Scope) -> Fact:
        return settle(scope, replay.put(goal.claim), *[replay.next(scope) for _ in t.args])

    return Move(tuple(goal.leaving(_swapped(goal, t, c, option)) for option in t.args), build, 0.3)


def _fix_member(goal: Goal, t: Term, supremum: Term, c: Poly) -> Move:
    inner, x = goal.scope.fix(supremum.name, supremum.domain)
    bound = as_term(minus(times(c, atom(t)), difference(goal.claim)))

    def build(replay: Replay, scope: Scope) -> Fact:
        inner, put = scope.fix(supremum.name, supremum.domain)[0], replay.put
        replay.tell("rule", "take any {0} in {1}", None, x, supremum.domain)
        fact = rules.least_bound(inner, replay.next(inner), put(as_term(c)), put(supremum.at(x)), put(bound))
        return restate(scope, put(goal.claim), fact)

    return Move((goal.leaving(_swapped(goal, t, c, supremum.at(x)), inner),), build, 0.3)


def _by_coordinates(goal: Goal, t: Term) -> Iterator[Move]:
    """The largest coordinate is one of finitely many, which a union bound can count."""
    space = widened(space_of(t.args[0]))
    if space.op == "var" and space.domain.args:
        axes = b.indices(b.size_of(space))
        largest = binder("sup", "j", axes, lambda j: b.absolute(b.dot(t.args[0], b.basis(space, j))))
        yield from by_rule(goal, b.le(t, largest), partial(settled, b.le(t, largest)), 0.0, "")


def lossless(goal: Goal) -> Iterator[Move]:
    """Go into the first maximum or supremum that is to be small."""
    for t, c, way in signed_atoms(goal):
        supremum = as_supremum(t)
        if way > 0 and goal.chance and t.op == "norm" and t.data == "oo":
            yield from _by_coordinates(goal, t)
        if way > 0 and t.op == "max":
            yield _each_option(goal, t, c)
            return
        if way > 0 and supremum and (goal.claim.op == "le" or is_finite(goal.scope, supremum.domain)):
            yield _fix_member(goal, t, supremum, c)
            return


def _reads(member: Term, t: Term) -> bool:
    return member in t.free or (member.op != "var" and member in subterms(t))


def _learnt(t: Term) -> Iterator[Term]:
    """The members that are chosen with an eye on a sample."""
    chosen = (u for u in closed_parts(t, "app") if is_sample(u.args[1]))
    return (u for u in chosen if sort_of(u) != "number" or space_of(u).op == "indices")


def _through_the_sample(goal: Goal) -> Iterator[Move]:
    """On average, a learnt member's true mean is its mean on the sample, plus at most the largest gap."""
    for t, c, way in signed_atoms(goal):
        chain, body = chain_of(t)
        if len(chain) != 2 or not is_sample(chain[0]) or chain[0].domain.args[0] != chain[1].domain:
            continue
        sample, point = chain
        indices = b.uniform(b.indices(sample.domain.args[1]))
        seen = binder("mean", "i", indices, lambda i: substitute(body, {point: b.app(sample, i)}))  # noqa: B023
        gap = b.mul(way, b.sub(bind("mean", point, body), seen))
        for member in _learnt(body):
            x = local("h", space_of(member), gap, *chain)
            largest = bind("sup", x, replace(gap, {member: x}))

            def prove(
                replay: Replay, scope: Scope, sample: Term = sample, terms: Any = (largest, member)
            ) -> Fact:
                return samples.inside_out([sample], rules.upper_bound, terms, scope)

            relation = b.le(*(bind("mean", sample, side) for side in (gap, largest)))
            reason = "the gap of one member is at most the largest"
            yield from by_rule(goal, relation, prove, -2.0, reason, factor=scaled(c, way))


def lifts(goal: Goal) -> Iterator[Move]:
    """Bound all that depends on a fixed or a learnt member by its supremum, which premises speak of."""
    yield from _through_the_sample(goal)
    residual = difference(goal.claim)
    learnt = _learnt(goal.claim)
    for member in (*(x for x in reversed(fixed_in(goal.scope)) if not is_law(x.domain)), *learnt):
        x = member if member.op == "var" else local("h", space_of(member), goal.claim)
        own = as_term(part(residual, partial(_reads, member)))
        is_member = own.free and all(quantities({m: c}) for m, c in poly(own).items())
        if is_member and own.free <= goal.scope.variables and not any(x in y.domain.free for y in own.free):
            supremum = bind("sup", x, replace(own, {member: x}))

            def prove(replay: Replay, scope: Scope, x: Term = member, supremum: Term = supremum) -> Fact:
                return rules.upper_bound(scope, replay.put(supremum), x)

            yield from bounded_by(goal, b.le(own, supremum), prove, 0.1, factor=constant(1))


# ---- Moves that may lose something ----


def others(goal: Goal) -> Iterator[Move]:
    yield from _by_hypotheses(goal)
    if goal.origin is None and (relaxed := _with_ties(goal.claim)) != goal.claim:
        yield Move(
            (goal.then(relaxed),), lambda r, inner: settle(inner, r.put(goal.claim), r.next(inner)), 0.2
        )
    if any(lossless(goal)):
        return  # That comes before the rest.
    for t, c, way in signed_atoms(goal):
        supremum = as_supremum(t) if way < 0 else None
        below = (
            t.args if t.op == "max" else instances_at(goal.scope, supremum, goal.claim) if supremum else ()
        )
        for value in below:
            lower = b.le(value, t)
            reason = "a supremum is at least its value at a member" * bool(supremum)
            yield from by_rule(goal, lower, partial(settled, lower), 0.6, reason, factor=scaled(c, -1))
        for lemma in samples.symmetries(goal.scope, t, 1) if is_expectation(t) else ():
            yield from by_lemma(goal, lemma, 0.6)
    yield from _integrate(goal)


def _with_ties(claim: Term) -> Term:
    """The inequality with a tie allowed in each strict event on its smaller side, as most results have it."""
    events = (t.args[0] for t in subterms(claim.args[0]) if b.is_indicator(t) and t.args[0].op == "lt")
    return claim.with_args([replace(claim.args[0], {t: Term("le", t.args) for t in events}), claim.args[1]])


def settled(claim: Term, replay: Replay, scope: Scope) -> Fact:
    return settle(scope, replay.put(claim))


def _integrate(goal: Goal) -> Iterator[Move]:
    """Prove the inequality at each point of a law, with all its means under that law taken at that point."""
    residual = difference(goal.claim)
    means = [(t, c) for t, c in means_in(residual) if not part(c, lambda u: u.op == "mean")]
    is_random = bool(goal.chance and mentioning(residual, goal.chance.samples))
    for first in {t.domain: t for t, _ in reversed(means)}.values():
        inner, x = goal.scope.fix(first.name, first.domain)
        choices = [[(t, c, u) for u in rotations(t) if u.domain == first.domain] for t, c in means]
        for k, chosen in enumerate(itertools.islice(itertools.product(*filter(None, choices)), 4)):
            changes = (times(c, minus(poly(u.at(x)), atom(t))) for t, c, u in chosen)
            cost = 0.4 + 0.2 * k + 0.5 * (len(chosen) < len(means)) + 1.5 * is_random
            yield Move(
                (goal.leaving(plus((residual, *changes)), inner),), partial(_integrated, goal, x), cost
            )


def _integrated(goal: Goal, x: Term, replay: Replay, scope: Scope) -> Fact:
    inner = scope.fix(x.name, x.domain)[0]
    if is_sample(x):
        replay.tell("rule", "argue for each {0}, and then take the expectation", None, x)
    return restate(scope, replay.put(goal.claim), rules.integrate(inner, replay.next(inner)))


def _stated(goal: Goal) -> Iterator[Term]:
    """The relations that the hypotheses give, at the goal's members."""
    pending, own = [known.claim for known in hypotheses(goal.scope)], normal(goal.claim)
    for claim in pending:
        if claim.op == "forall" and len(pending) < 60:
            pending += [c for body in instances_at(goal.scope, claim, own) for c in conjuncts(body)]
        elif is_relation(claim) and quantities(difference(claim)):
            yield from sides(claim)
            small = goal.then(claim)
            for t, c, way in signed_atoms(small) if claim.op != "eq" and len(pending) < 60 else ():
                values = instances_at(goal.scope, t, own) if t.op == "sup" and way > 0 else ()
                pending += [Term(claim.op, (as_term(_swapped(small, t, c, u)), b.ZERO)) for u in values]


def _by_hypotheses(goal: Goal) -> Iterator[Move]:
    for side in _stated(goal):
        yield from by_rule(goal, side, partial(settled, side), 0.3, "by hypothesis")


def anticipated(goal: Goal) -> Iterator[Move]:
    """Use a hypothesis on the sample, where the goal speaks of the true means."""
    for side in _stated(goal) if goal.chance else ():
        if (factor := _in_expectation(goal, side)) is not None:
            yield from by_rule(goal, side, partial(settled, side), -3.0, "by hypothesis", factor=factor)


def surrogates(goal: Goal) -> Iterator[Move]:
    """Where a true mean is set against a sample's mean of a larger function, pass to that function."""
    if goal.chance is None or goal.origin is not None or len(goal.chance.samples) != 1:
        return
    (sample,), residual = goal.chance.samples, difference(goal.claim)
    law = sample.domain.args[0] if is_sample(sample) else None
    seen = part(mentioning(residual, [sample]), lambda t: is_average(t) and "sup" not in operations(t))
    true = part(residual, lambda t: t.op == "mean" and t.domain == law)
    if seen and true and all(sole(monomial) for monomial in (*quantities(seen), *quantities(true))):
        excess = plus((true, poly(averaged([sample], as_term(seen)))))
        claim = b.le(as_term(excess), 0)
        if quantities(excess).keys() - quantities(true).keys() and not looks_false(goal.scope, claim):
            yield from by_rule(goal, claim, partial(settled, claim), -1.0, "pointwise", factor=constant(1))
            yield from _clipped(goal, sample, true, seen)


def _clipped(goal: Goal, sample: Term, true: Poly, seen: Poly) -> Iterator[Move]:
    """Cut the larger function off at the most that the smaller one is, which narrows its range."""
    most = span(goal.scope, as_term(true), objects(goal.scope))[1]
    (average, c), *others = means_in(scaled(seen, -1))
    top = span(goal.scope, average, objects(goal.scope))[1]
    if most and not others and not (top and holds(goal.scope, b.le(b.mul(as_term(c), top), most))):
        i, body = average.open()
        lower = bind("mean", i, b.minimum(most, b.mul(as_term(c), body)))
        claim = b.le(b.add(as_term(true), as_term(seen)), b.sub(averaged([sample], lower), lower))
        yield from by_rule(goal, claim, partial(settled, claim), -1.5, "pointwise", factor=constant(1))


def _in_expectation(goal: Goal, relation: Term) -> Poly | None:
    """The factor by which a hypothesis on the sample would cancel a true mean, if the sample were typical."""
    own, p = quantities(difference(goal.claim)), difference(relation)
    is_averaged = all(t.op in ("mean", "sup") for monomial in quantities(p) for t, _ in monomial)
    if goal.chance is None or not is_averaged or not own.keys().isdisjoint(quantities(p)):
        return None
    if any(not x.domain.free.isdisjoint(goal.chance.samples) for x in relation.free):
        return None
    for monomial, c in quantities(poly(averaged(goal.chance.samples, as_term(p)))).items():
        if monomial in own:
            factor = quotient(own[monomial], c)
            if relation.op == "eq" or sign_of(goal.scope, factor) == 1:
                return factor
    return None
