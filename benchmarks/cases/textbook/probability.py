"""Thirty true exercises in probability, graded by the length of the proof; model-labelled."""

from sympy import (
    And,
    Eq,
    FiniteSet,
    Implies,
    Interval,
    Min,
    Naturals,
    Rational,
    Reals,
    Symbol,
    exp,
    log,
    oo,
    sqrt,
    symbols,
)

from radproof import (
    Adapted,
    Bernoulli,
    Corollary,
    Distribution,
    E,
    Example,
    Exercise,
    Independent,
    Lemma,
    Map,
    Normal,
    P,
    Posteriors,
    Predictable,
    Process,
    Random,
    Sample,
    Space,
    Theorem,
    Vectors,
    almost_surely,
    auto,
    big_O,
    concave,
    covariance,
    exists,
    finite,
    forall,
    indices,
    integers,
    iterate,
    kl,
    mean,
    norm,
    sensitivity,
    sub_exponential,
    sub_gaussian,
    sup,
    total,
    total_variation,
    variance,
)

m, d = symbols("m d", integer=True, positive=True)
u, alpha, epsilon, s, tau, theta = symbols("u alpha epsilon s tau theta", positive=True)
b, c, p, q, v, K = symbols("b c p q v K", positive=True)
mu = Symbol("mu", real=True)
unit, bit, positive = Interval(0, 1), FiniteSet(0, 1), Interval.open(0, oo)

Y, T = Random("Y", Reals), Random("T", Interval(0, oo))
A, B = Random("A B", Reals, Reals)
N, coin = Random("N", Normal(0, s)), Random("I", Bernoulli(p))
psi = Map("psi", Reals, Reals)
X = Space("X")
w, width = Map("w", indices(m), Reals), Map("c", indices(m), positive)
Ys, linked = Independent("Y", Reals, m), Process("Y", Reals, m)
hits, data = Independent("I", bit, m), Independent("U", X, m)
F = Map("F", data, Reals)
game = Process("G", Interval(-1, 1), m)
past = Process("H", X, m)
step = Adapted("xi", past, Reals)
D = Distribution("D", X)
S = Sample("S", D, m)
joint = Distribution("D", X, bit)


def always(claim):
    return forall(indices(m), claim)


def added(term):
    return total(indices(m), lambda i: term(i))


def unbiased(sequence, history):
    return always(lambda i: almost_surely(Eq(E(sequence(i), given=history.before(i)), 0)))


def regression(x):
    return mean(joint.given(x), lambda y: y)


# ---- Easy ----

easy_tail_from_a_third_absolute_moment = Lemma(
    given=[E(abs(Y) ** 3) <= K], claim=P(abs(Y) > u) <= K / u**3, proof=auto
)
easy_variance_of_a_difference = Lemma(
    given=[finite(E(A**2)), finite(E(B**2))],
    claim=Eq(variance(A - B), variance(A) + variance(B) - 2 * covariance(A, B)),
    proof=auto,
)
easy_lower_quantile_of_a_sub_gaussian = Lemma(
    given=[sub_gaussian(Y, s), alpha < 1],
    claim=P(Y < E(Y) - s * sqrt(2 * log(1 / alpha))) <= alpha,
    proof=auto,
)
easy_exponential_moment_of_a_coin = Example(
    given=[p < 1], claim=E(exp(theta * coin)) <= exp(p * (exp(theta) - 1)), proof=auto
)
easy_concave_utility_of_a_gamble = Lemma(
    given=[concave(psi), Eq(E(Y), mu), finite(E(psi(Y)))], claim=E(psi(Y)) <= psi(mu), proof=auto
)
easy_mean_size_of_a_centred_normal = Example(claim=E(abs(N)) <= s, proof=auto)
ranged = Independent("R", lambda i: Interval(-width(i), width(i)), m)
easy_hoeffding_for_symmetric_ranges = Theorem(
    claim=P(added(ranged) - E(added(ranged)) <= -u) <= exp(-(u**2) / (2 * added(lambda i: width(i) ** 2))),
    proof=auto,
)
easy_known_factor_leaves_a_conditional_mean = Lemma(
    given=[finite(E(A**2)), finite(E(B**2))], claim=Eq(E(B * E(A, given=B)), E(A * B)), proof=auto
)
easy_discounted_rewards_add_up = Exercise(
    given=[q < 1], claim=total(integers(0, m), lambda k: c * q**k) <= c / (1 - q), proof=auto
)
easy_small_divergence_keeps_laws_close = Lemma(
    claim=forall(
        Posteriors(D), lambda Q: Implies(kl(Q, D) <= 2 * epsilon**2, total_variation(Q, D) <= epsilon)
    ),
    proof=auto,
)

# ---- Medium ----

