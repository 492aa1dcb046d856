"""The values at which to use a universal claim or a law: those that bring in terms already there."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from radproof.kernel import Fact, Scope, rules
from radproof.kernel.evident import READINGS, local
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import Poly, as_term, grouped, scaled
from radproof.kernel.scope import assumption, restate
from radproof.prover.core.linear import of_a_mean, stationary
from radproof.prover.core.patterns import Match, match, operations
from radproof.prover.forms import (
    conjuncts,
    difference,
    is_existence,
    is_relation,
    quotient,
    size,
    taken_apart,
)
from radproof.prover.lemmas import Auxiliary, all_conditions, membership
from radproof.terms import (
    Term,
    bind,
    build as b,
    carrier,
    is_diffuse,
    is_law,
    is_sample,
    sort_of,
    substitute,
    subterms,
    var,
)

MOST_MATCHES = 24
_TRANSPARENT = {
    "add",
    "mul",
    "le",
    "lt",
    "eq",
    "and",
    "or",
    "not",
    "implies",
    "ite",
    "max",
    "min",
    "abs",
    "tuple",
}
_TRANSPARENT |= {"vadd", "scale", "forall", "exists", "var", "proj", "exists_absolutely", "some", "splice"}


class Pool:
    """The closed terms met so far, each with its generation: how many instances it took to bring it in."""

    def __init__(self) -> None:
        self.goals: Sequence[Term] = ()  # the claim, and those that it was taken out of
        self.generation: dict[Term, int] = {}
        self.by_op: dict[str, list[Term]] = {}
        self.conditionals: dict[Term, None] = {}  # conditional laws and splices, closed or not
        self._open: set[Term] = set()

    def add(self, t: Term, generation: int) -> None:
        if t in self._open or self.generation.get(t, generation + 1) <= generation:
            return
        if t.op in ("given", "rest", "splice") and generation <= 1:
            self.conditionals[t] = None
        if t.loose:
            self._open.add(t)
        else:
            if t not in self.generation:
                self.by_op.setdefault(t.op, []).append(t)
            self.generation[t] = generation
            if t.op in ("le", "lt", "eq") and is_relation(t):
                self.add(as_term(difference(t)), generation)
            for part in taken_apart(t)[1:] if t.op == "forall" else ():
                self.add(part, generation)
            if inner_product := of_a_mean(t):
                self.add(inner_product, generation)
        for arg in () if t.op in ("var", "exists_absolutely") else t.args:
            self.add(arg, generation)

    def having(self, op: str, oldest: int) -> list[Term]:
        """The terms with this operation up to a generation, the earliest first."""
        found = (t for t in self.by_op.get(op, ()) if self.generation[t] <= oldest)
        return sorted(found, key=self.generation.__getitem__)


@lru_cache(maxsize=1 << 15)
def _matched(
    values: tuple[tuple[Term, Term], ...], unknown: frozenset[Term], pattern: Term, target: Term
) -> list[Match]:
    return list(itertools.islice(match(Match(dict(values), unknown), pattern, target), 4))


def joined(
    start: Match, patterns: Sequence[Term], pool: Pool, oldest: int, taken: tuple[Term, ...] = ()
) -> Iterator[tuple[Match, int]]:
    """The ways to find all the patterns in the pool, each with the latest generation that it needs."""
    if not patterns:
        yield start, 0
        return
    for target in pool.having(patterns[0].op, oldest):
        if not operations(patterns[0]) <= operations(target) or normal(target) in taken:
            continue
        for found in _matched(tuple(start.values.items()), start.open, patterns[0], target):
            for whole, generation in joined(found, patterns[1:], pool, oldest, (*taken, normal(target))):
                yield whole, max(generation, pool.generation[target])


def _visible(t: Term) -> Iterator[Term]:
    """The subterms of a claim, but for those that it only says exist."""
    if t.op in ("and", "implies"):
        return (u for arg in t.args for u in _visible(arg))
    return iter(()) if is_existence(t) else subterms(t)


@dataclass(frozen=True)
class Pattern:
    """A claim for all values of some variables."""

    variables: tuple[Term, ...]
    body: Term

    @cached_property
    def triggers(self) -> list[Term]:
        """The terms in it that can show the variables' values."""
        parts = dict.fromkeys(t for form in (self.body, normal(self.body)) for t in _visible(form))
        showing = (t for t in parts if not t.loose and t.op not in _TRANSPARENT)
        found = [t for t in showing if not t.free.isdisjoint(self.variables) and sort_of(t) != "law"]
        found = [t for t in found if sort_of(t) != "set" and (t.op != "pow" or t.args[1].op != "num")]
        # A plain reading, such as f(x), settles the most. Arithmetic is only a last resort.
        return sorted(found, key=lambda t: (t.op in ("exp", "log", "pow", "floor"), size(t)))[:12]

    def matches(self, pool: Pool, oldest: int) -> list[Match]:
        """Values for as many of the variables as the pool shows."""
        start = Match.of(self.variables)
        found: dict[tuple[Term, ...], Match] = {}
        # Inner products fit two vectors in many useless ways, so the values of functions come first.
        is_paired = oldest < 2 and sum(sort_of(x) == "vector" for x in self.variables) > 1
        for trigger in sorted(self.triggers, key=lambda t: is_paired and t.op != "app"):
            if is_paired and trigger.op != "app":
                found |= {tuple(m.values.values()): m for m in self._exchanged(list(found.values()))}
                if any(not m.open for m in found.values()):
                    break
            partial = sorted((m for m in found.values() if m.open), key=lambda m: len(m.open))
            for m in (*partial[: 2 * MOST_MATCHES], start):
                more = joined(m, [trigger], pool, oldest) if m.is_open(trigger) else ()
                inside = (new for new, _ in itertools.islice(more, MOST_MATCHES) if self._has_members(new))
                found |= {tuple(new.values.values()): new for new in inside}
        whole = [m for m in found.values() if not m.open]
        whole.sort(key=lambda m: (len(all_conditions(m.values.values())), sum(map(size, m.values.values()))))
        if len(whole) > MOST_MATCHES // 2 and pool.goals:  # An instance that is the goal itself comes first.
            whole[:0] = (m for m in itertools.islice(match(start, self.body, pool.goals[0]), 1) if not m.open)
        return whole or sorted(found.values(), key=lambda m: len(m.open))[:MOST_MATCHES]

    def _has_members(self, m: Match) -> bool:
        """A pattern fits any vector, but only some are declared to lie in a given set."""
        placed = (x for x in self.variables if x not in m.open and not m.is_open(x.domain))
        subsets = (x for x in placed if x.domain.op == "var" and sort_of(x) == "vector")
        return all(membership(m.values[x], m.put(x.domain)) is not None for x in subsets)

    def _exchanged(self, found: Sequence[Match]) -> Iterator[Match]:
        """If no match is whole, the last open variable takes each other value of a variable like it."""
        for m, other in itertools.permutations(found if all(m.open for m in found) else (), 2):
            x, *rest = m.open
            alike = (y for y in self.variables if y.domain == x.domain and y not in other.open and not rest)
            yield from (m.binding(x, other.values[y]) for y in alike)

    def at_extremes(self, found: Sequence[Match]) -> Iterator[Match]:
        """The same values, but with one vector where a quadratic in it leaves the inequality least room."""
        for x in self.variables if is_relation(self.body) else ():
            if sort_of(x) == "vector" and (best := stationary(difference(self.body), x)):
                if best.free.isdisjoint(self.variables) or not found:
                    found = [Match.of(self.variables)]
                for m in (m for m in found if not m.is_open(best)):
                    yield m.binding(x, normal(m.put(best)))

    def completed(
        self, m: Match, fallback: Callable[[Term, Term, Term], Iterable[Term]]
    ) -> Iterator[list[Term]]:
        """A match's values, with each `fallback` value for a variable, given its domain and the body."""
        x = next((x for x in self.variables if x in m.open), None)
        if x is None:
            yield [m.values[x] for x in self.variables]
            return
        for value in dict.fromkeys(fallback(x, m.put(x.domain), substitute(self.body, m.values))):
            if m.open.isdisjoint(value.free):
                yield from self.completed(m.binding(x, value), fallback)


