"""The normal form of a mean: linearity, Fubini, marginals, and the expectation of a sample mean."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce

from radproof.kernel import normal as forms
from radproof.kernel.evident import POSITIVE, is_singular, is_whole, listed, local, opened, sign
from radproof.kernel.polynomial import (
    Monomial,
    Poly,
    as_term,
    atom,
    constant,
    content,
    merged,
    minus,
    partition,
    plus,
    product_term,
    scaled,
)
from radproof.terms import (
    BINDERS,
    Term,
    bind,
    binder,
    build as b,
    carrier,
    fresh,
    is_law,
    is_plainly_bounded,
    plainly_exists,
    replace,
    space_of,
    substitute,
    subterms,
)

averaged = b.averaged
KEPT = "kept"
MOST_NESTED = 6  # longer chains of means are left in the order written


class Unsupported(Exception):
    """The term has no normal form."""


def mean(t: Term) -> Poly:
    """That of a mean or a sum."""
    t, law = kept(t) if t.op == "sum" else t, forms.normal(t.domain)
    rewritten = by_definition(t, law)
    if rewritten is not None:
        return forms.poly(rewritten)
    x = local(t.name, law, t)
    body = t.at(x)
    if law.op == "uniform" and carrier(law).op == "indices":
        body = _picks_lifted(body, x)
    parts = []
    for monomial, c in forms.poly(body).items():
        moving, fixed = partition(_one_exponential(monomial, x), lambda u: x in u.free)
        if _needs_a_member(x, monomial):
            parts.append(scaled(atom(bind("sum", x, product_term(monomial))), c))
        else:
            parts.append(forms.times({fixed: c}, _integral((x,), moving) if moving else _mass(x)))
    return plus(parts)


def _needs_a_member(x: Term, factors: Monomial) -> bool:
    """Whether a constant factor may be undefined where the range is empty: n terms 1/n need not sum to 1."""
    if is_law(x.domain) or any(end.op == "infinity" for end in x.domain.args):
        return False
    return forms.needs_its_guard(product_term(partition(factors, lambda u: x in u.free)[1]))


def kept(t: Term, is_inside: bool = False) -> Term:
    """Each choice in a series stays as written, for 1[p] may have a sum where 1 - 1[not p] has none."""
    if t.op == "var" or not t.args:
        return t
    is_inside |= t.op == "sum" and any(end.op == "infinity" for end in t.domain.args)
    args = [kept(arg, is_inside) for arg in t.args]
    return (
        Term("ite", args, KEPT, t.hint) if t.op == "ite" and is_inside and not t.data else t.with_args(args)
    )


def _one_exponential(monomial: Monomial, *chain: Term) -> Monomial:
    """The same product with at most one exponential in these variables, and no constant inside it."""
    own, others = partition(monomial, lambda u: u.op == "exp" and not u.free.isdisjoint(chain))
    exponent = plus(scaled(forms.poly(u.args[0]), k) for u, k in own)
    moving = {m: c for m, c in exponent.items() if any(not u.free.isdisjoint(chain) for u, _ in m)}
    parts = (p for p in (moving, minus(exponent, moving)) if p)
    return merged((*others, *((b.exp(as_term(p)), 1) for p in parts))) if own else monomial


def _mass(x: Term) -> Poly:
    """The mean or the sum of 1."""
    if is_law(x.domain):
        return constant(1)
    lo, hi = x.domain.args
    if "infinity" in (lo.op, hi.op):
        return atom(bind("sum", x, b.ONE))
    return forms.poly(b.maximum(b.add(b.sub(hi, lo), int(x.domain.data[2])), 0))


def _plainer_sum(t: Term, members: Term) -> Term | None:
    """A series from 1, a sum up to n + 1 in two parts, and any other that is plainly not empty as a mean."""
    (lo, hi), is_whole = members.args, members.data[2]
    if is_whole and hi.op == "infinity" and lo != b.ONE:
        return binder("sum", t.name, b.NATURALS, lambda k: t.at(b.add(lo, k, -1)))
    if "infinity" in (lo.op, hi.op):
        return None
    if is_whole and forms.ends_late(hi) and forms.is_at_most(lo, hi):
        return b.add(t.with_args((b.integers(lo, b.sub(hi, 1)), t.args[1])), t.at(hi))
    count = forms.normal(b.add(b.sub(hi, lo), int(is_whole)))
    if forms.is_at_most_zero(forms.poly(count)):
        return b.ZERO
    if sign(count) != POSITIVE:
        return None
    if not is_whole:
        return b.mul(count, binder("mean", t.name, b.uniform(members), t.at))
    return b.mul(count, binder("mean", t.name, b.uniform(b.indices(count)), lambda k: t.at(b.add(lo, k, -1))))


def by_definition(t: Term, law: Term) -> Term | None:
    """The same mean under plainer laws, or as a finite sum."""
    if t.op == "sum":
        return _plainer_sum(t, law)
    if law.op == "bernoulli":
        (p,) = law.args
        # The term need not be defined at a value that has no mass.
        members = space_of(p)
        is_below_one = p.data < 1 if p.op == "num" else members == b.interval(0, 1, True, True)
        has_both = sign(p) == POSITIVE and is_below_one
        if not has_both and forms.needs_its_guard(opened(t)[1]):
            return None
        return b.add(b.mul(p, t.at(b.ONE)), b.mul(b.sub(1, p), t.at(b.ZERO)))
    if law.op == "uniform" and (values := [Fraction(1)] if law.args[0] == b.indices(1) else listed(law)):
        return b.div(b.add(*(t.at(b.num(value)) for value in values)), len(values))
    base, size = law.args if law.op == "power" else (law, None)
    if base.op not in ("push", "pair"):
        return None
    parts = base.args if base.op == "pair" else base.args[:1]
    chosen: list[Term] = []
    for part in parts:
        chosen.append(local(t.name, part if size is None else b.draws(part, size), t, *chosen))

    def point(reads: Sequence[Term]) -> Term:
        return b.tuple_of(*reads) if base.op == "pair" else b.app(base.args[1], reads[0])

    if size is None:
        return averaged(chosen, t.at(point(chosen)))
    return averaged(
        chosen, t.at(binder("lam", "i", b.indices(size), lambda i: point([b.app(x, i) for x in chosen])))
    )


def pieces(t: Term) -> Iterator[Term]:
    """The chains of means and sums that must each exist, if the normal form of this one is to be right."""
    chain, body = b.chain_of(kept(t))
    most = 4 if any(x.domain.op == "power" for x in chain) else 1
    for monomial in forms.poly(body):
        longer, factors = flattened(
            tuple(chain), partition(monomial, lambda u: not u.free.isdisjoint(chain))[0], most
        )
        yield from (_whole(longer, own) for own in forms.poly(product_term(factors)))
    yield from atoms_of(t)


def keeps_its_pieces(t: Term, x: Term, value: Term) -> bool:
    """Whether each piece of each mean in the term, with this value for x, is one that it had for any x.

    If not, the normal form may now split or reorder a mean in a way that nothing has been shown to allow.
    """
    if x not in t.free or t.op == "var":
        return True
    if t.op in ("mean", "vmean", "sum") and not is_plainly_bounded(t, but_for_poles=True):
        if t.op == "vmean":
            t = along(t, fresh("w", space_of(t)))
        had = {forms.normal(substitute(b.existing(u), {x: value})) for u in pieces(t)}
        if not {forms.normal(b.existing(u)) for u in pieces(substitute(t, {x: value}))} <= {b.TRUE, *had}:
            return False
        chain, body = b.chain_of(t)
        parts: Sequence[Term] = (*(y.domain for y in chain), body)
    else:
        parts = (t.domain, opened(t)[1]) if t.op in BINDERS else t.args
    return all(keeps_its_pieces(part, x, value) for part in parts)


def written_out(t: Term) -> list[Term]:
    """The values that the normal form of a binder puts for its variable."""
    members = forms.normal(t.domain)
    if members.op in ("uniform", "bernoulli", "finite") and (values := listed(members)):
        return [*map(b.num, values)]
    if members == b.uniform(b.indices(1)):
        return [b.ONE]
    if t.op not in ("sum", "prod") or not b.is_finite_range(members):
        return []
    lo, hi = members.args
    ends = (forms.normal(b.sub(hi, k)) for k in range(2))
    return [k for k in ends if k == lo == hi or (forms.ends_late(k) and forms.is_at_most(lo, k))]


def _whole(chain: Sequence[Term], factors: Monomial) -> Term:
    """A mean among the factors is not to be read as one more link of the chain."""
    return averaged(chain, b.absolute(product_term(factors)))


def along(t: Term, w: Term) -> Term:
    """A chain of means of a vector as that of its inner product with another."""
    chain, body = b.chain_of(t)
    return averaged(chain, b.dot(w, body))


def atoms_of(t: Term) -> list[Term]:
    """The means and sums that the normal form of a chain makes."""
    _, body = b.chain_of(kept(t))
    own = {u for monomial in forms.poly(body) for u, _ in monomial}
    made = (u for monomial in forms.poly(t) for u, _ in monomial if u not in own)
    return [u for u in dict.fromkeys(made) if u.op in ("mean", "sum")]


def existing(t: Term) -> Term:
    """The normal form of the claim that t exists absolutely."""
    if plainly_exists(t):
        return b.TRUE
    if t.op in ("sup", "inf"):
        x = local(t.name, forms.normal(t.domain), t)
        return b.exists_absolutely(bind(t.op, x, forms.normal(t.at(x))))
    t, links, counts = kept(t), list[Term](), list[Term]()
    while t.op != "abs":
        law = forms.normal(t.domain)
        plainer = by_definition(t, law) if t.op == "sum" or law.op in ("push", "pair", "power") else None
        plainer = None if plainer is None or plainer.op == "add" else plainer
        if plainer is None:
            links.append(local(t.name, law, t, *links))
        elif plainer.op == "mul" and not t.domain.free.isdisjoint(links):
            counts += plainer.args[:-1]
        # A sum becomes a positive multiple of a mean, or nothing.
        t = t.at(links[-1]) if plainer is None else plainer.args[-1] if plainer.op == "mul" else plainer
        if t == b.ZERO:
            return b.TRUE
    p = _unsigned(forms.poly(b.mul(*counts, t.args[0])), links)
    for k, x in enumerate(links):
        if (read := only_read(x, as_term(p), links)) is not None:
            links[k] = local(x.name, x.domain.args[0], *links)
            p = forms.poly(replace(as_term(p), {read: links[k]}))
    body = min(as_term(p), as_term(scaled(p, -1)), key=lambda u: (len(list(subterms(u))), shape(u)))
    used = tuple(
        x for x in links if x in body.free or not is_law(x.domain) or any(x in y.domain.free for y in links)
    )
    if not used or not p:
        return b.TRUE
    whole = min((averaged(order, b.absolute(body)) for order in _orders(used)), key=shape)
    return b.TRUE if plainly_exists(whole) else b.exists_absolutely(whole)


def up_to_a_shift(law: Term, function: Term) -> tuple[Term, Term]:
    """A normal law and function that give the same random number, but for a constant."""
    x = local(function.name, law, function)
    body = as_term({m: c for m, c in forms.poly(function.at(x)).items() if any(x in u.free for u, _ in m)})
    plainer = None
    if law.op == "push":
        y = local(x.name, law.args[0], x, body)
        plainer = substitute(body, {x: b.app(law.args[1], y)})
    elif (read := only_read(x, body, ())) is not None and x not in read.args[1].free:
        y = local(x.name, law.args[0], x, body)
        plainer = replace(body, {read: y})
    if plainer is not None:
        return up_to_a_shift(y.domain, bind("lam", y, plainer))
    z = local(x.name, forms.normal(carrier(law)), x, body)
    return law, bind("lam", z, substitute(body, {x: z}))


def only_read(sample: Term, t: Term, chain: Sequence[Term]) -> Term | None:
    """The one point of a sample that a term reads, if nothing else in the chain depends on that sample."""
    reads = [u for u in subterms(t) if u.op == "app" and u.args[0] == sample]
    if sample.domain.op != "power" or len(reads) != 1 or any(sample in x.domain.free for x in chain):
        return None
    is_plain = not reads[0].loose and is_index(reads[0].args[1], b.indices(sample.domain.args[1]))
    return reads[0] if is_plain and sample not in replace(t, {reads[0]: b.PI}).free else None


def _unsigned(p: Poly, chain: Sequence[Term]) -> Poly:
    """A polynomial whose absolute value is a positive constant times this one's."""
    if len(p) != 1:
        return scaled(p, 1 / content(p)) if p else p
    (monomial,), parts = p, []
    monomial = _one_exponential(monomial, *chain)
    for t, k in monomial:
        is_absolute = t.op == "max" and len(t.args) == 2 and not plus(map(forms.poly, t.args))
        if is_absolute and k == 1 and (len(monomial) == 1 or len(forms.poly(t.args[0])) == 1):
            parts.append(_unsigned(forms.poly(t.args[0]), chain))
        elif not t.free.isdisjoint(chain) or sign(t) != POSITIVE:
            parts.append(atom(t, k))
    return reduce(forms.times, parts, constant(1))


