"""The calculus of averages

Sums, shifts and maxima of classes, with and without the absolute value. The prover chains these with
contraction, to any depth.
"""

from sympy import And, Eq, Max, Reals, log, sqrt, symbols

from radproof import (
    E,
    Gaussians,
    Lemma,
    Map,
    Theorem,
    at_most,
    by,
    chained,
    equals,
    fix,
    forall,
    have,
    mean,
    steps,
    sup,
)
from radproof.theorems.networks import (
    T,
    _larger_of_two,
    _same_values,
    absolute,
    absolute_activation,
    at_most_everywhere,
    average,
    g,
    h,
    m,
    places,
    r,
    signed,
)
from radproof.theorems.probability import _maxima
from radproof.theorems.signs import comparison_of_averages

B = symbols("B", nonnegative=True)
shift, level = Map("x", places, Reals), Map("b", T, Reals)
LINK = {"proof": by(), "law": chained()}


def summed(t, i):
    return g(t, i) + h(t, i)


def length(x):
    return sqrt(mean(places, lambda i: x(i) ** 2) / m)


sums_of_classes = Lemma(
    title="Sums",
    claim=And(average(summed) <= average(g) + average(h), absolute(summed) <= absolute(g) + absolute(h)),
    **LINK,
)
one_function = Lemma(
    title="One function",
    claim=E(abs(signed(shift))) <= length(shift),
    proof=steps(E(abs(signed(shift))), at_most(sqrt(E(signed(shift) ** 2))), at_most(length(shift))),
    law=chained(),
)
shifted_class = Lemma(
    title="Shifts",
    claim=absolute(lambda t, i: g(t, i) + shift(i)) <= absolute(g) + length(shift),
    proof=steps(
        absolute(lambda t, i: g(t, i) + shift(i)),
        at_most(absolute(g) + E(abs(signed(shift)))),
        at_most(absolute(g) + length(shift), by(one_function.at(x=shift))),
    ),
    law=chained(),
)
any_shift = Lemma(
    title="Shifts",
    given=[forall(T, T, places, lambda t, u, i: Eq(g(t, i) - g(u, i), h(t, i) - h(u, i)))],
    claim=average(g) <= absolute(h),
    proof=steps(
        average(g), at_most(average(h), by(comparison_of_averages.at(a=g, b=h))), at_most(absolute(h))
    ),
    law=chained(detour=True),
)
constant_functions = Lemma(
    title="Constant functions",
    given=[at_most_everywhere(lambda t: abs(level(t)), B)],
    claim=absolute(lambda t, i: level(t)) <= B / sqrt(m),
    proof=steps(
        fix(T, lambda t: have(abs(signed(lambda i: level(t))) <= B * abs(signed(lambda i: 1)))),
        absolute(lambda t, i: level(t)),
        at_most(B * E(abs(signed(lambda i: 1)))),
        at_most(B / sqrt(m), by(one_function.at(x=lambda i: 1))),
    ),
    law=chained(),
)


def larger(t, i):
    return Max(g(t, i), h(t, i))


f = Map("f", [T, places], Reals)
is_larger = forall(T, places, lambda t, i: Eq(f(t, i), larger(t, i)))

maxima_of_two = Lemma(
    title="Maxima",
    given=[is_larger],
    claim=average(f) <= average(g) + average(h),
    proof=by(_same_values.at(g=f, h=larger), _larger_of_two.at(g=g, h=h)),
    law=chained(),
)
absolute_maxima = Lemma(
    title="Maxima",
    given=[is_larger],
    claim=absolute(f) <= 3 * (absolute(g) + absolute(h)) / 2,
    proof=steps(
        fix(T, lambda t: have(Eq(signed(lambda i: f(t, i)), signed(lambda i: larger(t, i))))),
        absolute(f),
        at_most(absolute(larger)),
        at_most(absolute(lambda t, i: summed(t, i) + abs(g(t, i) - h(t, i))) / 2),
        at_most(3 * (absolute(g) + absolute(h)) / 2, by(absolute_activation)),
    ),
    law=chained(),
)

# ---- Gaussian averages ----

noise = Gaussians("z", m)


def largest(x):
    return sup(places, lambda i: abs(x(i)))


_weighted_signs = Lemma(
    given=[forall(places, lambda i: abs(shift(i)) <= B)],
    claim=average(lambda t, i: shift(i) * g(t, i)) <= B * average(g),
    proof=steps(
        fix(
            T,
            T,
            places,
            lambda t, u, i: steps(
                have(abs(shift(i)) <= B), have(shift(i) * (g(t, i) - g(u, i)) <= B * abs(g(t, i) - g(u, i)))
            ),
        ),
        by(comparison_of_averages.at(a=lambda t, i: shift(i) * g(t, i), b=lambda t, i: B * g(t, i))),
    ),
)
_largest_gaussian = Lemma(
    claim=E(largest(noise)) <= sqrt(2 * log(2 * m)), proof=by(_maxima.at(T=places, Y=lambda i: noise(i), v=1))
)
gaussian_from_above = Theorem(
    title="Gaussian averages, from above",
    claim=E(sup(T, lambda t: mean(places, lambda i: noise(i) * g(t, i))))
    <= sqrt(2 * log(2 * m)) * average(g),
    proof=steps(
        have(
            E(sup(T, lambda t: mean(places, lambda i: r(i) * noise(i) * g(t, i))), r)
            <= largest(noise) * average(g),
            by(_weighted_signs.at(x=lambda i: noise(i), g=g, B=largest(noise))),
        ),
        have(average(g) >= 0),
        E(sup(T, lambda t: mean(places, lambda i: noise(i) * g(t, i)))),
        equals(E(sup(T, lambda t: mean(places, lambda i: r(i) * noise(i) * g(t, i))))),
        at_most(E(largest(noise)) * average(g)),
        at_most(sqrt(2 * log(2 * m)) * average(g), by(_largest_gaussian.at(m=m))),
    ),
    law=chained(),
)
