"""The statement is what was typed, whatever sympy and Python's floats make of it, and wherever it is run."""

import math
import pickle
import random
import runpy
import subprocess
import sys
import textwrap
from fractions import Fraction

import pytest
import sympy
from sympy import Rational, Symbol, exp, log, sqrt

from radproof import Distribution, IllFormed, Lemma, Map, Sample, Space, check, check_files, load, mean
from radproof.language.lowering import lower
from radproof.terms import unfold

HEAD = "from sympy import *\nfrom radproof import *\nx, y = symbols('x y', real=True)\n"
DECIMALS = ["0.5", "0.1", "2.0", "0.3", "1e-30", "1.0000000000000000001", "50.0"]
POINTS = [Fraction(n, 2) for n in (-3, 0, 1, 4, 5)]


class Undefined(Exception):
    pass


def inverse(a):
    if not a:
        raise Undefined
    return 1 / a


def guarded(a, holds):
    if not holds:
        raise Undefined
    return a


# How each is typed, and its exact reading.
NUMBERS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a * inverse(b),
    "(2 / {0})": lambda a, b: 2 * inverse(a),
    "(1 / (1 / {0}))": lambda a, b: guarded(a, a),
    "({0} * {1} / {1})": lambda a, b: guarded(a, b),
    "({0} + {1} - {1})": lambda a, b: a,
    "(0 * {1} + {0})": lambda a, b: a,
    "({0} * (1 - 0.5**80))": lambda a, b: a * (1 - Fraction(1, 2**80)),
    "({0} + 1/3)": lambda a, b: a + Fraction(1, 3),
    "(sqrt({0})**2)": lambda a, b: guarded(a, a >= 0),
    "exp(log({0}))": lambda a, b: guarded(a, a > 0),
    "floor({0})": lambda a, b: Fraction(math.floor(a)),
    "ceiling({0})": lambda a, b: Fraction(math.ceil(a)),
    "Abs({0})": lambda a, b: abs(a),
    "Max({}, {})": max,
    "Min({}, {})": min,
}
RELATIONS = {
    "Le({}, {})": lambda a, b: a <= b,
    "(x + {} < {} + x)": lambda a, b: a < b,
    "(floor({}) >= {})": lambda a, b: math.floor(a) >= b,
    "Eq({}, {})": lambda a, b: a == b,
}


def combined(rng, table, depth):
    form, meaning = rng.choice(list(table.items()))
    (first, f), (second, g) = number(rng, depth), number(rng, depth)
    g = g if "{1}" in form or "{}" in form else lambda _: None
    return form.format(first, second), lambda at: meaning(f(at), g(at))


def number(rng, depth):
    if depth:
        return combined(rng, NUMBERS, rng.randrange(depth))
    text = rng.choice([*"xyxyxy", "3", *DECIMALS])
    return text, lambda at: at[text] if text in at else Fraction(text)


def claim(rng):
    (first, p), (second, q) = combined(rng, RELATIONS, 3), combined(rng, RELATIONS, 0)
    return rng.choice([(first, p), (f"And({second}, {first})", lambda at: all([q(at), p(at)]))])


def value(t, at):
    if t.op in ("var", "num"):
        return at[t.name] if t.op == "var" else t.data
    if t.op == "exp":
        return guarded(a := value(t.args[0].args[0], at), a > 0)
    if t.op == "pow" and t.args[0].op == "pow" and t.args[0].args[1].data == Fraction(1, 2):
        return guarded(a := value(t.args[0].args[0], at), a >= 0)
    a = [value(arg, at) for arg in t.args]
    return {
        "add": lambda: sum(a),
        "mul": lambda: math.prod(a),
        "pow": lambda: inverse(a[0]) ** -a[1] if a[1] < 0 else a[0] ** a[1],
        "floor": lambda: Fraction(math.floor(a[0])),
        "abs": lambda: abs(a[0]),
        "max": lambda: max(a),
        "min": lambda: min(a),
        "le": lambda: a[0] <= a[1],
        "lt": lambda: a[0] < a[1],
        "eq": lambda: a[0] == a[1],
        "and": lambda: all(a),
    }[t.op]()


def outcome(function, *args):
    try:
        return function(*args)
    except Undefined:
        return "undefined"


@pytest.mark.parametrize("where", ["checked", "script"])
def test_random_claims_have_the_value_and_the_domain_of_the_exact_reading(tmp_path, where):
    rng = random.Random(where)
    cases = [claim(rng) for _ in range(300)]
    attempt = "try:\n    made.append(Lemma(claim={}))\nexcept Exception as error:\n    made.append(error)\n"
    path = tmp_path / "typed.py"
    path.write_text(HEAD + "made = []\n" + "".join(attempt.format(text) for text, _ in cases))
    made = load(path)[0].module.made if where == "checked" else runpy.run_path(str(path))["made"]
    grid = [{"x": x, "y": y} for x in POINTS for y in POINTS]
    compared = undefined = 0
    for (text, meaning), statement in zip(cases, made, strict=True):
        wanted = [outcome(meaning, at) for at in grid]
        if isinstance(statement, Exception) or statement.slip:
            # Only what is undefined everywhere may be refused, and outside a file, a float that is lost.
            assert set(wanted) == {"undefined"} or (where == "script" and "rounded" in str(statement)), text
            continue
        term = unfold(statement.sequent.claim)
        assert [outcome(value, term, at) for at in grid] == wanted, text
        compared, undefined = compared + 1, undefined + ("undefined" in wanted)
    assert compared > 240 and undefined > 30