def _picks_lifted(body: Term, i: Term) -> Term:
    """Split a summand on each choice, between two samples' points, that depends on the index."""
    for t in subterms(body):
        if t.op == "ite" and t.data == "pick" and i in t.args[0].free and not t.args[0].loose:
            if is_singular(body):
                break
            test = t.args[0]
            then, otherwise = (_picks_lifted(_decided(body, test, k), i) for k in (1, 2))
            return b.ite(test, then, otherwise)
    return body


def _decided(t: Term, test: Term, branch: int) -> Term:
    if not test.free <= t.free or t.op == "var":
        return t
    if t.op == "ite" and t.args[0] == test:
        return _decided(t.args[branch], test, branch)
    return t.with_args([_decided(arg, test, branch) for arg in t.args])


def flattened(chain: tuple[Term, ...], factors: Monomial, most: int = 1) -> tuple[tuple[Term, ...], Monomial]:
    """Take each mean among the factors, up to its power `most`, into the chain of variables."""
    for t, k in factors:
        if t.op in ("mean", "sum") and 1 <= k <= most and t.domain.free.isdisjoint(chain):
            x, body = opened(t, *chain, *(u for u, _ in factors))
            match list(forms.poly(body).items()):
                case [(inner, 1)] if not _needs_a_member(x, inner):
                    return flattened((*chain, x), merged((*factors, (t, -1), *inner)), most)
    return chain, factors


