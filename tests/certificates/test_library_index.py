"""The index spares a replay only of the very files that were replayed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from radproof import find
from radproof.certificates import index, library, saved
from radproof.certificates.verifying import shipped
from radproof.prover import attempts

COROLLARY = "radproof.theorems.rademacher", "corollary_4_4"


def test_the_index_is_of_the_library_and_the_kernel_as_they_are():
    built = {name for module in library.topics() for name in library.built(module) or ()}
    assert built and index.verified().keys() == built, "run `radproof verify --save`"
    assert index.is_of_this_language(), "run `radproof verify --save`"


def test_the_seal_covers_all_the_code_that_a_replay_imports():
    code = "import sys, radproof.certificates.verifying; print(*(m.__file__ for n, m in sys.modules.items()"
    code += " if n.startswith('radproof.')), sep='\\n')"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    package = Path(index.__file__).parents[1]
    sealed = {file for pattern in index.REPLAYING for file in package.glob(pattern)}
    others = {file.name for file in set(map(Path, run.stdout.splitlines())) - sealed}
    assert others == {"display.py", "errors.py", "files.py", "threads.py"}


def test_it_gives_the_attempt_that_a_replay_gives(monkeypatch):
    statement = find(COROLLARY[1])
    replayed = attempts.Checker(replays=True).attempt(statement)
    monkeypatch.setattr(attempts, "replayed", lambda *_: pytest.fail("it was replayed"))
    assert attempts.Checker().attempt(statement) == replayed and replayed.status == "proved"
    assert index.verified()[COROLLARY].about("rests_on") == [cited.name for cited in replayed.rests_on]


def test_it_does_not_vouch_for_what_rests_on_a_distrusted_result(monkeypatch):
    monkeypatch.setattr(attempts.Checker, "_search", lambda *_: attempts.Outcome(attempts.Attempt("gap")))
    checker = attempts.Checker(frozenset([find("theorem_2_1")]))
    assert checker.attempt(find(COROLLARY[1])).status == "gap"


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A folder that stands for the library's."""
    folder = shutil.copytree(index.path().parent, tmp_path / "theorems")
    topics = {module: folder / path.name for module, path in library.topics().items()}
    monkeypatch.setattr(library, "topics", lambda: topics)
    assert index.verified.__wrapped__()
    return folder


@pytest.mark.parametrize("name", ["laws.py", "laws.proofs.json", "index.json"])
@pytest.mark.parametrize("is_lost", [False, True])
def test_any_change_to_the_library_voids_it(copy, name, is_lost):
    file = copy / name
    file.unlink() if is_lost else file.write_bytes(file.read_bytes().replace(b"given", b"givem", 1)[:-9])
    assert index.verified.__wrapped__() == {}


def test_a_change_to_the_kernel_voids_it(monkeypatch):
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path.name == "normal.py"))
    assert index.verified.__wrapped__() == {}


def test_verify_finds_an_entry_that_hides_a_citation(monkeypatch):
    statement = shipped()["radproof.theorems.classes", "sauer"]
    assert index.misstated([statement]) == []
    rows = json.loads(index.path().read_text(encoding="utf-8"))["statements"]
    (row,) = (row for row in rows if row["name"] == " ".join(statement.name))
    row["about"]["cited"] = ["frozenset"]
    forged = saved.Saved(row, index.verified()[statement.name]._reader)
    monkeypatch.setattr(index, "verified", lambda: {statement.name: forged})
    assert index.misstated([statement]) == [statement]


def test_a_bound_on_data_needs_no_sympy_and_is_the_same_without_the_index(monkeypatch):
    from radproof.data import Stumps, certify
    from radproof.data.bounds import library as bounds

    call = "certify(Stumps([[0], [1], [2], [3]]), [0, 0, 1, 1])"
    code = f"import sys; from radproof.data import *; print(ascii({call}.bounds), 'sympy' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    monkeypatch.setattr(bounds, "index", type("Stale", (), {"verified": dict}))
    monkeypatch.setattr(bounds, "_shaped", bounds._shaped.__wrapped__)
    assert run.stdout == f"{certify(Stumps([[0], [1], [2], [3]]), [0, 0, 1, 1]).bounds!a} False\n"
