"""What a newcomer types, and what the commands make of a first lecture."""

import json
import re
from dataclasses import replace

import pytest
import sympy
from support import ROOT

from radproof import Distribution, Map, Space, check_files, find, load, mean, printing
from radproof.check.working import working
from radproof.language.lowering import lower
from radproof.printing.polish import polished
from radproof.prover.outcome import Attempt, Step
from radproof.terms import build as b

LECTURE = ROOT / "examples/importance_weighting.py"
LEMMA = "mine = Lemma(claim=mean(D, g) <= 1 + 1 / m, proof=by())"


def test_the_lecture_is_proved():
    verdicts = {verdict.name: verdict for verdict in check_files(LECTURE, search=False)}
    assert [verdict.status for verdict in verdicts.values()] == ["proved"] * 6
    assert verdicts["interval"].constants == {"C": 1 / sympy.sqrt(2)}


@pytest.mark.parametrize(
    "words",
    [
        "explain mine FILE --no-search",
        "explain --no-search FILE mine",
        "derive mine FILE",
        "eval mine FILE m=4",
        "list FILE",
        "list -f FILE",
    ],
)
def test_a_bare_theorem_file_is_looked_in(cli, theorem_file, words):
    path = theorem_file(LEMMA, "cours d'été.py")
    result = cli(*(path if word == "FILE" else word for word in words.split()))
    assert result.exit_code == 0 and "mine" in result.stdout


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("explain mine", "add --file 'my bounds.py'"),
        ("sharpen mine", "add --file 'my bounds.py'"),
        ("explain vc_bond", "Did you mean vc_bound? For one of your own, add --file FILE."),
        ("check mine", "write 'my bounds.py' -k mine"),
        ("latex hoeffding", "write -k hoeffding"),
    ],
)
def test_a_name_without_its_file_gets_advice_and_runs_nothing(cli, theorem_file, monkeypatch, words, advice):
    folder = theorem_file(f"{LEMMA}\nopen('ran', 'w').close()", "my bounds.py").parent
    monkeypatch.chdir(folder)
    result = cli(*words.split())
    assert result.exit_code == 2 and advice in result.stderr and not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (
            "a = Lemma(claim=x <= 1, proof=by(hoeffding))",
            "from radproof.theorems.rademacher import hoeffding",
        ),
        ("from radproof.theorems import hoeffding", "from radproof.theorems.rademacher import hoeffding"),
        ("from radproof.theorems.rademacher import sauer", "from radproof.theorems.classes import sauer"),
        (r'notation("\tau(#1)")', r"Python reads \tau as an escape"),
        (r'notation("\bar R(#1)")', r"Python reads \bar as an escape"),
        ('notation("R(#2)")(lambda f: 1)', "has no argument 2"),
        ("Map('u', X, [0, 1])", "Interval(0, 1) for a range, or FiniteSet(0, 1)"),
        ("Distribution('Q', X, {-1, 1})", "write FiniteSet(-1, 1)"),
    ],
)
def test_a_slip_says_what_to_write(cli, theorem_file, text, advice):
    result = cli("check", theorem_file(text))
    assert result.exit_code == 2 and advice in result.stderr


def test_the_notes_warn_of_mathematics_in_a_string_that_is_not_raw(cli, theorem_file):
    lines = [LEMMA, r'"A $\nu$."', r'"$$\frac12$$"', r'r"$\tau$"', r'"$x +\ny$\tand\nu"']
    path = theorem_file("\n".join(lines))
    warned = cli("latex", path, "--no-search", "--jobs", 1).stderr
    assert re.findall(r":(\d+): Python reads (\S+)", warned) == [("6", r"\nu"), ("7", r"\frac")]


def test_list_finds_a_result_by_its_notation(cli):
    found = {entry["name"] for entry in json.loads(cli("list", "variance", "--json").stdout)["results"]}
    assert {"popoviciu", "bernstein"} <= found and "hoeffding" not in found


def test_a_topic_comes_after_those_that_its_proofs_use():
    seen = set()
    for statement in (statement for file in load() for statement in file.statements):
        seen.add(statement.module)
        assert {premise.module for premise in getattr(statement.proof, "premises", ())} <= seen


@pytest.mark.parametrize(
    ("words", "least"),
    [(["1/m", "eps=0.1"], 10), (["eps/m", "eps=5", "--target", "0.1"], 50), (["1/m <= eps", "eps=0.1"], 10)],
)
def test_epsilon_is_the_target_unless_the_bound_has_one(cli, words, least):
    assert json.loads(cli("solve", *words, "--json").stdout)["value"] == least


def test_compare_does_not_call_a_bound_by_one_of_its_symbols(cli):
    shown = cli("compare", "B/m", "B/sqrt(m)").stdout
    assert "(1) = B/m" in shown and "(1) ≤ (2) everywhere (proved)" in shown


@pytest.mark.parametrize("name", ["clipped_bound", "finite_class_bound"])
def test_a_share_is_in_its_lowest_terms(cli, name):
    assert "with failure probability δ:" in cli("derive", name, LECTURE).stdout


def test_a_definition_brings_in_no_other_before_its_time(cli, theorem_file):
    path = theorem_file("""
        F = FunctionClass("F", X, Interval(0, 1))
        first = Lemma(claim=sensitivity(mean(S, lambda x: g(x) ** 2 + g(x)), S) <= 2)
        second = Lemma(claim=sensitivity(empirical_rademacher(F, S), S) <= 1)
    """)
    source = cli("latex", path, "--no-search", "--jobs", 1).stdout
    assert source.index("is the sensitivity") < source.index("rad:first") < source.index("Rademacher average")


def test_the_calculator_uses_the_proof_that_check_found(cli, theorem_file, monkeypatch):
    path = theorem_file("mine = Lemma(claim=mean(D, g) <= Unknown('C') + 1 / m, proof=by())")
    assert cli("check", path, "--no-search", "--jobs", 1).exit_code == 0
    monkeypatch.delattr("radproof.prover.attempts.attempt")
    assert "1.25" in cli("eval", "mine", path, "m=4").stdout


def test_a_fact_is_told_once_unless_it_adds_up(theorem_file):
    sequent = find("mine", theorem_file(LEMMA)).sequent
    plain = Step("rule", "by arithmetic", sequent.claim)
    doubled, shared = replace(plain, multiplier=b.num(2)), replace(plain, share=b.HALF)

    def told(*steps):
        return [(step.multiplier, step.share) for step in working(sequent, Attempt("proved", steps=steps))]

    assert told(plain, plain) == [(None, None)]
    assert told(plain, doubled) == told(doubled, plain) == [(b.num(2), None)]
    assert told(shared, shared) == [(None, b.HALF)] * 2


def test_minus_signs_that_the_prover_moved_in_come_out_again():
    X = Space("X")
    D, w = Distribution("D", X), Map("w", X, sympy.Interval(0, 5))
    moved = b.neg(lower(mean(D, lambda x: sympy.Max(-w(x), -2))))
    assert polished(moved) == lower(mean(D, lambda x: sympy.Min(w(x), 2)))
    assert printing.text(polished(b.power(b.neg(lower(mean(D, w))), 2))) == "E_{x∼D}[w(x)]²"


def test_the_notes_name_a_result_from_elsewhere(cli):
    source = cli("latex", LECTURE, "--no-search", "--jobs", 1).stdout
    assert "(Hoeffding's inequality, on both sides) with $a=0$" in source
    assert r"&= B. && \qedhere" in source
