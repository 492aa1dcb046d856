import copy
import json
import math
from xml.etree import ElementTree

import pytest
from search_support import CASES, cases

from radproof.errors import InputError
from radproof.search.laws import clopper_pearson
from radproof.search.saved import replay
from radproof.search.simulation import simulate

FALSE, TRAPS = CASES / "false_claims.py", CASES / "traps.py"
TWO_SIDED = cases("false_claims")["easy_two_sided_hoeffding"]

# As version 1 wrote it. Every later release must read this.
VERSION_1 = {
    "format": "radproof counterexample",
    "version": 1,
    "statement": "easy_two_sided_hoeffding",
    "file": "false_claims.py",
    "counterexample": {
        "symbols": {"m": "1", "epsilon": "1/2"},
        "objects": {"mu": [["x0", "1/2"], ["x1", "1/2"]], "u": [["x0", "0"], ["x1", "1"]]},
        "spaces": {"X": ["x0", "x1"]},
    },
}


def changed(section, name, value):
    data = copy.deepcopy(VERSION_1["counterexample"])
    data[section][name] = value
    return data


@pytest.fixture
def saved(tmp_path):
    def write(content):
        path = tmp_path / "saved.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    return write


def test_version_1_and_the_bare_model_replay():
    bare = {key: VERSION_1["counterexample"][key] for key in ("symbols", "objects")}
    assert replay(TWO_SIDED, VERSION_1).refutes and replay(TWO_SIDED, bare).refutes


@pytest.mark.parametrize(
    ("section", "name", "value", "status"),
    [
        ("symbols", "epsilon", "3/4", "satisfies"),
        ("symbols", "epsilon", "-1/2", "inadmissible"),
        ("symbols", "m", "3/2", "inadmissible"),
        ("symbols", "m", "1" + "0" * 30, "too long"),
        ("objects", "mu", [["x0", "1"], ["x1", "1"]], "inadmissible"),
        ("objects", "mu", [["x0", "3/2"], ["x1", "-1/2"]], "inadmissible"),
        ("objects", "mu", [["x0", "1/2"], ["x7", "1/2"]], "inadmissible"),
        ("objects", "u", [["x0", "0"], ["x1", "2"]], "inadmissible"),
        ("objects", "u", [["x0", "0"]], "inadmissible"),
        ("spaces", "X", ["x0", "x1", "x1"], "inadmissible"),
    ],
)
def test_an_altered_model_refutes_nothing(section, name, value, status):
    assert replay(TWO_SIDED, changed(section, name, value)).status == status


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('{"version": 1, "version": 1}', "one key twice"),
        ([], "is a JSON object"),
        (VERSION_1 | {"version": 3}, "upgrade radproof"),
        (VERSION_1 | {"counterexample": None}, "no counterexample"),
        (changed("symbols", "epsilon", 0.5), "epsilon: a number is an exact fraction"),
        (changed("symbols", "epsilon", "1/0"), "epsilon: a number is an exact fraction"),
        (changed("objects", "u", [["x0", "0"], ["x0", "1"]]), "u: a map has two rows"),
        (changed("objects", "mu", [["x0"]]), "mu: a row is a list of 2"),
        ({"symbols": {"m": "1"}}, "needs a value"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_file_is_named_with_its_fault(cli, saved, content, cause):
    result = cli("replay", saved(content), "--file", FALSE, "--name", TWO_SIDED.name)
    assert result.exit_code == 2 and cause in result.stderr and "saved.json" in result.stderr


def test_replay_runs_only_the_theorem_file_that_the_user_names(cli, saved):
    path = saved(VERSION_1 | {"file": str(FALSE)})
    assert "add --file" in cli("replay", path).stderr
    result = cli("replay", path, "--file", FALSE)
    assert result.exit_code == 0 and "0.6065" in result.stdout


def test_replay_reads_the_output_of_check(cli, saved):
    path = saved(cli("check", FALSE, "-k", "easy_sym", "--json", "--jobs", "1").stdout)
    assert json.loads(cli("replay", path, "--file", FALSE, "--json").stdout)["results"][0]["refutes"] is True


def test_replay_exits_1_once_the_claim_holds(cli, saved):
    path = saved(VERSION_1 | {"counterexample": changed("symbols", "epsilon", "3/4")})
    assert cli("replay", path, "--file", FALSE).exit_code == 1


def test_clopper_pearson():
    assert clopper_pearson(0, 20) == pytest.approx((0, 1 - 0.025 ** (1 / 20)))
    low, high = clopper_pearson(7, 30)
    assert binomial_tail(30, low, 7) == pytest.approx(0.025) == 1 - binomial_tail(30, high, 8)


def binomial_tail(n, p, least):
    return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(least, n + 1))


