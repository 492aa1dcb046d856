"""Sixty true steps that a graduate text takes without comment; model-labelled."""

from sympy import Eq, FiniteSet, Interval, Max, Rational, Reals, exp, floor, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    P,
    Point,
    Sample,
    Signs,
    Space,
    Vectors,
    auto,
    card,
    convex,
    dot,
    exists,
    forall,
    growth,
    hull,
    image,
    increasing,
    indicator,
    indices,
    inf,
    lipschitz,
    mean,
    norm,
    packing_number,
    sup,
    total,
    variance,
)

n, m, N = symbols("n m N", integer=True, positive=True)
s, epsilon, delta, lam, M, rho = symbols("s epsilon delta lambda M rho", positive=True)
a, b = symbols("a b", real=True)
positive, unit = Interval.open(0, oo), Interval(0, 1)

Z, Omega = Space("Z"), Space("Omega")
D, prior = Distribution("D", Z), Distribution("pi", Omega)
S, T, signs = Sample("S", D, n), Sample("T", D, m), Signs("sigma", n)
g, h, p, q = Map("g", Z, Reals), Map("h", Z, Reals), Map("p", Z, unit), Map("q", Z, unit)
phi, psi = Map("phi", Reals, Reals), Map("psi", Reals, Reals)
loss, fit, penalty = Map("ell", [Omega, Z], Interval(0, M)), Map("A", S, Omega), Map("J", Omega, unit)
U, W, Y = Map("U", S, Reals), Map("W", S, Reals), Map("Y", T, Reals)
stats = Map("R", [indices(N), S], Reals)
F, G, H = FunctionClass("F", Z, unit), FunctionClass("G", Z, unit), FunctionClass("H", Z, FiniteSet(-1, 1))
V = Vectors("V")
x, y, w, embed = Point("x", V), Point("y", V), Point("w", V), Map("Phi", Z, V)


def mass(event):
    return mean(D, lambda z: indicator(event(z)))


def cost(omega, source):
    return mean(source, lambda z: loss(omega, z))


def drift(f):
    return mean(S, f) - mean(D, f)


# ---- Instances and witnesses ----

polynomial_tail_at_a_chosen_level = Lemma(
    given=[forall(positive, lambda e: P(abs(U(S)) >= e) <= M / e**2)],
    claim=P(abs(U(S)) >= sqrt(M / delta)) <= delta,
    proof=auto,
)
confidence_statement_at_half_the_level = Lemma(
    given=[delta < 1, forall(Interval.open(0, 1), lambda e: P(U(S) > log(1 / e)) <= e)],
    claim=P(U(S) <= log(2 / delta)) >= 1 - delta / 2,
    proof=auto,
)
penalised_bound_at_the_fitted_parameter = Lemma(
    given=[P(forall(Omega, lambda o: cost(o, D) <= cost(o, S) + penalty(o))) >= 1 - delta],
    claim=P(cost(fit(S), D) <= cost(fit(S), S) + penalty(fit(S))) >= 1 - delta,
    proof=auto,
)
bound_for_every_slack_has_no_slack = Lemma(
    given=[forall(positive, lambda e: mean(D, g) <= a + e)], claim=mean(D, g) <= a, proof=auto
)
best_slope_is_no_worse_than_zero = Lemma(
    claim=inf(Reals, lambda e: mean(S, lambda z: (g(z) - e * h(z)) ** 2)) <= mean(S, lambda z: g(z) ** 2),
    proof=auto,
)
surrogate_above_the_step_under_a_mean = Lemma(
    given=[forall(Reals, lambda e: indicator(e <= 0) <= phi(e))],
    claim=mass(lambda z: g(z) * h(z) <= 0) <= mean(D, lambda z: phi(g(z) * h(z))),
    proof=auto,
)
positive_mean_has_a_positive_point = Lemma(
    given=[mean(D, g) > mean(D, h)], claim=exists(Z, lambda z: g(z) > h(z)), proof=auto
)
small_infimum_has_a_witness = Lemma(
    given=[inf(Omega, lambda o: cost(o, D)) < epsilon],
    claim=exists(Omega, lambda o: cost(o, D) < epsilon),
    proof=auto,
)
some_statistic_takes_its_share = Lemma(
    given=[total(indices(N), lambda j: stats(j, S)) >= s],
    claim=exists(indices(N), lambda j: stats(j, S) >= s / N),
    proof=auto,
)
some_rate_gives_the_gaussian_exponent = Lemma(
    claim=exists(positive, lambda e: e**2 * M / 2 - e * s <= -(s**2) / (2 * M)), proof=auto
)
every_member_has_a_near_neighbour_in_mean = Lemma(
    given=[forall(F, lambda f: exists(G, lambda e: mean(S, lambda z: abs(f(z) - e(z))) <= epsilon))],
    claim=inf(G, lambda e: mean(S, e)) <= inf(F, lambda f: mean(S, f)) + epsilon,
    proof=auto,
)

# ---- Suprema and infima ----

