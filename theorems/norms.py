"""Norms

Norms of vectors and matrices, and the Lipschitz constants of layers. The prover chains these laws unasked, to
bound the norm of any term.
"""

from sympy import And, Eq, Implies, Interval, Max, Reals, oo, sqrt, symbols

from radproof import (
    Ball,
    Corollary,
    Distribution,
    Lemma,
    Map,
    Matrices,
    Point,
    Space,
    Theorem,
    Vectors,
    at_most,
    by,
    cases,
    chained,
    dot,
    entrywise,
    equals,
    fix,
    forall,
    have,
    identity,
    indices,
    lipschitz,
    mean,
    norm,
    outer,
    steps,
    sup,
    total,
    trace,
    when,
)
from radproof.theorems.axioms import equal_vectors, inner_product, lengths, p_norm, rows, spectral_norm
from radproof.theorems.laws import hoelder_for_means

d, k, n = symbols("d k n", integer=True, positive=True)
a, b, x, y = symbols("a b x y", real=True)
p, q = symbols("p q", positive=True)
C, L = symbols("C L", nonnegative=True)
LINK, DETOUR = {"proof": by(), "law": chained()}, {"proof": by(), "law": chained(detour=True)}

# ---- Absolute values ----

X = Space("X")
D = Distribution("D", X)
f, g = Map("f", X, Reals), Map("g", X, Reals)

between_maxima = Lemma(claim=abs(Max(x, a) - Max(y, b)) <= Max(abs(x - y), abs(a - b)), **LINK)
between_suprema = Lemma(claim=abs(sup(X, f) - sup(X, g)) <= sup(X, lambda z: abs(f(z) - g(z))), **LINK)
size_of_a_mean = Lemma(claim=abs(mean(D, f)) <= mean(D, lambda z: abs(f(z))), **LINK)
size_of_a_sum = Lemma(claim=abs(x + y) <= abs(x) + abs(y), **LINK)
size_of_factors = Lemma(claim=abs(x * y) <= abs(x) * abs(y), **LINK)
between_products = Lemma(claim=abs(x * a - y * b) <= abs(x - y) * abs(a) + abs(y) * abs(a - b), **DETOUR)

# ---- Vectors ----

V, U, W = Vectors("V", d), Vectors("U", k), Vectors("W", n)
v, w, s, t = (Point(name, V) for name in "vwst")
u = Point("u", U)
axes, field = indices(d), Map("v", X, V)


def in_each_norm(claim):
    return And(*map(claim, (2, 1, oo)))


def sizes(z):
    return lambda j: abs(z[j])


def squares(z):
    return total(axes, lambda j: z[j] ** 2)


triangle = Lemma(
    title="The triangle inequality",
    claim=in_each_norm(lambda p: norm(v + w, p) <= norm(v, p) + norm(w, p)),
    **LINK,
)
multiple = Lemma(claim=in_each_norm(lambda p: norm(x * v, p) <= abs(x) * norm(v, p)), **LINK)
by_way_of = Lemma(
    title="The triangle inequality",
    claim=And(
        in_each_norm(lambda p: norm(v, p) <= norm(w, p) + norm(v - w, p)), norm(v) <= norm(w) + norm(v + w)
    ),
    **DETOUR,
)
between_norms = Lemma(
    title="The triangle inequality",
    claim=in_each_norm(lambda p: abs(norm(v, p) - norm(w, p)) <= norm(v - w, p)),
    **LINK,
)
norm_of_a_mean = Lemma(
    title="Jensen's inequality",
    claim=in_each_norm(lambda p: norm(mean(D, field), p) <= mean(D, lambda z: norm(field(z), p))),
    **LINK,
)
dual_norms = Lemma(
    title="Hölder's inequality",
    claim=And(abs(dot(v, w)) <= norm(v) * norm(w), abs(dot(v, w)) <= norm(v, 1) * norm(w, oo)),
    **LINK,
)
square_of_a_norm = Lemma(claim=dot(v, v) <= norm(v) ** 2, **LINK)
between_inner_products = Lemma(
    claim=abs(dot(v, w) - dot(s, t)) <= abs(dot(v - s, w)) + abs(dot(s, w - t)), **DETOUR
)
comparison = Lemma(
    title="The comparison of norms",
    claim=And(
        norm(v, oo) <= norm(v),
        norm(v, oo) <= norm(v, 1),
        norm(v) <= norm(v, 1),
        norm(v) <= sqrt(d) * norm(v, oo),
        norm(v, 1) <= sqrt(d) * norm(v),
        norm(v, 1) <= d * norm(v, oo),
    ),
    **DETOUR,
)