def test_a_coin_is_summed_exactly():
    result = simulate(cases("traps")["hoeffding_tail"], values={"m": 20}, sizes=[10])
    row = next(row for row in result.rates.rows if row.at == 0.2)
    assert row.truth.exact and row.truth.value == pytest.approx(binomial_tail(20, 0.5, 14))
    assert row.bound == pytest.approx(math.exp(-1.6))


def test_the_true_deviation_is_a_quantile():
    (row,) = simulate(cases("traps")["hoeffding"], sizes=[100], rates=False).growth.rows
    assert binomial_tail(100, 0.5, 59) <= 0.05 < binomial_tail(100, 0.5, 58)
    assert (row.truth.value, row.bound) == pytest.approx((0.08, math.sqrt(math.log(20) / 200)))


def test_a_large_family_gets_intervals_around_the_truth():
    # On ten even values from 0 to 1, the mean of 500 draws is close to normal.
    (row,) = simulate(cases("traps")["hoeffding"], family="thresholds", sizes=[500], rates=False).growth.rows
    assert not row.truth.exact and row.truth.low < 1.645 * math.sqrt(11 / 108 / 500) < row.truth.high


def test_simulate_shows_a_saved_model_breaking_its_bound(cli, saved, tmp_path):
    plot = tmp_path / "plot.svg"
    result = cli(
        "simulate", TWO_SIDED.name, "-f", FALSE, "--model", saved(VERSION_1), "--size", 5, "-o", plot
    )
    assert result.exit_code == 0 and "above the bound" in result.stdout
    assert len(ElementTree.parse(plot).getroot()) == 2


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("hoeffding", {"family": "coins"}, "Did you mean coin"),
        ("hoeffding", {"values": {"detla": 0.1}}, "Did you mean delta"),
        ("hoeffding", {"values": {"m": 2.5}}, "m must be in"),
        ("hoeffding", {"values": {"delta": 2}, "rates": False}, "does not meet the hypotheses"),
        ("hoeffding", {"sizes": [10**9]}, "sizes from 1"),
        ("small_delta", {}, "nothing to simulate"),
    ],
)
def test_simulate_refuses_with_the_cause(name, options, cause):
    with pytest.raises(InputError, match=cause):
        simulate(cases("traps")[name], **options)


def test_sharpen_as_json(cli):
    result = json.loads(cli("sharpen", "small_delta", "-f", TRAPS, "--budget", 0.2, "--json").stdout)
    assert result["constants"][0]["sharp"] and result["hypotheses"][0]["without"] == "false"


@pytest.mark.parametrize(
    ("claim", "has_interval"),
    [
        ("E(mean(S, g) ** 2) <= 1", True),
        ("E(mean(S, g) ** 3) ** 2 <= 1", False),
        ("P(mean(S, g) >= delta) <= 1 / delta", True),
        ("P(empirical_rademacher(F, S) >= delta) <= 1 / delta", False),
    ],
)
def test_a_row_that_an_inner_simulation_may_bias_has_no_interval(cli, theorem_file, claim, has_interval):
    path = theorem_file(f"F = FunctionClass('F', X, Interval(0, 1))\nmine = Lemma(claim={claim})")
    options = "--family", "thresholds", "--size", 60, "m=60", "--draws", 16
    (row,) = json.loads(cli("simulate", "mine", path, *options, "--json").stdout)["growth"]["rows"]
    assert not row["exact"] and (row["low"] is not None) == has_interval
