"""Moments and divergences

Laws on the variance of a sum, on exponential moments, and on the divergence of two coins.
"""

from sympy import And, Eq, Implies, Ne, Reals, log, symbols

from radproof import (
    Distribution,
    E,
    Lemma,
    Map,
    Random,
    Space,
    binary_kl,
    cases,
    covariance,
    equals,
    finite,
    forall,
    have,
    indicator,
    indices,
    mean,
    steps,
    variance,
    when,
)

n = symbols("n", integer=True, positive=True)
p, b, rate = symbols("p b lambda", positive=True)
q = symbols("q", nonnegative=True)
u = symbols("u", real=True)
Omega = Space("Omega")
omega = Random("omega", Distribution("P", Omega, bounded=False))
family = Map("Y", [indices(n), Omega], Reals, bounded=False)
places = indices(n)


def Y(i):
    return family(i, omega)


spread = variance(mean(places, Y))

variance_of_uncorrelated_terms = Lemma(
    title="The variance of a sum",
    given=[
        forall(places, lambda i: finite(E(Y(i) ** 2))),
        forall(places, places, lambda i, j: Implies(Ne(i, j), Eq(covariance(Y(i), Y(j)), 0))),
    ],
    claim=Eq(spread, mean(places, lambda i: variance(Y(i))) / n),
    proof=steps(
        spread,
        equals(mean(places, lambda i: mean(places, lambda j: covariance(Y(i), Y(j))))),
        equals(mean(places, lambda i: mean(places, lambda j: indicator(Eq(i, j)) * covariance(Y(i), Y(j))))),
    ),
    law=when(spread, effort=1),
)

# ---- Two coins ----


def for_coins(bound, *given):
    """The divergence is at least this function of the two biases."""
    ends = (Eq(q, 0), have(-log(1 - p) >= bound(0))), (Eq(q, 1), have(-log(p) >= bound(1)))
    inside = q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))
    return {
        "given": [q <= 1, p < 1, *given],
        "claim": binary_kl(q, p) >= bound(q),
        "proof": cases(*ends, (And(q > 0, q < 1), have(inside >= bound(q)))),
        "law": when(binary_kl(q, p)),
    }


pinsker_for_coins = Lemma(title="Pinsker's inequality", **for_coins(lambda q: 2 * (q - p) ** 2))
coin_below = Lemma(
    title="The refined Pinsker inequality", **for_coins(lambda q: (q - p) ** 2 / (2 * p), q <= p)
)
coin_above = Lemma(
    title="The refined Pinsker inequality", **for_coins(lambda q: (q - p) ** 2 / (q + p + abs(q - p)), q >= p)
)

