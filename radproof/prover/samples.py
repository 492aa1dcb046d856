"""Equal expectations and sums: flipped signs, points swapped with a ghost sample, samples split in two."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from radproof.kernel import Fact, Refused, Scope, rules
from radproof.kernel.defined import is_finite
from radproof.kernel.evident import is_parametric, local, opened, two_values
from radproof.kernel.means import averaged
from radproof.kernel.normal import normal, poly
from radproof.kernel.scope import algebra, discharge, generalize
from radproof.prover.forms import chain_of, closed_parts, is_average, size
from radproof.prover.known import holds, integrated, restate
from radproof.prover.lemmas import Auxiliary, by_rule, conditions, elementary
from radproof.prover.outcome import Step
from radproof.terms import (
    BINDERS,
    Term,
    bind,
    binder,
    build as b,
    carrier,
    fresh,
    is_sample,
    replace,
    substitute,
    subterms,
)


def symmetries(scope: Scope, t: Term, level: int) -> Iterator[Auxiliary]:
    """Other forms of an expectation over samples. Those of level 0 are plainer than it is."""
    yield from _apart(scope, t)
    if normal(t) == t:
        yield from filter(None, [_plainest_flip(t)])
        yield from (*_swaps(t), *_absorbed(t)) if level else ()


def _equal(t: Term, new: Term, reason: str, prove: Callable[[Scope], Fact]) -> Auxiliary:
    return Auxiliary(b.eq(t, new), prove, conditions(t), Step("rule", reason, b.eq(t, new)))


def inside_out(outer: Sequence[Term], rule: Callable[..., Fact], terms: Sequence[Term], scope: Scope) -> Fact:
    """Apply a rule with the outer variables of a chain fixed, and integrate over them."""
    scopes, values = [scope], {}
    for x in outer:
        inner, values[x] = scopes[-1].fix(x.name, x.domain)
        scopes.append(inner)
    return integrated(scopes, rule(scopes[-1], *(substitute(t, values) for t in terms)))


# ---- Signs ----


def _is_symmetric(x: Term) -> bool:
    return is_sample(x) and x.domain.args[0] in (b.SIGN, b.GAUSSIAN)


def _flipped(r: Term, signs: Term, body: Term) -> Term:
    return substitute(body, {r: binder("lam", "i", signs.domain, lambda i: b.mul(signs.at(i), b.app(r, i)))})


def _summands(r: Term, body: Term) -> tuple[Term, list[Term]]:
    """An index of the signs, and each summand at it that reads them."""
    i = local("i", carrier(r.domain).args[0], body, r)
    return i, [
        t.at(i) for t in subterms(body) if is_average(t) and t.domain.args[0] == i.domain and r in t.free
    ]


@lru_cache(maxsize=1 << 12)
def _plainest_flip(t: Term) -> Auxiliary | None:
    """Flip by minus one, or by a label that stands beside the sign, whichever leaves the least term."""
    chain, body = chain_of(t)
    best, found = (size(t), t.key), None
    for r in filter(_is_symmetric, chain):
        i, summands = _summands(r, body)
        parts = (u for summand in summands for u in subterms(summand) if not u.loose and r not in u.free)
        labels = [b.mul(way, u) for u in parts if i in u.free and two_values(u) == [-1, 1] for way in (1, -1)]
        for signs in (bind("lam", i, u) for u in dict.fromkeys([b.MINUS_ONE, *labels])):
            new = normal(averaged(chain, _flipped(r, signs, body)))
            if new.op == "mean" and (size(new), new.key) < best:
                prove = partial(
                    inside_out, [x for x in chain if x != r], rules.flip, (bind("mean", r, body), signs)
                )
                best, found = (size(new), new.key), _equal(t, new, "the signs are symmetric", prove)
    return found


def _absorbed(t: Term) -> Iterator[Auxiliary]:
    """Flip each sign by that of a factor which stands beside it in absolute value."""
    chain, body = chain_of(t)
    for r in filter(_is_symmetric, chain):
        i, summands = _summands(r, body)
        for u in (u for summand in summands for u in closed_parts(summand, "max")):
            if r not in u.free and len(u.args) == 2 and not poly(b.add(*u.args)):
                signed = min(u.args, key=size)
                signs = bind("lam", i, b.ite(b.le(0, signed), 1, -1))
                new = averaged(
                    chain, replace(body, {bind("lam", i, u).args[1]: bind("lam", i, signed).args[1]})
                )

                def prove(scope: Scope, r: Term = r, signs: Term = signs, new: Term = new) -> Fact:
                    outer = [x for x in chain if x != r]
                    flip = inside_out(outer, rules.flip, (bind("mean", r, body), signs), scope)
                    same = elementary(scope, b.eq(averaged(chain, _flipped(r, signs, body)), new))
                    return algebra(scope, b.eq(t, new), [flip, same])

                yield _equal(t, new, "the signs absorb those of the other factors", prove)


def _swaps(t: Term) -> Iterator[Auxiliary]:
    """Exchange a sample and its ghost wherever a sign is negative. This adds signs, or removes them."""
    chain, body = chain_of(t)
    for k, first in enumerate(chain):
        for second in chain[k + 1 :]:
            if is_sample(first) and first.domain == second.domain and not _is_symmetric(first):
                law, pair = b.draws(b.SIGN, first.domain.args[1]), averaged([first, second], body)
                signs = next((x for x in chain if x.domain == law), local("r", law, t, *chain))
                outer = list(dict.fromkeys([*(x for x in chain if x not in (first, second)), signs]))
                new = normal(averaged(outer, rules.swapped(pair, signs)))
                if size(new) < 2 * size(t):
                    prove = partial(inside_out, outer, rules.swap, (pair, signs))
                    yield _equal(t, new, "swap points with the ghost sample, by the signs", prove)


# ---- Samples in two parts ----


def _length(t: Term) -> Term:
    """The number of indices that a binder, or its variable, runs over."""
    return normal(carrier(t.domain).args[0])


def _cuts(t: Term, sample: Term) -> Iterator[Term | None]:
    """For each read of a sample, at an index i or k + i, the length of the first part."""
    if t.op == "app" and t.args[0] == sample:
        index, own = t.args[1], [x for x in t.args[1].free if carrier(x.domain).op == "indices"]
        yield None if len(own) != 1 else _length(own[0]) if index == own[0] else normal(b.sub(index, own[0]))
    elif t == sample:
        yield None
    elif sample in t.free:
        for arg in (opened(t)[1],) if t.op in BINDERS else t.args:
            yield from _cuts(arg, sample)


def _read_apart(t: Term, sample: Term, first: Term, second: Term) -> Term:
    if t.op == "app" and t.args[0] == sample:
        index = t.args[1]
        return (
            b.app(first, index)
            if index.op == "var"
            else b.app(second, normal(b.sub(index, first.domain.args[1])))
        )
    if sample not in t.free:
        return t
    if t.op in BINDERS:
        x, body = opened(t, first, second)
        return bind(t.op, x, _read_apart(body, sample, first, second))
    return t.with_args([_read_apart(arg, sample, first, second) for arg in t.args])


def _apart(scope: Scope, t: Term) -> Iterator[Auxiliary]:
    """Where a sample is read only through the two parts of a split, they are independent samples."""
    sample, body = opened(t)
    cuts = set(_cuts(body, sample))
    cut, (law, whole) = next(iter(cuts), None), t.domain.args
    if len(cuts) == 1 and cut is not None and is_parametric(cut) and holds(scope, b.lt(cut, whole)):
        rest = normal(b.sub(whole, cut))
        first = local(t.name, b.draws(law, cut), t, sample)
        second = local(f"{t.name}'", b.draws(law, rest), t, sample, first)
        value = _read_apart(body, sample, first, second)
        function = bind("lam", first, bind("lam", second, value))
        lemma = by_rule(
            b.eq(t, averaged([first, second], value)), rules.split_sample, function, law, cut, rest
        )
        remark = Step("rule", "the two parts of the sample are independent samples")
        yield Auxiliary(lemma.claim, lemma.prove, lemma.guards, remark)


def splits(scope: Scope, t: Term, others: Sequence[Term]) -> Iterator[Auxiliary]:
    """A sum split where its summand changes form, or where another sum ends."""
    if (test := _test_of(t)) is not None and holds(scope, b.lt(test.args[1], _length(t))):
        yield _equal(t, _by_parts(t, test)[0], "split the sum", partial(in_two_parts, average=t))
    for cut in dict.fromkeys(map(_length, others)):
        if cut != _length(t) and holds(scope, b.lt(cut, _length(t))):
            yield by_rule(rules.sum_in_two(t, cut), rules.split_sum, t, cut, reason="split the sum")


def _test_of(average: Term) -> Term | None:
    """The condition `i <= k` on which the summand changes from one form to another."""
    i, body = opened(average)
    tests = (t.args[0] for t in closed_parts(body, "ite") if t.data == "pick" or i in t.args[0].args)
    return next((t for t in tests if t.op == "le" and t.args[0] == i and i not in t.args[1].free), None)


def _by_parts(average: Term, test: Term) -> tuple[Term, list[tuple[Term, Term]]]:
    """The weighted average of the two forms, and each part of the sum with the mean of its own form."""
    whole, parts = rules.sum_in_two(average, test.args[1]).args[1], []
    for branch, t in enumerate(
        (u for u in closed_parts(whole, "mean") if u.domain.args[0] in _halves(average, test)), 1
    ):
        if branch <= 2:
            i, body = opened(t)
            choices = [u for u in closed_parts(body, "ite") if u.args[0].args[1:] == test.args[1:]]
            parts.append((t, bind("mean", i, replace(body, {u: u.args[branch] for u in choices}))))
    return b.div(replace(whole, dict(parts)), _length(average)), parts


def _halves(average: Term, test: Term) -> tuple[Term, Term]:
    return b.indices(test.args[1]), b.indices(normal(b.sub(_length(average), test.args[1])))


def in_two_parts(scope: Scope, average: Term) -> Fact:
    """An average whose summand changes form at one index, as the weighted average of the two forms."""
    test = _test_of(average)
    if test is None:
        raise Refused("{0} has one form throughout", average)
    value, parts = _by_parts(average, test)
    facts = [rules.split_sum(scope, average, test.args[1])]
    for t, plain in parts:
        inner, i = scope.fix(t.name, t.domain)
        facts.append(rules.integrate(inner, elementary(inner, b.eq(t.at(i), plain.at(i)))))
    return restate(scope, b.eq(average, value), *facts)


# ---- Finite sums ----


def terms_of(average: Term) -> Auxiliary:
    """Each term of a finite sum is at most the sum, if none is negative."""
    members = carrier(average.domain)
    claim = binder(
        "forall", average.name, members, lambda i: b.le(average.at(i), b.mul(b.card(members), average))
    )

    def prove(scope: Scope) -> Fact:
        inner, i = scope.fix(average.name, members)
        return generalize(inner, rules.point_mass(inner, average, i))

    return Auxiliary(claim, prove, conditions(average))


def finite_union(scope: Scope, claim: Term) -> Fact:
    """A claim about all members of a finite set fails only where it fails for one."""
    each = binder("mean", claim.name, b.uniform(claim.domain), lambda x: rules.fails(claim.at(x)))
    count = b.mul(b.card(claim.domain), each)
    inner, denial = scope.assume(b.lt(count, 1))
    fixed, x = inner.fix(claim.name, claim.domain)
    holds_at = algebra(fixed, claim.at(x), [denial, rules.point_mass(fixed, each, x)])
    facts = [discharge(inner, generalize(fixed, holds_at)), rules.declared(scope, count)]
    return algebra(scope, b.le(rules.fails(claim), count), facts)


def union_bounds(scope: Scope, t: Term) -> Iterator[Auxiliary]:
    """Where an event speaks of all members of a finite set, or of the largest, it fails for one member."""
    chain, body = chain_of(t)
    event = body.args[0] if b.is_indicator(body) else b.TRUE
    for part in subterms(event):
        is_finite_one = part.op in ("forall", "sup") and not part.loose and part.domain.free <= t.free
        if is_finite_one and not part.free.isdisjoint(chain) and is_finite(scope, part.domain):
            x, y = fresh(part.name, part.domain), fresh(part.name, b.uniform(part.domain))
            each = bind("forall", x, replace(event, {part: part.at(x)}))
            count = bind("mean", y, rules.fails(each.at(y)))
            claim = b.le(b.sub(1, t), b.mul(b.card(part.domain), averaged(chain, count)))

            def rule(inner: Scope, each: Term, event: Term) -> Fact:
                union = finite_union(inner, each)
                implied = elementary(inner, b.implies(each, event))
                return algebra(inner, b.le(rules.fails(event), union.claim.args[1]), [union, implied])

            def prove(inner: Scope, each: Term = each, claim: Term = claim) -> Fact:
                return restate(inner, claim, inside_out(chain, rule, (each, event), inner))

            yield Auxiliary(claim, prove, conditions(t), Step("rule", "by the union bound", claim))
            return
