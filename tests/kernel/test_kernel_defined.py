"""A term is admitted only if it has a value for all that its scope allows."""

import pytest
from kernel_support import (
    CONSTANT_FUNCTIONS,
    EMPTY,
    IDENTITY,
    NATURALS,
    OPEN_UNIT,
    VECTOR,
    average,
    ball,
    k,
    lam,
    mean,
    n,
    reciprocal,
    risk,
    scope_with,
    z,
)
from kernel_terms import INDICES, UNIT, D, F, G, H, Q, S, V, X, c, e, g, m, over, phi, r, t, u

from radproof.kernel import Refused
from radproof.kernel.defined import check_inhabited, check_member
from radproof.kernel.scope import is_trivial
from radproof.terms import Term, build as b, carrier, fresh, var

Y = var("Y", b.SPACES)
y, tilted = var("y", Y), var("rho", Term("posteriors", (b.GAUSSIAN,)))
posterior, pair = var("pi", Term("posteriors", (D,))), var("w", carrier(Q))
member, bit = var("f", F), var("s", b.finite(0, 1))
chosen = var("h", b.product(F, G))
other_vector = var("q", var("W", b.vector_spaces()))
ALSO = (other_vector, chosen, y, tilted, posterior, pair, member, bit)
POLE = lam(OPEN_UNIT, reciprocal)
POLES = over("image", UNIT, lambda a: lam(OPEN_UNIT, lambda x: b.div(a, x)))
VALUES = b.restrictions(F, S, m)
WHOLE = b.interval(0, b.INFINITY, whole=True)


def op(name, *args, data=None):
    return Term(name, [b.num(arg) for arg in args], data)


def sup(members, body):
    return over("sup", members, body)


def integral(f):
    return mean(b.uniform(OPEN_UNIT), lambda x: b.app(f, x))


def covering(members, radius):
    return op("covering", members, radius, data=2)


def where(members, condition):
    return over("subset", members, condition)


DEFINED = {
    "a guarded quotient": b.ite(b.eq(c, 0), 0, reciprocal(c)),
    "a guard in either order": b.conjunction(b.le(b.log(c), 1), b.lt(0, c)),
    "roots and powers": b.add(b.sqrt(t), b.power(c, m), b.power(e, c), op("binomial", m, b.sub(n, 1))),
    "a reciprocal kept from zero": mean(D, lambda x: reciprocal(b.add(e, b.app(g, x)))),
    "a reciprocal at finitely many points": mean(
        b.uniform(INDICES), lambda i: reciprocal(b.exp(b.app(r, i)))
    ),
    "a moment of Gaussians": mean(b.draws(b.GAUSSIAN, m), lambda x: b.power(b.app(x, k), 4)),
    "a map on a bounded set": sup(UNIT, lambda x: b.app(phi, x)),
    "a bounded map of anything": sup(b.REALS, lambda x: b.indicator(b.le(x, b.app(phi, x)))),
    "a member of a hull of bounded functions": over(
        "forall", op("hull", CONSTANT_FUNCTIONS), lambda f: b.eq(risk(f), c)
    ),
    "a count of labelings": mean(S.domain, lambda s: b.log(b.card(b.restrictions(H, s, m)))),
    "the growth function": op("growth", H, m),
    "a covering number": mean(S.domain, lambda s: covering(b.restrictions(F, s, m), e)),
    "a divergence": op("kl", posterior, D),
    "a sensitivity": op("sensitivity", lam(S.domain, average), k, data=1),
    "a Lipschitz map": op("lipschitz", phi, e),
    "a subset with a member": sup(where(F, lambda f: b.le(risk(f), 1)), risk),
}

