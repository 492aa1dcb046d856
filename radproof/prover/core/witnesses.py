"""Witnesses for an inequality that may hold: members near its suprema, and points that reach its means."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from radproof import scalar
from radproof.algebra.rules import Inapplicable, derivative
from radproof.kernel import Fact, Scope, rules
from radproof.kernel.defined import is_finite
from radproof.kernel.evident import ARITHMETIC, local, opened, sign
from radproof.kernel.means import averaged
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import as_term, grouped, product_term, scaled
from radproof.kernel.scope import generalize
from radproof.prover.forms import (
    as_supremum,
    atoms,
    chain_of,
    difference,
    is_relation,
    is_scalar,
    mentioning,
    quotient,
    rotations,
)
from radproof.prover.lemmas import Auxiliary, by_rule, conditions, pointwise
from radproof.prover.outcome import Step
from radproof.prover.ranges import objects, span
from radproof.prover.samples import inside_out
from radproof.terms import BINDERS, Term, bind, binder, build as b, fresh, replace, substitute, subterms


class Literal(NamedTuple):
    """`value` > 0, or >= 0. Its `frozen` means have a witness already, and count as constants."""

    value: Term
    strict: bool
    frozen: frozenset[Term] = frozenset()

    @property
    def claim(self) -> Term:
        return (b.lt if self.strict else b.le)(0, self.value)

    @property
    def parts(self) -> list[Term]:
        return [t for t in outermost(self.value) if t not in self.frozen]

    def putting(self, values: dict[Term, Term]) -> Literal:
        return self._replace(value=put(self.value, values))


def outermost(t: Term) -> list[Term]:
    """The largest parts of a term that are no arithmetic."""
    if t.op in ARITHMETIC:
        return list(dict.fromkeys(u for arg in t.args for u in outermost(arg)))
    return [] if t.op in ("num", "pi") else [t]


def put(t: Term, values: dict[Term, Term]) -> Term:
    if t in values or t.op not in ARITHMETIC:
        return values.get(t, t)
    return t.with_args([put(arg, values) for arg in t.args])


def is_deep(t: Term) -> bool:
    """Whether a witness could say more of the term."""
    return any(
        u.op in BINDERS or u.op in ("norm", "distance", "growth", "total_variation", "iterate")
        for u in subterms(t)
    )


def direction(t: Term, part: Term) -> int:
    """1 if the term plainly grows with one of its outermost parts, -1 if it falls, and otherwise 0."""
    if t == part:
        return 1
    moving = [k for k, arg in enumerate(t.args) if part in outermost(arg)]
    ways = {direction(t.args[k], part) for k in moving}
    if t.op == "mul":
        rests = (normal(b.mul(*t.args[:k], *t.args[k + 1 :])) for k in moving)
        ways = {way * _evident_sign(rest) for rest in rests for way in ways}
    elif t.op == "pow":
        base, exponent = t.args
        is_even = exponent.op == "num" and exponent.data % 2 == 0
        ways = {
            way * _evident_sign(exponent) * (moving == [0] and (bool(sign(base)) or not is_even))
            for way in ways
        }
    elif t.op == "abs":
        ways = {way * _evident_sign(t.args[0]) for way in ways}
    return ways.pop() if len(ways) == 1 else 0


def _evident_sign(t: Term) -> int:
    return 1 if sign(t) else -1 if sign(normal(b.neg(t))) else 0


def by_cases(literal: Literal) -> list[Literal]:
    """The literal with each option in place of its first maximum that holds a mean or a supremum."""
    parts, pending = set(filter(is_deep, literal.parts)), [literal.value]
    for t in pending:
        if t.op in ("abs", "max", "min") and not parts.isdisjoint(outermost(t)):
            options = (t.args[0], b.neg(t.args[0])) if t.op == "abs" else t.args
            return [literal.putting({t: option}) for option in options]
        pending += t.args if t.op in ARITHMETIC else ()
    return []


# ---- Suprema ----


def as_extreme(t: Term) -> Term | None:
    return t if t.op == "inf" else as_supremum(t)


def bounding(t: Term, extreme: Term) -> Auxiliary:
    """A supremum is an upper bound, and an infimum a lower one."""
    way = 1 if extreme.op == "sup" else -1
    claim = binder("forall", extreme.name, extreme.domain, lambda x: b.le(*(extreme.at(x), t)[::way]))

    def prove(scope: Scope) -> Fact:
        inner, x = scope.fix(extreme.name, extreme.domain)
        upright = bind("sup", x, b.mul(way, extreme.at(x)))
        return generalize(inner, rules.upper_bound(inner, upright, x))

    return Auxiliary(claim, prove, conditions(t))


def bounding_inside(t: Term, way: int) -> Iterator[Auxiliary]:
    """A mean with a member's value for a supremum in it: below it if `way` is 1, and above it if -1."""
    chain, body = chain_of(t)
    for u in outermost(body):
        is_extreme = u.op in ("sup", "inf") and u.domain.free.isdisjoint(chain)
        if is_extreme and direction(body, u) == (way if u.op == "sup" else -way):
            y = local(u.name, u.domain, t, *chain)
            sides = (put(body, {u: u.at(y)}), body)[::way]
            claim = bind("forall", y, b.le(*(averaged(chain, side) for side in sides)))

            def prove(scope: Scope, y: Term = y, each: Term = b.le(*sides)) -> Fact:  # noqa: B008
                inner, own = scope.fix(y.name, y.domain)
                return generalize(inner, inside_out(chain, pointwise, [substitute(each, {y: own})], inner))

            yield Auxiliary(claim, prove, conditions(t), Step("rule", "by Jensen's inequality"))


