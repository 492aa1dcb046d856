"""Axioms

Definitions, and basic facts of counting, measure and linear algebra. With the kernel's rules, they are all
that a proof takes for granted. Each is searched for a counterexample like any other claim.
"""

from sympy import (
    And,
    Eq,
    Equivalent,
    FiniteSet,
    Implies,
    Interval,
    Naturals,
    Or,
    Piecewise,
    Reals,
    binomial,
    exp,
    log,
    oo,
    sqrt,
    symbols,
)

from radproof import (
    Ball,
    Distribution,
    E,
    FunctionClass,
    Lemma,
    Map,
    Maps,
    Matrices,
    Normal,
    P,
    Point,
    Posteriors,
    Random,
    Sample,
    Signs,
    Space,
    Vectors,
    almost_surely,
    by,
    card,
    chained,
    covering_number,
    dot,
    exists,
    finite,
    forall,
    growth,
    have,
    identity,
    image,
    indicator,
    indices,
    integers,
    integral,
    join,
    kl,
    mean,
    norm,
    packing_number,
    steps,
    sup,
    total,
    trace,
    vc_dimension,
    when,
)
from radproof.language.proofs import axiom

m, n, d = symbols("m n d", integer=True, positive=True)
a, b = symbols("a b", real=True)
r, s = symbols("r s", positive=True)
X, Y, T = Space("X"), Space("Y"), Space("T")
D = Distribution("D", X)
S = Sample("S", D, m)
f, g, A = Map("f", X, Reals), Map("g", X, Reals), Map("A", X, FiniteSet(0, 1))

# ---- Sums and means ----

level = Map("a", Reals, Reals)

telescoping = Lemma(
    title="A telescoping sum",
    claim=Eq(total(indices(n), lambda j: level(j) - level(j - 1)), level(n) - level(0)),
    proof=axiom("the definition of a sum"),
)


def mixed(function, x, y, weight):
    return weight * function(x) + (1 - weight) * function(y)


wide = Distribution("D", X, bounded=False)
first, second = Map("f", X, Reals, bounded=False), Map("g", X, Reals, bounded=False)

two_points = Lemma(
    title="A law on two points with the same mean",
    given=[finite(mean(wide, first)), finite(mean(wide, second))],
    claim=exists(
        X,
        X,
        Interval(0, 1),
        lambda x, y, w: And(
            Eq(mixed(first, x, y, w), mean(wide, first)), mixed(second, x, y, w) <= mean(wide, second)
        ),
    ),
    proof=axiom("a mean lies in the convex hull of the values"),
)

every_draw, exponential_sum = P(forall(S, lambda x: A(x) > 0)), E(exp(mean(S, f)))

independent_events = Lemma(
    title="The independence of the draws",
    claim=Eq(every_draw, mean(D, lambda x: indicator(A(x) > 0)) ** m),
    proof=axiom("the definition of a product law"),
    law=when(every_draw),
)

independent_factors = Lemma(
    title="The independence of the draws",
    claim=Eq(exponential_sum, mean(D, lambda x: exp(f(x) / m)) ** m),
    proof=axiom("the definition of a product law"),
    law=when(exponential_sum, effort=1),
)

term = Map("a", Naturals, Interval(0, oo), bounded=False)
height = Map("f", Reals, Interval(0, oo), bounded=False)

partial_sums = Lemma(
    title="The definition of a series",
    given=[forall(Naturals, lambda n: total(integers(1, n), term) <= b)],
    claim=total(Naturals, term) <= b,
    proof=axiom("a series is the supremum of its partial sums"),
    law=when(total(Naturals, term), effort=1),
)


def improper(function):
    return {
        "title": "The definition of an improper integral",
        "given": [forall(Interval(a, oo), lambda end: integral(Interval(a, end), function) <= b)],
        "claim": integral(Interval(a, oo), function) <= b,
    }


on_a_ray = Map("f", Interval.open(a, oo), Interval(0, oo), bounded=False)

