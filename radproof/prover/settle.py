"""Closing a goal that needs no premise, and the kernel's side conditions."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from radproof import scalar
from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.normal import normal
from radproof.kernel.scope import for_arithmetic, restate, restates
from radproof.prover import existence
from radproof.prover.core.laws import Law
from radproof.prover.core.proving import PLANS, Core
from radproof.prover.forms import atoms, is_existence, is_scalar
from radproof.prover.known import (
    FULL,
    NORMAL,
    QUICK,
    Known,
    arithmetic,
    around,
    declarations,
    follows,
    hypotheses,
    per_scope,
    plainly_known,
    remembered,
    split,
)
from radproof.prover.outcome import Step
from radproof.prover.ranges import span
from radproof.terms import Term, build as b

DEEPEST, DEEPEST_EXISTENCE = 6, 12  # side conditions of side conditions
MOST_TRIES = 60  # claims of existence, on the way to one


class Elementary:
    """The kernel's prover of side conditions. It has the laws, and no premise."""

    def __init__(self, laws: Sequence[Law] = ()) -> None:
        self.laws = laws
        self.open: list[Term] = []  # To take one of these as a lemma would be circular.
        self.existing: list[Term] = []
        self.failed: set[object] = set()
        self.tries = 0

    def prove(self, scope: Scope, claim: Term) -> Fact | None:
        if is_existence(claim):
            return self._exists(around(scope, claim), claim)
        if normal(claim) in self.open or len(self.open) > DEEPEST:
            return None
        self.open.append(normal(claim))
        try:
            # What holds further out is proved once, and not again under each assumption of the search.
            home = scope if is_scalar(claim) else _home(scope, claim)
            memory = vars(home).setdefault("side conditions", {})
            if home is not scope and claim not in memory and (found := _closed(home, claim, (), NORMAL, 1)):
                memory[claim] = found
            elif home is not scope and len(self.open) == 1:
                memory.setdefault(claim, None)
            plans = max(3 - len(self.open), 1) - is_scalar(claim)
            found = memory.get(claim) or _closed(scope, claim, (), FULL, plans)
            return found and found.fact
        finally:
            self.open.pop()

    def _exists(self, scope: Scope, claim: Term) -> Fact | None:
        """A failure is kept until more is known. One that a circle caused is kept only while that is open."""
        key, outer = normal(claim), self.open
        if stated := next((known for known in hypotheses(scope) if normal(known.claim) == key), None):
            return restate(scope, claim, [stated.prove()])
        memory = vars(scope).setdefault("existence", {})
        attempt = key, len(remembered(scope))
        if key in self.existing or len(self.existing) > DEEPEST_EXISTENCE or (scope, attempt) in self.failed:
            return None
        if key not in memory and attempt not in memory:
            self.tries = self.tries + 1 if self.existing else 0
            if self.tries > MOST_TRIES:
                return None
            self.existing.append(key)
            self.open = outer[:1] if len(self.existing) < 4 else outer
            try:
                fact = existence.prove(scope, claim, self.laws)
            finally:
                self.open = outer
                self.existing.pop()
            if fact or not self.existing:
                memory[key if fact else attempt] = fact
            self.failed = (
                self.failed | {(scope, attempt)}
                if self.existing and not fact
                else self.failed
                if self.existing
                else set()
            )
        return memory.get(key)  # type: ignore[no-any-return]

    def floor(self, scope: Scope, term: Term, moving: frozenset[Term]) -> Term | None:
        return span(scope, term, moving)[0]


def _home(scope: Scope, claim: Term) -> Scope:
    """The outermost scope that has the statement's hypotheses and the claim's variables."""
    inside = list(itertools.takewhile(lambda own: claim.free <= own.variables, scope.chain()))
    is_entered = any(own.entered for own in scope.chain())
    return next((own for own in inside if own.entered), inside[-1] if is_entered else scope)


def laws_in(scope: Scope) -> Sequence[Law]:
    return getattr(scope.setting.prover, "laws", ())


class Closed(NamedTuple):
    fact: Fact
    remarks: Sequence[Step] = ()


def _closed(
    scope: Scope, claim: Term, facts: Sequence[Fact], effort: scalar.Effort, plans: int
) -> Closed | None:
    with suppress(Refused):
        claim = scope.admit_claim(claim)
        if restates(claim, facts):
            return Closed(arithmetic(scope, claim, facts, QUICK))
        extra = [known for fact in facts for known in split(scope, fact)]
        known = [
            *plainly_known(scope, claim),
            *extra,
            *declarations(scope, (t for k in extra for t in atoms(k.claim))),
        ]
        is_all_scalar = is_scalar(claim) and all(is_scalar(k.claim) for k in (*hypotheses(scope), *extra))
        if follows(known, claim, tried := effort if is_scalar(claim) else QUICK):
            with suppress(Refused):
                return Closed(arithmetic(scope, claim, list(_at_hand(known)), tried))
        if not plans or is_all_scalar and not any(x.domain.op in ("maps", "classes") for x in claim.free):
            return None
        core = Core(laws_in(scope), PLANS[:plans], effort=effort, facts=facts)
        if fact := core.prove(scope, claim):
            return Closed(fact, core.remarks)
    return None


def _at_hand(known: Sequence[Known]) -> Iterator[Fact]:
    """A hypothesis can't be had while one of its own side conditions is being shown."""
    for own in known:
        with suppress(Refused):
            yield own.prove()


closed = per_scope(_closed)


def settle(scope: Scope, claim: Term, *facts: Fact, effort: scalar.Effort = FULL) -> Fact:
    """The claim as a fact, or `Refused`."""
    found = closed(scope, claim, facts, effort, 2)
    if found is None:
        raise Refused("{0} is not shown", claim, duty=claim, scope=scope)
    return found.fact


@per_scope
def context(scope: Scope, claim: Term) -> list[Term]:
    """What is known of a claim's quantities, as the scalar prover takes it."""
    known = [k.claim for k in plainly_known(scope, claim)]
    if not is_scalar(claim):
        known += Core(laws_in(scope)).context(scope, claim)
    return list(dict.fromkeys(map(for_arithmetic, known)))


def is_contradictory(scope: Scope) -> bool:
    """Whether the hypotheses are shown to exclude each other."""
    numbers = [for_arithmetic(k.claim) for k in hypotheses(scope) if is_scalar(k.claim)]
    if numbers and scalar.plausible(numbers, b.FALSE) and scalar.prove(numbers, b.FALSE, NORMAL):
        return True
    is_open = len(numbers) < len(hypotheses(scope))
    return is_open and Core(laws_in(scope), PLANS[:1], effort=QUICK).prove(scope, b.FALSE) is not None
