"""A statement that a proof may use, and an instance of it as a fact."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from radproof.kernel import Fact, Refused, Scope, Theorem
from radproof.kernel.defined import inside
from radproof.kernel.normal import normal
from radproof.kernel.scope import is_trivial, restate as by_normal_forms
from radproof.kernel.theorem import instantiate
from radproof.language.statements import Statement
from radproof.prover.blocks import Joined
from radproof.prover.forms import (
    chain_of,
    chance_form,
    closed_parts,
    conjuncts,
    is_existence,
    topics,
    traits,
)
from radproof.prover.known import remember
from radproof.prover.lemmas import elementary
from radproof.prover.outcome import Step
from radproof.terms import Sequent, Term, bind, build as b, fresh, substitute, subterms, unfold, var

Prove = Callable[[Scope, Term], Fact]


def hypothesis(scope: Scope, claim: Term) -> Fact:
    return scope.demand(scope.admit(claim), "its hypothesis {0} is not shown", claim)


def in_order(scope: Scope, claim: Term, prove: Prove) -> list[Fact]:
    """Each part of a conjunction, in an order in which each is defined."""
    parts = claim.args if claim.op == "and" else (claim,)
    return [
        prove(scope, part)
        for part in sorted(parts, key=lambda part: not is_existence(part))
        if not is_trivial(part)
    ]


@dataclass(eq=False)
class Premise:
    """A sequent that a proof may use. Its variables are renamed apart from any goal's."""

    sequent: Sequent
    theorem: Callable[[], Theorem | None]  # It is proved only once a proof turns out to need it.
    statement: Callable[[], Statement]
    named: bool = True  # the user asked for it, so the search tries it first
    law: str | None = None  # what a reader calls it, if it is one of the library's laws; "" if nothing
    is_step: bool = False  # It is a step of another proof, so `auto` tries it only as it stands.

    def instantiated(self, scope: Scope, values: dict[Term, Term]) -> Fact:
        theorem = self.theorem()
        if theorem is None:
            raise Refused("it is not proved")
        return instantiate(scope, theorem, tuple((x, values[meta]) for x, meta in self.metas.items()))

    def applied(self, scope: Scope, values: dict[Term, Term], prove: Prove = hypothesis) -> Fact:
        """Its whole claim at these values. What that shows to exist is remembered."""
        implication = self.instantiated(scope, values)
        premise, claim = implication.claim.args
        fact = by_normal_forms(scope, claim, [*in_order(scope, premise, prove), implication])
        return remember(fact) if self.existing else fact

    def demands(self, values: dict[Term, Term]) -> list[Term]:
        """Its hypotheses at these values, and that each function keeps to its declared range."""
        claims = [unfold(substitute(t, values)) for t in self.given]
        for x, value in values.items():
            if x.domain.op == "maps" and x.domain.args[1].op in ("interval", "finite") and value.op == "lam":
                point, members = fresh(value.name, value.domain), substitute(x.domain.args[1], values)
                claims.append(bind("forall", point, unfold(inside(value.at(point), members))))
        return [claim for claim in claims if not is_trivial(claim)]

    def remark(self, claim: Term, values: dict[Term, Term]) -> Step | None:
        if self.law is None:
            own = tuple((x.name, t) for x, t in values.items() if x.kind == "meta")
            return Step("premise", "by {premise}", claim, premise=self.statement(), values=own)
        link = "since" if " is " in self.law else "by"
        return Step("rule", f"{link} {self.law}", claim) if self.law else None

    @cached_property
    def metas(self) -> dict[Term, Term]:
        renamed: dict[Term, Term] = {}
        for x in self.sequent.unfolded.variables:
            renamed[x] = var(x.name, substitute(x.domain, renamed), "meta", x.name)
        return renamed

    @cached_property
    def given(self) -> list[Term]:
        """Its hypotheses, but for those of existence, which are shown only once an instance is needed."""
        parts = (c for t in self.sequent.unfolded.given for c in conjuncts(substitute(t, self.metas)))
        return [c for c in parts if not is_existence(c) and not (c.op == "eq" and c.args[0] == c.args[1])]

    @cached_property
    def existing(self) -> list[Term]:
        """What it shows to exist."""
        guarded = self.sequent.guarded
        given = {normal(c) for t in guarded.given for c in conjuncts(t)}
        found = (c for c in conjuncts(guarded.claim) if is_existence(c) and normal(c) not in given)
        return [substitute(c, self.metas) for c in found]

    @cached_property
    def _written(self) -> tuple[Term, ...]:
        plain = self.sequent.unfolded
        return plain.claim, *(t for t in plain.given if not is_existence(t))

    @cached_property
    def traits(self) -> frozenset[str]:
        """Within its event, if it bounds a chance."""
        claim, *given = self._written
        forms = ((chance_form(part), part) for part in conjuncts(claim))
        inner = ((chain_of(form[0])[1].args[0], form[2]) if form else (part,) for form, part in forms)
        return traits(*given, *(t for own in inner for t in own))

    @cached_property
    def topics(self) -> frozenset[str]:
        """Those that each part of its claim has."""
        claim, *given = self._written
        return frozenset.intersection(*(topics(part, *given) for part in conjuncts(claim)))

    @cached_property
    def is_on_a_chance(self) -> bool:
        return all(map(chance_form, conjuncts(self._written[0])))

    @cached_property
    def needs_existence(self) -> bool:
        return any(is_existence(c) for t in self.sequent.unfolded.given for c in conjuncts(t))

    @cached_property
    def has_random_variables(self) -> bool:
        """Whether it has a law that need not be bounded, other than that of a declared sample."""
        sampled = {t.args[0] for t in subterms(self.sequent.unfolded.claim) if t.op == "power"}
        laws = (x for x in self.metas if x.domain.op == "laws" and x.domain.data)
        return any(x.domain.data == b.OWN or x not in sampled for x in laws)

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
        over, failure = self.over, self.failure
        if over is not None and over in failure.free:
            each = fresh(over.name, b.uniform(over.domain))
            failure = bind("mean", each, substitute(failure, {over: each}))
        return failure if over is None else b.mul(b.card(over.domain), failure)


@dataclass(frozen=True, eq=False)
class Instance:
    """A premise at some values, or a hypothesis. Its `needs` on numbers fail only in an edge case."""

    premise: Premise | None
    values: dict[Term, Term]
    shown: Term
    needs: tuple[Term, ...] = ()
    event: Event | None = None
    blocks: Joined | None = None
    prove: Prove = hypothesis  # how its hypotheses are shown
    may_hold: Callable[[], bool] = lambda: True  # whether no small model fails them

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

            def prove(inner: Scope, claim: Term) -> Fact:
                return (self.blocks and self.blocks.hypothesis(inner, claim)) or self.prove(inner, claim)

            fact = self.premise.applied(scope, {x: put(t) for x, t in self.values.items()}, prove)
            return self.blocks.converted(scope, fact, put) if self.blocks else fact
        except Refused as refusal:
            raise Inapplicable(self, refusal) from None


class Inapplicable(Refused):
    """An instance that the search hoped for does not meet its premise's hypotheses."""

    def __init__(self, instance: Instance, refusal: Refused) -> None:
        super().__init__(refusal.cause, *refusal.terms)
        self.instance = instance
