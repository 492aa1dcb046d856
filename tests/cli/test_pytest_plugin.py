import pytest

FILE = """
fine = Lemma(claim=mean(D, g) <= 1, proof=by())
known = Lemma(claim=mean(D, g) <= 0, expect="refuted")
wrong = Lemma(claim=mean(D, g) <= mean(S, g))
"""


@pytest.fixture
def run(pytester, theorem_file, tmp_path):
    """Runs pytest on a paper's folder, which also has a test and a script that must not run."""
    theorem_file(FILE, "paper/bounds.py")
    (tmp_path / "paper/test_other.py").write_text("def test_it(): pass")
    (tmp_path / "paper/script.py").write_text("import radproof; raise SystemExit")
    # pytester unloads the modules that a run imports, which extension modules don't survive.
    return lambda *args, path="paper": pytester.runpytest_subprocess(tmp_path / path, "-p", "no:xdist", *args)


def test_it_stays_out_of_the_way_unless_asked(run, tmp_path):
    (tmp_path / "paper/test_light.py").write_text(
        "import sys\ndef test_it(): assert 'sympy' not in sys.modules"
    )
    run().assert_outcomes(passed=2)


def test_each_statement_is_a_test_and_a_failure_shows_its_counterexample(run):
    result = run("--radproof")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["refuted  wrong", "*distribution D*", "FAILED *bounds.py::wrong*"])


def test_files_may_be_named_in_the_configuration(run):
    options = "-o", "radproof_files=paper/b*.py", "--radproof-no-search"
    run(*options, path="paper/bounds.py::fine").assert_outcomes(passed=1)


def test_a_file_that_does_not_load_is_an_error_with_its_line(run, theorem_file):
    theorem_file("a = Lemma(claim=", "paper/bounds.py")
    result = run("--radproof", path="paper/bounds.py")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*bounds.py:5: SyntaxError*"])


def collected(pytester, patterns):
    pytester.makepyprojecttoml(
        f'[tool.pytest.ini_options]\ntestpaths = ["tests"]\nradproof_files = {patterns}'
    )
    return pytester.runpytest_subprocess("--collect-only", "-q", "-p", "no:xdist")


def test_a_pattern_reaches_every_depth_and_beyond_testpaths(pytester, theorem_file):
    wanted = ["bounds/a.py", "bounds/one/b.py", "bounds/one/two/c.py", "tests/bounds/deep/er/d.py"]
    for name in (*wanted, "other/e.py", "bounds/venv/f.py"):
        theorem_file("mine = Lemma(claim=x <= 1)", pytester.path / name)
    lines = collected(pytester, ["bounds/**/*.py", "bounds/a.py"]).outlines
    assert sorted(line for line in lines if "::" in line) == [f"{name}::mine" for name in wanted]


def test_a_pattern_that_matches_nothing_is_an_error(pytester):
    result = collected(pytester, ["bonds/*.py"])
    assert result.ret == pytest.ExitCode.USAGE_ERROR and "matches bonds/*.py" in result.stderr.str()


def test_a_file_that_gets_its_names_from_a_neighbour_is_collected(run, tmp_path):
    (tmp_path / "paper/more.py").write_text("from bounds import *\nmore = Lemma(claim=x <= x**2 + 1)")
    run("--radproof", "--radproof-no-search", "-k", "more").assert_outcomes(passed=1)
