"""Moves that use a premise."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.defined import inside, is_finite
from radproof.kernel.evident import is_parametric
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import as_term
from radproof.kernel.rules import fails
from radproof.kernel.scope import discharge
from radproof.tactics.algebra import (
    atoms,
    conjuncts,
    excess,
    fixed_in,
    is_relation,
    is_scalar,
    mentioning,
    part,
    quantities,
    size,
    sole,
)
from radproof.tactics.blocks import Joined
from radproof.tactics.fitting import Fitting, Misfit
from radproof.tactics.goals import Chance, Goal, Move, Replay, bounded_by, with_uses
from radproof.tactics.guesses import Guess, pair_sample
from radproof.tactics.known import NORMAL, follows, holds, hypotheses, plain_hints, restate
from radproof.tactics.matching import match, match_key, match_others
from radproof.tactics.premises import Event, Instance, Key, Premise, Rule, likely_event, marks, topics
from radproof.tactics.settle import settle
from radproof.tactics.standard import about, elementary
from radproof.terms import Term, build as b, is_law, replace, substitute, subterms, unfold, var

MOST_GUESSES = 4

# An instance, the relation that it gives, and the conditions under which it does.
Found = tuple[Instance, Term, list[Term]]


def is_share(x: Term) -> bool:
    return x.kind == "share"


class Applier:
    """Finds the instances of premises that bear on a goal. `unmet` keeps why some did not apply."""

    def __init__(self, root: Goal, premises: Sequence[Premise]) -> None:
        self.topics = (
            topics(root.claim, *(hint.claim for hint in hypotheses(root.scope))) if premises else frozenset()
        )
        self._matches: dict[object, list[Guess]] = {}
        self.premises = premises
        self.unmet: dict[Premise, Term] = {}
        self.work = 0.0
        self._found: dict[object, list[Found]] = {}

    def backward_moves(self, goal: Goal) -> Iterator[Move]:
        """Start from what the goal has on its larger side, or use a premise on another topic."""
        return self.moves(goal, backward=True)

    def moves(self, goal: Goal, backward: bool = False) -> Iterator[Move]:
        # Goals that differ in their numbers alone have the same instances.
        key = (
            goal.scope,
            goal.chance,
            backward,
            as_term(part(excess(goal.claim), lambda t: not is_parametric(t))),
        )
        if key not in self._found:
            self._found[key] = [
                found for rule in self._rules(goal) for found in self._of_rule(goal, rule, backward)
            ]
        seen = set()
        for instance, relation, conditions in self._found[key]:
            if (instance.key, normal(relation)) not in seen:
                seen.add((instance.key, normal(relation)))
                yield from _applied(goal, instance, relation, conditions)
        if goal.chance is not None and not backward:
            yield from _likely_hypotheses(goal, goal.chance)

    def _rules(self, goal: Goal) -> Iterator[Rule]:
        """The rules of the premises that speak of something in the goal."""
        is_random = goal.chance is not None and not goal.claim.free.isdisjoint(goal.chance.samples)
        # Of two results that give the same, the one with the plainer hypotheses makes the plainer proof.
        for premise in sorted(self.premises, key=lambda premise: sum(map(size, premise.given))):
            yield from (
                r for r in premise.rules if not r.likely or is_random or (goal.chance and r.conditions)
            )

    def _of_rule(self, goal: Goal, rule: Rule, backward: bool) -> list[Found]:
        present = marks(normal(goal.claim))
        is_remote = not rule.premise.named and not rule.topics <= self.topics
        keys = [
            key for key in rule.keys if (key.is_backward or is_remote) == backward and key.marks <= present
        ]
        for by_index in (False, True) if keys and rule.is_for_each_sample else (False,):
            guesses = self._guesses(goal, rule, keys, by_index)
            if found := [found for guess in guesses for found in self._instances(goal, rule, guess)]:
                return found
        return []

    def _guesses(self, goal: Goal, rule: Rule, keys: Sequence[Key], by_index: bool) -> Iterator[Guess]:
        residual, drawn = excess(goal.claim), rule.likely.samples if rule.likely else ()
        start = Guess(goal.scope, goal.chance.samples if goal.chance and drawn else (), drawn, by_index)
        for monomial, way, *_ in keys:
            for direction in (way, -way) if rule.relation.op == "eq" else (way,):
                # Many premises have the same left side.
                key = goal, monomial, direction, drawn, by_index
                if key not in self._matches:
                    self.work += size(goal.claim) / 200
                    guesses = match_key(start, monomial, direction, residual, whole=False)
                    self._matches[key] = list(itertools.islice(guesses, MOST_GUESSES))
                for guess in self._matches[key]:
                    for whole in itertools.islice(match_others(guess, rule.pattern, residual), 2):
                        yield _with_conditions(goal, rule, whole)

    def _instances(self, goal: Goal, rule: Rule, guess: Guess) -> Iterator[Found]:
        for snug in (False, True):
            fitting = Fitting(goal.scope, rule, guess, snug)
            self.work += 0.5 + size(goal.claim) / 100
            try:
                fitting.settle()
                for values in fitting.completions():
                    yield from self._instance(goal, rule, fitting, values)
            except (Misfit, Refused, Unsupported):
                return
            if not fitting.has_slack:
                return

    def _instance(
        self, goal: Goal, rule: Rule, fitting: Fitting, values: dict[Term, Term]
    ) -> Iterator[Found]:
        guess, likely, share = fitting.guess, rule.likely, None
        if not all(
            t.free <= goal.scope.variables for x, t in values.items() if x in rule.premise.metas.values()
        ):
            return
        if likely and goal.chance and likely.parameter and likely.parameter not in values:
            # An event that two branches of a proof use is one event, with one share.
            event_now = normal(unfold(substitute(_at_blocks(guess, likely.good), values)))
            identity = Term(
                "tuple", [event_now, normal(substitute(likely.failure, values)), goal.chance.good]
            )
            share = values[likely.parameter] = var(
                likely.parameter.name, likely.parameter.domain, "share", identity.key.hex()
            )
        own = {x: values[x] for x in rule.premise.metas.values()}
        members = {x: _member(fitting, x) for x in rule.members}
        if None in members.values() or (likely and not values.keys() >= set(likely.samples)):
            return
        everything = values | {x: t for x, t in members.items() if t}
        conditions = [
            c
            for x, t in own.items()
            if is_parametric(x)
            for c in conjuncts(inside(t, substitute(x.domain, own)))
        ]
        conditions += [c for t in rule.premise.given for c in conjuncts(unfold(substitute(t, own)))]
        needs = self._needs(goal.scope, rule.premise, [c for c in conditions if share not in c.free])
        if needs is None:
            return
        for count in rule.premise.counts:
            goal.scope.admit(substitute(count, own))

        def put(t: Term) -> Term:
            return substitute(_at_blocks(guess, t), everything)

        relation, shown, event, joined = unfold(put(rule.relation)), put(rule.shown), None, None
        if likely and goal.chance:
            good, failure = put(likely.good), _without_idle_means(unfold(put(likely.failure)))
            if guess.blocks is not None:
                joined = Joined(guess.blocks, fails(unfold(good)), failure)
                relation, shown, good, failure = (
                    replace(t, joined.rewrites) for t in (relation, shown, good, failure)
                )
            samples = tuple(x for x in goal.chance.samples if x in guess.hidden)
            local = [x for t in own.values() for x in t.free - goal.chance.scope.variables if x != share]
            over = local[0] if local else None
            if len(set(local)) > 1 or (
                over
                and (is_law(over.domain) or over in failure.free or not is_finite(goal.scope, over.domain))
            ):
                return
            event = Event(
                samples, unfold(good), failure, share, over, tuple(c for c in conditions if share in c.free)
            )
        yield (
            Instance(rule.premise, own, shown, needs, event, joined),
            relation,
            [unfold(put(c)) for c in rule.conditions],
        )

    def _needs(self, scope: Scope, premise: Premise, conditions: Sequence[Term]) -> tuple[Term, ...] | None:
        """The conditions on numbers that fail only in an edge case, or None if one fails more often."""
        needs = []
        for c in conditions:
            if not is_scalar(c) or holds(scope, c) or follows(plain_hints(scope, c), c, NORMAL):
                continue
            fixed = set(fixed_in(scope))
            if (
                c.op != "lt"
                or normal(c) == b.FALSE
                or not fixed.isdisjoint(c.free)
                or not holds(scope, b.le(*c.args))
            ):
                self.unmet.setdefault(premise, c)
                return None
            needs.append(c)
        return tuple(needs)

    def as_written(self, goal: Goal) -> Iterator[Move]:
        """Assume each named premise that speaks of the goal's own objects, just as it stands."""
        instances = []
        for premise in self.premises:
            plain = premise.sequent.unfolded
            if premise.named and goal.scope.variables.issuperset(plain.variables):
                needs = self._needs(goal.scope, premise, [c for t in plain.given for c in conjuncts(t)])
                if needs is not None:
                    values = {meta: x for x, meta in premise.metas.items()}
                    instances.append(Instance(premise, values, premise.sequent.claim, needs))
        if instances:
            yield _assuming(goal, instances, [unfold(i.shown) for i in instances], 0.1)
        for instance in instances if 1 < len(instances) < 6 else ():
            yield _assuming(goal, [instance], [unfold(instance.shown)], 1.0)

    def nested(self, goal: Goal) -> Iterator[Move]:
        """Assume what a premise says of an atom that stands inside a root, a logarithm or a product."""
        linear = {sole(m) for m in quantities(excess(goal.claim))} if is_relation(goal.claim) else set()
        inner = [t for t in atoms(goal.claim) if t not in linear and t.op != "var"]
        counts = [hint.claim for t in inner if t.op == "card" for hint in about(goal.scope, t)]
        inner += [t for claim in counts for t in atoms(claim) if t.op == "growth" and t not in inner]
        functions = [t for t in subterms(normal(goal.claim)) if t.op in ("exp", "log", "pow") and not t.loose]
        known = {normal(hint.claim) for hint in hypotheses(goal.scope)}
        for premise in self.premises:
            for rule in premise.rules:
                if rule.likely or rule.conditions:
                    continue
                patterns = [t for t in atoms(rule.relation) if t.op != "var"]
                pairs = list(itertools.product(patterns, inner))
                if not patterns and premise.named:
                    patterns = [t for t in subterms(normal(rule.relation)) if t.op in ("exp", "log", "pow")]
                    pairs = list(itertools.product(patterns, functions))
                for pattern, target in pairs:
                    guesses = (
                        match(Guess(goal.scope), pattern, target, target) if pattern.op == target.op else ()
                    )
                    for guess in itertools.islice(guesses, 2):
                        for instance, relation, _ in self._instances(goal, rule, guess):
                            if normal(relation) not in known and target in subterms(normal(relation)):
                                known.add(normal(relation))
                                yield _assuming(goal, [instance], [relation], 0.6)


