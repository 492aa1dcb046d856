"""A premise as patterns to match, and an instance of it as a fact."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from radproof.kernel import Fact, Refused, Scope
from radproof.kernel.evident import is_parametric
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import Monomial, Poly, as_term, product_term
from radproof.kernel.theorem import instantiate
from radproof.language.statements import Statement
from radproof.tactics.algebra import (
    chance_form,
    closed_parts,
    conjuncts,
    excess,
    is_expectation,
    is_relation,
    mentioning,
    negated,
    quantities,
    sides,
)
from radproof.tactics.blocks import Joined
from radproof.tactics.known import restate
from radproof.tactics.standard import elementary
from radproof.terms import Sequent, Term, bind, build as b, is_sample, substitute, subterms, unfold, var


def is_meta(x: Term) -> bool:
    return x.kind == "meta"


def open_pattern(t: Term, *beside: Term) -> tuple[Term, Term]:
    """Open a binder of a pattern with a variable that no goal has."""
    taken = {x.data for x in t.free.union(*(u.free for u in beside))}
    label = next(own for k in itertools.count() if ("meta", own := f"bound {k}") not in taken)
    x = var(t.name, t.domain, "meta", label)
    return x, t.at(x)


@dataclass(frozen=True)
class Likely:
    """An event of a premise. `good` fails with probability at most `failure`, over the `samples`."""

    samples: tuple[Term, ...]
    good: Term
    failure: Term
    parameter: Term | None  # the delta or epsilon that trades the one against the other


class Key(NamedTuple):
    monomial: Monomial
    way: int
    marks: frozenset[str]
    is_backward: bool


@lru_cache(maxsize=1 << 12)
def marks(term: Term) -> frozenset[str]:
    """The operations in a term that no instantiation removes. A goal must have all of a key's."""
    found = {"signs" if t == b.SIGN else t.op for t in subterms(term)}
    return frozenset(found & _MARKS)


def topics(*terms: Term) -> frozenset[str]:
    """The special quantities in these terms. A bound in one that a goal never mentions is seldom of use."""
    return frozenset(_TOPICS[mark] for term in terms for mark in marks(term) if mark in _TOPICS)


_TOPICS = {"card": "counts", "growth": "counts", "vc": "counts", "dot": "vectors", "norm": "vectors"}
_TOPICS |= {"gaussian": "Gaussians", "covering": "covers", "kl": "divergences"}
_MARKS = {"signs", "gaussian", "power", "sup", "max", "exp", "log", "ite", "dot", "norm"}
_MARKS |= {"card", "growth", "vc", "covering", "kl", "sensitivity"}


@dataclass(frozen=True)
class Rule:
    """A relation that a premise gives, surely or on an event, for `members` that meet `conditions`."""

    premise: Premise
    shown: Term
    relation: Term
    members: tuple[Term, ...]
    conditions: tuple[Term, ...]
    likely: Likely | None

    @cached_property
    def pattern(self) -> Poly:
        return excess(self.relation)

    @cached_property
    def topics(self) -> frozenset[str]:
        return topics(self.relation, *self.premise.given)

    @cached_property
    def is_for_each_sample(self) -> bool:
        """Whether it has a free sample, and draws from no declared law."""
        means = (t for t in subterms(self.relation) if t.op == "mean")
        drawn = self.likely.samples if self.likely else ()
        laws = [t.domain for t in means] + [x.domain for x in drawn]
        free = any(is_sample(x) and x not in drawn for x in self.relation.free)
        return free and not any(x.domain.op == "laws" for law in laws for x in law.free)

    @cached_property
    def keys(self) -> list[Key]:
        """The products to look for in a goal: those that the rule gets rid of."""
        signed = [(m, 1 if next(iter(c.values())) > 0 else -1) for m, c in quantities(self.pattern).items()]
        if self.likely is not None:
            samples = self.likely.samples
            signed = [key for key in signed if not product_term(key[0]).free.isdisjoint(samples)] or signed
        # A function under a plain mean may take either sign, so that such a key serves in both directions.
        forward = {
            m for m, way in signed if way > 0 or self.relation.op == "eq" or not marks(product_term(m))
        }
        return [Key(m, way, marks(product_term(m)), bool(forward) and m not in forward) for m, way in signed]


@dataclass(eq=False)
class Premise:
    """A sequent that a proof may use. Its variables are renamed apart from any goal's."""

    sequent: Sequent
    statement: Statement | None = None
    named: bool = True  # the user asked for it, so the search tries it first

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

    @cached_property
    def rules(self) -> list[Rule]:
        return list(self._rules(substitute(self.sequent.claim, self.metas), (), (), None))

    def _rules(
        self, claim: Term, members: tuple[Term, ...], conditions: tuple[Term, ...], likely: Likely | None
    ) -> Iterator[Rule]:
        for c in conjuncts(claim):
            if c.op == "forall":
                x, body = open_pattern(c)
                yield from (
                    replace(rule, shown=c) for rule in self._rules(body, (*members, x), conditions, likely)
                )
            elif c.op == "implies":
                yield from self._rules(c.args[1], members, (*conditions, unfold(c.args[0])), likely)
            elif is_relation(c):
                for relation in sides(unfold(c)):
                    lifted = _lifted(relation, members, likely) if not conditions else None
                    yield Rule(self, c, lifted or relation, () if lifted else members, conditions, likely)
                if likely is None and not members and (event := likely_event(c)):
                    yield from self._rules(event.good, (), conditions, event)


def _lifted(relation: Term, members: tuple[Term, ...], likely: Likely | None) -> Term | None:
    """A bound on each member as one on the supremum, unless it is strict or its width varies with them."""
    if not members or relation.op != "le" or any(map(is_parametric, members)):
        return None
    own = as_term(mentioning(excess(relation), members))
    if likely and likely.parameter in own.free:
        return None
    supremum = own
    for x in reversed(members):
        supremum = bind("sup", x, supremum)
    return b.le(b.add(supremum, normal(b.sub(as_term(excess(relation)), own))), 0)


def likely_event(claim: Term) -> Likely | None:
    form = chance_form(claim)
    if form is None:
        return None
    body, is_good, failure = form
    samples: list[Term] = []
    while is_expectation(body):
        x, body = open_pattern(body, *samples)
        samples.append(x)
    good, failure = body.args[0] if is_good else negated(body.args[0]), unfold(failure)
    shared = [x for x in failure.free & good.free if is_meta(x) and is_parametric(x) and not x.domain.data[2]]
    sized = {y for x in good.free for y in x.domain.free}
    bare = {
        m[0][0]
        for t in subterms(unfold(good))
        if t.op in ("le", "lt") and not t.loose
        for m in excess(t)
        if len(m) == 1
    }
    linear = {m[0][0] for m in poly(failure) if len(m) == 1 and m[0][1] == 1}
    ranked = sorted(
        (x for x in shared if x not in sized), key=lambda x: (x not in linear, x not in bare, x.name)
    )
    return Likely(tuple(samples), good, failure, ranked[0] if ranked else None)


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
            values = {x: put(self.values[meta]) for x, meta in self.premise.metas.items()}
            implication = instantiate(scope, self.premise.sequent, values)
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
