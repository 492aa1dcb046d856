"""Nothing false is proved, even by a planner that does not look for counterexamples."""

import contextlib
import random
from fractions import Fraction

import pytest
import sympy
from scalar_support import (
    blind,
    mutants,
    n,
    random_point,
    random_term,
    statements,
    total_value,
    u,
    x,
    y,
    z,
)

from radproof.algebra import exact, lemmas, rules
from radproof.algebra.context import assuming
from radproof.algebra.ledger import Ledger
from radproof.algebra.polynomials import TooLarge
from radproof.algebra.rules import Problem
from radproof.scalar import Effort, plausible, prove, tidy
from radproof.scalar.numeric import BITS
from radproof.scalar.planner import Planner
from radproof.scalar.refuting import refute
from radproof.terms import Term, build as b, var

t = var("t", b.REALS)


def true_claim(rng, point, elsewhere, depth):
    """A comparison that holds at the point, often only just."""
    left, right = random_term(rng, depth), random_term(rng, rng.choice([0, depth]))
    gap = total_value(b.sub(right, left), point, elsewhere)
    if isinstance(gap, Fraction) and rng.random() < 0.4:
        return rng.choice([b.le, b.ge, b.eq])(b.add(left, gap), right)
    if exact.compare("eq", gap, Fraction(0)):
        return b.le(left, right)
    return rng.choice([b.le, b.lt])(*((left, right) if gap > 0 else (right, left)))


