"""Unbounded variables and processes: what the prover shows, and the neighbours that it must not."""

import pytest
from sympy import Eq, Interval, Reals, exp, symbols

from radproof import (
    Adapted,
    E,
    Independent,
    Lemma,
    Map,
    P,
    Process,
    Random,
    Space,
    almost_surely,
    by,
    finite,
    forall,
    indices,
    sensitivity,
    sub_gaussian,
    total,
    variance,
)
from radproof.certificates.verifying import shipped
from radproof.prover.attempts import attempt
from radproof.theorems.probability import chebyshev_inequality, sub_gaussian_tail

n = symbols("n", integer=True, positive=True)
t, sigma, c = symbols("t sigma c", positive=True)
X, terms = Random("X", Reals), Independent("Y", Reals, n)
H = Process("H", Space("Z"), n)
D = Adapted("D", H, Reals)
inputs = Independent("U", Interval(0, 1), n)
f = Map("f", inputs, Reals)
deviation = abs(X - E(X))
weighted = total(indices(n), lambda i: i * terms(i))
centred_terms = forall(indices(n), lambda i: Eq(E(terms(i)), 0))


def each(claim):
    return forall(indices(n), lambda i: almost_surely(claim(i)))


PROVED = {
    "a negated variable": Lemma(given=[sub_gaussian(X, sigma)], claim=sub_gaussian(-X, sigma), proof=by()),
    "both tails": Lemma(
        given=[sub_gaussian(X, sigma)],
        claim=P(deviation >= t) <= 2 * exp(-(t**2) / (2 * sigma**2)),
        proof=by(sub_gaussian_tail),
    ),
    "a bound on the variance": Lemma(
        given=[finite(E(X**2)), variance(X) <= sigma**2],
        claim=P(deviation >= t * sigma) <= 1 / t**2,
        proof=by(chebyshev_inequality),
    ),
    "each term of a sum exists": Lemma(
        given=[total(indices(n), lambda i: E(terms(i) ** 2)) <= c],
        claim=forall(indices(n), lambda i: finite(E(terms(i) ** 2))),
        proof=by(),
    ),
    "a sure bound holds given the past": Lemma(
        given=[each(lambda i: abs(D(i)) <= c)],
        claim=each(lambda i: sub_gaussian(D(i), c, given=H.before(i))),
        proof=by(),
    ),
    "a hypothesis on each term of a sum": Lemma(
        given=[centred_terms, forall(indices(n), lambda i: E(terms(i) ** 2) <= c)],
        claim=E(weighted**2) <= c * total(indices(n), lambda i: i**2),
        proof=by(),
    ),
}
UNPROVED = {
    "a bound on the wrong side of each term": Lemma(
        given=[centred_terms, forall(indices(n), lambda i: E(terms(i) ** 2) <= c)],
        claim=E(weighted**2) >= c * total(indices(n), lambda i: i**2),
        proof=by(),
    ),
    "a mean that may not exist": Lemma(claim=Eq(E(X) - E(X), 0), proof=by()),
    "a moment from a lower one": Lemma(given=[finite(E(X**2))], claim=finite(E(X**4)), proof=by()),
    "a sensitivity of a named map": Lemma(
        given=[sensitivity(f(inputs), inputs) <= c], claim=c >= 1, proof=by()
    ),
}


@pytest.mark.parametrize("name", PROVED)
def test_it_is_proved(name):
    found = attempt(PROVED[name])
    assert found.status == "proved", found.message


@pytest.mark.parametrize("name", UNPROVED)
def test_it_is_not_proved(name):
    assert attempt(UNPROVED[name]).status == "gap"


@pytest.mark.parametrize("name", ["azuma", "hoeffding_for_unlike_variables", "chernoff_above"])
def test_a_named_inequality_replays_from_the_axioms_alone(name):
    assert not shipped()["radproof.theorems.martingales", name].theorem.cited