proper_integrals = Lemma(
    **improper(on_a_ray),
    proof=axiom("an improper integral is the supremum of the proper ones"),
    law=when(integral(Interval(a, oo), on_a_ray), effort=1),
)
partial_integrals = Lemma(**improper(height), proof=by(proper_integrals.at(f=lambda x: height(x), a=a, b=b)))

normal = Random("Z", Normal(0, 1))

gaussian_moments = Lemma(
    title="The moment generating function of a Gaussian",
    claim=Eq(E(exp(a * normal)), exp(a**2 / 2)),
    proof=axiom("the definition of the standard normal law"),
    law=when(E(exp(a * normal))),
)


def has_density(Q, rho, D=D, f=f):
    entropy = mean(D, lambda x: Piecewise((rho(x) * log(rho(x)), rho(x) > 0), (0, True)))
    weighted = mean(D, lambda x: rho(x) * f(x))
    exist = And(finite(mean(D, rho)), finite(weighted), finite(entropy))
    return And(exist, Eq(mean(D, rho), 1), Eq(weighted, mean(Q, f)), Eq(entropy, kl(Q, D)))


density = Lemma(
    title="The definition of the divergence",
    claim=forall(Posteriors(D), lambda Q: exists(Maps(X, Interval(0, oo)), lambda rho: has_density(Q, rho))),
    proof=axiom("the definition of the Kullback-Leibler divergence"),
)

# ---- Norms ----

V, sized = Vectors("V"), Vectors("V", d)
u, z = Point("u", V), Point("u", sized)


def attained(p, q):
    return exists(Ball(V, 1, q), lambda e: Eq(dot(e, u), norm(u, p)))


noise, long_noise = Random("g", Normal(V)), Random("g", Normal(sized))

gaussian_projections = Lemma(
    title="The moment generating function of a Gaussian vector",
    claim=And(Eq(E(dot(u, noise)), 0), Eq(E(exp(dot(u, noise))), exp(norm(u) ** 2 / 2))),
    proof=axiom("the definition of the standard normal law on vectors"),
    law=[when(E(exp(dot(u, noise)))), when(E(dot(u, noise)))],
)

square = Point("A", Matrices(sized, sized))

gaussian_covariance = Lemma(
    title="The covariance of a Gaussian vector",
    claim=Eq(E(dot(long_noise, square @ long_noise)), trace(square)),
    proof=axiom("the definition of the standard normal law on vectors"),
    law=when(E(dot(long_noise, square @ long_noise))),
)
gaussian_length = Lemma(
    claim=Eq(E(dot(long_noise, long_noise)), d),
    proof=by(gaussian_covariance.at(A=identity(sized))),
    law=[when(E(dot(long_noise, long_noise))), when(E(norm(long_noise)))],
)

norms_are_attained = Lemma(
    claim=And(attained(1, oo), attained(2, 2), attained(oo, 1)),
    proof=axiom("a ball in finite dimension is compact"),
)

v, p = Point("v", sized), symbols("p", positive=True)
axes = indices(d)

inner_product = Lemma(
    claim=Eq(dot(z, v), total(axes, lambda j: z[j] * v[j])),
    proof=axiom("the definition of the inner product"),
    law=[when(mean(axes, lambda j: z[j] * v[j])), when(dot(z, v), effort=2)],
)
lengths = Lemma(
    claim=And(
        Eq(norm(z, 1), total(axes, lambda j: abs(z[j]))), Eq(norm(z, oo), sup(axes, lambda j: abs(z[j])))
    ),
    proof=axiom("the definitions of the norms"),
    law=[chained(detour=True), when(mean(axes, lambda j: abs(z[j]))), when(sup(axes, lambda j: abs(z[j])))],
)
p_norm = Lemma(
    given=[p >= 1],
    claim=Eq(norm(z, p), total(axes, lambda j: abs(z[j]) ** p) ** (1 / p)),
    proof=axiom("the definitions of the norms"),
    law=when(norm(z, p), effort=2),
)
equal_vectors = Lemma(
    given=[norm(z - v) <= 0],
    claim=Eq(z, v),
    proof=axiom("a vector is its coordinates"),
    law=when(Eq(z, v)),
)

