"""What TeX may read, with a TeX that ignores `openin_any`."""

import pytest

from radproof.reports.notes import pdf

pytestmark = pytest.mark.needs(program="pdflatex")


@pytest.fixture
def compiled(cli, theorem_file, tmp_path, monkeypatch):
    monkeypatch.setitem(pdf._CONFINED, "openin_any", "a")
    (tmp_path / "private.tex").write_text("7")

    def run(*options, title="A bound"):
        path = theorem_file(f"mine = Lemma(claim=x <= x**2 + 1, title={title!r})")
        return cli("latex", path, "--no-search", "--jobs", 1, "-o", tmp_path / "n.pdf", *options)

    return run


@pytest.mark.parametrize(
    "latex",
    [r"\input{PATH}", r"\newread\f\openin\f=PATH \read\f to\line", r"\immediate\pdfobj stream file{PATH}"],
)
def test_no_pdf_is_written_if_tex_read_an_outside_file(compiled, tmp_path, latex):
    (tmp_path / "preamble.tex").write_text(latex.replace("PATH", str(tmp_path / "private.tex")))
    result = compiled("--preamble", tmp_path / "preamble.tex")
    assert result.exit_code == 2 and "private.tex, which is not on" in result.stderr
    assert not (tmp_path / "n.pdf").exists()


def test_a_title_has_tex_read_nothing(compiled, tmp_path):
    command = rf"\input{{{tmp_path / 'private.tex'}}}"
    assert compiled(title=f"{command} ${command}$").exit_code == 0


def test_a_package_on_the_search_path_is_read(compiled, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXINPUTS", f"{tmp_path}:")
    (tmp_path / "course.sty").write_text(r"\newcommand{\point}{z}")
    (tmp_path / "preamble.tex").write_text(r"\usepackage{course}")
    assert compiled("--preamble", tmp_path / "preamble.tex", "--map", r"x=\point").exit_code == 0
