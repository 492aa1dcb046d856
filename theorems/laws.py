"""Laws

The facts that a textbook uses without comment. Each is proved from those above it, and every later proof may
use it unasked.
"""

from sympy import (
    And,
    Eq,
    Equivalent,
    FiniteSet,
    Implies,
    Interval,
    Max,
    Min,
    Ne,
    Or,
    Reals,
    exp,
    log,
    oo,
    sqrt,
    symbols,
)

from radproof import (
    Adapted,
    Ball,
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    P,
    Point,
    Process,
    Sample,
    Signs,
    Space,
    Vectors,
    almost_surely,
    assume,
    at_most,
    by,
    card,
    concave,
    convex,
    dot,
    equals,
    exists,
    finite,
    fix,
    forall,
    growth,
    have,
    indicator,
    indices,
    mean,
    norm,
    steps,
    sup,
    total,
    variance,
    vc_dimension,
    when,
)
from radproof.theorems.axioms import norms_are_attained, telescoping, two_points

x, y, a, b = symbols("x y a b", real=True)
p, q, c = symbols("p q c", positive=True)
m, n = symbols("m n", integer=True, positive=True)

# ---- Real functions ----

exponential = Lemma(
    claim=And(1 + x <= exp(x), Implies(x <= 0, exp(x) <= 1), Implies(x < 0, exp(x) < 1)),
    proof=by(),
    law=when(exp(x)),
)
exponential_grows = Lemma(
    claim=And(Implies(x <= y, exp(x) <= exp(y)), Implies(x < y, exp(x) < exp(y))),
    proof=by(),
    law=when(exp(x), exp(y)),
)
exponential_tangent = Lemma(
    claim=exp(y) * (1 + x - y) <= exp(x), proof=by(), law=when(exp(x), exp(y), effort=2)
)

logarithm = Lemma(
    given=[x > 0],
    claim=And(log(x) <= x - 1, Implies(x >= 1, log(x) >= 0), Implies(x > 1, log(x) > 0)),
    proof=by(),
    law=when(log(x)),
)
logarithm_grows = Lemma(
    given=[x > 0, x <= y],
    claim=And(log(x) <= log(y), Implies(x < y, log(x) < log(y))),
    proof=by(),
    law=when(log(x), log(y)),
)
inverses = Lemma(
    given=[y > 0],
    claim=And(Equivalent(x <= log(y), exp(x) <= y), Equivalent(x < log(y), exp(x) < y)),
    proof=by(),
    law=when(exp(x), log(y), effort=1),
)

root_grows = Lemma(given=[x >= 0, x <= y], claim=sqrt(x) <= sqrt(y), proof=by(), law=when(sqrt(x), sqrt(y)))
power = Lemma(
    given=[x >= 0],
    claim=And(
        x**p >= 0, Equivalent(x > 0, x**p > 0), Equivalent(x <= 1, x**p <= 1), Equivalent(x < 1, x**p < 1)
    ),
    proof=by(),
    law=when(x**p),
)
power_grows = Lemma(
    given=[x >= 0, x <= y],
    claim=And(x**p <= y**p, Implies(x < y, x**p < y**p)),
    proof=by(),
    law=when(x**p, y**p),
)
higher_power = Lemma(
    given=[x >= 0, p <= q],
    claim=And(Implies(x <= 1, x**q <= x**p), Implies(x >= 1, x**p <= x**q)),
    proof=by(),
    law=when(x**p, x**q),
)
power_below_an_exponential = Lemma(
    given=[x >= 0], claim=x**p <= exp(p * (x - 1)), proof=by(), law=when(x**p, effort=1)
)
taking_logarithms = Lemma(
    given=[x > 0, y > 0],
    claim=And(Equivalent(x <= y**p, log(x) <= p * log(y)), Equivalent(x < y**p, log(x) < p * log(y))),
    proof=by(),
    law=when(log(x), y**p),
)
bernoulli = Lemma(
    title="Bernoulli's inequality",
    given=[x >= 0],
    claim=And(Implies(p >= 1, 1 + p * (x - 1) <= x**p), Implies(p <= 1, x**p <= 1 + p * (x - 1))),
    proof=by(),
    law=when(x**p, effort=1),
)

# ---- Sums ----


def sum_of(term):
    return total(indices(n), term)


def summed(term, claim, level, given=()):
    """A sum whose terms are at most, or just, the steps of a `level`."""
    proof = by(telescoping.at(a=level, n=n))
    return {"given": given, "claim": claim(sum_of(term)), "proof": proof, "law": when(mean(indices(n), term))}


