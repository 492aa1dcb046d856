"""The normal form of a mean: linearity, Fubini, marginals, and the expectation of a sample mean."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from radproof.kernel import normal as forms
from radproof.kernel.evident import is_singular, listed, local, opened
from radproof.kernel.polynomial import (
    Monomial,
    Poly,
    atom,
    constant,
    merged,
    partition,
    plus,
    product_term,
    scaled,
)
from radproof.terms import Term, bind, binder, build as b, carrier, replace, substitute, subterms

MOST_NESTED = 6  # longer chains of means are left in the order written


class Unsupported(Exception):
    """The term has no normal form."""


def mean(t: Term) -> Poly:
    law = forms.normal(t.domain)
    rewritten = _by_definition(t, law)
    if rewritten is not None:
        return forms.poly(rewritten)
    x = local(t.name, law, t)
    body = t.at(x)
    if law.op == "uniform" and carrier(law).op == "indices":
        body = _picks_lifted(body, x)
    parts = []
    for monomial, c in forms.poly(body).items():
        moving, fixed = partition(monomial, lambda u: x in u.free)
        parts.append(forms.times({fixed: c}, _integral((x,), moving)) if moving else {fixed: c})
    return plus(parts)


def _by_definition(t: Term, law: Term) -> Term | None:
    """The same mean under plainer laws, or as a finite sum."""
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


def averaged(chain: Sequence[Term], body: Term) -> Term:
    for x in reversed(chain):
        body = bind("mean", x, body)
    return body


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
        if t.op == "mean" and 1 <= k <= most and t.domain.free.isdisjoint(chain):
            x, body = opened(t, *chain, *(u for u, _ in factors))
            match list(forms.poly(body).items()):
                case [(inner, 1)]:
                    return flattened((*chain, x), merged((*factors, (t, -1), *inner)), most)
    return chain, factors


def _integral(chain: tuple[Term, ...], factors: Monomial) -> Poly:
    """The mean, over the chain's variables, of a product of atoms."""
    if chain[0].domain == b.GAUSSIAN and len(factors) == 1:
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
        return plus(scaled(_integral(chain, m), c) if m else constant(c) for m, c in reduced.items())
    chain = tuple(x for x in chain if x in body.free)
    return atom(min((averaged(order, body) for order in _orders(chain)), key=shape))


def _orders(chain: tuple[Term, ...]) -> Iterator[list[Term]]:
    """Samples outermost, in every order that the variables' laws leave open."""
    if len(chain) > MOST_NESTED:
        yield list(chain)
        return

    def rank(x: Term) -> tuple[bool, bool, bytes]:
        return x.domain.op != "power", x.domain.args[:1] == (b.SIGN,), shape(x.domain)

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
    return t == b.ONE or (t.op == "var" and forms.normal(carrier(t.domain)) == forms.normal(members))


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