def against(claim: Term) -> Iterator[Auxiliary]:
    """A member near a supremum, for a claim that bounds each member by that very supremum."""
    x, body = opened(claim)
    if body.op in ("le", "lt"):
        own = as_term(mentioning(difference(body), [x]))
        for t in (t for t in atoms(body) if t.op in ("sup", "inf") and x not in t.free):
            way = 1 if t.op == "sup" else -1
            if normal(t) == normal(bind(t.op, x, b.mul(way, own))):
                yield within(t, normal(b.add(b.mul(way, t), b.sub(b.sub(*body.args), own))))


def near(scope: Scope, literal: Literal, t: Term, extreme: Term) -> Auxiliary | None:
    """That some member will do in place of the supremum."""
    if is_finite(scope, extreme.domain):
        claim = binder("exists", extreme.name, extreme.domain, lambda x: b.eq(extreme.at(x), extreme))
        return by_rule(claim, rules.attained, extreme)
    s = fresh("s", b.REALS)
    function = bind("lam", s, put(literal.value, {t: s}))
    if not literal.strict or any(u.op == "floor" and s in u.free for u in subterms(function.at(s))):
        return None
    some = binder("exists", extreme.name, extreme.domain, lambda x: b.lt(0, function.at(extreme.at(x))))
    return by_rule(b.implies(literal.claim, some), rules.approached, function, extreme)


def within(extreme: Term, slack: Term) -> Auxiliary:
    """That some member comes this near a supremum."""
    way = 1 if extreme.op == "sup" else -1
    function = binder("lam", "s", b.REALS, lambda s: b.add(slack, b.mul(way, b.sub(s, extreme))))
    some = binder("exists", extreme.name, extreme.domain, lambda x: b.lt(0, function.at(extreme.at(x))))
    return by_rule(b.implies(b.lt(0, slack), some), rules.approached, function, extreme)


# ---- Means ----


def laws_of(literal: Literal) -> list[Term]:
    """The laws of its means, samples first."""
    means = [t for t in literal.parts if t.op == "mean"]
    ranked = sorted(means, key=lambda t: (t.domain.op != "power", -len(rotations(t))))
    return list(dict.fromkeys(u.domain for t in ranked for u in rotations(t)))


def groupings(literal: Literal, law: Term) -> Iterator[dict[Term, Term]]:
    """Its means under a law, each with that law outermost. Beside a double mean, a single one may wait."""
    forms = {t: [u for u in rotations(t) if u.domain == law] for t in literal.parts if t.op == "mean"}
    forms = {t: own for t, own in forms.items() if own}
    single = (
        [t for t, own in forms.items() if len(own) == 1][:2] if any(own[1:] for own in forms.values()) else []
    )
    for count in range(len(single) + 1):
        for waiting in itertools.combinations(single, count):
            yield {t: own[0] for t, own in forms.items() if t not in waiting}


