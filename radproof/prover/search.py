"""Best-first search over the moves. Its effort is counted in steps, so its outcome repeats."""

from __future__ import annotations

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.evident import is_parametric
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import as_term, minus, product_term
from radproof.prover import chaining, confidence, moves, settle
from radproof.prover.core.chains.proving import Chains
from radproof.prover.core.laws import Law
from radproof.prover.core.patterns import operations
from radproof.prover.core.proving import PLANS, Core
from radproof.prover.core.witnesses import is_deep
from radproof.prover.effort import is_spent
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
    negated,
    part,
    quantities,
    size,
)
from radproof.prover.goals import Goal, Move, Replay
from radproof.prover.known import FULL, NORMAL, holds, hypotheses
from radproof.prover.lemmas import conditions
from radproof.prover.premise import Instance, Premise
from radproof.prover.premises.applying import BACKWARD, FORWARD, REMOTE, Applier, inner_quantities, is_share
from radproof.prover.premises.rules import Rule
from radproof.prover.screening import fails_for_long_samples, is_atypical, looks_false
from radproof.prover.unknowns import Unknowns, bearing_on, cancelling, is_plausible
from radproof.terms import Term, build as b, opened, substitute, subterms

# What each costs, in steps of the search.
CORE, WIDE_CORE, FULL_EFFORT = 3, 20, 6
MOST_MOVES = 120
POINTS = 64  # at which a claim on numbers is tested
# How long each turn at closing a goal waits.
TURNS = (0.0, 1.5, 5.0)
NEXT_TURN = 0.06  # And each further few premises.
# So that no branch takes all: until a goal is closed, each move waits this times the root of its effort.
TOLL = 0.1
LARGE = b.num(10**9)
STRONG = b.num(1000), b.div(1, 1000)  # At one of these, an unknown in a hypothesis asks much.
Found = TypeVar("Found")


@dataclass(frozen=True)
class Node:
    goals: tuple[Goal, ...]
    moves: tuple[Move, ...]
    cost: float
    is_weighed: bool = False  # Its cost has the search's doubts in it.

    @property
    def uses(self) -> list[Instance]:
        return [use for move in self.moves for use in move.uses]


def _distance(goal: Goal) -> float:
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


