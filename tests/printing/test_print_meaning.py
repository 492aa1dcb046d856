"""Whatever the printer regroups, a reader gets the term's own value back, and no value where it has none."""

import random
import re
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
import sympy
from formula_reader import latex_as_text, log, power, value

from radproof import printing
from radproof.language.errors import IllFormed
from radproof.language.lowering import lower, symbol_variable, to_sympy
from radproof.printing.layout import Layout
from radproof.printing.polish import polished
from radproof.terms import Term, binder, build as b, subterms

SYMBOLS = {
    "a": sympy.Symbol("a", real=True),
    "c": sympy.Symbol("c", real=True),
    "t": sympy.Symbol("t", nonnegative=True),
    "L": sympy.Symbol("L", positive=True),
    "δ": sympy.Symbol("delta", positive=True),
    "m": sympy.Symbol("m", integer=True, positive=True),
}
VARIABLES = [symbol_variable(symbol) for symbol in SYMBOLS.values()]
M = VARIABLES[-1]
POINT = {"a": "-0.7310585", "c": "1.3862943", "t": "0.5772156", "L": "2.4494897", "δ": "0.1353352", "m": "3"}
NUMBERS = [
    Fraction(n) for n in ("-1", "2", "2", "3", "-2", "1/2", "-1/2", "3/2", "1/4", "8", "1/20", "6", "0", "1")
]
EXPONENTS = [Fraction(n) for n in ("1/2", "1/2", "1/2", "-1/2", "-1/2", "-1", "-1", "2", "-2", "3/2", "0")]


def generate(rng, depth, bound=(), barred=False):
    def part(**changes):
        return generate(rng, depth - 1, **{"bound": bound, "barred": barred, **changes})

    kinds = "mul mul mul mul add add pow pow pow log exp abs max mirror mean sup power based"
    kind = rng.choice(kinds.split()) if depth > 0 and rng.random() > 0.15 else "leaf"
    names = [x.name for x in bound]
    if kind in ("mul", "add", "max"):
        return Term(kind, [part(barred=barred or kind == "max") for _ in range(rng.randint(2, 3))])
    if kind in ("pow", "power"):
        return Term(
            "pow", (part(), b.num(rng.choice(EXPONENTS)) if kind == "pow" else generate(rng, 1, bound, True))
        )
    if kind in ("log", "exp"):
        return Term(kind, (part(),))
    if kind == "based":
        return b.mul(b.log(part()), b.power(b.log(2), -1), part())
    if kind in ("abs", "mirror") and not barred:
        inner = part(barred=True)
        return b.absolute(inner) if kind == "abs" else Term("max", (inner, b.neg(inner)))
    if kind == "mean" and "i" not in names:
        return binder("mean", "i", b.uniform(b.indices(M)), lambda i: part(bound=(*bound, i)))
    if kind == "sup" and "u" not in names:
        return binder("sup", "u", b.PLUS_MINUS, lambda u: part(bound=(*bound, u)))
    root = b.sqrt(rng.choice([2, 2, 3, 8]))
    return rng.choice([*VARIABLES, *bound, *bound, root, *(b.num(rng.choice(NUMBERS)) for _ in range(3))])


def evaluate(t, point, edges=False):
    """The value by the meanings in terms/build.py. ArithmeticError where there is none, or it is delicate.

    With `edges`, a base of zero does not count as delicate.
    """
    if t.op in ("mean", "sup", "inf"):
        values = [evaluate(t.at(b.num(k)), point, edges) for k in ((1, 2, 3) if t.op == "mean" else (-1, 1))]
        return sum(values) / 3 if t.op == "mean" else max(values) if t.op == "sup" else min(values)
    if t.op == "var":
        return point[printing.name(t.name)]
    if t.op == "num":
        return mpmath.mpf(t.data.numerator) / t.data.denominator
    args = [evaluate(arg, point, edges) for arg in t.args]
    whole = t.op == "pow" and t.args[1].op == "num" and t.args[1].data.denominator == 1
    if not edges and t.op in ("pow", "log") and (abs(args[0]) if whole else args[0]) < 1e-9:
        raise ArithmeticError
    ways = {"add": sum, "mul": mpmath.fprod, "max": max, "min": min}
    ways |= {"pow": lambda x: power(*x), "log": lambda x: log(*x)}
    result = ways[t.op](args) if t.op in ways else getattr(mpmath, {"abs": "fabs"}.get(t.op, t.op))(*args)
    if abs(result) > 1e6:
        raise OverflowError
    return result