def _with_conditions(goal: Goal, rule: Rule, guess: Guess) -> Guess:
    """Settle what only a rule's conditions and hypotheses mention, from the goal's hypotheses."""
    known = [
        hint.claim for hint in hypotheses(goal.scope) if is_relation(hint.claim) and not is_scalar(hint.claim)
    ]
    for condition in (c for t in rule.conditions for c in conjuncts(t) if is_relation(c)):
        if not guess.is_settled(condition):
            options = (g for t in known for g in match_others(guess, excess(condition), excess(t)))
            guess = next((g for g in options if g.is_settled(condition)), guess)
    for sample in guess.drawn:
        if sample not in guess.values:
            guess = next((g for x in guess.random for g in pair_sample(guess, sample, x)), guess)
    return guess


def _at_blocks(guess: Guess, t: Term) -> Term:
    """A function of the long sample is the goal's own term."""
    if guess.blocks is None:
        return t
    return replace(
        t, {u: guess.blocks.value for u in subterms(t) if u.op == "app" and u.args[1] in guess.drawn}
    )


def _without_idle_means(t: Term) -> Term:
    """A mean of a constant is that constant. Its normal form would have it multiplied out."""
    return replace(t, {u: u.args[1] for u in subterms(t) if u.op == "mean" and not u.args[1].loose})


