"""A guess at what a premise's samples, laws and functions stand for, as far as it has got."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace as changed

from radproof.kernel import Scope
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import (
    Poly,
    as_term,
    minus,
    partition,
)
from radproof.prover.blocks import Blocks
from radproof.prover.forms import (
    closed_parts,
    fixed_in,
    mentioning,
    quotient,
)
from radproof.prover.premises.rules import is_meta
from radproof.terms import (
    BINDERS,
    Term,
    binder,
    build as b,
    carrier,
    fresh,
    is_law,
    is_sample,
    replace,
    substitute,
)


@dataclass(frozen=True)
class Solution:
    """A function of `parameters`; for a class, one for each value of the `choices`."""

    choices: tuple[Term, ...]
    parameters: tuple[Term, ...]
    body: Term
    declared: bool  # the parameters' domains are those of a function in the goal


@dataclass(frozen=True)
class Substitution:
    scope: Scope
    random: tuple[Term, ...] = ()  # the goal's samples, if the pattern is an event's
    drawn: tuple[Term, ...] = ()  # the pattern's samples that must stand for some of those
    by_index: bool = False  # take a free sample to be 1, ..., m, and all else as functions of the index
    hidden: frozenset[Term] = frozenset()  # the goal's variables that no value may mention
    values: dict[Term, Term] = field(default_factory=dict)
    members: dict[Term, tuple[Term, ...]] = field(default_factory=dict)
    points: dict[Term, Term] = field(default_factory=dict)  # for a law: a point of the goal's law
    reads: dict[tuple[Term, int | None], Term] = field(default_factory=dict)  # its factors, from that point
    functions: dict[Term, Solution] = field(default_factory=dict)
    is_whole: bool = False  # each value is final, a sample's too
    blocks: Blocks | None = None  # two blocks of the goal's samples, laid end to end

    def bound(self, x: Term, value: Term) -> Substitution:
        return changed(self, values={**self.values, x: value})

    def drawing(self, law: Term, target: Term) -> Substitution | None:
        """Pair a law of the pattern with one of the goal."""
        if not is_meta(law):
            return self if law == target or any(map(is_meta, law.free)) else None
        if law in self.points:
            return self if normal(self.points[law].domain) == normal(target) else None
        if target == b.GAUSSIAN or not self.hidden.isdisjoint(target.free):
            return None
        return changed(self, points={**self.points, law: fresh("z", target)})

    def is_settled(self, t: Term) -> bool:
        return all(map(self._knows, filter(is_meta, t.free)))

    def _knows(self, x: Term) -> bool:
        if x.domain.op == "laws":
            return any(law == x for law, _ in self.reads)
        if x in self.values or x in self.functions or x in self.members:
            return True
        # Spaces and the ends of ranges follow from the rest.
        return x.domain.op in ("spaces", "vector_spaces") or x in self._ranges

    @property
    def _ranges(self) -> set[Term]:
        return {y for x in (*self.functions, *self.points) for y in x.domain.free}


Substitutions = Iterator[Substitution]


def owner_of(head: Term) -> Term | None:
    """The map or class of the pattern that this function is, or is a member of."""
    if is_meta(head) and is_meta(head.domain) and head.domain.domain.op == "classes":
        return head.domain
    return head if is_meta(head) and head.domain.op == "maps" else None


def is_open(g: Substitution, t: Term) -> bool:
    return t.op == "app" and (owner := owner_of(t.args[0])) is not None and owner not in g.functions


def slots_of(t: Term) -> tuple[Term, ...]:
    return t.args[1].args if t.args[1].op == "tuple" else t.args[1:]


def read_of(t: Term) -> tuple[Term, int | None, Term] | None:
    """For a pattern's point of a declared law, or a factor of one: the law, the position, the point."""
    point, position = (t.args[0], t.data) if t.op == "proj" else (t, None)
    law = point.domain if is_meta(point) else None
    if point.op == "app" and is_meta(point.args[0]) and is_sample(point.args[0]):
        law = point.args[0].domain.args[0]
    return (
        (law, position, point)
        if law is not None and is_law(law) and any(map(is_meta, law.free)) and law.op in ("var", "push")
        else None
    )


def isolated(g: Substitution, p: Poly, target: Poly) -> Iterator[tuple[Term, Term]]:
    """The one unsettled atom of a polynomial, and the value at which the polynomial is the target."""
    p = poly(substitute(as_term(p), g.values))
    own = mentioning(p, filter(is_meta, as_term(p).free))
    if not own and p == target:
        yield b.ONE, b.ONE
    elif len(own) == 1:
        ((monomial, c),) = own.items()
        unsettled, rest = partition(monomial, lambda t: any(map(is_meta, t.free)))
        value = minus(target, minus(p, own))
        if len(unsettled) == 1 and abs(unsettled[0][1]) == 1 and value:
            yield unsettled[0][0], normal(b.power(as_term(quotient(value, {rest: c})), unsettled[0][1]))


