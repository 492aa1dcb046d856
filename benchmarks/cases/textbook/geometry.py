"""Thirty true statements on norms, matrices, covers, networks and gradient methods; model-labelled."""

from sympy import And, Eq, Interval, Max, Rational, Reals, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Corollary,
    Distribution,
    E,
    Exercise,
    FunctionClass,
    Lemma,
    Map,
    Maps,
    Matrices,
    Point,
    Random,
    Sample,
    Space,
    Subset,
    Theorem,
    Vectors,
    auto,
    big_O,
    covering_number,
    dot,
    empirical_rademacher,
    entrywise,
    forall,
    image,
    indices,
    integers,
    iterate,
    lipschitz,
    mean,
    norm,
    outer,
    packing_number,
    sub_gaussian,
    sup,
    total,
)

d, k, n, depth, T = symbols("d k n H T", integer=True, positive=True)
B, G, R, Lam = symbols("B G R Lambda", positive=True)
delta, epsilon, gamma, lam, L, p, q, sigma = symbols("delta epsilon gamma lambda L p q sigma", positive=True)

V, U = Vectors("V", d), Vectors("U", k)
Wide, Back, Square = Matrices(U, V), Matrices(V, U), Matrices(V, V)
x, y, c = Point("x", V), Point("y", V), Point("c", U)
A, A2, N = Point("A", Wide), Point("C", Wide), Point("N", Back)
Z = Space("Z")
S = Sample("S", Distribution("D", Z), n)
inputs = Sample("S", Distribution("D", Ball(V, R)), n)
F, F2, vectorial = FunctionClass("F", Z, Reals), FunctionClass("G", Z, Reals), FunctionClass("F", Z, U)
signed = FunctionClass("F", Z, Interval(-B, B))
act = Map("a", Reals, Reals)
K = Subset("K", V)
f, slope = Map("f", V, Reals), Map("g", V, V)


def relu(s):
    return Max(0, s)


def apart(a, b):
    return norm(a - b)


# ---- One theorem or law ----

easy_norms_fall_with_the_exponent = Lemma(given=[1 <= p, p <= q], claim=norm(x, q) <= norm(x, p), proof=auto)
easy_length_by_the_largest_coordinate = Lemma(
    given=[norm(x, oo) <= epsilon], claim=norm(x) <= epsilon * sqrt(d), proof=auto
)
easy_frobenius_norm_of_a_product = Lemma(
    claim=norm(N @ A, "fro") <= norm(N, "op") * norm(A, "fro"), proof=auto
)
easy_gram_form_is_a_squared_length = Lemma(claim=Eq(dot(x, (A.T @ A) @ x), norm(A @ x) ** 2), proof=auto)
easy_entry_below_the_spectral_norm = Lemma(
    claim=forall(integers(1, k), integers(1, d), lambda i, j: abs(A[i, j]) <= norm(A, "op")), proof=auto
)
easy_matrix_pairs_with_an_outer_product = Lemma(claim=Eq(dot(A, outer(c, x)), dot(c, A @ x)), proof=auto)
easy_packing_shrinks_with_the_radius = Lemma(
    claim=packing_number(F, S, 3 * epsilon) <= packing_number(F, S, epsilon), proof=auto
)
easy_volume_bound_in_the_one_norm = Lemma(
    claim=covering_number(Ball(V, B, norm=1), lambda a, b: norm(a - b, 1), epsilon)
    <= (1 + 2 * B / epsilon) ** d,
    proof=auto,
)
easy_one_centre_covers_a_bounded_class = Lemma(claim=covering_number(signed, S, 2 * B, oo) <= 1, proof=auto)

# ---- Two or three combined ----

