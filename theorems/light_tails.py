"""Light tails

What follows from a sub-Gaussian or a sub-exponential tail, and what gives one.
"""

from sympy import (
    And,
    Eq,
    Interval,
    Max,
    Min,
    Rational,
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
    P,
    Random,
    Theorem,
    almost_surely,
    assume,
    by,
    cases,
    finite,
    fix,
    forall,
    have,
    steps,
    sub_exponential,
    sub_gaussian,
    variance,
)
from radproof.theorems.martingales import _exponential_below_a_parabola, _remainder_grows
from radproof.theorems.moments import _chord
from radproof.theorems.probability import centred, exponential_markov, mgf, sub_exponential_tail

sigma, tau, nu, b, c, v, rate, t, delta, p, K, w = symbols(
    "sigma tau nu b c v lambda t delta p K w", positive=True
)
s, x, y = symbols("s x y", real=True)
z, q = symbols("z q", nonnegative=True)
X, W = Random("X", Reals), Random("W", Interval(0, oo))
U, V = Random("U V", Reals, Reals)
size = abs(centred(X))

# ---- Sums, with no independence ----

_convex = Lemma(given=[w <= 1], claim=exp(w * x + (1 - w) * y) <= w * exp(x) + (1 - w) * exp(y), proof=by())

_mixed_moment = Lemma(
    given=[w < 1, E(exp(U / w)) <= K, E(exp(V / (1 - w))) <= K],
    claim=E(exp(U + V)) <= K,
    proof=steps(
        have(
            exp(U + V) <= w * exp(U / w) + (1 - w) * exp(V / (1 - w)),
            by(_convex.at(w=w, x=U / w, y=V / (1 - w))),
        ),
        have(E(exp(U + V)) <= w * E(exp(U / w)) + (1 - w) * E(exp(V / (1 - w)))),
    ),
)


def in_proportion(s):
    """Each term takes the share of the exponent that its parameter has of the sum."""
    share, level = sigma / (sigma + tau), exp(s**2 * (sigma + tau) ** 2 / 2)
    return steps(
        have(mgf(s / share, U) <= level, by(at=s / share)),
        have(mgf(s / (1 - share), V) <= level, by(at=s / (1 - share))),
        have(
            mgf(s, U + V) <= level, by(_mixed_moment.at(w=share, U=s * centred(U), V=s * centred(V), K=level))
        ),
    )


sum_of_dependent_tails = Theorem(
    title="The sum of any two sub-Gaussian variables",
    given=[sub_gaussian(U, sigma), sub_gaussian(V, tau)],
    claim=sub_gaussian(U + V, sigma + tau),
    proof=fix(Reals, in_proportion),
)

# ---- Moments ----

_cosh = Lemma(claim=2 + x**2 <= exp(x) + exp(-x), proof=by())


_at_a_small_rate = Lemma(
    given=[finite(E(X**2)), mgf(rate, X) <= K, mgf(-rate, X) <= K],
    claim=rate**2 * variance(X) <= 2 * K - 2,
    proof=steps(
        have(
            2 + rate**2 * centred(X) ** 2 <= exp(rate * centred(X)) + exp(-rate * centred(X)),
            by(_cosh.at(x=rate * centred(X))),
        ),
        have(2 + rate**2 * variance(X) <= mgf(rate, X) + mgf(-rate, X)),
    ),
)
_near_zero = Lemma(given=[t <= 1], claim=2 * exp(t / 2) - 2 <= t + t**2, proof=by())
_in_the_limit = Lemma(
    given=[forall(Interval.open(0, 1 / b), lambda u: u**2 * x <= 2 * exp(u**2 * nu**2 / 2) - 2)],
    claim=x <= nu**2,
    proof=steps(
        fix(
            Interval.open(0, oo),
            lambda u: assume(
                And(u * b < 1, u * nu <= 1),
                have(u**2 * x <= 2 * exp(u**2 * nu**2 / 2) - 2, by(at=u)),
                have(x <= nu**2 + u**2 * nu**4, by(_near_zero.at(t=u**2 * nu**2))),
                have(x <= nu**2 + u * nu**3),
            ),
        ),
        assume(
            x > nu**2,
            have(
                x <= nu**2 + nu**3 / (b + nu + nu**3 / (x - nu**2)), by(at=1 / (b + nu + nu**3 / (x - nu**2)))
            ),
        ),
    ),
)
variance_of_a_sub_exponential = Lemma(
    title="The variance of a sub-exponential variable",
    given=[sub_exponential(X, nu, b)],
    claim=variance(X) <= nu**2,
    proof=steps(
        fix(
            Interval.open(0, 1 / b),
            lambda u: have(
                u**2 * variance(X) <= 2 * exp(u**2 * nu**2 / 2) - 2,
                by(_at_a_small_rate.at(lambda_=u, K=exp(u**2 * nu**2 / 2)), at=[u, -u]),
            ),
        ),
        by(_in_the_limit.at(x=variance(X))),
    ),
)
sub_gaussian_is_sub_exponential = Lemma(
    title="A sub-Gaussian variable is sub-exponential",
    given=[sub_gaussian(X, sigma)],
    claim=sub_exponential(X, sigma, b),
    proof=fix(Reals, lambda s: have(mgf(s, X) <= exp(s**2 * sigma**2 / 2), by(at=s))),
)
variance_of_a_sub_gaussian = Lemma(
    title="The variance of a sub-Gaussian variable",
    given=[sub_gaussian(X, sigma)],
    claim=variance(X) <= sigma**2,
    proof=steps(
        have(finite(E(X**2))),
        fix(
            Interval.open(0, 1),
            lambda u: have(
                u**2 * variance(X) <= 2 * exp(u**2 * sigma**2 / 2) - 2,
                by(_at_a_small_rate.at(lambda_=u, K=exp(u**2 * sigma**2 / 2)), at=[u, -u]),
            ),
        ),
        by(_in_the_limit.at(x=variance(X), nu=sigma, b=1)),
    ),
)


