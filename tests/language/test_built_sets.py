"""`image`, `subclass` and `minimisers` build sets of vectors and of numbers, as they do classes."""

import pytest
from sympy import Interval, Rational

from radproof import (
    Ball,
    Lemma,
    Point,
    Subset,
    Vectors,
    by,
    card,
    check,
    dot,
    exists,
    forall,
    image,
    minimisers,
    norm,
    subclass,
    sup,
)

V = Vectors("V")
u, T = Point("u", V), Subset("T", V)
doubled = image(T, lambda t: 2 * t)
lowest = minimisers(Ball(V, 1), lambda w: dot(w, u))


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (sup(doubled, lambda v: norm(v)) <= 2 * sup(T, lambda v: norm(v)), "proved"),
        (sup(doubled, lambda v: norm(v)) <= sup(T, lambda v: norm(v)), "refuted"),
        (card(image(T, lambda t: 0 * t)) >= 2, "refuted"),
        (forall(lowest, lambda w: dot(w, u) <= 0), "proved"),
        (forall(lowest, lambda w: dot(w, u) <= -1), "refuted"),
        (exists(minimisers(Interval.open(0, 1), lambda t: t), lambda t: t <= 1), "refuted"),
        (sup(subclass(Interval(0, 1), lambda t: t > 2), lambda t: t) <= 1, "error"),
    ],
)
def test_their_verdicts(claim, status):
    assert check(Lemma(claim=claim, proof=by())).status == status


def test_a_false_claim_with_no_variable_says_so():
    verdict = check(Lemma(claim=sup(Interval(0, 1), lambda t: t) <= Rational(1, 2)))
    assert "fails at every value" in str(verdict)
