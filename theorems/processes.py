"""Empirical processes

Classes that need not be bounded, deviations relative to the mean, and Bousquet's inequality.
"""

from sympy import And, Eq, FiniteSet, Implies, Interval, Reals, exp, log, sqrt, symbols

from radproof import (
    Corollary,
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    P,
    Sample,
    Theorem,
    assume,
    at_most,
    by,
    card,
    cited,
    empirical_rademacher,
    equals,
    finite,
    fix,
    forall,
    growth,
    have,
    image,
    indicator,
    indices,
    join,
    lipschitz,
    mean,
    rademacher,
    steps,
    sup,
    total,
    variance,
)
from radproof.theorems.concentration import S, X, chernoff, confidently, delta, epsilon, gap, m, mu, r, rate
from radproof.theorems.laws import restrictions
from radproof.theorems.probability import _maximum_at_a_rate
from radproof.theorems.signs import T, _signs_moment, average, comparison_of_averages, places

L, K, c, v = symbols("L K c v", positive=True)
ghost = Sample("T", mu, m)

# ---- Under an envelope ----

D = Distribution("D", X, bounded=False)
points, others = Sample("S", D, m), Sample("T", D, m)
wide, envelope = FunctionClass("F", X, Reals, bounded=False), Map("B", X, Reals, bounded=False)
psi = Map("psi", [X, Reals], Reals, bounded=False)
is_enveloped = forall(wide, X, lambda f, x: abs(f(x)) <= envelope(x))


def largest(term):
    return sup(wide, term)


def signed(f, sample, side=1):
    return mean(r, sample, lambda r, x: side * r * f(x))


deviation = largest(lambda f: mean(D, f) - mean(points, f))
difference = largest(lambda f: mean(others, f) - mean(points, f))
swapped = largest(lambda f: mean(r, others, points, lambda r, z, x: r * (f(z) - f(x))))
has_a_mean = [is_enveloped, finite(mean(D, envelope))]

_ghost = Lemma(
    given=has_a_mean,
    claim=E(deviation) <= E(difference),
    proof=steps(
        fix(wide, lambda f: have(E(mean(others, f) - mean(points, f), others) <= E(difference, others))),
        have(deviation <= E(difference, others)),
    ),
)
_swap = Lemma(given=has_a_mean, claim=Eq(E(difference), E(swapped)), proof=by())
_halves = Lemma(
    given=has_a_mean,
    claim=E(swapped) <= 2 * rademacher(wide, D, m),
    proof=steps(
        have(swapped <= largest(lambda f: signed(f, others)) + largest(lambda f: signed(f, points, -1))),
        have(
            E(swapped)
            <= E(largest(lambda f: signed(f, others))) + E(largest(lambda f: signed(f, points, -1)))
        ),
    ),
)

symmetrization_under_an_envelope = Theorem(
    title="Symmetrization, for a class that need not be bounded",
    given=has_a_mean,
    claim=E(deviation) <= 2 * rademacher(wide, D, m),
    proof=by(_ghost.at(B=envelope), _swap.at(B=envelope), _halves.at(B=envelope)),
)

first, second = (Map(name, [T, places], Interval(-K, K), bounded=False) for name in "ab")

_in_a_range = Lemma(
    given=[
        forall(T, T, places, lambda t, u, i: first(t, i) - first(u, i) <= abs(second(t, i) - second(u, i)))
    ],
    claim=average(first) <= average(second),
    proof=by(comparison_of_averages.at(a=first, b=second)),
)

composed = image(wide, lambda f: lambda x: psi(x, f(x)))


def reach(x):
    return abs(psi(x, 0)) + L * abs(envelope(x))


is_contracted = empirical_rademacher(composed, points) <= L * empirical_rademacher(wide, points)

_within_reach = Lemma(
    given=[lipschitz(psi, L), is_enveloped],
    claim=forall(wide, X, lambda f, x: And(abs(psi(x, f(x))) <= reach(x), abs(L * f(x)) <= reach(x))),
    proof=fix(
        wide,
        X,
        lambda f, x: steps(
            have(abs(psi(x, f(x)) - psi(x, 0)) <= L * abs(f(x)), by(at=0)),
            have(abs(L * f(x)) <= L * abs(envelope(x))),
        ),
    ),
)