arithmetic_sum = Lemma(**summed(lambda j: j, lambda s: Eq(s, n * (n + 1) / 2), lambda j: j * (j + 1) / 2))
geometric_sum = Lemma(**summed(lambda j: q**j, lambda s: Eq((1 - q) * s, q - q * q**n), lambda j: -q * q**j))
geometric_fall = Lemma(
    **summed(lambda j: 1 / q**j, lambda s: Eq((q - 1) * s, 1 - 1 / q**n), lambda j: -(q ** (-j)))
)

inverse_squares = Lemma(
    **summed(lambda j: 1 / j**2, lambda s: s <= 2 - 2 / (n + 1), lambda j: -2 / Max(j + 1, 1))
)
inverse_roots = Lemma(
    **summed(lambda j: 1 / sqrt(j), lambda s: s <= 2 * sqrt(n), lambda j: 2 * sqrt(Max(j, 0)))
)
harmonic_sum = Lemma(
    **summed(lambda j: 1 / j, lambda s: s <= 1 + log(n), lambda j: log(Max(j, 1)) + Min(j, 1))
)
harmonic_sum_from_below = Lemma(
    **summed(lambda j: 1 / j, lambda s: s >= log(n + 1), lambda j: log(Max(j + 1, 1)))
)

level = Map("a", Reals, Reals)

next_terms = Lemma(
    **summed(
        lambda j: level(j + 1),
        lambda s: Eq(s, sum_of(level) + level(n + 1) - level(1)),
        lambda j: level(j + 1),
    )
)
previous_terms = Lemma(
    **summed(lambda j: level(j - 1), lambda s: Eq(s, sum_of(level) - level(n) + level(0)), level)
)

# ---- Means ----

X, Y = Space("X"), Space("Y")
D, Q = Distribution("D", X, bounded=False), Distribution("Q", Y, bounded=False)
f, g = (Map(name, X, Reals, bounded=False) for name in "fg")
positive, other_positive = (Map(name, X, Interval(0, oo), bounded=False) for name in "fg")
large, ranged = (Map("f", X, Interval(*ends), bounded=False) for ends in ((c, oo), (a, b)))
A, B = Map("A", X, FiniteSet(0, 1), bounded=False), Map("B", Y, FiniteSet(0, 1), bounded=False)


def of(outer, function=f):
    return mean(D, lambda x: outer(function(x)))


def square(t):
    return t**2


def jensen(claim, trigger, *exist, **more):
    return {
        "title": "Jensen's inequality",
        "given": [finite(term) for term in exist or [trigger]],
        "claim": claim,
        "proof": by(),
        "law": when(trigger, effort=1),
    } | more


jensen_square = Lemma(**jensen(mean(D, f) ** 2 <= of(square), of(square)))
jensen_exponential = Lemma(**jensen(exp(mean(D, f)) <= of(exp), of(exp), of(exp), mean(D, f)))
jensen_logarithm = Lemma(**jensen(of(log, large) <= log(mean(D, large)), of(log, large), mean(D, large)))
jensen_reciprocal = Lemma(
    **jensen(1 / mean(D, large) <= of(lambda t: 1 / t, large), of(lambda t: 1 / t, large), mean(D, large))
)
jensen_root = Lemma(
    **jensen(
        of(sqrt, positive) <= sqrt(mean(D, positive)),
        of(sqrt, positive),
        mean(D, positive),
        proof=by(jensen_square.at(f=lambda x: sqrt(positive(x)))),
    )
)
jensen_absolute = Lemma(**jensen(abs(mean(D, f)) <= of(abs), of(abs)))
jensen_length = Lemma(
    **jensen(
        of(abs) <= sqrt(of(square)),
        of(abs),
        of(square),
        proof=by(jensen_square.at(f=lambda x: abs(f(x)))),
    )
)

second_moment = Lemma(
    claim=of(square, ranged) <= (a + b) * mean(D, ranged) - a * b,
    proof=by(),
    law=when(of(square, ranged), effort=1),
)

T, nu = Space("T"), Distribution("D", X)
family = Map("f", [T, X], Reals)
other_family = Map("g", [T, X], Reals)


def subadditive(outer):
    def largest(*terms):
        return mean(nu, lambda x: sup(T, lambda t: outer(sum(term(t, x) for term in terms))))

    claim = largest(family, other_family) <= largest(family) + largest(other_family)
    return {"claim": claim, "proof": by(), "law": when(largest(family, other_family), effort=1)}


