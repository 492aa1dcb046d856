"""Gaussian widths

The mean of the largest inner product with a Gaussian vector, over a ball, a finite set or a net.
"""

from sympy import Eq, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Corollary,
    E,
    Lemma,
    Map,
    Maps,
    Normal,
    P,
    Point,
    Random,
    Space,
    Theorem,
    Vectors,
    assume,
    at_most,
    by,
    card,
    chained,
    covering_number,
    dot,
    equals,
    exists,
    finite,
    fix,
    forall,
    have,
    indices,
    norm,
    obtain,
    steps,
    sub_gaussian,
    sup,
    total,
    variance,
)
from radproof.theorems.axioms import a_cover
from radproof.theorems.light_tails import variance_of_a_sub_gaussian
from radproof.theorems.probability import _maxima, expected_maximum_of_sub_gaussians, sub_gaussian_tail

d, n = symbols("d n", integer=True, positive=True)
R, epsilon = symbols("R", nonnegative=True), symbols("epsilon", positive=True)
T, V = Space("T"), Vectors("V", d)
g, a, v = Random("g", Normal(V)), Map("a", T, V), Point("v", V)


def best(point, members=T):
    return sup(members, lambda t: dot(g, point(t)))


width = E(best(a))
is_short = forall(T, lambda t: norm(a(t)) <= R)

width_of_a_ball = Theorem(
    title="The Gaussian width of a set in a ball",
    given=[forall(T, lambda t: norm(a(t) - v) <= R)],
    claim=width <= R * sqrt(d),
    proof=steps(
        fix(T, lambda t: have(dot(g, a(t) - v) <= R * norm(g))),
        have(best(a) <= dot(g, v) + R * norm(g)),
        width,
        at_most(E(dot(g, v)) + R * E(norm(g))),
        at_most(R * sqrt(d)),
    ),
    law=chained(),
)
width_of_a_finite_set = Theorem(
    title="The Gaussian width of a finite set",
    given=[is_short],
    claim=width <= R * sqrt(2 * log(card(T))),
    proof=steps(
        fix(
            T,
            Reals,
            lambda t, s: steps(
                have(dot(a(t), a(t)) <= R**2),
                E(exp(s * dot(g, a(t)))),
                equals(exp(s**2 * dot(a(t), a(t)) / 2)),
                at_most(exp(s**2 * R**2 / 2)),
            ),
        ),
        have(width <= sqrt(2 * R**2 * log(card(T))), by(_maxima.at(T=T, Y=lambda t: dot(g, a(t)), v=R**2))),
    ),
    law=chained(),
)
largest_gaussian_coordinate = Corollary(
    title="The largest coordinate of a Gaussian vector",
    claim=E(norm(g, oo)) <= sqrt(2 * log(2 * d)),
    proof=steps(
        have(
            E(sup(indices(d), lambda j: abs(g[j]))) <= sqrt(2 * log(2 * d)),
            by(_maxima.at(T=indices(d), Y=lambda j: g[j], v=1)),
        ),
        have(norm(g, oo) <= sup(indices(d), lambda j: abs(g[j]))),
    ),
    law=chained(),
)

net, rho = Map("c", indices(n), T), Map("rho", [T, T], Reals, bounded=False)
is_finer = forall(T, T, lambda t, u: norm(a(t) - a(u)) <= rho(t, u))
fewest = covering_number(T, rho, epsilon)


def is_net(c, count):
    return forall(T, lambda t: exists(indices(count), lambda j: rho(t, c(j)) <= epsilon))


def from_a_net(count):
    return width <= R * sqrt(2 * log(count)) + epsilon * sqrt(d)


on_the_net = best(lambda j: a(net(j)), indices(n))