@lru_cache(maxsize=1 << 12)
def opened_up(claim: Term) -> Pattern:
    variables: list[Term] = []
    while claim.op == "forall":
        variables.append(var(claim.name, claim.domain, "meta", f"instance {len(variables)}"))
        claim = claim.at(variables[-1])
    return Pattern(tuple(variables), claim)


def _law_of(t: Term) -> Term:
    return t.domain if t.op == "var" else t.args[0].domain.args[0]


def _is_drawn(t: Term, claim: Term) -> bool:
    x = t.args[0] if t.op == "app" else t
    is_shaped = x.kind == "fixed" and (is_sample(x) if x is not t else is_law(x.domain))
    return is_shaped and x not in claim.free and normal(_law_of(t)) == normal(claim.domain)


def members(x: Term, domain: Term, pool: Pool, oldest: int) -> list[Term]:
    """The terms that are declared to lie in a set which is no set of real numbers."""
    kind = carrier(domain)
    if is_diffuse(domain):
        drawn = [t for t in pool.having("var", oldest) if t.kind == "fixed" and is_law(t.domain)]
        points = [t for t in pool.having("app", oldest) if t.args[0] in drawn and is_sample(t.args[0])]
        return [t for t in (*drawn, *points) if normal(_law_of(t)) == normal(domain)]
    if kind.op == "finite":
        return list(kind.args)
    found = [t for op in READINGS for t in pool.by_op.get(op, ()) if pool.generation[t] <= oldest]
    if kind.op in ("interval", "indices"):
        found = [
            t
            for t in found
            if t.op == "var"
            and (
                (
                    b.has_only_whole_numbers(kind)
                    and b.has_only_whole_numbers(carrier(t.domain))
                    and t.kind != "symbol"
                )
                or (t.kind == "fixed" and carrier(t.domain) == kind)
            )
        ]
    found = [t for t in found if membership(t, domain) is not None]
    in_balls = [t for t in found if kind.op == "ball" and t.op == "var" and t.domain.op == "ball"]
    return [
        *found,
        *[
            b.scale(0, t)
            for t in found[:1]
            if sort_of(t) == "vector" and membership(b.scale(0, t), domain) is not None
        ],
        *(b.scale(-1, t) for t in in_balls),
        *(b.scale(kind.args[1], t) for t in in_balls if t.domain.args[1] == b.ONE != kind.args[1]),
    ]


