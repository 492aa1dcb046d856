"""Bounded differences and Lipschitz constants, computed from a term's structure and the declared ranges."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace as changed
from fractions import Fraction
from functools import cache, partial

from radproof.algebra.rules import Inapplicable, derivative
from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.defined import definition, replaced
from radproof.kernel.evident import local
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import Poly, as_term, grouped, minus, product_term
from radproof.kernel.scope import combine, variable_of
from radproof.prover.forms import (
    as_supremum,
    conjuncts,
    fix_all,
    is_average,
    mentioning,
    quantities,
    quotient,
)
from radproof.prover.known import decided, extreme, holds, hypotheses, instances_at, per_scope, restate, sure
from radproof.prover.lemmas import elementary
from radproof.prover.ranges import Moving, magnitude, objects, span
from radproof.terms import (
    Term,
    bind,
    build as b,
    carrier,
    factors,
    replace,
    space_of,
    substitute,
    subterms,
)


@dataclass(frozen=True)
class Bound:
    value: Term
    prove: Callable[[], Fact]


def lipschitz_constant(scope: Scope, function: Term) -> Term | None:
    claims = (fact.claim for fact in hypotheses(scope))
    return next((c.args[1] for c in claims if c.op == "lipschitz" and c.args[0] == function), None)


def _derivative(scope: Scope, t: Term, x: Term, switches: list[Term]) -> Term | None:
    """The slope in x. Each kink adds a two-valued variable to `switches`."""

    def switch(values: Term) -> Term:
        switches.append(local("s", values, t, *switches))
        return switches[-1]

    def at_kink(u: Term) -> Term:
        if u.op == "max":
            result, *others = (derivative(arg, x, at_kink) for arg in u.args)
            for slope in others:
                result = b.add(result, b.mul(switch(b.finite(0, 1)), b.sub(slope, result)))
            return result
        if u.op == "app" and (constant := lipschitz_constant(scope, u.args[0])):
            *fixed, last = u.args[1].args if u.args[1].op == "tuple" else u.args[1:]
            if all(x not in arg.free for arg in fixed):
                return b.mul(constant, switch(b.PLUS_MINUS), derivative(last, x, at_kink))
        raise Inapplicable

    try:
        return derivative(t, x, at_kink)
    except Inapplicable:
        return None


def lipschitz_bound(scope: Scope, function: Term) -> Term | None:
    """A likely Lipschitz constant in the last argument."""
    if function.op != "lam":
        return lipschitz_constant(scope, function)
    point = []
    for members in factors(carrier(function.domain)):
        scope, x = scope.fix("p", members)
        point.append(x)
    switches: list[Term] = []
    slope = _derivative(scope, normal(function.at(b.tuple_of(*point))), point[-1], switches)
    if slope is None:
        return None
    for switch in switches:
        scope, x = scope.fix("s", switch.domain)
        slope = substitute(slope, {switch: x})
    crude = magnitude(scope, slope, objects(scope))
    is_curved = any(t.op == "exp" for t in subterms(slope))  # The logistic function is flatter than it looks.
    is_loose = crude is None or not holds(scope, b.le(crude, 1))
    if (is_loose or is_curved) and holds(scope, b.le(b.absolute(slope), 1)):
        flatter = (b.num(Fraction(1, n)) for n in (4, 2) if is_curved)
        return next((c for c in flatter if holds(scope, b.le(b.absolute(slope), c))), b.ONE)
    return crude


@dataclass(frozen=True)
class _Replacement:
    """One point of each of some samples is replaced, at one index."""

    moved: dict[Term, Term] = field(compare=False)  # the index and the points determine it
    index: Term
    points: tuple[Term, ...]
    moving: Moving  # what a bound may not mention
    kept: tuple[Term, ...] = ()  # indices at which the samples are read as they were

    def after(self, t: Term) -> Term:
        if not self.kept or t.free.isdisjoint(self.moved):
            return substitute(t, self.moved)
        if t.op == "app" and t.args[0] in self.moved and t.args[1] in self.kept:
            return t
        return self.moved[t] if t in self.moved else t.with_args([self.after(arg) for arg in t.args])

    def inside(self, x: Term) -> _Replacement:
        return changed(self, moving=self.moving | {x})

    def claim(self, t: Term, bound: Term) -> Term:
        return b.le(b.absolute(b.sub(t, self.after(t))), bound)

    def settled(self, scope: Scope, t: Term, bound: Term | None, parts: Sequence[Bound] = ()) -> Bound | None:
        if bound is None:
            return None
        value = as_term(decided(scope, poly(bound)))
        return Bound(value, lambda: sure(scope, self.claim(t, value), *(part.prove() for part in parts)))


@per_scope
def sensitivity_bound(scope: Scope, t: Term) -> Bound | None:
    """A bound on a `sensitivity`, with its proof."""
    meaning = definition(t)
    scopes, variables, body = fix_all(scope, meaning, lambda u: u.op == "sup")
    count = len(variables) - t.data - (len(t.args) == 1)
    samples, points = variables[:count], tuple(variables[-t.data :])
    index = t.args[1] if len(t.args) > 1 else variables[count]
    moved = {sample: replaced(sample, index, point) for sample, point in zip(samples, points, strict=False)}
    before = t.args[0]
    for sample in samples:
        before = b.app(before, sample)
    found = _of_sum(scopes[-1], _Replacement(moved, index, points, frozenset(variables)), normal(before))
    if found is None:
        return None

    def prove() -> Fact:
        fact = _least(scopes, restate(scopes[-1], b.le(body, found.value), found.prove()), body, found.value)
        return restate(scope, b.le(t, found.value), fact, rules.defining(scope, t))

    return Bound(found.value, cache(prove))


def bounded(scope: Scope, t: Term) -> Fact:
    found = sensitivity_bound(scope, t)
    if found is None:
        raise Refused("{0} has no evident bound", t)
    return found.prove()


def _has_pick(p: Poly) -> bool:
    return any(u.op == "ite" and u.data == "pick" for monomial in p for t, _ in monomial for u in subterms(t))


def _size(scope: Scope, r: _Replacement, t: Term) -> Term | None:
    """A bound on |t|: in the statement's numbers if there is one, or else in whatever stays put."""
    return magnitude(scope, t, objects(scope) - r.index.free | r.moving) or magnitude(scope, t, r.moving)