_in_reach = Lemma(
    given=[
        lipschitz(psi, L),
        is_enveloped,
        forall(
            wide, places, lambda f, i: And(abs(psi(points(i), f(points(i)))) <= K, abs(L * f(points(i))) <= K)
        ),
    ],
    claim=is_contracted,
    proof=by(
        _in_a_range.at(
            T=wide, K=K, a=lambda f, i: psi(points(i), f(points(i))), b=lambda f, i: L * f(points(i))
        )
    ),
)

contraction_under_an_envelope = Theorem(
    title="Contraction, for a class that need not be bounded",
    given=[lipschitz(psi, L), is_enveloped],
    claim=is_contracted,
    proof=steps(
        have(_within_reach.claim, by(_within_reach.at(L=L))),
        fix(places, lambda i: have(reach(points(i)) <= sup(points, reach))),
        fix(
            wide,
            places,
            lambda f, i: have(
                And(
                    abs(psi(points(i), f(points(i)))) <= sup(points, reach),
                    abs(L * f(points(i))) <= sup(points, reach),
                )
            ),
        ),
        by(_in_reach.at(K=1 + sup(points, reach), L=L)),
    ),
)

expected_contraction_under_an_envelope = Corollary(
    title="Contraction in the mean, for a class that need not be bounded",
    given=[lipschitz(psi, L), *has_a_mean, finite(mean(D, lambda x: psi(x, 0)))],
    claim=rademacher(composed, D, m) <= L * rademacher(wide, D, m),
    proof=steps(
        have(_within_reach.claim, by(_within_reach.at(L=L))),
        have(is_contracted, by(contraction_under_an_envelope.at(S=points))),
    ),
)

# ---- Relative deviations ----

losses, g = FunctionClass("F", X, Interval(0, 1)), Map("g", X, Interval(0, 1))


def is_near(f, level):
    return gap(f) <= sqrt(2 * mean(mu, f) * level / m)


share = sqrt(2 * log(1 / delta) / (m * mean(mu, g)))

relative_deviation = Lemma(
    title="A deviation relative to the mean",
    given=[delta <= 1],
    claim=confidently(is_near(g, log(1 / delta))),
    proof=steps(
        assume(
            And(delta < 1, mean(mu, g) > 0),
            have(Eq(share * mean(mu, g), sqrt(2 * mean(mu, g) * log(1 / delta) / m))),
            have(P(mean(S, g) <= (1 - share) * mean(mu, g)) <= delta, by(chernoff.at(u=g, gamma=share))),
            have(P(is_near(g, log(1 / delta))) >= 1 - P(mean(S, g) <= (1 - share) * mean(mu, g))),
        ),
        assume(mean(mu, g) <= 0, have(is_near(g, log(1 / delta))), have(P(is_near(g, log(1 / delta))) >= 1)),
    ),
)

finite_class_relative_deviation = Theorem(
    title="Relative deviations in a finite class",
    given=[delta <= 1],
    claim=confidently(forall(losses, lambda f: is_near(f, log(card(losses) / delta)))),
    proof=by(relative_deviation),
)

r"""For an infinite class, a ghost sample and signs leave a sum whose variance the two means outweigh."""

sets, pair = FunctionClass("F", X, FiniteSet(0, 1)), Map("a", [T, indices(2 * m)], Interval(0, 1))


def offset(true, seen):
    return m * rate * (true - seen - rate * (true + seen) / 2)


def signed_offset(ahead, behind):
    return mean(
        places, lambda i: m * rate * (r(i) * (ahead(i) - behind(i)) - rate * (ahead(i) + behind(i)) / 2)
    )


ahead, behind = (Map(name, places, Interval(0, 1)) for name in "uw")

