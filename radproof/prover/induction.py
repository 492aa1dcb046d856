"""Claims to prove by induction: one about all of a range, or about where a sum or a recursion ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.defined import definition
from radproof.kernel.evident import is_whole, sign
from radproof.kernel.existence import in_two_stages, tower
from radproof.kernel.normal import normal, poly
from radproof.kernel.polynomial import as_term, product_term
from radproof.kernel.scope import algebra, assumption, combine, discharge, generalize, restate, variable_of
from radproof.prover import estimates
from radproof.prover.core.ranges import inducted, is_sequence
from radproof.prover.core.witnesses import outermost, put
from radproof.prover.forms import (
    closed_parts,
    conjuncts,
    in_turn,
    is_average,
    is_relation,
    quantities,
    quotient,
    size,
)
from radproof.prover.known import hypotheses
from radproof.prover.lemmas import elementary
from radproof.prover.premise import Prove
from radproof.terms import (
    Term,
    bind,
    build as b,
    existence,
    fresh,
    replace,
    sort_of,
    space_of,
    subterms,
    variables,
    widened,
)


def _with_existence(k: Term, claim: Term) -> Term:
    return bind("forall", k, b.conjunction(*existence(claim), claim))


def _moved(t: Term, n: Term, k: Term) -> Term:
    """The term with k for n, but in the sets and laws that n is the size of."""
    if t == n:
        return k
    if n not in t.free or t.op in ("var", "power", "indices", "maps", "some"):
        return t
    averages = [u for u in (t.args if t.op == "mul" else [t]) if is_average(u) and n in u.domain.free]
    for average in averages[:1]:
        count, rest = average.domain.args[0].args[0], list(t.args if t.op == "mul" else [t])
        rest.remove(average)
        if count in rest:
            rest.remove(count)
        else:
            rest.append(b.power(count, -1))
        total = Term("sum", (b.integers(1, count), average.args[1]), None, average.hint)
        return b.mul(*(_moved(u, n, k) for u in (total, *rest)))
    return t.with_args([_moved(arg, n, k) for arg in t.args])


def recurring(scope: Scope, claim: Term) -> list[Term]:
    """The claim's terms of sequences that a hypothesis relates at two places."""
    found = []
    for known in hypotheses(scope):
        if known.claim.op == "forall" and b.has_only_whole_numbers(known.claim.domain):
            k, body = known.claim.open()
            terms = {t for t in subterms(body) if t.op == "app" and k in t.free and not t.loose}
            found += [t.args[0] for t in terms if any(u != t and u.args[0] == t.args[0] for u in terms)]
    return [t for t in subterms(claim) if t.op == "app" and t.args[0] in found]


def generalizations(scope: Scope, claim: Term, sums: bool) -> Iterator[tuple[Term, Term | None]]:
    """Universal claims that give this one, each with the number at which it does."""
    if (
        claim.op == "forall"
        and b.has_only_whole_numbers(claim.domain)
        and claim.domain.args[0] != b.MINUS_INFINITY
    ):
        yield _with_existence(*claim.open()), None
    # A sample's size is no place where a sum ends: its law changes with it.
    sums &= not any(t.op == "mean" and t.domain.op == "power" for t in subterms(normal(claim)))
    counted = (
        t
        for t in subterms(claim)
        if t.op in ("iterate", "prod") or (sums and (t.op == "sum" or is_average(t)))
    )
    ends = [t.args[2] if t.op == "iterate" else t.domain for t in counted]
    ends += (t.args[1] for t in recurring(scope, claim))
    for n in dict.fromkeys(x for x in variables(ends) if x.kind == "symbol" and is_whole(x) and sign(x)):
        for first in (0, 1)[: sign(n)]:
            k = fresh("k", b.integers(first, n))
            moved = _moved(claim, n, k)
            yield _with_existence(k, moved), n
            if not first and len(rivals := _rivals(scope, claim)) == 1:
                yield _with_existence(k, bind("forall", rivals[0], moved)), n


def _rivals(scope: Scope, claim: Term) -> list[Term]:
    """Points that a sum is compared at, and that nothing constrains. The step may need another."""
    held = frozenset().union(*(known.claim.free for known in hypotheses(scope)))
    is_summed = all(t.op not in ("iterate", "prod") for t in subterms(claim))
    free = (x for x in variables([claim]) if x not in held and x.kind == "named" and is_summed)
    return [x for x in free if sort_of(x) in ("vector", "point")]


def _one_step_out(t: Term) -> Term:
    """With the last step of each recursion written out, as the normal form takes it."""
    if t.op == "iterate" and not t.loose and poly(t.args[2]).get((), 0) > 0:
        start, step, count = t.args
        written = b.app(step.at(count), b.iterate(start, step, normal(b.sub(count, 1))))
        return written if normal(written) == normal(t) else t
    if t.op == "mean" and not t.loose and is_sequence(t):
        x, body = t.open()
        return bind("mean", x, _one_step_out(body))
    return t if t.op == "var" else t.with_args(list(map(_one_step_out, t.args)))


def _first_step(scope: Scope, t: Term) -> Fact:
    """That a number is the same with its recursion of one step written out."""
    if t.op == "mean":
        inner, x = scope.fix(t.name, t.domain)
        return rules.integrate(inner, _first_step(inner, t.at(x)))
    for single in (u for u in closed_parts(t, "iterate") if normal(u.args[2]) == b.ONE):
        x = fresh("x", widened(space_of(single)))
        function, value = bind("lam", x, replace(t, {single: x})), normal(definition(single))
        facts = [rules.defining(scope, single), rules.congruent(scope, function, single, definition(single))]
        return restate(scope, b.eq(t, function.at(value)), facts)
    return restate(scope, b.eq(t, t), ())


