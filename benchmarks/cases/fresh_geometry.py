"""Exercises on norms, covers and networks, written after the library and tried once before any mending."""

from sympy import Eq, Max, Reals, log, oo, sqrt, symbols

from radproof import (
    Ball,
    Distribution,
    Exercise,
    FunctionClass,
    LinearClass,
    Map,
    Matrices,
    Point,
    Sample,
    Space,
    Subset,
    Vectors,
    auto,
    covering_number,
    dot,
    empirical_rademacher,
    entrywise,
    forall,
    image,
    indices,
    integers,
    iterate,
    lipschitz,
    norm,
    packing_number,
    total,
    trace,
)

d, k, m, L, T = symbols("d k m L T", integer=True, positive=True)
B, R, W, epsilon, eta, rho = symbols("B R W epsilon eta rho", positive=True)
V, U = Vectors("V", d), Vectors("U", k)
M, Square = Matrices(U, V), Matrices(V, V)
v, w, u = Point("v", V), Point("w", V), Point("u", U)
A, C, Q = Point("A", M), Point("C", M), Point("Q", Square)
X = Space("X")
S = Sample("S", Distribution("mu", X), m)
inputs = Sample("S", Distribution("mu", Ball(V, R)), m)
F, phi = FunctionClass("F", X, Reals), Map("phi", Reals, Reals)
TRUE = {"proof": auto, "expect": "proved"}


def relu(s):
    return Max(s, 0)


def layer(matrix, x):
    return entrywise(relu, matrix @ x)


perturbed_weights = Exercise(
    claim=abs(dot(u, layer(A, v)) - dot(u, layer(C, v))) <= norm(u) * norm(A - C, "fro") * norm(v), **TRUE
)
residual_block = Exercise(
    given=[lipschitz(phi, rho)],
    claim=norm(v + entrywise(phi, Q @ v) - w - entrywise(phi, Q @ w))
    <= (1 + rho * norm(Q, "op")) * norm(v - w),
    **TRUE,
)
trace_by_spectrum = Exercise(claim=trace(Q) <= d * norm(Q, "op"), **TRUE)
largest_output = Exercise(
    given=[forall(integers(1, k), lambda i: norm(A[i], 1) <= B)],
    claim=norm(A @ v, oo) <= B * norm(v, oo),
    **TRUE,
)
quadratic_form = Exercise(claim=dot(v, A.T @ A @ v) <= norm(A, "fro") ** 2 * norm(v) ** 2, **TRUE)
packing_against_covering = Exercise(
    claim=packing_number(F, S, 2 * epsilon) <= covering_number(F, S, epsilon), **TRUE
)
entropy_of_linear_functions = Exercise(
    claim=log(covering_number(LinearClass("F", V, B), inputs, epsilon, oo))
    <= d * log(1 + 2 * B * R / epsilon),
    **TRUE,
)
cover_of_matrices = Exercise(
    given=[epsilon <= B],
    claim=covering_number(Ball(M, B, norm="fro"), lambda a, c: norm(a - c, "op"), epsilon)
    <= (3 * B / epsilon) ** (k * d),
    **TRUE,
)
two_frobenius_layers = Exercise(
    claim=empirical_rademacher(
        image(Ball(U, W), Ball(M, B, norm="fro"), lambda a, matrix: lambda x: dot(a, layer(matrix, x))),
        inputs,
    )
    <= 2 * W * B * R / sqrt(m),
    **TRUE,
)
layers = Map("W", indices(L), Ball(Square, B, norm="op"))
size_of_a_deep_output = Exercise(
    claim=norm(iterate(v, lambda i, h: layer(layers(i), h), L)) <= B**L * norm(v), **TRUE
)
part = Subset("K", Ball(V, 1))
cover_of_a_subset = Exercise(
    claim=covering_number(part, lambda a, c: norm(a - c), 2 * epsilon)
    <= covering_number(part, lambda a, c: norm(a - c), epsilon, centres=V),
    **TRUE,
)
diagonal = Exercise(claim=Eq(trace(Q), total(integers(1, d), lambda i: Q[i, i])), **TRUE)