supremum_of_a_mean_below_the_mean_envelope = Lemma(
    claim=sup(F, lambda f: mean(S, f)) <= mean(S, lambda z: sup(F, lambda f: f(z))), proof=auto
)
subclass_has_a_larger_infimum = Lemma(
    claim=inf(F, lambda f: mean(D, f)) <= inf(FunctionClass("K", within=F), lambda f: mean(D, f)), proof=auto
)
supremum_of_a_product_of_means = Lemma(
    claim=sup(F, lambda f: mean(S, f) * mean(T, f))
    <= sup(F, lambda f: mean(S, f)) * sup(F, lambda f: mean(T, f)),
    proof=auto,
)
constants_leave_a_supremum = Lemma(
    claim=Eq(sup(F, lambda f: (total(S, f) - a) / n), sup(F, lambda f: mean(S, f)) - a / n), proof=auto
)
bounded_penalty_moves_an_infimum_little = Lemma(
    claim=inf(Omega, lambda o: cost(o, S) + lam * penalty(o)) <= inf(Omega, lambda o: cost(o, S)) + lam,
    proof=auto,
)
supremum_over_a_hull_of_a_mean = Lemma(claim=Eq(sup(hull(F), drift), sup(F, drift)), proof=auto)
event_of_a_large_supremum_is_a_union = Lemma(
    claim=Eq(P(sup(F, drift) > s), P(exists(F, lambda f: drift(f) > s))), proof=auto
)
expected_worst_drift_is_not_negative = Lemma(claim=E(sup(F, drift)) >= 0, proof=auto)

# ---- Means ----

absolute_mean_below_the_root_mean_square = Lemma(
    claim=abs(mean(D, g) - mean(D, h)) <= sqrt(mean(D, lambda z: (g(z) - h(z)) ** 2)), proof=auto
)
jensen_for_the_reciprocal = Lemma(claim=1 / (1 + mean(S, p)) <= mean(S, lambda z: 1 / (1 + p(z))), proof=auto)
jensen_for_the_positive_part = Lemma(claim=Max(0, E(U(S))) <= E(Max(0, U(S))), proof=auto)
higher_power_of_a_loss_is_smaller = Lemma(claim=mean(D, lambda z: p(z) ** (N + 1)) <= mean(D, p), proof=auto)
variance_of_a_sum_by_twice_the_parts = Lemma(
    claim=variance(D, lambda z: g(z) + h(z)) <= 2 * variance(D, g) + 2 * variance(D, h), proof=auto
)
mean_splits_along_an_event = Lemma(
    claim=Eq(
        mean(D, g),
        mean(D, lambda z: g(z) * indicator(h(z) < a)) + mean(D, lambda z: g(z) * indicator(h(z) >= a)),
    ),
    proof=auto,
)
difference_of_square_losses = Lemma(
    claim=abs(mean(S, lambda z: p(z) ** 2) - mean(S, lambda z: q(z) ** 2))
    <= 2 * mean(S, lambda z: abs(p(z) - q(z))),
    proof=auto,
)
log_partition_dominates_the_mean = Lemma(
    claim=mean(prior, lambda o: cost(o, S)) <= log(mean(prior, lambda o: exp(lam * cost(o, S)))) / lam,
    proof=auto,
)

# ---- Events ----

chain_of_two_likely_inequalities = Lemma(
    given=[P(U(S) > W(S) + s) <= delta, P(W(S) > a) <= epsilon],
    claim=P(U(S) > a + s) <= delta + epsilon,
    proof=auto,
)
larger_statistic_has_a_larger_tail = Lemma(claim=P(U(S) - abs(W(S)) >= s) <= P(U(S) >= s / 2), proof=auto)
each_failure_is_rare_so_all_are = Lemma(
    given=[forall(indices(N), lambda j: P(abs(stats(j, S)) <= s) >= 1 - delta)],
    claim=P(exists(indices(N), lambda j: abs(stats(j, S)) > s)) <= N * delta,
    proof=auto,
)
squaring_inside_an_event = Lemma(claim=Eq(P(abs(drift(g)) <= s), 1 - P(drift(g) ** 2 > s**2)), proof=auto)
chernoff_step_for_the_lower_tail = Lemma(claim=P(U(S) <= a) <= exp(lam * a) * E(exp(-lam * U(S))), proof=auto)
likely_bound_controls_a_bounded_mean = Lemma(
    given=[P(cost(fit(S), D) > epsilon) <= delta], claim=E(cost(fit(S), D)) <= epsilon + M * delta, proof=auto
)
two_likely_events_meet = Lemma(
    given=[mass(lambda z: g(z) > 0) >= Rational(3, 4), mass(lambda z: h(z) > 0) >= Rational(1, 2)],
    claim=mass(lambda z: g(z) * h(z) > 0) >= Rational(1, 4),
    proof=auto,
)
large_maximum_of_two = Lemma(claim=P(Max(U(S), W(S)) >= a) <= P(U(S) >= a) + P(W(S) >= a), proof=auto)

# ---- Independence ----

