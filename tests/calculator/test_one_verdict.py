"""The calculator keeps a statement's conditions, and calls proved only what `check` does."""

import json
import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from radproof import InputError, Setting, compare, derive, evaluate, load, simplify, solve
from radproof.calculator import bounds, proofs
from radproof.calculator.numbers import DOWN, UP, as_float, shown
from radproof.calculator.scanning import NumberLine
from radproof.language.inequalities import inequality_in
from radproof.prover.shelf import statements as library
from radproof.terms import build as b

STATEMENTS = """
epsilon, eps, R, d = symbols("epsilon eps R d", positive=True)
T, h = Sample("T", D, m), Map("h", X, Interval(0, 1))
half = Rational(1, 2)
def width(level): return sqrt(log(1 / level) / (2 * m))
def gap(sample, f=g): return mean(D, f) - mean(sample, f)
def likely(event, *premises, most=1):
    return Lemma(given=[delta <= most], claim=P(event) >= 1 - delta, proof=by(*premises))

conditional = Lemma(claim=Implies(m <= 10, mean(S, g) <= 10 / m), proof=by())
unless = Lemma(claim=Or(m > 10, mean(S, g) <= 10 / m), proof=by())
inside = Lemma(claim=P(Implies(m <= 10, mean(S, g) <= 10 / m)) >= half, proof=by())
either = Lemma(claim=Or(mean(S, g) <= half, mean(S, lambda x: 1 - g(x)) <= half), proof=by())
ranged = Lemma(claim=forall(Interval(1, 2), lambda t: mean(S, g) <= t), proof=by())
pair = Lemma(claim=And(mean(S, g) <= 1 + 1 / m, -mean(S, g) <= 3 / m), proof=by())
smooth = Lemma(given=[lipschitz(Map("f", Reals, Reals), R)], claim=mean(S, g) <= 1 + R, proof=by())
alike = Lemma(claim=mean(S, g) <= 1 + eps + epsilon, proof=by())
real_d = Lemma(claim=mean(S, g) <= 1 + d, proof=by())
whole_d = Lemma(claim=mean(S, g) <= 1 + Symbol("d", integer=True, positive=True) ** 2, proof=by())
average = Lemma(claim=-1 <= empirical_rademacher(FunctionClass("F", X, Interval(0, 1)), S), proof=by())
on_m = Lemma(claim=0 <= mean(S, g), proof=by())
on_five = Lemma(claim=0 <= mean(Sample("S", D, 5), g), proof=by())

from radproof.theorems.rademacher import hoeffding
small = likely(gap(S) <= width(delta) + 1 - 10 * delta, hoeffding, most=Rational(1, 10))
usual = likely(-gap(T) <= width(delta), hoeffding)
both = likely(gap(S) - gap(T) <= 2 * width(delta / 2) + 1 - 5 * delta, small, usual, most=Rational(1, 5))
uneven = likely(gap(S) + 4 * gap(T, h) <= 5 * width(delta / 2), hoeffding)
loose = likely(gap(S) <= 2 * width(delta), hoeffding)
seen = Lemma(
    given=[delta <= 1],
    claim=P(gap(S) <= (1 + mean(S, g)) * width(delta)) >= 1 - delta,
    proof=cited("Hoeffding, weakened"),
)
adaptive = likely(gap(S) + gap(T, h) <= (2 + mean(S, g) + mean(T, h)) * width(delta / 2), seen)

slip = Lemma(given=[delta <= 1], claim=P(gap(S) <= width(delta) / 10) >= 1 - delta, proof=cited("memory"))
mine = likely(gap(S) <= Unknown("C") * width(delta), slip)
on_slip = likely(gap(S) <= 2 * width(delta), slip)
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    from conftest import PREAMBLE

    path = tmp_path_factory.mktemp("calculator") / "statements.py"
    path.write_text(PREAMBLE + STATEMENTS, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def stated(path):
    return {statement.name: statement for statement in load(path)[0].statements}


@pytest.fixture(autouse=True)
def _quickly(light_search):
    pass


CACHED = Setting(cache=True)


@pytest.mark.parametrize("name", ["conditional", "unless", "inside"])
def test_a_condition_on_numbers_is_checked(stated, name):
    assert evaluate(stated[name], CACHED, m=10).value == 1
    with pytest.raises(InputError, match="m=1000 is outside the hypotheses"):
        evaluate(stated[name], CACHED, m=1000)
    none = solve(stated[name], "m", CACHED, target=0.01)
    assert (none.value, none.found) == (None, False) and "No m serves (proved)" in str(none)
    some = solve(stated[name], "m", CACHED, target=2).as_json()
    assert (some["value"], some["provided"]) == (5, ["m ≤ 10"])
    assert compare(stated[name], "1", CACHED).verdict == "second"


@pytest.mark.parametrize(
    ("name", "condition"), [("either", "1/2 < (1/m) Σᵢ (1 − g(xᵢ))"), ("smooth", "f is R-Lipschitz")]
)
def test_a_condition_that_no_value_settles_is_shown(stated, name, condition):
    values = {"R": 1} if name == "smooth" else {}
    for result in (
        evaluate(stated[name], CACHED, **values),
        simplify(stated[name], CACHED),
        compare(stated[name], "m", CACHED),
    ):
        assert condition in result.as_json()["assumptions"] and condition in str(result)


def test_occams_razor_is_for_consistent_members(cli):
    args = "eval", "occam", "m=1000", "delta=0.05", "card=100"
    assert ", if er_S" in cli(*args).stdout.splitlines()[0]
    assert cli(*args, "er=0").exit_code == 0
    assert "er=0.1 is outside the hypotheses" in cli(*args, "er=0.1").stderr


def test_a_quantifier_and_a_conjunct_are_not_lost(stated):
    with pytest.raises(InputError, match="t=0.5 is outside the hypotheses"):
        evaluate(stated["ranged"], CACHED, t=0.5)
    assert "Only this inequality" in " ".join(str(solve(stated["pair"], "m", CACHED, target=2)).split())


def test_a_claim_is_rebuilt_around_its_inequality():
    for claim in (statement.sequent.claim for statement in library()):
        if found := inequality_in(claim):
            assert found.claim_with(found.relation.args[1]) == claim != found.claim_with(b.PI)


def test_unlike_things_are_not_one_symbol(stated):
    with pytest.raises(InputError, match="one name here"):
        evaluate(stated["alike"], CACHED, eps=1)
    assert set(compare(stated["average"], stated["smooth"], CACHED).legend) == {"R2"}
    assert compare(stated["on_m"], stated["on_five"], CACHED).verdict != "equal"


def test_a_symbol_is_whole_if_either_bound_or_the_setting_says_so(stated):
    assert compare(stated["real_d"], stated["whole_d"], CACHED).verdict == "first"
    assert compare(stated["real_d"], "1 + d^2", CACHED).verdict == "cross"
    assert compare(stated["real_d"], "1 + d^2", Setting(whole=["d"], cache=True)).verdict == "first"


@pytest.mark.usefixtures("light_prover")
def test_each_share_meets_its_premises_hypotheses(stated):
    found = evaluate(stated["both"], CACHED, m=1000, delta=0.2).as_json()["best_split"]
    assert dict(zip(found["premises"], found["shares"], strict=True)) == {"small": 0.1, "usual": 0.1}
    assert found["value"] == pytest.approx(2 * math.sqrt(math.log(10) / 2000))
    found = evaluate(stated["both"], CACHED, m=1000, delta=0.15).as_json()["best_split"]
    assert found["shares"][found["premises"].index("small")] == pytest.approx(0.1, abs=1e-4)
    assert max(found["shares"]) <= 0.1 and sum(found["shares"]) == pytest.approx(0.15)


def test_a_split_never_depends_on_the_sample(stated):
    found = evaluate(stated["adaptive"], CACHED, m=1000, delta=0.1, mean=0.5, mean2=0.1)
    assert len(found.bound.verdict.attempt.split.shares) == 2 and found.split is None


def tampered(monkeypatch, change):
    """Has the prover's account say something else than what the kernel checked."""
    check = bounds.check

    def checked(statement, **options):
        verdict = check(statement, **options)
        return replace(verdict, attempt=change(verdict.attempt))

    monkeypatch.setattr(bounds, "check", checked)


