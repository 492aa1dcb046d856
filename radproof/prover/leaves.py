"""The goals that a search reaches: how far each is from closed, whether it may hold, and closing it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.evident import is_parametric
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import product_term
from radproof.prover import confidence, moves, settle
from radproof.prover.core.patterns import operations
from radproof.prover.core.proving import PLANS, Core
from radproof.prover.core.witnesses import is_deep
from radproof.prover.forms import (
    CONNECTED,
    atoms,
    chain_of,
    chance_form,
    difference,
    is_average,
    is_existence,
    is_relation,
    is_scalar,
    is_share,
    negated,
    quantities,
    size,
)
from radproof.prover.goals import Goal, Move, Node, Replay
from radproof.prover.known import FULL, NORMAL, holds, hypotheses
from radproof.prover.lemmas import conditions
from radproof.prover.premises.applying import Applier, inner_quantities
from radproof.prover.screening import fails_for_long_samples, looks_false
from radproof.prover.unknowns import Unknowns, bearing_on, cancelling, extremes, is_plausible
from radproof.terms import Term, build as b, opened, substitute

# What each costs, in steps of the search.
CORE, WIDE_CORE, FULL_EFFORT = 3, 20, 6
POINTS = 64  # at which a claim on numbers is tested
# How long each turn at closing a goal waits.
TURNS = (0.0, 1.5, 5.0)
LARGE = b.num(10**9)
Found = TypeVar("Found")


def distance(goal: Goal) -> float:
    """Roughly, how much there is left to do."""
    if goal.closing:
        return 0.0
    if goal.chance is None:
        return _length(goal.claim, None, None)
    return _length(goal.claim, goal.chance.samples, goal.chance.scope.variables)


def _length(claim: Term, samples: Sequence[Term] | None, outer: frozenset[Term] | None) -> float:
    """Inside a chance, `outer` has the variables that an event may mention."""
    if form := chance_form(claim):
        drawn, body = chain_of(form[0])
        event = body.args[0] if form[1] else negated(body.args[0])
        return 1.0 + _length(event, drawn, event.free)
    if claim.op == "not" and claim.args[0].op in CONNECTED:
        return _length(negated(claim.args[0]), samples, outer)
    if claim.op in ("forall", "implies"):
        return _length(opened(claim)[1] if claim.op == "forall" else claim.args[1], samples, outer)
    if claim.op in ("and", "or"):
        *others, longest = sorted(_length(part, samples, outer) for part in claim.args)
        return longest + 0.3 * sum(others)
    if not is_relation(claim):
        return 0.0 if is_existence(claim) else 3.0
    total = 0.0
    for monomial, c in quantities(difference(claim)).items():
        t = product_term(monomial)
        is_random = not t.free.isdisjoint(samples or ())
        # A share is still to be chosen, and may be small.
        sure = [value for m, value in c.items() if not any(is_share(u) for u, _ in m)]
        is_slack = all(value < 0 for value in sure or c.values()) and claim.op != "eq"
        is_settled = samples is not None and not is_random and "sup" not in operations(t)
        total += 0.8 * (any(u.op == "max" for u, _ in monomial) and not is_slack)
        total += 0.6 * (is_random and not t.free <= (outer or t.free))
        total += 0.4 * is_random if is_slack else 0.8 + size(t) / 50 + 0.3 * is_random - 0.4 * is_settled
    return total * (2 if claim.op == "eq" else 1)


class Leaves:
    def __init__(self, applier: Applier, unknowns: Unknowns) -> None:
        self.applier, self.allowed, self.unknowns = applier, unknowns, frozenset(unknowns)
        self.spent, self.full_efforts = 0.0, 1
        self._proved: dict[tuple[Scope, Term], settle.Closed | None] = {}
        self._seen: set[tuple[object, ...]] = set()

    def moves(self, goal: Goal) -> Iterator[Move]:
        """Close the goal by the core, now or once its shares and unknowns have values."""

        def build(replay: Replay, scope: Scope) -> Fact:
            claim = replay.put(goal.claim)
            if is_relation(claim) and not quantities(difference(claim)) and difference(claim):
                replay.tell("arithmetic", "by arithmetic", claim)
            found = self._closed(Goal(scope, claim), FULL) or self._by_premises(Goal(scope, claim))
            replay.steps += found.remarks if found else ()
            return found.fact if found else settle.settle(scope, claim)

        left = distance(goal) / 8 if is_relation(goal.claim) else 0.0
        is_stated = normal(goal.claim) in (normal(fact.claim) for fact in hypotheses(goal.scope))
        if any(map(is_share, goal.claim.free)) or self._is_open(goal):
            if goal.claim.op not in ("and", "forall") or is_scalar(goal.claim):
                yield Move((), build, left, check=partial(self.is_hopeful, goal, True), deferred=(goal,))
                is_sure = goal.chance is not None and goal.claim.free.isdisjoint(goal.chance.samples)
                failures = (b.le(self.applier.events[x].failure, 0) for x in goal.claim.free if is_share(x))
                wait = 4.0 if all(map(_is_plain, (goal.claim, *failures))) else 0.5 if is_sure else 2.5
                yield Move((), build, left + wait, check=partial(self._is_doubtful, goal), deferred=(goal,))
        elif is_stated or is_scalar(goal.claim):
            yield from _tries(Move((), build, left), partial(self._all_hold, [goal]))
        elif goal.claim.op not in ("and", "forall", "implies") or any(map(is_existence, goal.claim.args)):
            yield from _tries(Move((), build, left), partial(self._all_hold, [goal]))
            yield from [Move((), build, left + 2, check=partial(self._follows, goal))] * bool(goal.origin)

    def _closed(self, goal: Goal, effort: scalar.Effort, plans: int = 2) -> settle.Closed | None:
        key = goal.scope, goal.claim
        if self._proved.get(key) is None:
            self._proved[key] = settle.closed(*key, (), effort, plans)
        return self._proved[key]

    def _by_premises(self, goal: Goal) -> settle.Closed | None:
        """The core again, with the premises' bounds on what stands inside other functions."""
        core = Core(settle.laws_in(goal.scope), PLANS[1:2], partial(self.applier.lemmas, inner_only=True))
        fact = core.prove(goal.scope, goal.claim)
        self._proved[goal.scope, goal.claim] = settle.Closed(fact, core.remarks) if fact else None
        return self._proved[goal.scope, goal.claim]

    def _follows(self, goal: Goal) -> bool:
        if not inner_quantities(goal.claim) or self.is_false(goal):
            return False
        self.spent += WIDE_CORE
        return self._by_premises(goal) is not None

    def is_false(self, goal: Goal) -> bool:
        if is_scalar(goal.claim) or (self.unknowns and bearing_on(goal) - goal.claim.free):
            return self.is_beyond_arithmetic(goal)
        return looks_false(goal.scope, goal.claim)

    def is_beyond_arithmetic(self, goal: Goal) -> bool:
        assumed = bearing_on(goal) - goal.claim.free if self.unknowns else ()
        return not any(is_plausible(goal, values, tries=POINTS) for values in extremes(self.allowed, assumed))

    def _is_open(self, goal: Goal) -> bool:
        """Whether it waits for the unknowns."""
        is_assumed = bool(self.unknowns and bearing_on(goal)) and not holds(goal.scope, goal.claim)
        return is_assumed or not self.unknowns.isdisjoint(goal.claim.free)

    def is_unlikely(self, goal: Goal) -> bool:
        return _is_plain(goal.claim) and self.is_beyond_arithmetic(goal)

    def _holds(self, goal: Goal, turn: int) -> bool:
        plans = 2 if turn or is_scalar(goal.claim) else 1
        if (goal.scope, goal.claim, plans) not in self._seen and not is_scalar(goal.claim):
            self.spent += CORE if plans == 1 else WIDE_CORE
        self._seen.add((goal.scope, goal.claim, plans))
        if self._closed(goal, NORMAL, plans):
            return True
        # The scalar prover's full effort can take seconds to fail, so a search may ask for it only so often.
        if not turn or not self.full_efforts or (goal.scope, goal.claim) in self._seen:
            return False
        self._seen.add((goal.scope, goal.claim))
        if self.is_beyond_arithmetic(goal) or holds(goal.scope, negated(goal.claim)):
            return False
        self.spent += FULL_EFFORT
        found = self._closed(goal, FULL) is not None
        self.full_efforts -= not found
        return found

    def _is_doubtful(self, goal: Goal) -> bool:
        return self.is_hopeful(goal) and not self.is_hopeful(goal, True)

    def is_hopeful(self, goal: Goal, plainly: bool = False) -> bool:
        """Whether the goal might hold with the whole level for each event, and any unknowns."""
        events = [
            self.applier.events[x] for x in sorted(filter(is_share, goal.claim.free), key=lambda x: x.key)
        ]
        cases = iter([[goal.claim]])
        if goal.chance is not None and events:
            cases = confidence.at_best(goal.chance, events, goal, self.unknowns)
        return any(all(self._may_hold(goal.then(claim), plainly) for claim in claims) for claims in cases)

    def _may_hold(self, goal: Goal, plainly: bool = False) -> bool:
        """With `plainly`, by arithmetic on what is evident of its quantities."""
        is_false = self.is_beyond_arithmetic if plainly and is_relation(goal.claim) else self.is_false
        if self.unknowns.isdisjoint(goal.claim.free):
            return not is_false(goal)
        options = [substitute(goal.claim, dict.fromkeys(self.unknowns, value)) for value in (LARGE, b.ZERO)]
        if is_scalar(goal.claim) or not all(is_false(goal.then(option)) for option in options):
            return True
        values = {x: t for x in self.unknowns if (t := cancelling(goal.claim, x, self.allowed[x]))}
        claim = substitute(goal.claim, values)
        return plainly and self.unknowns.isdisjoint(claim.free) and not self.is_false(goal.then(claim))

    def closings(self, node: Node) -> Iterator[Move]:
        chance = node.goals[0].chance
        if chance is None:
            return
        inside = confidence.since(node.moves, chance)
        sharings = until_refused(
            confidence.sharings(chance, inside, self.unknowns, lambda goal: not self._may_hold(goal))
        )
        for k, (values, needs, goals) in enumerate(sharings):
            now = [g for g in goals if not self._is_open(g)]
            later = tuple(g for g in goals if g not in now)
            *others, total = goals
            build = partial(moves.settled, total.claim)
            move = Move((), build, k / 10, deferred=later, values=values, needs=needs, closes=chance)
            is_unlikely = any(map(self.is_unlikely, now))
            yield from _tries(replace(move, cost=move.cost + 2.5 * is_unlikely), partial(self._all_hold, now))
            if total in now and not needs and quantities(difference(total.claim)):
                # A variance, say, is left for the premises to bound.
                wait = 1.0 + 2.0 * self.is_unlikely(total)
                rest = partial(self._all_hold, [g for g in others if g in now], 0)
                yield replace(move, goals=(total,), build=Replay.next, cost=move.cost + wait, check=rest)

    def _all_hold(self, goals: Sequence[Goal], turn: int) -> bool:
        """Each turn tries harder. A goal that a model casts doubt on waits for the last."""
        left = [goal for goal in goals if not self._proved.get((goal.scope, goal.claim))]
        if any(map(self.is_false, left)):
            return False
        if turn < 2 and any(g.chance and fails_for_long_samples(g.scope, g.claim) for g in left):
            return False
        needs = (goal.then(c) for goal in left for c in conditions(goal.claim))
        if turn < 2 and not all(not self.is_false(need) and self._holds(need, 0) for need in needs):
            return False  # The kernel would try hard to show these.
        if turn == 1 and any(
            not is_scalar(g.claim) and looks_false(g.scope, g.claim, (), True) for g in left
        ):
            return False
        return all(
            self._holds(goal, turn) for goal in sorted(left, key=lambda goal: not is_scalar(goal.claim))
        )

    def deferred(self, node: Node) -> list[Goal]:
        """The claims that a finished node leaves to the unknowns."""
        goals = (goal for move in node.moves for goal in move.deferred)
        return [goal for goal in goals if not any(map(is_share, goal.claim.free))]

    def fails_at(self, node: Node, values: dict[Term, Term]) -> bool:
        """Whether a model fails one of those claims at these values."""
        goals = (g for g in self.deferred(node) if not is_scalar(g.claim) and bearing_on(g) <= g.claim.free)
        return any(looks_false(g.scope, substitute(g.claim, values)) for g in goals)


def _is_plain(claim: Term) -> bool:
    """Whether it relates numbers and a few plain means, so that what is evident of those should decide it."""
    own = [t for t in atoms(claim) if not is_parametric(t)]
    are_plain = all(t.op == "mean" and not is_average(t) and not is_deep(t.args[1]) for t in own)
    return is_relation(claim) and are_plain and len(own) <= 2


def _tries(move: Move, check: Callable[[int], bool]) -> Iterator[Move]:
    """The move once for each turn. Only the first turn that succeeds passes."""
    passed: list[int] = []

    def passes(turn: int) -> bool:
        passed.extend([turn] * (not passed and check(turn)))
        return passed == [turn]

    return (replace(move, cost=move.cost + wait, check=partial(passes, k)) for k, wait in enumerate(TURNS))


def until_refused(found: Iterator[Found]) -> Iterator[Found]:
    with suppress(Refused, Unsupported):
        yield from found