def slopes(literal: Literal, means: Sequence[Term]) -> tuple[dict[Term, Term], bool]:
    """The literal's gradient in these means, and whether it is linear in them."""
    names = {t: fresh("u", b.REALS) for t in outermost(literal.value)}
    back, value = {x: t for t, x in names.items()}, put(literal.value, names)
    try:
        rates = {t: normal(derivative(value, names[t])) for t in means}
    except Inapplicable:
        return {}, False
    is_linear = all(rate.free.isdisjoint(map(names.get, means)) for rate in rates.values())
    return {t: substitute(rate, back) for t, rate in rates.items() if rate != b.ZERO}, is_linear


def reaching(weights: dict[Term, Term], forms: dict[Term, Term], vanishing: Sequence[Term]) -> Auxiliary:
    """That some point reaches this combination of means."""
    first = next(iter(forms.values()))
    average = binder(
        "mean",
        first.name,
        first.domain,
        lambda x: b.add(*(b.mul(c, forms[t].at(x)) for t, c in weights.items())),
    )
    others = tuple(t for t in vanishing if t.domain == first.domain)
    return by_rule(rules.typical(average, others), rules.typical_point, average, others)


def sums(literal: Literal, other: Literal) -> Iterator[Literal]:
    """The literal plus each multiple of another that cancels something."""
    p, q = poly(literal.value), poly(other.value)
    ours, theirs = (grouped(r, lambda t: not is_deep(t)) for r in (p, q))
    shared = [m for m in theirs if m in ours]
    factors = [as_term(quotient(scaled(ours[m], -1), theirs[m])) for m in shared]
    numbers = itertools.product(ours.get((), {}).items(), theirs.get((), {}).items())
    factors += [
        as_term(quotient({m: -c}, {n: d})) for (m, c), (n, d) in numbers if m == n or (m and {*m} < {*n})
    ]
    outside = [
        product_term(m) for m in p if m and all(t.op != "mean" for t, _ in m) and is_deep(product_term(m))
    ]
    factors += [b.div(b.mul(-p[next(iter(poly(t)))], t), q[()]) for t in outside if () in q]
    for factor in dict.fromkeys([*factors, b.ONE]):
        if _evident_sign(factor) >= 0 or is_deep(factor):
            total = b.add(literal.value, b.mul(factor, other.value))
            gone = {
                t: b.ZERO
                for t in outermost(total)
                if is_deep(t) and normal(put(total, {t: b.ZERO})) == normal(total)
            }
            is_cancelled = bool(gone) or not any(shared)
            yield Literal(put(total, gone) if is_cancelled else normal(total), literal.strict, literal.frozen)


def by_markov(scope: Scope, first: Term, second: Term, plainly: bool) -> Iterator[Term]:
    """Terms that may be at most zero at each point: the second mean against steps at the first's event."""
    chances = (first, b.sub(1, first))[: 1 + b.is_indicator(first.args[1])]
    for level in thresholds(first, second):
        lo, hi = span(scope, second, objects(scope)) if second.free <= scope.variables else (None, None)
        for chance in chances:
            yield b.sub(b.add(b.mul(b.sub(level, lo or 0), chance), lo or 0), second)
            yield from [b.sub(second, b.add(level, b.mul(b.sub(hi, level), chance)))] if hi else ()
    yield from (b.sub(chance, second) for chance in chances if plainly)


def thresholds(probability: Term, average: Term) -> Iterator[Term]:
    """The values of a mean's term on the boundary of a probability's event, as in Markov's inequality."""
    x, event = opened(probability, average)
    if not b.is_indicator(event) or not is_relation(event.args[0]):
        return
    p = difference(event.args[0])
    moving = grouped(p, lambda t: x not in t.free)
    for monomial, c in moving.items():
        if len(monomial) == 1 and monomial[0][1] == 1:
            t = monomial[0][0]
            edge = normal(b.sub(t, as_term(quotient(p, c))))
            values = {t: edge}
            for option in t.args[:1] if t.op == "max" else ():
                inner = [u for u in atoms(option) if x in u.free]
                if len(inner) == 1 and (
                    slope := grouped(poly(option), lambda u: x not in u.free).get(((inner[0], 1),))
                ):
                    values[inner[0]] = normal(
                        b.sub(inner[0], as_term(quotient(poly(b.sub(option, edge)), slope)))
                    )
            value = normal(replace(normal(average.at(x)), values))
            if x not in value.free:
                yield scalar.tidy(value) if is_scalar(value) else value
