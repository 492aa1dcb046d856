"""Expectations

Bounds on a mean from a tail or a higher moment, and on the mean of a maximum.
"""

from sympy import (
    And,
    Eq,
    Interval,
    Max,
    Min,
    Naturals,
    Reals,
    exp,
    log,
    oo,
    sqrt,
    symbols,
)

from radproof import (
    Corollary,
    E,
    Lemma,
    Map,
    P,
    Random,
    Theorem,
    assume,
    at_most,
    by,
    card,
    cases,
    equals,
    finite,
    fix,
    forall,
    have,
    indicator,
    indices,
    integers,
    integral,
    mean,
    steps,
    sub_exponential,
    sub_gaussian,
    sup,
    total,
)
from radproof.theorems.axioms import partial_sums, proper_integrals, telescoping
from radproof.theorems.light_tails import moments_from_an_exponential_moment
from radproof.theorems.probability import (
    Omega,
    T,
    W,
    Y,
    _maximum_at_a_rate,
    has_tail,
    largest,
    mean_from_a_gaussian_tail,
    mean_from_an_exponential_tail,
    omega,
    sub_gaussian_tail,
)

n = symbols("n", integer=True, positive=True)
nu, b, c, v, rate, t, p, K = symbols("nu b c v lambda t p K", positive=True)
a, z, A = symbols("a z A", nonnegative=True)
M = symbols("M", real=True)

# ---- From a tail ----

far = integral(Interval(a, oo), lambda s: indicator(s < W))
beyond = integral(Interval(a, oo), lambda s: P(s < W))

_beyond = Lemma(
    claim=W <= a + far,
    proof=cases(
        (W > a, steps(W - a, equals(integral(Interval(a, W), lambda s: 1)), equals(far))),
        (True, have(far >= 0)),
    ),
)

mean_from_a_tail = Theorem(
    title="A mean from its tail",
    given=[finite(beyond)],
    claim=E(W) <= a + beyond,
    proof=steps(have(finite(E(far))), have(W <= a + far, by(_beyond.at(a=a))), have(E(W) <= a + E(far))),
)

f = Map("f", Interval.open(0, oo), Interval(0, oo), bounded=False)
above = integral(Interval(b, oo), f)

mean_from_a_tail_bound = Corollary(
    title="A mean from any tail bound",
    given=[has_tail(W, f), finite(above)],
    claim=E(W) <= b + above,
    proof=steps(
        fix(Interval.open(b, oo), lambda s: have(P(s < W) <= f(s), by(at=s))),
        have(integral(Interval(b, oo), lambda s: P(s < W)) <= above),
        by(mean_from_a_tail.at(a=b)),
    ),
)

whole = integral(Interval(0, oo), f)

mean_from_its_whole_tail = Corollary(
    title="A mean from any tail bound",
    given=[has_tail(W, f), finite(whole)],
    claim=E(W) <= whole,
    proof=steps(
        fix(Interval.open(0, oo), lambda s: have(P(s < W) <= f(s), by(at=s))),
        have(integral(Interval(0, oo), lambda s: P(s < W)) <= whole),
        by(mean_from_a_tail.at(a=0)),
    ),
)


def levels(z, end=oo):
    return total(integers(1, end), lambda j: indicator(j <= z))


_first_levels = Lemma(claim=levels(z, n) <= z, proof=by(telescoping.at(a=lambda j: Min(j, z), n=n)))

_levels = Lemma(
    claim=levels(z) <= z,
    proof=steps(
        fix(Naturals, lambda k: have(levels(z, k) <= z, by(_first_levels.at(z=z, n=k)))),
        by(partial_sums.at(a=lambda j: indicator(j <= z), b=z)),
    ),
)

tail_series = Theorem(
    title="The series of a tail",
    given=[finite(E(W))],
    claim=total(Naturals, lambda j: P(j <= W)) <= E(W),
    proof=steps(have(levels(W) <= W, by(_levels.at(z=W))), have(E(levels(W)) <= E(W))),
)


def decay(s, c):
    """The power of s with exponent -1 - c."""
    return exp(-c * log(s)) / s


rest = t ** (-c) / c

_power_integral = Lemma(
    claim=integral(Interval(t, oo), lambda s: decay(s, c)) <= rest,
    proof=steps(
        fix(Interval(t, oo), lambda end: have(integral(Interval(t, end), lambda s: decay(s, c)) <= rest)),
        by(proper_integrals.at(f=lambda s: decay(s, c), a=t, b=rest)),
    ),
)

edge = c ** (1 / p)
past_the_edge = integral(Interval(edge, oo), lambda s: decay(s, p - 1))

mean_from_a_polynomial_tail = Corollary(
    title="A mean from a polynomial tail bound",
    given=[p > 1, has_tail(W, lambda s: c / s**p)],
    claim=E(W) <= p / (p - 1) * edge,
    proof=steps(
        have(past_the_edge <= edge ** (1 - p) / (p - 1), by(_power_integral.at(t=edge, c=p - 1))),
        fix(Interval.open(0, oo), lambda s: have(P(s < W) <= c * decay(s, p - 1), by(at=s))),
        have(
            E(W) <= edge + c * past_the_edge,
            by(mean_from_a_tail_bound.at(b=edge, f=lambda s: c * decay(s, p - 1))),
        ),
    ),
)

