"""The rules that show a mean, a series, an integral or a supremum to exist, and that rewrite one."""

from __future__ import annotations

from radproof.algebra.rules import Inapplicable, derivative
from radproof.kernel import evident, means
from radproof.kernel.defined import check_member, inside
from radproof.kernel.normal import normal
from radproof.kernel.scope import Fact, Refused, Scope, require, rule, variable_of
from radproof.terms import (
    Term,
    bind,
    binder,
    build as b,
    fresh,
    is_continuum,
    is_law,
    replace,
    sort_of,
    subterms,
    unfold,
)

_SMOOTH = ("add", "mul", "pow", "exp", "log")


@rule
def defined(scope: Scope, t: Term) -> Fact:
    """What has been admitted exists."""
    t = scope.admit(t)
    require(t.op in ("mean", "vmean", "sum", "sup", "inf"), "{0} is no mean", t)
    return scope.derive(scope.admit_claim(b.existing(t)))


@rule
def dominated(inner: Scope, fact: Fact, depth: int) -> Fact:
    """From |f| <= g at the variables of this many scopes: if g's mean or sum is defined, f's exists.

    In place of |f| there may be a chain of means of it, by Tonelli.
    """
    require(inner.sees(fact) and fact.claim.op == "le" and depth > 0, "{0} is no bound", fact.claim)
    scopes = list(inner.chain())[: depth + 1]
    chain, scope = [variable_of(own) for own in reversed(scopes[:depth])], scopes[-1]
    small, large = (b.averaged(chain, side) for side in fact.claim.args)
    scope.admit(large)
    return scope.establish(scope.admit_claim(b.exists_absolutely(small)), fact)


@rule
def bounded_above(inner: Scope, fact: Fact) -> Fact:
    """From f <= c at the scope's variable, the supremum of f is finite; from c <= f, so is the infimum."""
    x, claim = variable_of(inner), fact.claim
    require(inner.sees(fact) and claim.op == "le" and not is_law(x.domain), "{0} is no bound", claim)
    low, high = claim.args
    require(x not in low.free or x not in high.free, "{0} is no bound", claim)
    extreme = bind("inf", x, high) if x in high.free else bind("sup", x, low)
    scope = inner.parent or inner
    return scope.establish(scope.admit_claim(b.existing(extreme)), fact)


@rule
def tonelli(scope: Scope, t: Term) -> Fact:
    """A chain of means of a non-negative term exists if those in its normal form do."""
    t = unfold(t)
    require(t.op in ("mean", "sum") and evident.sign(b.chain_of(t)[1]), "{0} may be negative", t)
    whole = scope.admit_claim(b.existing(t))
    parts = b.conjunction(*map(b.existing, means.atoms_of(t)))
    return scope.derive(scope.admit_claim(b.implies(parts, whole)))


@rule
def sections(scope: Scope, t: Term) -> Fact:
    """If a chain exists, so does its rest at almost every point of its first law, or each whole number."""
    t = unfold(t)
    is_chain = t.op in ("mean", "sum") and t.args[1].op in ("mean", "sum")
    require(is_chain and not is_continuum(t.domain), "{0} is no chain that starts with a law or a sum", t)
    each = binder("forall", t.name, t.domain, lambda x: b.exists_absolutely(t.at(x)))
    return scope.derive(b.implies(scope.admit_claim(b.exists_absolutely(t)), unfold(each)))


@rule
def as_sum(scope: Scope, average: Term) -> Fact:
    """A mean over indices, or over an interval, is a sum or an integral over their number or its length."""
    average = scope.admit(average)
    require(average.op == "mean" and average.domain.op == "uniform", "{0} is no sum", average)
    require(
        average.domain.args[0].op == "indices" or is_continuum(average.domain.args[0]),
        "{0} is no sum",
        average,
    )
    return scope.derive(scope.admit_claim(summed(average)))