def _begun(scope: Scope, claim: Term, prove: Prove) -> Fact:
    singles = (t for t in subterms(claim) if t.op == "iterate" and t.args[2] == b.ONE)
    if not any(singles):
        return prove(scope, claim)
    if claim.op == "and":
        return in_turn(scope, claim, partial(_begun, prove=prove))
    if claim.op == "implies":
        inner = scope.assume(claim.args[0])[0]
        return discharge(inner, _begun(inner, claim.args[1], prove))
    if not is_relation(claim):
        return prove(scope, claim)
    facts = {t: _first_step(scope, t) for t in outermost(b.sub(*claim.args))}
    values = {t: fact.claim.args[1] for t, fact in facts.items()}
    written = claim.with_args([put(side, values) for side in claim.args])
    return algebra(scope, claim, [*facts.values(), prove(scope, written)])


def _passed_on(inner: Scope, after: Term, k: Term, prove: Prove) -> Fact:
    bound = conjuncts(assumption(inner).claim)[-1]

    def part(own: Scope, wanted: Term) -> Fact:
        if bound.op == wanted.op == "le":
            known = restate(own, bound, [assumption(inner)])
            powers = (t for t in subterms(bound) if t.op == "pow" and t.args[1] == k)
            power = next((t for t in powers if k not in t.args[0].free), None)
            step = partial(_given_the_past, k=k, prove=prove)
            with suppress(Refused):
                if power:
                    return _geometrically(own, known, _one_step_out(wanted), power, step)
                if _draws(bound):
                    return _in_proportion(own, known, _one_step_out(wanted), k, step)
        return prove(own, _one_step_out(wanted))

    return in_turn(inner, after, part) if after.op == "and" else part(inner, after)


def _draws(claim: Term) -> list[Term]:
    """Its means of recursions that a random sequence drives."""
    means = (t for t in outermost(b.sub(*claim.args)) if t.op == "mean" and is_sequence(t))
    return [t for t in means if any(u.op == "iterate" and u.loose for u in subterms(t))]


def _conditioned(scope: Scope, t: Term, k: Term) -> tuple[Scope, Term, Term]:
    """A combination of means as one, and that mean given the first k draws, in a scope that fixes those."""
    means = _draws(b.le(t, 0))
    x = fresh(means[0].name, means[0].domain)
    whole = bind("mean", x, put(t, {u: u.at(x) for u in means if u.domain == x.domain}))
    inner, past = scope.fix(x.name, x.domain)
    return inner, whole, normal(in_two_stages(whole, k).at(past))


def _given_the_past(scope: Scope, claim: Term, k: Term, prove: Prove) -> Fact:
    """An inequality between means holds if it does given the first k draws, wherever those have led."""
    if not _draws(claim):
        return prove(scope, claim)
    inner, whole, excess = _conditioned(scope, b.sub(*claim.args), k)
    states = list(dict.fromkeys(closed_parts(excess, "iterate")))[:1]
    for state in states:
        anywhere, x = inner.fix("x", widened(space_of(state)))
        each = generalize(anywhere, prove(anywhere, b.le(replace(excess, {state: x}), 0)))
        fact = restate(inner, b.le(excess, 0), [each, rules.specialize(inner, each.claim, state)])
        return algebra(scope, claim, [rules.integrate(inner, fact), tower(scope, whole, k)])
    return prove(scope, claim)


def _in_proportion(scope: Scope, known: Fact, claim: Term, k: Term, prove: Prove) -> Fact:
    """The factor by which a step shrinks a mean is read off the hypotheses' bound, given the past."""
    inner, _, after = _conditioned(scope, b.sub(*claim.args), k)
    values = {t: t.at(variable_of(inner)) for t in _draws(known.claim)}
    before = quantities(poly(put(b.sub(*known.claim.args), values)))
    bounded = estimates.estimate(inner, after, 1)
    parts = quantities(poly(bounded.value if bounded else after))
    lead = max(filter(parts.__contains__, before), key=lambda own: size(product_term(own)), default=None)
    c = as_term(quotient(parts[lead], before[lead])) if lead else b.ONE
    change = b.le(b.sub(*claim.args), b.mul(c, b.sub(*known.claim.args)))
    return combine(scope, claim, [(b.ONE, prove(scope, change)), (c, known)])


def _geometrically(scope: Scope, known: Fact, claim: Term, power: Term, prove: Prove) -> Fact:
    """A bound with a power c^k is compared with c times itself a step before, so that the power cancels."""
    (c, k), (small, large) = power.args, known.claim.args
    higher, product = b.power(c, b.add(k, 1)), b.mul(c, power)
    at_one, at_zero, stepped = (replace(claim.args[1], {higher: t}) for t in (b.ONE, b.ZERO, product))
    change = b.le(claim.args[0], b.add(b.mul(c, small), normal(b.sub(stepped, b.mul(c, large)))))
    parts = [(b.ONE, prove(scope, change)), (c, known)]
    same = b.eq(product, higher)
    cases = [elementary(scope, b.implies(case, same)) for case in (b.lt(0, c), b.le(c, 0))]
    return combine(scope, claim, [*parts, (b.sub(at_one, at_zero), algebra(scope, same, cases))])


def by_induction(scope: Scope, whole: Term, at: Term | None, prove: Prove) -> Fact:
    return inducted(scope, whole, at, partial(_begun, prove=prove), partial(_passed_on, prove=prove))