order = 1 / (rate * b)

exponential_moment_from_a_tail = Corollary(
    title="An exponential moment from a tail bound",
    given=[c >= 1, rate * b < 1, has_tail(W, lambda s: c * exp(-s / b))],
    claim=E(exp(rate * W)) <= c ** (rate * b) / (1 - rate * b),
    proof=steps(
        fix(
            Interval.open(0, oo),
            lambda s: have(
                P(s < exp(rate * W)) <= c / s**order,
                cases(
                    (
                        s > 1,
                        steps(
                            P(s < exp(rate * W)),
                            at_most(P(log(s) / rate < W)),
                            at_most(c * exp(-log(s) / rate / b), by(at=log(s) / rate)),
                            at_most(c / s**order),
                        ),
                    ),
                    (True, have(c / s**order >= 1)),
                ),
            ),
        ),
        by(mean_from_a_polynomial_tail.at(W=exp(rate * W), p=order, c=c)),
    ),
)

moments_from_a_tail = Corollary(
    title="The moments from an exponential tail",
    given=[c >= 1, has_tail(W, lambda s: c * exp(-s / b))],
    claim=E(W**p) <= 2 * sqrt(c) * (2 * p * b) ** p * exp(-p),
    proof=steps(
        have(E(exp(W / (2 * b))) <= 2 * sqrt(c), by(exponential_moment_from_a_tail.at(lambda_=1 / (2 * b)))),
        by(moments_from_an_exponential_moment.at(W=W, b=2 * b, K=2 * sqrt(c), p=p)),
    ),
)

# ---- From a bound at each level ----

X, start = Random("X", Reals), symbols("a", real=True)
overshoot, is_held_up = Max(X - start, 0), finite(E(Min(X, 0)))


def lifted(bound, most, premise, reason):
    """The mean of the overshoot, whose tail is at most `bound` for this reason, is at most `most`."""
    each = fix(
        Interval.open(0, oo),
        lambda s: steps(P(s < overshoot), at_most(P(start + s < X)), at_most(bound(s), reason(s))),
    )
    return {
        "claim": E(X) <= start + most,
        "proof": steps(
            each,
            have(E(overshoot) <= most, by(premise)),
            have(abs(X) <= abs(start) + overshoot - Min(X, 0)),
            have(finite(E(X))),
            have(X <= start + overshoot),
        ),
    }


def from_a_tail(exponent, most, premise):
    def bound(s):
        return c * exp(-exponent(s) / b)

    given = [is_held_up, c >= 1, forall(Interval.open(0, oo), lambda s: P(start + s < X) <= bound(s))]
    return {"given": given, **lifted(bound, most, premise.at(W=overshoot, b=b, c=c), lambda s: by(at=s))}


mean_from_a_shifted_tail = Corollary(
    title="A mean from an exponential tail beyond a point",
    **from_a_tail(lambda s: s, b * (1 + log(c)), mean_from_an_exponential_tail),
)

mean_from_a_shifted_gaussian_tail = Corollary(
    title="A mean from a Gaussian tail beyond a point",
    **from_a_tail(lambda s: s**2, sqrt(b * (1 + log(c))), mean_from_a_gaussian_tail),
)


def from_each_level(root, level, premise):
    """The width at delta is b times a root of ln(1/delta), and is s at `level(s)`."""

    def chance(delta):
        return P(X <= start + b * root(log(1 / delta)))

    def reason(s):
        return steps(
            have(Eq(b * root(log(1 / level(s))), s)),
            have(chance(level(s)) >= 1 - level(s), by(at=level(s))),
            have(P(start + s < X) <= 1 - chance(level(s))),
        )

    given = [is_held_up, forall(Interval.open(0, 1), lambda delta: chance(delta) >= 1 - delta)]
    return {"given": given, **lifted(level, b, premise, reason)}


mean_from_confidence_bounds = Corollary(
    title="A mean from bounds of every confidence",
    **from_each_level(
        lambda y: y, lambda s: exp(-s / b), mean_from_an_exponential_tail.at(W=overshoot, b=b, c=1)
    ),
)

mean_from_root_confidence_bounds = Corollary(
    title="A mean from Gaussian bounds of every confidence",
    **from_each_level(
        sqrt, lambda s: exp(-(s**2) / b**2), mean_from_a_gaussian_tail.at(W=overshoot, b=b**2, c=1)
    ),
)


# ---- From a moment ----

_below_a_tangent = Lemma(given=[p >= 1], claim=z <= c * (1 - 1 / p) + c * z**p / (p * c**p), proof=by())

