"""The instances of premises that bear on a goal."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as changed
from functools import partial

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.bounded import is_bounded
from radproof.kernel.defined import inside, is_finite
from radproof.kernel.evident import is_parametric
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import as_term
from radproof.kernel.rules import fails
from radproof.prover.blocks import Joined
from radproof.prover.core.instances import Pool
from radproof.prover.core.laws import with_ranges
from radproof.prover.core.saturation import COUNTS
from radproof.prover.forms import (
    atoms,
    chance_form,
    conjuncts,
    difference,
    fixed_in,
    has_tail_property,
    is_parameter,
    is_relation,
    is_scalar,
    marks,
    part,
    quantities,
    sides,
    size,
    sole,
    topics,
    traits,
)
from radproof.prover.goals import Chance, Goal, Move
from radproof.prover.inference import Inference, may_hold
from radproof.prover.known import NORMAL, follows, holds, hypotheses, plainly_known
from radproof.prover.lemmas import Auxiliary
from radproof.prover.premise import Event, Instance, Premise, hypothesis
from radproof.prover.premises import draws
from radproof.prover.premises.fitting import Fitting, Misfit
from radproof.prover.premises.matching import match_key, match_others
from radproof.prover.premises.rules import Key, Rule, rules_of, written_rules
from radproof.prover.premises.stated import stated_events
from radproof.prover.premises.substitutions import Substitution, pair_sample
from radproof.prover.premises.using import applied, as_lemma, on_event
from radproof.prover.settle import laws_in
from radproof.terms import Term, build as b, is_law, is_sample, replace, substitute, subterms, unfold, var

MOST_GUESSES, IN_A_TURN = 4, 5
# A rule may start from what the goal has on its larger side, or be on another topic.
FORWARD, BACKWARD, REMOTE = range(3)

# An instance, the relation that it gives, and the conditions under which it does.
Found = tuple[Instance, Term, list[Term]]


class Applier:
    """Finds the instances of premises that bear on a goal. `unmet` keeps why some did not apply."""

    def __init__(self, root: Goal, premises: Sequence[Premise]) -> None:
        self.topics = (
            topics(root.claim, *(fact.claim for fact in hypotheses(root.scope))) if premises else frozenset()
        )
        self._matches: dict[object, list[Substitution]] = {}
        stated = b.conjunction(*(fact.claim for fact in hypotheses(root.scope)))
        is_unknown = any(x.kind == "unknown" for x in root.claim.free)
        self.is_exponential = "exp" in traits(root.claim, stated) or (
            is_unknown and has_tail_property(stated)
        )
        self.is_unbounded = any(x.domain.op == "laws" and x.domain.data for x in root.scope.variables)
        self._pools: dict[Goal, Pool] = {}
        # Of two results that give the same, the one with the plainer hypotheses makes the plainer proof.
        usable = (premise for premise in premises if premise.named or not premise.is_step)
        self.premises = sorted(usable, key=lambda premise: sum(map(size, premise.given)))
        self.unmet: dict[Premise, Term] = {}
        self.events: dict[Term, Event] = {}  # by their shares
        self.work = 0.0
        self._found: dict[object, list[Found]] = {}
        self.inference = Inference(
            [*(law.premise for law in laws_in(root.scope) if not law.heads), *premises], self._completions
        )

    def _completions(
        self, scope: Scope, premise: Premise, values: dict[Term, Term]
    ) -> Iterator[dict[Term, Term]]:
        rule = Rule(premise, b.TRUE, b.le(0, 0), (), (), None)
        fitting = Fitting(
            scope, rule, Substitution(scope, values=values, is_whole=True), False, self.inference
        )
        self.work += 1
        with suppress(Misfit):
            fitting.settle()
            yield from fitting.completions({})

    def turns(self, goal: Goal, backward: int) -> Iterator[Sequence[Rule]]:
        """The rules that may bear on the goal, a few at a time, and those most like it first."""
        rules = (rule for rule in self._rules(goal, backward) if self._is_apt(goal, rule, backward))
        if goal.chance is None and chance_form(goal.claim):  # Any bound on a mean would fit a probability.
            rules = (rule for rule in rules if rule.premise.named or "ite" in marks(rule.relation))
        return iter(lambda: list(itertools.islice(rules, IN_A_TURN)), [])

    def moves(self, goal: Goal, rules: Sequence[Rule], backward: int) -> Iterator[Move]:
        # Goals that differ in their numbers alone have the same instances.
        shape = as_term(part(difference(goal.claim), lambda t: not is_parameter(t)))
        for rule in rules:
            if (key := (goal.scope, goal.chance, backward, shape, id(rule))) not in self._found:
                self._found[key] = self._of_rule(goal, rule, backward)
            for found in self._found[key]:
                yield from applied(goal, *found, is_alike=False)

    def evident_moves(self, goal: Goal) -> Iterator[Move]:
        """Use a premise just as it is written, or a hypothesis on a chance."""
        for found in self._alike(goal):
            yield from applied(goal, *found, is_alike=True)
        if goal.chance is not None:
            yield from self._likely_hypotheses(goal, goal.chance)

    def _likely_hypotheses(self, goal: Goal, chance: Chance) -> Iterator[Move]:
        """Draw on the event of a hypothesis such as `P(event) >= 1 - delta`."""
        for instances in stated_events(goal, chance):
            self.events |= {
                own.event.share: own.event for own in instances.values() if own.event and own.event.share
            }
            linear = [
                move
                for good, instance in instances.items()
                for relation in filter(is_relation, conjuncts(good))
                for side in sides(relation)
                for move in applied(goal, instance, side, (), is_alike=True)
            ]
            yield from linear
            # Each event that is drawn on must be paid for, whether it serves or not.
            for good, instance in instances.items():
                move = on_event(goal, instance, good)
                yield changed(move, cost=move.cost + 2.5 * (bool(linear) or goal.origin is not None))

    def _ranked(self, goal: Goal, backward: int = FORWARD, most_unlike: int = 99) -> list[Premise]:
        """The premises by their likeness to a goal. To take one apart costs far more than this."""
        stated = (known.claim for known in hypotheses(goal.scope))
        own = traits(goal.claim, goal.chance.level if goal.chance else b.ZERO, *stated)
        has_chances = goal.chance is not None or "ite" in own

        def is_near(premise: Premise) -> bool:
            is_on_topic = backward == REMOTE or premise.topics <= self.topics
            is_like = len(premise.traits - own) <= most_unlike
            return is_on_topic and is_like and (has_chances or not premise.is_on_a_chance)

        near = (premise for premise in self.premises if premise.named or is_near(premise))
        return sorted(near, key=lambda p: (not p.named, 2 * len(p.traits - own) + len(own - p.traits)))

    def _rules(self, goal: Goal, backward: int = FORWARD) -> Iterator[Rule]:
        is_random = goal.chance is not None and not goal.claim.free.isdisjoint(goal.chance.samples)
        for premise in self._ranked(goal, backward):
            yield from (
                r for r in rules_of(premise) if not r.likely or is_random or (goal.chance and r.conditions)
            )

    def _is_apt(self, goal: Goal, rule: Rule, backward: int) -> bool:
        if not rule.premise.has_random_variables:
            return bool(self._keys(goal, rule, backward))
        # An exponential tail is seldom what a polynomial bound rests on, or the other way round.
        is_unlike = rule.is_exponential != self.is_exponential and rule.is_chance
        turn = REMOTE * (not rule.premise.named and (is_unlike or not rule.topics <= self.topics))
        return backward == turn and (rule.premise.named or rule.topics - self.topics <= {"counts"})

    def _keys(self, goal: Goal, rule: Rule, backward: int) -> list[Key]:
        is_remote = not rule.premise.named and not rule.topics <= self.topics
        if is_remote and (backward != REMOTE or "divergences" in rule.topics - self.topics):
            return []  # Nothing else bounds a divergence.
        present = marks(normal(goal.claim))
        return [k for k in rule.keys if (is_remote or k.is_backward == backward) and k.marks <= present]

    def _of_rule(self, goal: Goal, rule: Rule, backward: int) -> list[Found]:
        if rule.premise.has_random_variables:
            is_apt = self._is_apt(goal, rule, backward)
            guesses = draws.guesses(goal, rule, self._pool(goal)) if is_apt else iter(())
            return [found for guess in guesses for found in self._instances(goal, rule, guess)]
        keys = self._keys(goal, rule, backward)
        for by_index in (False, True) if keys and rule.is_for_each_sample else (False,):
            guesses = self._guesses(goal, rule, keys, by_index)
            if found := [found for guess in guesses for found in self._instances(goal, rule, guess)]:
                return found
        return []

    def _pool(self, goal: Goal) -> Pool:
        if goal not in self._pools:
            pool = self._pools[goal] = Pool()
            for t in (goal.claim, *(known.claim for known in hypotheses(goal.scope))):
                pool.add(t, 0)
        return self._pools[goal]

    def _alike(self, goal: Goal) -> list[Found]:
        """The instances whose terms stand in the goal, or in its hypotheses, just as the premise has them."""
        if goal not in self._found and goal.origin is None:
            pool, random = self._pool(goal), goal.chance.samples if goal.chance else ()
            present = marks(b.conjunction(*map(normal, pool.having("le", 0)), normal(goal.claim)))
            found: list[Found] = []
            near = self._ranked(goal, most_unlike=2)
            rules = (r for p in near if not p.has_random_variables for r in written_rules(p))
            for rule in (rule for rule in rules if random or not rule.likely):
                is_marked = any(key.marks and key.marks <= present for key in rule.keys)
                is_specific = is_marked and rule.topics <= self.topics
                for m in rule.shape.matches(pool, 0)[:2] if is_specific or rule.members else ():
                    values = {x: t for x, t in with_ranges(goal.scope, m).values.items() if x != t}
                    drawn = [values.get(x) for x in rule.likely.samples] if rule.likely else []
                    if set(drawn) <= set(random):
                        guess = Substitution(goal.scope, hidden=frozenset(filter(None, drawn)), values=values)
                        found += self._instances(goal, rule, guess)
            self._found[goal] = found
        return self._found.get(goal, [])

    def _guesses(self, goal: Goal, rule: Rule, keys: Sequence[Key], by_index: bool) -> Iterator[Substitution]:
        residual, drawn = difference(goal.claim), rule.likely.samples if rule.likely else ()
        random = tuple(filter(is_sample, goal.chance.samples)) if goal.chance and drawn else ()
        if drawn and not (random and all(map(is_sample, drawn))):
            return
        start = Substitution(goal.scope, random, drawn, by_index)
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

    def _instances(self, goal: Goal, rule: Rule, guess: Substitution) -> Iterator[Found]:
        for stretched in (False, True):
            fitting = Fitting(goal.scope, rule, guess, stretched, self.inference)
            self.work += 0.5 + size(goal.claim) / 100
            try:
                fitting.settle()
                for values in fitting.completions(difference(goal.claim)):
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
        if any(
            x.domain.op == "classes" and x.domain.args[0] in own and t.op == "image" for x, t in own.items()
        ):
            return  # A class of other functions is no subclass.
        spaces = (t for x, t in own.items() if x.domain == b.SPACES)
        if rule.is_for_each_sample and not all(is_bounded(goal.scope, t) for t in spaces):
            return  # The sample's indices will serve, and they are bounded.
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
            self.events |= {share: event} if share else {}
        yield (
            Instance(
                rule.premise,
                own,
                shown,
                needs,
                event,
                joined,
                self._prove,
                partial(self._may_hold, goal.scope, rule.premise, own),
            ),
            relation,
            [unfold(put(c)) for c in rule.conditions],
        )

    def _may_hold(self, scope: Scope, premise: Premise, values: dict[Term, Term]) -> bool:
        standing = (t for x, t in values.items() if x.domain.op in ("laws", "classes") and not x.domain.data)
        is_tame = not self.is_unbounded or all(is_bounded(scope, t) for t in standing if t.op != "image")
        return is_tame and may_hold(scope, premise.demands(values))

    def _prove(self, scope: Scope, claim: Term) -> Fact:
        return self.inference.prove(scope, claim) if has_tail_property(claim) else hypothesis(scope, claim)

    def _needs(self, scope: Scope, premise: Premise, conditions: Sequence[Term]) -> tuple[Term, ...] | None:
        """The conditions on numbers that fail only in an edge case, or None if one fails more often."""
        needs = []
        for c in conditions:
            if not is_scalar(c) or holds(scope, c) or follows(plainly_known(scope, c), c, NORMAL):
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

    def lemmas(self, scope: Scope, claim: Term, inner_only: bool = False) -> Iterator[Auxiliary]:
        """What the premises say of an inequality's quantities, also inside other functions."""
        inner = [b.le(t, 0) for t in inner_quantities(claim)]
        if claim.free <= scope.variables and not inner_only:
            yield from (as_lemma(*own) for own in self._alike(Goal(scope, claim)))
        for t in (
            (inner if inner_only and claim.args[0].op not in COUNTS else [claim, *inner])
            if claim.free <= scope.variables
            else ()
        ):
            for rule in (rule for rule in self._rules(Goal(scope, t)) if not rule.likely):
                for backward in (False, True) if rule.premise.named else (False,):
                    found = self._of_rule(Goal(scope, t), rule, backward)
                    yield from (as_lemma(*own) for own in found if own[0].may_hold())

    def bounding(self, goal: Goal) -> Iterator[Instance]:
        """The instances that bound what an inequality wants bounded."""
        for rule in (rule for rule in self._rules(goal) if not rule.likely):
            yield from (own[0] for own in self._of_rule(goal, rule, 0) if own[0].may_hold())

    def curved_moves(self, goal: Goal) -> Iterator[Move]:
        """Draw on an event, and leave it to the core how: its terms may enter the goal by a square, say."""
        if goal.chance is None or goal.origin is not None:
            return
        found = list(self._alike(goal))
        for t in _curved_parts(goal.claim, goal.chance.samples):
            for side in (b.absolute(t), t, b.neg(t)):
                own = Goal(goal.scope, b.le(side, 0), goal.chance)
                for rule in (rule for rule in self._rules(own) if rule.likely):
                    found += self._of_rule(own, rule, False)
        for rule in (rule for rule in self._rules(goal) if rule.premise.has_random_variables):
            guesses = draws.from_moments(goal, rule)
            found += (own for guess in guesses for own in self._instances(goal, rule, guess))
        for instance, relation, conditions in (own for own in found if own[0].event):
            yield on_event(
                goal, instance, b.implies(b.conjunction(*conditions), relation) if conditions else relation
            )


