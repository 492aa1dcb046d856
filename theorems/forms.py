"""Quadratic forms

Matrices with small entries, semidefinite matrices, and the second moments of a Gaussian vector. The prover
uses these laws unasked.
"""

from sympy import And, Eq, Ne, Reals, oo, sqrt, symbols

from radproof import (
    E,
    Lemma,
    Map,
    Matrices,
    Normal,
    Point,
    Random,
    assume,
    at_most,
    by,
    chained,
    dot,
    fix,
    forall,
    have,
    identity,
    indicator,
    indices,
    mean,
    norm,
    outer,
    steps,
    sup,
    total,
    trace,
    when,
)
from radproof.theorems.axioms import gaussian_covariance, lengths, rows
from radproof.theorems.laws import cauchy_schwarz, jensen_norm
from radproof.theorems.norms import (
    A,
    B,
    C,
    V,
    axes,
    by_squares,
    d,
    entries,
    fro,
    k,
    op,
    sizes,
    smaller_length,
    smaller_sum,
    spectral_below_frobenius,
    sum_of_entries,
    sum_of_squares,
    v,
    w,
    x,
    y,
)
from radproof.theorems.perturbations import bilinear_form

Q, z = Point("Q", Matrices(V, V)), symbols("z", real=True)


def form(point):
    return dot(point, Q @ point)


two_lengths = Lemma(
    claim=2 * abs(dot(v, w)) <= norm(v) ** 2 + norm(w) ** 2, proof=by(), law=when(norm(v), norm(w), effort=1)
)
quadratic_form = Lemma(
    title="The definition of the spectral norm",
    claim=abs(form(v)) <= op(Q) * norm(v) ** 2,
    proof=by(bilinear_form.at(A=Q, u=v, v=v)),
    law=when(op(Q), norm(v), effort=1),
)

# ---- Few coordinates, and small entries ----


def is_read(j):
    return indicator(Ne(v[j], 0))


mean_size = Lemma(
    claim=mean(axes, sizes(v)) <= norm(v) / sqrt(d),
    proof=steps(mean(axes, sizes(v)), at_most(norm(v, 1) / d), at_most(norm(v) / sqrt(d))),
    law=chained(),
)

a, b = Map("a", axes, Reals), Map("b", axes, Reals)

_on_the_axes = Lemma(
    claim=mean(axes, lambda j: a(j) * b(j)) ** 2
    <= mean(axes, lambda j: a(j) ** 2) * mean(axes, lambda j: b(j) ** 2),
    proof=by(cauchy_schwarz),
)
sparse_vector = Lemma(
    title="The Cauchy-Schwarz inequality, on the support",
    given=[total(axes, is_read) <= C],
    claim=norm(v, 1) <= sqrt(C) * norm(v),
    proof=steps(
        have(Eq(norm(v, 1), total(axes, sizes(v))), by(lengths.at(u=v))),
        have(Eq(mean(axes, sizes(v)), mean(axes, lambda j: is_read(j) * abs(v[j])))),
        have(
            mean(axes, lambda j: is_read(j) * abs(v[j])) ** 2
            <= mean(axes, is_read) * mean(axes, lambda j: v[j] ** 2),
            by(_on_the_axes.at(a=is_read, b=sizes(v))),
        ),
        have(norm(v, 1) ** 2 <= total(axes, is_read) * norm(v) ** 2, by(sum_of_squares.at(v=v))),
        have(norm(v, 1) ** 2 <= C * norm(v) ** 2),
    ),
    law=chained(detour=True),
)

has_small_entries = forall(indices(k), axes, lambda i, j: abs(A[i, j]) <= C)

small_entries = Lemma(
    given=[has_small_entries],
    claim=And(fro(A) <= C * sqrt(k * d), op(A) <= C * sqrt(k * d)),
    proof=steps(
        fix(indices(k), axes, lambda i, j: have(A[i, j] ** 2 <= C**2)),
        have(entries <= C**2),
        have(dot(A, A) <= k * d * C**2, by(sum_of_entries.at(A=A))),
        have(fro(A) <= C * sqrt(k * d), by(by_squares.at(v=A, C=C * sqrt(k * d)))),
        by(spectral_below_frobenius.at(A=A)),
    ),
    law=chained(detour=True),
)
small_entries_stretch = Lemma(
    title="Hölder's inequality",
    given=[has_small_entries],
    claim=norm(A @ v, oo) <= C * norm(v, 1),
    proof=steps(
        fix(
            indices(k),
            lambda i: steps(have(norm(A[i], oo) <= C), have(abs((A @ v)[i]) <= C * norm(v, 1))),
        )
    ),
    law=chained(detour=True),
)

