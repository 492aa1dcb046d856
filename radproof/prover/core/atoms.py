"""What the kernel's own rules say of a term: its declaration, its definition, its range and its equals."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from radproof import scalar
from radproof.algebra import exact
from radproof.algebra.context import assuming
from radproof.algebra.polynomials import TooLarge
from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.defined import definition, inside, is_finite, supersets
from radproof.kernel.evident import READINGS, is_parametric, is_whole, opened, sign
from radproof.kernel.normal import normal, poly
from radproof.kernel.scope import algebra, for_arithmetic, restate
from radproof.prover import differences, estimates, samples
from radproof.prover.core import closed_forms, equations, linear, ranges
from radproof.prover.core.instances import Pool
from radproof.prover.core.witnesses import Literal, direction
from radproof.prover.forms import (
    atoms,
    chain_of,
    closed_parts,
    is_average,
    is_expectation,
    is_scalar,
    negated,
    rotations,
    sides,
    size,
)
from radproof.prover.known import QUICK, arithmetic, around, declarations, holds, hypotheses
from radproof.prover.lemmas import Auxiliary, all_conditions, by_rule, conditions, membership, pointwise
from radproof.prover.outcome import Step
from radproof.prover.ranges import by_shape, objects, span
from radproof.terms import (
    Term,
    bind,
    build as b,
    fresh,
    replace,
    sort_of,
    space_of,
    subterms,
    unfold,
    widened,
)

DIGITS = 10**6
MOST_REWRITTEN = 200


def defining(t: Term) -> Auxiliary:
    meaning = unfold(definition(t))
    is_claim = sort_of(t) == "claim"
    claim = b.conjunction(b.implies(t, meaning), b.implies(meaning, t)) if is_claim else b.eq(t, meaning)
    return by_rule(claim, rules.defining, t)


def about(scope: Scope, t: Term, level: int, generation: int) -> Iterator[Auxiliary]:
    scope = around(scope, t)
    if t.op in READINGS:
        stated = (
            [members.at(t) for members in supersets(t.domain) if members.op == "subset"]
            if t.op == "var"
            else []
        )
        yield by_rule(unfold(b.conjunction(inside(t, space_of(t)), *stated)), rules.declared, t)
    if t.op in ("mean", "sup") and generation <= level and t.free <= scope.variables and normal(t) == t:
        # A hypothesis may bound each term of a sum that the normal form has put inside another mean.
        for form in (t, *(u for u in rotations(t)[1:] if is_average(u))):
            for way, end in zip((-1, 1), by_shape(scope, form, objects(scope)), strict=True):
                if end is not None:
                    claim = b.le(*(form, end)[::way])
                    yield Auxiliary(claim, partial(_within, form, end, way), conditions(claim))
    if t.op not in ("num", "add", "mul") and sort_of(t) == "number" and sign(t) and not sign(normal(t)):
        yield by_rule(b.le(0, t), rules.declared, t)
    if t.op == "mean" and not generation and normal(t) == t:
        yield from _by_options(t)
    if t.op == "mean" and level and normal(t) == t:
        yield from samples.union_bounds(scope, t)
    if t.op == "mean" and t.domain.op == "uniform" and is_finite(scope, t.domain) and level:
        is_signed = sign(t) or (not generation and _has_no_negative_term(scope, t))
        yield from [samples.terms_of(t)] if is_signed else ()
    if t.op in ("app", "dot", "norm") and sort_of(t) == "number":
        choices = (u for u in closed_parts(t, "ite") if u.data == "pick" or sort_of(u) != "number")
        yield from (by_rule(rules.branches(t, u), rules.branch, t, u) for u in itertools.islice(choices, 1))
    if t.op == "mean":
        yield from map(_square, _mean_vectors(t))
        yield from ranges.collapsed(t)
    if is_expectation(t):
        yield from samples.symmetries(scope, t, level)
    if t.op in ("growth", "sensitivity", "total_variation", "distance") or (t.op == "binary_kl" and level):
        yield defining(t)
    if t.op in ("sum", "prod", "iterate", "mean") and generation <= level:
        yield from ranges.peeled(t, level > 0 and not generation)
    if ranges.is_summed(t) and generation <= 1:
        yield from ranges.evaluated(t)
        yield from closed_forms.of_sum(t) if level and normal(t) == t else ()
    if t.op == "sum" and level and sign(t) and b.has_only_whole_numbers(t.domain):
        yield ranges.terms_of_a_series(t)
    if t.op == "sensitivity" and (found := differences.sensitivity_bound(scope, t)) is not None:
        claim, reason = b.le(t, found.value), "replace one point, and bound the change"
        yield Auxiliary(claim, partial(differences.bounded, t=t), (), Step("rule", reason, claim))
    if t.op in ("pi", "exp", "log", "pow", "factorial", "binomial") and sort_of(t) == "number":
        yield from _enclosure(t) if not t.free else _rewritten(scope, t)


def by_hypotheses(scope: Scope, t: Term) -> Iterator[Auxiliary]:
    """A mean's value or its bounds. The proofs are in this scope, so it must outlast the witnesses."""
    if t.op in ("mean", "sum") and t.free <= scope.variables and normal(t) == t:
        for way in (estimates.EQUAL, 1, -1):
            if found := estimates.of_mean(scope, t, way):
                claim = estimates.relation(t, found.value, way)
                yield Auxiliary(claim, lambda _, found=found: found.prove())  # type: ignore[misc]
                if way == estimates.EQUAL:
                    return