M = Matrices(Vectors("U", m), sized)
matrix, second_matrix = Point("A", M), Point("B", M)
row_by_row = mean(indices(m), lambda i: dot(matrix[i], second_matrix[i]))

rows = Lemma(
    claim=Eq(dot(matrix, second_matrix), m * row_by_row),
    proof=axiom("the definition of the inner product"),
    law=when(row_by_row),
)
spectral_norm = Lemma(
    claim=Eq(norm(matrix, "op"), sup(Ball(sized, 1), lambda v: norm(matrix @ v))),
    proof=axiom("the definition of the spectral norm"),
    law=when(sup(Ball(sized, 1), lambda v: norm(matrix @ v))),
)

unit_balls = Lemma(
    title="The comparison of norms",
    claim=And(norm(u, oo) <= norm(u), norm(u) <= norm(u, 1)),
    proof=axiom("the definitions of the norms"),
    law=[when(norm(u, p), effort=1) for p in (1, oo)],
)

# This one is proved. It stands here because saved proofs name it by this file.
average, mean_square = mean(axes, lambda j: abs(z[j])), mean(axes, lambda j: z[j] ** 2)

coordinates = Lemma(
    title="The comparison of norms",
    claim=And(
        norm(z) <= sqrt(d) * norm(z, oo), norm(z, 1) <= sqrt(d) * norm(z), norm(z, 1) <= d * norm(z, oo)
    ),
    proof=steps(
        have(Eq(average, norm(z, 1) / d), by(lengths.at(u=z))),
        have(Eq(mean_square, dot(z, z) / d), by(inner_product.at(u=z, v=z))),
        have(Eq(sup(axes, lambda j: abs(z[j])), norm(z, oo)), by(lengths.at(u=z))),
        have(forall(axes, lambda j: abs(z[j]) <= norm(z, oo))),
        have(forall(axes, lambda j: z[j] ** 2 <= norm(z, oo) ** 2)),
        have(average <= norm(z, oo)),
        have(mean_square <= norm(z, oo) ** 2),
        have(mean(axes, lambda j: (abs(z[j]) - average) ** 2) >= 0),
        have(average**2 <= mean_square),
    ),
    law=[when(norm(z, p), effort=1) for p in (1, oo)],
)

array, signs = Signs("xi", m, d), Signs("r", m)
column, weights = Point("j", axes), Map("a", [T, indices(m)], Reals)


def best_correlation(sign):
    return E(sup(T, lambda t: mean(indices(m), lambda i: sign(i) * weights(t, i))))


one_column = Lemma(
    claim=Eq(best_correlation(lambda i: array(i, column)), best_correlation(signs)),
    proof=axiom("the definition of a product law"),
)

# ---- Counting ----

Z, T2 = Space("Z"), Space("U")
F, G = FunctionClass("F", X, Y), FunctionClass("G", X, Y)
part = FunctionClass("G", within=F)
phi, psi, chi = Map("phi", [T, X], Y), Map("psi", [T, X], Z), Map("chi", [T2, X], Y)
two_valued = Map("phi", [T, X], Interval(a, b))


def family(function, parameters=T, on=X):
    return image(parameters, lambda t: lambda x: function(t, x), on=on)


def agree(first, t, second, u):
    return forall(X, lambda x: Eq(first(t, x), second(u, x)))