def on_the_sphere(ball: Term, vectors: Sequence[Term]) -> Iterator[Term]:
    """The ends of the ball's diameter along each of a statement's own vectors."""
    own = [t for t in vectors if t.kind == "named"][:2]
    return (b.scale(b.div(b.mul(way, ball.args[1]), b.norm(t, 2)), t) for t in own for way in (1, -1))


def is_nested(x: Term, value: Term, body: Term) -> bool:
    """Whether a map of vectors would be read at one of its own values."""
    is_read = value.op == "app" and sort_of(value) == "vector" == sort_of(value.args[1])
    return is_read and b.app(value.args[0], x) in subterms(body)


def is_form(x: Term, body: Term) -> bool:
    """Whether a vector stands on both sides of an inner product with a matrix in it."""
    products = (t for t in subterms(normal(body)) if t.op == "dot" and "apply" in (u.op for u in t.args))
    return any(all(x in side.free for side in t.args) for t in products)


def polarized(x: Term, pool: Pool) -> Iterator[Term]:
    """The sum and the difference of two of the goal's vectors, where a quadratic form shows their product."""
    alike = (t for t in pool.having("var", 0) if t.domain == x.domain and t in pool.goals[0].free)
    for first, second in itertools.combinations(itertools.islice(alike, 3), 2):
        yield from (b.vadd(first, b.scale(way, second)) for way in (1, -1))


