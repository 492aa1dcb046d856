"""Vectors, matrices and covers: what is equal, what is defined, and what is never proved."""

import random

import pytest
from flint import fmpq
from sympy import Eq, Interval, Max, Rational, Reals, log, oo, sqrt, symbols

from radproof import (
    Ball,
    IllFormed,
    Lemma,
    Map,
    Matrices,
    Point,
    Space,
    Subset,
    Vectors,
    auto,
    by,
    covering_number,
    dot,
    entrywise,
    forall,
    identity,
    indices,
    iterate,
    matrix,
    norm,
    outer,
    packing_number,
    trace,
    vector,
)
from radproof.kernel import Refused
from radproof.kernel.normal import normal
from radproof.kernel.theorem import cite, enter, instantiate
from radproof.language.lowering import lower
from radproof.models import numbers
from radproof.models.batched import evaluate as in_floats
from radproof.models.batched.converting import as_batch
from radproof.models.exact import evaluate
from radproof.models.model import Model, Vector
from radproof.prover.attempts import attempt
from radproof.prover.settle import Elementary
from radproof.terms import unfold

d, L, j = symbols("d L j", integer=True, positive=True)
epsilon, p = symbols("epsilon p", positive=True)
U, V = Vectors("U", 2), Vectors("V", 3)
M, Square = Matrices(U, V), Matrices(V, V)
u, v, w = Point("u", U), Point("v", V), Point("w", V)
A, B, Q = Point("A", M), Point("B", M), Point("Q", Square)
X = Space("X")
cost = Map("c", [X, X], Reals)


def relu(s):
    return Max(s, 0)


def euclidean(a, c):
    return norm(a - c)


def random_vector(rng, space, depth):
    """Of U or V."""
    other = rng.choice([U, V])
    match rng.randrange(5) if depth else 0:
        case 0:
            return u if space is U else rng.choice([v, w, identity(V)[2]])
        case 1:
            return random_vector(rng, space, depth - 1) - 2 * random_vector(rng, space, depth - 1)
        case 2:
            return entrywise(relu, random_vector(rng, space, depth - 1))
    return random_matrix(rng, space, other, depth - 1) @ random_vector(rng, other, depth - 1)


def random_matrix(rng, target, source, depth):
    other = rng.choice([U, V])
    match rng.randrange(6) if depth else 0:
        case 1:
            return random_matrix(rng, source, target, depth - 1).T
        case 2:
            return outer(random_vector(rng, target, depth - 1), random_vector(rng, source, depth - 1))
        case 3:
            return random_matrix(rng, target, source, depth - 1) + 3 * random_matrix(rng, target, source, 0)
        case 4 | 5:
            return random_matrix(rng, target, other, depth - 1) @ random_matrix(rng, other, source, depth - 1)
    if target is source:
        return rng.choice([identity(U), A @ B.T] if target is U else [Q, Q.T])
    return rng.choice([A, B]) if target is U else rng.choice([A, B]).T


def random_model(rng):
    sizes = {u: 2, v: 3, w: 3, A: 6, B: 6, Q: 9}
    values = {lower(x): Vector(fmpq(rng.randint(-3, 3)) for _ in range(size)) for x, size in sizes.items()}
    return Model({U.term: 2, V.term: 3, **values})


@pytest.mark.parametrize("seed", range(12))
def test_the_normal_form_and_both_evaluators_agree(seed):
    rng = random.Random(seed)
    model, first, second = random_model(rng), random_matrix(rng, U, V, 2), random_matrix(rng, U, V, 2)
    quantities = [
        dot(random_vector(rng, V, 2), random_vector(rng, V, 2)),
        dot(first, second) + trace(first.T @ second),
        entrywise(relu, first).T[3, 2] + random_vector(rng, V, 2)[1],
        norm(first, "op") + norm(second, "fro") + norm(random_vector(rng, V, 2), 3),
        dot(matrix(M, lambda i, k: i - k * v[k]) @ vector(V, lambda k: k), u),
    ]
    for t in map(unfold, map(lower, quantities)):
        expected = float(in_floats(t, as_batch(model))[0])
        for form in (t, normal(t)):
            assert [float(end) for end in numbers.ends(evaluate(form, model))] == pytest.approx(
                [expected] * 2
            )


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (dot(u, A @ v), dot(A, outer(u, v))),
        ((A - B).T[2, 1], A[1, 2] - B[1][2]),
        (trace(A @ Q @ B.T), trace(B.T @ A @ Q)),
        (vector(V, lambda k: k * v[k])[2], 2 * v[2]),
        (A @ (v + w) - A @ w + U.zero, A @ identity(V) @ v),
    ],
)
def test_linear_algebra_needs_no_law(left, right):
    assert normal(unfold(lower(left))) == normal(unfold(lower(right)))