def _has_no_negative_term(scope: Scope, t: Term) -> bool:
    with suppress(Refused):  # Its range may have a member only under some guard.
        inner, i = scope.fix(t.name, t.domain)
        least = span(inner, t.at(i), objects(inner))[0]
        return least is not None and holds(scope, b.le(0, least))
    return False


def _within(t: Term, end: Term, way: int, scope: Scope) -> Fact:
    """A bound on each of its terms is one on a mean or a supremum."""
    inner, x = scope.fix(t.name, t.domain)
    claim, own = (b.le(*(u, end)[::way]) for u in (t, t.at(x)))
    each = pointwise(inner, own)
    if t.op == "mean":
        return restate(scope, claim, [rules.integrate(inner, each)])
    if way > 0:
        return restate(scope, claim, [rules.least_bound(inner, each, b.ONE, t.at(x), end)])
    return rules.forget(inner, algebra(inner, claim, [each, rules.upper_bound(inner, t, x)]))


def _by_options(t: Term) -> Iterator[Auxiliary]:
    """Over independent draws: that a maximum is below a level is that each of its options is."""
    chain, body = chain_of(t)
    if chain[1:] and b.is_indicator(body) and body.args[0].op == "le":
        event = body.args[0]
        for test, whole in ((event, t), (negated(event), b.sub(1, t))):
            each = list(sides(test))[1:]
            if len(each) == 2 and all(len(own.free.intersection(chain)) == 1 for own in each):
                both = b.indicator(b.conjunction(*each))
                same = b.eq(b.indicator(test), both)
                claim = b.eq(whole, b.averaged(chain, both))
                yield Auxiliary(claim, partial(_at_each_point, claim, chain, same), conditions(claim))


def _at_each_point(claim: Term, chain: list[Term], relation: Term, scope: Scope) -> Fact:
    return algebra(scope, claim, [samples.inside_out(chain, pointwise, [relation], scope)])


def _square(v: Term) -> Auxiliary:
    claim = b.le(0, b.dot(v, v))
    return Auxiliary(claim, lambda scope: algebra(scope, claim, [rules.declared(scope, b.norm(v, 2))]))


def _mean_vectors(t: Term) -> Iterator[Term]:
    """Those of which a double mean of inner products may be the square."""
    chain, body = chain_of(normal(t))
    if len(chain) == 2 and chain[0].domain == chain[1].domain and len(poly(body)) == 1:
        (x, y), (monomial,) = chain, poly(body)
        weights = [b.power(u, k) for u, k in monomial if y not in u.free]
        for vector in (v for u, _ in monomial if u.op == "dot" for v in u.args if y not in v.free):
            yield bind("vmean", x, b.scale(b.mul(*weights), vector))


def _enclosure(t: Term) -> Iterator[Auxiliary]:
    with suppress(ArithmeticError, KeyError, ValueError):
        value = float(exact.evaluate(t, {}))
        if 1e-4 < abs(value) < 1e9 and normal(t).op != "num":
            middle = round(value * DIGITS)
            claim = b.conjunction(
                b.le(Fraction(middle - 1, DIGITS), t), b.le(t, Fraction(middle + 1, DIGITS))
            )
            yield Auxiliary(claim, partial(arithmetic, claim=claim, facts=(), effort=scalar.Effort.NORMAL))


def _rewritten(scope: Scope, t: Term) -> Iterator[Auxiliary]:
    """The term with its roots distributed, and its logarithms and exponentials split."""
    if t.op == "pow" and t.args[1].op == "num" and t.args[1].data.denominator == 1:
        return
    known = [h.claim for h in hypotheses(scope) if is_scalar(h.claim) and not h.claim.free.isdisjoint(t.free)]
    known += [h.claim for h in declarations(scope, atoms(t))]
    guards = (*all_conditions([t, *known]), *known)
    with suppress(TooLarge):
        context = assuming(map(for_arithmetic, guards))
        plain = context.term(context.value(for_arithmetic(t)))
        if normal(plain) != normal(t) and all(
            u.op != "pow" or u.args[1].op != "num" or abs(u.args[1].data.numerator) < 9
            for u in subterms(plain)
        ):
            claim = b.eq(t, plain)

            def prove(inner: Scope) -> Fact:
                return arithmetic(
                    inner, claim, [inner.assumption] if guards and inner.assumption else [], QUICK
                )

            yield Auxiliary(claim, prove, guards, is_analytic=True)
            counts = (u for u in atoms(t) if u.op != "var" and is_whole(u) and sign(u) > 1)
            yield from (by_rule(b.le(1, u), rules.declared, u) for u in counts)


