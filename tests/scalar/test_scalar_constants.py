from fractions import Fraction

import pytest
from flint import arb
from scalar_support import terms
from sympy import Min, Rational, Symbol, exp, expand, log, sqrt, symbols

from radproof.algebra import exact
from radproof.language.lowering import lower
from radproof.printing import text
from radproof.scalar import invert, prove, sharpest, tidy
from radproof.terms import build as b, substitute

m = Symbol("m", integer=True, positive=True)
delta, B, L, v, eps = symbols("delta B L v eps", positive=True)
lo, hi, R = symbols("a b R", real=True)
C = Symbol("C", nonnegative=True)
GIVEN = [delta <= 1, lo < hi]
t, span = log(1 / delta), hi - lo


def w(k):
    return sqrt(log(k / delta) / (2 * m))


def same(found, expected):
    return found is not None and prove(terms(*GIVEN), b.eq(found, lower(expected)))


@pytest.mark.parametrize(
    ("given", "claim", "allowed", "expected"),
    [
        ([], w(1) + 2 * w(2) <= C * w(2), [], 3),
        ([], expand((1 + 2 * sqrt(2) - C) * w(2)) <= 0, [], 1 + 2 * sqrt(2)),
        ([], B * w(1) + 2 * L * span * w(2) <= C * w(2), [B, L, lo, hi], B + 2 * L * span),
        ([delta <= Rational(1, 4)], w(2) <= C * w(1), [], sqrt(6) / 2),
        (
            [],
            t * B / (3 * m) + sqrt((t * B / (3 * m)) ** 2 + 2 * v * t / m)
            <= sqrt(2 * v * t / m) + C * B * t / m,
            [],
            Rational(2, 3),
        ),
        ([], sum(k * w(k) for k in range(1, 21)) <= C * w(20), [], 210),
        ([], w(3) + w(2) <= 2 * w(C), [], sqrt(6)),
        ([], exp(-2 * m * eps**2) + exp(-m * eps**2 / 2) <= 2 * exp(-C * m * eps**2), [], Rational(1, 2)),
        ([], 2 * R + w(1) <= C * R + w(2), [], 2),
        ([], log(m) <= C * sqrt(m), [], log(7) / sqrt(7)),
        ([m >= C * log(2 / delta) / eps**2], 2 * w(2) <= eps, [], 2),
    ],
    ids=str,
)
def test_the_sharpest_constant_is_exact(given, claim, allowed, expected):
    assert same(sharpest(terms(*GIVEN, *given), lower(claim), lower(C), terms(*allowed)), expected)


def test_each_allowed_variable_gets_its_own_constant():
    found = sharpest([], lower(B / m + L * log(m) / sqrt(m) + v * exp(-m) <= C), lower(C), terms(B, L, v))
    assert same(found, B + Rational(7355, 10000) * L + v * exp(-1))


@pytest.mark.parametrize(
    ("claim", "allowed"),
    [(w(2) <= C * w(1), []), (1 / sqrt(m) <= C / m, []), (L * span <= C, [lo, hi])],
    ids=str,
)
def test_no_constant_is_given_where_none_exists(claim, allowed):
    assert sharpest(terms(*GIVEN), lower(claim), lower(C), terms(*allowed)) is None


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (2 * exp(-2 * m * eps**2 / span**2), span * w(2)),
        (exp(-m * eps**2 / (2 * v + 2 * B * eps)), (B * t + sqrt(B**2 * t**2 + 2 * m * v * t)) / m),
        (v / (m * eps**2), sqrt(v / (m * delta))),
        (Min(1, 3 * exp(-eps / B)), B * log(3 / delta)),
    ],
    ids=str,
)
def test_a_tail_is_inverted_exactly(tail, expected):
    assert same(invert(terms(*GIVEN), *terms(tail, eps, delta)), expected)


def test_a_sum_of_tails_shares_its_level():
    tail = lower(exp(-m * eps**2) + exp(-m * eps))
    found = invert(terms(*GIVEN), tail, *terms(eps, delta))
    assert prove(terms(*GIVEN), b.le(substitute(tail, {lower(eps): found}), lower(delta)))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (w(2) + 2 * sqrt(log(2 / delta) / m), "(1 + 2√2)√(ln(2/δ)/2m)"),
        (expand(3 * span * w(2)), "3(b − a)√(ln(2/δ)/2m)"),
        (log(2) + log(m) - log(delta), "ln(2m/δ)"),
        (expand(span * B) / span, "B"),
    ],
)
def test_a_term_is_written_as_a_person_would(written, expected):
    found = tidy(lower(written), terms(*GIVEN))
    assert text(found) == expected and same(found, written)


def test_exact_values_stay_rational_while_they_can():
    assert exact.apply("pow", [Fraction(9, 4), Fraction(-3, 2)]) == Fraction(8, 27)
    assert exact.apply("pow", [Fraction(-2), Fraction(3)]) == -8
    assert isinstance(exact.apply("pow", [Fraction(2), Fraction(1, 2)]), arb)


@pytest.mark.parametrize(
    ("op", "args"), [("log", [0]), ("pow", [0, -1]), ("pow", [-1, "1/2"]), ("factorial", ["1/2"])]
)
def test_an_operation_outside_its_domain_is_undefined(op, args):
    with pytest.raises(exact.Undefined):
        exact.apply(op, [Fraction(arg) for arg in args])


def test_overlapping_balls_decide_nothing():
    for op in ("le", "lt", "eq"):
        with pytest.raises(exact.Undecided):
            exact.compare(op, arb(4).log(), 2 * arb(2).log())
    assert not exact.decide(b.le(b.log(b.add(1, b.exp(-300))), 0), {})
