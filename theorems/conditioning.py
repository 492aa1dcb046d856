"""Variances and conditional means

A conditional mean is the best guess in the mean square, among the functions of what is known.
"""

from sympy import (
    Eq,
    Reals,
    sqrt,
    symbols,
)

from radproof import (
    Corollary,
    E,
    Lemma,
    Map,
    Random,
    Space,
    Theorem,
    almost_surely,
    by,
    convex,
    covariance,
    finite,
    fix,
    have,
    increasing,
    lipschitz,
    steps,
    variance,
)
from radproof.theorems.laws import cauchy_schwarz
from radproof.theorems.probability import centred

L = symbols("L", positive=True)
X, Z = Random("X", Reals), Space("Z")
U, V = Random("U V", Reals, Reals)
phi = Map("phi", Reals, Reals)

# ---- Variances ----

covariance_below_the_deviations = Lemma(
    title="The covariance inequality",
    given=[finite(E(U**2)), finite(E(V**2))],
    claim=abs(covariance(U, V)) <= sqrt(variance(U)) * sqrt(variance(V)),
    proof=by(cauchy_schwarz.at(f=centred(U), g=centred(V))),
)

variance_of_a_lipschitz_function = Lemma(
    title="The variance of a Lipschitz function",
    given=[lipschitz(phi, L), finite(E(X**2))],
    claim=variance(phi(X)) <= L**2 * variance(X),
    proof=steps(
        fix(
            Reals,
            Reals,
            lambda x, y: steps(
                have(abs(phi(x) - phi(y)) <= L * abs(x - y)),
                have((phi(x) - phi(y)) ** 2 <= L**2 * (x - y) ** 2),
            ),
        ),
        have(phi(X) ** 2 <= 2 * phi(0) ** 2 + 2 * L**2 * X**2, by(at=0)),
        have(finite(E(phi(X) ** 2))),
        have((phi(X) - phi(E(X))) ** 2 <= L**2 * centred(X) ** 2),
        have(E((phi(X) - phi(E(X))) ** 2) <= L**2 * variance(X)),
    ),
)

# ---- Conditional means ----

rising, climbing = (Map(name, Reals, Reals, bounded=False) for name in "fg")
twin = X.copy("Y")
together = (rising(X) - rising(twin)) * (climbing(X) - climbing(twin))

association = Theorem(
    title="Chebyshev's association inequality",
    given=[increasing(rising), increasing(climbing), finite(E(rising(X) ** 2)), finite(E(climbing(X) ** 2))],
    claim=covariance(rising(X), climbing(X)) >= 0,
    proof=steps(have(together >= 0), have(E(together) >= 0)),
)

U, Y = Random("U Y", Reals, Z)
phi = Map("phi", Reals, Reals, bounded=False)
best = E(U, given=Y)


def by_the_tower(outer):
    return {
        "claim": E(outer(best)) <= E(outer(U)),
        "proof": steps(
            have(almost_surely(outer(best) <= E(outer(U), given=Y))),
            have(Eq(E(E(outer(U), given=Y)), E(outer(U)))),
        ),
    }


conditional_jensen = Theorem(
    title="Jensen's inequality for a conditional mean",
    given=[convex(phi), finite(E(U)), finite(E(phi(U)))],
    claim=almost_surely(phi(best) <= E(phi(U), given=Y)),
    proof=by(),
)

conditioning_shrinks_the_size = Corollary(
    title="A conditional mean is smaller in the mean", given=[finite(E(U))], **by_the_tower(abs)
)

conditioning_shrinks_the_square = Corollary(
    title="A conditional mean is smaller in the mean square",
    given=[finite(E(U**2))],
    **by_the_tower(lambda y: y**2),
)

g = Map("g", Z, Reals, bounded=False)

taking_out_what_is_known = Theorem(
    title="Taking out what is known",
    given=[finite(E(U)), finite(E(U * g(Y)))],
    claim=Eq(E(best * g(Y)), E(U * g(Y))),
    proof=by(),
)

best_predictor = Theorem(
    title="The conditional mean is the best predictor",
    given=[finite(E(U**2)), finite(E(g(Y) ** 2))],
    claim=Eq(E((U - g(Y)) ** 2), E((U - best) ** 2) + E((best - g(Y)) ** 2)),
    proof=by(),
)

total_variance = Theorem(
    title="The law of total variance",
    given=[finite(E(U**2))],
    claim=Eq(variance(U), E(variance(U, given=Y)) + variance(best)),
    proof=by(),
)
