import pytest

from radproof import InputError, check, check_files, find, memory
from radproof.check import Options, Run, load, select
from radproof.check.tasks import Prove, Search
from radproof.kernel.normal import normal
from radproof.prover.outcome import Attempt
from radproof.prover.shelf import shelved
from radproof.search import Finding

pytestmark = pytest.mark.usefixtures("light_search")
FALSE_CITATION = """
myth = Lemma(claim=mean(D, g) <= Rational(1, 4), proof=cited("Folklore"))
middle = Lemma(claim=mean(D, g) <= Rational(1, 2), proof=by(myth))
"""
# It is true, but with the elementary rules alone it has no proof.
HARD = "E(exp(mean(S, g) - mean(D, g))) <= exp(1 / (8 * m))"


def by_name(*args, **options):
    return {verdict.name: verdict for verdict in check_files(*args, **options)}


def test_each_status(theorem_file):
    verdicts = check_files(
        theorem_file(f"""
        proved = Lemma(claim=mean(D, g) <= 1, proof=by())
        cited_ = Lemma(claim={HARD}, proof=cited("Hoeffding, 1963"))
        refuted = Lemma(claim=mean(D, g) <= mean(S, g), proof=cited("Folklore"))
        gap = Lemma(claim={HARD}, proof=by())
        open_ = Lemma(claim={HARD})
        error = Lemma(claim=mean(D, g))
        """)
    )
    assert [v.status for v in verdicts] == [v.name.rstrip("_") for v in verdicts]
    assert [bool(v) for v in verdicts] == [True, True, False, False, False, False]


@pytest.mark.usefixtures("light_prover")
def test_a_result_on_a_refuted_citation_is_not_proved_though_it_is_imported_or_filtered_out(theorem_file):
    theorem_file(f"myth = Lemma(claim=And({HARD}, mean(D, g) <= 0), proof=cited('Folklore'))", "myths.py")
    path = theorem_file(f"""
        from myths import myth
        middle = Lemma(claim={HARD}, proof=by(myth))
        last = Lemma(claim={HARD} + 1 / m**2, proof=by(middle))
        """)
    assert by_name(path, match="last", search=False)["last"].status == "proved"
    verdict = by_name(path, match="last")["last"]
    assert verdict.status == "gap" and not verdict.alarm
    assert [premise.name for premise in verdict.false_premises] == ["myth"]


def test_auto_is_not_run_on_a_claim_that_is_refuted_at_once(theorem_file, monkeypatch):
    monkeypatch.setattr(Prove, "run", lambda task: pytest.fail("auto was run"))
    (verdict,) = check_files(theorem_file("wrong = Lemma(claim=mean(D, g) <= 0, proof=auto)"))
    assert verdict.status == "refuted"


@pytest.mark.parametrize("proof", ["by(myth)", "auto"])
def test_proved_from_a_false_citation_and_refuted_blames_the_citation(theorem_file, proof):
    verdict = by_name(theorem_file(FALSE_CITATION.replace("by(myth)", proof)))["middle"]
    assert verdict.status == "refuted"
    assert "rests on: myth" in verdict.alarm and "PROVED AND REFUTED" in str(verdict)


def test_a_tactic_that_ignores_distrust_still_proves_nothing(theorem_file, monkeypatch):
    path = theorem_file(FALSE_CITATION + "mine = Lemma(claim=mean(D, g) <= 1, proof=by(myth))")
    mine = find("mine", path)
    (myth,) = mine.proof.premises
    monkeypatch.setattr(
        Prove,
        "run",
        lambda task: Attempt("proved", uses=(myth,)) if task.statement is mine else Attempt("cited"),
    )
    assert check(mine).status == "gap"


def test_a_wrong_kernel_is_blamed_and_fails_the_run_whatever_was_expected(theorem_file, monkeypatch, cli):
    monkeypatch.setattr(Prove, "run", lambda task: Attempt("proved"))
    path = theorem_file("wrong = Lemma(claim=mean(D, g) <= 0, proof=by(), expect='refuted')")
    verdict = by_name(path)["wrong"]
    assert verdict.status == "refuted" and "kernel is at fault" in verdict.alarm and not verdict.ok