_outweighed = Lemma(
    claim=E(exp(signed_offset(ahead, behind))) <= 1,
    proof=steps(
        fix(places, lambda i: have((ahead(i) - behind(i)) ** 2 <= ahead(i) + behind(i))),
        have(
            mean(places, lambda i: (ahead(i) - behind(i)) ** 2)
            <= mean(places, lambda i: ahead(i) + behind(i))
        ),
        E(exp(mean(places, lambda i: m * rate * r(i) * (ahead(i) - behind(i))))),
        at_most(
            exp(m * rate**2 * mean(places, lambda i: (ahead(i) - behind(i)) ** 2) / 2),
            by(_signs_moment.at(w=lambda i: ahead(i) - behind(i), s=m * rate)),
        ),
        at_most(exp(m * rate**2 * mean(places, lambda i: ahead(i) + behind(i)) / 2)),
    ),
)


def in_halves(values):
    return signed_offset(lambda i: values(m + i), values)


_few_offsets = Lemma(
    claim=E(exp(sup(T, lambda t: in_halves(lambda i: pair(t, i))))) <= card(T),
    proof=steps(
        fix(
            T,
            lambda t: have(
                E(exp(in_halves(lambda i: pair(t, i)))) <= 1,
                by(_outweighed.at(u=lambda i: pair(t, m + i), w=lambda i: pair(t, i))),
            ),
        ),
        by(_maximum_at_a_rate.at(Y=lambda t: in_halves(lambda i: pair(t, i)), lambda_=1, K=0, M=card(T))),
    ),
)

doubled = join(S, ghost)
with_signs = sup(sets, lambda f: signed_offset(lambda i: f(ghost(i)), lambda i: f(S(i))))
joined = sup(sets, lambda f: in_halves(lambda i: f(doubled(i))))
with_a_ghost = sup(sets, lambda f: offset(mean(ghost, f), mean(S, f)))
worst = sup(sets, lambda f: offset(mean(mu, f), mean(S, f)))

_joined = Lemma(
    claim=with_signs <= joined,
    proof=fix(
        sets,
        lambda f: steps(
            fix(places, lambda i: have(And(Eq(f(doubled(i)), f(S(i))), Eq(f(doubled(m + i)), f(ghost(i)))))),
            have(
                signed_offset(lambda i: f(ghost(i)), lambda i: f(S(i))) <= in_halves(lambda i: f(doubled(i)))
            ),
        ),
    ),
)
_on_two_samples = Lemma(
    claim=E(exp(with_signs), r) <= growth(sets, 2 * m),
    proof=steps(
        have(exp(with_signs) <= exp(joined), by(_joined.at(S=S, T=ghost, r=r))),
        E(exp(with_signs), r),
        at_most(E(exp(joined), r)),
        at_most(
            card(sets, doubled),
            by(
                _few_offsets.at(
                    T=image(sets, lambda f: lambda i: f(doubled(i)), on=indices(2 * m)),
                    a=lambda values, i: values(i),
                )
            ),
        ),
        have(
            card(sets, doubled) <= growth(sets, 2 * m),
            by(restrictions.at(H=sets, S=doubled, m=2 * m, a=0, b=1)),
        ),
    ),
)
_offset_moment = Lemma(
    claim=E(exp(worst)) <= growth(sets, 2 * m),
    proof=steps(
        have(worst <= E(with_a_ghost, ghost), note="Jensen's inequality"),
        have(exp(worst) <= E(exp(with_a_ghost), ghost)),
        E(exp(worst)),
        at_most(E(exp(with_a_ghost))),
        equals(E(exp(with_signs)), note="swapping points with the ghost sample"),
        have(E(exp(with_signs), r) <= growth(sets, 2 * m), by(_on_two_samples.at(S=S, T=ghost))),
        have(E(exp(with_signs)) <= growth(sets, 2 * m)),
    ),
)

price = log(growth(sets, 2 * m) / delta)


def is_relatively_near(f):
    return gap(f) <= rate * (mean(mu, f) + mean(S, f)) / 2 + price / (rate * m)