def between(scope: Scope, pool: Pool, oldest: int, is_new: Callable[..., bool]) -> Iterator[Auxiliary]:
    """Equal arguments give equal values, and a sum splits where another ends."""
    for first, second in itertools.combinations(pool.having("app", oldest)[:24], 2):
        if first.args[0] == second.args[0] and is_new("congruent", first, second):
            slots = [t.args[1].args if t.args[1].op == "tuple" else t.args[1:] for t in (first, second)]
            unlike = [(x, y) for x, y in zip(*slots, strict=False) if x != y]
            if len(unlike) == 1 and sort_of(unlike[0][0]) == "number" and normal(b.eq(*unlike[0])) != b.FALSE:
                yield from _substituted(first, *unlike[0])
    wholes = [t for t, generation in pool.generation.items() if generation <= oldest and _is_opaque(t)]
    for equation in pool.having("eq", 0)[:6]:
        for old, new in (equation.args, equation.args[::-1]):
            if old.op not in ("num", "add", "mul") and old not in subterms(new):
                for t in wholes:
                    if (
                        t != old
                        and old.free <= t.free
                        and is_new("equal", t, old, new)
                        and old in subterms(t)
                    ):
                        yield from _substituted(t, old, new)
    yield from _along_vectors(pool, is_new)
    tests = (
        u.args[0] for t in pool.having("mean", 0) for u in subterms(t) if u.op == "ite" and u.data == "pick"
    )
    for index in dict.fromkeys(side for t in tests if t.op == "eq" for side in t.args if not side.loose):
        for t in filter(is_expectation, pool.having("mean", 0)[:6]):
            if is_new("resample", t, index) and membership(index, b.indices(t.domain.args[1])) is not None:
                yield by_rule(
                    rules.resampled(t, index), rules.resample, t, index, reason="draw one point afresh"
                )
    for first, second in itertools.permutations(pool.having("sum", 0)[:4], 2):
        yield from ranges.nested(scope, first, second) if is_new("nested", first, second) else ()
    sums = [t for t in pool.having("mean", oldest) if is_average(t)][:8]
    yield from (lemma for t in sums for lemma in samples.splits(scope, t, sums) if is_new(lemma.claim))


def _along_vectors(pool: Pool, is_new: Callable[..., bool]) -> Iterator[Auxiliary]:
    """Equal vectors have equal inner products and norms."""
    stated = list({normal(t): t for t in pool.having("eq", 0)[::-1] if equations.is_equation(t)}.values())[
        -6:
    ]
    found = (t for op in ("dot", "norm", "mean") for t in pool.having(op, 1) if stated)
    quantities = list(dict.fromkeys(u for t in found for m in poly(t) for u, _ in m))
    for t in itertools.islice(quantities, MOST_REWRITTEN):
        for equation in (own for own in stated if is_new("shortened", own, t)):
            for lemma, value in equations.shortened(equation, linear.of_a_mean(t) or t):
                quantities += (u for m in poly(value) for u, _ in m)
                yield lemma
    for equation in stated:
        found = (t for op in (*READINGS, "apply", "iterate") for t in pool.having(op, 0))
        vectors = sorted(dict.fromkeys(normal(t) for t in found if sort_of(t) == "vector"), key=size)
        x = fresh("x", b.vector_space(equation.args[0]))
        sizes = [b.norm(x, "op")] * (b.is_matrix(x) and any(t.data == "op" for t in pool.having("norm", 0)))
        for t in (*sizes, *itertools.islice(linear.along(x, vectors[:6]), 9)):
            if is_new("along", equation, bind("lam", x, t)):
                yield equations.congruence(equation, x, t)


def _is_opaque(t: Term) -> bool:
    return (
        t.op not in ("var", "num", "add", "mul", "max", "min", "abs", "infinity") and sort_of(t) == "number"
    )


def _substituted(t: Term, old: Term, new: Term) -> Iterator[Auxiliary]:
    x = fresh("x", widened(space_of(old)))
    function = bind("lam", x, replace(t, {old: x}))
    if not any(old in y.domain.free for y in t.free) and normal(function.at(new)) != normal(t):
        yield by_rule(
            b.implies(b.eq(old, new), b.eq(t, function.at(new))), rules.congruent, function, old, new
        )


def vanishing(literal: Literal, t: Term) -> list[Term]:
    """A non-negative mean that the literal may force to be zero: this one, or that of the other event."""
    x, body = opened(t)
    if any(not is_parametric(part) for part in literal.parts if part != t):
        return []
    if direction(literal.value, t) < 0:
        return [t]
    return [bind("mean", x, rules.fails(body.args[0]))] if b.is_indicator(body) else []
