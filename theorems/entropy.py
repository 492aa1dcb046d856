"""Entropy

The volume bound, and the covers and averages of classes that are Lipschitz in their parameters.
"""

from sympy import And, Eq, Implies, Interval, Min, Rational, Reals, exp, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Corollary,
    E,
    Lemma,
    Map,
    Maps,
    Matrices,
    P,
    Point,
    Random,
    Signs,
    Space,
    Theorem,
    Vectors,
    assume,
    at_most,
    by,
    chained,
    cited,
    covering_number,
    dot,
    exists,
    finite,
    fix,
    forall,
    have,
    image,
    indicator,
    indices,
    integral,
    mean,
    norm,
    obtain,
    packing_number,
    sample_distance,
    steps,
    sub_gaussian,
    sup,
    total,
)
from radproof.theorems.axioms import (
    a_cover,
    norms_are_attained,
)
from radproof.theorems.classes import discretization
from radproof.theorems.covers import small_diameter
from radproof.theorems.probability import sub_gaussian_tail

d, k, m = symbols("d k m", integer=True, positive=True)
epsilon, L = symbols("epsilon L", positive=True)
R, alpha = symbols("R alpha", nonnegative=True)

T, V = Space("T"), Vectors("V", d)
place = Map("theta", T, V)
rho = Map("rho", [T, T], Reals, bounded=False)

# ---- The volume bound ----

gauge = Map("N", V, Reals)

volume = Theorem(
    title="The volume bound",
    given=[
        forall(V, V, lambda u, v: gauge(u + v) <= gauge(u) + gauge(v)),
        forall(Reals, V, lambda c, v: Eq(gauge(c * v), abs(c) * gauge(v))),
        forall(T, lambda t: gauge(place(t)) <= R),
    ],
    claim=packing_number(T, lambda t, u: gauge(place(t) - place(u)), epsilon) <= (1 + 2 * R / epsilon) ** d,
    proof=cited("Pisier, 1989, Lemma 4.10; Wainwright, 2019, Lemma 5.7"),
)


def parametric(length, space=V):
    """Members whose parameters are near are near, and the parameters lie in a ball."""

    place = Map("theta", T, space)

    def apart(t, u):
        return length(place(t) - place(u))

    bound, packed = (1 + 2 * L * R / epsilon) ** space.dimension, packing_number(T, apart, epsilon / L)
    given = [
        forall(T, lambda t: length(place(t)) <= R),
        forall(T, T, lambda t, u: rho(t, u) <= L * apart(t, u)),
    ]
    by_volume = have(packed <= bound, by(volume.at(V=space, N=length, theta=place, epsilon=epsilon / L)))
    return [
        {
            "given": given,
            "claim": count <= bound,
            "proof": steps(by_volume, have(count <= packed)),
            "law": chained(),
        }
        for count in (covering_number(T, rho, epsilon), packing_number(T, rho, epsilon))
    ]


euclidean, taxicab, cubic = (parametric(lambda v, p=p: norm(v, p)) for p in (2, 1, oo))
spectral = parametric(lambda A: norm(A, "op"), Matrices(Vectors("U", k), V))

parametric_cover = Corollary(title="A class that is Lipschitz in its parameters", **euclidean[0])
parametric_packing = Corollary(**euclidean[1])
cover_in_the_1_norm = Corollary(**taxicab[0])
packing_in_the_1_norm = Corollary(**taxicab[1])
cover_in_the_max_norm = Corollary(**cubic[0])
packing_in_the_max_norm = Corollary(**cubic[1])
cover_in_the_spectral_norm = Corollary(**spectral[0])
packing_in_the_spectral_norm = Corollary(**spectral[1])


def from_below(p):
    return (R / epsilon) ** d <= covering_number(Ball(V, R, p), lambda u, v: norm(u - v, p), epsilon)


volume_from_below = Theorem(
    title="The volume bound, from below",
    given=[R > 0],
    claim=And(*map(from_below, (2, 1, oo))),
    proof=cited("Wainwright, 2019, Lemma 5.7"),
)

# ---- Nets ----

n = symbols("n", integer=True, positive=True)
sigma, tau = symbols("sigma tau", positive=True)
ball, half = Ball(V, 1), Rational(1, 2)
net, z, Z = Map("c", indices(n), ball), Point("z", V), Random("Z", V)
fewest = covering_number(ball, lambda a, c: norm(a - c), half)


def is_net(c, count):
    return forall(ball, lambda a: exists(indices(count), lambda j: norm(a - c(j)) <= half))


def on_the_net(v):
    return sup(indices(n), lambda j: dot(net(j), v))