def exponents(pool: Pool) -> list[Term]:
    """The positive numbers that the claims' own terms are raised to, also under a mean."""
    powers = (u for t in pool.having("le", 0) + pool.having("lt", 0) for u in subterms(t) if u.op == "pow")
    return list(dict.fromkeys(u.args[1] for u in powers if u.args[1].op == "num" and u.args[1].data > 0))


def critical(x: Term, body: Term) -> Iterator[Term]:
    """Where an inequality in the body is tight or has most room, if two powers of x decide that."""
    for t in subterms(body):
        if not t.loose and x in t.free and t.op in ("le", "lt", "eq") and is_relation(t):
            groups = grouped(difference(t), lambda u: x not in u.free)
            if all(not monomial or (len(monomial) == 1 and monomial[0][0] == x) for monomial in groups):
                powers = {monomial[0][1] if monomial else 0: c for monomial, c in groups.items()}
                yield from _roots({k - 1: scaled(c, k) for k, c in powers.items() if k})
                yield from _roots(powers)
            else:
                yield from _inverse(x, groups)


def _roots(powers: dict[int, Poly]) -> Iterator[Term]:
    if len(powers) == 1 and min(powers) > 0:
        yield b.ZERO
    elif len(powers) == 2:
        low, high = sorted(powers)
        yield b.power(as_term(quotient(scaled(powers[low], -1), powers[high])), Fraction(1, high - low))


def _inverse(x: Term, groups: dict[tuple[tuple[Term, int], ...], Poly]) -> Iterator[Term]:
    """Solve c exp(u) + d = 0, or the same with a logarithm, for the x in u."""
    moving = [monomial for monomial in groups if monomial]
    if len(moving) == 1 and () in groups and len(moving[0]) == 1 and moving[0][0][1] == 1:
        t, value = moving[0][0][0], as_term(quotient(scaled(groups[()], -1), groups[moving[0]]))
        if t.op in ("exp", "log"):
            yield from critical(x, b.eq(t.args[0], b.log(value) if t.op == "exp" else b.exp(value)))


def integrated(claim: Term, law: Term) -> Iterator[Auxiliary]:
    """That each relation which holds at each point holds between the means."""
    x = local(claim.name, law, claim)
    premise, body = body.args if (body := claim.at(x)).op == "implies" else (b.TRUE, body)

    def prove(relation: Term, scope: Scope) -> Fact:
        inner, own = scope.fix(x.name, law)
        facts = [assumption(scope), rules.specialize(inner, claim, own)]
        return rules.integrate(inner, restate(inner, substitute(relation, {x: own}), facts))

    for relation in filter(is_relation, conjuncts(body)) if x not in premise.free else ():
        whole = relation.with_args([bind("mean", x, side) for side in relation.args])
        yield Auxiliary(whole, partial(prove, relation), (claim, premise))


def instance(claim: Term, values: Sequence[Term]) -> Auxiliary | None:
    """That a universal claim gives its body at these values, if they are members."""
    body, guards = claim, list(all_conditions([claim, *values]))
    for value in values:
        inside = membership(value, body.domain)
        if (
            (is_diffuse(body.domain) and not _is_drawn(value, body))
            or inside is None
            or any(normal(c) == b.FALSE for c in inside)
        ):
            return None
        body, guards = body.at(value), [*guards, *inside]

    def prove(scope: Scope) -> Fact:
        facts, rest = [], claim
        for value in values:
            facts.append(rules.specialize(scope, rest, value))
            rest = rest.at(value)
        return restate(scope, body, [scope.assumption, *facts] if scope.assumption else facts)

    return Auxiliary(body, prove, (*dict.fromkeys(guards), claim))
