"""A printed proof is an argument: it names what it uses, introduces its symbols, and concludes."""

import re

import pytest

from radproof import check, load
from radproof.printing.boxes import Box
from radproof.printing.render import to_text
from radproof.printing.sentences import Display
from radproof.reports.notes.blocks import Chain, Reference, Styled
from radproof.reports.notes.document import document
from radproof.reports.notes.latex import article
from radproof.reports.notes.pdf import compile_pdf

FILE = r"""
from sympy import *
from radproof import *
from radproof.theorems.rademacher import hoeffding, theorem_2_1
from radproof.theorems.martingales import azuma
from radproof.theorems.probability import chebyshev_inequality, sub_gaussian_tail

n = Symbol("n", integer=True, positive=True)
s, t, delta, x = symbols("s t delta x", positive=True)
X = Space("X"); D = Distribution("D", X); S = Sample("S", D, n)
g, h = Map("g", X, Interval(0, 1)), Map("h", X, Interval(0, 1))
u = Map("u", indices(n), Interval.open(0, 1))
Z = Independent("Z", lambda i: Interval(0, u(i)), n)
width = sqrt(log(2 / delta) / (2 * n))


def near(f):
    return mean(S, f) - mean(D, f) <= width


both = Lemma(given=[delta <= 1], claim=P(And(near(g), near(h))) >= 1 - delta, proof=by(hoeffding))
guided = Example(
    given=[delta <= 1],
    claim=P(And(near(g), near(h))) >= 1 - delta,
    proof=steps(*(have(P(near(f)) >= 1 - delta / 2, by(hoeffding)) for f in (g, h))),
)
unlike = Exercise(
    claim=P(total(Z, lambda z: z) - E(total(Z, lambda z: z)) >= s)
    <= exp(-2 * s**2 / total(indices(n), lambda i: u(i) ** 2)),
    proof=by(theorem_2_1),
)
plain = Remark(claim=2 * x <= 1 + x**2, proof=by(), wording=r"A square is $\ge 0$.", argument="Expand it.")
Y = Random("Y", Reals)
worded = Lemma(claim=x > 0, proof=steps(have(sub_gaussian(Y, x), label="a")))
F, y, z = FunctionClass("F", X, Interval(0, 1)), Point("y", X), Point("z", X)
extremes = Lemma(
    claim=sup(F, lambda f: f(y) + f(z)) <= sup(F, lambda f: f(y)) + sup(F, lambda f: f(z)),
    proof=by(),
)
instance = Lemma(
    given=[forall(Reals, lambda r: E(exp(r * Y)) <= exp(r**2))],
    claim=E(exp(s * Y)) + E(exp(-s * Y)) <= 2 * exp(s**2),
    proof=by(),
)
pointwise = Lemma(given=[finite(E(Y**4))], claim=P(Abs(Y) >= s) <= E(Y**4) / s**4, proof=by())
deviations = Lemma(
    given=[finite(E(Y**2)), variance(Y) <= 1],
    claim=P(Abs(Y - E(Y)) >= 2 * t) <= 1 / (4 * t**2),
    proof=by(chebyshev_inequality),
)
two_sided = Lemma(
    given=[sub_gaussian(Y, 1)],
    claim=P(Abs(Y - E(Y)) >= s) <= 2 * exp(-(s**2) / 2),
    proof=by(sub_gaussian_tail),
)
M = Process("M", Interval(-1, 1), n)
stake = Predictable("A", M, Interval(0, 1))
betting = Lemma(
    given=[forall(indices(n), lambda i: almost_surely(Eq(E(M(i), given=M.before(i)), 0)))],
    claim=P(total(indices(n), lambda i: stake(i) * M(i)) >= s) <= exp(-(s**2) / (4 * n)),
    proof=by(azuma),
)
wrong = Lemma(claim=x <= 1, proof=by(), wording="All is small.", argument="Clearly.")
"""


def said(paragraph):
    def piece(p):
        match p:
            case Box():
                return f"${to_text(p)}$"
            case Display(box):
                return piece(box)
            case Chain(start, lines):
                return piece(start) + "".join(f"{piece(line.box)} ({said(line.reason)})" for line in lines)
            case Reference():
                return p.label
            case Styled():
                return p.text
        return p

    return "".join(map(piece, paragraph))


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    path = tmp_path_factory.mktemp("notes") / "lecture.py"
    path.write_text(FILE, encoding="utf-8")
    files = load(path)
    return document(files, [check(statement, search=False) for statement in files[0].statements])