def _member(fitting: Fitting, x: Term) -> Term | None:
    """The value of a variable that the premise quantifies over."""
    if x not in fitting.guess.members:
        return fitting.guess.values.get(x)
    solution = fitting.guess.functions.get(x.domain)
    if solution is None or len(solution.choices) != len(fitting.guess.members[x]):
        return None
    return substitute(
        fitting.moved[x.domain], dict(zip(solution.choices, fitting.guess.members[x], strict=True))
    )


def _consequence(scope: Scope, claim: Term, *facts: Fact) -> Fact:
    """What a premise's claim, or an event, says of the members at hand."""
    try:
        return settle(scope, claim, *facts, effort=NORMAL)
    except Refused:
        both = b.conjunction(*(fact.claim for fact in facts))
        inner = scope.assume(both)[0]
        return restate(scope, claim, *facts, discharge(inner, elementary(inner, claim)))


def _tell_constants(replay: Replay, scope: Scope, instance: Instance, relation: Term) -> None:
    """The bounded differences and Lipschitz constants that were computed for a premise."""
    stated = {hint.claim.args[1] for hint in hypotheses(scope) if hint.claim.op == "lipschitz"}
    for hypothesis in instance.premise.given if instance.premise else ():
        claim = substitute(hypothesis, instance.values)
        while claim.op == "forall":
            claim = claim.open()[1]
        if claim.op == "lipschitz" and claim.args[1] not in stated:
            replay.tell("rule", "each summand is Lipschitz with constant {0}", None, claim.args[1])
        elif claim.op == "le" and claim.args[0].op == "sensitivity":
            value = claim.args[0].args[0]
            if instance.event is not None:
                value = as_term(mentioning(excess(relation), instance.event.samples))
            replay.tell("rule", "replacing one point changes {0} by at most {1}", None, value, claim.args[1])


