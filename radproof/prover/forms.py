"""Looking at claims and polynomials: their atoms, their parts, and the binders in them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from radproof.algebra.rules import is_open
from radproof.kernel import Fact, Scope
from radproof.kernel.evident import is_parametric, opened, sign
from radproof.kernel.means import averaged
from radproof.kernel.normal import DUAL, poly, times
from radproof.kernel.polynomial import Monomial, Poly, as_term, atom, grouped, minus, plus, scaled
from radproof.kernel.scope import discharge, for_arithmetic, restate
from radproof.terms import (
    Term,
    bind,
    binder,
    build as b,
    is_diffuse,
    sort_of,
    space_of,
    subterms,
    unfold,
    widened,
)

# The claims into which a negation can be pushed.
CONNECTED = ("notation", "le", "lt", "and", "or", "implies", "forall", "exists", "true", "false")


@lru_cache(maxsize=1 << 14)
def atoms(t: Term) -> tuple[Term, ...]:
    """What the scalar prover will see as opaque in a term or claim, its variables included."""
    found: dict[Term, None] = {}

    def visit(part: Term) -> None:
        if is_open(part):
            for arg in part.args:
                visit(arg)
        else:
            found[part] = None

    visit(for_arithmetic(t))
    return tuple(found)


def is_scalar(t: Term) -> bool:
    """Whether the term or claim is about number variables alone."""
    return all(map(is_parametric, atoms(t)))


@lru_cache(maxsize=1 << 14)
def size(t: Term) -> int:
    return 1 if t.op == "var" else 1 + sum(map(size, t.args))


@lru_cache(maxsize=1 << 14)
def difference(relation: Term) -> Poly:
    """The left side less the right."""
    return poly(b.sub(*relation.args))


def is_share(x: Term) -> bool:
    return x.kind == "share"


def is_parameter(t: Term) -> bool:
    """Whether it is arithmetic on numbers that are not drawn from a law."""
    return is_parametric(t) and not any(is_diffuse(x.domain) for x in t.free)


def quantities(p: Poly) -> dict[Monomial, Poly]:
    """Each product of atoms that are no mere parameters, with its coefficient."""
    return {monomial: c for monomial, c in grouped(p, is_parameter).items() if monomial}


def sole(monomial: Monomial) -> Term | None:
    return monomial[0][0] if len(monomial) == 1 and monomial[0][1] == 1 else None


def part(p: Poly, test: Callable[[Term], bool]) -> Poly:
    """The monomials in which some atom passes the test."""
    return {monomial: c for monomial, c in p.items() if any(test(t) for t, _ in monomial)}


def mentioning(p: Poly, variables: Iterable[Term]) -> Poly:
    wanted = frozenset(variables)
    return part(p, lambda t: not wanted.isdisjoint(t.free))


def quotient(p: Poly, q: Poly) -> Poly:
    """p/q, with no new reciprocal where p is a monomial times q."""
    lead, c = next(iter(q.items()))
    for monomial, d in p.items() if len(q) > 1 else ():
        guess = times({monomial: d}, poly(b.power(as_term({lead: c}), -1)))
        if times(guess, q) == p:
            return guess
    return times(p, poly(b.power(as_term(q), -1)))


def negated(claim: Term) -> Term:
    """The opposite claim, with the negation pushed in one level."""
    flipped = None if claim.hint else "flipped"
    match claim.op:
        case "notation":
            return negated(claim.args[0])
        case "le" | "lt":
            return Term("lt" if claim.op == "le" else "le", claim.args[::-1], None, flipped)
        case "and" | "or":
            return Term("or" if claim.op == "and" else "and", [negated(arg) for arg in claim.args])
        case "implies":
            return b.conjunction(claim.args[0], negated(claim.args[1]))
        case "forall" | "exists":
            x, body = opened(claim)
            return bind("exists" if claim.op == "forall" else "forall", x, negated(body))
        case "true" | "false":
            return b.FALSE if claim == b.TRUE else b.TRUE
    return b.negation(claim)


def conjuncts(claim: Term) -> list[Term]:
    if claim.op == "notation":
        return conjuncts(claim.args[0])
    if claim.op == "not" and claim.args[0].op in CONNECTED:
        return conjuncts(negated(claim.args[0]))
    return [c for arg in claim.args for c in conjuncts(arg)] if claim.op == "and" else [claim]


def is_relation(claim: Term) -> bool:
    return claim.op in ("le", "lt") or (claim.op == "eq" and sort_of(claim.args[0]) == "number")


def fix_all(
    scope: Scope, t: Term, test: Callable[[Term], bool], most: float = math.inf
) -> tuple[list[Scope], list[Term], Term]:
    """Open the leading binders that pass the test: this scope and the new ones, the variables, the body."""
    scopes = [scope]
    variables: list[Term] = []
    while test(t) and len(variables) < most:
        inner, x = scopes[-1].fix(t.name, t.domain)
        scopes.append(inner)
        variables.append(x)
        t = t.at(x)
    return scopes, variables, t


def is_expectation(t: Term) -> bool:
    return t.op == "mean" and t.domain.op == "power"


def is_draw(t: Term) -> bool:
    """Whether this is a mean over a sample or a random variable, as against a risk or a sum."""
    law = t.domain if t.op == "mean" else t
    while law.op == "push" and not b.is_marginal(law):
        law = law.args[0]
    is_own = law.op == "var" and bool(law.domain.data)
    return t.op == "mean" and (is_own or law.op in ("power", "gaussian", "gaussian_vector", "rest", "pair"))


def is_existence(claim: Term) -> bool:
    """Whether a claim says only that some terms exist."""
    if claim.op == "and":
        return all(map(is_existence, claim.args))
    return (
        is_existence(claim.args[1]) if claim.op in ("forall", "implies") else claim.op == "exists_absolutely"
    )


def has_tail_property(claim: Term) -> bool:
    return any(t.op in b.TAIL_PROPERTIES for t in subterms(claim))


def in_turn(scope: Scope, claim: Term, prove: Callable[[Scope, Term], Fact]) -> Fact:
    """A conjunction. Its claims of existence come first, since the others need them to be defined."""
    early = [part for part in claim.args if is_existence(part)]
    if not early or len(early) == len(claim.args):
        return restate(scope, claim, [prove(scope, part) for part in claim.args])
    known = [prove(scope, part) for part in early]
    inner = scope.assume(b.conjunction(*early))[0]
    rest = b.conjunction(*(part for part in claim.args if part not in early))
    return restate(scope, claim, [*known, discharge(inner, prove(inner, rest))])


def is_average(t: Term) -> bool:
    return t.op == "mean" and t.domain.op == "uniform" and t.domain.args[0].op == "indices"


@lru_cache(maxsize=1 << 12)
def rotations(t: Term) -> tuple[Term, ...]:
    """A chain of means, with each of its variables in turn outermost."""
    chain: list[Term] = []
    whole = t
    while t.op == "mean" and t.domain.free.isdisjoint(chain):
        x, t = opened(t, whole, *chain)
        chain.append(x)
    return tuple(averaged([x, *(y for y in chain if y != x)], t) for x in chain)


def as_supremum(t: Term) -> Term | None:
    """An atom as a supremum: a norm is one over the dual ball."""
    if t.op == "norm" and t.data in DUAL:
        ball = Term("ball", (widened(space_of(t.args[0])), b.ONE), DUAL[t.data])
        return binder("sup", "w", ball, lambda w: b.dot(w, t.args[0]))
    return t if t.op == "sup" else None


def closed_parts(t: Term, op: str) -> Iterator[Term]:
    return (u for u in subterms(t) if u.op == op and not u.loose)


def signed(p: Poly, way: int) -> Term:
    return as_term(scaled(p, way))


def chance_form(claim: Term) -> tuple[Term, bool, Term] | None:
    """Read `P(bad) <= level` or `P(good) >= 1 - level`: the P, whether its event is good, the level."""
    if claim.op != "le":
        return None
    for side, good in ((claim.args[0], False), (claim.args[1], True)):
        while side.op == "notation":
            side = side.args[0]
        event = side
        while is_draw(event):
            event = event.args[1]
        if event is not side and b.is_indicator(event):
            level = as_term(poly(unfold(b.sub(1, claim.args[0])))) if good else claim.args[1]
            return side, good, level
    return None


def sides(relation: Term) -> Iterator[Term]:
    """A relation, and what it says of each argument of a maximum or an absolute value on its smaller side."""
    yield relation
    p = difference(relation)
    for monomial, c in quantities(p).items():
        if relation.op != "eq" and (t := sole(monomial)) and t.op == "max" and sign(as_term(c)):
            for option in t.args:
                yield Term(relation.op, (as_term(plus((p, times(c, minus(poly(option), atom(t)))))), b.ZERO))


def fixed_in(scope: Scope) -> list[Term]:
    """The variables that a proof has fixed, outermost first."""
    return [outer.variable for outer in scope.chain() if outer.variable is not None][::-1]


def means_in(p: Poly) -> list[tuple[Term, Poly]]:
    """Each mean that the polynomial is linear in, with its coefficient. Of a product, one for each law."""
    found: dict[Term, Poly] = {}
    for monomial, c in p.items():
        for t in {t.domain: t for t, k in monomial if t.op == "mean" and k == 1}.values():
            found.setdefault(t, {})[tuple(factor for factor in monomial if factor[0] != t)] = c
    return sorted(found.items(), key=lambda pair: -size(pair[0]))


def chain_of(t: Term) -> tuple[list[Term], Term]:
    """The variables of a chain of means, and its body."""
    chain: list[Term] = []
    whole = t
    while t.op == "mean":
        x, t = opened(t, whole, *chain)
        chain.append(x)
    return chain, t


def taken_apart(claim: Term) -> list[Term]:
    """The claim, and if it is a universal conjunction, each part for all."""
    if claim.op == "and":
        return [claim, *(part for arg in claim.args for part in taken_apart(arg))]
    parts = taken_apart(claim.args[1]) if claim.op == "forall" else ()
    return [claim.with_args((claim.domain, part)) for part in parts] or [claim]


@lru_cache(maxsize=1 << 12)
def has_chance(claim: Term) -> bool:
    return any(is_draw(t) and b.is_indicator(t.args[1]) for t in subterms(claim))


@lru_cache(maxsize=1 << 12)
def marks(term: Term) -> frozenset[str]:
    """The operations in a term that no instantiation removes. A goal must have all of a key's."""
    found = {"signs" if t == b.SIGN else t.op for t in subterms(term)}
    return frozenset(found & _MARKS | {"sup" for op in found if op == "norm"})


def topics(*terms: Term) -> frozenset[str]:
    """The special quantities in these terms. A bound in one that a goal never mentions is seldom of use."""
    return frozenset(_TOPICS[mark] for term in terms for mark in marks(term) if mark in _TOPICS)


def traits(*terms: Term) -> frozenset[str]:
    """What makes two statements alike. A tail and its inverse are."""
    return frozenset().union(*map(_traits, terms))


@lru_cache(maxsize=1 << 12)
def _traits(term: Term) -> frozenset[str]:
    others = {t.op for t in subterms(term) if t.op in ("rest", *b.TAIL_PROPERTIES)}
    return frozenset("exp" if mark == "log" else mark for mark in marks(term) | others)


_TOPICS = {"card": "counts", "growth": "counts", "vc": "counts", "dot": "vectors", "norm": "vectors"}
_TOPICS |= {"gaussian": "Gaussians", "gaussian_vector": "Gaussians", "covering": "covers"}
_TOPICS |= {"kl": "divergences", "total_variation": "divergences", "binary_kl": "coins"}
_TOPICS |= {"given": "conditioning", "iterate": "recursions", "prod": "products"}
_MARKS = {"signs", "power", "sup", "max", "exp", "log", "ite", "sensitivity", *_TOPICS}