mean_from_a_moment = Theorem(
    title="Lyapunov's inequality",
    given=[p >= 1, E(W**p) <= K],
    claim=E(W) <= K ** (1 / p),
    proof=steps(
        have(W <= K ** (1 / p) * (1 - 1 / p + W**p / (p * K)), by(_below_a_tangent.at(z=W, c=K ** (1 / p)))),
        have(E(W) <= K ** (1 / p) * (1 - 1 / p + E(W**p) / (p * K))),
        have(1 - 1 / p + E(W**p) / (p * K) <= 1),
    ),
)

# ---- Maxima ----

Z = Map("Y", [indices(n), Omega], Reals, bounded=False)
top = sup(indices(n), lambda i: abs(Z(i, omega)))
squares = mean(indices(n), lambda i: Z(i, omega) ** 2)
powers = total(indices(n), lambda i: abs(Z(i, omega)) ** p)

maximum_from_second_moments = Theorem(
    title="A maximum from second moments",
    given=[total(indices(n), lambda i: E(Z(i, omega) ** 2)) <= v],
    claim=And(E(top**2) <= v, E(top) <= sqrt(v)),
    proof=steps(
        fix(indices(n), lambda i: have(finite(E(Z(i, omega) ** 2)))),
        have(top**2 <= n * squares),
        have(n * E(squares) <= v),
        have(E(top**2) <= n * E(squares)),
        have(E(top) ** 2 <= E(top**2)),
    ),
)

maximum_from_moments = Theorem(
    title="A maximum from moments of any order",
    given=[p >= 1, forall(indices(n), lambda i: E(abs(Z(i, omega)) ** p) <= K)],
    claim=E(top) <= (n * K) ** (1 / p),
    proof=steps(
        have(top**p <= powers),
        have(E(powers) <= n * K),
        have(E(top**p) <= E(powers)),
        by(mean_from_a_moment.at(W=top, K=n * K)),
    ),
)

are_light = [
    forall(indices(n), lambda i: sub_gaussian(Z(i, omega), nu)),
    forall(indices(n), lambda i: Eq(E(Z(i, omega)), 0)),
]


def has_a_light_top(s):
    return P(s < top) <= 2 * n * exp(-(s**2) / (2 * nu**2))


_light_top = Lemma(given=are_light, claim=has_a_light_top(t), proof=by(sub_gaussian_tail))
most, largest_square = 2 * nu**2 * (1 + log(2 * n)), sup(indices(n), lambda i: Z(i, omega) ** 2)

expected_largest_square = Theorem(
    title="The largest square of sub-Gaussian variables",
    given=are_light,
    claim=E(largest_square) <= most,
    proof=steps(
        fix(Interval.open(0, oo), lambda s: have(has_a_light_top(s), by(_light_top.at(t=s)))),
        have(E(top**2) <= most, by(mean_from_a_gaussian_tail.at(W=top, c=2 * n, b=2 * nu**2))),
        have(largest_square <= top**2),
    ),
)

N = card(T)


def each(claim):
    return forall(T, lambda k: claim(Y(k, omega)))


maximum_from_exponential_moments = Theorem(
    title="A maximum from exponential moments",
    given=[each(lambda y: finite(E(y))), each(lambda y: E(exp(y / b)) <= K)],
    claim=E(largest) <= b * log(K * N),
    proof=by(_maximum_at_a_rate.at(lambda_=1 / b, K=log(K), M=N)),
)

_largest_at_a_rate = Lemma(
    given=[each(lambda y: sub_exponential(y, nu, b)), each(lambda y: Eq(E(y), 0)), rate * b < 1],
    claim=rate * E(largest) <= log(N) + rate**2 * nu**2 / 2,
    proof=steps(
        fix(T, lambda k: have(E(exp(rate * Y(k, omega))) <= exp(rate**2 * nu**2 / 2))),
        by(_maximum_at_a_rate.at(K=rate**2 * nu**2 / 2, M=N)),
    ),
)

own = (M - b * A) / (nu**2 + b * (M - b * A))

_best_small_rate = Lemma(
    given=[forall(Interval.open(0, 1 / b), lambda u: u * M <= A + u**2 * nu**2 / 2)],
    claim=M <= nu * sqrt(2 * A) + b * A,
    proof=steps(
        assume(
            M > b * A,
            have(own * M <= A + own**2 * nu**2 / 2, by(at=own)),
            have((M - b * A) ** 2 <= 2 * A * nu**2),
        )
    ),
)

expected_maximum_of_sub_exponentials = Theorem(
    title="The maximal inequality for sub-exponential variables",
    given=[each(lambda y: sub_exponential(y, nu, b)), each(lambda y: Eq(E(y), 0))],
    claim=E(largest) <= nu * sqrt(2 * log(N)) + b * log(N),
    proof=steps(
        have(
            E(largest) / (2 * b) <= log(N) + nu**2 / (8 * b**2),
            by(_largest_at_a_rate.at(lambda_=1 / (2 * b))),
        ),
        fix(
            Interval.open(0, 1 / b),
            lambda u: have(u * E(largest) <= log(N) + u**2 * nu**2 / 2, by(_largest_at_a_rate.at(lambda_=u))),
        ),
        by(_best_small_rate.at(M=E(largest), A=log(N))),
    ),
)
