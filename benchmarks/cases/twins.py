"""Forty false claims, each beside a true twin. In a `close_` one, a constant is within 5% of right."""

from sympy import (
    Eq,
    FiniteSet,
    Interval,
    Max,
    Naturals,
    Rational,
    Reals,
    Symbol,
    exp,
    log,
    oo,
    pi,
    sqrt,
    symbols,
)

from radproof import (
    Adapted,
    Bernoulli,
    E,
    Gaussians,
    Independent,
    Lemma,
    Map,
    Normal,
    P,
    Predictable,
    Process,
    Random,
    Sample,
    Signs,
    Uniform,
    almost_surely,
    big_O,
    binary_kl,
    concave,
    convex,
    covariance,
    finite,
    forall,
    increasing,
    indices,
    integers,
    integral,
    iterate,
    product,
    sub_exponential,
    sub_gaussian,
    sup,
    total,
    total_variation,
    variance,
)

n = Symbol("n", integer=True, positive=True)
t, s, sigma, p, q, v, L = symbols("t s sigma p q v L", positive=True)
a, b = symbols("a b", real=True)
unit, half, R = Interval(0, 1), Rational(1, 2), Rational

X, W, B = Random("X", Reals), Random("W", Interval(0, oo)), Random("B", unit)
U, Y = Random("U Y", Reals, Reals)
G, H, V = Random("G", Normal(0, 1)), Random("H", Normal(a, sigma)), Random("V", Uniform(0, 1))
g, r, rr = Gaussians("g", n), Signs("r", n), Signs("r", n, 2)
Xs, trials = Independent("X", unit, n), Independent("X", FiniteSet(0, 1), n)
M, coins = Process("M", Interval(-1, 1), n), Sample("S", Bernoulli(p), n)
phi, psi, w = Map("phi", Reals, Reals), Map("psi", unit, Reals), Map("w", Naturals, unit)


def twins(claim, wrong, right, *given):
    return Lemma(given=given, claim=claim(wrong), expect="refuted"), Lemma(
        given=given, claim=claim(right), expect="open"
    )


def summed(sequence):
    return total(sequence, lambda x: x)


def centred(term):
    return term - E(term)


def staked(kind):
    stake = kind("A", M, Interval(-1, 1))
    return total(indices(n), lambda i: stake(i) * M(i))


fair = forall(indices(n), lambda i: almost_surely(Eq(E(M(i), given=M.before(i)), 0)))
running = sup(integers(1, n), lambda k: total(integers(1, k), lambda i: M(i)))
spread, spreads = finite(E(X**2)), (finite(E(U**2)), finite(E(Y**2)))
holder = forall(unit, unit, lambda x, y: abs(psi(x) - psi(y)) <= L * abs(x - y) ** half)

close_chebyshev, chebyshev = twins(
    lambda c: P(abs(centred(X)) >= t) <= c * variance(X) / t**2, R(97, 100), 1, spread
)
close_popoviciu, popoviciu = twins(lambda c: variance(B) <= c, R(24, 100), R(1, 4))
close_hoeffding_lemma, hoeffding_lemma = twins(lambda c: sub_gaussian(B, c), R(49, 100), half)
close_hoeffding, hoeffding = twins(lambda c: P(centred(summed(Xs)) >= t) <= exp(-c * t**2 / n), R(21, 10), 2)
loose_azuma, azuma = twins(lambda c: P(summed(M) >= t) <= exp(-c * t**2 / n), R(7, 10), half, fair)
close_gaussian_size, gaussian_size = twins(lambda c: E(abs(H - a)) <= c * sigma, R(79, 100), sqrt(2 / pi))
close_gaussian_tail, gaussian_tail = twins(lambda c: P(G >= t) <= c * exp(-(t**2) / 2), R(48, 100), half)
close_gaussian_proxy, gaussian_proxy = twins(lambda c: sub_gaussian(H, c * sigma), R(98, 100), 1)
close_gaussian_maximum, gaussian_maximum = twins(
    lambda c: E(Max(G, G.copy("K"))) <= c, R(55, 100), 1 / sqrt(pi)
)
close_pinsker, pinsker = twins(lambda c: binary_kl(q, p) >= c * (q - p) ** 2, R(205, 100), 2, p < 1, q <= 1)
close_basel, basel = twins(lambda c: total(integers(1, oo), lambda k: 1 / k**2) <= c, R(164, 100), pi**2 / 6)
close_khintchine, khintchine = twins(lambda c: E(abs(summed(r))) >= c * sqrt(n), R(72, 100), R(7, 10))
close_copy, copy = twins(lambda c: E((X - X.copy("Z")) ** 2) <= c * variance(X), R(195, 100), 2, spread)
close_cauchy_schwarz, cauchy_schwarz = twins(
    lambda c: covariance(U, Y) ** 2 <= c * variance(U) * variance(Y), R(96, 100), 1, *spreads
)
close_proxy_and_variance, proxy_and_variance = twins(
    lambda c: variance(X) <= c * sigma**2, R(97, 100), 1, sub_gaussian(X, sigma)
)

