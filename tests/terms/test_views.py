"""The typed views recognise what they should, and nothing else."""

from fractions import Fraction

import pytest

from radproof.terms import (
    Probability,
    ProbabilityBound,
    Relation,
    Sequent,
    Sum,
    binder,
    build as b,
    conjuncts,
    var,
)

X, m, delta = var("X", b.SPACES), var("m", b.interval(1, b.INFINITY, whole=True)), var("delta", b.POSITIVE)
D, g = var("D", b.laws(X)), var("g", b.maps(X, b.REALS))


def chance(event, law=None):
    """Of the event at the first point of a sample, or at a draw from the law."""
    if law:
        return binder("mean", "x", law, lambda x: b.indicator(event(x)))
    return binder("mean", "S", b.draws(D, m), lambda s: b.indicator(event(b.app(s, b.ONE))))


def large(x):
    return b.le(1, b.app(g, x))


@pytest.mark.parametrize(
    ("claim", "likely", "strict", "level"),
    [
        (b.le(chance(large), delta), False, False, delta),
        (b.ge(chance(large), b.sub(1, delta)), True, False, delta),
        (b.gt(chance(large), Fraction(19, 20)), True, True, b.num(Fraction(1, 20))),
        (b.ge(b.notation("p", "p", chance(large)), b.sub(1, b.mul(2, delta))), True, False, b.mul(2, delta)),
    ],
)
def test_a_bound_on_a_probability_has_a_level(claim, likely, strict, level):
    found = ProbabilityBound.of(claim)
    assert (found.probability.term, found.likely, found.strict, found.level) == (
        chance(large),
        likely,
        strict,
        level,
    )


def test_a_probability_is_over_samples_unless_any_law_will_do():
    assert Probability.of(chance(large)).complement == chance(lambda x: b.negation(large(x)))
    assert Probability.of(chance(large, D)) is None
    assert Probability.of(chance(large, D), any_law=True).laws == (D,)
    assert Probability.of(chance(lambda i: b.le(i, 1), b.uniform(b.indices(m))), any_law=True) is None
    assert ProbabilityBound.of(b.eq(chance(large), delta)) is None


def test_a_sum_or_an_integral_has_a_size():
    total, integral, other = (
        Sum.of(binder("mean", "t", b.uniform(members), lambda t: t))
        for members in (b.indices(m), b.interval(1, delta), b.PLUS_MINUS)
    )
    assert (total.size, total.is_integral) == (m, False)
    assert (integral.size, integral.is_integral) == (b.sub(delta, 1), True)
    assert other is None


def test_a_relation_compares_numbers():
    assert Relation.of(b.gt(m, delta)) == ("lt", delta, m)
    assert Relation.of(b.eq(var("x", X), var("y", X))) is None


def test_conjuncts_are_flat_and_say_something():
    first, second = b.le(1, m), b.lt(0, delta)
    nested = b.conjunction(first, second).with_args((b.TRUE, b.conjunction(first, second)))
    assert conjuncts(nested, first) == [first, second, first]


def test_a_count_over_a_continuum_is_not_taken_to_be_finite():
    assert Sequent((b.le(b.card(X), m),), b.le(b.card(b.interval(0, 1)), b.card(X))).counts == (b.card(X),)


def test_a_kind_tells_variables_apart():
    assert var("x", X, "meta") != var("x", X)
    assert (var("x", X, "meta").kind, m.kind, b.ONE.kind) == ("meta", "named", None)