cancelled = Lemma(given=[x >= 0, x**2 * a <= C * x], claim=x * a <= C, proof=by())
by_squares = Lemma(given=[dot(v, v) <= C**2], claim=norm(v) <= C, proof=by())


def squared(z, bound):
    return by_squares.at(v=z, C=bound)


same_square = Lemma(given=[Eq(dot(v, v), C**2)], claim=Eq(norm(v), C), proof=by())
longer_vector = Lemma(
    claim=Implies(dot(v, v) <= dot(u, u), norm(v) <= norm(u)),
    proof=by(),
    law=when(norm(v), norm(u), effort=1),
)
sum_of_squares = Lemma(
    claim=Eq(squares(v), norm(v) ** 2),
    proof=by(inner_product.at(u=v, v=v)),
    law=when(mean(axes, lambda j: v[j] ** 2)),
)
by_coordinates = Lemma(
    claim=norm(v) <= sqrt(squares(v)),
    proof=steps(have(Eq(squares(v), dot(v, v))), by(squared(v, sqrt(squares(v))))),
    law=chained(detour=True),
)
mean_square = Lemma(
    claim=mean(axes, lambda j: v[j] ** 2) <= norm(v) ** 2 / d, proof=by(sum_of_squares.at(v=v)), law=chained()
)
mean_coordinate = Lemma(
    claim=And(Eq(mean(axes, sizes(v)), norm(v, 1) / d), Eq(sup(axes, sizes(v)), norm(v, oo))),
    proof=by(lengths.at(u=v)),
    law=chained(),
)


def smaller_coordinates(p, *lines):
    return {
        "given": [forall(axes, lambda j: abs(v[j]) <= L * abs(w[j]))],
        "claim": norm(v, p) <= L * norm(w, p),
        "proof": steps(*lines) if lines else by(),
    }


smaller_sum = Lemma(**smaller_coordinates(1, have(mean(axes, sizes(v)) <= L * mean(axes, sizes(w)))))
smaller_maximum = Lemma(**smaller_coordinates(oo))
smaller_length = Lemma(
    **smaller_coordinates(
        2,
        fix(axes, lambda j: have(v[j] ** 2 <= L**2 * w[j] ** 2)),
        have(squares(v) <= L**2 * squares(w)),
        have(dot(v, v) <= L**2 * dot(w, w)),
        by(squared(v, L * norm(w))),
    )
)


def coordinatewise(first, second):
    return by(*(lemma.at(v=first, w=second) for lemma in (smaller_length, smaller_sum, smaller_maximum)))


# ---- Norms of any order ----


def powers(z, p):
    return mean(axes, lambda j: abs(z[j]) ** p)


