import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from support import ROOT

pytestmark = pytest.mark.needs("numba", "sklearn")

FILTERS = ROOT / "examples" / "filters.csv"


@pytest.fixture
def small(tmp_path):
    (tmp_path / "t.csv").write_text("f,[bold]g\n1,-1\n1,-1\n")
    return tmp_path / "t.csv"


def test_json_has_the_three_measures(cli, small):
    found = json.loads(cli("estimate", small, "--class", "table", "--json").stdout)
    assert (found["rademacher"]["value"], found["rademacher"]["exact"]) == (0.5, True)
    assert found["gaussian"]["value"] == pytest.approx(0.5641896) and found["discrepancy"]["value"] == 0


def test_a_ball_stands_beside_its_closed_form(cli, small):
    found = json.loads(cli("estimate", small, "--class", "l2", "--radius", 3, "--json").stdout)
    assert found["rademacher"]["value"] == pytest.approx(1.5 * 2**0.5) and found["closed_form"][
        "value"
    ] == pytest.approx(3)


def test_the_report_and_the_json_give_one_bound(cli):
    args = "estimate", FILTERS, "--labels", "label", "--delta", 0.01
    certificate, report = json.loads(cli(*args, "--json").stdout)["certificate"], cli(*args).stdout
    assert [bound["best"] for bound in certificate["bounds"]][:2] == [True, False]
    assert certificate["member"]["parameters"] == {"column": "forest"} and certificate["positive"] == "yes"
    printed = float(certificate["claim"].split(" is at most ")[1].rstrip("."))
    assert 0 <= printed - certificate["value"] < 1e-4 and "[best]" in report
    assert min(bound["value"] for bound in certificate["bounds"]) == certificate["chosen"]["value"]
    for sentence in (certificate["claim"], *certificate["assumptions"]):
        assert sentence in " ".join(report.split())
    assert any("No column was trained" in sentence for sentence in certificate["assumptions"])


@pytest.fixture
def certificate(cli, tmp_path):
    """The certificate for a file's text, or else the error."""

    def run(text, options, weights=None):
        (tmp_path / "t.csv").write_text(text)
        (tmp_path / "w.csv").write_text(weights or "")
        member = ["--member", tmp_path / "w.csv"] if weights else []
        result = cli("estimate", tmp_path / "t.csv", *options.split(), *member, "--json")
        return result.stderr if result.exit_code == 2 else json.loads(result.stdout)["certificate"]

    return run


def test_a_file_that_can_be_read_in_two_ways_is_asked_about(certificate):
    words = "good,broken,label\n" + "1,0,fraud\n0,1,legit\n" * 20
    assert "--positive" in certificate(words, "--labels label")
    assert (
        "column good, where a positive value predicts the label fraud"
        in (certificate(words, "--labels label --positive fraud")["claim"])
    )
    losses = "loss\n" + '""\n0.0\n' * 20
    assert "row 2: every cell is empty" in certificate(losses, "--range 0 1 --delta 0.05")
    assert "The 20 rows" in certificate(losses, "--range 0 1 --delta 0.05 --skip-blank")["assumptions"][0]
    counted = "id,x,y\n" + "".join(f"{k},{k * k % 7},{k // 10}\n" for k in range(20))
    assert "--drop id" in certificate(counted, "--class stumps --labels y")
    assert "+1 where x" in certificate(counted, "--class stumps --labels y --drop id")["claim"]


def test_a_tables_predictions_are_clipped_to_the_range_of_its_labels(certificate):
    found = certificate("p,y\n5,1\n0,0\n", "--labels y --loss squared --range 0 1")
    assert "column p, clipped to [0, 1]" in found["claim"] and found["sample_loss"] == 0


def test_a_members_number_counts_the_files_columns(certificate):
    assert "column a" in certificate("y,a,b\n1,1,0\n0,0,1\n", "--labels 1 --member 2")["claim"]


@pytest.mark.parametrize("weights", ["0\n1\n", "0,1\n", "w\n0\n1\n\n", "b,a\n1,0\n", ",w\nb,1\na,0\n"])
def test_weights_go_with_their_columns(certificate, weights):
    found = certificate("a,b,y\n1,3,1\n2,-4,0\n", "--class l1 --radius 1 --labels y", weights)
    assert found["member"]["parameters"] == {"weights": [0, 1]}


def test_weights_for_other_columns_are_refused(certificate):
    text, options = "a,b,y\n1,3,1\n2,-4,0\n", "--class l1 --radius 1 --labels y"
    assert "differ in their names" in certificate(text, options, "b,c\n1,0\n")
    assert "2 weights are needed" in certificate(text, options, "0.1\n0.2\n0.3\n")


def test_a_column_name_stays_text(cli, small):
    small.write_text("[bold]g,y\n1,0\n0,1\n")
    report = cli("estimate", small, "--labels", "y").stdout
    assert "column [bold]g" in report and "[vacuous]" in report


def test_a_learner_certifies_nothing(cli):
    args = "--learner", "DecisionTreeClassifier", "--set", "max_depth=1", "--draws", 4, "--labels", "label"
    found = json.loads(cli("estimate", FILTERS, *args, "--json").stdout)
    assert found["rademacher"]["lower_estimate"] and "max_depth=1" in found["description"]
    assert "certificate" not in found and "no bound" in found["notes"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--class l2", "needs --radius"),
        ("--radius 1", "--radius goes with"),
        ("--learner os.system", "no classifier"),
        ("--learner SVC --set c=1", "unexpected keyword"),
        ("--learner SVC --set C=-1", "could not be fitted"),
        ("--delta 0.1", "declared range"),
        ("--range 0 1", "row 2, column [bold]g"),
    ],
)
def test_misuse_exits_with_a_message(cli, small, options, message):
    result = cli("estimate", small, *options.split())
    assert result.exit_code == 2 and message in result.stderr and not result.stdout


def test_without_the_extra_it_says_how_to_install(cli, small, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    result = cli("estimate", small)
    assert result.exit_code == 2 and "[data]" in result.stderr


def test_twenty_rows_load_no_compiler(tmp_path):
    (tmp_path / "t.csv").write_text("".join(f"{k},{k * k % 23},{k % 7}\n" for k in range(20)))
    script = (
        "import sys; from radproof.cli.app import app\n"
        "for k in 'table', 'stumps': app(['estimate', sys.argv[1], '--class', k], standalone_mode=False)\n"
        "sys.exit(', '.join({'numba', 'sympy', 'sklearn', 'scipy'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "t.csv"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "exact" in done.stdout


def test_it_runs_with_no_folder_to_write_to(tmp_path):
    """A file stands where each cache folder would be, which stops the superuser too."""
    package = shutil.copytree(
        ROOT / "radproof", tmp_path / "radproof", ignore=shutil.ignore_patterns("__pycache__", "theorems")
    )
    blocked = package / "data" / "loops" / "__pycache__"
    blocked.touch()
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "RADPROOF_CACHE_DIR"], str(blocked))
    np.save(tmp_path / "t.npy", np.random.default_rng(0).normal(size=(300, 9)))
    command = [sys.executable, "-m", "radproof", "estimate", "t.npy", "--class", "stumps"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | folders, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "Rademacher average" in done.stdout
