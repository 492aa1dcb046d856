"""Every kind of output has the whole statement, and in a document a sign has one meaning."""

import json

import pytest

from radproof import check, find

HIDDEN = r"""
    A = FunctionClass("A", indices(m), Reals)

    @notation(r"H(#1)")
    def entropy(functions):
        return log(card(functions))

    a = Lemma(claim=sup(A, lambda a: a(1)) < sup(A, lambda a: a(1) + 1) + entropy(A), proof=by())
"""
HYPOTHESES = "be non-empty, finite and uniformly bounded"
QUICKLY = ("--no-search", "--jobs", 1)


@pytest.mark.parametrize("form", ["article", "beamer", "macros"])
def test_latex_has_the_standing_hypotheses(cli, theorem_file, form):
    result = cli("latex", theorem_file(HIDDEN), "--format", form, *QUICKLY)
    assert HYPOTHESES in result.stdout and "not proved" not in result.stdout


def test_the_report_has_the_standing_hypotheses(cli, theorem_file, tmp_path):
    cli("report", theorem_file(HIDDEN), "-o", tmp_path / "report.html", *QUICKLY)
    assert HYPOTHESES in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_statement_on_its_own_defines_its_notation(cli, theorem_file):
    path = theorem_file(HIDDEN)
    (result,) = json.loads(cli("check", path, "--json", *QUICKLY).stdout)["results"]
    said = result["sentence"]
    assert result["status"] == "proved" and HYPOTHESES in said and said.endswith("Here H(A) = ln |A|.")
    verdict = check(find("a", path), search=False)
    for text in (cli("check", path, "-v", *QUICKLY).stdout, cli("explain", "a", "--file", path).stdout):
        assert said in " ".join(text.split())
    for shown in (verdict, verdict.statement):
        html = shown._repr_mimebundle_()["text/html"]
        assert HYPOTHESES in html and "Here" in html


def test_the_json_has_the_statement_under_every_verdict(cli, theorem_file):
    path = theorem_file("""
        derived = Lemma(claim=mean(D, g) <= Unknown("C"), proof=by())
        false = Lemma(given=[x <= 2], claim=x <= 1)
        undefined = Lemma(claim=log(x) <= x, proof=by())
        slipped = Lemma(claim=mean(D, lambda z: z) <= 1)
    """)
    results = json.loads(cli("check", path, "--json", "--jobs", 1).stdout)["results"]
    assert [(result["status"], result["sentence"]) for result in results] == [
        ("proved", "Let g: X → [0, 1]. Let D be a distribution on X. Then E_{x∼D}[g(x)] ≤ 1."),
        ("refuted", "For any x ≤ 2, x ≤ 1."),
        ("error", "For any x ∈ ℝ, ln x ≤ x."),
        ("error", None),
    ]


def test_a_counterexample_has_the_names_of_its_claim(cli, theorem_file):
    path = theorem_file('a = Lemma(claim=Symbol("eps") <= Symbol("epsilon"))')
    report = " ".join(cli("check", path, "--jobs", 1).stdout.split())
    assert "claim ε ≤ ε′" in report and ", ε′ = " in report and "right ε′ = " in report


def test_a_sign_keeps_its_meaning_through_a_document(cli, theorem_file):
    path = theorem_file(r"""
        def scaled(k):
            return notation(r"K(#1)")(lambda value: k * value)

        a = Lemma(claim=scaled(2)(x) <= 1)
        b = Lemma(claim=scaled(2)(delta) <= 2)
        c = Lemma(claim=scaled(3)(x) <= 3)
    """)
    source = cli("latex", path, *QUICKLY).stdout
    assert source.count(r"\begin{definition}") == 1
    shown = [source.index(part) for part in ("K(x) = 2x", r"K(x) \le 1", r"K(\delta) \le 2", r"3x \le 3")]
    assert shown == sorted(shown)


def test_a_calculation_about_regrouping_shows_each_step(cli, theorem_file):
    path = theorem_file("""
        root = sqrt(delta)
        apart, together = root + sqrt(2) * root, (1 + sqrt(2)) * root
        a = Lemma(claim=apart <= 3 * root, proof=steps(apart, equals(together), at_most(3 * root)))
    """)
    calculation = cli("latex", path, *QUICKLY).stdout.partition(r"\begin{proof}")[2]
    assert calculation.partition("=")[0].count(r"\sqrt{\delta}") == 2


def test_a_definition_keeps_the_names_of_its_sign_and_of_what_it_hides(cli, theorem_file):
    path = theorem_file(r"""
        hidden = Symbol("epsilon", positive=True)
        times = notation(r"K(#1)")(lambda value: exp(value) + hidden)
        a = Lemma(claim=sup(Interval(0, 1), lambda eps: times(eps)) <= 1)
        also = notation(r"J(#1)")(lambda value: 2 * value)
        b = Lemma(claim=also(x) <= sup(Interval(0, 1), lambda J: also(J)))
    """)
    source = cli("latex", path, *QUICKLY).stdout
    assert r"K(\epsilon') = " in source and r"e^{\epsilon'}" in source and "J(J')" in source


def test_a_mapping_that_omits_an_argument_stands_for_one_value_of_it(cli, theorem_file):
    path = theorem_file("""
        F, Q = FunctionClass("F", X, Interval(0, 1)), Distribution("Q", X)
        a = Lemma(claim=rademacher(F, D, m) <= 1)
        b = Lemma(claim=rademacher(F, D, m) <= rademacher(F, Q, m))
    """)
    source = cli("latex", path, "--map", r"rademacher=\Rad_{#3}(#1)", *QUICKLY).stdout
    assert source.count(r"\Rad_{m}(\mathcal{F}) = ") == 1
    assert r"\Rad_{m}(\mathcal{F}) \le \mathbb{E}_{S\sim Q^{m}}" in source


def test_a_table_is_headed_by_its_variables_printed_name(cli, theorem_file):
    path = theorem_file('a = Lemma(claim=Eq(g(Sample("x", D, m)(1)), g(Point("x_1", X))))')
    assert cli("check", path, "--jobs", 1).stdout.count("x₁′") == 4
    assert r"\hline $x_{1}'$" in cli("latex", path, "--jobs", 1).stdout
