"""Goals, the moves that reduce them, and the replay of a finished search in the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.normal import times
from radproof.kernel.polynomial import Poly, as_term, minus
from radproof.kernel.scope import combine
from radproof.prover.forms import difference, quantities, quotient
from radproof.prover.known import decided, holds, sign_of
from radproof.prover.outcome import Step
from radproof.prover.premise import Instance
from radproof.prover.settle import settle
from radproof.terms import Term, build as b, substitute


@dataclass(frozen=True)
class Chance:
    """A probability that is being bounded: `good` is to fail with probability at most `level`."""

    scope: Scope  # it fixes the samples
    samples: tuple[Term, ...]
    good: Term
    level: Term


@dataclass(frozen=True)
class Goal:
    """A claim to prove. Inside a `chance`, it may draw on events that are likely but not certain.

    While the moves only add bounds to an inequality, `origin` is that inequality as a goal.
    A `closing` goal stands for sharing out the chance's level, once its events are known.
    """

    scope: Scope
    claim: Term
    chance: Chance | None = None
    origin: Goal | None = field(default=None, compare=False)
    closing: bool = False

    def then(self, claim: Term, scope: Scope | None = None) -> Goal:
        return Goal(scope or self.scope, claim, self.chance)

    def leaving(self, residual: Poly, scope: Scope | None = None, strict: bool | None = None) -> Goal:
        """The goal that a residual is at most zero."""
        strict = self.claim.op == "lt" if strict is None else strict
        claim = (b.lt if strict else b.le)(as_term(residual), 0)
        return Goal(scope or self.scope, claim, self.chance, self.origin or self)


@dataclass(frozen=True)
class Move:
    """`build` proves a goal, calling `Replay.next` once for each of `goals`, in order.

    `check` is put off until the search comes to the move. `deferred` are claims on numbers that wait for
    an unknown or a share of the level. `values` gives the shares.
    """

    goals: tuple[Goal, ...]
    build: Callable[[Replay, Scope], Fact]
    cost: float = 0.0
    uses: tuple[Instance, ...] = ()
    check: Callable[[], bool] | None = None
    deferred: tuple[Goal, ...] = ()
    values: dict[Term, Term] = field(default_factory=dict)
    needs: Sequence[Term] = ()  # Where these fail, the claim must hold for plainer reasons.
    closes: Chance | None = None
    opens: Chance | None = None


@dataclass(frozen=True)
class Node:
    goals: tuple[Goal, ...]
    moves: tuple[Move, ...]
    cost: float
    is_weighed: bool = False  # Its cost has the search's doubts in it.

    @property
    def uses(self) -> list[Instance]:
        return [use for move in self.moves for use in move.uses]


class Replay:
    """Runs a finished search through the kernel, with values for its unknowns and shares."""

    def __init__(self, moves: Sequence[Move], constants: dict[Term, Term]) -> None:
        self.moves, self.constants = moves, constants
        self.values = {
            x: substitute(t, constants) for move in moves for x, t in move.values.items()
        } | constants
        self.position = 0
        self.steps: list[Step] = []

    def put(self, t: Term) -> Term:
        return substitute(t, self.values)

    def next(self, scope: Scope) -> Fact:
        self.position += 1
        return self.moves[self.position - 1].build(self, scope)

    def tell(self, kind: Any, reason: str, claim: Term | None = None, *terms: Term, **more: Any) -> None:
        self.steps.append(Step(kind, reason, claim and self.put(claim), tuple(map(self.put, terms)), **more))


Prove = Callable[[Replay, Scope], Fact]


def add_up(scope: Scope, claim: Term, parts: Sequence[tuple[Term, Fact]]) -> Fact:
    try:
        return combine(scope, claim, parts)
    except Refused:
        # The sum may need a hypothesis to simplify, as max(b - a, 0) does.
        return settle(scope, claim, *(fact for _, fact in parts))


def multipliers(goal: Goal, relation: Term) -> Iterator[tuple[Poly, Poly]]:
    """Each factor by which the relation cancels one of the goal's quantities, and the residual."""
    residual, p = difference(goal.claim), decided(goal.scope, difference(relation))
    own, seen = quantities(residual), []
    for monomial, c in quantities(p).items():
        if monomial not in own:
            continue
        way = sign_of(goal.scope, c)
        if not way or (relation.op != "eq" and sign_of(goal.scope, own[monomial]) not in (way, None)):
            continue
        factor = quotient(own[monomial], c)
        is_plain = not any(x.kind == "share" for x in as_term(factor).free) or goal.origin is None
        is_plain &= not any(x.kind == "unknown" for x in as_term(factor).free) or way > 0
        if is_plain and factor not in seen and (relation.op == "eq" or sign_of(goal.scope, factor) == 1):
            seen.append(factor)
            rest = minus(residual, times(factor, p))
            yield factor, minus(rest, times(quantities(rest).get(monomial, {}), {monomial: b.ONE.data}))


def bounded_by(
    goal: Goal,
    relation: Term,
    prove: Prove,
    cost: float,
    tell: Callable[[Replay, Term], None] | None = None,
    factor: Poly | None = None,
    conditions: tuple[Goal, ...] = (),
) -> Iterator[Move]:
    """Subtract a multiple of a relation from an inequality. `prove` gives the relation as a fact."""
    options = multipliers(goal, relation)
    if factor is not None:
        options = iter([(factor, minus(difference(goal.claim), times(factor, difference(relation))))])
    for times_by, residual in options:
        multiplier = as_term(times_by)
        spent = goal.claim.op == "lt" == relation.op and holds(goal.scope, b.lt(0, multiplier))

        def build(replay: Replay, scope: Scope, multiplier: Term = multiplier) -> Fact:
            fact = prove(replay, scope)
            if tell is not None:
                tell(replay, replay.put(multiplier))
            parts = [(replay.put(multiplier), fact), (b.ONE, replay.next(scope))]
            return add_up(scope, replay.put(goal.claim), parts)

        yield Move((*conditions, goal.leaving(residual, strict=False if spent else None)), build, cost)


def by_rule(
    goal: Goal, relation: Term, prove: Prove, cost: float, reason: str, **more: Any
) -> Iterator[Move]:
    """The same for an elementary rule, which the derivation names by its reason."""

    def tell(replay: Replay, multiplier: Term) -> None:
        replay.tell("rule", reason, relation, multiplier=multiplier)

    return bounded_by(goal, relation, prove, cost, tell if reason else None, **more)


def with_uses(moves: Iterator[Move], *uses: Instance) -> Iterator[Move]:
    return (replace(move, uses=uses, check=lambda: all(use.may_hold() for use in uses)) for move in moves)
