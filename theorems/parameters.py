"""Covers by parameters

A class with one real parameter, and one with two vectors of them.
"""

from sympy import And, Eq, Rational, Reals, floor, symbols

from radproof import (
    Corollary,
    Map,
    Space,
    Vectors,
    assume,
    at_most,
    by,
    chained,
    covering_number,
    fix,
    forall,
    have,
    indices,
    inf,
    norm,
    packing_number,
    steps,
)
from radproof.theorems.axioms import (
    every_member_a_centre,
    one_member_to_a_centre,
    pairs_of_centres,
)
from radproof.theorems.entropy import L, R, T, d, epsilon, k, parametric_cover, place, rho

number, cells = Map("theta", T, Reals), indices(floor(L * R / epsilon) + 1)


def moved(t, u):
    return abs(number(t) - number(u))


def scaled(t):
    return L * (number(t) - inf(T, number)) / epsilon


def cell(t):
    return floor(scaled(t)) + 1


def between(i, j):
    return abs(i - j)


def stretched(t, u):
    return abs(L * number(t) - L * number(u))


quarter = Rational(1, 4)
grid = covering_number(cells, between, quarter)
on_a_line = [
    forall(T, T, lambda t, u: moved(t, u) <= R),
    forall(T, T, lambda t, u: rho(t, u) <= L * moved(t, u)),
]
packing_of_an_interval = Corollary(
    given=on_a_line,
    claim=packing_number(T, rho, epsilon) <= 1 + L * R / epsilon,
    proof=steps(
        fix(
            T,
            lambda t: steps(
                have(And(inf(T, number) <= number(t), number(t) - inf(T, number) <= R)),
                have(And(scaled(t) >= 0, scaled(t) <= L * R / epsilon)),
                have(And(cell(t) >= 1, cell(t) <= floor(L * R / epsilon) + 1)),
            ),
        ),
        fix(
            T,
            T,
            cells,
            lambda t, u, j: assume(
                And(between(cell(t), j) <= quarter, between(cell(u), j) <= quarter),
                have(abs(scaled(t) - scaled(u)) <= 1),
                have(L * moved(t, u) <= epsilon),
                have(rho(t, u) <= epsilon),
            ),
        ),
        packing_number(T, rho, epsilon),
        at_most(
            grid,
            by(one_member_to_a_centre.at(U=cells, W=cells, g=cell, sigma=between, s=quarter, r=epsilon)),
        ),
        at_most(floor(L * R / epsilon) + 1, by(every_member_a_centre.at(T=cells, rho=between, r=quarter))),
    ),
    law=chained(),
)
cover_of_an_interval = Corollary(
    title="A class with one parameter",
    given=on_a_line,
    claim=covering_number(T, rho, epsilon) <= 1 + L * R / epsilon,
    proof=steps(
        fix(T, T, lambda t, u: have(Eq(stretched(t, u), L * moved(t, u)))),
        covering_number(T, rho, epsilon),
        at_most(packing_number(T, stretched, epsilon)),
        at_most(1 + L * R / epsilon, by(packing_of_an_interval.at(theta=number, rho=stretched))),
    ),
    law=chained(),
)

W, second_space = Space("W"), Vectors("U", k)
second_place, joint = Map("eta", W, second_space), Map("rho", [[T, W], [T, W]], Reals, bounded=False)
L2, R2 = symbols("M", positive=True), symbols("B", nonnegative=True)


def in_the_first(t, u):
    return norm(L * place(t) - L * place(u))


def in_the_second(t, u):
    return norm(L2 * second_place(t) - L2 * second_place(u))


def in_both(x, y):
    return L * norm(place(x[0]) - place(y[0])) + L2 * norm(second_place(x[1]) - second_place(y[1]))


factors = covering_number(T, in_the_first, epsilon / 2), covering_number(W, in_the_second, epsilon / 2)
sizes = (1 + 4 * L * R / epsilon) ** d, (1 + 4 * L2 * R2 / epsilon) ** k

cover_by_two_parameters = Corollary(
    title="A class that is Lipschitz in each of two parameters",
    given=[
        forall(T, lambda t: norm(place(t)) <= R),
        forall(W, lambda t: norm(second_place(t)) <= R2),
        forall([T, W], [T, W], lambda x, y: joint(x, y) <= in_both(x, y)),
    ],
    claim=covering_number([T, W], joint, epsilon) <= sizes[0] * sizes[1],
    proof=steps(
        fix(T, T, lambda t, u: have(Eq(in_the_first(t, u), L * norm(place(t) - place(u))))),
        fix(W, W, lambda t, u: have(Eq(in_the_second(t, u), L2 * norm(second_place(t) - second_place(u))))),
        have(
            factors[0] <= sizes[0],
            by(parametric_cover.at(rho=in_the_first, epsilon=epsilon / 2, theta=place, L=L, R=R)),
        ),
        have(
            factors[1] <= sizes[1],
            by(
                parametric_cover.at(
                    T=W,
                    V=second_space,
                    rho=in_the_second,
                    epsilon=epsilon / 2,
                    theta=second_place,
                    L=L2,
                    R=R2,
                )
            ),
        ),
        have(
            covering_number([T, W], joint, epsilon) <= factors[0] * factors[1],
            by(
                pairs_of_centres.at(
                    T=T,
                    U=W,
                    rho=in_the_first,
                    sigma=in_the_second,
                    tau=joint,
                    r=epsilon / 2,
                    s=epsilon / 2,
                    q=epsilon,
                )
            ),
        ),
    ),
    law=chained(),
)
