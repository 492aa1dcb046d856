"""Divergences

How far a mean can move when the law changes.
"""

from sympy import Interval, Symbol, exp, log, sqrt

from radproof import Lemma, Map, Posteriors, Theorem, by, fix, forall, have, kl, mean, steps, total_variation
from radproof.theorems.concentration import hoeffding_lemma
from radproof.theorems.learning import change_of_measure, hypotheses, prior

s = Symbol("s", real=True)
f = Map("f", hypotheses, Interval(0, 1))
posteriors = Posteriors(prior)


def shift(posterior):
    return mean(posterior, f) - mean(prior, f)


def tilt(h):
    return s * (f(h) - mean(prior, f))


moment = mean(prior, lambda h: exp(tilt(h)))

transport = Lemma(
    title="The transportation inequality",
    claim=forall(posteriors, lambda Q: s * shift(Q) <= kl(Q, prior) + s**2 / 8),
    proof=steps(
        have(moment <= exp(s**2 / 8), by(hoeffding_lemma)),
        have(log(moment) <= s**2 / 8),
        by(change_of_measure.at(phi=tilt)),
    ),
)

pinsker_for_means = Lemma(
    title="Pinsker's inequality for a bounded function",
    claim=forall(posteriors, lambda Q: abs(shift(Q)) <= sqrt(kl(Q, prior) / 2)),
    proof=fix(
        posteriors, lambda Q: have(2 * shift(Q) ** 2 <= kl(Q, prior), by(transport.at(s=4 * shift(Q))))
    ),
)

pinsker = Theorem(
    title="Pinsker's inequality",
    claim=forall(posteriors, lambda Q: total_variation(Q, prior) <= sqrt(kl(Q, prior) / 2)),
    proof=by(pinsker_for_means),
)
