"""Random variables

The inequalities of a first course in probability, for variables that need not be bounded.
"""

from sympy import And, Eq, Interval, Min, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Distribution,
    E,
    Lemma,
    Map,
    Normal,
    P,
    Random,
    Space,
    Theorem,
    Vectors,
    assume,
    by,
    card,
    cases,
    cited,
    finite,
    fix,
    forall,
    have,
    indicator,
    integral,
    lipschitz,
    steps,
    sub_exponential,
    sub_gaussian,
    sup,
    variance,
)
from radproof.theorems.laws import cauchy_schwarz

n = symbols("n", integer=True, positive=True)
t, theta, delta, sigma, nu, b, rate, L = symbols("t theta delta sigma nu b lambda L", positive=True)
s = symbols("s", real=True)
X, W = Random("X", Reals), Random("W", Interval(0, oo))


def centred(term):
    return term - E(term)


def mgf(rate, term):
    return E(exp(rate * centred(term)))


# ---- Moments ----

markov_inequality = Theorem(
    title="Markov's inequality", given=[finite(E(W))], claim=P(t <= W) <= E(W) / t, proof=by()
)

chebyshev_inequality = Theorem(
    title="Chebyshev's inequality",
    given=[finite(E(X**2))],
    claim=P(abs(centred(X)) >= t) <= variance(X) / t**2,
    proof=steps(have(t**2 * indicator(abs(centred(X)) >= t) <= centred(X) ** 2)),
)

shift = variance(X) / t

cantelli = Theorem(
    title="Cantelli's inequality",
    given=[finite(E(X**2))],
    claim=P(centred(X) >= t) <= variance(X) / (variance(X) + t**2),
    proof=steps(
        fix(
            Interval(0, oo),
            lambda u: steps(
                have((t + u) ** 2 * indicator(centred(X) >= t) <= (centred(X) + u) ** 2),
                have((t + u) ** 2 * P(centred(X) >= t) <= variance(X) + u**2),
            ),
        ),
        have((t + shift) ** 2 * P(centred(X) >= t) <= variance(X) + shift**2, by(at=shift)),
    ),
)

beyond = E(W * indicator(t < W))

paley_zygmund = Theorem(
    title="The Paley-Zygmund inequality",
    given=[E(W**2) > 0, t <= E(W)],
    claim=(E(W) - t) ** 2 / E(W**2) <= P(t < W),
    proof=steps(
        have(E(W) - t <= beyond),
        have(beyond**2 <= E(W**2) * P(t < W), by(cauchy_schwarz.at(f=W, g=indicator(t < W)))),
    ),
)

area = integral(Interval(0, oo), lambda s: P(s < W))
height = integral(Interval(0, oo), lambda s: indicator(s < W))

layer_cake = Theorem(
    title="The layer-cake formula",
    given=[finite(E(W))],
    claim=Eq(E(W), area),
    proof=steps(have(Eq(height, W)), have(Eq(E(height), E(W)))),
)

# ---- Tails ----

exponential_markov = Lemma(
    title="Chernoff's method",
    given=[finite(E(exp(rate * X)))],
    claim=P(s <= X) <= exp(-rate * s) * E(exp(rate * X)),
    proof=steps(have(indicator(s <= X) <= exp(-rate * s) * exp(rate * X))),
)


def chernoff_at(own, moment):
    """Chernoff's method at this rate, where the logarithm of the centred moment is at most `moment`."""
    return steps(
        have(mgf(own, X) <= exp(moment), by(at=own)),
        have(
            P(centred(X) >= t) <= exp(-own * t) * mgf(own, X),
            by(exponential_markov.at(X=centred(X), lambda_=own, s=t)),
        ),
        have(P(centred(X) >= t) <= exp(moment - own * t)),
    )


sub_gaussian_tail = Theorem(
    title="The sub-Gaussian tail bound",
    given=[sub_gaussian(X, sigma)],
    claim=P(centred(X) >= t) <= exp(-(t**2) / (2 * sigma**2)),
    proof=chernoff_at(t / sigma**2, t**2 / (2 * sigma**2)),
)

below_the_reach = Lemma(
    given=[sub_exponential(X, nu, b), rate * b < 1],
    claim=P(centred(X) >= t) <= exp(rate**2 * nu**2 / 2 - rate * t),
    proof=chernoff_at(rate, rate**2 * nu**2 / 2),
)

chance = P(centred(X) >= t)

sub_exponential_tail = Theorem(
    title="The sub-exponential tail bound",
    given=[sub_exponential(X, nu, b)],
    claim=chance <= exp(-Min(t**2 / (2 * nu**2), t / (2 * b))),
    proof=cases(
        (t * b < nu**2, by(below_the_reach.at(lambda_=t / nu**2))),
        (
            True,
            fix(
                Interval.open(0, 1 / b),
                lambda u: steps(
                    have(chance <= exp(u**2 * nu**2 / 2 - u * t), by(below_the_reach.at(lambda_=u))),
                    have(u * nu**2 <= t),
                    have(chance <= exp(-u * t / 2)),
                ),
            ),
            assume(
                chance > exp(-t / (2 * b)),
                have(
                    chance <= exp(-(1 / b - 2 * log(chance) / t) / 2 * t / 2),
                    by(at=(1 / b - 2 * log(chance) / t) / 2),
                ),
            ),
        ),
    ),
)

# ---- Maxima ----

T, Omega = Space("T"), Space("Omega")
omega = Random("omega", Distribution("P", Omega, bounded=False))
Y = Map("Y", [T, Omega], Reals, bounded=False)
family = [forall(T, lambda k: sub_gaussian(Y(k, omega), s)), forall(T, lambda k: Eq(E(Y(k, omega)), 0))]

expected_maximum_of_sub_gaussians = Theorem(
    title="The maximal inequality",
    given=family,
    claim=And(
        E(sup(T, lambda k: Y(k, omega))) <= abs(s) * sqrt(2 * log(card(T))),
        E(sup(T, lambda k: abs(Y(k, omega)))) <= abs(s) * sqrt(2 * log(2 * card(T))),
    ),
    proof=cited("Pisier, 1983; Boucheron, Lugosi and Massart, 2013"),
)

# ---- Gaussians ----

V = Vectors("V")
g, f = Random("g", Normal(V)), Map("f", V, Reals)

gaussian_concentration = Theorem(
    title="Gaussian concentration",
    given=[lipschitz(f, L)],
    claim=sub_gaussian(f(g), L),
    proof=cited("Tsirelson, Ibragimov and Sudakov, 1976"),
)
