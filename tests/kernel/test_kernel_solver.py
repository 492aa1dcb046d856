"""What the solver is told holds at every point, and its answers do not depend on the machine's load."""

import random
import time
from fractions import Fraction

import pytest
import z3
from kernel_support import VECTOR, k, n, reciprocal, scope_with, z
from kernel_terms import c, e, m, r, t, u

from radproof.algebra import exact, smt
from radproof.certificates.replay import Ref, Transcript, replay
from radproof.kernel import Refused, solver
from radproof.kernel.scope import algebra
from radproof.kernel.solver import excludes
from radproof.terms import Sequent, build as b

STEPS = 100_000
VALUES = {c: ("-2", "-1/2", "0", "0", "1"), t: ("0", "0", "1/4", "3"), e: ("1/2", "1"), n: ("1", "2")}
ROOT = b.sqrt(b.add(b.power(c, -2), 1))

FOLLOWS = {
    "a maximum": b.le(c, b.maximum(c, t, e)),
    "a product with a maximum": b.le(b.mul(t, c), b.mul(t, b.absolute(c))),
    "a positive denominator": b.implies(b.le(c, e), b.le(b.div(c, e), 1)),
    "a root": b.implies(b.le(t, 4), b.le(b.sqrt(t), 2)),
    "a cube root": b.implies(b.le(t, 8), b.le(b.power(t, Fraction(2, 3)), 4)),
    "whole numbers": b.implies(b.lt(m, n), b.le(b.add(m, 1), n)),
    "a floor": b.implies(b.lt(c, 3), b.le(b.floor(c), 2)),
    "a norm": b.implies(b.le(b.dot(VECTOR, VECTOR), 4), b.le(b.norm(VECTOR), 2)),
}
DOES_NOT = {
    "a denominator of either sign": b.implies(b.lt(c, 0), b.le(reciprocal(c), -1)),
    "a root of a square": b.eq(b.sqrt(b.power(c, 2)), c),
    "a fraction": b.implies(b.lt(t, n), b.le(b.add(t, 1), n)),
    "a quotient of whole numbers": b.implies(b.lt(b.div(m, n), 1), b.le(b.div(m, n), 0)),
    "a sign": b.le(0, b.app(r, k)),
    "a guarded root": b.conjunction(b.le(0, c), b.eq(b.power(b.sqrt(c), 2), c)),
    "a guarded quotient": b.conjunction(b.lt(0, t), b.le(0, reciprocal(t))),
}


@pytest.mark.parametrize("name", FOLLOWS)
def test_what_an_operation_says_is_known(name):
    assert algebra(scope_with(), FOLLOWS[name], []).claim == FOLLOWS[name]


@pytest.mark.parametrize("name", DOES_NOT)
def test_no_more_is(name):
    with pytest.raises(Refused, match="does not follow"):
        algebra(scope_with(), DOES_NOT[name], [])


def test_two_claims_that_are_each_other_s_normal_form_are_encoded(monkeypatch):
    first, second = (b.eq(VECTOR, b.scale(way, VECTOR)) for way in (2, 3))
    monkeypatch.setattr(solver, "normal", {first: second, second: first}.get)
    encoding = solver.Encoding()
    name = encoding.claim(first)
    assert encoding.reach([name]) == [f"{name}_", encoding.claim(second), name]


def where_nonzero(x, *claims):
    return b.implies(b.negation(b.eq(x, 0)), b.conjunction(*claims))


def squared(x):
    return b.le(0, b.mul(b.absolute(x), b.maximum(b.absolute(x), t)))


HIDDEN_POLES = {
    "under a root": (b.le(b.add(b.power(c, 2), b.mul(b.app(u, z), b.power(ROOT, -2))), 0),),
    "under an absolute value": tuple(squared(b.add(reciprocal(c), b.mul(way, c))) for way in (1, -1)),
}


@pytest.mark.parametrize("name", HIDDEN_POLES)
def test_a_division_under_a_guard_does_not_exclude_zero(name):
    point = [b.eq(c, 0), b.eq(t, 0), b.eq(e, 1), b.eq(b.app(u, z), Fraction(-1, 2))]
    guarded = scope_with().admit(where_nonzero(c, *HIDDEN_POLES[name]))
    assert not excludes([*point, guarded], STEPS)


def random_number(rng, depth):
    if not depth:
        return rng.choice([*VALUES, c, c, reciprocal(c), reciprocal(t), b.ONE, b.num(-2)])
    x, y = random_number(rng, depth - 1), random_number(rng, rng.randrange(depth))
    exponent = Fraction(rng.choice(["-2", "-1", "-1/2", "1/3", "1/2", "2/3", "2", "9"]))
    joins = [join(x, y) for join in (b.add, b.sub, b.mul, b.mul, b.div, b.maximum, b.minimum)]
    return rng.choice([*joins, b.power(x, exponent), b.absolute(x), b.floor(x), b.ite(b.le(x, y), y, e)])


def test_claims_that_hold_at_a_point_are_never_excluded():
    """One that is undefined there stands under a guard that fails."""
    rng, defined = random.Random(0), 0
    for _ in range(150):
        point = {x: Fraction(rng.choice(values)) for x, values in VALUES.items()}
        claims = [b.eq(x, value) for x, value in point.items()]
        for _ in range(3):
            claim = rng.choice([b.le, b.lt, b.eq])(random_number(rng, 3), random_number(rng, 1))
            try:
                claims.append(claim if exact.decide(claim, point) else b.negation(claim))
                defined += 1
            except ArithmeticError:
                claims.append(b.implies(b.lt(e, 0), claim))
        assert not excludes(claims, STEPS), claims
    assert 100 < defined < 400


@pytest.fixture
def limits(monkeypatch):
    """The milliseconds that z3 is given, each time that it is asked."""
    asked, real = [], z3.Solver.set
    monkeypatch.setattr(
        z3.Solver, "set", lambda *args, **keys: (asked.append(keys["timeout"]), real(*args, **keys))
    )
    return asked


def test_time_that_others_took_does_not_count(monkeypatch, limits):
    real = z3.Z3_solver_check_assumptions

    def starved(*args):
        if len(limits) > 2:
            return real(*args)
        time.sleep(limits[-1] / 1000)
        return z3.Z3_L_UNDEF

    monkeypatch.setattr(z3, "Z3_solver_check_assumptions", starved)
    with smt.patience(0.05):
        assert excludes([b.lt(c, 0), b.lt(0, c)], STEPS)
    assert limits == [50, 100, 200]


@pytest.mark.parametrize("busy", [0, 0.01], ids=["out of steps", "out of time"])
def test_no_answer_is_not_believed(monkeypatch, limits, busy):
    def unknown(*_):
        until = time.thread_time() + busy
        while time.thread_time() < until:
            pass
        return z3.Z3_L_UNDEF

    monkeypatch.setattr(z3, "Z3_solver_check_assumptions", unknown)
    with smt.patience(busy or 10):
        assert not excludes([b.lt(c, 0), b.lt(0, c)], STEPS)
    assert len(limits) == 2  # once for each of the two procedures


def test_a_replay_has_more_time_than_the_search(limits):
    claim = b.le(c, b.absolute(c))
    algebra(scope_with(), claim, [])
    searched, transcript = limits[-1], Transcript((("statement",), ("algebra", Ref(0), claim, ())), (), (), 1)
    replay(Sequent((), claim), transcript, lambda _: None)
    assert limits[-1] >= 10 * searched
