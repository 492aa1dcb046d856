"""Descent

Online gradient descent, gradient descent on a smooth function, and the perceptron.
"""

from sympy import Eq, Reals, log, sqrt, symbols

from radproof import (
    Corollary,
    Lemma,
    Map,
    Point,
    Theorem,
    Vectors,
    at_most,
    by,
    cases,
    chained,
    dot,
    fix,
    forall,
    have,
    indices,
    induction,
    integers,
    iterate,
    mean,
    norm,
    steps,
    total,
)
from radproof.theorems.norms import by_squares

T = symbols("T", integer=True, positive=True)
eta, gamma, mu = symbols("eta gamma mu", positive=True)
G, R = symbols("G R", nonnegative=True)
V, rounds = Vectors("V"), indices(T)
start, v = Point("w", V), Point("v", V)
f, gradient = Map("f", V, Reals), Map("g", V, V)

# ---- Online gradient descent ----

r"""The map $\Pi$ takes no point further from $v$. It may be the identity, or a projection."""

loss, slope, project = Map("f", [rounds, V], Reals), Map("g", [rounds, V], V), Map("Pi", V, V)
keeps_near = forall(V, lambda a: norm(project(a) - v) <= norm(a - v))
u, gain = Point("u", V), symbols("c", real=True)


def far(point):
    return dot(point - v, point - v)


_one_descent = Lemma(
    given=[keeps_near, gain <= dot(u, start - v)],
    claim=2 * gain + far(project(start - eta * u)) / eta <= far(start) / eta + eta * dot(u, u),
    proof=steps(
        have(norm(project(start - eta * u) - v) <= norm(start - eta * u - v), by(at=start - eta * u)),
        have(far(project(start - eta * u)) <= far(start - eta * u)),
        have(far(project(start - eta * u)) / eta <= far(start - eta * u) / eta),
    ),
)


class Learner:
    """Its step in round t has the size `rate(t)`. Each loss is above its tangents by `curvature`."""

    def __init__(self, rate, curvature=0, loss=loss, slope=slope):
        self.rate, self.curvature, self.loss, self.slope = rate, curvature, loss, slope

    def after(self, count):
        return iterate(start, lambda t, a: project(a - self.rate(t) * self.slope(t, a)), count)

    def on_average(self, term):
        return mean(rounds, lambda t: term(t, self.after(t - 1)))

    def regret(self, count):
        return total(integers(1, count), lambda t: self.loss(t, self.after(t - 1)) - self.loss(t, v))

    def is_above(self, t, a):
        tangent = self.loss(t, a) + dot(self.slope(t, a), v - a)
        return self.loss(t, v) >= tangent + self.curvature * norm(v - a) ** 2 / 2

    def progress(self, t):
        """The lines on round t."""
        a, rate = self.after(t - 1), self.rate(t)
        own, g = self.loss(t, a) - self.loss(t, v) + self.curvature * far(a) / 2, self.slope(t, a)
        return [
            have(self.is_above(t, a), by(at=[t, a])),
            have(
                2 * own + far(self.after(t)) / rate <= far(a) / rate + rate * dot(g, g),
                by(_one_descent.at(Pi=project, w=a, v=v, eta=rate, u=g, c=own)),
            ),
        ]

    def bound(self, rest, *given):
        return {
            "given": [keeps_near, forall(rounds, V, lambda t, a: self.is_above(t, a)), *given],
            "claim": self.on_average(self.loss) <= mean(rounds, lambda t: self.loss(t, v)) + rest,
            "law": chained(),
        }


def in_the_end(potential, one_round):
    return [induction(integers(0, T), potential, one_round), have(potential(T), by(at=T))]


def at_a_fixed_rate(learner):
    energy = learner.on_average(lambda t, a: norm(learner.slope(t, a)) ** 2)
    return learner.bound(norm(start - v) ** 2 / (2 * eta * T) + eta * energy / 2)


steady = Learner(lambda t: eta)


def potential(count):
    energy = total(
        integers(1, count), lambda t: dot(slope(t, steady.after(t - 1)), slope(t, steady.after(t - 1)))
    )
    return 2 * steady.regret(count) + far(steady.after(count)) / eta <= far(start) / eta + eta * energy


online_gradient_descent = Theorem(
    title="The regret of online gradient descent",
    **at_a_fixed_rate(steady),
    proof=steps(
        *in_the_end(potential, lambda t: steps(*steady.progress(t + 1))),
        have(norm(steady.after(T) - v) ** 2 / eta >= 0),
    ),
)
one_function = {"loss": lambda t, a: f(a), "slope": lambda t, a: gradient(a)}
same = {"f": one_function["loss"], "g": one_function["slope"], "Pi": project, "v": v, "w": start, "T": T}

subgradient_descent = Corollary(
    title="Subgradient descent",
    **at_a_fixed_rate(Learner(lambda t: eta, **one_function)),
    proof=by(online_gradient_descent.at(eta=eta, **same)),
)


def is_short(slope):
    return forall(rounds, V, lambda t, a: norm(slope(t, a)) <= G)