def _of_sum(scope: Scope, r: _Replacement, t: Term) -> Bound | None:
    """A bound on the change in a normal term."""
    p = {m: c for m, c in poly(t).items() if r.after(product_term(m)) != product_term(m)}
    if not p:
        return r.settled(scope, t, b.ZERO)
    if stated := next(_stated(scope, r, t), None):
        return stated
    # In a plain average, all but the summands at the index cancel.
    direct = {m: c for m, c in p.items() if poly(r.after(product_term(m))).get(m) == 1}
    parts: list[Bound | None] = []
    sizes: list[Term | None] = []
    if direct:
        summed = as_term(direct)
        change = normal(b.sub(summed, r.after(summed)))
        parts.append(
            r.settled(
                scope,
                summed,
                magnitude(scope, change, r.moving) if _reads_index(scope, r) else _size(scope, r, change),
            )
        )
        sizes.append(b.ONE)
    for monomial, c in grouped(minus(p, direct), lambda u: r.after(u) == u).items():
        repeated = [u for u, k in monomial for _ in range(abs(k))]
        if any(k < 0 for _, k in monomial):
            return r.settled(scope, t, _width(scope, r, t))
        for k, u in enumerate(repeated):
            parts.append(_of_atom(scope, r, u))
            sizes.append(_size(scope, r, b.mul(as_term(c), *repeated[:k], *repeated[k + 1 :])))
    if None in parts or None in sizes:
        return None
    found = list(filter(None, parts))
    total = b.add(*(b.mul(size, part.value) for size, part in zip(filter(None, sizes), found, strict=True)))
    if len(found) == 1 and direct:
        return Bound(found[0].value, lambda: restate(scope, r.claim(t, found[0].value), found[0].prove()))
    return r.settled(scope, t, total, found)


def _reads_index(scope: Scope, r: _Replacement) -> bool:
    """Whether the bound is for one named index, and a hypothesis may give each index a range of its own."""
    return r.index not in r.moving and any(fact.claim.op == "forall" for fact in hypotheses(scope))


def _width(scope: Scope, r: _Replacement, t: Term) -> Term | None:
    lo, hi = span(scope, t, objects(scope))
    return lo and hi and b.sub(hi, lo)