@pytest.fixture(scope="module")
def entries(notes):
    return {entry.reference.key: entry for entry in notes.entries}


def test_a_found_proof_says_what_is_applied_to_what_and_concludes(entries):
    proof = said(entries["both"].proof[0])
    assert re.search(r"By Hoeffding's inequality for a mean \(Corollary R1\) with \$a = 0\$", proof)
    assert proof.startswith("Draw $S ∼ D^n$.") and "Likewise, with the same probability" in proof
    assert proof.endswith("The claim follows by the union bound.")


def test_likely_lines_are_joined_by_the_union_bound(entries):
    assert "By the union bound, these hold together with probability at least $1 − δ$" in said(
        entries["guided"].proof[0]
    )


def test_a_step_that_is_the_claim_is_not_printed_again(entries):
    assert "$" not in said(entries["plain"].proof[-1])


def test_a_proof_by_contradiction_chooses_its_witnesses_and_uses_them(entries):
    proof = said(entries["extremes"].proof[0])
    assert re.search(r"Suppose, for a contradiction, .* Choose \$f\$ in \$F\$ such that", proof)
    assert proof.count("the definition of a supremum") == proof.count("Likewise") == 1
    proof = said(entries["pointwise"].proof[0])
    assert "Choose an outcome at which $1[|Y| ≥ s] − Y⁴/s⁴$ is at least its mean" in proof


def test_a_hypothesis_is_applied_to_named_values(entries):
    proof = said(entries["instance"].proof[0])
    assert "By hypothesis at $s$" in proof and "By hypothesis at $−s$" in proof and "Suppose" not in proof


def test_a_premises_letter_is_not_equated_with_the_authors(entries):
    assert "with $2t$ in place of $t$" in said(entries["deviations"].proof[0])


def test_a_process_is_not_shown_by_the_past_that_a_premise_reads(entries):
    assert re.search(r"n (Aᵢ Mᵢ|Mᵢ Aᵢ) < s", said(entries["betting"].proof[0]))


def test_a_symmetric_case_takes_a_sentence(entries):
    assert "Likewise, with the same probability" in said(entries["two_sided"].proof[0])


@pytest.mark.parametrize("name", ["both", "guided", "unlike", "extremes", "instance"])
def test_each_printed_letter_is_bound_or_introduced(entries, name):
    def letters(text):
        """Those of the formulas, but for a premise's own, and those that a formula binds."""
        formulas = (re.sub(r"^\w = ", "", x.replace("ᵢ", "_i")) for x in re.findall(r"\$(.*?)\$", text))
        return {
            c
            for x in formulas
            for c in re.findall("[A-Za-zα-ω]′*", re.sub("ln|exp|sup", "", x))
            if not re.search(f"{c}[=∼∈]", x)
        }

    statement, proof = said(entries[name].body[0]), said(entries[name].proof[0])
    opening = re.findall(r"(?:Let|Draw|Below,|Choose) .*?\. ", proof)
    assert letters(proof) <= letters(statement + "".join(opening))


def test_the_library_is_quoted_in_the_authors_letters_and_without_its_numbers(entries):
    for name in ("hoeffding", "theorem_2_1"):
        text = said(entries[name].body[0])
        assert entries[name].reference.number.startswith("R") and "$n ≥ 1$" in text and "$m" not in text


def test_a_line_in_words_keeps_its_label_and_its_fault(entries):
    assert "Then $Y$ is $x$-sub-Gaussian (a) (not shown)." in "".join(map(said, entries["worded"].body))


def test_the_authors_words_stand_over_what_was_checked(entries):
    plain, wrong = entries["plain"], entries["wrong"]
    assert [said(part)[:26] for part in plain.body] == ["A square is $ ≥ 0$.", "As checked (proved). For a"]
    assert said(plain.proof[0]) == "Expand it." and said(plain.proof[1]).startswith("As checked (proved).")
    first, second, *_, last = map(said, wrong.body)
    assert first == "The following claim is not proved. All is small." and "As checked (gap)" in second
    assert last == "The author's argument, which is not checked. Clearly." and not wrong.proof


@pytest.mark.needs(program="pdflatex")
def test_examples_exercises_and_remarks_have_their_headings(notes):
    source = article(notes)
    assert all(rf"\begin{{{kind}}}" in source for kind in ("example", "exercise", "remark"))
    assert compile_pdf(source).flaws == []
