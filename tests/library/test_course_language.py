"""Each construct that the library needs works in a proof, in a refutation and in print."""

from typing import NamedTuple

import pytest
from sympy import Interval, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Distribution,
    FunctionClass,
    Lemma,
    LinearClass,
    Map,
    P,
    Posteriors,
    Sample,
    Space,
    Vectors,
    by,
    covering_number,
    empirical_rademacher,
    forall,
    image,
    indicator,
    indices,
    inf,
    integral,
    join,
    kl,
    mean,
    minimisers,
    printing,
    rademacher,
    subclass,
    sup,
    total,
    variance,
)
from radproof.prover.attempts import attempt
from radproof.search import search
from radproof.theorems.classes import chaining, discretization, dudley, l1_ball
from radproof.theorems.concentration import dvoretzky_kiefer_wolfowitz
from radproof.theorems.learning import gibbs_gap, pac_bayes, prior
from radproof.theorems.rademacher import hoeffding, linear_class

m, n, d = symbols("m n d", integer=True, positive=True)
delta, epsilon, R = symbols("delta epsilon R", positive=True)

X = Space("X")
mu = Distribution("mu", X)
S, T, long = Sample("S", mu, m), Sample("T", mu, n), Sample("S", mu, m + n)
g, F = Map("g", X, Interval(0, 1)), FunctionClass("F", X, Interval(-1, 1))
V, space = Vectors("V"), Vectors("V", d)
line = Distribution("mu", Reals)
points = Sample("S", line, m)
thresholds = image(Reals, lambda t: lambda x: indicator(x <= t), on=Reals)
average = empirical_rademacher(F, S)


def root_entropy(radius, p=2):
    return sqrt(log(covering_number(F, S, radius, p)))


class Case(NamedTuple):
    """`claim(k)` is true at k = 1 and false at k = 0. Its text has `shown`, and its LaTeX `typeset`."""

    claim: object
    premises: tuple
    shown: str
    typeset: str
    given: tuple = ()


CASES = {
    "named dimension": Case(
        lambda k: (
            rademacher(LinearClass("F", space, 1, norm=1), Distribution("nu", Ball(space, 1, oo)), m)
            <= sqrt((1 + k) * log((1 + k) * d) / m)
        ),
        (l1_ball,),
        "ℝ^d",
        r"\ln(2d)",
    ),
    "bounded vectors": Case(
        lambda k: rademacher(LinearClass("F", V, 1), Distribution("nu", Ball(V, R)), m) <= R**k / sqrt(m),
        (linear_class,),
        "‖v‖₂ ≤ R",
        r"\frac{R}{\sqrt{m}}",
    ),
    "thresholds": Case(
        lambda k: (
            P(sup(thresholds, lambda h: abs(mean(points, h) - mean(line, h))) >= epsilon)
            <= (1 + k) * exp(-2 * m * epsilon**2)
        ),
        (dvoretzky_kiefer_wolfowitz,),
        "1[xᵢ ≤ t]",
        r"\sup_{t\in\mathbb{R}}",
    ),
    "each point of the sample": Case(
        lambda k: mean(S, g) <= R * (1 + k) / 2,
        (),
        "g(xᵢ) ≤ R for all i ∈ [m]",
        r"\forall i \in [m]",
        (forall(S, lambda x: g(x) <= R),),
    ),
    "minimisers with ties": Case(
        lambda k: forall(
            minimisers(F, lambda f: mean(S, f)),
            lambda f: mean(S if k else mu, f) <= inf(F, lambda h: mean(S if k else mu, h)),
        ),
        (),
        "f ∈ argmin",
        r"\operatorname{argmin}",
    ),
    "subclass": Case(
        lambda k: forall(subclass(F, lambda f: mean(mu, f) <= 0), lambda f: mean(mu if k else S, f) <= 0),
        (),
        "{f′ ∈ F : ",
        r"f' \in \mathcal{F} :",
    ),
    "declared subclass": Case(
        lambda k: empirical_rademacher(FunctionClass("G", within=F), S) <= average * (1 + k) / 2,
        (),
        "G ⊆ F",
        r"R_{S}(\mathcal{G})",
    ),
    "split sample": Case(
        lambda k: (
            P(mean(long.split(m)[1], g) - mean(mu, g) >= epsilon)
            <= exp(-2 * (n if k else m + n) * epsilon**2)
        ),
        (hoeffding,),
        "g(x_{m+i})",
        "g(x_{m+i})",
    ),
    "joined sample": Case(
        lambda k: mean(join(S, T), g) <= (1 + k) / 2,
        (),
        "xᵢ if i ≤ m",
        r"\sum_{i=1}^{m+n}",
    ),
    "variance": Case(
        lambda k: variance(mu, g) <= mean(mu, g) * (1 + k) / 2, (), "Var_μ[g]", r"\operatorname{Var}_{\mu}[g]"
    ),
    "KL divergence": Case(
        lambda k: (
            P(
                forall(
                    Posteriors(prior),
                    lambda Q: gibbs_gap(Q) <= sqrt((kl(Q, prior) + k * log(2 * m / delta)) / (2 * m)),
                )
            )
            >= 1 - delta
        ),
        (pac_bayes,),
        "KL(Q",
        "KL}",
        (delta <= 1,),
    ),
    "covering number": Case(
        lambda k: average <= k * epsilon + sqrt(2 / m) * root_entropy(epsilon, 1),
        (discretization,),
        "N₁(ε, F, S)",
        r"\mathcal{N}_{1}",
    ),
    "sum over scales": Case(
        lambda k: (
            average <= k / 2**n + 6 / sqrt(m) * total(indices(n), lambda j: root_entropy(1 / 2**j) / 2**j)
        ),
        (chaining,),
        "Σ_{j≤n}",
        r"\sum_{j=1}^{n}",
    ),
    "integral over scales": Case(
        lambda k: (
            average
            <= 4 * k * epsilon + 12 / sqrt(m) * integral(Interval(epsilon, 1), lambda t: root_entropy(t))
        ),
        (dudley,),
        "∫_ε¹",
        r"\int_{\epsilon}^{1}",
        (epsilon < 1,),
    ),
}


def stated(case, k):
    return Lemma(given=list(case.given), claim=case.claim(k), proof=by(*case.premises))


@pytest.mark.parametrize("name", CASES)
def test_in_a_proof(name):
    found = attempt(stated(CASES[name], 1))
    assert found.status == "proved", found.message


@pytest.mark.parametrize("name", CASES)
def test_in_a_refutation(name):
    assert search(stated(CASES[name], 0).sequent).counterexample is not None


@pytest.mark.parametrize("name", CASES)
def test_in_print(name):
    sequent = stated(CASES[name], 1).sequent
    assert CASES[name].shown in printing.sentence(sequent)
    assert CASES[name].typeset in " ".join(map(printing.latex, (*sequent.given, sequent.claim)))