_width_on_a_net = Lemma(
    given=[is_short, is_finer, is_net(net, n)],
    claim=from_a_net(n),
    proof=steps(
        fix(
            T,
            T,
            lambda t, u: assume(
                rho(t, u) <= epsilon,
                have(norm(a(t) - a(u)) <= epsilon),
                have(dot(g, a(t) - a(u)) <= epsilon * norm(g)),
            ),
        ),
        fix(T, lambda t: have(dot(g, a(t)) <= on_the_net + epsilon * norm(g))),
        have(best(a) <= on_the_net + epsilon * norm(g)),
        have(
            E(on_the_net) <= R * sqrt(2 * log(n)),
            by(width_of_a_finite_set.at(T=indices(n), a=lambda j: a(net(j)), R=R)),
        ),
        have(width <= E(on_the_net) + epsilon * E(norm(g))),
        have(E(norm(g)) <= sqrt(d)),
    ),
)
width_at_one_scale = Theorem(
    title="The Gaussian width, from one net",
    given=[is_short, is_finer],
    claim=from_a_net(fewest),
    proof=obtain(
        Maps(indices(fewest), T),
        lambda c: is_net(c, fewest),
        lambda c: have(from_a_net(fewest), by(_width_on_a_net.at(c=c, n=fewest, a=a, rho=rho, R=R))),
        reason=by(a_cover.at(X=T, rho=rho, r=epsilon)),
    ),
    law=chained(),
)

# ---- Sub-Gaussian coordinates ----

Z, axes = Random("Z", V), indices(d)
sigma, tau = symbols("sigma tau", positive=True)
has_light_coordinates = [
    forall(axes, lambda j: Eq(E(Z[j]), 0)),
    forall(axes, lambda j: sub_gaussian(Z[j], sigma)),
]
largest = sup(axes, lambda j: abs(Z[j]))
tail = 2 * exp(-(tau**2) / (2 * sigma**2))

tail_of_the_largest_coordinate = Theorem(
    title="The largest of sub-Gaussian coordinates",
    given=has_light_coordinates,
    claim=P(norm(Z, oo) >= tau) <= d * tail,
    proof=steps(
        fix(axes, lambda j: have(P(abs(Z[j]) >= tau) <= tail, by(sub_gaussian_tail))),
        have(Eq(norm(Z, oo), largest)),
        P(norm(Z, oo) >= tau),
        at_most(P(exists(axes, lambda j: abs(Z[j]) >= tau))),
        at_most(total(axes, lambda j: P(abs(Z[j]) >= tau))),
        at_most(d * tail),
    ),
)
mean_of_the_largest_coordinate = Theorem(
    title="The largest of sub-Gaussian coordinates",
    given=has_light_coordinates,
    claim=E(norm(Z, oo)) <= sigma * sqrt(2 * log(2 * d)),
    proof=steps(
        have(
            E(largest) <= sigma * sqrt(2 * log(2 * d)),
            by(expected_maximum_of_sub_gaussians.at(T=axes, Y=lambda j: Z[j], s=sigma)),
        ),
        have(Eq(norm(Z, oo), largest)),
    ),
    law=chained(),
)
squares = total(axes, lambda j: Z[j] ** 2)

mean_length_by_coordinates = Theorem(
    title="The mean length of a random vector",
    given=[forall(axes, lambda j: E(Z[j] ** 2) <= sigma**2)],
    claim=E(norm(Z)) <= sigma * sqrt(d),
    proof=steps(
        have(finite(E(dot(Z, Z)))),
        have(E(dot(Z, Z)) <= E(squares)),
        have(E(squares) <= d * sigma**2),
        E(norm(Z)),
        at_most(sqrt(E(dot(Z, Z)))),
        at_most(sigma * sqrt(d)),
    ),
    law=chained(),
)


def with_light_tails(given, *lines):
    """The `lines` show that a coordinate is centred and sub-Gaussian."""

    def second_moment(j):
        spread = have(variance(Z[j]) <= sigma**2, by(variance_of_a_sub_gaussian))
        return steps(*(line(j) for line in lines), spread, have(E(Z[j] ** 2) <= sigma**2))

    return {
        "given": given,
        "claim": E(norm(Z)) <= sigma * sqrt(d),
        "proof": steps(fix(axes, second_moment), by(mean_length_by_coordinates.at(sigma=sigma))),
        "law": chained(),
    }


length_with_light_coordinates = Corollary(**with_light_tails(has_light_coordinates))
length_of_a_sub_gaussian_vector = Corollary(
    **with_light_tails(
        [
            forall(Ball(V, 1), lambda e: Eq(E(dot(e, Z)), 0)),
            forall(Ball(V, 1), lambda e: sub_gaussian(dot(e, Z), sigma)),
        ],
        lambda j: have(Eq(E(Z[j]), 0)),
        lambda j: have(sub_gaussian(Z[j], sigma)),
    )
)
