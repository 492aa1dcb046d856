"""`check --save`, and the files that the first release saved."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT

pytestmark = pytest.mark.usefixtures("light_search")
RELEASED = Path(__file__).with_name("version_1")
HIGH, LOW = "mine = Lemma(claim=mean(D, g) < 1)", "mine = Lemma(claim=mean(D, g) > 0)"


def statuses(result):
    return [entry["status"] for entry in json.loads(result.stdout)["results"]]


@pytest.mark.parametrize("source", ["false_claims", "handout", "sample_mean", "slips"])
def test_the_files_of_the_first_release_replay(cli, source):
    (file,) = (
        path for folder in ("examples", "benchmarks/cases") for path in (ROOT / folder).glob(f"{source}.py")
    )
    saved = sorted(RELEASED.glob(f"{source}.*.json"))
    assert saved and statuses(cli("replay", *saved, "--file", file, "--json")) == ["refutes"] * len(saved)


@pytest.mark.parametrize("runs", [[(0, 1), (1, 0)], [(0,), (1,), (0,)]], ids=["together", "apart"])
def test_files_of_one_name_each_keep_their_counterexample(cli, theorem_file, tmp_path, runs):
    files = theorem_file(HIGH, "paper/a/thm.py"), theorem_file(LOW, "paper/b/thm.py")
    for run in runs:
        cli("check", *(files[k] for k in run), "--jobs", 1, "--save", tmp_path / "paper/out")
    moved = shutil.move(tmp_path / "paper", tmp_path / "moved")
    saved = {path.name: json.loads(path.read_text())["file"] for path in (moved / "out").iterdir()}
    assert saved == {"thm.mine.json": "../a/thm.py", "thm.mine.2.json": "../b/thm.py"}
    result = cli("replay", *(moved / "out").iterdir(), *moved.glob("*/thm.py"), "--json")
    assert statuses(result) == ["refutes", "refutes"]


def test_an_edited_file_is_kept_unless_forced(cli, theorem_file, tmp_path):
    command, path = (
        ("check", theorem_file(HIGH), "--jobs", 1, "--save", tmp_path),
        tmp_path / "bounds.mine.json",
    )
    cli(*command)
    path.write_text(edited := path.read_text().replace("x0", "heads"))
    assert "bounds.mine.2.json" in cli(*command).stderr and path.read_text() == edited
    cli(*command, "--force")
    assert "heads" not in path.read_text()


def test_a_file_is_no_folder_to_save_in(cli, theorem_file):
    result = cli("check", theorem_file(HIGH), "--save", theorem_file(HIGH))
    assert result.exit_code == 2 and "takes a folder" in result.stderr and not result.stdout


def test_a_false_step_replays_from_the_output_of_check(cli, theorem_file, tmp_path):
    path = theorem_file(
        "mine = Lemma(claim=mean(D, g) <= 3, proof=steps(mean(D, g), at_most(0), at_most(3)))"
    )
    (tmp_path / "all.json").write_text(cli("check", path, "--jobs", 1, "--json").stdout)
    assert statuses(cli("replay", tmp_path / "all.json", path, "--json")) == ["refutes"]


def test_a_draft_is_not_taken_for_the_librarys_result_of_its_name(cli, theorem_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("check", theorem_file(HIGH.replace("mine", "hoeffding")), "--jobs", 1, "--save", "out")
    result = cli("replay", "out/bounds.hoeffding.json")
    assert result.exit_code == 2 and "add --file bounds.py" in result.stderr


def test_a_counterexample_to_the_library_needs_no_file(cli, tmp_path):
    cli("check", "-k", "lemma_4_6_in_nats", "--jobs", 1, "--save", tmp_path)
    assert statuses(cli("replay", *tmp_path.iterdir(), "--json")) == ["refutes"]