medium_variance_of_a_correlated_average = Lemma(
    given=[always(lambda i: variance(linked(i)) <= v)],
    claim=variance(mean(linked, lambda y: y)) <= v,
    proof=auto,
)
medium_weighted_noise_at_a_given_confidence = Corollary(
    given=[always(lambda i: And(Eq(E(Ys(i)), 0), sub_gaussian(Ys(i), s))), alpha < 1],
    claim=P(added(lambda i: w(i) * Ys(i)) <= s * sqrt(2 * log(1 / alpha) * added(lambda i: w(i) ** 2)))
    >= 1 - alpha,
    proof=auto,
)
medium_majority_of_weak_voters_is_right = Corollary(
    given=[always(lambda i: P(Eq(hits(i), 1)) >= Rational(1, 2) + epsilon)],
    claim=P(added(hits) <= m / 2) <= exp(-2 * m * epsilon**2),
    proof=auto,
)
medium_largest_of_sub_exponentials = Corollary(
    given=[always(lambda i: And(Eq(E(linked(i)), 0), sub_exponential(linked(i), s, b))), u >= s**2 / b],
    claim=P(exists(indices(m), lambda i: linked(i) > u)) <= m * exp(-u / (2 * b)),
    proof=auto,
)
medium_mean_deviation_from_bounded_differences = Corollary(
    given=[sensitivity(F(data), data) <= c / m],
    claim=E(abs(F(data) - E(F(data)))) <= c / sqrt(2 * m),
    proof=auto,
)
medium_discounted_fair_game = Theorem(
    given=[unbiased(game, game), added(lambda i: w(i) ** 2) <= v],
    claim=P(abs(added(lambda i: w(i) * game(i))) >= u) <= 2 * exp(-(u**2) / (2 * v)),
    proof=auto,
)
medium_weak_law_for_martingale_differences = Theorem(
    given=[unbiased(step, past), always(lambda i: E(step(i) ** 2) <= s**2)],
    claim=P(abs(added(step)) / m > epsilon) <= s**2 / (m * epsilon**2),
    proof=auto,
)
medium_a_third_of_the_mean_is_often_passed = Lemma(
    given=[Eq(E(T), 1), E(T**2) <= K], claim=P(T > Rational(1, 3)) >= 4 / (9 * K), proof=auto
)
medium_second_moment_under_a_gaussian_tail = Lemma(
    given=[forall(positive, lambda x: P(T > x) <= 2 * exp(-(x**2) / K))], claim=E(T**2) <= 2 * K, proof=auto
)
noise = Random("g", Normal(Vectors("V", d)))
medium_largest_gaussian_coordinate_on_average = Corollary(
    claim=E(norm(noise, oo)) <= sqrt(2 * log(2 * d)), proof=auto
)
medium_bayes_error_is_below_the_rarer_label = Exercise(
    claim=mean(joint.inputs, lambda x: Min(regression(x), 1 - regression(x)))
    <= Min(mean(joint, lambda x, y: y), 1 - mean(joint, lambda x, y: y)),
    proof=auto,
)
medium_conditional_variance_is_smaller_on_average = Lemma(
    given=[finite(E(A**2))], claim=E(variance(A, given=B)) <= variance(A), proof=auto
)
medium_order_of_the_error_of_a_light_mean = Corollary(
    given=[always(lambda i: And(Eq(E(Ys(i)), mu), sub_gaussian(Ys(i), s)))],
    claim=E(abs(mean(Ys, lambda y: y) - mu)) <= big_O(s / sqrt(m)),
    proof=auto,
)

# ---- Hard ----

hard_mean_from_a_shifted_gaussian_tail = Lemma(
    given=[forall(positive, lambda x: P(T > b + x) <= exp(-(x**2) / (2 * s**2)))],
    claim=E(T) <= b + 2 * s,
    proof=auto,
)
hard_fair_game_stays_under_a_curve = Theorem(
    given=[unbiased(game, game), alpha < 1],
    claim=P(
        forall(
            integers(1, m), lambda k: total(integers(1, k), lambda i: game(i)) <= sqrt(2 * k * log(m / alpha))
        )
    )
    >= 1 - alpha,
    proof=auto,
)
hard_noisy_contraction_forgets_its_start = Theorem(
    given=[q < 1, always(lambda i: E(abs(linked(i))) <= b)],
    claim=E(abs(iterate(mu, lambda k, state: q * state + linked(k), m))) <= q**m * abs(mu) + b / (1 - q),
    proof=auto,
)
rule = Map("ell", [Naturals, X], unit)
hard_countable_class_with_square_weights = Theorem(
    given=[alpha < 1],
    claim=P(
        forall(
            integers(1, oo),
            lambda k: (
                mean(D, lambda x: rule(k, x))
                <= mean(S, lambda x: rule(k, x)) + sqrt((2 * log(k) + log(2 / alpha)) / (2 * m))
            ),
        )
    )
    >= 1 - alpha,
    proof=auto,
)
guess = Predictable("h", S, X)
payoff = Map("ell", [X, X], unit)
hard_progressive_validation_interval = Theorem(
    given=[alpha < 1],
    claim=P(
        abs(mean(indices(m), lambda i: payoff(guess(i), S(i)) - mean(D, lambda x: payoff(guess(i), x))))
        <= sqrt(2 * log(2 / alpha) / m)
    )
    >= 1 - alpha,
    proof=auto,
)
score = Map("g", X, unit)
hard_excess_square_loss_is_a_distance = Theorem(
    claim=mean(joint.inputs, lambda x: abs(score(x) - regression(x))) ** 2
    <= mean(joint, lambda x, y: (score(x) - y) ** 2) - mean(joint, lambda x, y: (regression(x) - y) ** 2),
    proof=auto,
)
hard_expected_maximum_from_second_moments = Theorem(
    given=[always(lambda i: And(Eq(E(linked(i)), mu), variance(linked(i)) <= s**2))],
    claim=E(sup(indices(m), lambda i: linked(i))) <= mu + s * sqrt(m),
    proof=auto,
)
