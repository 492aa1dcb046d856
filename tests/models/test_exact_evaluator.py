"""The exact evaluator is certain only where it may be."""

from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from random_terms import UNIT, D, F, V, X, m, phi, u

from radproof.models import numbers as n
from radproof.models.batched import estimate, evaluate as in_floats
from radproof.models.batched.converting import as_batch
from radproof.models.exact import binders, evaluate, holds
from radproof.models.model import Law, Model, Table
from radproof.terms import Term, binder, build as b, var

NOTHING = Model({})
THIRD = Fraction(1, 3)


def over(op, domain, body):
    return binder(op, "t", domain, body)


def on_points(weights, rows, size=1):
    names = [f"x{k}" for k in range(len(weights))]
    tables = [Table(zip(names, map(fmpq, row), strict=True), complete=True) for row in rows]
    law = Law(list(zip(names, weights, strict=True)))
    return Model({X: names, D: law, F: tables, u: tables[0], m: fmpq(size)})


def average(sample, f):
    return over("mean", b.uniform(b.indices(m)), lambda i: b.app(f, b.app(sample, i)))


def rademacher(sample, law=b.SIGN):
    def correlation(r, f):
        return over("mean", b.uniform(b.indices(m)), lambda i: b.mul(b.app(r, i), b.app(f, b.app(sample, i))))

    return over("mean", b.draws(law, m), lambda r: over("sup", F, lambda f: correlation(r, f)))


def test_an_irrational_tie_is_neither_true_nor_false():
    product, root = b.mul(b.sqrt(2), b.sqrt(3)), b.sqrt(6)
    assert [holds(relation(product, root), NOTHING) for relation in (b.le, b.lt, b.eq)] == [None] * 3
    assert n.ends(evaluate(b.indicator(b.le(product, root)), NOTHING)) == (0, 1)
    assert holds(b.lt(product, b.add(root, Fraction(1, 10**30))), NOTHING) is True


def test_rational_values_stay_exact():
    assert evaluate(b.add(b.sqrt(Fraction(9, 4)), b.log(1), b.exp(0)), NOTHING) == fmpq(5, 2)


@pytest.mark.parametrize(
    "term",
    [
        b.power(0, -1),
        b.log(0),
        b.sqrt(-1),
        over("sup", b.REALS, lambda t: t),
        over("sup", b.interval(1, 0), lambda t: t),
        over("sup", UNIT, lambda t: b.power(b.sub(t, THIRD), -1)),
    ],
)
def test_undefined_terms_are_reported(term):
    with pytest.raises(n.Undefined):
        evaluate(term, NOTHING)


def test_only_what_is_needed_must_be_defined():
    assert evaluate(b.ite(b.TRUE, 1, b.log(0)), NOTHING) == 1
    assert holds(b.implies(b.FALSE, b.le(b.log(0), 1)), NOTHING) is True
    model = on_points([fmpq(1), fmpq(0)], [(1, 0)])
    assert evaluate(over("mean", D, lambda x: b.power(b.app(u, x), -1)), model) == 1
    assert evaluate(over("inf", D, lambda x: b.app(u, x)), model) == 0


def test_open_ends_are_approached_and_not_reached():
    inside = b.interval(0, 1, lo_open=True, hi_open=True)
    assert evaluate(over("sup", inside, lambda t: t), NOTHING) == 1
    assert holds(over("forall", inside, lambda t: b.lt(t, 1)), NOTHING) is True
    assert holds(over("exists", inside, lambda t: b.le(1, t)), NOTHING) is False
    assert holds(over("forall", UNIT, lambda t: b.lt(t, 1)), NOTHING) is False


def test_a_single_point_of_an_interval_is_not_missed():
    assert evaluate(over("sup", b.REALS, lambda t: b.indicator(b.eq(b.mul(7, t), 3))), NOTHING) == 1


def test_a_curved_supremum_is_only_enclosed():
    top = over("sup", UNIT, lambda t: b.mul(t, b.sub(Fraction(2, 3), t)))
    lo, hi = n.ends(evaluate(top, NOTHING))
    assert lo <= fmpq(1, 9) < hi
    assert holds(b.le(Fraction(1, 9), top), NOTHING) is not False


def test_integrals():
    assert evaluate(over("mean", b.uniform(UNIT), lambda t: b.absolute(b.sub(t, THIRD))), NOTHING) == fmpq(
        5, 18
    )
    lo, hi = n.ends(evaluate(over("mean", b.uniform(UNIT), b.sqrt), NOTHING))
    assert lo < fmpq(2, 3) < hi < lo + fmpq(1, 100)


def test_candidates_bound_a_supremum_from_one_side():
    model, ball = Model({V: 3}), Term("ball", (V, b.ONE), 2)
    longest = over("sup", ball, lambda w: b.norm(w, 1))
    assert holds(b.le(longest, 1), model) is False
    assert holds(b.le(Fraction(17, 10), longest), model) is None
    assert holds(over("forall", ball, lambda w: b.le(b.norm(w, 1), Fraction(3, 2))), model) is None