supremum_of_a_sum = Lemma(**subadditive(lambda y: y))
triangle_under_a_supremum = Lemma(**subadditive(abs))

largest_size = mean(nu, lambda x: sup(T, lambda t: abs(family(t, x))))


def largest_value(way):
    return mean(nu, lambda x: sup(T, lambda t: way * family(t, x)))


either_sign = Lemma(
    claim=And(largest_value(1) <= largest_size, largest_value(-1) <= largest_size),
    proof=by(),
    law=when(largest_size),
)

reached = mean(D, lambda x: indicator(f(x) >= a))
passed = mean(D, lambda x: indicator(f(x) > a))


def markov(beyond):
    chance = mean(D, lambda x: indicator(beyond(positive(x), a)))
    claim = a * chance <= mean(D, positive)
    exists = [finite(mean(D, positive))]
    return {
        "title": "Markov's inequality",
        "given": exists,
        "claim": claim,
        "proof": by(),
        "law": when(chance, effort=2),
    }


markov_method = Lemma(**markov(lambda y, level: y >= level))
strict_markov_method = Lemma(**markov(lambda y, level: y > level))
chebyshev_method = Lemma(
    title="Chebyshev's inequality",
    given=[a >= 0, finite(of(square))],
    claim=And(a**2 * reached <= of(square), a**2 * passed <= of(square)),
    proof=by(),
    law=[when(reached, effort=2), when(passed, effort=2)],
)

spread = variance(D, ranged)

popoviciu_bound = Lemma(
    title="Popoviciu's inequality", claim=spread <= (b - a) ** 2 / 4, proof=by(), law=when(spread)
)

bhatia_davis_bound = Lemma(
    title="The Bhatia-Davis inequality",
    claim=spread <= (b - mean(D, ranged)) * (mean(D, ranged) - a),
    proof=by(),
    law=when(spread, effort=1),
)

product = mean(D, lambda x: f(x) * g(x))

cauchy_schwarz = Lemma(
    title="The Cauchy-Schwarz inequality",
    given=[finite(of(square)), finite(of(square, g))],
    claim=And(
        product**2 <= of(square) * of(square, g),
        abs(product) <= sqrt(of(square) * of(square, g)),
        abs(product) <= sqrt(of(square)) * sqrt(of(square, g)),
    ),
    proof=steps(
        have(mean(D, lambda x: (of(square, g) * f(x) - product * g(x)) ** 2) >= 0),
        have(Implies(of(square, g) <= 0, Eq(product, 0))),
        have(product**2 <= of(square) * of(square, g)),
    ),
    law=[when(of(square), of(square, g), effort=1), when(product, effort=2)],
)


def root_mean_square(term):
    return sqrt(mean(D, lambda x: term(x) ** 2))


lengths = root_mean_square(f) + root_mean_square(g)

minkowski_for_means = Lemma(
    title="Minkowski's inequality",
    given=[finite(of(square)), finite(of(square, g))],
    claim=And(*(root_mean_square(lambda x, way=way: f(x) + way * g(x)) <= lengths for way in (1, -1))),
    proof=steps(
        have(abs(product) <= root_mean_square(f) * root_mean_square(g), by(cauchy_schwarz.at(f=f, g=g))),
        *(have(mean(D, lambda x, way=way: (f(x) + way * g(x)) ** 2) <= lengths**2) for way in (1, -1)),
    ),
    law=when(root_mean_square(f), root_mean_square(g), effort=1),
)

first, second = of(lambda t: t**p, positive), of(lambda t: t**q, other_positive)
mixed = mean(D, lambda x: positive(x) * other_positive(x))
s, t = symbols("s t", nonnegative=True)

