"""Expert advice

Exponential weights, and the potential arguments that bound a sum of adaptive step sizes.
"""

from sympy import (
    And,
    Eq,
    Interval,
    exp,
    log,
    oo,
    sqrt,
    symbols,
)

from radproof import (
    Lemma,
    Map,
    Point,
    Theorem,
    by,
    fix,
    have,
    indices,
    induction,
    integers,
    steps,
    total,
)
from radproof.theorems.independence import _parabola
from radproof.theorems.moments import _chord
from radproof.theorems.tails import _coin

n, K = symbols("n K", integer=True, positive=True)
eta, b = symbols("eta b", positive=True)
s = symbols("s", real=True)
z = symbols("z", nonnegative=True)
experts, rounds = indices(K), indices(n)

# ---- Exponential weights ----

p, x = Map("p", experts, Interval(0, oo)), Map("x", experts, Interval(0, 1))


def weighted(f):
    return total(experts, lambda i: p(i) * f(i))


is_mixture = Eq(total(experts, p), 1)
mix = weighted(lambda i: exp(s * x(i)))

hoeffding_for_weights = Lemma(
    title="Hoeffding's lemma for weights",
    given=[is_mixture],
    claim=mix <= exp(s * weighted(x) + s**2 / 8),
    proof=steps(
        fix(
            experts,
            lambda i: have(
                p(i) * exp(s * x(i)) <= p(i) * (1 - x(i) + x(i) * exp(s)), by(_chord.at(q=x(i), u=s))
            ),
        ),
        have(mix <= weighted(lambda i: 1 - x(i) + x(i) * exp(s))),
        have(And(weighted(x) >= 0, weighted(x) <= total(experts, p))),
        have(mix <= 1 - weighted(x) + weighted(x) * exp(s)),
        by(_coin.at(p=weighted(x), u=s)),
    ),
)

cost = Map("x", experts, Interval(0, oo))
second = -eta * weighted(cost) + eta**2 / 2 * weighted(lambda i: cost(i) ** 2)
damped = weighted(lambda i: exp(-eta * cost(i)))

second_order_for_weights = Lemma(
    title="The second-order bound for weights",
    given=[is_mixture],
    claim=damped <= exp(second),
    proof=steps(
        fix(
            experts,
            lambda i: have(
                p(i) * exp(-eta * cost(i)) <= p(i) * (1 - eta * cost(i) + eta**2 * cost(i) ** 2 / 2),
                by(_parabola.at(z=eta * cost(i))),
            ),
        ),
        have(damped <= weighted(lambda i: 1 - eta * cost(i) + eta**2 * cost(i) ** 2 / 2)),
        have(damped <= 1 + second),
    ),
)


loss = Map("ell", [rounds, experts], Interval(0, 1))


def so_far(t, i):
    return total(integers(1, t), lambda r: loss(r, i))


def potential(t):
    return total(experts, lambda i: exp(-eta * so_far(t, i)))


def play(t, i):
    return exp(-eta * so_far(t - 1, i)) / potential(t - 1)


def suffered(t):
    return total(experts, lambda i: play(t, i) * loss(t, i))


k = Point("k", integers(0, n - 1))
rival = Point("j", experts)

_round = Lemma(
    claim=log(potential(k + 1)) <= log(potential(k)) - eta * suffered(k + 1) + eta**2 / 8,
    proof=steps(
        have(potential(k) > 0),
        have(potential(k + 1) > 0),
        have(Eq(total(experts, lambda i: play(k + 1, i)), 1)),
        have(
            potential(k + 1) / potential(k) <= exp(-eta * suffered(k + 1) + eta**2 / 8),
            by(hoeffding_for_weights.at(K=K, p=lambda i: play(k + 1, i), x=lambda i: loss(k + 1, i), s=-eta)),
        ),
    ),
)


def falls(k):
    return log(potential(k)) <= log(K) - eta * total(integers(1, k), suffered) + k * eta**2 / 8


hedge = Theorem(
    title="The regret of exponential weights",
    claim=total(rounds, suffered) - so_far(n, rival) <= log(K) / eta + eta * n / 8,
    proof=steps(
        induction(integers(0, n), falls, lambda k: by(_round.at(n=n, K=K, k=k))),
        have(falls(n), by(at=n)),
        have(exp(-eta * so_far(n, rival)) <= potential(n)),
        have(-eta * so_far(n, rival) <= log(potential(n))),
    ),
)

# ---- Potentials ----

a = Map("a", rounds, Interval(0, oo))


def mass(k):
    return b + total(integers(1, k), a)


def logs(k):
    return total(integers(1, k), lambda t: a(t) / mass(t)) <= log(mass(k) / b)


_log_step = Lemma(claim=log(b) + z / (b + z) <= log(b + z), proof=by())

log_potential = Lemma(
    title="The logarithmic potential lemma",
    claim=logs(n),
    proof=steps(induction(integers(0, n), logs, lambda k: by(_log_step.at(b=mass(k), z=a(k + 1)))), by(at=n)),
)


def roots(k):
    return total(integers(1, k), lambda t: a(t) / sqrt(mass(t))) <= 2 * sqrt(mass(k)) - 2 * sqrt(b)


_root_step = Lemma(claim=2 * sqrt(b) + z / sqrt(b + z) <= 2 * sqrt(b + z), proof=by())

root_potential = Lemma(
    title="The square-root potential lemma",
    claim=roots(n),
    proof=steps(
        induction(integers(0, n), roots, lambda k: by(_root_step.at(b=mass(k), z=a(k + 1)))), by(at=n)
    ),
)