medium_two_layers_stretch_by_their_norms = Exercise(
    given=[lipschitz(act, L)],
    claim=norm(N @ entrywise(act, A @ x) - N @ entrywise(act, A @ y))
    <= L * norm(N, "op") * norm(A, "op") * norm(x - y),
    proof=auto,
)
medium_score_of_a_shallow_network = Exercise(
    given=[norm(c) <= 1, norm(A, "fro") <= Lam, norm(x) <= R],
    claim=abs(dot(c, entrywise(relu, A @ x))) <= Lam * R,
    proof=auto,
)
medium_difference_of_two_outer_squares = Exercise(
    claim=norm(outer(x, x) - outer(y, y), "fro") <= (norm(x) + norm(y)) * norm(x - y), proof=auto
)
medium_perturbed_matrix_keeps_a_lower_bound = Exercise(
    given=[norm(A @ x) >= gamma * norm(x), norm(A - A2, "fro") <= epsilon],
    claim=norm(A2 @ x) >= (gamma - epsilon) * norm(x),
    proof=auto,
)
medium_image_in_the_one_norm = Exercise(
    claim=norm(A @ x, 1) <= sqrt(k) * norm(A, "op") * norm(x, 1), proof=auto
)
medium_packing_of_a_ball_at_small_radii = Corollary(
    given=[epsilon <= R],
    claim=packing_number(Ball(V, R), apart, epsilon) <= (5 * R / epsilon) ** d,
    proof=auto,
)
medium_cover_of_pointwise_maxima = Lemma(
    claim=covering_number(image(F, F2, lambda a, b: lambda z: Max(a(z), b(z))), S, 2 * epsilon)
    <= covering_number(F, S, epsilon) * covering_number(F2, S, epsilon),
    proof=auto,
)
target = Map("y", Z, Reals)
medium_entropy_of_absolute_errors = Lemma(
    claim=log(covering_number(image(F, lambda a: lambda z: abs(a(z) - target(z))), S, epsilon, 1))
    <= log(covering_number(F, S, epsilon, oo)),
    proof=auto,
)
medium_cover_of_single_neurons = Corollary(
    given=[lipschitz(act, L)],
    claim=covering_number(image(Ball(V, Lam), lambda w: lambda z: act(dot(w, z))), inputs, epsilon, oo)
    <= (1 + 2 * L * Lam * R / epsilon) ** d,
    proof=auto,
)
medium_average_of_summed_outputs = Lemma(
    given=[
        forall(
            integers(1, k),
            lambda j: empirical_rademacher(image(vectorial, lambda h: lambda z: h(z)[j]), S) <= gamma,
        )
    ],
    claim=empirical_rademacher(
        image(vectorial, lambda h: lambda z: total(integers(1, k), lambda j: relu(h(z)[j]))), S
    )
    <= k * gamma,
    proof=auto,
)
medium_discretization_with_a_power_entropy = Corollary(
    given=[log(covering_number(signed, S, epsilon)) <= G / epsilon**2],
    claim=empirical_rademacher(signed, S) <= epsilon + B * sqrt(2 * G / n) / epsilon,
    proof=auto,
)
medium_subgradient_step_nears_a_comparator = Lemma(
    given=[forall(V, V, lambda a, b: f(a) - f(b) <= dot(slope(a), a - b)), norm(slope(x)) <= G],
    claim=norm(x - gamma * slope(x) - y) ** 2
    <= norm(x - y) ** 2 - 2 * gamma * (f(x) - f(y)) + gamma**2 * G**2,
    proof=auto,
)
medium_strong_convexity_bounds_the_excess = Lemma(
    given=[forall(V, V, lambda a, b: f(b) >= f(a) + dot(slope(a), b - a) + lam / 2 * norm(a - b) ** 2)],
    claim=f(x) - f(y) <= norm(slope(x)) ** 2 / (2 * lam),
    proof=auto,
)
noise = Random("xi", V)
medium_energy_of_a_sub_gaussian_vector = Corollary(
    given=[forall(integers(1, d), lambda j: And(Eq(E(noise[j]), 0), sub_gaussian(noise[j], sigma)))],
    claim=E(norm(noise) ** 2) <= d * sigma**2,
    proof=auto,
)
medium_entropy_of_a_bounded_set_of_vectors = Corollary(
    given=[forall(K, lambda a: norm(a) <= 1), epsilon <= Rational(1, 3)],
    claim=log(covering_number(K, apart, epsilon)) <= big_O(d * log(1 / epsilon)),
    proof=auto,
)

# ---- Four or more, or an induction ----

blocks = Map("W", indices(depth), Square)


def residual(start):
    return iterate(start, lambda i, h: h + entrywise(relu, blocks(i) @ h), depth)


hard_residual_network_is_lipschitz = Theorem(
    given=[forall(indices(depth), lambda i: norm(blocks(i), "op") <= gamma)],
    claim=norm(residual(x) - residual(y)) <= (1 + gamma) ** depth * norm(x - y),
    proof=auto,
)
hard_descent_converges_under_gradient_dominance = Theorem(
    given=[
        forall(V, V, lambda a, b: f(b) <= f(a) + dot(slope(a), b - a) + L / 2 * norm(b - a) ** 2),
        forall(V, lambda a: 2 * lam * (f(a) - f(y)) <= norm(slope(a)) ** 2),
        lam < L,
    ],
    claim=f(iterate(x, lambda t, a: a - slope(a) / L, T)) - f(y) <= (1 - lam / L) ** T * (f(x) - f(y)),
    proof=auto,
)
pushes = Map("g", [indices(T), V], Ball(V, G))
hard_iterates_stay_near_the_start = Theorem(
    claim=norm(iterate(x, lambda t, a: a - gamma * pushes(t, a), T) - x) <= gamma * G * T, proof=auto
)
shallow = image(
    Ball(U, B, norm=1),
    Maps(indices(k), Ball(V, Lam)),
    lambda a, rows: lambda z: total(integers(1, k), lambda j: a[j] * act(dot(rows(j), z))),
)
hard_two_layers_with_any_activation = Theorem(
    given=[lipschitz(act, L), Eq(act(0), 0)],
    claim=empirical_rademacher(shallow, inputs) <= 2 * L * B * Lam * R / sqrt(n),
    proof=auto,
)
hard_chaining_for_a_nonparametric_class = Theorem(
    given=[forall(Interval.open(0, oo), lambda s: log(covering_number(signed, S, s)) <= G / s)],
    claim=empirical_rademacher(signed, S) <= big_O(sqrt(G * B / n)),
    proof=auto,
)
Y = Space("Y")
D = Distribution("D", Ball(V, R), Y)
train, ell = Sample("S", D, n), Map("ell", [Y, U], Interval(0, 1))
hard_expected_gap_of_linear_scores = Theorem(
    given=[lipschitz(ell, L)],
    claim=E(
        sup(
            Ball(Wide, Lam, norm="fro"),
            lambda W: (
                mean(D, lambda z, label: ell(label, W @ z)) - mean(train, lambda z, label: ell(label, W @ z))
            ),
        )
    )
    <= 3 * L * Lam * R * sqrt(k / n),
    proof=auto,
)
