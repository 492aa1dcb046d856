import json
import math

import pytest
import sympy

from radproof.calculator import Setting, compare, simplify, solve

BOUNDS = """
epsilon = Symbol("epsilon", positive=True)
h = Map("h", X, Interval(0, 1))
def width(k): return sqrt(log(k / delta) / (2 * m))
def true(f): return mean(D, lambda x: f(x))
def seen(f, sample=S): return mean(sample, lambda x: f(x))
tail = Lemma(claim=P(true(g) - seen(g) >= epsilon) <= exp(-2 * m * epsilon**2), proof=cited("Hoeffding"))
def both(c):
    holds = true(g) + 4 * true(h) <= seen(g) + 4 * seen(h, Sample("T", D, m)) + c * width(2)
    return Corollary(given=[delta <= 1], claim=P(holds) >= 1 - delta, proof=by(tail))
least, loose, short = both(Unknown("C")), both(6), both(1)
"""


@pytest.fixture(scope="module")
def run(cli, tmp_path_factory):
    from conftest import PREAMBLE

    path = tmp_path_factory.mktemp("calculator") / "two_means.py"
    path.write_text(PREAMBLE + BOUNDS, encoding="utf-8")
    return lambda *args: cli(*args, "--file", path)


def data(result):
    return json.loads(result.stdout)


def test_derive_shows_shares_the_sum_and_the_merged_term(run):
    result = run("derive", "least")
    assert result.stdout.count("inverted, with failure probability δ/2") == 2
    assert "= 5√(ln(2/δ)/2m)" in result.stdout and "C = 5" in result.stdout


def test_derive_says_how_much_larger_a_constant_is_than_needed(run):
    assert "20% larger than needed: 5√(ln(2/δ)/2m) would do" in run("derive", "loose").stdout
    assert [slack["factor"] for slack in data(run("derive", "loose", "--json"))["slack"]] == [
        pytest.approx(5 / 6)
    ]
    assert data(run("derive", "least", "--json"))["slack"] == []


@pytest.mark.usefixtures("light_prover")
def test_a_bound_that_is_not_proved_is_called_so(run):
    assert run("derive", "short").exit_code == 1
    assert "short is false (refuted)" in run("eval", "short", "m=10", "delta=0.1").stdout


def test_eval_gives_each_term_and_the_best_split(run):
    found = data(run("eval", "least", "m=1e3", "δ=5%", "mean=0.1", "mean2=0.1", "--json"))

    def width(share):
        return math.sqrt(math.log(1 / share) / 2000)

    assert sorted(term["value"] for term in found["terms"]) == pytest.approx([0.1, 5 * width(0.025), 0.4])
    best = min(width(k / 1e5) + 4 * width(0.05 - k / 1e5) for k in range(1, 5000))
    assert found["best_split"]["value"] == pytest.approx(0.5 + best, rel=1e-6)
    assert sum(found["best_split"]["shares"]) == pytest.approx(0.05)


