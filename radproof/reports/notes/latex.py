"""A document as an article, as beamer slides, or as macros for notes that already exist."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from radproof.printing.glyphs import escape
from radproof.printing.render import to_latex
from radproof.reports.notes.blocks import Definition, Document, Entry, Heading, Prose
from radproof.reports.notes.typeset import Page, label
from radproof.reports.templating import environment

ARTICLE, SLIDES, UNKNOWN_PAGE = Page(room=40, safe=36), Page(room=38, safe=32), Page(room=32, safe=12)
RESULTS = ("Theorem", "Lemma", "Corollary", "Proposition", "Conjecture")
ASIDES = ("Counterexample", "Remark", "Example", "Exercise")

_TEMPLATES = environment(
    {"RESULTS": RESULTS, "ASIDES": ASIDES, "escape": escape, "label": label, "to_latex": to_latex},
    autoescape=False,
    # Jinja's own delimiters are common in LaTeX.
    **{"block_start_string": "<%", "variable_start_string": "<<", "comment_start_string": "<#"},
    **{"block_end_string": "%>", "variable_end_string": ">>", "comment_end_string": "#>"},
)


def article(notes: Document, preamble: str = "") -> str:
    """`preamble` is the user's own LaTeX, for the macros that a mapping of the notation uses."""
    return _TEMPLATES.get_template("article.tex").render(notes=notes, page=ARTICLE, preamble=preamble)


def slides(notes: Document, preamble: str = "") -> str:
    template = _TEMPLATES.get_template("slides.tex")
    return template.render(notes=notes, page=SLIDES, preamble=preamble, frames=_frames(notes))


def macros(notes: Document, environments: Mapping[str, str]) -> str:
    """`environments` has the user's name for an environment, by its heading."""
    template = _TEMPLATES.get_template("macros.tex")
    return template.render(notes=notes, page=UNKNOWN_PAGE, environments=environments)


def _frames(notes: Document) -> Iterator[tuple[str, list[str]]]:
    """A frame for each statement with the prose and definitions that lead to it, and one for its proof."""
    page = SLIDES
    section, lead = page.line(notes.title), [page.paragraphs(notes.abstract)]
    for block in notes.blocks:
        match block:
            case Heading(_, _, title):
                yield section, lead
                section, lead = page.line(title), []
            case Prose(paragraphs):
                lead.append(page.paragraphs(paragraphs))
            case Definition(_, body):
                lead.append(rf"\structure{{Definition.}} {page.paragraph(body)}")
            case Entry(reference):
                name, note = escape(reference.label), f" ({page.line(block.title)})" * bool(block.title)
                lead.append(rf"\structure{{\textbf{{{name}}}{note}.}} {page.paragraphs(block.body)}")
                yield section, lead
                yield f"Proof of {name}", [page.paragraphs(block.proof)]
                lead = []
    yield section, lead