def short_step(learner, t):
    g, rate = slope(t, learner.after(t - 1)), learner.rate(t)
    return [have(norm(g) <= G, by(at=[t, learner.after(t - 1)])), have(rate * dot(g, g) <= rate * G**2)]


def rates(learner, count):
    return total(integers(1, count), learner.rate)


def on_curved_losses(learner):
    return learner.bound(G**2 * (1 + log(T)) / (2 * mu * T), is_short(learner.slope))


curved = Learner(lambda t: 1 / (mu * t), mu)


def curved_round(t):
    a, after = curved.after(t), curved.after(t + 1)
    lost = 2 * (loss(t + 1, a) - loss(t + 1, v))
    return steps(
        *curved.progress(t + 1),
        *short_step(curved, t + 1),
        have(Eq(far(after) / curved.rate(t + 1), mu * (t + 1) * far(after))),
        have(Eq(far(a) / curved.rate(t + 1), mu * (t + 1) * far(a))),
        have(lost + mu * (t + 1) * far(after) <= mu * t * far(a) + G**2 * curved.rate(t + 1)),
    )


logarithmic_regret = Theorem(
    title="Online gradient descent on strongly convex losses",
    **on_curved_losses(curved),
    proof=steps(
        *in_the_end(
            lambda k: 2 * curved.regret(k) + mu * k * far(curved.after(k)) <= G**2 * rates(curved, k),
            curved_round,
        ),
        have(mu * T * norm(curved.after(T) - v) ** 2 >= 0),
        have(total(rounds, lambda t: 1 / t) <= 1 + log(T)),
        have(G**2 * rates(curved, T) <= G**2 * (1 + log(T)) / mu),
        have(2 * curved.regret(T) <= G**2 * (1 + log(T)) / mu),
    ),
)
strongly_convex_descent = Corollary(
    title="Subgradient descent on a strongly convex function",
    **on_curved_losses(Learner(curved.rate, mu, **one_function)),
    proof=by(logarithmic_regret.at(mu=mu, G=G, **same)),
)

slowing = Learner(lambda t: eta / sqrt(t))


def room(k):
    return R**2 - far(slowing.after(k))


def slower_round(t):
    return steps(
        *slowing.progress(t + 1),
        *short_step(slowing, t + 1),
        have(room(t) >= 0, by(at=t)),
        have(sqrt(t) * room(t) / eta <= sqrt(t + 1) * room(t) / eta),
    )


anytime_regret = Theorem(
    title="Online gradient descent with falling steps",
    **slowing.bound(
        (R**2 / (2 * eta) + eta * G**2) / sqrt(T),
        is_short(slope),
        norm(start - v) <= R,
        forall(V, lambda a: norm(project(a) - v) <= R),
    ),
    proof=steps(
        induction(integers(0, T), lambda k: norm(slowing.after(k) - v) <= R),
        fix(
            integers(0, T),
            lambda k: steps(have(norm(slowing.after(k) - v) <= R, by(at=k)), have(room(k) >= 0)),
        ),
        *in_the_end(
            lambda k: 2 * slowing.regret(k) <= sqrt(k) * room(k) / eta + G**2 * rates(slowing, k),
            slower_round,
        ),
        have(sqrt(T) * norm(slowing.after(T) - v) ** 2 / eta >= 0),
        have(total(rounds, lambda t: 1 / sqrt(t)) <= 2 * sqrt(T)),
        have(G**2 * rates(slowing, T) <= 2 * eta * G**2 * sqrt(T)),
        have(2 * slowing.regret(T) <= (R**2 / eta + 2 * eta * G**2) * sqrt(T)),
    ),
)

# ---- A smooth, convex function ----


def descent(steps):
    return iterate(start, lambda t, a: a - eta * gradient(a), steps)


def descends(a):
    return f(a - eta * gradient(a)) <= f(a) - eta * norm(gradient(a)) ** 2 / 2


r"""A function that is $\beta$-smooth is $1/\eta$-smooth for each step $\eta \le 1/\beta$."""

is_smooth = forall(V, V, lambda a, b: f(b) <= f(a) + dot(gradient(a), b - a) + norm(b - a) ** 2 / (2 * eta))
descent_lemma = Lemma(title="The descent lemma", given=[is_smooth], claim=descends(start), proof=by())


def energy(t):
    return 2 * t * (f(descent(t)) - f(v)) + far(descent(t)) / eta <= far(start) / eta


def one_step(t):
    a, after = descent(t), descent(t + 1)
    return steps(
        have(descends(a), by(descent_lemma.at(w=a))),
        have(f(v) >= f(a) + dot(gradient(a), v - a)),
        have(2 * (f(after) - f(v)) + far(after) / eta <= far(a) / eta),
        have(t * f(after) <= t * f(a)),
    )


gradient_descent = Theorem(
    title="Gradient descent on a smooth, convex function",
    given=[is_smooth, forall(V, lambda a: f(v) >= f(a) + dot(gradient(a), v - a))],
    claim=f(descent(T)) <= f(v) + norm(start - v) ** 2 / (2 * eta * T),
    proof=steps(
        induction(integers(0, T), energy, one_step),
        have(energy(T), by(at=T)),
        have(norm(descent(T) - v) ** 2 / eta >= 0),
    ),
    law=chained(),
)