level = symbols("K", real=True)
direction, centre = Point("a", V), Point("c", V)
_near_direction = Lemma(
    given=[norm(direction - centre) <= half],
    claim=dot(direction, z) <= dot(centre, z) + norm(z) / 2,
    proof=steps(have(dot(direction - centre, z) <= norm(direction - centre) * norm(z))),
)
_in_any_direction = Lemma(
    given=[exists(indices(n), lambda j: norm(direction - net(j)) <= half)],
    claim=dot(direction, z) <= on_the_net(z) + norm(z) / 2,
    proof=fix(
        indices(n),
        lambda j: assume(
            norm(direction - net(j)) <= half,
            have(
                dot(direction, z) <= on_the_net(z) + norm(z) / 2,
                by(_near_direction.at(a=direction, c=net(j))),
            ),
        ),
    ),
)
_every_direction = Lemma(
    given=[forall(ball, lambda a: dot(a, z) <= level)],
    claim=norm(z) <= level,
    proof=by(norms_are_attained.at(u=z)),
)
net_norm = Lemma(
    title="A net shows the norm",
    given=[is_net(net, n)],
    claim=norm(z) <= 2 * on_the_net(z),
    proof=steps(
        fix(ball, lambda a: have(dot(a, z) <= on_the_net(z) + norm(z) / 2, by(_in_any_direction.at(a=a)))),
        by(_every_direction.at(K=on_the_net(z) + norm(z) / 2)),
    ),
)


def is_far(v):
    return exists(indices(n), lambda j: dot(net(j), v) >= tau / 2)


_long_vector = Lemma(
    given=[is_net(net, n)],
    claim=indicator(norm(z) >= tau) <= indicator(is_far(z)),
    proof=steps(
        have(norm(z) <= 2 * on_the_net(z), by(net_norm.at(z=z))),
        have(Implies(on_the_net(z) >= tau / 2, is_far(z))),
    ),
)

has_light_tails = [
    forall(ball, lambda a: Eq(E(dot(a, Z)), 0)),
    forall(ball, lambda a: sub_gaussian(dot(a, Z), sigma)),
]
tail = exp(-(tau**2) / (8 * sigma**2))


X = Random("X", Reals)
_centred_tail = Lemma(
    given=[Eq(E(X), 0), sub_gaussian(X, sigma)],
    claim=P(tau / 2 <= X) <= tail,
    proof=steps(
        have(P(X - E(X) >= tau / 2) <= tail, by(sub_gaussian_tail.at(t=tau / 2))),
        have(P(tau / 2 <= X) <= P(X - E(X) >= tau / 2)),
    ),
)


def far_along(j):
    return P(dot(net(j), Z) >= tau / 2)


_net_tail = Lemma(
    given=[is_net(net, n), *has_light_tails],
    claim=P(norm(Z) >= tau) <= n * tail,
    proof=steps(
        have(indicator(norm(Z) >= tau) <= indicator(is_far(Z)), by(_long_vector.at(z=Z))),
        fix(ball, lambda a: have(P(dot(a, Z) >= tau / 2) <= tail, by(_centred_tail.at(X=dot(a, Z))))),
        fix(indices(n), lambda j: have(far_along(j) <= tail, by(at=net(j)))),
        P(norm(Z) >= tau),
        at_most(P(is_far(Z))),
        at_most(total(indices(n), far_along)),
        at_most(n * tail),
    ),
)

sub_gaussian_norm = Theorem(
    title="The norm of a sub-Gaussian vector",
    given=has_light_tails,
    claim=P(norm(Z) >= tau) <= 5**d * tail,
    proof=steps(
        have(fewest <= 5**d, by(parametric_cover)),
        obtain(
            Maps(indices(fewest), ball),
            lambda c: is_net(c, fewest),
            lambda c: have(P(norm(Z) >= tau) <= fewest * tail, by(_net_tail.at(n=fewest, c=c))),
            reason=by(a_cover.at(T=ball, X=ball, rho=lambda a, c: norm(a - c), r=half)),
        ),
        have(P(norm(Z) >= tau) <= fewest * tail),
    ),
)

# ---- Chaining ----

places, r = indices(m), Signs("r", m)
g = Map("g", [T, places], Reals)
vectors = image(T, lambda t: lambda i: g(t, i), on=places)
average = E(sup(T, lambda t: mean(r, places, lambda r, i: r * g(t, i))))


def root_entropy(radius, p=2):
    return sqrt(log(covering_number(vectors, places, radius, p)))


def one_scale(p):
    return {
        "title": "Pollard's discretization",
        "given": [forall(T, places, lambda t, i: abs(g(t, i)) <= L)],
        "claim": average <= epsilon + L * sqrt(2 / m) * root_entropy(epsilon, p),
        "law": chained(),
    }


one_scale_in_the_mean = Corollary(**one_scale(1), proof=by(discretization))
one_scale_in_the_mean_square = Corollary(
    **one_scale(2),
    proof=steps(
        have(one_scale(1)["claim"], by(one_scale_in_the_mean)),
        have(root_entropy(epsilon, 1) <= root_entropy(epsilon)),
    ),
)

entropy_integral = integral(Interval(alpha, oo), lambda t: root_entropy(t))

dudley_to_infinity = Theorem(
    title="Dudley's entropy integral",
    claim=And(finite(entropy_integral), average <= 4 * alpha + 12 / sqrt(m) * entropy_integral),
    proof=cited("Dudley, 1967; Srebro, Sridharan and Tewari, 2010"),
    law=chained(),
)

D, s = symbols("D s", positive=True)
K = symbols("K", nonnegative=True)