root_of_a_multiple = Lemma(claim=Eq((d * C) ** (1 / p), d ** (1 / p) * C ** (1 / p)), proof=by())
by_powers = Lemma(
    given=[p >= 1],
    claim=Eq(norm(v, p), d ** (1 / p) * powers(v, p) ** (1 / p)),
    proof=by(p_norm.at(u=v), root_of_a_multiple.at(C=powers(v, p))),
)
sum_of_products = Lemma(
    claim=abs(dot(v, w)) <= total(axes, lambda j: abs(v[j]) * abs(w[j])),
    proof=steps(
        have(Eq(dot(v, w), total(axes, lambda j: v[j] * w[j])), by(inner_product.at(u=v, v=w))),
        have(abs(mean(axes, lambda j: v[j] * w[j])) <= mean(axes, lambda j: abs(v[j]) * abs(w[j]))),
    ),
)
conjugate_roots = Lemma(
    given=[Eq(1 / p + 1 / q, 1)],
    claim=Implies(And(Eq(x, d ** (1 / p) * C), Eq(y, d ** (1 / q) * L), a <= d * b, b <= C * L), a <= x * y),
    proof=steps(have(Eq(d ** (1 / p) * d ** (1 / q), d))),
)
first, second = Map("f", axes, Interval(0, oo)), Map("g", axes, Interval(0, oo))
hoelder_on_indices = Lemma(
    given=[Eq(1 / p + 1 / q, 1)],
    claim=mean(axes, lambda j: first(j) * second(j))
    <= mean(axes, lambda j: first(j) ** p) ** (1 / p) * mean(axes, lambda j: second(j) ** q) ** (1 / q),
    proof=by(hoelder_for_means),
)
mixed, roots = mean(axes, lambda j: abs(v[j]) * abs(w[j])), (powers(v, p) ** (1 / p), powers(w, q) ** (1 / q))

hoelder = Theorem(
    title="Hölder's inequality",
    given=[p >= 1, q >= 1, Eq(1 / p + 1 / q, 1)],
    claim=abs(dot(v, w)) <= norm(v, p) * norm(w, q),
    proof=steps(
        have(mixed <= roots[0] * roots[1], by(hoelder_on_indices.at(f=sizes(v), g=sizes(w)))),
        by(
            sum_of_products.at(v=v, w=w),
            by_powers.at(v=v, p=p),
            by_powers.at(v=w, p=q),
            conjugate_roots.at(x=norm(v, p), y=norm(w, q), a=abs(dot(v, w)), b=mixed, C=roots[0], L=roots[1]),
        ),
    ),
    law=chained(),
)
conjugate_exponent = Corollary(
    title="Hölder's inequality",
    given=[p > 1],
    claim=abs(dot(v, w)) <= norm(v, p) * norm(w, p / (p - 1)),
    proof=by(hoelder.at(q=p / (p - 1))),
    law=chained(detour=True),
)

# ---- Functions of each coordinate ----

phi = Map("phi", Reals, Reals)

entrywise_lipschitz = Lemma(
    title="The Lipschitz constant of each coordinate",
    given=[lipschitz(phi, L)],
    claim=in_each_norm(lambda p: norm(entrywise(phi, v) - entrywise(phi, w), p) <= L * norm(v - w, p)),
    proof=coordinatewise(entrywise(phi, v) - entrywise(phi, w), v - w),
    law=chained(),
)
entrywise_size = Lemma(
    title="The Lipschitz constant of each coordinate",
    given=[lipschitz(phi, L), Eq(phi(0), 0)],
    claim=in_each_norm(lambda p: norm(entrywise(phi, v), p) <= L * norm(v, p)),
    proof=coordinatewise(entrywise(phi, v), v),
    law=chained(),
)

# ---- Matrices ----

M = Matrices(U, V)
A, B, Q = Point("A", M), Point("B", M), Point("Q", Matrices(V, W))
F = Map("F", V, Reals)


def op(matrix):
    return norm(matrix, "op")


def fro(matrix):
    return norm(matrix, "fro")