# ---- Coordinate by coordinate ----


def written_out(length, value, reason):
    return {"claim": Eq(length, value), "proof": by(reason), "law": when(length, effort=2)}


sum_of_sizes = Lemma(**written_out(norm(v, 1), total(axes, sizes(v)), lengths.at(u=v)))
largest_size = Lemma(**written_out(norm(v, oo), sup(axes, sizes(v)), lengths.at(u=v)))


def dominated(p, reason):
    return {
        "given": [forall(axes, lambda j: abs(v[j]) <= C * abs(w[j]))],
        "claim": norm(v, p) <= C * norm(w, p),
        "proof": by(reason.at(v=v, w=w, L=C)),
        "law": chained(detour=True),
    }


dominated_sum = Lemma(**dominated(1, smaller_sum))
dominated_length = Lemma(**dominated(2, smaller_length))

# ---- Semidefinite matrices ----

is_semidefinite = forall(V, lambda a: form(a) >= 0)

_discriminant = Lemma(
    given=[forall(Reals, lambda s: x * s**2 + 2 * z * s + y >= 0), x >= 0],
    claim=z**2 <= x * y,
    proof=steps(
        assume(x > 0, have(z**2 <= x * y, by(at=-z / x))),
        assume(Ne(z, 0), have(x > 0, by(at=-(y + 1) / (2 * z)))),
        have(y >= 0, by(at=0)),
    ),
)
semidefinite_product = Lemma(
    title="The Cauchy-Schwarz inequality",
    given=[is_semidefinite, Eq(Q.T, Q)],
    claim=dot(v, Q @ w) ** 2 <= form(v) * form(w),
    proof=steps(
        have(Eq(dot(w, Q @ v), dot(v, Q @ w))),
        have(form(v) >= 0),
        fix(
            Reals,
            lambda s: steps(
                have(form(s * v + w) >= 0, by(at=s * v + w)),
                have(form(v) * s**2 + 2 * dot(v, Q @ w) * s + form(w) >= 0),
            ),
        ),
        by(_discriminant.at(x=form(v), y=form(w), z=dot(v, Q @ w))),
    ),
    law=when(form(v), form(w), dot(v, Q @ w), effort=1),
)

sandwich = trace(A @ Q @ A.T)

trace_by_rows = Lemma(
    claim=Eq(sandwich, total(indices(k), lambda i: form(A[i]))),
    proof=by(rows.at(A=A, B=A @ Q.T)),
    law=when(dot(A, A @ Q), effort=1),
)
trace_by_the_diagonal = Lemma(
    claim=Eq(trace(Q), total(axes, lambda j: Q[j, j])),
    proof=by(rows.at(A=identity(V), B=Q)),
    law=when(trace(Q), effort=1),
)

# ---- Gaussian vectors ----

g = Random("g", Normal(V))


def isotropic(product, matrix, value):
    return {
        "title": "The covariance of a Gaussian vector",
        "claim": Eq(E(product), value),
        "proof": by(gaussian_covariance.at(A=matrix)),
        "law": when(E(product)),
    }


gaussian_directions = Lemma(**isotropic(dot(g, v) * dot(g, w), outer(v, w), dot(v, w)))
gaussian_direction = Lemma(**isotropic(dot(g, v) ** 2, outer(v, v), dot(v, v)))
gaussian_images = Lemma(**isotropic(dot(A @ g, B @ g), A.T @ B, dot(A, B)))


def mean_length(vector, bound, second_moment):
    return {
        "title": "Jensen's inequality",
        "claim": E(norm(vector)) <= bound,
        "proof": steps(
            have(Eq(E(dot(vector, vector)), bound**2), second_moment),
            have(E(norm(vector)) <= sqrt(E(dot(vector, vector))), by(jensen_norm.at(u=vector))),
        ),
        "law": [chained(), when(E(norm(vector)))],
    }


gaussian_mean_length = Lemma(**mean_length(g, sqrt(d), by()))
gaussian_mean_image = Lemma(**mean_length(A @ g, fro(A), by(gaussian_images.at(A=A, B=A))))