UNDEFINED = {
    "a quotient": reciprocal(t),
    "a root": b.sqrt(c),
    "a negative root": b.power(t, b.neg(b.HALF)),
    "a logarithm": b.log(t),
    "the factorial of a fraction": op("factorial", t),
    "the factorial of a negative": op("factorial", b.sub(m, n)),
    "a fraction of things to choose": op("binomial", m, t),
    "an undefined disjunct": b.disjunction(b.lt(0, c), b.lt(0, b.log(c))),
    "points of two spaces compared": b.eq(z, y),
    "vectors of two spaces": b.dot(VECTOR, other_vector),
    "a fraction of a dimension": op("vector_spaces", t),
    "the wrong guard": b.ite(b.eq(c, 0), reciprocal(c), 0),
    "an undefined guard": b.ite(b.le(reciprocal(c), 0), 1, 0),
    "claims that guard each other": b.conjunction(b.lt(0, reciprocal(c)), b.lt(0, b.log(c))),
    "an empty sample": b.draws(D, b.sub(m, 1)),
    "infinity": b.le(c, b.INFINITY),
    "infinity at the wrong end": b.interval(b.INFINITY, 0),
    "an unknown": Term("unknown", (), "C"),
    "a loose variable": Term("bound", (), 0),
    "a stranger": fresh("x", UNIT),
    "a point as a number": b.add(z, 1),
    "a choice between two spaces": b.ite(b.le(0, c), z, y),
    "a choice between functions on two sets": b.ite(b.le(0, c), phi, POLE),
    "a union of two sorts": op("union", X, Y),
    "a ball of points": op("ball", X, 1, data=2),
    "a quantifier over all maps": over("forall", phi.domain, lambda _: b.TRUE),
    "a quantifier over all spaces": over("forall", b.SPACES, lambda _: b.TRUE),
    "a point past the sample's end": b.app(S, b.add(m, 1)),
    "a supremum of nothing": sup(b.interval(0, c), lambda x: x),
    "a supremum of everything": sup(b.REALS, lambda x: x),
    "a supremum over all vectors": sup(V, b.norm),
    "a map on an unbounded set": sup(b.REALS, lambda x: b.app(phi, x)),
    "an unbounded reciprocal": sup(OPEN_UNIT, reciprocal),
    "a reciprocal of a floor that may be zero": sup(OPEN_UNIT, lambda x: reciprocal(b.add(x, t))),
    "an exponential of Gaussians": mean(b.GAUSSIAN, lambda x: b.exp(b.power(x, 2))),
    "the largest of ever more Gaussians": sup(
        NATURALS, lambda j: mean(b.draws(b.GAUSSIAN, j), lambda x: sup(b.indices(j), lambda i: b.app(x, i)))
    ),
    "a posterior of an unbounded prior": mean(tilted, lambda x: b.exp(b.power(x, 2))),
    "a member of a hull of unbounded functions": over(
        "forall", op("hull", POLES), lambda f: b.eq(integral(f), c)
    ),
    "a choice between unbounded functions": integral(b.ite(b.le(0, c), POLE, POLE)),
    "the uniform law on nothing": b.uniform(where(INDICES, lambda i: b.le(i, 0))),
    "the uniform law on a ray": b.uniform(b.NONNEGATIVE),
    "the uniform law on a point": b.uniform(b.interval(0, t)),
    "the uniform law on a space": b.uniform(X),
    "a law pushed out of its space": op("push", D, u, UNIT),
    "a law pushed by a function that misses it": op(
        "push", b.GAUSSIAN, lam(b.NONNEGATIVE, b.absolute), b.REALS
    ),
    "the count of a class": b.card(F),
    "the count of nothing": b.card(where(INDICES, lambda i: b.le(i, 0))),
    "the count of sequences of any length": b.card(
        over("image", NATURALS, lambda j: lam(b.indices(j), lambda _: b.ZERO))
    ),
    "the count of ever longer labelings": sup(
        NATURALS, lambda j: mean(b.draws(D, j), lambda s: b.card(b.restrictions(H, s, j)))
    ),
    "the covering of ever longer sequences": sup(
        NATURALS, lambda j: mean(b.draws(D, j), lambda s: covering(b.restrictions(F, s, j), e))
    ),
    "the growth of a real class": op("growth", F, m),
    "a VC dimension": op("vc", H),
    "the covering of a class": covering(F, e),
    "the covering of nothing": covering(where(VALUES, lambda _: b.FALSE), e),
    "a covering by points": covering(VALUES, t),
    "the covering of an unbounded set": covering(b.maps(INDICES, b.REALS), e),
    "a divergence from another law": op("kl", D, posterior),
    "an infinite sensitivity": op("sensitivity", lam(b.draws(b.GAUSSIAN, m), lambda x: b.app(x, k)), data=1),
    "a sensitivity at no index": op("sensitivity", lam(S.domain, average), n, data=1),
    "a sensitivity in samples of two sizes": op(
        "sensitivity", lam(S.domain, lambda _: lam(b.draws(D, n), lambda _: c)), data=2
    ),
    "a Lipschitz map on points": op("lipschitz", g, e),
}