def scenes(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        point, elsewhere = random_point(rng), Fraction(rng.choice([-7, 0, 5]))
        with contextlib.suppress(exact.Undecided), exact.precision(BITS):
            given = [true_claim(rng, point, elsewhere, rng.randint(0, 2)) for _ in range(rng.randint(0, 4))]
            yield rng, point, elsewhere, given


def test_normal_forms_and_ranges_agree_with_values(seed=0, count=600):
    compared = 0
    for rng, point, elsewhere, given in scenes(seed, count):
        term = random_term(rng, 3)
        with contextlib.suppress(exact.Undecided, TooLarge):
            context = assuming(given)
            p = context.value(term)
            value = total_value(term, point, elsewhere)
            assert exact.ball(value).overlaps(exact.ball(total_value(context.term(p), point, elsewhere)))
            (lo, hi), span = exact.ends(value), context.range(p)
            assert span.lo < hi or (span.lo == hi and not span.lo_open), (given, term, point)
            assert lo < span.hi or (lo == span.hi and not span.hi_open), (given, term, point)
            compared += 1
    assert compared > count * 0.8


def test_a_tidied_term_keeps_its_value(seed=3, count=300):
    changed = 0
    for rng, point, _, _ in scenes(seed, count):
        term = random_term(rng, 3)
        try:
            value = exact.ball(exact.evaluate(term, point))
        except ArithmeticError:
            continue
        with contextlib.suppress(exact.Undecided):
            assert value.overlaps(exact.ball(exact.evaluate(short := tidy(term), point))), (term, point)
            changed += short != term
    assert changed > count / 10


def test_a_random_claim_that_fails_at_a_point_is_not_proved(seed=1, count=120):
    tried = 0
    with blind(fuel=30):
        for rng, point, elsewhere, given in scenes(seed, count):
            with contextlib.suppress(exact.Undecided):
                goal = b.negation(true_claim(rng, point, elsewhere, 2))
                assert not prove(given, goal), (given, goal, point)
                tried += 1
    assert tried > count * 0.8


def test_no_false_mutant_of_a_true_inequality_is_proved():
    cases = [*statements("scalar_claims").values(), *statements("fresh_scalar_claims").values()]
    true = [case.sequent.unfolded for case in cases if case.expect == "proved"]
    candidates = [mutant for sequent in true for mutant in mutants(sequent)]
    random.Random(0).shuffle(candidates)
    false = 0
    with blind(fuel=12):
        for given, claim in candidates:
            if not plausible(given, claim) and refute(given, claim) is not None:
                assert not prove(given, claim), (given, claim)
                if (false := false + 1) == 300:
                    break
    assert false == 300


@pytest.mark.parametrize(
    "goal",
    [
        b.eq(b.div(x, x), 1),
        b.le(0, b.sqrt(x)),
        b.eq(b.power(b.sqrt(x), 2), x),
        b.eq(b.sqrt(b.power(x, 2)), x),
        b.eq(b.exp(b.log(x)), x),
        b.eq(b.log(b.mul(x, z)), b.add(b.log(x), b.log(z))),
        b.le(b.log(u), 0),
        b.le(0, b.div(1, u)),
        b.lt(0, b.power(u, y)),
        b.le(1, Term("factorial", (y,))),
        b.le(1, Term("binomial", (n, b.num(3)))),
        b.le(b.sqrt(y), y),
        b.le(b.mul(x, b.sqrt(y)), b.mul(x, b.sqrt(b.add(y, 1)))),
        b.le(b.add(b.sqrt(b.add(y, 2)), b.sqrt(y)), b.mul(2, b.sqrt(b.add(y, 1)), u)),
        b.le(b.add(b.sqrt(b.add(y, 3)), b.sqrt(b.add(y, 1))), b.mul(2, b.sqrt(b.add(y, 1)))),
        b.le(b.log(b.div(1, y)), 1000),
    ],
    ids=repr,
)
def test_nothing_is_assumed_outside_a_domain(goal):
    with blind(fuel=200):
        assert not prove([], goal)


@pytest.mark.parametrize("order", range(len(lemmas.LOG_PADE)))
def test_each_approximant_of_log_keeps_to_its_side(order):
    s = sympy.Symbol("s", positive=True)
    top, bottom = (sum(c * s**k for k, c in enumerate(part)) for part in lemmas.LOG_PADE[order])
    slope = sympy.diff((s - 1) * top / bottom - sympy.log(s), s)
    assert sympy.factor(slope / ((-1) ** order * (s - 1) ** (order + 1))).is_positive


def test_every_lemma_holds_at_every_point_tried():
    centres = [Fraction(1), Fraction(1, 3), Fraction(5)]
    claims = [lemmas.log_bound(x, c, order) for c in centres for order in range(len(lemmas.LOG_PADE))]
    claims += [lemmas.exp_bound(x, c - 1, p, q) for c in centres for p in range(4) for q in range(4)]
    claims += [lemmas.monotone(x, b.num(2)), lemmas.no_integer_between(x, Fraction(1, 2))]
    counts = [Term("factorial", (x,)), Term("binomial", (b.num(5), x))]
    claims += [lemmas.counting(count) for count in counts]
    powers = [b.power(x, e) for e in (-1, -2, x)]
    kinks = [b.absolute(x), b.maximum(x, 1), Term("floor", (x,)), b.ite(b.lt(x, 1), x, 2), b.log(x), b.exp(x)]
    claims += [claim for term in counts + powers + kinks for claim in lemmas.defining(term)]
    for value in map(
        Fraction, ("-40", "-3", "-1/2", "0", "1/100", "1/3", "0.99", "1", "3/2", "4", "5", "40")
    ):
        for claim in claims:
            try:
                assert exact.decide(claim, {x: value}), (claim, value)
            except exact.Undecided:
                # No ball shows that ln 5 + ln 1! equals 1 ln 5.
                assert (claim, value) == (lemmas.counting(counts[1]), 1)


def test_derivatives_agree_with_difference_quotients():
    step, compared = Fraction(1, 10**30), 0
    for rng, point, _, _ in scenes(2, 500):
        term = random_term(rng, 3)
        with contextlib.suppress(ArithmeticError, rules.Inapplicable):
            rate = rules.derivative(term, x)
            if exact.evaluate(b.conjunction(*rules._regular(term, x, True)), point):
                left, right = (exact.evaluate(term, {**point, x: point[x] + h}) for h in (-step, step))
                expected = exact.ball(exact.evaluate(rate, point))
                quotient = (exact.ball(right) - exact.ball(left)) / exact.ball(2 * step)
                assert not abs(quotient - expected) > 1e-20 * (1 + abs(expected)), (term, point)
                compared += x in term.free
    assert compared > 30


@pytest.mark.parametrize(
    ("rule", "args", "goal"),
    [
        ("lift", [True], b.le(1, b.neg(b.add(y, 1)))),
        ("lift", [True], b.lt(0, b.sub(b.neg(y), 1))),
        ("lift", [False], b.le(b.add(x, b.absolute(x)), b.ZERO)),
        ("rewrite", [x, b.ONE], b.le(1, x)),
        ("cut", [b.le(1, x)], b.le(0, x)),
        ("cases", [b.le(1, x)], b.le(0, x)),
        ("keep", [[b.le(1, x)]], b.le(0, x)),
        ("unpack", [], b.disjunction(b.lt(0, x), b.lt(x, 0))),
        ("unpack", [], b.eq(0, y)),
        ("unpack", [], b.negation(b.le(u, 0))),
    ],
)
def test_a_rule_does_not_reduce_a_false_claim_to_true_ones(rule, args, goal):
    planner = Planner(Ledger(), Effort.FULL)
    assert not planner.rule(Problem((), goal), rule, *args, work=planner.attempt)


@pytest.mark.parametrize("rule", ["cut", "cases", "rewrite", "slope"])
def test_a_rule_brings_in_no_variable_whose_domain_may_be_empty(rule):
    """A stored derivation chooses the arguments, and w in [1, z] would say that 1 <= z."""
    w = var("w", b.interval(1, z))
    args = {"rewrite": (z, w), "slope": (z, w, t)}.get(rule, (b.le(w, z),))
    with pytest.raises(rules.Inapplicable):
        rules.RULES[rule](Problem((), b.le(1, z)), *args)
    assert rules.RULES[rule](Problem((b.le(0, w),), b.le(1, z)), *args)


def test_a_caller_gives_the_derivative_of_what_is_no_arithmetic():
    f, slope = var("f", b.maps(b.REALS, b.REALS)), var("s", b.REALS)

    def chain_rule(term):
        return b.mul(slope, rules.derivative(term.args[1], x, chain_rule))

    term = b.add(b.app(f, z), b.mul(2, b.app(f, b.app(f, b.mul(3, x)))))
    assert rules.derivative(term, x, chain_rule) == b.mul(2, slope, slope, 3)
    assert rules.derivative(term, x) == b.ZERO


def by_slope(given, goal, anchor, between=t):
    ledger = Ledger()
    planner = Planner(ledger, Effort.FULL)
    return planner.rule(Problem(tuple(given), goal), "slope", x, b.num(anchor), between, work=planner.attempt)


def test_the_slope_rule_accepts_a_true_use():
    assert by_slope([], b.le(b.add(1, x), b.exp(x)), 0)
    assert by_slope([b.lt(0, x)], b.lt(b.add(1, x), b.exp(x)), 0)


@pytest.mark.parametrize(
    ("given", "goal", "anchor", "between"),
    [
        ([b.le(1, x)], b.le(2, x), 1, t),
        ([], b.le(0, x), 0, t),
        ([], b.lt(b.add(1, x), b.exp(x)), 0, t),
        ([b.le(-1, x)], b.le(0, b.div(-1, x)), -1, t),
        ([b.le(-1, x), b.le(x, 0)], b.le(0, b.div(-1, x)), -1, t),
        ([b.le(0, x), b.le(t, 1)], b.le(b.power(x, 2), b.mul(2, x)), 0, t),
        ([b.le(0, x)], b.le(b.power(x, 2), b.mul(2, x)), 0, u),
        ([b.le(0, x)], b.le(Term("floor", (x,)), 0), 0, t),
    ],
    ids=["start", "side", "strict", "pole", "end", "not new", "not any real", "jump"],
)
def test_the_slope_rule_refuses_a_false_use(given, goal, anchor, between):
    assert not by_slope(given, goal, anchor, between)