def _integral(chain: tuple[Term, ...], factors: Monomial) -> Poly:
    """The mean, over the chain's variables, of a product of atoms."""
    if chain[0].domain == b.GAUSSIAN and len(factors) == 1 and all(is_law(x.domain) for x in chain):
        z, (t, k) = chain[0], factors[0]
        if t == z and k > 0:
            return constant(0 if k % 2 else math.prod(range(1, k, 2)))
        if k == 1 and t == Term("max", (z, b.neg(z))):
            return forms.poly(b.sqrt(b.div(2, b.PI)))
    if chain[0].domain.op == "power":
        single = _drawn_singly(*flattened(chain, factors, 4))
        if single is not None:
            return forms.poly(single)
    chain, factors = flattened(chain, factors)
    body = product_term(factors)
    for t, k in factors:
        if b.is_indicator(t) and t.args[0].op == "eq" and k > 0:
            for i, j in itertools.permutations(t.args[0].args):
                if (
                    i in chain
                    and i not in j.free
                    and i.domain.op == "uniform"
                    and is_index(j, carrier(i.domain))
                ):
                    rest = averaged([x for x in chain if x != i], substitute(body, {i: j}))
                    return forms.poly(b.div(rest, carrier(i.domain).args[0]))
    reduced = forms.poly(body)
    if reduced != {factors: 1}:
        # Flattening has brought equal factors together.
        return plus(scaled(_integral(chain, m), c) for m, c in reduced.items())
    used = tuple(x for x in chain if x in body.free)
    whole = atom(min((averaged(order, body) for order in _orders(used)), key=shape)) if used else constant(1)
    return reduce(forms.times, (_mass(x) for x in chain if x not in used), whole)


