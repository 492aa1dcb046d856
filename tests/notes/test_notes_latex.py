"""`radproof latex`: what the notes say, that they compile, and that users' text stays text."""

import random
import re
import subprocess
from xml.etree import ElementTree

import pytest
from support import ROOT

from radproof.check import Verdict, load, select
from radproof.printing.glyphs import ACCENTS, CHARACTERS, COMMANDS, FONTS
from radproof.printing.sentences import Display
from radproof.printing.tex import parse
from radproof.prover.outcome import Attempt
from radproof.reports.html.mathml import math
from radproof.reports.notes.blocks import Document, Prose
from radproof.reports.notes.document import document
from radproof.reports.notes.latex import article, slides
from radproof.reports.notes.pdf import compile_pdf

HANDOUT = ROOT / "examples" / "handout.py"
needs_tex = pytest.mark.needs(program="pdflatex")
needs_poppler = pytest.mark.needs(program="pdftotext")


def words_of(pdf):
    done = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    return " ".join(done.stdout.decode().split())


def unchecked(*paths):
    """The notes with each statement as a conjecture, which takes no time to check."""
    files = load(paths)
    return document(
        files, [Verdict(s, "open" if s.slip is None else "error", Attempt("open")) for s in select(files)]
    )


def environment(source, name):
    return re.search(
        rf"\\begin\{{(\w+)\}}[^\n]*\\label\{{rad:{name}\}}(.*?)\\end\{{\1\}}\n(.{{13}})", source, re.S
    ).groups()


@pytest.fixture(scope="module")
def handout(cli):
    result = cli("latex", HANDOUT, "--jobs", 1)
    assert result.exit_code == 0
    return result.stdout


def test_the_files_own_structure_is_kept(handout):
    order = [
        r"\title{Estimating a mean}",
        "How far is the mean of $m$",
        r"{One function}",
        r"\emph{whatever}",
        r"\Delta_{S}(g) = \mathbb{E}_{x\sim D}[g(x)] - \frac{1}{m}\sum_{i=1}^{m}g(x_{i})",
        "Hoeffding's inequality; Hoeffding, 1963",
        r"Setting the right side of Theorem~\radref{hoeffding}{1.1}",
        r"\Delta_{S}(g) \le \sqrt{\frac{\ln(1/\delta)}{2m}}",
        r"{Many functions}",
        "(by Jensen's inequality)",
    ]
    assert re.search(".*".join(map(re.escape, order)), handout, re.S)


def test_nothing_unproved_looks_proved(cli, theorem_file):
    path = theorem_file("""
        proved = Theorem(claim=mean(D, g) <= 1, proof=by())
        trusted = Theorem(claim=mean(D, g) <= 2, proof=cited("folklore"))
        guessed = Theorem(claim=E(mean(S, g) ** 2) <= 1)
        F = FunctionClass("F", X, Interval(0, 1))
        unshown = Theorem(claim=exists(F, lambda f: mean(D, f) >= sup(F, lambda h: mean(D, h))), proof=by())
        false = Theorem(claim=mean(D, g) <= Rational(1, 2), proof=cited("a misprint"))
        slipped = Theorem(claim=mean(D, lambda x: x) <= 1, proof=auto)
        stepped = Theorem(claim=mean(D, g) <= 1, proof=steps(mean(D, g), at_most(0, label="7"), at_most(1)))
    """)
    result = cli("latex", path, "--jobs", 1)
    for name, expected, said in [
        ("proved", "theorem", "Let"),
        ("trusted", "theorem", "Let"),
        ("guessed", "conjecture", "No proof is given"),
        ("unshown", "remark", "not proved"),
        ("false", "counterexample", r"\begin{tabular}"),
        ("slipped", "remark", "ill-formed"),
        ("stepped", "remark", "Step (7) is false"),
    ]:
        kind, body, following = environment(result.stdout, name)
        assert (kind, following == r"\begin{proof}") == (expected, name == "proved")
        assert said in body
    assert "false is refuted" in result.stderr