def test_a_library_citation_is_named_if_a_proof_from_it_is_refuted(theorem_file, monkeypatch):
    source = find("khintchine")
    run = Search.run
    monkeypatch.setattr(
        Search, "run", lambda task: Finding() if task.sequent == source.sequent else run(task)
    )
    monkeypatch.setattr(Prove, "run", lambda task: Attempt("proved", rests_on=(source,)))
    verdict = by_name(theorem_file("wrong = Lemma(claim=mean(D, g) <= 0, proof=by())"))["wrong"]
    assert f"or a cited result is false: {source.name}" in verdict.alarm


def test_a_false_step_is_told_from_one_that_is_not_shown(theorem_file):
    (verdict,) = check_files(
        theorem_file("""
        start = E(exp(mean(S, g) - mean(D, g)))
        chain = Lemma(claim=start <= 3, proof=steps(
            start,
            at_most(exp(1 / (8 * m))),
            at_most(1),
            at_most(3),
        ))
        """)
    )
    assert verdict.status == "gap"
    assert [line.status for line in verdict.lines] == ["gap", "refuted", "proved"]
    assert "step 1 is not shown  line 8" in str(verdict) and "step 2 is false  line 9" in str(verdict)


def test_an_unknown_gets_its_constant_and_a_bracket(theorem_file):
    (verdict,) = check_files(theorem_file("top = Lemma(claim=2 * mean(D, g) <= Unknown('C'), proof=by())"))
    assert verdict.constants == {"C": 2} and 1.9 < verdict.at_least["C"] < 2


@pytest.mark.parametrize(
    "statement",
    [
        "Lemma(claim=1 / mean(D, g) >= 1, proof=cited('Folklore'))",
        "Lemma(given=[x < 0, x > 1], claim=x <= 5)",
    ],
)
def test_an_undefined_term_or_contradictory_hypotheses_are_errors_with_their_line(theorem_file, statement):
    (verdict,) = check_files(theorem_file(f"mine = {statement}"))
    assert verdict.status == "error" and "bounds.py:5: " in verdict.message


def test_a_search_that_fails_vouches_for_nothing(theorem_file, monkeypatch):
    monkeypatch.setattr(Search, "run", lambda task: 1 / 0)
    found = by_name(theorem_file(FALSE_CITATION + "own = Lemma(claim=mean(D, g) <= 1, proof=by())"))
    assert [verdict.status for verdict in found.values()] == ["error", "gap", "proved"]
    assert "ZeroDivisionError" in found["own"].warnings[0]


def test_check_wants_a_statement():
    with pytest.raises(InputError, match="check_files"):
        check("examples/slips.py")


@pytest.mark.parametrize("claim", ["mean(S, g) <= 1", '2 * mean(S, g) <= Unknown("C")'])
def test_the_searches_that_start_beside_a_proof_are_those_that_its_verdict_needs(theorem_file, claim):
    (statement,) = select(load(theorem_file(f"a = Lemma(claim={claim}, proof=by())")))
    run = Run([statement], Options())
    assert all(run.verdicts())
    likely = run._judge.likely(statement)
    assert likely and all(task in run._results for task in likely)


def test_an_axiom_is_not_counted_as_cited(cli):
    assert "1 axiom in" in cli("check", "-k", "unit_balls", "--no-search").stdout


def test_the_caches_of_terms_are_emptied_once_memory_has_grown(theorem_file, monkeypatch):
    assert all(check_files(theorem_file("a = Lemma(claim=mean(D, g) <= 3, proof=by())"), search=False))
    assert normal.cache_info().currsize
    monkeypatch.setattr(memory, "MOST_NEW_BLOCKS", -1)
    memory.trim()
    assert not normal.cache_info().currsize and shelved.cache_info().currsize


def test_without_proofs_a_statement_is_only_searched(theorem_file, cli, monkeypatch):
    path = theorem_file(
        "true = Lemma(claim=mean(D, g) <= 3, proof=steps(mean(D, g), at_most(3)))\n"
        "false = Lemma(claim=mean(D, g) <= mean(S, g), proof=auto)"
    )
    monkeypatch.delattr("radproof.prover.attempts.attempt")
    true, false = check_files(path, prove=False, budget=0.2)
    assert (true.status, false.status) == ("open", "refuted")
    assert true.finding.tried and [line.status for line in true.lines] == ["open"]
    assert "1 refuted" in cli("check", path, "-k", "false", "--no-proof").stdout
    assert "nothing to do" in cli("check", path, "--no-proof", "--no-search").stderr
