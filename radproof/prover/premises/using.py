"""An instance of a premise as a move or as a lemma, and what a reader is told of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from radproof.kernel import Fact, Scope
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import as_term
from radproof.kernel.scope import discharge
from radproof.prover.forms import (
    atoms,
    conjuncts,
    difference,
    is_scalar,
    is_share,
    mentioning,
    quantities,
)
from radproof.prover.goals import Goal, Move, Replay, bounded_by, with_uses
from radproof.prover.known import NORMAL, holds, hypotheses, restate
from radproof.prover.lemmas import Auxiliary
from radproof.prover.outcome import Step
from radproof.prover.premise import Instance
from radproof.prover.settle import settle
from radproof.terms import Term, build as b, substitute


def as_lemma(instance: Instance, relation: Term, conditions: Sequence[Term]) -> Auxiliary:
    claim = b.implies(b.conjunction(*conditions), relation) if conditions else relation

    def prove(scope: Scope) -> Fact:
        return settle(scope, claim, instance.fact(scope, lambda t: t), effort=NORMAL)

    return Auxiliary(
        claim,
        prove,
        instance.needs,
        lambda: instance.premise.remark(instance.shown, instance.values) if instance.premise else None,
        instance.premise,
    )


def _tell_constants(replay: Replay, scope: Scope, instance: Instance, relation: Term) -> None:
    """The bounded differences and Lipschitz constants that were computed for a premise."""
    stated = {fact.claim.args[1] for fact in hypotheses(scope) if fact.claim.op == "lipschitz"}
    for given in instance.premise.given if instance.premise else ():
        claim = substitute(given, instance.values)
        while claim.op == "forall":
            claim = claim.open()[1]
        if claim.op == "lipschitz" and claim.args[1] not in stated:
            replay.tell("rule", "each summand is Lipschitz with constant {0}", None, claim.args[1])
        elif claim.op == "le" and claim.args[0].op == "sensitivity":
            value = claim.args[0].args[0]
            if instance.event is not None:
                value = as_term(mentioning(difference(relation), instance.event.samples))
            replay.tell("rule", "replacing one point changes {0} by at most {1}", None, value, claim.args[1])


def _tell(replay: Replay, scope: Scope, instance: Instance, relation: Term, multiplier: Term | None) -> None:
    event = instance.event
    told = (
        instance.premise.remark(instance.shown, instance.values)
        if instance.premise
        else Step("premise", "by hypothesis")
    )
    reason, statement = (told.reason, told.premise) if told else ("by an elementary law", None)
    if event and event.over:
        reason += " for each member, and the union bound"
    _tell_constants(replay, scope, instance, relation)
    kind, share = ("inverted", replay.put(event.total_failure)) if event else ("premise", None)
    values = tuple((name, replay.put(t)) for name, t in (told.values if told else ()))
    shown = event.good if event and not instance.premise else instance.shown
    replay.tell(kind, reason, shown, premise=statement, share=share, multiplier=multiplier, values=values)


def applied(
    goal: Goal, instance: Instance, relation: Term, conditions: Sequence[Term], is_alike: bool
) -> Iterator[Move]:
    event = instance.event

    def prove(replay: Replay, scope: Scope) -> Fact:
        met = [replay.next(scope) for _ in conditions]
        facts = [] if event else [instance.fact(scope, replay.put)]
        return settle(scope, replay.put(relation), *facts, *met, effort=NORMAL)

    def tell(replay: Replay, multiplier: Term) -> None:
        _tell(replay, goal.scope, instance, relation, multiplier)

    detours = bool(instance.blocks) + bool(event and event.over)
    detours += 2 * bool(event and not is_scalar(event.failure))
    cost = 0.5 + len(instance.needs) + 0.3 * detours - is_alike
    if instance.premise and not instance.premise.named:  # No model shows that a strict condition fails.
        cost += 1.5 * any(c.op == "lt" and not holds(goal.scope, c) for t in conditions for c in conjuncts(t))
    moves = bounded_by(
        goal, relation, prove, cost, tell, conditions=tuple(Goal(goal.scope, c) for c in conditions)
    )
    return with_uses(moves, instance)


def on_event(goal: Goal, instance: Instance, good: Term) -> Move:
    """Assume what an event gives. While that has a share in it, it stays a part of the claim."""
    is_open = any(map(is_share, good.free))

    def build(replay: Replay, scope: Scope) -> Fact:
        _tell(replay, goal.scope, instance, good, None)
        inner = scope.assume(replay.put(good))[0]
        fact = replay.next(scope) if is_open else discharge(inner, replay.next(inner))
        return restate(scope, replay.put(goal.claim), settle(scope, replay.put(good)), fact)

    if is_open:
        rest = Goal(goal.scope, b.implies(good, goal.claim), goal.chance, goal)
    else:
        rest = Goal(goal.scope.assume(good)[0], goal.claim, goal.chance, goal.origin)
    is_asked_for = instance.premise is None or instance.premise.named
    cost = is_open - 1.0 if is_asked_for else 0.5
    if goal.chance is not None and not is_asked_for:
        wanted, given = (
            {t for t in atoms(normal(claim)) if not t.free.isdisjoint(goal.chance.samples)}
            for claim in (goal.claim, good)
        )
        cost -= 0.8 * len(quantities(difference(goal.claim))) * (wanted == given and len(wanted) > 0) - 0.8
    return Move((rest,), build, min(cost, 0.5), (instance,), instance.may_hold)