def match_number(g: Substitution, pattern: Term, target: Term) -> Substitutions:
    """Match a size or another expression in parameters that has one of them unsettled."""
    for t, value in isolated(g, poly(pattern), poly(target)):
        if t == value:
            yield g
        elif t.op == "var" and g.hidden.isdisjoint(value.free):
            yield g.bound(t, value)


def pair_sample(g: Substitution, sample: Term, target: Term) -> Substitutions:
    if sample in g.values:
        if g.values[sample] == target:
            yield g
        return
    if sample in g.drawn and (target not in g.random or target in g.hidden):
        return
    law, length = (
        target.domain.args if is_sample(target) else (b.uniform(target.domain), target.domain.args[0])
    )
    paired = g.drawing(sample.domain.args[0], law)
    if paired is not None:
        hidden = g.hidden | {target} if sample in g.drawn else g.hidden
        yield from match_number(
            changed(paired.bound(sample, target), hidden=hidden), sample.domain.args[1], length
        )


def located(g: Substitution, point: Term, value: Term) -> Iterator[tuple[Substitution, Term]]:
    """The goal's point for a pattern's. An unpaired sample takes one that the value reads, or the index."""
    if point.op == "var":
        if point in g.values:
            yield g, g.values[point]
        return
    sample, index = point.args[0], known_value(g, point.args[1])
    if index is None:
        return
    if sample in g.values:
        yield g, b.app(g.values[sample], index)
        return
    read = [t.args[0] for t in closed_parts(value, "app") if is_sample(t.args[0]) and t.args[1] == index]
    options = sorted(
        (s for s in read if s not in g.hidden and not g.by_index), key=lambda s: s.domain.args[0] == b.SIGN
    )
    if index.op == "var" and carrier(index.domain).op == "indices":
        options.append(binder("lam", "i", carrier(index.domain), lambda i: i))
    for option in options:
        for paired in pair_sample(g, sample, option):
            yield paired, b.app(option, index)


def bind_read(g: Substitution, t: Term, value: Term, context: Term) -> Substitutions:
    law, position, point = read_of(t) or (t, None, t)
    for h, place in located(g, point, context):
        origin = h.points.get(law)
        if origin is None:
            origin = fresh("z", place.domain if place.op == "var" else place.args[0].domain.args[0])
            h = changed(h, points={**h.points, law: origin})
        term = replace(value, {place: origin})
        if h.hidden.isdisjoint(term.free) and h.reads.get((law, position), term) == term:
            yield changed(h, reads={**h.reads, (law, position): term})


def known_value(g: Substitution, t: Term) -> Term | None:
    """The goal's term for a pattern's point or value, if the guess has settled it."""
    if not any(map(is_meta, t.free)):
        return t
    if (read := read_of(t)) is not None:
        law, position, point = read
        place = (
            next((p for _, p in located(g, point, b.ZERO)), None) if point.free & g.values.keys() else None
        )
        if place is None or (point.op == "app" and point.args[0] not in g.values):
            return None
        whole = g.reads.get((law, None))
        term = g.reads.get((law, position), whole and position is not None and b.proj(whole, position))
        return substitute(term, {g.points[law]: place}) if term else None
    if t.op == "var":
        return g.members[t][0] if len(g.members.get(t, ())) == 1 and not owner_of(t) else g.values.get(t)
    owner = owner_of(t.args[0]) if t.op == "app" else None
    args = (
        [known_value(g, arg) for arg in (slots_of(t) if owner else t.args)] if t.op not in BINDERS else [None]
    )
    known = [arg for arg in args if arg is not None]
    if len(known) < len(args):
        return None
    if owner is None:
        return t.with_args(known)
    solution, choices = g.functions.get(owner), g.members.get(t.args[0], ())
    if solution is None or len(choices) != len(solution.choices) or len(known) != len(solution.parameters):
        return None
    return substitute(
        solution.body, dict(zip((*solution.choices, *solution.parameters), (*choices, *known), strict=True))
    )


def with_choices(g: Substitution, head: Term, value: Term) -> Substitution | None:
    """Pair a member that the premise quantifies over with the goal's fixed members in the value."""
    if owner_of(head) == head or head in g.members:
        return g
    own = tuple(
        x for x in fixed_in(g.scope) if x in value.free and not is_law(x.domain) and x not in g.hidden
    )
    return changed(g, members={**g.members, head: own}) if own else None


def with_solution(
    g: Substitution, head: Term, parameters: tuple[Term, ...], body: Term, declared: bool
) -> Substitutions:
    choices = g.members.get(head, ())
    others = {x for own in g.members.values() for x in own}
    if (g.hidden | others).intersection(body.free) <= set(choices):
        solution = Solution(choices, parameters, body, declared)
        yield changed(g, functions={**g.functions, owner_of(head) or head: solution})