def halved(claim):
    found = inequality_in(claim)
    return found.claim_with(b.div(found.relation.args[1], 2))


@pytest.mark.usefixtures("light_prover")
def test_the_provers_account_of_a_split_is_not_believed(stated, monkeypatch):
    assert evaluate(stated["uneven"], CACHED, m=1000, delta=0.1).split is not None
    tampered(monkeypatch, lambda x: replace(x, split=replace(x.split, claim=halved(x.split.claim))))
    assert evaluate(stated["uneven"], CACHED, m=1000, delta=0.1).split is None


def test_the_provers_account_of_slack_is_not_believed(stated, monkeypatch):
    assert [slack.factor for slack in derive(stated["loose"], CACHED).slack] == [b.HALF]
    tampered(monkeypatch, lambda x: replace(x, reached=halved(x.reached)))
    assert derive(stated["loose"], CACHED).slack == ()


def test_nothing_is_proved_without_the_kernel(monkeypatch):
    def answers():
        return [
            solve("1/m", "m", target=0.1),
            compare("1/m", "2/m"),
            compare("m", "3"),
            simplify("x + x"),
            simplify("1/m + 1/m^2", into="C/m"),
        ]

    assert all("proved" in str(answer) for answer in answers())
    monkeypatch.setattr(proofs, "lemma", lambda *_: None)
    assert not any("proved" in str(answer) for answer in answers())
    assert solve("1/m", "m", target=0.1).value is None