def test_an_infinite_cardinality_makes_no_instance():
    assert holds(b.le(b.card(UNIT), 1), NOTHING) is None


def test_a_table_is_a_total_function():
    rows = [(fmpq(0), fmpq(1)), (fmpq(2), fmpq(0))]
    model = Model({phi: Table.declared(phi.domain, rows)})
    assert evaluate(b.app(phi, b.num(1)), model) == fmpq(1, 2)
    assert [holds(Term("lipschitz", (phi, b.num(x))), model) for x in (Fraction(1, 2), THIRD)] == [
        True,
        False,
    ]

    def above(edge):
        return over("forall", b.REALS, lambda t: b.le(b.indicator(b.le(t, edge)), b.app(phi, t)))

    assert [holds(above(edge), model) for edge in (0, Fraction(1, 100))] == [True, False]


def test_an_argument_outside_the_domain_is_undefined():
    g = var("g", b.maps(UNIT, UNIT))
    with pytest.raises(n.Undefined, match="outside"):
        evaluate(b.app(g, b.num(2)), Model({g: Table.declared(g.domain, [(fmpq(0), fmpq(0))])}))


@pytest.mark.parametrize("rows", [np.eye(5, dtype=int).tolist(), np.tri(5, dtype=int).tolist()])
def test_symmetry_changes_no_value(rows, monkeypatch):
    model = on_points([fmpq(1, 5)] * 5, rows, size=7)
    term = over("mean", b.draws(D, m), lambda sample: over("inf", F, lambda f: average(sample, f)))
    value = evaluate(term, model)
    monkeypatch.setattr(binders, "_FEW", 10**9)
    assert evaluate(term, model) == value
    batch = as_batch(model)
    batch.symmetric = rows[1][0] == 0
    assert in_floats(term, batch)[0] == pytest.approx(float(value))


def test_symmetry_reaches_thirty_points():
    model = on_points([fmpq(1, 30)] * 30, np.eye(30, dtype=int).tolist(), size=12)

    def all_differ(sample):
        return b.indicator(b.le(over("sup", F, lambda f: average(sample, f)), Fraction(1, 12)))

    assert evaluate(over("mean", b.draws(D, m), all_differ), model) == np.prod(
        [fmpq(30 - k, 30) for k in range(12)]
    )


def test_the_transform_over_signs_agrees_with_the_plain_sum():
    model = on_points([fmpq(1, 3), fmpq(2, 3)], [(1, 0), (0, 1), (1, 1)], size=24)
    term = over("mean", b.draws(D, m), lambda sample: b.power(rademacher(sample), 2))
    assert in_floats(term, as_batch(model))[0] == pytest.approx(float(evaluate(term, model)), rel=1e-10)


def test_gaussians_are_simulated_in_floats_and_integrated_exactly():
    model = on_points([fmpq(1)], [(0,), (1,)], size=4)
    term = over("mean", b.draws(D, m), lambda sample: rademacher(sample, b.GAUSSIAN))
    value, error = estimate(term, as_batch(model))
    assert 0 < error[0] < 0.01 and abs(value[0] - 1 / np.sqrt(8 * np.pi)) < 4 * error[0]
    assert float(evaluate(term, model).lo) == pytest.approx(1 / np.sqrt(8 * np.pi), abs=1e-15)


def test_a_large_model_is_simulated_or_given_up():
    model = on_points([fmpq(1, 10)] * 10, [(1, *[0] * 9)], size=1000)
    term = over("mean", b.draws(D, m), lambda sample: b.power(b.sub(average(sample, u), Fraction(1, 10)), 2))
    value, error = estimate(term, as_batch(model))
    assert abs(value[0] - 0.09 / 1000) < 4 * error[0] < 1e-5
    assert evaluate(term, model) is None


@pytest.mark.parametrize(("offset", "squares"), [(2, fmpq(1, 4)), (1, fmpq(1, 8))])
def test_only_disjoint_parts_of_a_sample_are_independent(offset, squares):
    def part(sample, start):
        return over("mean", b.uniform(b.indices(2)), lambda i: b.app(u, b.app(sample, b.add(start, i))))

    term = over("mean", b.draws(D, 4), lambda s: b.power(b.sub(part(s, 0), part(s, offset)), 2))
    assert evaluate(term, on_points([fmpq(1, 2)] * 2, [(0, 1)])) == squares


def test_a_long_split_sample_is_summed_by_counts():
    def part(sample, start):
        return over("mean", b.uniform(b.indices(m)), lambda i: b.app(u, b.app(sample, b.add(start, i))))

    term = over("mean", b.draws(D, b.mul(2, m)), lambda s: b.power(b.sub(part(s, 0), part(s, m)), 2))
    assert evaluate(term, on_points([fmpq(1, 2)] * 2, [(0, 1)], size=50)) == fmpq(1, 100)