size_of_a_sub_gaussian = Corollary(
    title="The mean size of a sub-Gaussian variable",
    given=[sub_gaussian(X, sigma), Eq(E(X), 0)],
    claim=E(abs(X)) <= sigma,
    proof=steps(
        have(variance(X) <= sigma**2, by(variance_of_a_sub_gaussian.at(X=X))), have(E(abs(X)) ** 2 <= E(X**2))
    ),
)


_both_sides = Lemma(claim=exp(rate * abs(x)) <= exp(rate * x) + exp(-rate * x), proof=by())

exponential_moment_of_the_size = Lemma(
    title="The exponential moment of an absolute deviation",
    given=[sub_gaussian(X, sigma)],
    claim=E(exp(rate * size)) <= 2 * exp(rate**2 * sigma**2 / 2),
    proof=steps(
        have(And(*(mgf(u, X) <= exp(rate**2 * sigma**2 / 2) for u in (rate, -rate))), by(at=[rate, -rate])),
        have(
            exp(rate * size) <= exp(rate * centred(X)) + exp(-rate * centred(X)),
            by(_both_sides.at(x=centred(X))),
        ),
        have(E(exp(rate * size)) <= mgf(rate, X) + mgf(-rate, X)),
    ),
)

_power_below = Lemma(claim=z**p <= (p * b) ** p * exp(z / b - p), proof=by())

moments_from_an_exponential_moment = Lemma(
    title="Moments from an exponential moment",
    given=[E(exp(W / b)) <= K],
    claim=E(W**p) <= K * (p * b) ** p * exp(-p),
    proof=steps(
        have(W**p <= (p * b) ** p * exp(-p) * exp(W / b), by(_power_below.at(z=W))),
        have(E(W**p) <= (p * b) ** p * exp(-p) * E(exp(W / b))),
    ),
)

moments_of_a_sub_gaussian = Theorem(
    title="The moments of a sub-Gaussian variable",
    given=[sub_gaussian(X, sigma)],
    claim=E(size**p) <= 2 * (sigma * sqrt(p)) ** p * exp(-p / 2),
    proof=steps(
        have(
            E(exp(sqrt(p) / sigma * size)) <= 2 * exp(p / 2),
            by(exponential_moment_of_the_size.at(lambda_=sqrt(p) / sigma)),
        ),
        by(moments_from_an_exponential_moment.at(W=size, b=sigma / sqrt(p), K=2 * exp(p / 2))),
    ),
)

fourth_moment_of_a_sub_gaussian = Corollary(
    title="The fourth moment of a sub-Gaussian variable",
    given=[sub_gaussian(X, sigma)],
    claim=E(centred(X) ** 4) <= 32 * exp(-2) * sigma**4,
    proof=by(moments_of_a_sub_gaussian.at(p=4)),
)

# ---- What gives a light tail ----

_below_a_parabola = Lemma(
    given=[abs(s) <= 1],
    claim=exp(s * x) <= 1 + s * x + s**2 * (exp(abs(x)) - 1 - abs(x)),
    proof=cases((Eq(x, 0), by()), (True, have(s * x <= abs(x)), by(_remainder_grows.at(u=s * x, b=abs(x))))),
)

_small_rates = Lemma(
    given=[abs(s) * b <= 1, E(exp(abs(X) / b)) <= 1 + z, finite(E(X))],
    claim=mgf(s, X) <= exp(s**2 * b**2 * z),
    proof=steps(
        have(
            exp(s * X) <= 1 + s * X + s**2 * b**2 * (exp(abs(X) / b) - 1),
            by(_below_a_parabola.at(s=s * b, x=X / b)),
        ),
        have(E(exp(s * X)) <= 1 + s * E(X) + s**2 * b**2 * (E(exp(abs(X) / b)) - 1)),
        have(E(exp(s * X)) <= 1 + s * E(X) + s**2 * b**2 * z),
        have(E(exp(s * X)) <= exp(s * E(X) + s**2 * b**2 * z)),
    ),
)
tail_from_an_exponential_moment = Theorem(
    title="One exponential moment gives a sub-exponential tail",
    given=[E(exp(abs(X) / b)) <= K, K >= 1],
    claim=sub_exponential(X, b * sqrt(2 * (K - 1)), b),
    proof=steps(
        have(abs(X) <= b * exp(abs(X) / b)),
        have(finite(E(X))),
        fix(
            Reals,
            lambda s: assume(
                abs(s) * b < 1,
                have(mgf(s, X) <= exp(s**2 * b**2 * (K - 1)), by(_small_rates.at(s=s, z=K - 1))),
            ),
        ),
    ),
)