def test_a_quantity_with_no_value_stays_symbolic(run):
    found = data(run("eval", "least", "m=1000", "delta=0.05", "--json"))
    assert found["value"] is None and set(found["quantities"]) == {"mean", "mean2"}
    assert found["known"] == pytest.approx(5 * math.sqrt(math.log(40) / 2000))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["eval", "least", "m=10"], "a value is needed for delta"),
        (["eval", "least", "m=10", "delt=0.1"], "Did you mean delta?"),
        (["eval", "least", "m=10", "delta=2"], "delta=2 is outside the hypotheses, which need δ ≤ 1"),
        (["eval", "least", "m=1.5", "delta=1"], "m to be a whole number"),
        (["eval", "least", "m=10", "delta=1", "δ=1"], "two values"),
        (["eval", "least", "m", "=", "10"], "is no NAME=VALUE"),
        (["eval", "least", "m=ten", "delta=1"], "the value of m must be a number"),
        (["eval", "leest", "m=10"], "Did you mean least?"),
        (["eval", "ln(x)", "x=-1"], "undefined"),
        (["eval", "9^9^9^9"], "too large"),
        (["solve", "least", "delta=0.1"], "add target=..."),
        (["solve", "least", "--for", "k"], "no k to solve for"),
        (["simplify", "m", "--given", "m<0"], "can't hold"),
        (["simplify", "m", "--given", "m+1"], "is no hypothesis"),
        (["simplify", "1/m", "--into", "C/k"], "C, k are all new"),
        (["compare", "m<1", "m"], "is a comparison"),
        (["derive", "1+m"], "names no statement"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_says_what_is_needed(run, args, message):
    result = run(*args)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


def test_simplify_merges_widths(cli):
    assert "= (1 + 2√2)√(ln(2/δ)/2m)" in cli("simplify", "sqrt(ln(2/δ)/2m) + 2sqrt(ln(2/δ)/m)").stdout


def test_simplify_weakens_into_a_shape_only_where_a_constant_exists(cli):
    args = ["simplify", "sqrt(ln(2/δ)/m)", "--into", "sqrt(ln(1/δ)/m)", "--json"]
    found = data(cli(*args, "--given", "δ <= 1/2"))
    assert (found["constants"], found["sharp"]) == ({"C": "sqrt(2)"}, True)
    assert cli(*args).exit_code == 1


def test_a_real_symbol_is_not_taken_for_positive():
    x = sympy.Symbol("x", real=True)
    assert simplify(sympy.Pow(x**2, sympy.S.Half, evaluate=False)).expression == abs(x)
    assert simplify("sqrt(x^2)", Setting(real=["x"])).expression == abs(x)
    assert str(simplify("sqrt(x^2)").expression) == "x"


def test_solve_gives_the_least_sample_size_and_a_closed_form(run):
    found = data(run("solve", "tail", "--for", "m", "--target", "5%", "eps=0.05", "--json"))
    assert (found["value"], found["proved"]) == (math.ceil(math.log(20) / 0.005), True)
    assert found["closed_form"]["value"] == pytest.approx(math.log(20) / 0.005)


def test_solve_sets_aside_quantities_with_no_value(run):
    found = data(run("solve", "least", "target=0.1", "delta=0.05", "--json"))
    assert found["value"] == math.ceil(25 * math.log(40) / 0.02) and "mean" in found["set_aside"]


@pytest.mark.parametrize(("a", "b"), [(100, 20), (3, 0.5), (0.2, 7)])
def test_solve_inverts_a_logarithm(a, b):
    found = solve("m >= a ln m + b", "m", a=a, b=b)
    failing = [m for m in range(1, 5000) if m < a * math.log(m) + b]
    assert found.value == max(failing) + 1
    threshold = found.closed_form
    assert (
        max(failing)
        < threshold.subs({x: {"a": a, "b": b}[x.name] for x in threshold.free_symbols})
        < 3 * found.value
    )


def test_unlike_terms_share_the_target():
    found = solve("a/m + exp(-m)", "m")
    least = found.closed_form.subs(
        {x: {"a": 3, "epsilon": 0.1}[x.name] for x in found.closed_form.free_symbols}
    )
    assert least == pytest.approx(60)


def test_solve_finds_a_greatest_value_or_says_that_none_serves(cli):
    found = solve("sqrt(d/m)", "d", m=1000, target=0.1)
    assert (found.value, found.extreme.rising) == (10, False)
    result = cli("solve", "0.2 + 1/m", "target=0.1")
    assert result.exit_code == 1 and "No m serves (proved)" in result.stdout


def test_compare_proves_that_one_bound_is_smaller(run):
    found = data(run("compare", "loose", "least", "--json"))
    assert (found["verdict"], found["factor"]["expression"]) == ("second", "5/6")
    assert compare("ln(4m^2)", "2ln(2m)").verdict == "equal"


def test_compare_finds_each_crossing():
    found = compare("ln(m)^2", "sqrt(m)")
    below = [math.log(m) ** 2 < math.sqrt(m) for m in range(1, 10_000)]
    expected = [m + 1 for m in range(1, 9999) if below[m] != below[m - 1]]
    assert found.verdict == "cross" and [crossing.after for crossing in found.crossings] == expected


def test_compare_gives_a_condition_in_several_symbols(cli):
    assert "A ≤ B if m ≥ d² (proved)" in cli("compare", "d/m", "1/sqrt(m)").stdout