@pytest.mark.parametrize(
    "slip",
    [
        lambda: norm(A),
        lambda: norm(v, "op"),
        lambda: norm(v, Rational(1, 2)),
        lambda: Ball(M, 1),
        lambda: A @ u,
        lambda: v[0],
        lambda: trace(A),
        lambda: covering_number(V, euclidean, epsilon),
        lambda: packing_number(Reals, lambda a, c: abs(a - c), epsilon),
    ],
)
def test_a_slip_is_refused(slip):
    with pytest.raises(IllFormed):
        slip()


@pytest.mark.parametrize("term", [v[j], v[4], norm(v, p), covering_number(X, cost, log(epsilon))])
def test_a_term_may_be_undefined(term):
    with pytest.raises(Refused):
        enter(Lemma(claim=term <= 1).sequent, Elementary())


def scope_of(*terms):
    return enter(Lemma(claim=sum(terms) >= 0).sequent, Elementary())


def is_finite(count, *mentioned):
    """Whether a count is defined in a statement that has only these others."""
    both = Lemma(claim=count >= sum(mentioned)).sequent.unfolded.claim
    try:
        scope_of(*mentioned).admit(both)
    except Refused:
        return False
    return True


def test_a_count_is_finite_only_where_it_is_mentioned_or_at_a_larger_radius():
    stated = covering_number(X, cost, epsilon)
    assert is_finite(covering_number(X, cost, 2 * epsilon), stated)
    assert not is_finite(covering_number(X, cost, epsilon / 2), stated)
    assert not is_finite(packing_number(X, cost, epsilon), stated)
    assert not is_finite(covering_number(X, lambda a, c: 2 * cost(a, c), epsilon), stated)


def test_a_count_is_finite_by_its_shape_only_for_bounded_differences():
    beside = epsilon + norm(v)
    assert is_finite(packing_number(Ball(V, 1), lambda a, c: norm(a - c, 1), epsilon), beside)
    assert not is_finite(packing_number(Ball(V, 1), lambda a, c: norm(a + c), epsilon), beside)
    assert not is_finite(covering_number(V, lambda a, c: norm(2 * a - 2 * c), epsilon), beside)
    assert not is_finite(covering_number(Ball(V, 2), euclidean, epsilon, centres=Ball(V, 1)), beside)
    assert not is_finite(covering_number(Interval(0, 1), lambda a, c: abs(a - c) + 1, epsilon), beside)
    assert not is_finite(covering_number(indices(2), lambda a, c: a + c, epsilon), beside)


def test_a_theorem_on_a_count_applies_only_where_that_is_finite():
    sequent = Lemma(claim=covering_number(X, cost, epsilon) >= 1).sequent
    theorem, values = cite(sequent, enter(sequent, Elementary())), [(x, x) for x in sequent.variables]
    assert instantiate(scope_of(covering_number(X, cost, epsilon)), theorem, values)
    with pytest.raises(Refused):
        instantiate(scope_of(covering_number(X, cost, 2 * epsilon)), theorem, values)


def test_counts_on_a_small_set():
    def counts(radius):
        found = (
            count(indices(5), lambda a, c: abs(a - c), radius) for count in (covering_number, packing_number)
        )
        return [evaluate(lower(t), Model({})) for t in found]

    assert [counts(1), counts(2), counts(4)] == [[2, 3], [1, 2], [1, 1]]


W = Vectors("W", d)
x, y, layers = Point("x", W), Point("y", W), Map("W_k", indices(L), Ball(Matrices(W, W), 2, norm="op"))
deep = iterate(x, lambda k, h: entrywise(relu, layers(k) @ h), L)


@pytest.mark.parametrize(
    "claim",
    [
        norm(entrywise(relu, A @ v + u) - entrywise(relu, A @ w + u)) <= norm(A, "fro") * norm(v - w),
        abs(dot(x, y)) <= sqrt(d) * norm(x) * norm(y, oo),
        norm(deep) <= 2**L * norm(x),
        packing_number(Subset("K", Ball(W, 1)), euclidean, epsilon) <= (1 + 2 / epsilon) ** d,
    ],
)
def test_a_chain_proves(claim):
    assert attempt(Lemma(claim=claim, proof=auto)).status == "proved"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        ([], covering_number(Ball(W, 1), euclidean, Rational(1, 2)) <= (10 * d) ** 10),
        ([], norm(x, 1) <= 1000 * norm(x)),
        (
            [forall(X, lambda a: Eq(cost(a, a), 0))],
            packing_number(X, cost, 2 * epsilon) <= covering_number(X, cost, epsilon),
        ),
    ],
)
def test_no_chain_proves(given, claim):
    assert attempt(Lemma(given=given, claim=claim, proof=by())).status == "gap"