test_error_of_a_fitted_parameter_is_unbiased = Lemma(
    claim=Eq(E(cost(fit(S), T)), E(cost(fit(S), D))), proof=auto
)
exponential_moments_of_two_samples_multiply = Lemma(
    claim=Eq(E(exp(U(S) - Y(T))), E(exp(U(S))) * E(exp(-Y(T)))), proof=auto
)
largest_draw_has_a_power_law = Lemma(claim=Eq(P(sup(S, g) <= a), mass(lambda z: g(z) <= a) ** n), proof=auto)
expected_count_of_exceedances = Lemma(
    claim=Eq(E(total(S, lambda z: indicator(g(z) > h(z)))), n * mass(lambda z: g(z) > h(z))), proof=auto
)
second_moment_of_a_signed_total = Lemma(claim=E(total(signs, S, lambda e, z: e * p(z)) ** 2) <= n, proof=auto)
two_draws_differ_by_twice_the_variance = Lemma(
    claim=Eq(E((g(S(1)) - g(T(1))) ** 2), 2 * variance(D, g)), proof=auto
)

# ---- Norms and inner products ----

pythagoras_for_orthogonal_vectors = Lemma(
    given=[Eq(dot(x, y), 0)], claim=Eq(norm(x - s * y) ** 2, norm(x) ** 2 + s**2 * norm(y) ** 2), proof=auto
)
unit_vectors_with_a_large_product_are_close = Lemma(
    given=[Eq(norm(x), 1), Eq(norm(y), 1), dot(x, y) >= 1 - epsilon],
    claim=norm(x - y) <= sqrt(2 * epsilon),
    proof=auto,
)
rescaled_vector_lies_in_the_ball = Lemma(claim=norm(M * x / (s + norm(x))) <= M, proof=auto)
close_weights_give_close_mean_scores = Lemma(
    given=[forall(Z, lambda z: norm(embed(z)) <= M)],
    claim=mean(D, lambda z: dot(w, embed(z))) - mean(D, lambda z: dot(x, embed(z))) <= M * norm(w - x),
    proof=auto,
)
least_score_on_a_cube = Lemma(
    claim=Eq(inf(Ball(V, rho, oo), lambda e: dot(w, x + e)), dot(w, x) - rho * norm(w, 1)), proof=auto
)
obtuse_update_grows_slowly = Lemma(
    given=[dot(w, x) <= 0, norm(x) <= M], claim=norm(w + x) ** 2 <= norm(w) ** 2 + M**2, proof=auto
)

# ---- Lipschitz, convex and monotone functions ----

lipschitz_constants_add = Lemma(
    given=[lipschitz(phi, rho), lipschitz(psi, M)],
    claim=abs(phi(a) - s * psi(a) - phi(b) + s * psi(b)) <= (rho + s * M) * abs(a - b),
    proof=auto,
)
lipschitz_function_near_its_value_at_the_mean = Lemma(
    given=[lipschitz(phi, rho)],
    claim=mean(D, lambda z: phi(g(z))) <= phi(mean(D, g)) + rho * mean(D, lambda z: abs(g(z) - mean(D, g))),
    proof=auto,
)
convexity_at_a_third = Lemma(
    given=[convex(phi)], claim=3 * phi((a + 2 * b) / 3) <= phi(a) + 2 * phi(b), proof=auto
)
convex_loss_of_an_averaged_prediction = Lemma(
    given=[convex(phi)],
    claim=mean(D, lambda z: phi(mean(prior, lambda o: loss(o, z))))
    <= mean(prior, lambda o: mean(D, lambda z: phi(loss(o, z)))),
    proof=auto,
)
increasing_function_keeps_domination_in_mean = Lemma(
    given=[increasing(phi)],
    claim=mean(S, lambda z: phi(p(z) * q(z))) <= mean(S, lambda z: phi(p(z))),
    proof=auto,
)
markov_through_an_increasing_function = Lemma(
    given=[increasing(phi), forall(Reals, lambda e: phi(e) >= 0)],
    claim=phi(a) * mass(lambda z: g(z) >= a) <= mean(D, lambda z: phi(g(z))),
    proof=auto,
)

# ---- Counting, powers and floors ----

restrictions_are_fewer_than_members = Lemma(given=[card(F) <= N], claim=log(card(F, S)) <= log(N), proof=auto)
growth_rises_with_the_sample = Lemma(claim=growth(H, n) <= growth(H, n + m), proof=auto)
products_of_two_classes_have_few_restrictions = Lemma(
    claim=card(image(H, H, lambda f, e: lambda z: f(z) * e(z)), S) <= card(H, S) ** 2, proof=auto
)
packing_is_no_larger_than_the_class = Lemma(claim=packing_number(F, S, epsilon) <= card(F, S), proof=auto)
compound_growth_below_an_exponential = Lemma(claim=(1 + mean(D, p) / n) ** n <= exp(mean(D, p)), proof=auto)
rounded_sample_size_reaches_the_accuracy = Lemma(
    claim=M / sqrt(floor(M**2 / epsilon**2) + 1) <= epsilon, proof=auto
)
shares_by_inverse_squares_add_up = Lemma(
    claim=total(indices(N), lambda j: delta / (2 * j**2)) <= delta, proof=auto
)