def test_labels_are_kept_and_no_number_is_used_twice(theorem_file):
    path = theorem_file("""
        # ---- 4 Bounds ----
        a = Lemma(claim=x <= 1)
        b = Lemma("4.2", claim=x <= 2)
        c = Lemma(claim=x <= 3)
        # ---- 4.1 More ----
        d = Lemma("4.3", claim=x <= 4)
        # ---- Last ----
        e = Lemma(claim=x <= 5)
    """)
    assert [entry.reference.number for entry in unchecked(path).entries] == [
        "4.1",
        "4.2",
        "4.A",
        "4.3",
        "5.1",
    ]


def test_a_premise_from_elsewhere_is_restated(cli):
    source = cli("latex", HANDOUT, "-k", "confidence", "--no-search", "--jobs", 1).stdout
    assert source.index("Results used from elsewhere") < source.index(r"\label{rad:hoeffding}")
    assert "Many functions" not in source


@needs_tex
def test_the_handout_compiles_cleanly(handout):
    assert compile_pdf(handout).flaws == []


@needs_tex
def test_every_case_and_example_is_set_inside_the_margin():
    paths = [*(ROOT / "benchmarks" / "cases").glob("*.py"), *(ROOT / "examples").glob("*.py")]
    assert compile_pdf(article(unchecked(*sorted(paths)))).flaws == []


@needs_tex
def test_long_formulas_break_or_shrink_and_flaws_are_noticed(theorem_file):
    path = theorem_file("""
        many = sum(log(k + x**2) * mean(D, lambda z: g(z) ** k) for k in range(2, 30))
        long = Lemma(given=[many >= 0], claim=P(many <= mean(S, g)) <= delta)
        unbreakable = Lemma(claim=sqrt(many) <= 1, title="a_very_long_name_" * 12)
    """)
    source = article(unchecked(path))
    assert environment(source, "long")[1].count("\\\\*\n") > 8
    assert compile_pdf(source).flaws == []
    assert "Overfull" in compile_pdf(source.replace(r"\radfit{0.5em}", "")).flaws[0]


AWKWARD = r"100% a_b & \input{/etc/passwd} <script> é ő ^^5c ~ #1 ] $ {"


@needs_tex
@needs_poppler
@pytest.mark.parametrize("form", [article, slides])
def test_awkward_text_comes_out_as_text(theorem_file, form):
    path = theorem_file(f"""
        # ---- {AWKWARD} ----
        # Costs $5 or $6, and $\\input{{x}}$ 中.
        théorème = Lemma({AWKWARD[:9]!r}, title={AWKWARD!r}, claim=Symbol("a%&") <= 1)
    """)
    compiled = compile_pdf(form(unchecked(path)))
    assert compiled.flaws == []
    words = words_of(compiled.pdf).replace(" ", "")
    assert words.count(AWKWARD.replace(" ", "")) == 2
    assert r"Costs$5or$6,and\inputx[U+4E2D]" in words and "a%&" in words


def test_a_mapping_reaches_formulas_prose_and_notation(cli, tmp_path):
    (tmp_path / "mine.toml").write_text("ln = '\\log'\ndeviation = '\\Dev{#1}'\nm = 'k'\n")
    options = ("--notation", tmp_path / "mine.toml", "--map", "m=n", "--map", "deltta=d", "--jobs", 1)
    result = cli("latex", HANDOUT, *options)
    assert r"\Dev{g} \le \sqrt{\frac{\log(1/\delta)}{2n}}" in result.stdout
    assert "mean of $n$ bounded" in result.stdout
    assert "Did you mean delta?" in result.stderr


def test_a_mapping_never_makes_two_variables_alike(cli, theorem_file):
    path = theorem_file("a = Lemma(claim=x <= m / delta)")
    assert r"x' \le \frac{x}{\delta}" in cli("latex", path, "--map", "m=x", "--no-search").stdout


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('ln = "\\log"', "single quotes"),
        ("m = 3", "line of LaTeX"),
        ("Lemma = 'a}'", "name of an environment"),
    ],
)
def test_a_bad_mapping_is_named(cli, tmp_path, content, said):
    (tmp_path / "mine.toml").write_text(content)
    result = cli("latex", HANDOUT, "--notation", tmp_path / "mine.toml")
    assert result.exit_code == 2 and said in result.stderr