def has_binder(t):
    return any(part.op in ("mean", "sup") for part in subterms(t))


def cases(seed, point):
    """Terms as a tactic builds them, and the same after sympy has had its way with them."""
    rng = random.Random(seed)
    for _ in range(250):
        term = generate(rng, rng.randint(1, 4))
        try:
            yield term, evaluate(term, point)
            if not has_binder(term) and len(repr(term)) < 120 and "max" not in repr(term):
                rewritten = lower(sympy.expand_mul(to_sympy(term)) if rng.random() < 0.5 else to_sympy(term))
                if repr(rewritten).count("abs") < 2:
                    yield rewritten, evaluate(rewritten, point)
        except (ArithmeticError, IllFormed):
            continue


@pytest.mark.parametrize("seed", range(8))
def test_a_reader_gets_the_value_back(seed):
    read = 0
    with mpmath.workdps(50):
        point = {name: mpmath.mpf(number) for name, number in POINT.items()}
        for term, expected in cases(seed, point):
            for shown in (printing.text(term), latex_as_text(printing.latex(term))):
                try:
                    assert mpmath.almosteq(value(shown, point), expected, 1e-20, 1e-20)
                except (AssertionError, KeyError) as error:
                    raise AssertionError(f"{term!r} printed as {shown}") from error
            if not has_binder(term):
                syntax = re.sub(r"\b\d+\b", r"mpf(\g<0>)", printing.sympy_syntax(term))
                names = {**vars(mpmath), **point, "delta": point["δ"], "Abs": abs, "Max": max}
                assert mpmath.almosteq(eval(syntax, names), expected, 1e-20, 1e-20), syntax
            read += 1
    assert read > 150


def typed(rng):
    """A product or a sum with parts that would cancel or merge, were they defined."""
    x, y = (rng.choice([*VARIABLES, generate(rng, 1)]) for _ in range(2))
    parts = [x, y, b.neg(x), b.ZERO, b.sqrt(x), b.sqrt(y), b.power(b.sqrt(x), 2), b.div(y, x), b.log(x)]
    parts += [b.sqrt(b.div(x, y)), b.sqrt(b.mul(2, x)), b.sub(x, x), b.mul(2, b.add(x, y)), generate(rng, 2)]
    chosen = [rng.choice([part, part, b.power(part, -1)]) for part in rng.choices(parts, k=rng.randint(2, 3))]
    return Term(rng.choice(["mul", "mul", "mul", "add"]), chosen)


def or_none(read, *arguments):
    try:
        return read(*arguments)
    except OverflowError:
        raise
    except ArithmeticError:
        return None


@pytest.mark.parametrize("seed", range(3))
def test_a_printed_term_is_defined_just_where_the_term_is(seed):
    rng, undefined = random.Random(seed), 0
    with mpmath.workdps(80):
        for term in (typed(rng) for _ in range(300)):
            with (layout := Layout([term], plain=True)).as_written():
                shown = [layout.text(term), printing.text(term)]
            shown.append(latex_as_text(printing.latex(term)))
            for edge in ({}, {"t": 0}, {"a": 0, "c": -2}, {"c": 0}):
                point = {name: mpmath.mpf(number) for name, number in (POINT | edge).items()}
                with suppress(OverflowError):
                    expected = or_none(evaluate, term, point, True)
                    undefined += expected is None
                    for text in shown:
                        read = or_none(value, text, point)
                        assert (read is None) == (expected is None), f"{term!r} printed as {text}, at {edge}"
                        assert read is None or mpmath.almosteq(read, expected, 1e-15, 1e-15), text
    assert 200 < undefined < 1000


def test_polishing_cancels_nothing_that_the_user_wrote():
    a, c = VARIABLES[:2]
    written = b.div(b.mul(a, c), c)
    assert polished(b.exp(written), [b.le(written, 1)]) == b.exp(written) != polished(b.exp(written))


def test_polishing_keeps_the_value():
    point = {name: mpmath.mpf(number) for name, number in POINT.items()}
    changed = [(polished(term), expected) for term, expected in cases(0, point) if polished(term) != term]
    assert len(changed) > 10
    assert all(mpmath.almosteq(evaluate(term, point), expected, 1e-6, 1e-6) for term, expected in changed)


@pytest.mark.parametrize("ambiguous", ["a/2m", "a/c/m", "ln m a", "2 3", "√m²", "Σᵢ i/m"])
def test_the_reader_refuses_what_is_ambiguous(ambiguous):
    with pytest.raises(AssertionError):
        value(ambiguous, dict.fromkeys("acm", 2))