def squared_gradients(count):
    return total(integers(1, count), lambda t: norm(gradient(descent(t - 1))) ** 2)


def spends(count):
    return eta * squared_gradients(count) <= 2 * (f(start) - f(descent(count)))


small_gradients = Theorem(
    title="Gradient descent on a smooth function",
    given=[is_smooth],
    claim=mean(rounds, lambda t: norm(gradient(descent(t - 1))) ** 2)
    <= 2 * (f(start) - f(descent(T))) / (eta * T),
    proof=steps(*in_the_end(spends, lambda t: by(descent_lemma.at(w=descent(t))))),
    law=chained(),
)

# ---- A smooth, strongly convex function ----

is_curved = forall(V, V, lambda a, b: f(b) >= f(a) + dot(gradient(a), b - a) + mu / 2 * norm(b - a) ** 2)
is_tame, factor, moved = [is_curved, is_smooth, eta * mu <= 1], 1 - eta * mu, start - eta * gradient(start)
above = have(f(v) >= f(start) + dot(gradient(start), v - start) + mu / 2 * far(start), by(at=[start, v]))
lower = have(descends(start), by(descent_lemma.at(w=start)))

gradient_dominance = Lemma(
    title="The Polyak-Łojasiewicz inequality",
    given=[is_curved],
    claim=2 * mu * (f(start) - f(v)) <= norm(gradient(start)) ** 2,
    proof=steps(above, have(norm(gradient(start) + mu * (v - start)) ** 2 >= 0)),
)
is_least = forall(V, lambda a: f(v) <= f(a))
_lower_value = Lemma(
    given=is_tame,
    claim=f(moved) - f(v) <= factor * (f(start) - f(v)),
    proof=steps(lower, have(gradient_dominance.claim, by(gradient_dominance.at(w=start, v=v, mu=mu)))),
)
_nearer_point = Lemma(
    given=[*is_tame, is_least],
    claim=far(moved) <= factor * far(start),
    proof=steps(above, lower, have(f(v) <= f(moved), by(at=moved))),
)
k = symbols("k", integer=True, nonnegative=True)
x, y, s = symbols("x y s", real=True)
_one_contraction = Lemma(
    given=[gain >= 0, x <= gain * y, y <= gain**k * s],
    claim=x <= gain ** (k + 1) * s,
    proof=steps(
        have(Eq(gain ** (k + 1), gain * gain**k), cases((gain > 0, by()), (True, by()))),
        have(gain * y <= gain * gain**k * s),
    ),
)


def linearly(measure, one_step):
    def holds(t):
        return measure(descent(t)) <= factor**t * measure(start)

    def passes(t):
        reason = by(one_step.at(w=descent(t), v=v, mu=mu, eta=eta, f=f, g=gradient))
        return steps(
            have(measure(descent(t + 1)) <= factor * measure(descent(t)), reason),
            by(
                _one_contraction.at(
                    x=measure(descent(t + 1)), y=measure(descent(t)), s=measure(start), c=factor, k=t
                )
            ),
        )

    return in_the_end(holds, passes)


linear_rate = Theorem(
    title="Gradient descent on a smooth, strongly convex function",
    given=is_tame,
    claim=f(descent(T)) <= f(v) + factor**T * (f(start) - f(v)),
    proof=steps(*linearly(lambda a: f(a) - f(v), _lower_value)),
    law=chained(),
)
linear_rate_of_the_points = Theorem(
    title="Gradient descent on a smooth, strongly convex function",
    given=[*is_tame, is_least],
    claim=norm(descent(T) - v) <= sqrt(factor**T) * norm(start - v),
    proof=steps(
        *linearly(far, _nearer_point),
        by(by_squares.at(v=descent(T) - v, C=sqrt(factor**T) * norm(start - v))),
    ),
    law=chained(),
)

# ---- The perceptron ----

r"""$z_t$ is the $t$-th example on which it errs, times its label."""

z = Map("z", rounds, V)


def weights(steps):
    return iterate(V.zero, lambda t, a: a + z(t), steps)


perceptron = Theorem(
    title="The perceptron's mistake bound",
    given=[
        norm(v) <= 1,
        forall(rounds, lambda t: dot(v, z(t)) >= gamma),
        forall(rounds, lambda t: dot(weights(t - 1), z(t)) <= 0),
        forall(rounds, lambda t: norm(z(t)) <= R),
    ],
    claim=(R / gamma) ** 2 >= T,
    proof=steps(
        induction(integers(0, T), lambda t: dot(v, weights(t)) >= gamma * t),
        induction(
            integers(0, T),
            lambda t: norm(weights(t)) ** 2 <= R**2 * t,
            lambda t: steps(have(norm(z(t + 1)) ** 2 <= R**2), have(dot(weights(t), z(t + 1)) <= 0)),
        ),
        gamma * T,
        at_most(dot(v, weights(T))),
        at_most(norm(weights(T))),
        have(gamma**2 * T**2 <= norm(weights(T)) ** 2),
        have(gamma**2 * T**2 <= R**2 * T),
    ),
)
