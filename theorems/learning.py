"""Learning

Uniform deviations, the excess risk of empirical risk minimization, the realizable case, margins,
stability and PAC-Bayes. Where a result speaks of a class of functions, take the losses of the predictors.
"""

from sympy import And, Eq, FiniteSet, Implies, Interval, Max, Min, Reals, exp, log, sqrt, symbols

from radproof import (
    Corollary,
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    Posteriors,
    Sample,
    Space,
    Theorem,
    by,
    card,
    cited,
    empirical_rademacher,
    forall,
    have,
    indicator,
    inf,
    kl,
    loss_class,
    mean,
    notation,
    rademacher,
    risk,
    sensitivity,
    steps,
    vc_dimension,
    zero_one,
)
from radproof.theorems.classes import H, d, growth_average, growth_term, vc_average, vc_term
from radproof.theorems.concentration import (
    F,
    S,
    X,
    a,
    b,
    confidently,
    delta,
    g,
    gap,
    m,
    mu,
    never_seen,
    rate,
    width,
)
from radproof.theorems.rademacher import (
    corollary_4_3,
    empirical_bound,
    generalizes,
    hoeffding,
    theorem_2_1,
    theorem_4_1,
)
from radproof.theorems.structure import contraction_on_the_line, symmetrization_of_means

beta, rho, B = symbols("beta rho B", positive=True)
D = Distribution("D", X, FiniteSet(-1, 1))
Z = Sample("S", D, m)
complexity = 2 * rademacher(F, mu, m)


def for_all(claim, functions=F):
    return confidently(forall(functions, claim))


# ---- Uniform deviations ----

uniform_deviation = Theorem(
    title="Uniform deviations, on either side",
    given=[a < b, delta <= 1],
    claim=And(
        for_all(lambda f: gap(f) <= complexity + (b - a) * width(1)),
        for_all(lambda f: -gap(f) <= complexity + (b - a) * width(1)),
    ),
    proof=by(theorem_2_1, symmetrization_of_means),
)

two_sided_deviation = Corollary(
    title="Uniform deviations, on both sides",
    given=[a < b, delta <= 1],
    claim=for_all(lambda f: abs(gap(f)) <= complexity + (b - a) * width(2)),
    proof=by(uniform_deviation),
)

empirical_deviation = Theorem(
    title="Uniform deviations, from the sample",
    given=[a < b, delta <= 1],
    claim=for_all(lambda f: gap(f) <= 2 * empirical_rademacher(F, S) + 2 * (b - a) * width(1)),
    proof=by(theorem_2_1, symmetrization_of_means),
)

two_sided_empirical_deviation = Corollary(
    title="Uniform deviations on both sides, from the sample",
    given=[a < b, delta <= 1],
    claim=for_all(lambda f: abs(gap(f)) <= 2 * empirical_rademacher(F, S) + 2 * (b - a) * width(2)),
    proof=by(empirical_deviation),
)

finite_class_deviation = Theorem(
    title="A finite class",
    given=[a < b, delta <= 1],
    claim=for_all(lambda f: gap(f) <= (b - a) * width(card(F))),
    proof=by(hoeffding),
)

growth_bound = Theorem(
    title="The growth function bound",
    given=[delta <= 1],
    claim=generalizes(zero_one, H, D, Z, growth_term + width(1)),
    proof=by(corollary_4_3, growth_average),
)

vc_bound = Theorem(
    title="The VC bound",
    given=[delta <= 1, vc_dimension(H) <= d, d <= m],
    claim=generalizes(zero_one, H, D, Z, vc_term + width(1)),
    proof=by(corollary_4_3, vc_average),
)

# ---- Empirical risk minimization ----


def least(source):
    return inf(F, lambda g: mean(source, g))


least_empirical_risk = Lemma(
    title="The least empirical risk is optimistic", claim=E(least(S)) <= least(mu), proof=by()
)

r"""One application of McDiarmid's inequality covers both the largest gap and the least empirical risk, so
the next bound has $\ln(1/\delta)$ where the usual proof has $\ln(2/\delta)$."""

excess = complexity + 2 * (b - a) * width(1)
bounded_excess = forall(F, lambda f: mean(mu, f) - least(mu) <= mean(S, f) - least(S) + excess)
good_minimizers = forall(F, lambda f: Implies(mean(S, f) <= least(S), mean(mu, f) <= least(mu) + excess))

excess_risk = Theorem(
    title="The excess risk of any member",
    given=[a < b, delta <= 1],
    claim=confidently(bounded_excess),
    proof=by(theorem_2_1, symmetrization_of_means, least_empirical_risk),
)

erm_excess_risk = Corollary(
    title="The excess risk of every empirical risk minimizer",
    given=[a < b, delta <= 1],
    claim=confidently(good_minimizers),
    proof=by(excess_risk),
)

