"""Maximal inequalities

A martingale that is stopped where it first passes a level bounds the chance that it ever does.
"""

from sympy import And, Eq, Implies, Interval, Reals, Sum, exp, oo, symbols

from radproof import (
    Adapted,
    Corollary,
    E,
    Lemma,
    Map,
    P,
    Point,
    Theorem,
    almost_surely,
    assume,
    at_most,
    by,
    cases,
    finite,
    fix,
    forall,
    have,
    indicator,
    indices,
    induction,
    integers,
    product,
    steps,
    sub_gaussian,
    sup,
)
from radproof.theorems.martingales import (
    D,
    H,
    c,
    fair,
    for_each,
    proxy,
    summed,
    surely_each,
)
from radproof.theorems.moments import _adds_up, variance_of_a_martingale
from radproof.theorems.tails import supermartingale

n, index = symbols("n i", integer=True, positive=True)
t, rate = symbols("t lambda", positive=True)
s = symbols("s", real=True)
places, earlier = indices(n), integers(1, n - 1)
M = Adapted("M", H, Interval(0, oo))
k, last, place = (Point("k", own) for own in (integers(0, n - 2), integers(0, n - 1), places))
path = Map("x", places, Reals)


def next_of(term, k):
    return E(term, given=H.upto(k))


def ever(term):
    return sup(places, term)


# ---- Ville and Doob ----


def is_below(k, M=M):
    return forall(integers(1, k), lambda j: M(j) < t)


def still_below(k, M=M):
    return indicator(is_below(k, M))


def stopped(k, last, M=M):
    """The process, held at t once it has reached t in its first k steps."""
    return t + still_below(k, M) * (last - t)


falls = forall(earlier, lambda k: almost_surely(next_of(M(k + 1), k) <= M(k)))
rises = forall(earlier, lambda k: almost_surely(next_of(M(k + 1), k) >= M(k)))
has_means = for_each(lambda i: finite(E(M(i))))

_falling_mean = Lemma(
    given=[falls, finite(E(M(1)))],
    claim=E(M(last + 1)) <= E(M(1)),
    proof=induction(
        integers(0, n - 1),
        lambda k: E(M(k + 1)) <= E(M(1)),
        lambda k: steps(
            have(almost_surely(next_of(M(k + 2), k + 1) <= M(k + 1)), by(at=k + 1)),
            have(E(next_of(M(k + 2), k + 1)) <= E(M(k + 1))),
        ),
    ),
)


def one_step(hypothesis, side, held):
    """Whether the process has stopped is known before its next step."""
    after, before = side * held(k + 1) * M(k + 2), side * held(k + 1) * M(k + 1)
    return {
        "given": [hypothesis, finite(E(M(k + 1))), finite(E(M(k + 2)))],
        "claim": E(after) <= E(before),
        "proof": steps(
            have(almost_surely(side * next_of(M(k + 2), k + 1) <= side * M(k + 1)), by(at=k + 1)),
            have(almost_surely(next_of(after, k + 1) <= before)),
            have(Eq(E(M(k + 2)), E(next_of(M(k + 2), k + 1)))),
            have(Eq(E(still_below(k + 1) * M(k + 2)), E(next_of(still_below(k + 1) * M(k + 2), k + 1)))),
            have(E(next_of(after, k + 1)) <= E(before)),
        ),
    }


_stopped_falls = Lemma(**one_step(falls, 1, still_below))
_passed_rises = Lemma(**one_step(rises, -1, lambda k: 1 - still_below(k)))

_held_lower = Lemma(
    claim=stopped(last + 1, path(last + 1), path) <= stopped(last, path(last + 1), path),
    proof=steps(
        have(Implies(is_below(last + 1, path), is_below(last, path))),
        assume(
            And(still_below(last, path) >= 1, path(last + 1) < t),
            fix(
                integers(1, last + 1), lambda j: have(path(j) < t, cases((j <= last, by(at=j)), (True, by())))
            ),
            have(is_below(last + 1, path)),
        ),
    ),
)
_reached = Lemma(
    claim=Eq(indicator(ever(path) >= t), 1 - still_below(n - 1, path) * indicator(path(n) < t)),
    proof=steps(
        assume(
            And(still_below(n - 1, path) >= 1, path(n) < t),
            fix(places, lambda j: have(path(j) < t, cases((j < n, by(at=j)), (True, by())))),
            have(ever(path) < t),
        ),
        assume(ever(path) < t, have(path(n) < t, by(at=n)), have(is_below(n - 1, path))),
    ),
)


def held_mean(k):
    return t + E(still_below(k) * (M(k + 1) - t))