def _applied(goal: Goal, instance: Instance, relation: Term, conditions: Sequence[Term]) -> Iterator[Move]:
    event = instance.event

    def prove(replay: Replay, scope: Scope) -> Fact:
        met = [replay.next(scope) for _ in conditions]
        facts = [] if event else [instance.fact(scope, replay.put)]
        return _consequence(scope, replay.put(relation), *facts, *met)

    def tell(replay: Replay, multiplier: Term) -> None:
        statement = instance.premise and instance.premise.statement
        share = replay.put(event.total_failure) if event else None
        reason = (
            "by {premise}" if statement else "by the line before" if instance.premise else "by hypothesis"
        )
        if event and event.over:
            reason += " for each member, and the union bound"
        _tell_constants(replay, goal.scope, instance, relation)
        kind = "inverted" if event else "premise"
        replay.tell(kind, reason, instance.shown, premise=statement, share=share, multiplier=multiplier)

    detours = bool(instance.blocks) + bool(event and event.over)
    cost = 0.5 + len(instance.needs) + 0.3 * detours
    moves = bounded_by(
        goal, relation, prove, cost, tell, conditions=tuple(Goal(goal.scope, c) for c in conditions)
    )
    return with_uses(moves, instance)


def _assuming(goal: Goal, instances: Sequence[Instance], claims: Sequence[Term], cost: float) -> Move:
    def build(replay: Replay, scope: Scope) -> Fact:
        facts = []
        for instance, claim in zip(instances, claims, strict=True):
            facts.append(_consequence(scope, replay.put(claim), instance.fact(scope, replay.put)))
            if statement := instance.premise and instance.premise.statement:
                replay.tell("premise", "by {premise}", instance.shown, premise=statement)
        inner = scope.assume(replay.put(b.conjunction(*claims)))[0]
        return restate(scope, replay.put(goal.claim), *facts, discharge(inner, replay.next(inner)))

    inner = goal.scope.assume(b.conjunction(*claims))[0]
    return Move((Goal(inner, goal.claim, goal.chance, goal.origin),), build, cost, tuple(instances))


def _likely_hypotheses(goal: Goal, chance: Chance) -> Iterator[Move]:
    """Draw on the event of a hypothesis such as `P(event) >= 1 - delta`."""
    for hint in hypotheses(chance.scope):
        likely = likely_event(hint.claim)
        for samples in itertools.permutations(chance.samples, len(likely.samples)) if likely else ():
            if likely and all(x.domain == y.domain for x, y in zip(samples, likely.samples, strict=True)):
                good = substitute(likely.good, dict(zip(likely.samples, samples, strict=True)))
                if good not in [known.claim for known in hypotheses(goal.scope)]:
                    instance = Instance(
                        None, {}, hint.claim, event=Event(samples, good, likely.failure, None, None, ())
                    )
                    yield _on_event(goal, instance, good)


def _on_event(goal: Goal, instance: Instance, good: Term) -> Move:
    def build(replay: Replay, scope: Scope) -> Fact:
        inner = scope.assume(replay.put(good))[0]
        fact = discharge(inner, replay.next(inner))
        return restate(scope, replay.put(goal.claim), settle(scope, replay.put(good)), fact)

    return Move(
        (Goal(goal.scope.assume(good)[0], goal.claim, goal.chance, goal.origin),), build, 0.4, (instance,)
    )
