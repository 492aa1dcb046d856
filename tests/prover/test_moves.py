"""Each kind of argument, once where it holds and once with its constant a little too good."""

import pytest
from sympy import Eq, FiniteSet, Interval, Max, Rational, exp, log, sqrt, symbols

from radproof import (
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    P,
    Sample,
    Signs,
    Space,
    Unknown,
    at_most,
    by,
    card,
    cited,
    empirical_rademacher,
    exists,
    forall,
    have,
    image,
    loss_class,
    mean,
    printing,
    rademacher,
    sensitivity,
    steps,
    sup,
)
from radproof.prover.attempts import attempt
from radproof.theorems.rademacher import contraction, hoeffding, theorem_2_1, theorem_4_1

m, n = symbols("m n", integer=True, positive=True)
delta, t = symbols("delta t", positive=True)
a, b = symbols("a b", real=True)
X = Space("X")
mu, D = Distribution("mu", X), Distribution("D", X, FiniteSet(-1, 1))
S, T, Z, r = Sample("S", mu, m), Sample("T", mu, n), Sample("Z", D, m), Signs("r", m)
g, F, G = (
    Map("g", X, Interval(0, 1)),
    FunctionClass("F", X, Interval(0, 1)),
    FunctionClass("G", X, Interval(a, b)),
)


def gap(f, sample=S):
    return mean(mu, f) - mean(sample, f)


def width(k):
    return sqrt(log(k / delta) / (2 * m))


def hinge(y, p):
    return Max(0, 1 - 3 * y * p)


# Each claim is true at c = 1, and is out of its proof's reach at c = 0.99.
ARGUMENTS = {
    "symmetrization": (lambda c: E(sup(F, gap)) <= 2 * c * rademacher(F, mu, m), by()),
    "the sharp bounded difference": (
        lambda c: sensitivity(empirical_rademacher(F, S), S) <= c / (2 * m),
        by(),
    ),
    "the difference of a square": (lambda c: sensitivity(mean(S, g) ** 2, S) <= c * (2 / m + 1 / m**2), by()),
    "Jensen": (lambda c: E(abs(gap(g))) <= c / (2 * sqrt(m)), by()),
    "Markov": (lambda c: P(mean(S, g) >= t) <= c * mean(mu, g) / t, by()),
    "two samples of unlike sizes": (
        lambda c: P(mean(S, g) - mean(T, g) >= t) <= exp(-2 * t**2 / (c * (1 / m + 1 / n))),
        by(theorem_2_1),
    ),
    "a union over a finite class": (
        lambda c: P(exists(F, lambda f: gap(f) >= t)) <= c * card(F) * exp(-2 * m * t**2),
        by(hoeffding),
    ),
    "a confidence bound read as a tail": (
        lambda c: P(sup(F, gap) >= 2 * rademacher(F, mu, m) + c * t) <= exp(-2 * m * t**2),
        by(theorem_4_1),
    ),
    "a range that may be one point": (
        lambda c: (
            P(forall(G, lambda f: gap(f) <= 2 * rademacher(G, mu, m) + c * (b - a) * width(1))) >= 1 - delta
        ),
        by(theorem_4_1),
    ),
    "a Lipschitz constant that is computed": (
        lambda c: empirical_rademacher(loss_class(hinge, F), Z) <= 3 * c * empirical_rademacher(F, Z.inputs),
        by(contraction),
    ),
    "a held-out half": (
        lambda c: P(gap(g, Sample("W", mu, 2 * m).split(m)[1]) <= c * width(1)) >= 1 - delta,
        by(hoeffding),
    ),
    "flipped signs": (
        lambda c: Eq(
            empirical_rademacher(image(F, lambda f: lambda x: -f(x)), S), c * empirical_rademacher(F, S)
        ),
        by(),
    ),
}


@pytest.mark.parametrize("name", ARGUMENTS)
@pytest.mark.parametrize(("c", "status"), [(Rational(1), "proved"), (Rational(99, 100), "gap")])
def test_an_argument_gives_its_constant_and_no_better(name, c, status, request):
    if status == "gap":
        request.getfixturevalue("light_prover")
    claim, proof = ARGUMENTS[name]
    assert attempt(Lemma(given=[delta <= 1], claim=claim(c), proof=proof)).status == status


@pytest.mark.usefixtures("light_prover")
def test_by_uses_no_result_that_it_is_not_given():
    assert attempt(Lemma(claim=P(gap(g) >= t) <= exp(-2 * m * t**2), proof=by())).status == "gap"


@pytest.mark.parametrize("proof", [None, by()])
@pytest.mark.usefixtures("light_prover")
def test_a_result_that_rests_on_a_conjecture_or_a_gap_is_not_proved(proof):
    premise = Lemma(claim=P(gap(g) >= t) <= exp(-2 * m * t**2), proof=proof)
    found = attempt(Lemma(claim=P(gap(g) >= t) <= exp(-m * t**2), proof=by(premise)))
    assert found.status == "gap"
    assert "not proved" in found.message


def test_a_distrusted_citation_is_not_used():
    premise = Lemma(claim=P(gap(g) >= t) <= exp(-2 * m * t**2), proof=cited("Hoeffding"))
    result = Lemma(claim=P(gap(g) >= t) <= exp(-m * t**2), proof=by(premise))
    assert attempt(result).rests_on == (premise,)
    assert attempt(result, distrusted=frozenset({premise})).status == "gap"


def test_an_unknown_in_an_exponent_is_the_largest_and_one_in_a_logarithm_the_least():
    tail = Lemma(claim=P(gap(g) >= t) <= exp(-Unknown("C") * m * t**2), proof=by(hoeffding))
    both = Lemma(
        given=[delta <= 1], claim=P(abs(gap(g)) <= width(Unknown("C"))) >= 1 - delta, proof=by(hoeffding)
    )
    assert [printing.text(attempt(s).constants["C"]) for s in (tail, both)] == ["2", "2"]


def test_a_calculation_names_the_line_that_is_not_shown():
    proof = steps(mean(S, g) ** 2, at_most(mean(S, g)), at_most(mean(mu, g), label="7"), at_most(1))
    found = attempt(Lemma(claim=mean(S, g) ** 2 <= 1, proof=proof))
    assert [line.status for line in found.lines] == ["proved", "gap", "proved"]
    assert (found.status, found.message) == ("gap", "step (7) is not shown")


def test_true_lines_do_not_prove_a_claim_that_they_do_not_give():
    found = attempt(Lemma(claim=mean(S, g) <= mean(mu, g), proof=steps(have(mean(S, g) <= 1))))
    assert ([line.status for line in found.lines], found.status) == (["proved"], "gap")


def test_a_derivation_tells_the_bounded_difference_and_the_share():
    found = attempt(
        Lemma(given=[delta <= 1], claim=P(gap(g) <= width(1)) >= 1 - delta, proof=by(theorem_2_1))
    )
    difference, event = found.steps[:2]
    assert printing.text(difference.terms[1]) == "1/m"
    assert (event.premise, printing.text(event.share)) == (theorem_2_1, "δ")