bounded_is_sub_exponential = Lemma(
    title="A bounded variable is sub-exponential, with its variance",
    given=[almost_surely(size <= b), finite(E(X**2)), variance(X) <= v],
    claim=sub_exponential(X, sqrt(2 * v), 2 * b / 3),
    proof=fix(
        Reals,
        lambda s: assume(
            abs(s) * (2 * b / 3) < 1,
            have(
                almost_surely(exp(s * centred(X)) <= 1 + s * centred(X) + s**2 * centred(X) ** 2),
                by(_exponential_below_a_parabola.at(u=s * centred(X), b=Rational(3, 2))),
            ),
            have(mgf(s, X) <= 1 + s**2 * variance(X)),
            have(mgf(s, X) <= exp(s**2 * v)),
        ),
    ),
)

has_a_square_moment = [E(exp(X**2 / b**2)) <= 2, Eq(E(X), 0)]

_below_a_square = Lemma(claim=exp(x) <= x + exp(x**2), proof=by())
_gentle = Lemma(
    given=[*has_a_square_moment, Eq(q, s**2 * b**2), q <= 1],
    claim=E(exp(s * X)) <= exp(q),
    proof=steps(
        have(exp(s * X) <= s * X + exp(s**2 * X**2), by(_below_a_square.at(x=s * X))),
        have(exp(s**2 * X**2) <= 1 - q + q * exp(X**2 / b**2), by(_chord.at(q=q, u=X**2 / b**2))),
        have(exp(s * X) <= s * X + 1 - q + q * exp(X**2 / b**2)),
        have(E(exp(s * X)) <= s * E(X) + 1 - q + q * E(exp(X**2 / b**2))),
        have(E(exp(s * X)) <= 1 + q),
    ),
)
_steep = Lemma(
    given=[*has_a_square_moment, s**2 * b**2 >= 1],
    claim=E(exp(s * X)) <= exp(s**2 * b**2),
    proof=steps(
        have(s * X <= s**2 * b**2 / 4 + X**2 / b**2),
        have(exp(s * X) <= exp(s**2 * b**2 / 4) * exp(X**2 / b**2)),
        have(E(exp(s * X)) <= exp(s**2 * b**2 / 4) * E(exp(X**2 / b**2))),
        have(2 * exp(s**2 * b**2 / 4) <= exp(s**2 * b**2)),
    ),
)

tail_from_the_square = Theorem(
    title="An exponential moment of the square gives a sub-Gaussian tail",
    given=has_a_square_moment,
    claim=sub_gaussian(X, sqrt(2) * b),
    proof=fix(
        Reals,
        lambda s: have(
            E(exp(s * X)) <= exp(s**2 * b**2),
            cases((s**2 * b**2 <= 1, by(_gentle.at(s=s, q=s**2 * b**2))), (True, by(_steep.at(s=s)))),
        ),
    ),
)


# ---- Confidence bounds ----

level = log(1 / delta)
reach = Max(nu * sqrt(2 * level), 2 * b * level)
sub_exponential_width = Corollary(
    title="The sub-exponential tail as a confidence bound",
    given=[sub_exponential(X, nu, b), delta < 1],
    claim=P(centred(X) >= reach) <= delta,
    proof=steps(
        have(Min(reach**2 / (2 * nu**2), reach / (2 * b)) >= level), by(sub_exponential_tail.at(t=reach))
    ),
)

tuned = sqrt(2 * t / v) / (1 + c * sqrt(2 * t / v))


def gamma_moment(u):
    return exp(u**2 * v / (2 * (1 - c * u)))


right_tail = Theorem(
    title="The tail of a variable that is sub-Gaussian on the right",
    given=[forall(Interval.open(0, oo), lambda u: E(exp(u * X)) <= exp(u**2 * v / 2))],
    claim=P(t <= X) <= exp(-(t**2) / (2 * v)),
    proof=steps(
        have(E(exp(t / v * X)) <= exp(t**2 / (2 * v)), by(at=t / v)),
        by(exponential_markov.at(X=X, lambda_=t / v, s=t)),
    ),
)

sub_gamma_tail = Theorem(
    title="The sub-gamma tail bound",
    given=[forall(Interval.open(0, 1 / c), lambda u: E(exp(u * X)) <= gamma_moment(u))],
    claim=P(sqrt(2 * v * t) + c * t <= X) <= exp(-t),
    proof=steps(
        have(tuned * c < 1),
        have(Eq(tuned**2 * v / (2 * (1 - c * tuned)), tuned * (sqrt(2 * v * t) + c * t) - t)),
        have(E(exp(tuned * X)) <= gamma_moment(tuned), by(at=tuned)),
        by(exponential_markov.at(X=X, lambda_=tuned, s=sqrt(2 * v * t) + c * t)),
    ),
)