ROWS = """
T, h = Sample("T", D, 100), Map("h", Reals, Reals)
false_1 = Lemma(claim=mean(S, g) <= 1 - exp(-50.0), proof=by())
false_2 = Lemma(claim=mean(S, g) + exp(-900.0) <= 1, proof=by())
false_3 = Lemma(claim=mean(S, g) <= 1 - 0.5**80, proof=by())
true_1 = Lemma(claim=P(mean(T, g) - mean(D, g) < 0.5) >= 1 - exp(-2 * 100 * 0.5**2), proof=auto)
false_floor = Lemma(given=[floor(x) <= 2.0], claim=x < 2, proof=by())
false_ceiling = Lemma(given=[ceiling(x) >= 2.0], claim=x > 2, proof=by())
true_floor = Lemma(given=[x < 3], claim=floor(x) <= 2.0, proof=by())
false_exact = Lemma(given=[floor(x) <= log(8) / log(2)], claim=x < 3, proof=by())
false_conjunct = Lemma(claim=And(mean(S, g) <= 1, log(1 + Rational(1, 10**200)) <= 0), proof=by())
false_zero = Lemma(claim=x * mean(S, g) / x <= 1, proof=by())
false_root = Lemma(claim=sqrt(x) ** 2 <= abs(x), proof=by())
false_log = Lemma(claim=exp(log(x)) <= abs(x), proof=by())
false_infinity = Lemma(claim=mean(S, g) + sup(Reals, h) - sup(Reals, h) <= 1, proof=by())
false_substitution = Lemma(claim=(x / delta).subs(delta, x) <= 1, proof=by())
false_range = Lemma(claim=forall(Interval(1 - 0.5**80, 2), lambda t: t >= 1), proof=by())
false_power = Lemma(claim=2 ** (x / x) <= 2, proof=by())
true_square = Lemma(claim=x**2 >= 0, proof=by())
true_third = Lemma(claim=Eq(3 * (1/3 * x), x), proof=by())
"""


@pytest.mark.parametrize("where", ["checked", "imported"])
def test_what_sympy_would_rewrite_is_judged_as_typed(theorem_file, where):
    path = theorem_file(ROWS)
    held = vars(load(path)[0].module) if where == "checked" else runpy.run_path(str(path))
    statements = {name: held[name] for name in held if name.startswith(("true_", "false_"))}
    assert len(statements) == 18
    for name, statement in statements.items():
        assert (check(statement, search=False).status == "proved") == name.startswith("true"), name


def test_counts_that_mean_nothing_are_errors(theorem_file):
    path = theorem_file("""
        V = Vectors("V", 2)
        a = Lemma(claim=1 / card(LinearClass("F", V, 1)) > 0, proof=by())
        b = Lemma(claim=vc_dimension(FunctionClass("F", X, Reals)) >= 0, proof=by())
        c = Lemma(claim=card(Interval(0, 1)) > 0, proof=by())
        d = Lemma(claim=card(LinearClass("F", V, 1), Sample("T", Distribution("Q", V), m)) > 0, proof=by())
        e = Lemma(claim=vc_dimension(image(V, lambda w: lambda v: indicator(dot(w, v) > 0))) >= 0, proof=by())
        """)
    statuses = [verdict.status for verdict in check_files(path, search=False)]
    assert statuses == ["error", "error", "error", "gap", "proved"]


def test_a_sensitivity_leaves_other_samples_free(theorem_file):
    path = theorem_file("""
        T, U = Sample("T", D, m), Sample("U", D, m)
        def change(other):
            return sensitivity(mean(S, g) * mean(other, g), S)
        a = Lemma(claim=change(T) <= mean(T, g) / m, proof=by())
        b = Lemma(claim=change(T) <= change(U), proof=by())
        c = Lemma(given=[forall([T], lambda t: change(t) <= delta)], claim=change(U) <= delta, proof=by())
        d = Lemma(given=[change(T) <= delta], claim=change(U) <= delta, proof=by())
        """)
    assert [verdict.status for verdict in check_files(path)] == ["proved", "refuted", "proved", "refuted"]


def test_the_librarys_notations_take_any_sample():
    from radproof import FunctionClass
    from radproof.theorems.structure import absolute_rademacher, doubled_rademacher

    X, n = Space("X"), Symbol("n", integer=True, positive=True)
    F, S = FunctionClass("F", X, sympy.Reals), Sample("S", Distribution("D", X), n)
    claim = sympy.Eq(doubled_rademacher(F, S), 2 * absolute_rademacher(F, S))
    assert {x.name for x in Lemma(claim=claim).sequent.variables} == {"X", "F", "D", "n", "S"}