homogeneous = Lemma(
    given=[
        forall(Interval(0, oo), V, lambda c, z: Eq(F(c * z), c * F(z))),
        forall(Ball(V, 1), lambda z: F(z) <= C),
    ],
    claim=F(v) <= C * norm(v),
    proof=cases(
        (
            norm(v) > 0,
            have(F(v / norm(v)) <= C),
            have(Eq(F(v), norm(v) * F(v / norm(v))), by(at=[norm(v), v / norm(v)])),
            by(),
        ),
        (
            True,
            have(Eq(v, V.zero), by(equal_vectors.at(u=v, v=V.zero))),
            have(Eq(F(V.zero), 0), by(at=[0, v])),
            by(),
        ),
    ),
)
stretch = Lemma(
    title="The definition of the spectral norm",
    claim=norm(A @ v) <= op(A) * norm(v),
    proof=steps(
        have(Eq(op(A), sup(Ball(V, 1), lambda z: norm(A @ z))), by(spectral_norm.at(A=A))),
        fix(Ball(V, 1), lambda z: have(norm(A @ z) <= sup(Ball(V, 1), lambda z: norm(A @ z)))),
        fix(Ball(V, 1), lambda z: have(norm(A @ z) <= op(A))),
        fix(Interval(0, oo), V, lambda c, z: have(Eq(norm(A @ (c * z)), c * norm(A @ z)))),
        by(homogeneous.at(F=lambda z: norm(A @ z), C=op(A))),
    ),
    law=[chained(), when(norm(A @ v)), when(op(A), norm(v), effort=1)],
)
least_stretch = Lemma(
    title="The definition of the spectral norm",
    given=[forall(Ball(V, 1), lambda z: norm(A @ z) <= C)],
    claim=op(A) <= C,
    proof=by(spectral_norm.at(A=A)),
    law=chained(detour=True),
)
squared_stretch = Lemma(
    claim=dot(A @ v, A @ v) <= op(A) ** 2 * dot(v, v), proof=by(stretch), law=when(dot(A @ v, A @ v))
)
between_images = Lemma(
    claim=And(
        norm(A @ v - B @ w) <= norm(A @ (v - w)) + norm((A - B) @ w),
        norm(A @ v - B @ w) <= norm((A - B) @ v) + norm(B @ (v - w)),
    ),
    **LINK,
)


def spectral(matrix, bound, *lines):
    """A bound on a spectral norm, from one on the image of each unit vector."""
    return {
        "claim": op(matrix) <= bound,
        "proof": steps(*lines, by(least_stretch.at(A=matrix, C=bound))),
        "law": chained(),
    }


spectral_triangle = Lemma(title="The triangle inequality", **spectral(A + B, op(A) + op(B)))
spectral_multiple = Lemma(claim=op(x * A) <= abs(x) * op(A), **LINK)
spectral_product = Lemma(
    **spectral(A @ Q, op(A) * op(Q)) | {"law": [chained(), when(op(A), op(Q), effort=1)]}
)
spectral_outer = Lemma(**spectral(outer(u, v), norm(u) * norm(v)))
spectral_identity = Lemma(**spectral(identity(V), 1))
transposed_stretch = Lemma(
    claim=norm(A.T @ u) <= op(A) * norm(u),
    proof=steps(
        have(dot(u, A @ (A.T @ u)) <= norm(u) * (op(A) * norm(A.T @ u))),
        by(cancelled.at(x=norm(A.T @ u), a=1, C=op(A) * norm(u))),
    ),
    law=chained(),
)
spectral_transpose = Lemma(**spectral(A.T, op(A)))
same_spectrum = Lemma(
    claim=Eq(op(A), op(A.T)),
    proof=by(spectral_transpose.at(A=A), spectral_transpose.at(A=A.T)),
    law=[chained(detour=True), when(op(A.T))],
)
outer_is_attained = Lemma(
    claim=Eq(op(outer(u, v)), norm(u) * norm(v)),
    proof=steps(
        have(norm(outer(u, v) @ v) <= op(outer(u, v)) * norm(v), by(stretch.at(A=outer(u, v), v=v))),
        have(
            Eq(norm(outer(u, v) @ v), norm(v) ** 2 * norm(u)),
            by(same_square.at(v=outer(u, v) @ v, C=norm(v) ** 2 * norm(u))),
        ),
        have(op(outer(u, v)) <= norm(u) * norm(v)),
        have(norm(u) * norm(v) <= op(outer(u, v)), by(cancelled.at(x=norm(v), a=norm(u), C=op(outer(u, v))))),
    ),
    law=when(op(outer(u, v))),
)

row_squares = total(indices(k), lambda i: norm(A[i]) ** 2)