@per_scope
def _of_atom(scope: Scope, r: _Replacement, t: Term) -> Bound | None:
    if stated := next(_stated(scope, r, t), None):
        return stated
    if (supremum := as_supremum(t)) is not None:
        return _of_supremum(scope, r, t, supremum)
    if t.op == "mean":
        return _over_signs(scope, r, t) or _of_mean(scope, r, t)
    arguments = t.args[1].args if t.op == "app" and t.args[1].op == "tuple" else t.args[t.op == "app" :]
    changing = [arg for arg in arguments if r.after(arg) != arg]
    if t.op in ("max", "exp", "log", "pow", "app") and all(space_of(arg).op != "maps" for arg in changing):
        parts = [
            part
            for arg in changing
            if carrier(space_of(arg)).op == "interval" and (part := _of_sum(scope, r, arg))
        ]
        if t.op == "max" and len(parts) == len(changing):
            return r.settled(scope, t, extreme(scope, [part.value for part in parts], 1), parts)
        if len(parts) == len(changing) == 1:
            lo, hi = span(scope, changing[0], objects(scope))
            x = local("p", b.interval(lo or b.MINUS_INFINITY, hi or b.INFINITY), t)
            slope = lipschitz_bound(scope, bind("lam", x, replace(t, {changing[0]: x})))
            if slope is not None:
                return r.settled(scope, t, b.mul(slope, parts[0].value), parts)
            if t.op == "pow" and t.args[1] == b.HALF:
                return r.settled(scope, t, b.sqrt(parts[0].value), parts)
    return r.settled(scope, t, _width(scope, r, t))


def _of_supremum(scope: Scope, r: _Replacement, t: Term, supremum: Term) -> Bound | None:
    inner, x = scope.fix(supremum.name, supremum.domain)
    part = _of_sum(inner, r.inside(x), normal(supremum.at(x)))
    if part is None:
        return None

    def prove() -> Fact:
        known, both = part.prove(), []
        for first, second in ((supremum, r.after(supremum)), (r.after(supremum), supremum)):
            limit = b.add(second, part.value)
            each = restate(inner, b.le(first.at(x), limit), known, rules.upper_bound(inner, second, x))
            both.append(rules.least_bound(inner, each, b.ONE, first.at(x), limit))
        return restate(scope, r.claim(t, part.value), *both)

    return Bound(part.value, cache(prove))


def _of_mean(scope: Scope, r: _Replacement, t: Term) -> Bound | None:
    """In an average, first change all but each summand's own point, and then the one that is new."""
    inner, x = scope.fix(t.name, t.domain)
    inside = changed(r.inside(x), kept=(*r.kept, x)) if is_average(t) else r.inside(x)
    part = _of_sum(inner, inside, t.at(x))
    if part is None:
        return None
    before, after = t.at(x), inside.after(t.at(x))
    step = b.sub(bind("mean", x, after), r.after(t))
    last = _size(scope, r, step)
    if last is None:
        return None
    value = normal(b.add(part.value, last))

    def prove() -> Fact:
        known = part.prove()
        each = [
            restate(inner, b.le(u, b.add(v, part.value)), known)
            for u, v in ((before, after), (after, before))
        ]
        facts = [
            *(rules.integrate(inner, fact) for fact in each),
            sure(scope, b.le(b.absolute(step), last)),
        ]
        return restate(scope, r.claim(t, value), *facts)

    return Bound(value, cache(prove))


def _over_signs(scope: Scope, r: _Replacement, t: Term) -> Bound | None:
    """Averaging a supremum of signed means over the one sign at the index halves the usual bound."""
    if t.domain != b.draws(b.SIGN, space_of(next(iter(r.moved))).args[0].args[0]):
        return None
    inner, signs = scope.fix(t.name, t.domain)
    scopes, members, body = fix_all(inner, t.at(signs), lambda u: u.op == "sup")
    swing = b.sub(*(substitute(body, {signs: replaced(signs, r.index, b.num(s))}) for s in (1, -1)))
    gain = poly(b.div(swing, 2))
    rest = b.sub(body, b.mul(b.app(signs, r.index), as_term(gain)))
    if not members or _has_pick(gain) or mentioning(gain, [signs]) or poly(b.sub(rest, r.after(rest))):
        return None
    width = _width(scopes[-1], r, as_term(gain))
    if width is None:
        return None
    value = normal(b.div(width, 2))

    def prove() -> Fact:
        facts = [rules.resample(scope, side, r.index) for side in (t, r.after(t))]
        gains = as_term(gain), r.after(as_term(gain))
        for own, other in (gains, gains[::-1]):
            facts.append(
                rules.integrate(inner, _over_one_sign(inner, members, normal(rest), own, other, width))
            )
        return restate(scope, r.claim(t, value), *facts)

    return Bound(value, cache(prove))