young = Lemma(
    title="Young's inequality", given=[Eq(1 / p + 1 / q, 1)], claim=s * t <= s**p / p + t**q / q, proof=by()
)
scaled_young = Lemma(
    given=[Eq(1 / p + 1 / q, 1), a > 0, b > 0],
    claim=s * t / (a ** (1 / p) * b ** (1 / q)) <= s**p / (p * a) + t**q / (q * b),
    proof=by(young.at(s=s / a ** (1 / p), t=t / b ** (1 / q))),
)
hoelder_for_means = Lemma(
    title="Hölder's inequality",
    given=[Eq(1 / p + 1 / q, 1), finite(first), finite(second)],
    claim=mixed <= first ** (1 / p) * second ** (1 / q),
    proof=steps(
        fix(
            X,
            lambda x: have(
                positive(x) * other_positive(x) <= positive(x) ** p / p + other_positive(x) ** q / q,
                by(young.at(s=positive(x), t=other_positive(x))),
            ),
        ),
        assume(
            And(first > 0, second > 0),
            fix(
                X,
                lambda x: have(
                    positive(x) * other_positive(x) / (first ** (1 / p) * second ** (1 / q))
                    <= positive(x) ** p / (p * first) + other_positive(x) ** q / (q * second),
                    by(scaled_young.at(s=positive(x), t=other_positive(x), a=first, b=second)),
                ),
            ),
            have(mixed / (first ** (1 / p) * second ** (1 / q)) <= 1),
        ),
        have(Implies(Or(first <= 0, second <= 0), mixed <= 0)),
    ),
    law=when(first, second, effort=1),
)

phi = Map("phi", Reals, Reals, bounded=False)

jensen_convex = Lemma(
    title="Jensen's inequality",
    given=[convex(phi), finite(mean(D, f)), finite(of(phi))],
    claim=phi(mean(D, f)) <= of(phi),
    proof=by(two_points.at(f=f, g=lambda x: phi(f(x)))),
    law=[when(phi(mean(D, f)), effort=1), when(of(phi), convex(phi), effort=1), when(of(phi), effort=2)],
)

jensen_concave = Lemma(
    title="Jensen's inequality",
    given=[concave(phi), finite(mean(D, f)), finite(of(phi))],
    claim=of(phi) <= phi(mean(D, f)),
    proof=by(two_points.at(f=f, g=lambda x: -phi(f(x)))),
    law=[when(phi(mean(D, f)), effort=1), when(of(phi), concave(phi), effort=1), when(of(phi), effort=2)],
)

both = mean(D, lambda x: mean(Q, lambda y: indicator(And(A(x) > 0, B(y) > 0))))

independent_pair = Lemma(
    title="Independence",
    claim=Eq(both, mean(D, lambda x: indicator(A(x) > 0)) * mean(Q, lambda y: indicator(B(y) > 0))),
    proof=steps(
        both, equals(mean(D, lambda x: mean(Q, lambda y: indicator(A(x) > 0) * indicator(B(y) > 0))))
    ),
    law=when(both),
)

D, f = nu, Map("f", X, Reals)
S = Sample("S", D, m)
i, j, pair = Point("i", indices(m)), Point("j", indices(m)), Map("f", [X, X], Reals)

one_draw = Lemma(claim=Eq(E(f(S(i))), mean(D, f)), proof=by(), law=when(E(f(S(i)))))
two_draws = Lemma(
    title="The independence of the draws",
    given=[Ne(i, j)],
    claim=Eq(E(pair(S(i), S(j))), mean(D, lambda x: mean(D, lambda y: pair(x, y)))),
    proof=by(),
    law=when(E(pair(S(i), S(j)))),
)


def largest_draw(below):
    """The largest value is below a level just if each is."""
    whole = P(below(sup(S, f), a))
    each = P(forall(S, lambda x: below(f(x), a)))
    return {
        "title": "The independence of the draws",
        "claim": Eq(whole, mean(D, lambda x: indicator(below(f(x), a))) ** m),
        "proof": steps(whole, equals(each)),
        "law": [when(whole), when(P(~below(sup(S, f), a)))],
    }


largest_draw_at_most = Lemma(**largest_draw(lambda y, level: y <= level))
largest_draw_below = Lemma(**largest_draw(lambda y, level: y < level))

process = Process("H", X, m)
step = Adapted("D", process, Reals)


def expected_step(i):
    return E(step(i), given=process.before(i))


mean_of_the_steps = Lemma(
    title="The tower property",
    given=[
        forall(indices(m), lambda i: finite(E(step(i)))),
        forall(indices(m), lambda i: almost_surely(Eq(expected_step(i), 0))),
    ],
    claim=Eq(E(mean(indices(m), step)), 0),
    proof=fix(indices(m), lambda i: steps(E(step(i)), equals(E(expected_step(i))), equals(0))),
    law=when(E(mean(indices(m), step))),
)

# ---- Symmetrization ----

ghost, r = Sample("T", D, m), Signs("r", m)


