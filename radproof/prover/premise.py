"""A statement that a proof may use, and an instance of it as a fact."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from radproof.kernel import Fact, Refused, Scope, Theorem
from radproof.kernel.normal import normal
from radproof.kernel.theorem import instantiate
from radproof.language.statements import Statement
from radproof.prover.blocks import Joined
from radproof.prover.forms import (
    closed_parts,
    conjuncts,
)
from radproof.prover.known import restate
from radproof.prover.lemmas import elementary
from radproof.prover.outcome import Step
from radproof.terms import Sequent, Term, bind, build as b, substitute, var


@dataclass(eq=False)
class Premise:
    """A sequent that a proof may use. Its variables are renamed apart from any goal's."""

    sequent: Sequent
    theorem: Callable[[], Theorem | None]  # It is proved only once a proof turns out to need it.
    statement: Callable[[], Statement]
    named: bool = True  # the user asked for it, so the search tries it first
    law: str | None = None  # what a reader calls it, if it is one of the library's laws; "" if nothing

    def instantiated(self, scope: Scope, values: dict[Term, Term]) -> Fact:
        theorem = self.theorem()
        if theorem is None:
            raise Refused("it is not proved")
        return instantiate(scope, theorem, tuple((x, values[meta]) for x, meta in self.metas.items()))

    def remark(self, claim: Term) -> Step | None:
        if self.law is None:
            return Step("premise", "by {premise}", claim, premise=self.statement())
        return Step("rule", f"by {self.law}", claim) if self.law else None

    @cached_property
    def metas(self) -> dict[Term, Term]:
        renamed: dict[Term, Term] = {}
        for x in self.sequent.unfolded.variables:
            renamed[x] = var(x.name, substitute(x.domain, renamed), "meta", x.name)
        return renamed

    @cached_property
    def given(self) -> list[Term]:
        return [c for t in self.sequent.unfolded.given for c in conjuncts(substitute(t, self.metas))]

    @cached_property
    def counts(self) -> list[Term]:
        """The terms that it takes to be finite."""
        plain = self.sequent.unfolded
        return [
            substitute(u, self.metas)
            for t in (*plain.given, plain.claim)
            for op in ("card", "vc")
            for u in closed_parts(t, op)
        ]


@dataclass(frozen=True)
class Event:
    """An instance's event, over some of a chance's samples, for each value of `over` if that is given."""

    samples: tuple[Term, ...]
    good: Term
    failure: Term
    share: Term | None
    over: Term | None
    conditions: tuple[Term, ...]  # on the share

    @property
    def everywhere(self) -> Term:
        return self.good if self.over is None else bind("forall", self.over, self.good)

    @property
    def total_failure(self) -> Term:
        return self.failure if self.over is None else b.mul(b.card(self.over.domain), self.failure)


@dataclass(frozen=True, eq=False)
class Instance:
    """A premise at some values, or a hypothesis. Its `needs` on numbers fail only in an edge case."""

    premise: Premise | None
    values: dict[Term, Term]
    shown: Term
    needs: tuple[Term, ...] = ()
    event: Event | None = None
    blocks: Joined | None = None

    @cached_property
    def key(self) -> tuple[object, ...]:
        if self.event is not None:
            return self.premise, normal(self.event.good), normal(self.event.failure)
        return self.premise, *self.values.values()

    def fact(self, scope: Scope, put: Callable[[Term], Term]) -> Fact:
        """The premise's whole claim at these values."""
        try:
            if self.premise is None:
                return elementary(scope, put(self.shown))
            implication = self.premise.instantiated(scope, {x: put(t) for x, t in self.values.items()})
            given = [
                (self.blocks and self.blocks.hypothesis(scope, c))
                or scope.demand(c, "its hypothesis {0} is not shown", c)
                for c in conjuncts(implication.claim.args[0])
            ]
            fact = restate(scope, implication.claim.args[1], *given, implication)
            return self.blocks.converted(scope, fact, put) if self.blocks else fact
        except Refused as refusal:
            raise Inapplicable(self, refusal) from None


class Inapplicable(Refused):
    """An instance that the search hoped for does not meet its premise's hypotheses."""

    def __init__(self, instance: Instance, refusal: Refused) -> None:
        super().__init__(refusal.cause, *refusal.terms)
        self.instance = instance