relative_growth_bound = Theorem(
    title="Relative deviations, by the growth function",
    claim=confidently(forall(sets, is_relatively_near)),
    proof=steps(
        have(growth(sets, 2 * m) / delta * indicator(worst > price) <= exp(worst)),
        have(growth(sets, 2 * m) / delta * P(worst > price) <= E(exp(worst))),
        have(P(worst > price) <= delta, by(_offset_moment.at(lambda_=rate))),
        fix(sets, lambda f: have(Implies(worst <= price, is_relatively_near(f)), by(at=f))),
        have(Implies(worst <= price, forall(sets, is_relatively_near))),
        have(P(forall(sets, is_relatively_near)) >= 1 - P(worst > price)),
    ),
)

realizable_growth_bound = Corollary(
    title="Members with no loss on the sample, by the growth function",
    claim=confidently(forall(sets, lambda f: Implies(mean(S, f) <= 0, mean(mu, f) <= 2 * price / m))),
    proof=by(relative_growth_bound.at(lambda_=1)),
)

# ---- Bousquet's inequality ----

F = FunctionClass("F", X, Reals)
Z, sigma = sup(F, gap), symbols("sigma", nonnegative=True)
proxy = sigma**2 + 2 * c * E(Z)
is_tame = [
    forall(F, X, lambda f, x: mean(mu, f) - f(x) <= c),
    forall(F, lambda f: variance(mu, f) <= sigma**2),
]


def bennett_function(u):
    return (1 + u) * log(1 + u) - u


bousquet = Theorem(
    title="Bousquet's inequality",
    given=[*is_tame, proxy <= v],
    claim=P(Z >= E(Z) + epsilon) <= exp(-m * v / c**2 * bennett_function(c * epsilon / v)),
    proof=cited("Bousquet, 2002; Boucheron, Lugosi and Massart, 2013"),
)

_inverse = Lemma(claim=bennett_function(K + K**2 / 6) >= K**2 / 2, proof=by())

level = log(1 / delta)
width, root = sqrt(2 * v * level / m) + c * level / (3 * m), c * sqrt(2 * level / (m * v))

_at_the_width = Lemma(
    given=[delta < 1],
    claim=exp(-m * v / c**2 * bennett_function(c * width / v)) <= delta,
    proof=steps(
        have(Eq(c * width / v, root + root**2 / 6)),
        have(bennett_function(c * width / v) >= c**2 * level / (m * v), by(_inverse.at(K=root))),
    ),
)

bousquet_width = Corollary(
    title="Bousquet's inequality as a confidence bound",
    given=[*is_tame, proxy <= v, delta < 1],
    claim=P(Z >= E(Z) + width) <= delta,
    proof=by(bousquet.at(epsilon=width, v=v, c=c, sigma=sigma), _at_the_width.at(v=v, c=c)),
)

r"""Bousquet states it for the sums of centred functions."""

top = sup(F, lambda f: total(S, f))
largest_moment = sup(F, lambda f: mean(mu, lambda x: f(x) ** 2))
negatives, lowest = image(F, lambda f: lambda x: -f(x)), sup(F, lambda f: mean(S, f) - mean(mu, f))
are_centred = forall(F, lambda f: Eq(mean(mu, f), 0))

_centred_sums = Lemma(given=[are_centred], claim=Eq(top, m * lowest), proof=by())

bousquet_for_centred_sums = Corollary(
    title="Bousquet's inequality",
    given=[are_centred, forall(F, X, lambda f, x: f(x) <= c), m * largest_moment + 2 * c * E(top) <= v],
    claim=P(top >= E(top) + epsilon) <= exp(-v / c**2 * bennett_function(c * epsilon / v)),
    proof=steps(
        have(Eq(top, m * lowest), by(_centred_sums.at(S=S))),
        have(Eq(E(top), m * E(lowest))),
        fix(F, lambda f: have(variance(mu, f) <= largest_moment)),
        have(largest_moment >= 0),
        have(
            P(lowest >= E(lowest) + epsilon / m) <= exp(-v / c**2 * bennett_function(c * epsilon / v)),
            by(bousquet.at(F=negatives, epsilon=epsilon / m, v=v / m, c=c, sigma=sqrt(largest_moment))),
        ),
        have(P(top >= E(top) + epsilon) <= P(lowest >= E(lowest) + epsilon / m)),
    ),
)