size_of_an_image = Lemma(
    claim=card(family(phi)) <= card(T), proof=axiom("counting"), law=when(card(family(phi)))
)
size_of_a_part = Lemma(claim=card(part) <= card(F), proof=axiom("counting"), law=when(card(part)))
restrictions_of_a_part = Lemma(
    claim=card(part, S) <= card(F, S), proof=axiom("counting"), law=when(card(part, S))
)
more = Sample("T", D, n)
restrictions_in_two_parts = Lemma(
    claim=card(F, join(S, more)) <= card(F, S) * card(F, more),
    proof=axiom("counting"),
    law=when(card(F, join(S, more))),
)
size_of_a_union = Lemma(
    claim=And(card(F) <= card(F | G), card(G) <= card(F | G), card(F | G) <= card(F) + card(G)),
    proof=axiom("counting"),
    law=when(card(F | G)),
)
restrictions_of_a_union = Lemma(
    claim=card(F | G, S) <= card(F, S) + card(G, S), proof=axiom("counting"), law=when(card(F | G, S))
)
size_of_a_product = Lemma(
    claim=Eq(card([X, Y]), card(X) * card(Y)), proof=axiom("counting"), law=when(card([X, Y]))
)
size_of_all_functions = Lemma(claim=card(F) <= card(Y) ** card(X), proof=axiom("counting"), law=when(card(F)))
size_with_two_values = Lemma(
    given=[forall(T, X, lambda t, x: Or(Eq(two_valued(t, x), a), Eq(two_valued(t, x), b)))],
    claim=card(family(two_valued)) <= 2 ** card(X),
    proof=axiom("counting"),
    law=when(card(family(two_valued)), effort=1),
)
pigeonholes = Lemma(
    title="The pigeonhole principle",
    given=[forall(T, T, lambda t, u: Implies(agree(psi, t, psi, u), agree(phi, t, phi, u)))],
    claim=card(family(phi)) <= card(family(psi)),
    proof=axiom("counting"),
    law=when(card(family(phi)), card(family(psi)), effort=1),
)
both, other_part = Map("phi", [T, T2, X], Y), Map("chi", [T2, X], Space("W"))
of_pairs = image(T, T2, lambda t, u: lambda x: both(t, u, x), on=X)

pairs_of_pigeonholes = Lemma(
    title="The pigeonhole principle",
    given=[
        forall(
            T,
            T2,
            T,
            T2,
            lambda t, u, s, v: Implies(
                And(agree(psi, t, psi, s), agree(other_part, u, other_part, v)),
                forall(X, lambda x: Eq(both(t, u, x), both(s, v, x))),
            ),
        )
    ],
    claim=card(of_pairs) <= card(family(psi)) * card(family(other_part, T2)),
    proof=axiom("counting"),
    law=when(card(of_pairs), card(family(psi)), card(family(other_part, T2)), effort=1),
)
inclusion = Lemma(
    given=[forall(T, lambda t: exists(T2, lambda u: agree(phi, t, chi, u)))],
    claim=card(family(phi)) <= card(family(chi, T2)),
    proof=axiom("counting"),
    law=when(card(family(phi)), card(family(chi, T2)), effort=2),
)

H = FunctionClass("H", X, FiniteSet(a, b))

more_points = Lemma(
    given=[m <= n],
    claim=growth(H, m) <= growth(H, n),
    proof=axiom("counting"),
    law=when(growth(H, m), growth(H, n)),
)
two_parts = Lemma(
    claim=growth(H, m + n) <= growth(H, m) * growth(H, n),
    proof=axiom("counting"),
    law=when(growth(H, m), growth(H, n), effort=1),
)
shattering = Lemma(
    title="The definition of the VC dimension",
    given=[a < b],
    claim=Equivalent(m <= vc_dimension(H), growth(H, m) >= 2**m),
    proof=axiom("the definition of the VC dimension"),
    law=when(vc_dimension(H), growth(H, m)),
)

top, chosen = symbols("n k", integer=True, nonnegative=True)

pascal = Lemma(
    title="Pascal's rule",
    claim=And(
        Eq(binomial(top + 1, chosen + 1), binomial(top, chosen) + binomial(top, chosen + 1)),
        Eq(binomial(top, 0, evaluate=False), 1),
    ),
    proof=axiom("the definition of a binomial coefficient"),
    law=when(binomial(top + 1, chosen + 1)),
)

# ---- Covers and packings ----

Others = Space("W")
rho, sigma = Map("rho", [T, X], Reals, bounded=False), Map("sigma", [T2, Others], Reals, bounded=False)
own, other = Map("rho", [T, T], Reals, bounded=False), Map("sigma", [T2, T2], Reals, bounded=False)
into = Map("g", T, T2, bounded=False)
N = covering_number(T, rho, r, centres=X)

