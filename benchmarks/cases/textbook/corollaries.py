"""Thirty corollaries of a lecture on Rademacher averages and generalization bounds; model-labelled."""

from sympy import Eq, FiniteSet, Implies, Interval, Max, Min, Or, Reals, exp, log, sqrt, symbols

from radproof import (
    Ball,
    Corollary,
    Distribution,
    E,
    FunctionClass,
    LinearClass,
    Map,
    P,
    Posteriors,
    Sample,
    Signs,
    Space,
    Vectors,
    auto,
    card,
    dot,
    empirical_rademacher,
    exists,
    forall,
    growth,
    hull,
    image,
    indicator,
    indices,
    inf,
    kl,
    lipschitz,
    mean,
    minimisers,
    norm,
    rademacher,
    risk,
    sensitivity,
    subclass,
    sup,
    variance,
    vc_dimension,
    zero_one,
)

m, d, K = symbols("m d K", integer=True, positive=True)
u, epsilon, eta, rho, c, M, Lam = symbols("u epsilon eta rho c M Lambda", positive=True)
unit, labels = Interval(0, 1), FiniteSet(-1, 1)

X = Space("X")
D = Distribution("P", X)
S, signs = Sample("S", D, m), Signs("s", m)
ell, g, Psi = Map("ell", X, Interval(0, M)), Map("g", X, Reals), Map("Psi", S, Reals)
F, G = FunctionClass("F", X, Reals), FunctionClass("G", X, Reals)
costs, unit_class = FunctionClass("L", X, Interval(0, M)), FunctionClass("F", X, unit)


def excess(f):
    return mean(D, f) - mean(S, f)


def slack(count):
    return sqrt(log(count / eta) / (2 * m))


def local(functions):
    return empirical_rademacher(functions, S)


def overall(functions):
    return rademacher(functions, D, m)


# ---- Concentration ----

holdout_bound_for_a_loss_up_to_m = Corollary(
    given=[eta < 1], claim=P(mean(D, ell) > mean(S, ell) + M * slack(1)) <= eta, proof=auto
)
squared_deviation_has_an_exponential_tail = Corollary(
    claim=P(m * excess(ell) ** 2 >= u) <= 2 * exp(-2 * u / M**2), proof=auto
)
sample_size_for_a_stable_statistic = Corollary(
    given=[eta < 1, sensitivity(Psi(S), S) <= c / m, m >= c**2 * log(1 / eta) / epsilon**2],
    claim=P(Psi(S) >= E(Psi(S)) - epsilon) >= 1 - eta,
    proof=auto,
)
sample_size_from_a_variance_alone = Corollary(
    given=[variance(D, g) <= c, m * eta * epsilon**2 >= c],
    claim=P(abs(excess(g)) < epsilon) >= 1 - eta,
    proof=auto,
)
p = Map("p", X, unit)
relative_error_of_a_frequency = Corollary(
    given=[epsilon < 1],
    claim=P(abs(excess(p)) > epsilon * mean(D, p)) <= 2 * exp(-m * epsilon**2 * mean(D, p) / 3),
    proof=auto,
)
several = Map("ell", [indices(K), X], unit)
all_candidates_are_estimated_well = Corollary(
    given=[eta < 1],
    claim=P(forall(indices(K), lambda j: abs(excess(lambda x: several(j, x))) <= slack(2 * K))) >= 1 - eta,
    proof=auto,
)
worst_deviation_concentrates_about_its_mean = Corollary(
    claim=P(sup(costs, excess) - E(sup(costs, excess)) >= u * M) <= exp(-2 * m * u**2), proof=auto
)

# ---- The structure of averages ----

flipping_a_loss_keeps_the_average = Corollary(
    claim=Eq(overall(image(costs, lambda f: lambda x: M - f(x))), overall(costs)), proof=auto
)
ramp_divides_the_average_by_the_margin = Corollary(
    claim=local(image(F, lambda f: lambda x: Min(1, Max(0, 1 - f(x) / rho)))) <= local(F) / rho, proof=auto
)
average_of_midpoints_of_two_hulls = Corollary(
    claim=Eq(
        local(image(hull(F), hull(G), lambda f, e: lambda x: (f(x) + e(x)) / 2)), (local(F) + local(G)) / 2
    ),
    proof=auto,
)
average_of_exponentiated_losses = Corollary(
    claim=local(image(costs, lambda f: lambda x: exp(-c * f(x)))) <= c * local(costs), proof=auto
)
class_of_differences_doubles_the_average = Corollary(
    claim=overall(image(F, F, lambda f, e: lambda x: f(x) - e(x))) <= 2 * overall(F), proof=auto
)
each_part_is_simpler_than_the_union = Corollary(claim=local(F) + local(G) <= 2 * local(F | G), proof=auto)
symmetrization_of_the_optimistic_side = Corollary(
    given=[overall(F) <= c / sqrt(m)], claim=E(sup(F, lambda f: -excess(f))) <= 2 * c / sqrt(m), proof=auto
)

# ---- Particular classes ----

V = Vectors("V", d)
points = Sample("S", Distribution("P", V), m)
sets = FunctionClass("A", X, FiniteSet(0, 1))

