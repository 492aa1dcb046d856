"""Twelve statements, each true for some value of a constant to derive; model-labelled."""

from sympy import And, Eq, FiniteSet, Interval, Rational, Reals, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Corollary,
    Distribution,
    E,
    Exercise,
    FunctionClass,
    Lemma,
    LinearClass,
    Map,
    Matrices,
    P,
    Point,
    Process,
    Random,
    Sample,
    Space,
    Unknown,
    Vectors,
    auto,
    card,
    dot,
    empirical_rademacher,
    forall,
    image,
    indicator,
    indices,
    inf,
    mean,
    minimisers,
    norm,
    packing_number,
    rademacher,
    sensitivity,
    sub_gaussian,
    sup,
    variance,
)

n, d = symbols("n d", integer=True, positive=True)
epsilon, delta, gamma, s, M, R = symbols("epsilon delta gamma s M R", positive=True)
unit, labels = Interval(0, 1), FiniteSet(-1, 1)
c = Unknown("c")

Z = Space("Z")
D = Distribution("D", Z)
S = Sample("S", D, n)
ell, Phi = Map("ell", Z, Interval(0, M)), Map("Phi", S, Reals)
F, signed = FunctionClass("F", Z, unit), FunctionClass("F", Z, Interval(-1, 1))
V = Vectors("V", d)


def gap(f):
    return mean(D, f) - mean(S, f)


test_set_size_in_terms_of_the_range = Corollary(
    given=[delta < 1, n >= Unknown("K", M) * log(2 / delta) / epsilon**2],
    claim=P(abs(gap(ell)) > epsilon) <= delta,
    proof=auto,
)
radius_for_differences_of_three_over_n = Corollary(
    given=[delta < 1, sensitivity(Phi(S), S) <= 3 / n],
    claim=P(Phi(S) - E(Phi(S)) <= c * sqrt(log(1 / delta) / n)) >= 1 - delta,
    proof=auto,
)
mean_square_error_of_an_average = Lemma(claim=E(gap(ell) ** 2) <= c * M**2 / n, proof=auto)
oracle_term_for_empirical_minimisers = Corollary(
    given=[delta < 1],
    claim=P(
        forall(
            minimisers(signed, lambda f: mean(S, f)),
            lambda f: (
                mean(D, f)
                <= inf(signed, lambda e: mean(D, e))
                + 4 * rademacher(signed, D, n)
                + c * sqrt(log(2 / delta) / n)
            ),
        )
    )
    >= 1 - delta,
    proof=auto,
)
contraction_factor_of_a_shifted_square = Lemma(
    claim=empirical_rademacher(image(signed, lambda f: lambda z: (f(z) - 2) ** 2), S)
    <= c * empirical_rademacher(signed, S),
    proof=auto,
)
one_root_for_size_and_confidence = Corollary(
    given=[delta <= Rational(1, 3)],
    claim=P(forall(F, lambda f: abs(gap(f)) <= c * sqrt(log(card(F) / delta) / n))) >= 1 - delta,
    proof=auto,
)
task = Distribution("D", Ball(V, R), labels)
train = Sample("S", task, n)
complexity_term_of_a_margin_bound = Corollary(
    given=[delta < 1],
    claim=P(
        forall(
            Ball(V, 2),
            lambda w: (
                mean(task, lambda x, y: indicator(y * dot(w, x) <= 0))
                <= mean(train, lambda x, y: indicator(y * dot(w, x) <= gamma))
                + Unknown("K", R, gamma) / sqrt(n)
                + sqrt(log(1 / delta) / (2 * n))
            ),
        )
    )
    >= 1 - delta,
    proof=auto,
)
constant_for_sparse_weights_in_three_dimensions_or_more = Corollary(
    given=[d >= 3],
    claim=rademacher(LinearClass("F", V, M, norm=1), Distribution("D", Ball(V, 1, norm=oo)), n)
    <= c * M * sqrt(log(d) / n),
    proof=auto,
)
Ys = Process("Y", Reals, n)
level_that_a_maximum_rarely_passes = Corollary(
    given=[n >= 2, forall(indices(n), lambda i: And(Eq(E(Ys(i)), 0), sub_gaussian(Ys(i), s)))],
    claim=P(sup(indices(n), lambda i: Ys(i)) > c * s * sqrt(log(n))) <= 1 / n,
    proof=auto,
)
Y = Random("Y", Reals)
standard_deviations_for_ninety_nine_percent = Exercise(
    given=[variance(Y) <= s**2], claim=P(abs(Y - E(Y)) <= c * s) >= Rational(99, 100), proof=auto
)
A, x, y = Point("A", Matrices(V, V)), Point("x", V), Point("y", V)
modulus_of_a_squared_image = Exercise(
    given=[norm(A, "op") <= M, norm(x) <= R, norm(y) <= R],
    claim=norm(A @ x) ** 2 - norm(A @ y) ** 2 <= Unknown("K", M, R) * norm(x - y),
    proof=auto,
)
constant_in_the_packing_entropy_of_a_ball = Corollary(
    given=[epsilon <= R / 2],
    claim=log(packing_number(Ball(V, R), lambda a, b: norm(a - b), epsilon)) <= c * d * log(R / epsilon),
    proof=auto,
)