def _curved_parts(claim: Term, samples: Sequence[Term]) -> list[Term]:
    """The sums and means in a relation that depend on the samples, and that it is not linear in."""
    linear = {sole(monomial) for monomial in quantities(difference(claim))}
    products = (t for t in subterms(claim) if t.op == "mul" and sum(not is_parametric(u) for u in t.args) > 1)
    curves = (t for t in subterms(claim) if t.op in ("pow", "exp", "log"))
    arguments = (u for t in (*curves, *products) for u in t.args)
    found = (
        u.args[0] if u.op == "abs" else u for u in arguments if not u.loose and not u.free.isdisjoint(samples)
    )
    return [
        u for u in dict.fromkeys(found) if u.op in ("add", "mean", "sup") and linear.isdisjoint(atoms(u))
    ][:2]


def inner_quantities(claim: Term) -> list[Term]:
    """Those that an inequality is not linear in."""
    linear = {sole(m) for m in quantities(difference(claim))} if is_relation(claim) else set()
    bounded = ("mean", "sup", "card", "total_variation", *COUNTS)
    return [t for t in atoms(claim) if t not in linear and t.op in bounded]


def _with_conditions(goal: Goal, rule: Rule, guess: Substitution) -> Substitution:
    """Settle what only a rule's conditions and hypotheses mention, from the goal's hypotheses."""
    known = [
        fact.claim for fact in hypotheses(goal.scope) if is_relation(fact.claim) and not is_scalar(fact.claim)
    ]
    for condition in (c for t in rule.conditions for c in conjuncts(t) if is_relation(c)):
        if not guess.is_settled(condition):
            options = (g for t in known for g in match_others(guess, difference(condition), difference(t)))
            guess = next((g for g in options if g.is_settled(condition)), guess)
    for sample in guess.drawn:
        if sample not in guess.values:
            guess = next((g for x in guess.random for g in pair_sample(guess, sample, x)), guess)
    return guess


def _at_blocks(guess: Substitution, t: Term) -> Term:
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