exponentially_many_functions_have_a_small_average = Corollary(
    given=[card(unit_class) <= 2**d], claim=overall(unit_class) <= sqrt(2 * d / m), proof=auto
)
linear_average_by_the_empirical_energy = Corollary(
    given=[mean(points, lambda x: norm(x) ** 2) <= c**2],
    claim=empirical_rademacher(LinearClass("F", V, Lam), points) <= Lam * c / sqrt(m),
    proof=auto,
)
features = Map("phi", X, Ball(V, c))
average_of_predictors_on_bounded_features = Corollary(
    claim=overall(image(Ball(V, Lam), lambda w: lambda x: abs(dot(w, features(x)) - g(x))))
    <= c * Lam / sqrt(m),
    proof=auto,
)
traces_of_a_family_of_small_dimension = Corollary(
    given=[vc_dimension(sets) <= d], claim=card(sets, S) <= (m + 1) ** d, proof=auto
)
expected_discrepancy_of_a_family_of_sets = Corollary(
    claim=E(sup(sets, excess)) <= 2 * sqrt(2 * log(growth(sets, m)) / m), proof=auto
)

# ---- Learning ----

task, linear_task = Distribution("P", X, labels), Distribution("P", Ball(V, c), labels)
train, linear_train = Sample("S", task, m), Sample("S", linear_task, m)
H, Theta = FunctionClass("H", X, labels), Space("Theta")
prior, loss, fitted = Distribution("pi", Theta), Map("ell", [Theta, X], unit), Map("ell", [S, X], unit)


def mistakes(h, source):
    return risk(zero_one, h, source)


def gibbs(Q, source):
    return mean(Q, lambda theta: mean(source, lambda x: loss(theta, x)))


observable_bound_for_losses_up_to_m = Corollary(
    given=[eta < 1],
    claim=P(forall(costs, lambda f: excess(f) <= 2 * local(costs) + 3 * M * slack(2))) >= 1 - eta,
    proof=auto,
)
sample_size_from_a_rate_for_the_average = Corollary(
    given=[eta < 1, overall(unit_class) <= epsilon / 4, m >= 2 * log(1 / eta) / epsilon**2],
    claim=P(exists(unit_class, lambda f: excess(f) > epsilon)) <= eta,
    proof=auto,
)
one_bound_for_every_mixture = Corollary(
    given=[eta < 1, card(unit_class) <= K],
    claim=P(sup(hull(unit_class), excess) <= 2 * sqrt(2 * log(K) / m) + slack(1)) >= 1 - eta,
    proof=auto,
)
classifiers_by_their_observed_average = Corollary(
    given=[eta < 1],
    claim=P(
        exists(
            H,
            lambda h: (
                mistakes(h, task) > mistakes(h, train) + empirical_rademacher(H, train.inputs) + 3 * slack(2)
            ),
        )
    )
    <= eta,
    proof=auto,
)
realisable_sample_size = Corollary(
    given=[eta < 1, m * epsilon >= log(card(H) / eta)],
    claim=P(forall(H, lambda h: Or(mistakes(h, train) > 0, mistakes(h, task) <= epsilon))) >= 1 - eta,
    proof=auto,
)
error_minimisers_in_a_vc_class = Corollary(
    given=[eta < 1, Eq(vc_dimension(H), d), d <= m],
    claim=P(
        forall(
            minimisers(H, lambda h: mistakes(h, train)),
            lambda h: (
                mistakes(h, task) - inf(H, lambda e: mistakes(e, task))
                <= 2 * sqrt(2 * d * (1 + log(m / d)) / m) + 2 * slack(2)
            ),
        )
    )
    >= 1 - eta,
    proof=auto,
)
hard_margin_separators_generalize = Corollary(
    given=[eta < 1],
    claim=P(
        forall(
            Ball(V, 1),
            lambda w: Implies(
                forall(linear_train, lambda x, y: y * dot(w, x) > rho),
                mean(linear_task, lambda x, y: indicator(y * dot(w, x) <= 0))
                <= 2 * c / (rho * sqrt(m)) + slack(1),
            ),
        )
    )
    >= 1 - eta,
    proof=auto,
)
surrogate = Map("ell", [labels, Reals], Interval(0, M))
expected_gap_under_a_lipschitz_surrogate = Corollary(
    given=[lipschitz(surrogate, rho)],
    claim=E(sup(F, lambda f: risk(surrogate, f, task) - risk(surrogate, f, train)))
    <= 2 * rho * rademacher(F, task.inputs, m),
    proof=auto,
)
stability_at_the_root_rate_as_a_tail = Corollary(
    given=[forall(X, lambda x: sensitivity(fitted(S, x), S) <= 1 / m)],
    claim=P(excess(lambda x: fitted(S, x)) >= 1 / m + u) <= exp(-2 * m * u**2 / 9),
    proof=auto,
)
pac_bayes_at_a_fixed_temperature = Corollary(
    given=[eta < 1],
    claim=P(
        forall(
            Posteriors(prior),
            lambda Q: gibbs(Q, D) - gibbs(Q, S) <= (kl(Q, prior) + log(1 / eta)) / u + u / (8 * m),
        )
    )
    >= 1 - eta,
    proof=auto,
)
low_training_loss_means_low_risk = Corollary(
    given=[eta < 1],
    claim=P(
        forall(
            subclass(unit_class, lambda f: mean(S, f) <= epsilon),
            lambda f: mean(D, f) <= epsilon + 2 * overall(unit_class) + slack(1),
        )
    )
    >= 1 - eta,
    proof=auto,
)