@pytest.mark.parametrize(("name", "status"), [("slip", "refuted"), ("on_slip", "gap")])
@pytest.mark.parametrize(
    "args",
    [
        ["derive"],
        ["eval", "m=10", "delta=0.05"],
        ["solve", "target=0.1", "delta=0.05"],
        ["simplify", "--into", "C sqrt(ln(1/δ)/m)"],
        ["compare", "9 sqrt(ln(1/δ)/m)"],
    ],
    ids=lambda args: args[0],
)
@pytest.mark.usefixtures("light_prover")
def test_every_command_has_checks_verdict(cli, path, name, status, args):
    command = args[0], name, *args[1:], "--file", path
    result = cli(*command)
    assert result.exit_code == 1 and f"({status})" in result.stdout
    assert "proved" not in result.stdout.lower().replace("not proved", "")
    found = json.loads(cli(*command, "--json").stdout)
    assert found.get("bounds", [found])[0]["status"] == status and not found.get("proved")


def test_a_false_citation_gives_no_constant(cli, path, stated):
    result = cli("solve", "mine", "--file", path, "--target", "0.1", "delta=0.05")
    assert (result.exit_code, result.stdout) == (2, "") and "it rests on slip" in result.stderr
    assert derive(stated["mine"]).constants == {}


def test_linked_hypotheses_count():
    assert compare("eps^2", "eps", Setting(given=["eps <= delta", "delta <= 1"])).verdict == "first"
    chain = compare("x^2", "4x", Setting(given=["x <= y", "y <= z", "z <= 4"]))
    assert chain.verdict == "first" and "z ≤ 4" in chain.assumptions
    crossed = compare("(x - 1)(x - 5)", "0", Setting(given=["x <= y", "y <= 3"]))
    assert [float(crossing.after) for crossing in crossed.crossings] == [pytest.approx(1, abs=1e-4)]
    assert solve("1/m", "m", Setting(given=["m >= k", "k >= 123"]), target=0.1).value == 123
    assert solve("1/m", "m", Setting(given=["m <= k", "k <= 5"]), target=0.1).value is None
    assert solve("1/m", "m", Setting(given=["m <= k", "ln k <= 2"]), target=0.1).value is None


def test_a_threshold_is_among_the_allowed_values():
    assert solve("1/m", "m", Setting(given=["m != 15"]), target=0.1).value == 10
    assert solve("d/m", "d", Setting(given=["d <= m"]), m=50, target=2).value == 50


def test_what_is_set_aside_is_not_called_smaller(stated):
    found = compare(stated["on_m"], "0", CACHED)
    assert found.verdict == "second"
    found = compare(stated["on_m"], "1/m", CACHED)
    assert (found.verdict, found.on_sides) == ("partial", "first") and "everywhere" not in str(found)


def test_values_that_a_quantity_may_never_take_refute_nothing(stated):
    found = compare(stated["on_m"], "mean^2", CACHED)
    assert (found.verdict, found.on_sides) == ("partial", "cross")


def test_a_threshold_that_only_the_grid_supports_is_no_answer(monkeypatch):
    dip = "(m - 123456)^2 >= 1"
    assert solve(dip, "m").value == 123457
    monkeypatch.setattr(NumberLine, "runs", lambda self, claim: self._runs(claim, set(self.grid), {}))
    assert solve(dip, "m").value is None
    assert not compare("(m - 123456)^2 (m - 5)", "1/2").complete


def test_printed_numbers_are_on_the_safe_side():
    assert "0.333334" in str(evaluate("1/3")) and evaluate("exp(-5000)").value > 0
    assert solve("1/x", "x", target=3).value == 0.333334
    assert solve("3x", "x", target=2).value == 0.666666
    assert "which is 599.147 here" in str(solve("2sqrt(ln(1/δ)/2m)", "m", target=0.1, delta=0.05))


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.fractions(0, 1000, max_denominator=1000), st.integers(-30, 30), st.sampled_from([1, -1]))
def test_rounding_encloses_a_value(square, exponent, sign):
    scale = Fraction(10) ** exponent
    term = b.mul(sign * scale, b.sqrt(square))
    for read in (lambda way: shown(term, way), lambda way: repr(as_float(term, way))):
        low, high = (sign * Fraction(Decimal(read(way))) / scale for way in (DOWN, UP)[::sign])
        assert low**2 <= square <= high**2 and high - low <= high / 10**4
