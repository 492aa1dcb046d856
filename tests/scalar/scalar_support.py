"""Random terms, false mutants, and a prover that can't see that a claim is false."""

import contextlib
import runpy
from fractions import Fraction
from functools import cache
from pathlib import Path
from unittest import mock

from radproof.algebra import exact
from radproof.language.lowering import lower
from radproof.language.statements import Statement
from radproof.scalar import Effort, planner, proving
from radproof.terms import Term, build as b, var

CASES = Path(__file__).parents[2] / "benchmarks" / "cases"
x, z = var("x", b.REALS), var("z", b.REALS)
y, u = var("y", b.POSITIVE), var("u", b.interval(0, 1))
n = var("n", b.interval(0, b.INFINITY, whole=True))
VALUES = {
    x: ("-2", "-1", "-1/2", "0", "1/3", "1", "3"),
    z: ("-3", "-1", "0", "1", "5/2"),
    y: ("1/8", "1/2", "1", "2", "9"),
    u: ("0", "1/4", "1/2", "1"),
    n: ("0", "1", "2", "5"),
}
NUMBERS = tuple(map(Fraction, ("0", "1", "-1", "2", "1/2", "3", "-2/3", "8")))
EXPONENTS = tuple(map(Fraction, ("2", "-1", "1/2", "-1/2", "3", "-2", "1/3", "3/2", "0")))


def terms(*values):
    return [lower(value) for value in values]


@cache
def statements(name):
    found = runpy.run_path(str(CASES / f"{name}.py"))
    return {key: value for key, value in found.items() if isinstance(value, Statement)}


@contextlib.contextmanager
def blind(fuel):
    """With no sampling to stop the planner early, only the trusted rules stand before a false claim."""
    proving.derive.cache_clear()
    with (
        mock.patch.object(planner, "plausible", lambda *_, **__: True),
        mock.patch.object(planner, "fails_somewhere", lambda *_: False),
        mock.patch.dict(planner.FUEL, {Effort.FULL: fuel}),
    ):
        yield
    proving.derive.cache_clear()


def random_point(rng):
    return {variable: Fraction(rng.choice(values)) for variable, values in VALUES.items()}


def random_term(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(list(VALUES)) if rng.random() < 0.7 else b.num(rng.choice(NUMBERS))
    first, second = random_term(rng, depth - 1), random_term(rng, depth - 1)
    common = [b.add(first, second), b.sub(first, second), b.mul(first, second), b.div(first, second)]
    common += [b.power(first, rng.choice(EXPONENTS)), b.sqrt(first), b.log(first), b.exp(first)]
    rare = [b.absolute(first), b.maximum(first, second), b.minimum(first, second), b.power(first, second)]
    rare += [b.ite(b.lt(first, second), second, x), Term("floor", (first,)), Term("factorial", (n,))]
    return rng.choice(common * 2 + rare)


def total_value(term, point, elsewhere):
    """The value where every operation is `elsewhere` outside its domain."""
    point = dict(point)

    def visit(t):
        for arg in t.args if t.op != "var" else ():
            visit(arg)
        try:
            point[t] = exact.evaluate(t, point)
        except exact.Undefined:
            point[t] = elsewhere

    visit(term)
    return point[term]


def mutants(sequent):
    """The sequent with a hypothesis dropped, its sides swapped, or one number or operation changed."""
    given, claim = sequent.given, sequent.claim
    yield given, b.lt(*reversed(claim.args))
    yield given, b.lt(*claim.args)
    for i, hypothesis in enumerate(given):
        yield given[:i] + given[i + 1 :], claim
        yield from (((*given[:i], changed, *given[i + 1 :]), claim) for changed in _changed(hypothesis))
    yield from ((given, changed) for changed in _changed(claim))


def _changed(t):
    if t.op == "num":
        yield from (b.num(t.data * factor) for factor in (Fraction(101, 100), Fraction(99, 100)))
    elif t.op in ("max", "min"):
        yield Term("min" if t.op == "max" else "max", t.args)
    elif t.op in ("log", "exp", "abs"):
        yield from (b.mul(Fraction(999, 1000), t), b.mul(Fraction(1001, 1000), t))
    for i, arg in enumerate(t.args[:1] if t.op == "pow" else t.args if t.op != "var" else ()):
        yield from (t.with_args((*t.args[:i], changed, *t.args[i + 1 :])) for changed in _changed(arg))