fourth_moment, fourth_moment_right = twins(lambda c: E(summed(g) ** 4) <= c * n**2, 2, 3)
gaussian_mgf, gaussian_mgf_right = twins(
    lambda c: Eq(E(exp(t * H)), exp(a * t + c * sigma**2 * t**2)), 1, half
)
chi_square_mgf, chi_square_mgf_right = twins(lambda c: E(exp(G**2 / 4)) <= c, R(5, 4), sqrt(2))
chi_square_tail, chi_square_tail_right = twins(lambda c: P(G**2 >= t) <= exp(-c * t), 1, half)
uniform_variance, uniform_variance_right = twins(lambda c: Eq(variance(V), c), R(1, 4), R(1, 12))
exponential_integral, exponential_integral_right = twins(
    lambda c: Eq(integral(Interval(0, oo), lambda x: x * exp(-t * x)), t**-c), 1, 2
)
gaussian_integral, gaussian_integral_right = twins(
    lambda c: integral(Interval(0, oo), lambda x: exp(-t * x**2)) <= c / sqrt(t), half, 1
)
layer_cake, layer_cake_right = twins(
    lambda c: Eq(E(W**2), c * integral(Interval(0, oo), lambda x: x * P(W > x))), 1, 2, finite(E(W**2))
)
geometric_mean, geometric_mean_right = twins(
    lambda c: total(integers(1, oo), lambda k: k * q**k) <= q / (1 - q) ** c, 1, 2, q < 1
)
weights, weights_right = twins(
    lambda c: w(1) + w(2) <= c, half, 1, total(integers(1, oo), lambda k: w(k)) <= 1
)
harmonic, harmonic_right = twins(lambda c: total(integers(1, n), lambda k: 1 / k) <= c + log(n), half, 1)
weierstrass, weierstrass_right = twins(
    lambda c: product(integers(1, n), lambda k: 1 - p) >= 1 - c * n * p, half, 1, p <= 1
)
recursion, recursion_right = twins(lambda c: iterate(1, lambda k, x: x - x**2 / 2, n) <= c / (n + 2), 1, 2)
any_of_the_coins, any_of_the_coins_right = twins(
    lambda c: P(summed(coins) >= 1) >= 1 - exp(-c * n * p), 2, 1, p <= 1
)
two_coins, two_coins_right = twins(
    lambda c: total_variation(Bernoulli(p), Bernoulli(q)) <= c * abs(p - q), half, 1, p <= 1, q <= 1
)
lower_chernoff, lower_chernoff_right = twins(
    lambda c: P(summed(trials) <= E(summed(trials)) / 2) <= exp(-E(summed(trials)) / c), 6, 8
)
array_of_signs, array_of_signs_right = twins(
    lambda c: E(total(indices(n), lambda i: rr(i, 1) + rr(i, 2)) ** 2) <= c * n, 1, 2
)
stakes, stakes_right = twins(lambda kind: Eq(E(staked(kind)), 0), Adapted, Predictable, fair)
doob, doob_right = twins(lambda c: E(running**2) <= c * E(summed(M) ** 2), R(9, 10), 4, fair)
total_variance, total_variance_right = twins(
    lambda c: variance(U) <= variance(E(U, given=Y)) + c * E(variance(U, given=Y)), half, 1, *spreads
)
exponential_regime, exponential_regime_right = twins(
    lambda c: P(centred(X) >= t) <= exp(-(t**2) / (2 * v**2)) + c * exp(-t / (2 * s)),
    0,
    1,
    sub_exponential(X, v, s),
)
jensen, jensen_right = twins(lambda way: way * phi(E(B)) <= way * E(phi(B)), 1, -1, concave(phi))
monotone, monotone_right = twins(
    lambda way: way * covariance(B, phi(B)) <= 0, 1, -1, increasing(phi), convex(phi)
)
square_root, square_root_right = twins(lambda c: psi(R(1, 4)) - psi(0) <= c * L, R(1, 4), half, holder)
no_constant, no_constant_right = twins(lambda c: E(abs(summed(r))) <= big_O(sqrt(n - c)), 1, 0)
