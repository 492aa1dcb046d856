"""Covers

Distances on a sample, and how covers and packings compare. The prover chains these laws unasked.
"""

from sympy import And, Implies, Reals, oo, sqrt, symbols

from radproof import (
    Lemma,
    Map,
    Point,
    Space,
    Theorem,
    at_most,
    by,
    chained,
    covering_number,
    exists,
    fix,
    forall,
    have,
    indices,
    mean,
    sample_distance,
    steps,
    sup,
)
from radproof.theorems.axioms import (
    centre_for_centre,
    fewest_centres,
)
from radproof.theorems.laws import cauchy_schwarz

m = symbols("m", integer=True, positive=True)
r, s = symbols("r s", positive=True)
K, L = symbols("K L", nonnegative=True)
LINK, DETOUR = {"proof": by(), "law": chained()}, {"proof": by(), "law": chained(detour=True)}

# ---- Distances on a sample ----

places = indices(m)
f, g, h, u, v, w = (Map(name, places, Reals) for name in "fghuvw")


def apart(first, second, p=2):
    return sample_distance(first, second, places, p)


def in_each_norm(claim):
    return And(*map(claim, (2, 1, oo)))


def length(term):
    return sqrt(mean(places, lambda i: term(i) ** 2))


def gap(first, second):
    return lambda i: abs(first(i) - second(i))


minkowski = Lemma(
    title="Minkowski's inequality",
    given=[forall(places, lambda i: abs(f(i)) <= K * abs(g(i)) + L * abs(h(i)))],
    claim=length(f) <= K * length(g) + L * length(h),
    proof=steps(
        have(mean(places, lambda i: abs(g(i)) * abs(h(i))) <= length(g) * length(h), by(cauchy_schwarz)),
        fix(places, lambda i: have(f(i) ** 2 <= (K * abs(g(i)) + L * abs(h(i))) ** 2)),
        length(f) ** 2,
        at_most(mean(places, lambda i: (K * abs(g(i)) + L * abs(h(i))) ** 2)),
        at_most((K * length(g) + L * length(h)) ** 2),
    ),
)


def combined(size):
    return size(gap(f, g)) <= K * size(gap(h, u)) + L * size(gap(v, w))


two_distances = Lemma(
    title="Minkowski's inequality",
    given=[forall(places, lambda i: gap(f, g)(i) <= K * gap(h, u)(i) + L * gap(v, w)(i))],
    claim=in_each_norm(lambda p: apart(f, g, p) <= K * apart(h, u, p) + L * apart(v, w, p)),
    proof=steps(
        have(combined(length), by(minkowski.at(f=gap(f, g), g=gap(h, u), h=gap(v, w)))),
        have(combined(lambda term: mean(places, term))),
        have(combined(lambda term: sup(places, term))),
    ),
    law=chained(detour=True),
)
one_distance = Lemma(
    given=[forall(places, lambda i: gap(f, g)(i) <= L * gap(h, u)(i))],
    claim=in_each_norm(lambda p: apart(f, g, p) <= L * apart(h, u, p)),
    proof=by(two_distances.at(v=h, w=u, K=0)),
    law=chained(),
)
distance_triangle = Lemma(
    title="The triangle inequality",
    claim=in_each_norm(lambda p: apart(f, g, p) <= apart(f, h, p) + apart(g, h, p)),
    proof=by(two_distances.at(h=f, u=h, v=g, w=h, K=1, L=1)),
    law=chained(),
)
largest_gap = Lemma(
    given=[forall(places, lambda i: gap(f, g)(i) <= K)],
    claim=in_each_norm(lambda p: apart(f, g, p) <= K),
    **LINK,
)
distances = Lemma(
    title="The comparison of norms",
    claim=And(
        apart(f, g, 1) <= apart(f, g), apart(f, g) <= apart(f, g, oo), apart(f, g, 1) <= apart(f, g, oo)
    ),
    **DETOUR,
)

# ---- Covers and packings ----

T, U, C, W = (Space(name) for name in "TUCW")


def cost(name, members, centres):
    return Map(name, [members, centres], Reals, bounded=False)


rho, own, sigma = cost("rho", T, C), cost("rho", T, T), cost("sigma", U, W)
into, moved = Map("g", T, U, bounded=False), Map("h", W, C, bounded=False)
known = covering_number(U, sigma, s, centres=W)

transfer = Theorem(
    title="A cover in one distance is one in another",
    given=[forall(T, W, lambda t, c: Implies(sigma(into(t), c) <= s, rho(t, moved(c)) <= r))],
    claim=covering_number(T, rho, r, centres=C) <= known,
    proof=steps(
        fix(
            W,
            lambda c: have(
                exists(C, lambda e: forall(T, lambda t: Implies(sigma(into(t), c) <= s, rho(t, e) <= r))),
                by(at=moved(c)),
            ),
        ),
        by(centre_for_centre.at(X=C, U=U, W=W, rho=rho, sigma=sigma, g=into)),
    ),
    law=chained(),
)


def serves(c):
    return exists(T, lambda e: forall(T, lambda t: Implies(sigma(into(t), c) <= s, own(t, e) <= r)))


inner_centres = Theorem(
    title="Moving the centres inside",
    given=[
        forall(
            T,
            T,
            W,
            lambda t, e, c: Implies(And(sigma(into(t), c) <= s, sigma(into(e), c) <= s), own(t, e) <= r),
        )
    ],
    claim=covering_number(T, own, r) <= known,
    proof=steps(
        fix(W, lambda c: have(serves(c))),
        by(centre_for_centre.at(X=T, U=U, W=W, rho=own, sigma=sigma, g=into)),
    ),
    law=chained(),
)

centre = Point("c", C)

one_centre = Lemma(
    given=[forall(T, lambda t: rho(t, centre) <= r)],
    claim=covering_number(T, rho, r, centres=C) <= 1,
    proof=by(fewest_centres.at(X=C, rho=rho, n=1, c=lambda j: centre)),
)


def is_central(c):
    return forall(T, lambda t: own(t, c) <= r)


small_diameter = Lemma(
    given=[forall(T, T, lambda t, c: own(t, c) <= K), r >= K],
    claim=covering_number(T, own, r) <= 1,
    proof=steps(
        fix(
            T,
            lambda c: have(
                Implies(is_central(c), covering_number(T, own, r) <= 1), by(one_centre.at(C=T, rho=own, c=c))
            ),
        ),
        have(exists(T, is_central)),
    ),
    law=chained(detour=True),
)
