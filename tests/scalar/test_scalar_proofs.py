import subprocess
import sys
from fractions import Fraction

import pytest
from scalar_support import n, statements, u, x, y, z

from radproof.algebra import exact
from radproof.scalar import Effort, plausible, prove, refute
from radproof.scalar.parts import with_declarations
from radproof.terms import Term, binder, build as b, var

# The benchmark has these too. Each takes a second or more.
SLOW = {"hard_entropy_below_sqrt", "hard_elimination_time"}
CLAIMS = {name: case for name, case in statements("scalar_claims").items() if name not in SLOW}
MORE = ["kl_nonnegative", "three_term_entropy", "squares_below_powers", "stirling_lower", "doubling_trick"]
CLAIMS |= {
    name: statements("more_scalar_claims")[name] for name in [*MORE, "compound_from_above", "exp3_tuned"]
}
average = binder("mean", "t", b.uniform(b.interval(0, 1)), lambda t: b.mul(t, x))
always = binder("forall", "t", b.REALS, lambda t: b.le(t, x))


@pytest.mark.parametrize("large", [2**31 + 5, 10**10, 10**40])
def test_a_polynomial_with_large_roots_is_factored(large):
    product = b.add(b.mul(y, y), b.mul(3 * large, y), 2 * large**2)
    square = b.mul(2, b.log(b.add(y, large)))
    assert prove([], b.le(square, b.log(product))) and not prove(
        [], b.le(b.log(product), square), Effort.QUICK
    )


@pytest.mark.parametrize("name", CLAIMS)
def test_a_case_gets_its_verdict(name):
    sequent = CLAIMS[name].sequent.unfolded
    if CLAIMS[name].expect == "proved":
        assert prove(sequent.given, sequent.claim)
    else:
        point = refute(sequent.given, sequent.claim)
        assert exact.decide(b.conjunction(*sequent.given, *with_declarations(point)[1]), point)
        assert not exact.decide(sequent.claim, point)


@pytest.mark.parametrize(
    ("given", "goal"),
    [
        ([b.le(average, x), b.le(x, z)], b.le(b.div(average, y), b.div(z, y))),
        ([always, b.implies(always, b.lt(0, x))], b.le(0, x)),
        ([b.disjunction(b.eq(x, 1), b.eq(x, -1))], b.eq(b.mul(x, x, z), z)),
        ([b.le(b.maximum(x, z), y)], b.le(b.add(x, z), b.mul(2, y))),
        ([b.lt(1, n), b.lt(n, 2)], b.FALSE),
        ([b.lt(0, b.log(u)), b.lt(0, u)], b.le(average, 0)),
        ([b.lt(0, n)], b.le(b.sqrt(n), n)),
        ([], b.le(var("i", b.indices(n)), n)),
        ([], b.le(b.absolute(var("s", b.SIGN)), 1)),
        ([], b.le(b.indicator(always), 1)),
        ([], b.implies(b.negation(b.eq(x, 0)), b.eq(b.div(x, x), 1))),
        ([], b.le(0, b.ite(b.lt(0, x), b.sqrt(x), 0))),
        ([], b.lt(b.sub(x, 1), Term("floor", (x,)))),
    ],
    ids=repr,
)
def test_logic_domains_and_opaque_terms_need_little_effort(given, goal):
    assert plausible(given, goal)
    assert prove(given, goal, Effort.QUICK)


def test_more_effort_proves_more():
    tangent, chord = b.le(b.log(y), b.sub(y, 1)), b.le(b.power(b.add(1, y), u), b.add(1, b.mul(u, y)))
    assert [prove([], tangent, effort) for effort in Effort] == [False, True, True]
    assert prove([], chord) and not prove([], chord, Effort.QUICK)


def test_an_opaque_term_is_not_looked_into():
    assert not prove([b.eq(x, 0)], b.eq(average, 0))
    assert refute([], b.le(average, 0)) is None


def test_a_clear_failure_is_implausible():
    assert not plausible([b.le(x, z)], b.le(b.mul(x, x), b.mul(z, z)))
    assert not plausible([], b.le(0, b.mul(-1, b.power(b.log(x), 2))))


def test_counterexamples_are_round_and_reach_beyond_floats():
    assert refute([], b.le(b.sqrt(y), y)) == {y: pytest.approx(0.5)}
    assert refute([], b.le(b.log(b.div(1, y)), 1000))[y] * 10**434 < 1
    near = b.num(Fraction("3.82842712474619"))
    assert refute([b.le(1, x)], b.le(b.add(1, b.mul(2, b.sqrt(2))), b.mul(near, x))) == {x: 1}


def test_a_point_where_a_term_is_undefined_refutes_nothing():
    assert refute([], b.le(0, b.sqrt(x))) is None


def test_an_oversized_claim_is_left_undecided():
    many = b.add(*(var(f"x{k}", b.REALS) for k in range(12)))
    assert not prove([], b.le(0, b.add(b.power(many, 63), 1)))
    assert not prove([], b.le(b.power(10**3000, 50), x))


def test_constants_are_compared_at_any_size():
    assert prove([], b.le(b.power(2, 10**6), b.power(3, 10**6)))
    assert prove([], b.lt(b.log(b.add(1, b.exp(-100))), b.exp(-100)))
    assert not prove([], b.le(b.log(b.add(1, b.exp(-100))), 0))


def test_an_easy_sign_does_not_load_z3():
    code = """
import sys
from fractions import Fraction
from radproof.scalar import prove
from radproof.terms import build as b, var
d = var("d", b.interval(0, 1, lo_open=True))
print(prove([], b.lt(0, b.sqrt(b.log(b.div(2, d))))), "z3" in sys.modules)
"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "True False\n"
    )