sum_of_rows = Lemma(
    claim=Eq(row_squares, fro(A) ** 2),
    proof=by(rows.at(A=A, B=A)),
    law=when(mean(indices(k), lambda i: dot(A[i], A[i]))),
)
by_rows = Lemma(
    claim=fro(A) <= sqrt(row_squares),
    proof=steps(have(Eq(row_squares, dot(A, A))), by(squared(A, sqrt(row_squares)))),
    law=chained(detour=True),
)
Square, entries = Point("A", Matrices(V, V)), mean(indices(k), lambda i: mean(axes, lambda j: A[i, j] ** 2))
diagonal = mean(axes, lambda j: Square[j, j])

sum_of_the_diagonal = Lemma(
    claim=Eq(d * diagonal, trace(Square)), proof=by(rows.at(A=identity(V), B=Square)), law=when(diagonal)
)
sum_of_entries = Lemma(
    claim=Eq(k * d * entries, fro(A) ** 2),
    proof=steps(
        fix(indices(k), lambda i: have(Eq(squares(A[i]), norm(A[i]) ** 2), by(sum_of_squares.at(v=A[i])))),
        have(Eq(k * d * entries, row_squares)),
    ),
    law=when(entries),
)
mean_row = Lemma(
    claim=mean(indices(k), lambda i: dot(A[i], A[i])) <= fro(A) ** 2 / k, proof=by(sum_of_rows), law=chained()
)
row_for_row = Lemma(
    given=[forall(indices(k), lambda i: abs(u[i]) <= C * norm(A[i]))],
    claim=norm(u) <= C * fro(A),
    proof=steps(
        norm(u),
        at_most(C * sqrt(row_squares)),
        have(Eq(row_squares, dot(A, A))),
        have(sqrt(dot(A, A)) <= fro(A)),
    ),
)
frobenius_stretch = Lemma(claim=norm(A @ v) <= fro(A) * norm(v), proof=by(row_for_row.at(u=A @ v, C=norm(v))))
spectral_below_frobenius = Lemma(
    claim=op(A) <= fro(A),
    proof=steps(
        fix(Ball(V, 1), lambda z: have(norm(A @ z) <= fro(A), by(frobenius_stretch.at(v=z)))),
        by(least_stretch.at(C=fro(A))),
    ),
    law=[chained(detour=True), when(op(A), fro(A))],
)


def frobenius(matrix, value):
    return {
        "claim": Eq(fro(matrix), value),
        "proof": by(same_square.at(v=matrix, C=value)),
        "law": [chained(), when(fro(matrix))],
    }


frobenius_transpose = Lemma(**frobenius(A.T, fro(A)))
frobenius_outer = Lemma(**frobenius(outer(u, v), norm(u) * norm(v)))
frobenius_identity = Lemma(**frobenius(identity(V), sqrt(d)))
frobenius_then_spectral = Lemma(
    claim=fro(A @ Q) <= fro(A) * op(Q),
    proof=steps(
        fro(A @ Q),
        at_most(sqrt(row_squares) * op(Q)),
        have(Eq(row_squares, dot(A, A))),
        have(sqrt(dot(A, A)) <= fro(A)),
    ),
    law=chained(),
)
spectral_then_frobenius = Lemma(
    claim=fro(A @ Q) <= op(A) * fro(Q),
    proof=steps(
        fro(A @ Q), equals(fro(Q.T @ A.T), by(frobenius_transpose.at(A=A @ Q))), at_most(op(A) * fro(Q))
    ),
    law=chained(),
)
frobenius_by_rows = Lemma(
    claim=fro(A) <= sqrt(k) * op(A),
    proof=steps(fro(A), at_most(sqrt(row_squares)), at_most(sqrt(k) * op(A))),
    law=chained(detour=True),
)
frobenius_by_columns = Lemma(
    claim=fro(A) <= sqrt(d) * op(A), proof=by(frobenius_by_rows.at(A=A.T)), law=chained(detour=True)
)
