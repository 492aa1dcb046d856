"""Small finite models as a guide to the prover. They can lose a proof or delay it, but never make one."""

from __future__ import annotations

from collections.abc import Sequence

from radproof.kernel import Fact, Scope
from radproof.kernel.normal import normal
from radproof.kernel.polynomial import as_term, minus
from radproof.prover.forms import (
    difference,
    is_average,
    is_existence,
    is_expectation,
    is_relation,
    mentioning,
)
from radproof.prover.known import hypotheses, per_scope
from radproof.search import looks_false as fails_in_a_model
from radproof.terms import (
    BINDERS,
    Sequent,
    Term,
    bind,
    build as b,
    fresh,
    is_sample,
    replace,
    substitute,
    subterms,
)

COPIES = 200


def _given(scope: Scope, facts: Sequence[Fact] = ()) -> tuple[Term, ...]:
    claims = [known.claim for known in hypotheses(scope)] + [fact.claim for fact in facts]
    return tuple(t for t in claims if not is_existence(t))


@per_scope
def looks_false(scope: Scope, claim: Term, facts: Sequence[Fact] = (), roughly: bool = False) -> bool:
    """Whether a small finite model fails the claim."""
    return fails_in_a_model(Sequent(_given(scope, facts), claim), roughly)


@per_scope
def fails_for_long_samples(scope: Scope, claim: Term) -> bool:
    """Whether a model fails it once its samples are repeated many times, which keeps their means.

    A width such as 1/sqrt(m) is too wide for any small sample to pass it.
    """
    sizes = frozenset(x.domain.args[1] for x in claim.free if is_sample(x))
    if not is_relation(claim) or not any(size.op == "var" for size in sizes):
        return False
    # An expectation over samples is computed on the short one, so it may only count in the claim's favour.
    small = (t for monomial, c in difference(claim).items() if c > 0 for t, _ in monomial)
    if any(is_expectation(u) for t in small for u in subterms(t)):
        return False
    *given, longer = (_repeated(normal(t), sizes) for t in (*_given(scope), claim))
    return fails_in_a_model(Sequent(tuple(given), longer))


@per_scope
def is_atypical(scope: Scope, claim: Term, samples: tuple[Term, ...], *values: tuple[Term, Term]) -> bool:
    """Whether an inequality fails for long samples whose means are the true ones, with its shares at 0."""
    if claim.op not in ("le", "lt") or not all(map(is_sample, samples)):
        return False
    widths = mentioning(difference(claim), (x for x in claim.free if x.kind == "share"))
    rest = minus(difference(claim), widths)
    small = (u for monomial, c in rest.items() if c > 0 for t, _ in monomial for u in subterms(t))
    if any(c < 0 for c in widths.values()) or any(map(is_expectation, small)):
        return False
    sizes = frozenset(x.domain.args[1] for x in samples if x.domain.args[1].op == "var")
    claims = [_typical(normal(t), samples) for t in (*_given(scope), b.le(as_term(rest), 0))]
    if not sizes or any(not t.free.isdisjoint(samples) for t in claims):
        return False
    *given, typical = (_repeated(substitute(t, dict(values)), sizes) for t in claims)
    return fails_in_a_model(Sequent(tuple(given), typical))


def _typical(t: Term, samples: Sequence[Term]) -> Term:
    if t.op == "var" or t.free.isdisjoint(samples):
        return t
    if t.op not in BINDERS:
        return t.with_args([_typical(arg, samples) for arg in t.args])
    i, body = t.open()
    body = _typical(body, samples)
    for sample in (x for x in samples if is_average(t) and x in body.free):
        z = fresh("z", sample.domain.args[0])
        if i not in (drawn := replace(body, {b.app(sample, i): z})).free:
            return bind("mean", z, drawn)
    return bind(t.op, i, body)


def _repeated(t: Term, sizes: frozenset[Term]) -> Term:
    if t.op == "var" or t.op in ("app", "growth", "sensitivity") or sizes.isdisjoint(t.free):
        return b.mul(COPIES, t) if t in sizes else t
    kept = int(t.op in BINDERS)
    return t.with_args([*t.args[:kept], *(_repeated(arg, sizes) for arg in t.args[kept:])])
