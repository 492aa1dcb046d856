"""A premise as patterns to match: the relations that it gives, surely or on an event."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple

from radproof.kernel.evident import is_parametric, is_whole
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import Monomial, Poly, as_term, product_term
from radproof.kernel.scope import is_trivial
from radproof.prover.core.instances import Pattern
from radproof.prover.forms import (
    chance_form,
    conjuncts,
    difference,
    is_draw,
    is_existence,
    is_relation,
    is_scalar,
    marks,
    mentioning,
    negated,
    quantities,
    sides,
    topics,
    traits,
)
from radproof.prover.premise import Premise
from radproof.terms import Term, bind, binder, build as b, is_sample, substitute, subterms, unfold, var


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
        return difference(self.relation)

    @property
    def lifted(self) -> Rule:
        relation = None if self.conditions else _lifted(self.relation, self.members, self.likely)
        return self if relation is None else replace(self, relation=relation, members=())

    @cached_property
    def shape(self) -> Pattern:
        variables = (
            *self.premise.metas.values(),
            *(self.likely.samples if self.likely else ()),
            *self.members,
        )
        return Pattern(variables, b.conjunction(self.relation, *self.conditions))

    @cached_property
    def is_chance(self) -> bool:
        return self.likely is not None or chance_form(self.shown) is not None

    @cached_property
    def is_rigid(self) -> bool:
        """Whether nothing in its bound on a chance adapts to the scale of the event's terms."""
        if self.likely is None or self.likely.failure.free != {self.likely.parameter}:
            return False
        numbers = {x for x in self.relation.free if is_parametric(x) and not is_whole(x)}
        return numbers == {self.likely.parameter} and self.premise.has_random_variables

    @cached_property
    def topics(self) -> frozenset[str]:
        return topics(self.relation, *self.premise.given)

    @cached_property
    def is_exponential(self) -> bool:
        return "exp" in traits(self.premise.sequent.claim)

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
        if self.likely is not None and not self.conditions:
            samples = self.likely.samples
            signed = [key for key in signed if not product_term(key[0]).free.isdisjoint(samples)] or signed
        # A function under a plain mean may take either sign, so that such a key serves in both directions.
        forward = {
            m for m, way in signed if way > 0 or self.relation.op == "eq" or not marks(product_term(m))
        }
        return [Key(m, way, marks(product_term(m)), bool(forward) and m not in forward) for m, way in signed]


@cache
def rules_of(premise: Premise) -> list[Rule]:
    """With each bound on all members as one on their supremum, if it can be."""
    return [rule.lifted for rule in written_rules(premise)]


@cache
def written_rules(premise: Premise) -> list[Rule]:
    return list(_rules(premise, substitute(premise.sequent.claim, premise.metas), (), (), None))


def _rules(
    premise: Premise,
    claim: Term,
    members: tuple[Term, ...],
    conditions: tuple[Term, ...],
    likely: Likely | None,
) -> Iterator[Rule]:
    for c in conjuncts(claim):
        if is_existence(unfold(c)) or is_trivial(unfold(c)):
            continue
        if c.op == "forall":
            x, body = open_pattern(c)
            inner = _rules(premise, body, (*members, x), conditions, likely)
            yield from (replace(rule, shown=c) for rule in inner)
        elif c.op == "implies":
            yield from _rules(premise, c.args[1], members, (*conditions, unfold(c.args[0])), likely)
        elif is_relation(c):
            yield from (Rule(premise, c, side, members, conditions, likely) for side in sides(unfold(c)))
            if likely is not None and (each := _for_each_member(unfold(c), premise)):
                yield from (replace(r, shown=c) for r in _rules(premise, each, members, conditions, likely))
            if likely is None and not members and (event := likely_event(c, premise.given)):
                yield from _rules(premise, event.good, (), conditions, event)


def _for_each_member(relation: Term, premise: Premise) -> Term | None:
    """A bound on a supremum as one on each member: at one time, say, or on one side of an absolute value."""
    supremum = relation.args[0]
    if relation.op == "eq" or supremum.op != "sup":
        return None
    if supremum.args[1].op != "abs" and not premise.has_random_variables:
        return None
    return binder(
        "forall",
        supremum.name,
        supremum.domain,
        lambda x: relation.with_args([supremum.at(x), relation.args[1]]),
    )


def _lifted(relation: Term, members: tuple[Term, ...], likely: Likely | None) -> Term | None:
    """A bound on each member as one on the supremum, unless it is strict or its width varies with them."""
    if not members or relation.op != "le" or any(map(is_parametric, members)):
        return None
    own = as_term(mentioning(difference(relation), members))
    if likely and likely.parameter in own.free:
        return None
    supremum = own
    for x in reversed(members):
        supremum = bind("sup", x, supremum)
    return b.le(b.add(supremum, normal(b.sub(as_term(difference(relation)), own))), 0)


def likely_event(claim: Term, given: Sequence[Term] = ()) -> Likely | None:
    form = chance_form(claim)
    if form is None:
        return None
    body, is_good, failure = form
    samples: list[Term] = []
    while is_draw(body):
        x, body = open_pattern(body, *samples)
        samples.append(x)
    good, failure = body.args[0] if is_good else negated(body.args[0]), unfold(failure)
    shared = [x for x in failure.free & good.free if is_meta(x) and is_parametric(x) and not x.domain.data[2]]
    sized = {y for x in good.free for y in x.domain.free}
    bare = {
        m[0][0]
        for t in subterms(unfold(good))
        if t.op in ("le", "lt") and not t.loose
        for m in difference(t)
        if len(m) == 1
    }
    linear = {m[0][0] for m in poly(failure) if len(m) == 1 and m[0][1] == 1}
    held = {x for t in given if not is_scalar(t) for x in t.free}
    ranked = sorted(
        (x for x in shared if x not in sized),
        key=lambda x: (x not in linear, x in held, x not in bare, x.name),
    )
    return Likely(tuple(samples), good, failure, ranked[0] if ranked else None)