def apart(t, u):
    return sample_distance(lambda i: g(t, i), lambda i: g(u, i), places, 2)


has_diameter = forall(T, T, lambda t, u: apart(t, u) <= D)
_one_centre = Lemma(
    given=[has_diameter, D <= s],
    claim=root_entropy(s) <= 0,
    proof=steps(
        have(
            covering_number(T, lambda t, u: apart(t, u), s) <= 1,
            by(small_diameter.at(T=T, rho=lambda t, u: apart(t, u), K=D, r=s)),
        ),
        have(Eq(covering_number(vectors, places, s), covering_number(T, lambda t, u: apart(t, u), s))),
    ),
)


def entropy_up_to(end):
    return integral(Interval(epsilon, end), lambda t: root_entropy(t))


dudley_to_diameter = Corollary(
    title="Dudley's entropy integral",
    given=[has_diameter, epsilon <= D],
    claim=average <= 4 * epsilon + 12 / sqrt(m) * entropy_up_to(D),
    proof=steps(
        have(
            average <= 4 * epsilon + 12 / sqrt(m) * entropy_up_to(oo),
            by(dudley_to_infinity.at(g=g, alpha=epsilon)),
        ),
        fix(
            Interval(epsilon, oo),
            lambda t: assume(D <= t, have(root_entropy(t) <= 0, by(_one_centre.at(g=g, s=t, D=D)))),
        ),
        have(entropy_up_to(oo) <= entropy_up_to(D)),
    ),
    law=chained(),
)
H, c = Map("H", Interval(epsilon, D), Reals), symbols("c", nonnegative=True)
_area = Lemma(
    given=[epsilon <= D, forall(Interval(epsilon, D), lambda t: H(t) <= c / sqrt(t))],
    claim=integral(Interval(epsilon, D), H) <= 2 * c * sqrt(D),
    proof=steps(
        fix(Interval.open(epsilon, D), lambda t: have(H(t) <= c / sqrt(t))),
        integral(Interval(epsilon, D), H),
        at_most(integral(Interval(epsilon, D), lambda t: c / sqrt(t))),
        at_most(2 * c * sqrt(D)),
    ),
)
has_little_entropy = forall(Interval.Lopen(0, D), lambda t: log(covering_number(vectors, places, t)) <= K / t)
rate = 24 * sqrt(K * D / m)
_dudley_from_a_radius = Lemma(
    given=[has_diameter, has_little_entropy, epsilon <= D],
    claim=average <= 4 * epsilon + rate,
    proof=steps(
        fix(
            Interval(epsilon, D),
            lambda t: steps(
                have(log(covering_number(vectors, places, t)) <= K / t, by(at=t)),
                have(root_entropy(t) <= sqrt(K) / sqrt(t)),
            ),
        ),
        have(
            entropy_up_to(D) <= 2 * sqrt(K) * sqrt(D),
            by(_area.at(H=lambda t: root_entropy(t), c=sqrt(K), epsilon=epsilon, D=D)),
        ),
        have(12 / sqrt(m) * entropy_up_to(D) <= rate),
        by(dudley_to_diameter.at(g=g, epsilon=epsilon, D=D)),
    ),
)
parametric_rate = Theorem(
    title="The rate for an entropy of order 1/ε",
    given=[has_diameter, has_little_entropy],
    claim=average <= rate,
    proof=assume(
        average > rate,
        have(
            average <= rate, by(_dudley_from_a_radius.at(g=g, K=K, D=D, epsilon=Min(D, (average - rate) / 8)))
        ),
    ),
    law=chained(detour=True),
)


def is_below(t):
    return log(covering_number(vectors, places, t)) <= K / t**2


_logarithmic_area = Lemma(
    given=[epsilon <= D, forall(Interval(epsilon, D), lambda t: H(t) <= c / t)],
    claim=integral(Interval(epsilon, D), H) <= c * log(D / epsilon),
    proof=steps(
        fix(Interval.open(epsilon, D), lambda t: have(H(t) <= c / t)),
        integral(Interval(epsilon, D), H),
        at_most(integral(Interval(epsilon, D), lambda t: c / t)),
        at_most(c * log(D / epsilon)),
    ),
)
critical_rate = Theorem(
    title="The rate for an entropy of order 1/ε²",
    given=[has_diameter, forall(Interval.Lopen(0, D), is_below), epsilon <= D],
    claim=average <= 4 * epsilon + 12 * sqrt(K / m) * log(D / epsilon),
    proof=steps(
        fix(
            Interval(epsilon, D),
            lambda t: steps(have(is_below(t), by(at=t)), have(root_entropy(t) <= sqrt(K) / t)),
        ),
        have(
            entropy_up_to(D) <= sqrt(K) * log(D / epsilon),
            by(_logarithmic_area.at(H=lambda t: root_entropy(t), c=sqrt(K), epsilon=epsilon, D=D)),
        ),
        have(12 / sqrt(m) * entropy_up_to(D) <= 12 * sqrt(K / m) * log(D / epsilon)),
        by(dudley_to_diameter.at(g=g, epsilon=epsilon, D=D)),
    ),
    law=chained(),
)
