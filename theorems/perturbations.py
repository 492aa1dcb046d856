"""Perturbations

How the norms of matrices and of their products move with the matrices. The prover uses these laws unasked.
"""

from sympy import And, Eq, Reals, sqrt

from radproof import (
    Ball,
    Lemma,
    Map,
    Matrices,
    Point,
    by,
    chained,
    dot,
    fix,
    have,
    identity,
    inf,
    mean,
    norm,
    outer,
    steps,
    when,
)
from radproof.theorems.norms import (
    LINK,
    A,
    B,
    D,
    M,
    Q,
    U,
    V,
    W,
    X,
    axes,
    by_squares,
    d,
    fro,
    least_stretch,
    op,
    spectral_triangle,
    triangle,
    u,
    v,
    w,
    x,
    y,
)

P, z = Point("P", Matrices(V, W)), Point("z", U)


spectral_by_way_of = Lemma(
    title="The triangle inequality",
    claim=op(A) <= op(B) + op(A - B),
    proof=by(spectral_triangle.at(A=B, B=A - B)),
    law=chained(detour=True),
)
between_spectral_norms = Lemma(
    title="Weyl's inequality",
    claim=abs(op(A) - op(B)) <= op(A - B),
    proof=by(spectral_by_way_of.at(A=A, B=B), spectral_by_way_of.at(A=B, B=A)),
    law=[chained(), when(op(A - B), op(A))],
)
field = Map("A", X, M)
spectral_mean = Lemma(
    title="Jensen's inequality",
    claim=op(mean(D, field)) <= mean(D, lambda x: op(field(x))),
    proof=by(least_stretch.at(A=mean(D, field), C=mean(D, lambda x: op(field(x))))),
    law=chained(),
)


def split(whole, *ways):
    """The triangle inequality, for each way to write a matrix as the sum of two."""
    return {
        "claim": And(*(size(whole) <= size(a) + size(b) for a, b in ways for size in (op, fro))),
        "proof": by(
            *(own for a, b in ways for own in (spectral_triangle.at(A=a, B=b), triangle.at(v=a, w=b)))
        ),
        "law": chained(),
    }


between_outer_products = Lemma(**split(outer(u, v) - outer(z, w), (outer(u - z, v), outer(z, v - w))))
between_matrix_products = Lemma(
    **split(A @ Q - B @ P, (A @ (Q - P), (A - B) @ P), ((A - B) @ Q, B @ (Q - P)))
)

bilinear_form = Lemma(
    title="The definition of the spectral norm",
    claim=abs(dot(u, A @ v)) <= op(A) * norm(u) * norm(v),
    proof=by(),
    law=when(op(A), dot(u, A @ v)),
)
between_bilinear_forms = Lemma(
    claim=abs(dot(u, A @ v) - dot(u, B @ v)) <= op(A - B) * norm(u) * norm(v),
    proof=by(bilinear_form.at(A=A - B, u=u, v=v)),
    law=when(op(A - B), dot(u, B @ v)),
)
between_stretches = Lemma(
    title="Weyl's inequality",
    claim=abs(norm(A @ v) - norm(B @ v)) <= op(A - B) * norm(v),
    proof=by(),
    law=when(op(A - B), norm(B @ v)),
)
by_the_gram_matrix = Lemma(
    claim=op(A) <= sqrt(op(A.T @ A)),
    proof=steps(
        fix(
            Ball(V, 1),
            lambda v: steps(
                have(
                    dot(v, (A.T @ A) @ v) <= op(A.T @ A) * norm(v) * norm(v),
                    by(bilinear_form.at(A=A.T @ A, u=v, v=v)),
                ),
                have(dot(A @ v, A @ v) <= op(A.T @ A)),
                have(norm(A @ v) <= sqrt(op(A.T @ A)), by(by_squares.at(v=A @ v, C=sqrt(op(A.T @ A))))),
            ),
        ),
        by(least_stretch.at(A=A, C=sqrt(op(A.T @ A)))),
    ),
    law=chained(detour=True),
)
gram_matrix = Lemma(
    claim=Eq(op(A.T @ A), op(A) ** 2),
    proof=steps(
        have(op(A.T @ A) <= op(A) ** 2), have(op(A) <= sqrt(op(A.T @ A)), by(by_the_gram_matrix.at(A=A)))
    ),
    law=[when(op(A.T @ A)), when(op(A), A.T @ A), when(op(A), A.T, effort=1)],
)
norm_of_the_identity = Lemma(
    claim=Eq(op(identity(V)), 1),
    proof=steps(have(op(identity(V)) <= 1), have(fro(identity(V)) <= sqrt(d) * op(identity(V)))),
    law=when(op(identity(V))),
)

# ---- Numbers ----

between_squares = Lemma(claim=abs(x**2 - y**2) <= abs(x - y) * (abs(x) + abs(y)), **LINK)
row = Map("a", axes, Reals)
least_term = Lemma(claim=inf(axes, row) <= mean(axes, row), **LINK)