# ---- The realizable case ----

losses = FunctionClass("F", X, Interval(0, 1))

consistent_members = Theorem(
    title="Members with no loss on the sample",
    given=[delta <= 1],
    claim=for_all(lambda f: Implies(mean(S, f) <= 0, gap(f) <= log(card(losses) / delta) / m), losses),
    proof=by(never_seen),
)

occam = Corollary(
    title="Occam's razor",
    given=[delta <= 1],
    claim=for_all(
        lambda h: Implies(Eq(risk(zero_one, h, Z), 0), risk(zero_one, h, D) <= log(card(H) / delta) / m), H
    ),
    proof=by(consistent_members),
)

# ---- Margins ----

scores = FunctionClass("F", X, Reals)


@notation(r"\ell_\rho(#1, #2)", symbol=r"\ell_\rho")
def ramp(y, p):
    r"""The ramp loss at margin $\rho$."""
    return Min(1, Max(0, 1 - y * p / rho))


def below(margin, f, source):
    return mean(source, lambda x, y: indicator(y * f(x) <= margin))


def margin_proof(slack, bound):
    return steps(
        have(below(0, g, D) <= risk(ramp, g, D)),
        have(risk(ramp, g, Z) <= below(rho, g, Z)),
        have(generalizes(ramp, scores, D, Z, slack), by(bound, ramp_average)),
    )


ramp_average = Lemma(
    title="The average of the ramp losses",
    claim=empirical_rademacher(loss_class(ramp, scores), Z) <= empirical_rademacher(scores, Z.inputs) / rho,
    proof=by(contraction_on_the_line),
)

expected_slack = 2 * rademacher(scores, D.inputs, m) / rho + width(1)

margin_bound = Theorem(
    title="The margin bound",
    given=[delta <= 1],
    claim=for_all(lambda f: below(0, f, D) <= below(rho, f, Z) + expected_slack, scores),
    proof=margin_proof(expected_slack, theorem_4_1),
)

empirical_slack = 2 * empirical_rademacher(scores, Z.inputs) / rho + 2 * width(1)

empirical_margin_bound = Theorem(
    title="The margin bound, from the sample",
    given=[delta <= 1],
    claim=for_all(lambda f: below(0, f, D) <= below(rho, f, Z) + empirical_slack, scores),
    proof=margin_proof(empirical_slack, empirical_bound),
)

# ---- Uniform stability ----

r"""Let $\ell(S, z)$ be the loss at $z$ of what an algorithm learns from $S$. The algorithm is
$\beta$-stable if replacing one example moves that loss by at most $\beta$."""

learnt = Map("ell", [S, X], Interval(0, B))
stable = forall(X, lambda z: sensitivity(learnt(S, z), S) <= beta)
overfit = gap(lambda z: learnt(S, z))

stability_on_average = Theorem(
    title="Stable algorithms generalize on average",
    given=[stable],
    claim=And(E(overfit) <= beta, -beta <= E(overfit)),
    proof=cited("Bousquet and Elisseeff, 2002"),
)

uniform_stability = Theorem(
    title="Stable algorithms generalize",
    given=[stable, delta <= 1],
    claim=confidently(overfit <= beta + (2 * m * beta + B) * width(1)),
    proof=cited("Bousquet and Elisseeff, 2002; Mohri, Rostamizadeh and Talwalkar, 2018"),
)

# ---- PAC-Bayes ----

r"""The prior is chosen before the sample is seen. The bounds hold for all posteriors at once."""

hypotheses = Space("H")
prior = Distribution("pi", hypotheses)
loss = Map("ell", [hypotheses, X], Interval(0, 1))


def gibbs_gap(posterior):
    return mean(posterior, lambda h: gap(lambda z: loss(h, z)))


score = Map("phi", hypotheses, Reals)

change_of_measure = Lemma(
    title="The change of measure",
    claim=forall(
        Posteriors(prior),
        lambda Q: mean(Q, score) <= kl(Q, prior) + log(mean(prior, lambda h: exp(score(h)))),
    ),
    proof=cited("Donsker and Varadhan, 1975"),
)

pac_bayes = Theorem(
    title="McAllester's bound",
    given=[delta <= 1],
    claim=for_all(
        lambda Q: abs(gibbs_gap(Q)) <= sqrt((kl(Q, prior) + log(2 * sqrt(m) / delta)) / (2 * m)),
        Posteriors(prior),
    ),
    proof=cited("McAllester, 2003; Maurer, 2004; Germain and others, 2015"),
)

catoni = Theorem(
    title="Catoni's bound",
    given=[delta <= 1],
    claim=for_all(
        lambda Q: gibbs_gap(Q) <= (kl(Q, prior) + log(1 / delta)) / rate + rate / (8 * m), Posteriors(prior)
    ),
    proof=cited("Catoni, 2003; Alquier, 2024"),
)