def symmetrized(outer):
    """Jensen's inequality brings in a ghost sample, whose points are then swapped by the signs."""

    def largest(term, *over):
        return E(sup(T, lambda t: outer(term(lambda x: family(t, x)))))

    deviation = largest(lambda f: mean(D, f) - mean(S, f))
    signed = largest(lambda f: mean(r, S, lambda r, x: r * f(x)))
    return {
        "title": "symmetrization",
        "claim": deviation <= 2 * signed,
        "proof": steps(
            deviation,
            at_most(
                E(sup(T, lambda t: E(outer(mean(ghost, S, lambda z, x: family(t, z) - family(t, x))), ghost)))
            ),
            at_most(largest(lambda f: mean(ghost, f) - mean(S, f))),
            equals(largest(lambda f: mean(r, ghost, S, lambda r, z, x: r * (f(z) - f(x))))),
            at_most(
                E(sup(T, lambda t: outer(mean(r, ghost, lambda r, z: r * family(t, z)))))
                + largest(lambda f: mean(r, S, lambda r, x: -r * f(x)))
            ),
        ),
        "law": when(deviation, effort=1),
    }


one_sided_symmetrization = Lemma(**symmetrized(lambda y: y))
two_sided_symmetrization = Lemma(**symmetrized(abs))

# ---- Counting ----

H = FunctionClass("H", X, FiniteSet(a, b))
part = FunctionClass("G", within=H)


def shatters(functions, count):
    return have(growth(functions, count) >= 2**count)


restrictions = Lemma(claim=card(H, S) <= growth(H, m), proof=by(), law=when(card(H, S)))
dimension_of_a_finite_class = Lemma(
    given=[a < b],
    claim=And(2 ** vc_dimension(H) <= card(H), vc_dimension(H) * log(2) <= log(card(H))),
    proof=assume(
        vc_dimension(H) >= 1, shatters(H, vc_dimension(H)), have(growth(H, vc_dimension(H)) <= card(H))
    ),
    law=when(vc_dimension(H), card(H)),
)
growth_of_a_part = Lemma(claim=growth(part, m) <= growth(H, m), proof=by(), law=when(growth(part, m)))
dimension_of_a_part = Lemma(
    given=[a < b],
    claim=vc_dimension(part) <= vc_dimension(H),
    proof=assume(
        vc_dimension(part) >= 1, shatters(part, vc_dimension(part)), shatters(H, vc_dimension(part))
    ),
    law=when(vc_dimension(part), vc_dimension(H)),
)

# ---- Vectors ----

V = Vectors("V")
u, v = Point("u", V), Point("v", V)


vector, wide = Map("u", X, V, bounded=False), Distribution("D", X, bounded=False)
length, energy = mean(wide, lambda x: norm(vector(x))), mean(wide, lambda x: dot(vector(x), vector(x)))

jensen_norm = Lemma(
    **jensen(
        length <= sqrt(energy),
        length,
        energy,
        proof=by(jensen_square.at(f=lambda x: norm(vector(x)))),
    )
)


def attained(p, q):
    return {
        "claim": exists(Ball(V, 1, q), lambda e: Eq(dot(e, u), norm(u, p))),
        "law": when(norm(u, p), effort=2),
    }


length_is_attained = Lemma(**attained(2, 2), proof=by(norms_are_attained))


def hoelder(p, q):
    """A vector scaled into the unit ball meets the other's norm. The zero vector stays there at any scale."""
    unit, far = u / norm(u, p), (norm(v, q) + 1) / dot(u, v) * u
    return {
        "claim": abs(dot(u, v)) <= norm(u, p) * norm(v, q),
        "proof": steps(
            assume(norm(u, p) > 0, have(abs(dot(unit, v)) <= norm(v, q), by(at=[unit, -unit]))),
            assume(And(norm(u, p) <= 0, Ne(dot(u, v), 0)), have(dot(far, v) <= norm(v, q), by(at=far))),
        ),
    }


cauchy_schwarz_for_vectors = Lemma(
    title="The Cauchy-Schwarz inequality",
    **hoelder(2, 2),
    law=[when(dot(u, v)), when(norm(u), norm(v), effort=1)],
)
hoelder_for_vectors = Lemma(
    title="Hölder's inequality",
    **hoelder(1, oo),
    law=[when(norm(u, 1), norm(v, oo)), when(dot(u, v), norm(u, 1)), when(dot(u, v), norm(v, oo))],
)
inner_product_of_squares = Lemma(
    claim=2 * abs(dot(u, v)) <= dot(u, u) + dot(v, v), proof=by(), law=when(dot(u, u), dot(v, v))
)