def _orders(chain: tuple[Term, ...]) -> Iterator[list[Term]]:
    """Sums and then samples outermost, in every order that the variables' laws leave open."""
    if len(chain) > MOST_NESTED or any(not x.domain.free.isdisjoint(chain) for x in chain):
        yield list(chain)
        return

    def rank(x: Term) -> tuple[bool, bool, bool, bytes]:
        return is_law(x.domain), x.domain.op != "power", x.domain.args[:1] == (b.SIGN,), shape(x.domain)

    groups = [list(group) for _, group in itertools.groupby(sorted(chain, key=rank), rank)]
    for choice in itertools.product(*map(itertools.permutations, groups)):
        yield [x for group in choice for x in group]


@lru_cache(maxsize=1 << 15)
def shape(t: Term) -> bytes:
    """A key that does not depend on which variables stand for the binders around the term."""
    opened_for_binders = (x for x in t.free if x.kind in ("local", "fixed"))
    return replace(t, dict.fromkeys(opened_for_binders, b.PI)).key


def is_index(t: Term, members: Term) -> bool:
    if members.op != "indices":
        return False
    if t.op == "var" and forms.normal(carrier(t.domain)) == forms.normal(members):
        return True
    return t == b.ONE or (
        not t.loose and is_whole(t) and forms.is_at_most(b.ONE, t) and forms.is_at_most(t, members.args[0])
    )


def _drawn_singly(chain: tuple[Term, ...], factors: Monomial) -> Term | None:
    """If the first variable is a sample that is read at a few indices only: draw one such point alone."""
    sample, body = chain[0], product_term(factors)
    law, size = sample.domain.args
    reads = [t for t in subterms(body) if t.op == "app" and t.args[0] == sample]
    if not 0 < len(reads) <= 4 or not all(is_index(t.args[1], b.indices(size)) for t in reads):
        return None
    if sample in replace(body, dict.fromkeys(reads, b.PI)).free or (len(reads) > 1 and is_singular(body)):
        return None
    first, point = reads[0], local(reads[0].hint or "z", law, body, *chain)
    result = averaged((point, sample), replace(body, {first: point}))
    for other in reads[1:]:
        result = b.ite(
            b.eq(first.args[1], other.args[1]), bind("mean", sample, replace(body, {first: other})), result
        )
    return averaged(chain[1:], result)