def test_a_term_that_doubles_at_each_step_is_refused(theorem_file):
    path = theorem_file("""
        t = delta
        for k in range(40):
            t = Add(Pow(t, 2, evaluate=False), exp(t, evaluate=False), evaluate=False)
        d = Lemma(claim=Ge(t, 0, evaluate=False))
        """)
    assert "more than 100,000 parts" in str(load(path)[0].statements[0].slip)


def script(tmp_path, text):
    (tmp_path / "script.py").write_text(textwrap.dedent(text))
    return subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, encoding="utf-8")


def test_what_was_computed_before_the_import_is_refused(tmp_path):
    done = script(
        tmp_path,
        """
        from sympy import Rational, symbols
        x, y = symbols("x y", real=True)
        half, cancelled = Rational(1, 2), x * y / y
        from radproof import Lemma
        Lemma(claim=x * half <= 1)
        print("accepted")
        Lemma(claim=cancelled <= x)
        """,
    )
    assert done.stdout == "accepted\n" and "script.py:8: sympy rewrote `cancelled` before" in done.stderr


def test_a_float_is_traced_through_names_and_calls_or_refused():
    x, level, tiny = Symbol("x", real=True), 0.05, 1 - 0.5**80

    def scaled(factor):
        return factor * x

    assert lower(x * level) == lower(x / 20) == lower(scaled(0.05))
    assert lower(x + tiny) == lower(x + (1 - Rational(1, 2**80)))
    for each in (0.1, 0.3):
        assert lower(x + each) == lower(x + Rational(str(each)))
    for rounded in (math.exp(-900), [0.1][0] * 3):
        with pytest.raises(IllFormed, match="may have been rounded"):
            lower(x + rounded)


def test_pythons_whole_numbers_come_from_the_exact_value(theorem_file):
    (file,) = load(theorem_file("size = int(1 / 0.05**2)\na = Lemma(claim=x <= max(1 - 0.5**80, 1.0))"))
    assert file.module.size == 400 and file.module.a.sequent.claim.args[1].data == 1


def test_python_does_not_act_on_a_comparison_that_sympy_gets_wrong():
    with pytest.raises(IllFormed, match="too close"):
        max(log(1 + Rational(1, 10**200)), 0)
    assert max(sqrt(2), 1) == sqrt(2)


def test_other_work_with_sympy_is_as_it_was():
    x, y = sympy.symbols("x y", positive=True)
    assert x * y / y == x and x / x == 1 and (x > 0) and exp(log(x)) + x == 2 * x
    assert Rational(1, 2) * 2 is sympy.S.One and isinstance(0.5 * sympy.Integer(3), sympy.Float)
    assert sympy.solve(x * y / y - 2, x) == [2] and sympy.integrate(sqrt(x) ** 2, (x, 0, 1)) == Rational(1, 2)
    assert (2 * sympy.Matrix([x / x])).norm() == 2 and sympy.simplify(sympy.And(x > 0, y > 1)) == (y > 1)


@pytest.mark.needs("IPython")
def test_in_a_notebook(tmp_path):
    done = script(
        tmp_path,
        f"""
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config
        config = Config(HistoryManager={{"enabled": False}})
        shell = InteractiveShell(config=config, ipython_dir={str(tmp_path)!r})
        for cell in [
            {HEAD!r} + "nearly = 1 - 0.5**80",
            "print(check(Lemma(given=[x <= 1], claim=x <= nearly), search=False).status)",
            "print(check(Lemma(given=[x <= nearly], claim=x < 1), search=False).status)",
            "print(check(Lemma(claim=x * y / y <= x)).status)",
        ]:
            shell.run_cell(cell, store_history=True)
        """,
    )
    assert done.stdout.split() == ["open", "proved", "error"]


def test_what_sympy_is_not_asked_to_decide_is_still_an_expression():
    X, x, y = Space("X"), Symbol("x", real=True), Symbol("y", positive=True)
    average = mean(Sample("S", Distribution("D", X), 3), lambda z: x * Map("g", X, sympy.Reals)(z))
    square = average**2
    claim = sympy.Max(abs(square), exp(average), log(square), -1) >= y
    assert len(claim.lhs.args) == 4 and claim.rhs == y and claim.free_symbols == {x, y}
    assert (square >= 0).lhs == square and sympy.Eq(square, square).rhs == square
    assert claim.subs(x, y).free_symbols == {y} and lower(claim.subs(y, 2)) == lower(claim.lhs >= 2)
    assert pickle.loads(pickle.dumps(claim)).free_symbols == {x, y}
    assert str(average) in str(claim) and r"\max" in sympy.latex(claim)
    assert log(square, 2) == log(square) / log(2) and (exp(y * average)).diff(y) == average * exp(y * average)