a_cover = Lemma(
    claim=exists(
        Maps(indices(N), X), lambda c: forall(T, lambda t: exists(indices(N), lambda j: rho(t, c(j)) <= r))
    ),
    proof=axiom("the definition of a cover"),
)
centres = Map("c", indices(n), X)

fewest_centres = Lemma(
    given=[forall(T, lambda t: exists(indices(n), lambda j: rho(t, centres(j)) <= r))],
    claim=n >= N,
    proof=axiom("the definition of a cover"),
)
centre_for_centre = Lemma(
    given=[
        forall(
            Others,
            lambda w: exists(
                X, lambda c: forall(T, lambda t: Implies(sigma(into(t), w) <= s, rho(t, c) <= r))
            ),
        )
    ],
    claim=covering_number(T2, sigma, s, centres=Others) >= N,
    proof=axiom("counting"),
)
every_member_a_centre = Lemma(
    given=[forall(T, lambda t: own(t, t) <= r)],
    claim=covering_number(T, own, r) <= card(T),
    proof=axiom("counting"),
    law=chained(),
)

q = symbols("q", positive=True)
joint = Map("tau", [[T, T2], [T, T2]], Reals, bounded=False)

pairs_of_centres = Lemma(
    given=[
        forall(
            [T, T2],
            [T, T2],
            lambda x, y: Implies(And(own(x[0], y[0]) <= r, other(x[1], y[1]) <= s), joint(x, y) <= q),
        )
    ],
    claim=covering_number([T, T2], joint, q) <= covering_number(T, own, r) * covering_number(T2, other, s),
    proof=axiom("counting"),
    law=chained(),
)
one_member_to_a_centre = Lemma(
    title="The pigeonhole principle",
    given=[
        forall(
            T,
            T,
            Others,
            lambda t, u, w: Implies(And(sigma(into(t), w) <= s, sigma(into(u), w) <= s), own(t, u) <= r),
        )
    ],
    claim=packing_number(T, own, r) <= covering_number(T2, sigma, s, centres=Others),
    proof=axiom("counting"),
    law=chained(),
)
member_for_member = Lemma(
    given=[
        forall(T2, lambda u: other(u, u) <= s),
        forall(T, T, lambda t, u: Implies(other(into(t), into(u)) <= s, own(t, u) <= r)),
    ],
    claim=packing_number(T, own, r) <= packing_number(T2, other, s),
    proof=axiom("counting"),
    law=chained(),
)

near = Map("sigma", [T, T], Reals, bounded=False)

largest_packing = Lemma(
    title="A largest packing is a cover",
    given=[
        forall(T, lambda t: own(t, t) <= r),
        forall(T, T, lambda t, u: Implies(near(t, u) <= s, And(own(t, u) <= r, own(u, t) <= r))),
    ],
    claim=covering_number(T, own, r) <= packing_number(T, near, s),
    proof=axiom("no member can join a largest packing"),
    law=chained(),
)

# ---- Sequences ----

one, another = Map("u", indices(m), X), Map("v", indices(m), X)
statistic = Map("phi", S, Reals, bounded=False)

equal_sequences = Lemma(
    given=[forall(indices(m), lambda i: Eq(one(i), another(i)))],
    claim=Eq(statistic(one), statistic(another)),
    proof=axiom("a sequence is its points"),
)

# ---- Null sets ----

size = Map("f", X, Interval(0, oo), bounded=False)

vanishing = Lemma(
    given=[mean(wide, size) <= 0],
    claim=almost_surely(size(Random("x", wide)) <= 0),
    proof=axiom("a countable union of null sets is null"),
)

# ---- The square of a Gaussian ----

gaussian_integral = Lemma(
    title="The Gaussian integral",
    given=[2 * a < 1],
    claim=Eq(E(exp(a * normal**2)), 1 / sqrt(1 - 2 * a)),
    proof=axiom("the density of the standard normal law"),
    law=when(E(exp(a * normal**2))),
)