class Search:
    """Yields each list of moves that reduces a goal to deferred claims, most promising first."""

    def __init__(
        self,
        root: Goal,
        premises: Sequence[Premise],
        unknowns: Unknowns,
        steps: int,
        laws: Sequence[Law] = (),
    ) -> None:
        self.chains = partial(chaining.moves, Chains([*laws, *settle.laws_in(root.scope)], looks_false))
        self.allowed = unknowns
        self.root, self.unknowns, self.steps = root, frozenset(unknowns), steps
        self.applier = Applier(root, premises)
        self.banned: set[object] = set()
        self.near: list[tuple[float, Node]] = []
        self.spent = 0.0
        self.full_efforts = 1
        self.largest = 400 + 6 * size(root.claim)
        self._queue: list[tuple[float, int, Node, Callable[[], Iterator[Move]] | None, float]] = []
        self._drain: defaultdict[int, float] = defaultdict(float)  # the effort spent below each move
        self._order = itertools.count()
        self._leaves_closed: dict[tuple[Scope, Term], settle.Closed | None] = {}
        self._seen: set[tuple[object, ...]] = set()
        self._reached: set[object] = set()
        self._spare: list[tuple[object, Node]] = []  # other ways to goals that were reached already
        self._moves: dict[tuple[object, ...], list[Move]] = {}
        self._push(_distance(root), Node((root,), (), 0.0))

    def until(self, effort: float) -> Iterator[Node]:
        is_guessing = not all(premise.named for premise in self.applier.premises)
        while self._queue and self.effort < min(effort, self.steps) and not is_spent(self.root.scope):
            priority, _, node, later, paid = heapq.heappop(self._queue)
            if self._is_banned(node):
                continue
            unfinished = itertools.takewhile(lambda move: move.goals, reversed(node.moves))
            drained = list(map(id, unfinished)) if is_guessing else []
            toll = TOLL * sum(math.sqrt(self._drain[move]) for move in drained)
            if toll > paid + TOLL:
                heapq.heappush(self._queue, (priority + toll - paid, next(self._order), node, later, toll))
                continue
            before, priority = self.effort, priority - paid
            if later is not None:
                self._extend(node, later, priority)
            elif node.moves and (check := node.moves[-1].check) and not self._passes(check):
                pass
            elif node.goals and not node.is_weighed and (doubts := self._doubts(node)):
                self._push(priority + doubts, replace(node, cost=node.cost + doubts, is_weighed=True))
            elif node.goals:
                self._expand(node, priority)
            else:
                yield node
            for move in drained:
                self._drain[move] += self.effort - before

    @property
    def effort(self) -> float:
        return self.spent + self.applier.work / 5

    def ban(self, failed: object) -> None:
        """Give up a premise or an instance. What it led to may still be reached in another way."""
        self.banned.add(failed)
        spare, self._spare, self._reached = self._spare, [], set()
        for key, node in spare:
            with suppress(Refused, Unsupported):
                if not self._is_banned(node):
                    self._reach(key, node)

    def _is_banned(self, node: Node) -> bool:
        return any(use.key in self.banned or use.premise in self.banned for use in node.uses)

    def drop(self, premise: Premise) -> None:
        self.ban(premise)
        self.applier.premises = [other for other in self.applier.premises if other is not premise]

    def _passes(self, check: Callable[[], bool]) -> bool:
        self.spent += 0.2
        with suppress(Refused, Unsupported):
            return check()
        return False

    def _push(self, priority: float, node: Node, later: Callable[[], Iterator[Move]] | None = None) -> None:
        heapq.heappush(self._queue, (priority, next(self._order), node, later, 0.0))

    def _extend(self, node: Node, make: Callable[[], Iterator[Move]], priority: float) -> None:
        used = {use.key for use in node.uses}
        premises = {use.premise for use in node.uses}
        for move in make():
            cost = move.cost
            for use in move.uses:
                # A premise that the user named is there to be used, and an event once paid for is free.
                fresh_name = use.premise is not None and use.premise.named and use.premise not in premises
                cost += (
                    -0.5
                    if fresh_name or (use.event and use.key in used)
                    else 0.3 - 0.2 * bool(use.event and use.premise in premises)
                )
            # Once a goal is closed, what it cost no longer counts against the goals that wait.
            spent = node.cost + cost if move.goals else min(node.cost, 0.0)
            child = Node((*move.goals, *node.goals[1:]), (*node.moves, move), spent)
            if any(size(goal.claim) > self.largest for goal in move.goals) or len(child.moves) > MOST_MOVES:
                continue
            with suppress(Refused, Unsupported):
                key = self._key(child)
                if not move.goals and (move.check is not None or not child.goals):
                    self._push(priority + cost, child)
                else:
                    self._reach(key, child, again=cost < -1)

    def _reach(self, key: object, node: Node, again: bool = False) -> None:
        if key in self._reached and not again:
            self._spare.append((key, node))
            return
        self._reached.add(key)
        first, *waiting = map(_distance, node.goals)
        self._push(node.cost + first + 0.3 * sum(waiting), node)

    def _doubts(self, node: Node) -> float:
        goal, uses = node.goals[0], node.moves[-1].uses if node.moves else ()
        with suppress(Refused, Unsupported):
            if goal.chance and goal.origin and is_atypical(goal.scope, goal.claim, goal.chance.samples):
                return 4.0
            if any(use.event and _is_guessed(use) for use in uses):
                return self._doubts_on_events(node)
        return 0.0

    def _doubts_on_events(self, node: Node) -> float:
        """A cost for an event that gives what another did."""
        goal = next((goal for goal in node.goals if goal.chance and goal.origin), None)
        if goal is None or goal.chance is None or not self.unknowns.isdisjoint(goal.chance.level.free):
            return 0.0
        events = [use.event for use in node.uses if use.event and use.event.share]
        values = {e.share: confidence.at_level(goal.chance.scope, e, goal.chance.level) for e in events}
        claim = substitute(goal.claim, {x: t for x, t in values.items() if x and t})
        unsolved = tuple(normal(e.failure) for e in events if values[e.share] is None)
        key = normal(claim), unsolved, tuple(use.key for use in node.uses[:-1]), len(node.goals)
        is_repeat = key in self._seen
        self._seen.add(key)
        is_open = None in values.values() or not self.unknowns.isdisjoint(claim.free)
        if is_repeat or is_open or not is_relation(claim):
            is_quantile = all(t.op != "exp" for t in subterms(goal.chance.level))
            return 2.0 * is_repeat + (bool(unsolved) and is_quantile)
        if claim.free.isdisjoint(goal.chance.samples) and "sup" not in operations(claim):
            return 2.0 * (self._is_false(goal.then(claim)) or self._is_unlikely(goal.then(claim)))
        # What a further premise could bound is left out.
        rest = minus(difference(claim), part(difference(claim), lambda t: t.op in ("mean", "sup")))
        return 2.0 * self._is_beyond_arithmetic(goal.then(b.le(as_term(rest), 0)))

    def _key(self, node: Node) -> tuple[object, ...]:
        goals = tuple(
            (
                normal(g.claim) if g.origin else g.claim,
                sum(outer.assumption is not None for outer in g.scope.chain()),
                g.chance,
                g.closing,
            )
            for g in node.goals
        )
        chosen = node.goals[0].scope if node.moves[-1].goals and _only_fixes(node) else None
        waiting = tuple(leaf.claim for move in node.moves for leaf in move.deferred)
        return goals, chosen, waiting, frozenset(use.key for use in node.uses if use.event)

    def _remembered(self, goal: Goal, make: Callable[[Goal], Iterator[Move]]) -> Iterator[Move]:
        key = (goal, make)
        if key not in self._moves:
            self._moves[key] = []
            self.spent += 0.2 + size(goal.claim) / 200
            with suppress(Refused, Unsupported):
                self._moves[key].extend(make(goal))
        return iter(self._moves[key])

    def _expand(self, node: Node, priority: float) -> None:
        goal = node.goals[0]

        def add(make: Callable[[Goal], Iterator[Move]], delay: float = 0.0) -> None:
            self._push(
                priority + delay, replace(node, cost=node.cost + delay), partial(self._remembered, goal, make)
            )

        if goal.closing:
            self._push(priority, node, partial(self._closings, node))
            return
        if (
            goal.origin is not None
            and node.uses
            and is_relation(goal.claim)
            and _has_moved(goal, goal.origin)
        ):
            named = {use.premise for use in node.uses if use.premise and use.premise.named}
            self.near.append((2 * _distance(goal) + len(node.moves) / 4 - len(named), node))
        said = (goal.claim, *(known.claim for known in hypotheses(goal.scope)))
        is_settled = goal.chance is None or all(t.free.isdisjoint(goal.chance.samples) for t in said)
        if node.moves and is_settled and not self._passes(partial(self._is_hopeful, goal)):
            return
        if forced := list(self._remembered(goal, moves.forced)):
            self._extend(node, partial(iter, forced), priority)
            return
        has_premises = bool(self.applier.premises)
        is_inequality = goal.claim.op in ("le", "lt")
        is_chance = goal.chance is None and is_inequality and chance_form(goal.claim) is not None
        # While a premise that was named is unused, or a random term is left, plain moves are unlikely to do.
        used = {use.premise for use in node.uses}
        is_early = any(premise.named and premise not in used for premise in self.applier.premises)
        linear = (
            as_term(part(difference(goal.claim), lambda t: t.op in ("mean", "sup")))
            if is_inequality
            else b.ONE
        )
        is_early |= (
            goal.chance is not None and not linear.free.isdisjoint(goal.chance.samples) and has_premises
        )
        wait = 1.5 * (is_early and is_inequality and bool(quantities(difference(goal.claim))))
        is_drawn_on = bool(node.moves and node.moves[-1].uses and goal.origin is None)
        if is_drawn_on:
            wait = -2.0  # An event has just been assumed for the core's sake.
        is_as_asked = is_chance and (not node.moves or confidence.is_fixed_level(goal, goal.claim.args[1]))
        if not (has_premises and is_as_asked):  # The core has had its turn at that.
            add(self._leaves, wait + is_chance)
        if not is_inequality:
            add(moves.logic, -0.01)
            return
        if goal.origin is not None and node.uses and is_scalar(goal.claim) and not self.unknowns:
            self._patience(node)
        if is_drawn_on and any(map(_is_guessed, node.moves[-1].uses)):
            add(self.applier.curved_moves, 2.0)
            return  # Any other move could have come first.
        add(self.chains, 2.0 * is_chance)
        if goal.chance is None:
            add(self._chances, 0.0 if has_premises else 0.5)
        if has_premises or goal.chance is not None:
            add(moves.anticipated, -0.01)
            add(moves.surrogates, -0.01)
            add(moves.lifts)
            add(self.applier.evident_moves, 2.0 * is_chance)
            for way, delay in ((FORWARD, 0.0), (BACKWARD, 1.0), (REMOTE, 3.0)):
                later = replace(node, cost=node.cost + delay + 2.0 * is_chance)
                due, turns = priority + later.cost - node.cost, self.applier.turns(goal, way)
                self._push(due, later, partial(self._in_turns, later, due, way, turns))
            add(self.applier.curved_moves, 0.3 + 2.7 * is_chance)
        if is_chance and has_premises:
            add(moves.others, 6.0)
        else:
            add(moves.lossless, 0.1)
            add(moves.others, 0.1 + max(wait, 0) / 2)

    def _in_turns(self, node: Node, due: float, way: int, turns: Iterator[Sequence[Rule]]) -> Iterator[Move]:
        """Some premises' moves. Where those lead on, the other premises are never fitted."""
        self.spent += 0.1
        if rules := next(_until_refused(turns), None):
            self._push(due + NEXT_TURN, node, partial(self._in_turns, node, due + NEXT_TURN, way, turns))
        return _until_refused(self.applier.moves(node.goals[0], rules or (), way))

    def _patience(self, node: Node) -> None:
        """Once the premises named have led to numbers alone, the proof that was meant has been found."""
        named = {premise for premise in self.applier.premises if premise.named}
        if named and len(node.goals) <= 2:
            unused = len(named - {use.premise for use in node.uses})
            self.steps = min(self.steps, int((2 + unused) * self.effort) + 60)

    def _chances(self, goal: Goal) -> Iterator[Move]:
        return confidence.moves(goal, self.unknowns)

    def _leaves(self, goal: Goal) -> Iterator[Move]:
        """Close the goal by the core, now or once its shares and unknowns have values."""

        def build(replay: Replay, scope: Scope) -> Fact:
            claim = replay.put(goal.claim)
            if is_relation(claim) and not quantities(difference(claim)) and difference(claim):
                replay.tell("arithmetic", "by arithmetic", claim)
            found = self._closed(Goal(scope, claim), FULL) or self._by_premises(Goal(scope, claim))
            replay.steps += found.remarks if found else ()
            return found.fact if found else settle.settle(scope, claim)

        left = _distance(goal) / 8 if is_relation(goal.claim) else 0.0
        is_stated = normal(goal.claim) in (normal(fact.claim) for fact in hypotheses(goal.scope))
        if any(map(is_share, goal.claim.free)) or self._is_open(goal):
            if goal.claim.op not in ("and", "forall") or is_scalar(goal.claim):
                yield Move((), build, left, check=partial(self._is_hopeful, goal, True), deferred=(goal,))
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
        if self._leaves_closed.get(key) is None:
            self._leaves_closed[key] = settle.closed(*key, (), effort, plans)
        return self._leaves_closed[key]

    def _by_premises(self, goal: Goal) -> settle.Closed | None:
        """The core again, with the premises' bounds on what stands inside other functions."""
        core = Core(settle.laws_in(goal.scope), PLANS[1:2], partial(self.applier.lemmas, inner_only=True))
        fact = core.prove(goal.scope, goal.claim)
        self._leaves_closed[goal.scope, goal.claim] = settle.Closed(fact, core.remarks) if fact else None
        return self._leaves_closed[goal.scope, goal.claim]

    def _follows(self, goal: Goal) -> bool:
        if not inner_quantities(goal.claim) or self._is_false(goal):
            return False
        self.spent += WIDE_CORE
        return self._by_premises(goal) is not None

    def _is_false(self, goal: Goal) -> bool:
        if is_scalar(goal.claim) or (self.unknowns and bearing_on(goal) - goal.claim.free):
            return self._is_beyond_arithmetic(goal)
        return looks_false(goal.scope, goal.claim)

    def _is_beyond_arithmetic(self, goal: Goal) -> bool:
        assumed = bearing_on(goal) - goal.claim.free if self.unknowns else ()
        options = [dict.fromkeys(assumed, value) for value in STRONG[: 2 if assumed else 1]]
        return not any(is_plausible(goal, values, tries=POINTS) for values in options)

    def _is_open(self, goal: Goal) -> bool:
        """Whether it waits for the unknowns."""
        is_assumed = bool(self.unknowns and bearing_on(goal)) and not holds(goal.scope, goal.claim)
        return is_assumed or not self.unknowns.isdisjoint(goal.claim.free)

    def _is_unlikely(self, goal: Goal) -> bool:
        return _is_plain(goal.claim) and self._is_beyond_arithmetic(goal)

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
        if self._is_beyond_arithmetic(goal) or holds(goal.scope, negated(goal.claim)):
            return False
        self.spent += FULL_EFFORT
        found = self._closed(goal, FULL) is not None
        self.full_efforts -= not found
        return found

    def _is_doubtful(self, goal: Goal) -> bool:
        return self._is_hopeful(goal) and not self._is_hopeful(goal, True)

    def _is_hopeful(self, goal: Goal, plainly: bool = False) -> bool:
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
        is_false = self._is_beyond_arithmetic if plainly and is_relation(goal.claim) else self._is_false
        if self.unknowns.isdisjoint(goal.claim.free):
            return not is_false(goal)
        options = [substitute(goal.claim, dict.fromkeys(self.unknowns, value)) for value in (LARGE, b.ZERO)]
        if is_scalar(goal.claim) or not all(is_false(goal.then(option)) for option in options):
            return True
        values = {x: t for x in self.unknowns if (t := cancelling(goal.claim, x, self.allowed[x]))}
        claim = substitute(goal.claim, values)
        return plainly and self.unknowns.isdisjoint(claim.free) and not self._is_false(goal.then(claim))

    def _closings(self, node: Node) -> Iterator[Move]:
        chance = node.goals[0].chance
        if chance is None:
            return
        inside = confidence.since(node.moves, chance)
        sharings = _until_refused(
            confidence.sharings(chance, inside, self.unknowns, lambda goal: not self._may_hold(goal))
        )
        for k, (values, needs, goals) in enumerate(sharings):
            now = [g for g in goals if not self._is_open(g)]
            later = tuple(g for g in goals if g not in now)
            *others, total = goals
            build = partial(moves.settled, total.claim)
            move = Move((), build, k / 10, deferred=later, values=values, needs=needs, closes=chance)
            is_unlikely = any(map(self._is_unlikely, now))
            yield from _tries(replace(move, cost=move.cost + 2.5 * is_unlikely), partial(self._all_hold, now))
            if total in now and not needs and quantities(difference(total.claim)):
                # A variance, say, is left for the premises to bound.
                wait = 1.0 + 2.0 * self._is_unlikely(total)
                rest = partial(self._all_hold, [g for g in others if g in now], 0)
                yield replace(move, goals=(total,), build=Replay.next, cost=move.cost + wait, check=rest)

    def _all_hold(self, goals: Sequence[Goal], turn: int) -> bool:
        """Each turn tries harder. A goal that a model casts doubt on waits for the last."""
        left = [goal for goal in goals if not self._leaves_closed.get((goal.scope, goal.claim))]
        if any(map(self._is_false, left)):
            return False
        if turn < 2 and any(g.chance and fails_for_long_samples(g.scope, g.claim) for g in left):
            return False
        needs = (goal.then(c) for goal in left for c in conditions(goal.claim))
        if turn < 2 and not all(not self._is_false(need) and self._holds(need, 0) for need in needs):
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


def _is_guessed(use: Instance) -> bool:
    return use.premise is not None and not use.premise.named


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


def _until_refused(found: Iterator[Found]) -> Iterator[Found]:
    with suppress(Refused, Unsupported):
        yield from found


def _has_moved(goal: Goal, origin: Goal) -> bool:
    """Whether all that the first inequality wanted bounded has been replaced, by what is on neither side."""
    own = difference(goal.claim)
    return all(
        own.get(monomial, 0) <= 0
        for monomial, c in difference(origin.claim).items()
        if c > 0 and quantities({monomial: c})
    )


def _only_fixes(node: Node) -> bool:
    """Whether the last move brought in a member and left the claim as it was."""
    return len(node.moves) < 2 or any(g.claim == node.goals[0].claim for g in node.moves[-2].goals)