def summed(average: Term) -> Term:
    (members,) = average.domain.args
    if members.op == "indices":
        size, members = members.args[0], b.integers(1, members.args[0])
    else:
        size, members = b.sub(*members.args[::-1]), b.interior(members)
    return b.eq(b.mul(size, average), binder("sum", average.name, members, average.at))


@rule
def restricted(scope: Scope, t: Term, wider: Term) -> Fact:
    """A sum is that of the same terms, and of zeros, over a wider range. Both exist if either does."""
    is_alike = t.op == "sum" and t.domain.op == wider.op == "interval" and t.domain.data[2] == wider.data[2]
    require(is_alike, "{0} is no sum", t)
    inner, x = scope.fix(t.name, t.domain)
    check_member(inner, x, scope.admit(wider))
    return scope.derive(scope.admit_claim(widened_sum(t, wider)))


def widened_sum(t: Term, wider: Term) -> Term:
    whole = binder("sum", t.name, wider, lambda x: b.ite(inside(x, t.domain), t.at(x), 0))
    first, second = (b.exists_absolutely(u.with_args((u.domain, b.absolute(u.args[1])))) for u in (t, whole))
    same = b.implies(b.conjunction(first, second), b.eq(t, whole))
    return b.conjunction(b.implies(first, second), b.implies(second, first), same)


@rule
def antiderivative(scope: Scope, function: Term, lo: Term, hi: Term) -> Fact:
    """The integral of a derivative is the change in a function that is smooth on a closed interval."""
    require(function.op == "lam", "{0} is no function", function)
    scope.demand(scope.admit(b.le(lo, hi)), "the ends {0} and {1} may be the wrong way round", lo, hi)
    inner, x = scope.fix(function.name, b.interval(lo, hi))
    body = inner.admit(function.at(x))
    moving = (t for t in subterms(body) if x in t.free and t != x)
    require(all(t.op in _SMOOTH for t in moving), "{0} may not be smooth", function)
    whole = bind("lam", x, inner.admit(slope(body, x)))
    integral = binder("sum", x.name, b.interval(lo, hi, True, True), whole.at)
    return scope.derive(scope.admit_claim(b.eq(integral, b.sub(function.at(hi), function.at(lo)))))


def slope(t: Term, x: Term) -> Term:
    """The derivative in x, with all that doesn't mention x as constants."""
    constants = {u: fresh("c", b.REALS) for u in _largest_without(t, x)}
    try:
        return replace(derivative(replace(t, constants), x), {y: u for u, y in constants.items()})
    except Inapplicable:
        raise Refused("{0} may not be smooth", t) from None


def _largest_without(t: Term, x: Term) -> list[Term]:
    if x not in t.free:
        return [] if normal(t).op == "num" else [t]
    return [] if t == x else [u for arg in t.args for u in _largest_without(arg, x)]


def in_two_stages(t: Term, known: Term) -> Term:
    """A mean as that of its conditional mean, given a function of the draw or a count of its first points."""

    def again(x: Term) -> Term:
        if sort_of(known) == "number":
            return binder(
                "mean", f"{t.name}'", b.rest(t.domain, known, x), lambda y: t.at(b.splice(x, y, known))
            )
        value = b.app(known, x)
        law = b.given(t.domain, known, value)
        return binder("mean", f"{t.name}'", law, lambda y: replace(t.at(y), {b.app(known, y): value}))

    return binder("mean", t.name, t.domain, again)


@rule
def tower(scope: Scope, t: Term, known: Term) -> Fact:
    """A mean is that of its conditional mean."""
    require(t.op == "mean", "{0} is no mean", t)
    return scope.derive(scope.admit_claim(b.eq(t, in_two_stages(t, known))))


@rule
def conditioned(scope: Scope, t: Term, known: Term) -> Fact:
    """A chain of means exists just if the same in two stages does."""
    require(t.op == "mean", "{0} is no mean", t)
    first, second = map(b.exists_absolutely, (t, in_two_stages(t, known)))
    return scope.derive(scope.admit_claim(b.conjunction(b.implies(first, second), b.implies(second, first))))