OWN_NOTES = {
    "article": (
        r"\usepackage{amsmath,amssymb,amsthm,graphicx}\newtheorem{cor}{Korollar}",
        "{}",
        "Korollar 1",
    ),
    "beamer": (
        r"\newtheorem{cor}{Korollar}",
        r"\begin{{frame}}[allowframebreaks]{}\end{{frame}}",
        "Korollar",
    ),
}


@needs_tex
@needs_poppler
@pytest.mark.parametrize("kind", OWN_NOTES)
def test_macros_work_in_the_users_own_document(cli, kind):
    macros = cli("latex", HANDOUT, "--format", "macros", "--map", "Corollary=cor", "--jobs", 1).stdout
    preamble, frame, heading = OWN_NOTES[kind]
    calls = r"\raddefinition{deviation}\radstatement{confidence}\radproof{confidence}\radproof{biased}"
    calls += r"\radstatement{chosen_on_the_sample} C is \radconstant{confidence}{C}. \radbound{confidence}"
    opening = rf"\documentclass{{{kind}}}{preamble}" + "\n" + macros + r"\begin{document}"
    compiled = compile_pdf(opening + frame.format(calls) + r"\end{document}")
    assert [flaw for flaw in compiled.flaws if "vbox" not in flaw] == []
    assert all(said in words_of(compiled.pdf) for said in (heading, "Counterexample", "C is 1.", "Jensen"))
    if kind == "article":
        with pytest.raises(ValueError, match="no proof for chosen_on_the_sample"):
            compile_pdf(opening + r"\radproof{chosen_on_the_sample}\end{document}")


@pytest.fixture
def small(theorem_file):
    return theorem_file("a = Lemma(claim=x <= abs(x), proof=by())"), "--no-search", "--jobs", 1


def test_without_tex_the_source_is_still_written(cli, small, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = cli("latex", *small, "-o", tmp_path / "n.tex", "--pdf")
    assert result.exit_code == 2 and "apt install texlive" in result.stderr
    assert r"\end{document}" in (tmp_path / "n.tex").read_text()


@pytest.mark.parametrize("theirs", ["n.tex", "n.pdf"])
def test_a_file_of_the_users_is_not_overwritten(cli, small, tmp_path, theirs):
    (tmp_path / theirs).write_text("mine")
    result = cli("latex", *small, "-o", tmp_path / "n.tex", "--pdf")
    assert result.exit_code == 2 and "--force" in result.stderr
    assert (tmp_path / theirs).read_text() == "mine"


@needs_tex
def test_our_own_files_are_replaced_but_not_by_a_failed_run(cli, small, tmp_path):
    command = ("latex", *small, "-o", tmp_path / "n.pdf")
    assert cli(*command).exit_code == cli(*command).exit_code == 0
    before = (tmp_path / "n.pdf").read_bytes()
    result = cli(*command, "--map", r"x=\nosuchmacro")
    assert result.exit_code == 2 and "Undefined control sequence" in result.stderr
    assert (tmp_path / "n.pdf").read_bytes() == before


@needs_tex
def test_tex_has_no_shell_escape(monkeypatch):
    monkeypatch.setenv("shell_escape", "t")
    compile_pdf(
        r"\documentclass{article}\begin{document}\ifnum\pdfshellescape=0 off\else\failed\fi\end{document}"
    )


@needs_tex
def test_any_string_between_dollars_compiles():
    rng = random.Random(0)
    structure = r"\frac \sqrt \left \right \text \operatorname \binom #1 \\ \par \end ^ _ { } ' [ ] ( ) a 1"
    tokens = [*COMMANDS, *ACCENTS, *FONTS, *CHARACTERS, *"|#%&\\~é\n", *structure.split() * 12]
    boxes = [parse(" ".join(rng.choices(tokens, k=rng.randint(1, 14)))) for _ in range(1500)]
    prose = Prose([[box, " ", Display(box)] for box in boxes])
    flaws = compile_pdf(article(Document(["Title"], [], [prose]))).flaws
    assert [flaw for flaw in flaws if "Overfull" not in flaw] == []
    for box in boxes:
        ElementTree.fromstring(re.sub(r"&\w+;", "", math(box)))  # HTML has more entities than XML.
