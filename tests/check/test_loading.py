import random
import sys

import pytest
from support import ROOT

from radproof import InputError, find, load
from radproof.check import importing, select

TRUE = "Lemma(claim=mean(D, g) <= 1)"


def names(*paths):
    return [statement.name for statement in select(load(paths))]


@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/cases/*.py")), ids=lambda path: path.name)
def test_every_case_file_loads_whole(path):
    (file,) = load(path)
    assert len(file.statements) > 3 and not file.slips


def test_a_library_file_named_by_its_path_is_not_loaded_twice():
    from radproof.theorems import rademacher

    (file,) = load([ROOT / "theorems/rademacher.py", ROOT / "tests/../theorems/rademacher.py"])
    assert file.module is rademacher


@pytest.mark.parametrize("order", [1, -1])
def test_a_neighbour_is_imported_once_and_keeps_its_statements(theorem_file, capsys, order):
    first = theorem_file(f"print('loading'); base = {TRUE}", "mes théorèmes/base.py")
    second = theorem_file(f"from base import base\nnext_one = {TRUE}", "mes théorèmes/next one.py")
    assert names(*[first, second][::order]) == ["base", "next_one"][::order]
    assert capsys.readouterr() == ("", "loading\n")
    assert "base" not in sys.modules and str(first.parent) not in sys.path


def test_two_folders_each_have_their_own_neighbour_of_one_name(theorem_file):
    for folder in "12":
        theorem_file(f"top = {folder}", f"{folder}/common.py")
    text = "from common import top\nbound = Lemma(claim=mean(D, g) <= top)"
    files = load([theorem_file(text, f"{folder}/bounds.py") for folder in "12"])
    assert [file.statements[0].bound for file in files] == [1, 2]


def test_a_file_in_a_package_may_import_relatively(theorem_file):
    theorem_file("", "paper/__init__.py")
    theorem_file("top = 3", "paper/common.py")
    path = theorem_file("from .common import top\nbound = Lemma(claim=mean(D, g) <= top)", "paper/main.py")
    assert find("bound", path).bound == 3


@pytest.mark.parametrize("name", ["random.py", "sympy.py", "radproof.py", "v1.2.py", "notes.txt"])
def test_a_file_may_have_any_name(theorem_file, name):
    assert names(theorem_file(f"mine = {TRUE}", name)) == ["mine"]
    assert sys.modules["random"] is random


def test_an_edit_of_the_same_size_in_the_same_second_is_seen(theorem_file):
    for top in (1, 2):
        assert find("bound", theorem_file(f"bound = Lemma(claim=mean(D, g) <= {top})")).bound == top


def test_a_bom_and_crlf_load(theorem_file):
    path = theorem_file(f"mine = {TRUE}\n")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert find("mine", path).place.line == 5


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a = Lemma(claim=", "SyntaxError"),
        ("a = 1 / 0", "ZeroDivisionError"),
        ("a = Lemma(claim=maen(D, g) <= 1)", "Did you mean mean?"),
        ("del sqrt; sqrt(2)", "from sympy import sqrt"),
        ("from radproof import Lema", "Did you mean Lemma?"),
        ("import nowhere_to_be_found", "No module named"),
        ("raise SystemExit", "exits while it loads"),
        ("T = Sample('T', D, x)", "a size is a positive integer"),
        ("f = lambda: f(); f()", "calls itself"),
    ],
)
def test_a_file_that_does_not_load_names_its_line(theorem_file, cli, text, said):
    result = cli("check", theorem_file(text), "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "bounds.py:5: " in result.stderr and said in result.stderr
    assert "Traceback" not in result.stderr


def test_a_fault_in_a_neighbour_names_the_neighbour(theorem_file):
    theorem_file("\n\nx = 1\n1 / 0", "common.py")
    with pytest.raises(InputError, match=r"common.py:6: ZeroDivisionError"):
        load(theorem_file("import common"))


def test_a_slip_that_no_statement_uses_is_still_reported(theorem_file, cli):
    path = theorem_file(f"unused = mean(S, lambda a, b: a)\nmine = {TRUE}")
    (file,) = load(path)
    assert [slip.place.line for slip in file.slips] == [5]
    result = cli("check", path, "--no-search")
    assert result.exit_code == 1 and "bounds.py:5: the lambda of mean" in result.stdout


def test_usage_errors(theorem_file, tmp_path, cli):
    path = theorem_file(f"my_lemma = {TRUE}")
    for args, said in [
        ([tmp_path / "bound.py"], "no such file. Did you mean"),
        ([tmp_path], "is a folder"),
        ([theorem_file("", "empty.py")], "defines no statement"),
        ([path, "-k", "my_lemna"], "Did you mean my_lemma?"),
        ([path, "--jobs", "0"], "number of jobs"),
        ([path, "--budget", "nan"], "budget"),
        ([path, "--budget", "-1"], "budget"),
        (["--watch"], "needs a file"),
    ]:
        result = cli("check", *args)
        assert result.exit_code == 2 and said in result.stderr, args


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.py"
    with path.open("wb") as file:
        file.truncate(importing.LARGEST_FILE + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        load(path)


def test_find_takes_a_name_a_label_or_a_topic_and_prefers_the_users_file(theorem_file):
    from radproof.theorems.rademacher import corollary_4_4

    for name in ("corollary_4_4", "4.4", "Corollary 4.4", "rademacher.corollary_4_4"):
        assert find(name) is corollary_4_4
    assert find("corollary_4_4", theorem_file(f"corollary_4_4 = {TRUE}")) is not corollary_4_4
    with pytest.raises(InputError, match="Did you mean corollary_4_4"):
        find("corolary_4_4")
    with pytest.raises(InputError, match=r"a\.twin or b\.twin"):
        find("twin", [theorem_file(f"twin = {TRUE}", name) for name in ("a.py", "b.py")])
