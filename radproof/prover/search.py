"""Best-first search over the moves. Its effort is counted in steps, so its outcome repeats."""

from __future__ import annotations

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from radproof.kernel import Refused
from radproof.kernel.means import Unsupported
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import as_term, minus
from radproof.prover import chaining, confidence, moves, settle
from radproof.prover.core.chains.proving import Chains
from radproof.prover.core.laws import Law
from radproof.prover.core.patterns import operations
from radproof.prover.effort import is_spent
from radproof.prover.forms import (
    chance_form,
    difference,
    is_relation,
    is_scalar,
    part,
    quantities,
    size,
)
from radproof.prover.goals import Goal, Move, Node
from radproof.prover.known import hypotheses
from radproof.prover.leaves import Leaves, distance, until_refused
from radproof.prover.premise import Instance, Premise
from radproof.prover.premises.applying import BACKWARD, FORWARD, REMOTE, Applier
from radproof.prover.premises.rules import Rule
from radproof.prover.screening import is_atypical, looks_false
from radproof.prover.unknowns import Unknowns, extremes
from radproof.terms import Term, build as b, substitute, subterms

MOST_MOVES = 120
NEXT_TURN = 0.06  # how long each further few premises wait
# So that no branch takes all: until a goal is closed, each move waits this times the root of its effort.
TOLL = 0.1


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
        self.root, self.unknowns, self.steps = root, frozenset(unknowns), steps
        self.applier = Applier(root, premises)
        self.banned: set[object] = set()
        self.near: list[tuple[float, Node]] = []
        self.spent = 0.0
        self.leaves = Leaves(self.applier, unknowns)
        self.largest = 400 + 6 * size(root.claim)
        self._queue: list[tuple[float, int, Node, Callable[[], Iterator[Move]] | None, float]] = []
        self._drain: defaultdict[int, float] = defaultdict(float)  # the effort spent below each move
        self._order = itertools.count()
        self._seen: set[tuple[object, ...]] = set()
        self._reached: set[object] = set()
        self._spare: list[tuple[object, Node]] = []  # other ways to goals that were reached already
        self._moves: dict[tuple[object, ...], list[Move]] = {}
        self._push(distance(root), Node((root,), (), 0.0))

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
        return self.spent + self.leaves.spent + self.applier.work / 5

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
        first, *waiting = map(distance, node.goals)
        self._push(node.cost + first + 0.3 * sum(waiting), node)

    def _doubts(self, node: Node) -> float:
        goal, uses = node.goals[0], node.moves[-1].uses if node.moves else ()
        with suppress(Refused, Unsupported):
            if goal.chance and goal.origin:
                view, options = (goal.scope, goal.claim), extremes(self.leaves.allowed, self.unknowns)
                if all(is_atypical(*view, goal.chance.samples, *own.items()) for own in options):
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
        if is_repeat or None in values.values() or not is_relation(claim):
            is_quantile = all(t.op != "exp" for t in subterms(goal.chance.level))
            return 2.0 * is_repeat + (bool(unsolved) and is_quantile)
        options = (substitute(claim, values) for values in extremes(self.leaves.allowed, claim.free))
        return 2.0 * all(self._falls_short(goal.then(own), goal.chance.samples) for own in options)

    def _falls_short(self, goal: Goal, samples: Sequence[Term]) -> bool:
        claim = goal.claim
        if claim.free.isdisjoint(samples) and "sup" not in operations(claim):
            return self.leaves.is_false(goal) or self.leaves.is_unlikely(goal)
        # What a further premise could bound is left out.
        rest = minus(difference(claim), part(difference(claim), lambda t: t.op in ("mean", "sup")))
        return self.leaves.is_beyond_arithmetic(goal.then(b.le(as_term(rest), 0)))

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
            self._push(priority, node, partial(self.leaves.closings, node))
            return
        if (
            goal.origin is not None
            and node.uses
            and is_relation(goal.claim)
            and _has_moved(goal, goal.origin)
        ):
            named = {use.premise for use in node.uses if use.premise and use.premise.named}
            self.near.append((2 * distance(goal) + len(node.moves) / 4 - len(named), node))
        said = (goal.claim, *(known.claim for known in hypotheses(goal.scope)))
        is_settled = goal.chance is None or all(t.free.isdisjoint(goal.chance.samples) for t in said)
        if node.moves and is_settled and not self._passes(partial(self.leaves.is_hopeful, goal)):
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
            add(self.leaves.moves, wait + is_chance)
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
            add(moves.lifts, 3.0 * is_chance)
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
        if rules := next(until_refused(turns), None):
            self._push(due + NEXT_TURN, node, partial(self._in_turns, node, due + NEXT_TURN, way, turns))
        return until_refused(self.applier.moves(node.goals[0], rules or (), way))

    def _patience(self, node: Node) -> None:
        """Once the premises named have led to numbers alone, the proof that was meant has been found."""
        named = {premise for premise in self.applier.premises if premise.named}
        if named and len(node.goals) <= 2:
            unused = len(named - {use.premise for use in node.uses})
            self.steps = min(self.steps, int((2 + unused) * self.effort) + 60)

    def _chances(self, goal: Goal) -> Iterator[Move]:
        return confidence.moves(goal, self.unknowns)


def _is_guessed(use: Instance) -> bool:
    return use.premise is not None and not use.premise.named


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
