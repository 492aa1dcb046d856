"""Values for plain sums, series and improper integrals. sympy suggests each, and it is then proved."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.polys.polyerrors import BasePolynomialError

from radproof.errors import InputError
from radproof.kernel import Fact, Scope
from radproof.kernel.evident import is_parametric
from radproof.kernel.normal import normal
from radproof.kernel.scope import algebra
from radproof.language.lowering import lower, to_sympy
from radproof.prover.core.ranges import as_sum, inducted, primitive
from radproof.prover.forms import is_average, size
from radproof.prover.lemmas import Auxiliary, conditions, elementary
from radproof.prover.outcome import Step
from radproof.terms import Term, binder, build as b, is_continuum, substitute, subterms

LARGEST = 40
_K = lower(sympy.Symbol("index of a sum", integer=True, positive=True))


def _summand(t: Term) -> Term | None:
    """That of a sum from 1, if it is a short term in rational functions and powers."""
    whole = as_sum(t)
    if is_continuum(whole.domain) or whole.domain.args[0] != b.ONE:
        return None
    body = whole.at(_K)
    moving = (u for u in subterms(body) if _K in u.free)
    is_plain = all(u.op in ("var", "add", "mul", "pow", "exp") for u in moving) and is_parametric(body)
    return body if is_plain and _K in body.free and size(body) <= LARGEST else None


def _suggested(value: sympy.Expr, like: Term) -> Term | None:
    with suppress(InputError):
        found = lower(value)
        if is_parametric(found) and found.free <= like.free:
            return found
    return None


@lru_cache(maxsize=1 << 10)
def _antidifference(body: Term) -> Term | None:
    """A term in k that goes up by the summand at k from k - 1 to k."""
    k, summand = to_sympy(_K), to_sympy(body)
    with suppress(BasePolynomialError, NotImplementedError, TypeError):
        if (ratio := gosper_term(summand, k)) is not None:
            return _suggested(sympy.factor((summand * ratio).subs(k, k + 1)), body)
    return None


def of_sum(t: Term) -> Iterator[Auxiliary]:
    """A finite sum that telescopes, by induction."""
    is_finite = is_average(t) or (t.op == "sum" and t.domain.args[1] != b.INFINITY)
    if not is_finite or (body := _summand(t)) is None or (level := _antidifference(body)) is None:
        return
    whole = as_sum(t)
    count = whole.domain.args[1]

    def up_to(k: Term) -> Term:
        own = whole.with_args((b.integers(1, k), whole.args[1]))
        return b.eq(own, b.sub(substitute(level, {_K: k}), normal(substitute(level, {_K: b.ZERO}))))

    claim = up_to(count)

    def prove(scope: Scope) -> Fact:
        each = binder("forall", "k", b.integers(0, count), up_to)
        fact = inducted(scope, each, count, elementary, lambda inner, after, _: elementary(inner, after))
        return algebra(scope, claim, [fact])

    with suppress(ZeroDivisionError):
        yield Auxiliary(
            claim, prove, (*conditions(claim), b.le(0, count)), Step("rule", "by telescoping", claim)
        )


def limit(t: Term) -> Term | None:
    """The likely value of a series, or of an integral to infinity."""
    if t.op != "sum" or t.domain.args[1] != b.INFINITY or t.domain.args[0].op == "infinity":
        return None
    x, body = t.open()
    if is_continuum(t.domain):
        level, start = primitive(normal(body), x), t.domain.args[0]
    else:
        x, start, summand = _K, b.ZERO, _summand(t)
        level = summand and _antidifference(summand)
    if level is None or not is_parametric(level):
        return None
    with suppress(ZeroDivisionError, NotImplementedError, TypeError):
        far = _suggested(sympy.limit(to_sympy(substitute(level, {x: _K})), to_sympy(_K), sympy.oo), level)
        return normal(b.sub(far or b.ZERO, substitute(level, {x: start})))
    return None