_held_mean_falls = Lemma(
    given=[falls, has_means],
    claim=held_mean(k + 1) <= held_mean(k),
    proof=steps(
        have(stopped(k + 1, M(k + 1)) <= stopped(k, M(k + 1)), by(_held_lower.at(n=n, k=k, x=M))),
        have(t + E(still_below(k + 1) * (M(k + 1) - t)) <= held_mean(k)),
        by(_stopped_falls.at(n=n, k=k)),
    ),
)
_held_at_first = Lemma(
    given=[has_means],
    claim=held_mean(0) <= E(M(1)),
    proof=steps(
        have(is_below(0)), have(Eq(still_below(0), 1)), have(still_below(0) * (M(1) - t) <= M(1) - t)
    ),
)
_held_at_last = Lemma(
    given=[has_means],
    claim=t * P(ever(M) >= t) <= held_mean(n - 1),
    proof=steps(have(t * indicator(ever(M) >= t) <= stopped(n - 1, M(n)), by(_reached.at(x=M)))),
)

ville = Theorem(
    title="Ville's inequality",
    given=[falls, finite(E(M(1)))],
    claim=P(ever(M) >= t) <= E(M(1)) / t,
    proof=steps(
        fix(places, lambda i: have(E(M(i)) <= E(M(1)), by(_falling_mean.at(n=n, k=i - 1)))),
        induction(
            integers(0, n - 1),
            lambda k: held_mean(k) <= E(M(1)),
            lambda k: by(_held_mean_falls.at(n=n, k=k)),
            base=by(_held_at_first.at(t=t)),
        ),
        by(_held_at_last.at(t=t), at=n - 1),
    ),
)


def overshoot(k, last):
    return (1 - still_below(k)) * (last - t)


passed = E(M(n) * indicator(ever(M) >= t))

doob = Theorem(
    title="Doob's maximal inequality",
    given=[rises, has_means],
    claim=And(P(ever(M) >= t) <= passed / t, P(ever(M) >= t) <= E(M(n)) / t),
    proof=steps(
        have(is_below(0)),
        have(Eq(still_below(0), 1)),
        induction(
            integers(0, n - 1),
            lambda k: E(overshoot(k, M(k + 1))) >= 0,
            lambda k: steps(
                have(overshoot(k, M(k + 1)) <= overshoot(k + 1, M(k + 1)), by(_held_lower.at(n=n, k=k, x=M))),
                have(E(overshoot(k, M(k + 1))) <= E(overshoot(k + 1, M(k + 1)))),
                by(_passed_rises.at(n=n, k=k)),
            ),
        ),
        have(E(overshoot(n - 1, M(n))) >= 0, by(at=n - 1)),
        have(overshoot(n - 1, M(n)) <= (M(n) - t) * indicator(ever(M) >= t), by(_reached.at(x=M))),
        have(E(overshoot(n - 1, M(n))) <= passed - t * P(ever(M) >= t)),
        have(passed <= E(M(n))),
    ),
)

# ---- Sums of steps ----


def so_far(term, k):
    return Sum(term(index), (index, 1, k))


def highest(term):
    return ever(lambda k: so_far(term, k))


def past_of(term, i):
    return E(term, given=H.before(i))


step = Point("k", earlier)
grown = exp(so_far(D, step))

_exponential_falls = Lemma(
    given=[surely_each(lambda i: past_of(exp(D(i)), i) <= 1)],
    claim=almost_surely(next_of(exp(so_far(D, step + 1)), step) <= grown),
    proof=steps(have(almost_surely(next_of(exp(D(step + 1)), step) <= 1), by(at=step + 1))),
)

exponential_ville = Theorem(
    title="Ville's inequality for an exponential supermartingale",
    given=[surely_each(lambda i: past_of(exp(D(i)), i) <= 1)],
    claim=P(highest(D) >= s) <= exp(-s),
    proof=steps(
        have(forall(integers(0, n), lambda k: E(exp(so_far(D, k)), H) <= 1), by(supermartingale.at(D=D))),
        have(E(exp(so_far(D, 1))) <= 1, by(at=1)),
        fix(
            earlier,
            lambda k: have(
                almost_surely(next_of(exp(so_far(D, k + 1)), k) <= exp(so_far(D, k))),
                by(_exponential_falls.at(n=n, k=k)),
            ),
        ),
        P(highest(D) >= s),
        at_most(P(ever(lambda k: exp(so_far(D, k))) >= exp(s))),
        at_most(E(exp(so_far(D, 1))) / exp(s), by(ville.at(M=lambda k: exp(so_far(D, k)), t=exp(s)))),
    ),
)

factor = Adapted("L", H, Interval(0, oo))


def wealth(k):
    return product(integers(1, k), factor)


are_unfavourable = surely_each(lambda i: past_of(factor(i), i) <= 1)

_mean_factor = Lemma(given=[are_unfavourable], claim=E(factor(place)) <= 1, proof=by())

_wealth_falls = Lemma(
    given=[are_unfavourable],
    claim=almost_surely(next_of(wealth(step + 1), step) <= wealth(step)),
    proof=steps(have(almost_surely(next_of(factor(step + 1), step) <= 1), by(at=step + 1))),
)