MAY_BE_EMPTY = {
    "an interval": b.interval(0, t, hi_open=True),
    "integers between fractions": b.interval(b.div(1, 3), b.HALF, whole=True),
    "a ball": ball(c),
    "a subset": where(F, lambda f: b.le(risk(f), 0)),
    "a product": b.product(X, EMPTY),
    "sequences": b.maps(INDICES, EMPTY),
    "an image": over("image", EMPTY, lambda x: x),
    "a union": b.union(EMPTY, b.interval(0, c)),
    "a hull": b.hull(where(F, lambda f: b.le(risk(f), 0))),
    "classes": b.classes(b.maps(X, EMPTY)),
    "laws": b.laws(EMPTY),
}

SMALL = where(F, lambda f: b.le(risk(f), 1))
MEMBERS = {
    "a fraction": (b.HALF, UNIT),
    "a whole number": (b.sub(m, 1), WHOLE),
    "a vector": (b.scale(0, VECTOR), ball(1)),
    "a pair": (b.tuple_of(z, b.ONE), carrier(Q)),
    "a function": (g, u.domain),
    "a member of a subset": (member, SMALL),
    "a factor": (b.proj(chosen, 1), G),
    "a member of a hull": (member, op("hull", F)),
}
OUTSIDERS = {
    "a number": (t, UNIT),
    "a fraction": (t, WHOLE),
    "a point as a number": (z, b.REALS),
    "a claim as a number": (b.TRUE, b.REALS),
    "the first of two choices": (b.ite(b.le(0, c), u, g), g.domain),
    "the second of two choices": (b.ite(b.le(0, c), g, u), g.domain),
    "a pair with a wrong part": (b.tuple_of(z, b.ZERO), carrier(Q)),
    "a triple": (b.tuple_of(z, b.ONE, z), carrier(Q)),
    "a function with other values": (u, g.domain),
    "a function on a larger set": (IDENTITY, b.maps(UNIT, b.REALS)),
    "outside a subset's source": (t, where(UNIT, lambda _: b.TRUE)),
    "against a subset's condition": (member, where(F, lambda f: b.le(risk(f), 0))),
    "outside a hull": (g, op("hull", F)),
    "a member of another class": (member, G),
    "the other factor": (b.proj(chosen, 0), G),
    "a point of another space": (y, X),
}


@pytest.mark.parametrize("name", DEFINED)
def test_a_defined_term_is_admitted(name):
    assert scope_with(also=ALSO).admit(DEFINED[name]).free == DEFINED[name].free


@pytest.mark.parametrize("name", UNDEFINED)
def test_an_undefined_term_is_refused(name):
    scope = scope_with(also=ALSO)
    with pytest.raises(Refused):
        scope.admit(UNDEFINED[name])


@pytest.mark.parametrize("name", MAY_BE_EMPTY)
def test_a_set_may_be_empty(name):
    scope = scope_with()
    members = scope.admit(MAY_BE_EMPTY[name])
    with pytest.raises(Refused):
        check_inhabited(scope, members)


@pytest.mark.parametrize("name", MEMBERS)
def test_a_member_is_accepted(name):
    scope = scope_with(also=ALSO)
    assert check_member(scope, *map(scope.admit, MEMBERS[name])) is None


@pytest.mark.parametrize("name", OUTSIDERS)
def test_an_outsider_is_refused(name):
    scope = scope_with(also=ALSO)
    value, members = map(scope.admit, OUTSIDERS[name])
    with pytest.raises(Refused):
        check_member(scope, value, members)


def test_a_guard_is_not_cancelled_against_the_length_of_its_sum():
    first = mean(b.uniform(b.indices(bit)), lambda i: b.indicator(b.eq(i, 1)))
    claim = scope_with(also=ALSO).admit(b.eq(b.ite(b.le(1, bit), first, 0), 1))
    assert not is_trivial(claim)