def _over_one_sign(
    scope: Scope, members: Sequence[Term], rest: Term, own: Term, other: Term, width: Term
) -> Fact:
    """The mean of sup(rest + own) and sup(rest - own) is at most that with `other`, plus half the width."""

    def supremum(body: Term) -> Term:
        for x in reversed(members):
            body = bind("sup", x, body)
        return body

    def chosen(scope: Scope, t: Term) -> tuple[list[Scope], dict[Term, Term]]:
        scopes, variables, _ = fix_all(scope, t, lambda u: u.op == "sup", len(members))
        return scopes, dict(zip(members, variables, strict=True))

    (up, down), limits = ([supremum(b.add(rest, b.mul(s, u))) for s in (1, -1)] for u in (own, other))
    outer, first = chosen(scope, up)
    inner, second = chosen(outer[-1], down)
    high, low = substitute(b.add(rest, own), first), substitute(b.sub(rest, own), second)
    parts = [(b.ONE, sure(inner[-1], b.le(b.sub(substitute(own, first), substitute(own, second)), width)))]
    for limit, choice in itertools.product(limits, (first, second)):
        for x in choice.values():
            parts.append((b.HALF, rules.upper_bound(inner[-1], limit, x)))
            limit = limit.at(x)
    most = b.add(*limits, width)
    fact = _least(inner, combine(inner[-1], b.le(b.add(high, low), most), parts), low, b.sub(most, high))
    fact = _least(outer, fact, high, b.sub(most, down))
    return restate(scope, b.le(b.div(b.add(up, down), 2), b.div(most, 2)), fact)


def _least(scopes: Sequence[Scope], fact: Fact, body: Term, bound: Term) -> Fact:
    """From body <= bound, the same for its supremum over the variable of each scope but the first."""
    for inner in reversed(scopes[1:]):
        fact, body = rules.least_bound(inner, fact, b.ONE, body, bound), bind("sup", variable_of(inner), body)
    return fact


def _stated(scope: Scope, r: _Replacement, t: Term) -> Iterator[Bound]:
    """The bound that a hypothesis puts on the sensitivity of this term, or of a multiple of it."""
    if len(r.moved) != 1:
        return
    pending = [
        (fact.claim, fact.prove)
        for fact in hypotheses(scope)
        if any(u.op == "sensitivity" for u in subterms(fact.claim))
    ]
    while pending:
        claim, prove = pending.pop()
        if claim.op == "forall":
            parts = (c for body in instances_at(scope, claim, t) for c in conjuncts(body))
            pending += [(c, partial(elementary, scope, c)) for c in parts]
        elif claim.op == "le" and claim.args[0].op == "sensitivity":
            yield from _from_stated(scope, r, t, claim.args[0], Bound(claim.args[1], prove))


def _from_stated(scope: Scope, r: _Replacement, t: Term, stated: Term, known: Bound) -> Iterator[Bound]:
    if stated.data != 1 or stated.args[1:] not in ((), (r.index,)):
        return
    value = stated.args[0]
    samples: list[Term] = []
    while value.op == "lam":
        pool = r.moved if not samples else sorted(t.free.difference(samples), key=lambda x: x.key)
        sample = next((x for x in pool if carrier(x.domain) == carrier(value.domain)), None)
        if sample is None:
            return
        samples.append(sample)
        value = value.at(sample)
    own, p = (quantities(mentioning(poly(u), r.moved)) for u in (value, t))
    if own and own.keys() == p.keys() and r.after(value) == substitute(value, r.moved):
        monomial = next(iter(own))
        factor = as_term(quotient(p[monomial], own[monomial]))
        members = [*samples, *(() if stated.args[1:] else (r.index,)), *r.points]
        part = Bound(stated, partial(_one_change, scope, stated, members))
        found = r.settled(scope, t, b.mul(b.absolute(factor), known.value), [part, known])
        if found and found.value.free.isdisjoint(r.moving):
            yield found


def _one_change(scope: Scope, t: Term, members: Sequence[Term]) -> Fact:
    """A sensitivity is at least the change at these samples, this index and this new point."""
    facts, supremum = [rules.defining(scope, t)], definition(t)
    for member in members:
        facts.append(rules.upper_bound(scope, supremum, member))
        supremum = supremum.at(member)
    return restate(scope, b.le(supremum, t), *facts)