ville_for_products = Theorem(
    title="Ville's inequality for a product",
    given=[are_unfavourable],
    claim=P(ever(wealth) >= t) <= 1 / t,
    proof=steps(
        have(E(factor(1)) <= 1, by(_mean_factor.at(n=n, k=1))),
        have(Eq(wealth(1), factor(1))),
        have(E(wealth(1)) <= 1),
        fix(
            earlier,
            lambda k: have(
                almost_surely(next_of(wealth(k + 1), k) <= wealth(k)), by(_wealth_falls.at(n=n, k=k))
            ),
        ),
        by(ville.at(M=wealth, t=t)),
    ),
)

has_squares = for_each(lambda i: finite(E(D(i) ** 2)))
energy = summed(lambda i: E(D(i) ** 2))


_partial_sum = Lemma(
    given=[for_each(lambda i: path(i) >= 0)], claim=so_far(path, place) <= summed(path), proof=by()
)


def tilted(i):
    return rate * D(i) - rate**2 * c(i) ** 2 / 2


has_light_steps = surely_each(lambda i: sub_gaussian(D(i), c(i), given=H.before(i)))

_at_a_rate = Lemma(
    given=[fair, has_light_steps],
    claim=P(highest(D) >= t) <= exp(rate**2 * proxy / 2 - rate * t),
    proof=steps(
        have(surely_each(lambda i: past_of(exp(rate * D(i)), i) <= exp(rate**2 * c(i) ** 2 / 2))),
        have(surely_each(lambda i: past_of(exp(tilted(i)), i) <= 1)),
        fix(
            places,
            lambda k: have(
                so_far(lambda i: c(i) ** 2, k) <= proxy, by(_partial_sum.at(k=k, n=n, x=lambda i: c(i) ** 2))
            ),
        ),
        fix(places, lambda k: have(rate * so_far(D, k) - rate**2 * proxy / 2 <= so_far(tilted, k))),
        have(rate * highest(D) - rate**2 * proxy / 2 <= highest(tilted)),
        P(highest(D) >= t),
        at_most(P(highest(tilted) >= rate * t - rate**2 * proxy / 2)),
        by(exponential_ville.at(D=tilted, s=rate * t - rate**2 * proxy / 2)),
    ),
)

maximal_sub_gaussian_sums = Theorem(
    title="The running maximum of a sum of sub-Gaussian steps",
    given=[fair, has_light_steps],
    claim=P(highest(D) >= t) <= exp(-(t**2) / (2 * proxy)),
    proof=by(_at_a_rate.at(lambda_=t / proxy)),
)

maximal_azuma = Corollary(
    title="The maximal Azuma-Hoeffding inequality",
    given=[fair, surely_each(lambda i: abs(D(i)) <= c(i))],
    claim=P(highest(D) >= t) <= exp(-(t**2) / (2 * proxy)),
    proof=steps(have(has_light_steps), by(maximal_sub_gaussian_sums.at(t=t))),
)

# ---- Kolmogorov ----

_square_rises = Lemma(
    given=[fair, has_squares],
    claim=almost_surely(next_of(so_far(D, step + 1) ** 2, step) >= so_far(D, step) ** 2),
    proof=steps(
        have(almost_surely(Eq(next_of(D(step + 1), step), 0)), by(at=step + 1)),
        have(finite(E(D(step + 1) ** 2))),
        have(Eq(E(next_of(D(step + 1) ** 2, step)), E(D(step + 1) ** 2))),
        have(almost_surely(next_of(D(step + 1) ** 2, step) >= 0)),
    ),
)

_squared = Lemma(
    claim=Implies(ever(lambda k: abs(path(k))) >= t, ever(lambda k: path(k) ** 2) >= t**2), proof=by()
)

widest = ever(lambda k: abs(so_far(D, k)))

kolmogorov = Theorem(
    title="Kolmogorov's maximal inequality",
    given=[fair, has_squares],
    claim=P(widest >= t) <= energy / t**2,
    proof=steps(
        fix(
            earlier,
            lambda k: have(
                almost_surely(next_of(so_far(D, k + 1) ** 2, k) >= so_far(D, k) ** 2),
                by(_square_rises.at(n=n, k=k)),
            ),
        ),
        fix(places, lambda k: have(finite(E(so_far(D, k) ** 2)), by(_adds_up.at(k=k)))),
        have(
            Implies(widest >= t, ever(lambda k: so_far(D, k) ** 2) >= t**2),
            by(_squared.at(x=lambda k: so_far(D, k))),
        ),
        P(widest >= t),
        at_most(P(ever(lambda k: so_far(D, k) ** 2) >= t**2)),
        at_most(E(summed(D) ** 2) / t**2, by(doob.at(M=lambda k: so_far(D, k) ** 2, t=t**2))),
        by(variance_of_a_martingale.at(D=D)),
    ),
)
