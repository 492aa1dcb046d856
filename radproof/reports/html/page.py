"""The report, and the fragments that Jupyter shows. Their markup is in `templates/`."""

from __future__ import annotations

from typing import NamedTuple

from markupsafe import Markup

from radproof.check import Verdict
from radproof.errors import InputError
from radproof.language.statements import STATUSES, Statement
from radproof.printing import sentences
from radproof.printing.boxes import EMPTY, Box, leaf, row
from radproof.printing.layout import Layout
from radproof.printing.names import symbol
from radproof.printing.render import to_text
from radproof.printing.tex import tex
from radproof.reports.counterexamples import layout_of
from radproof.reports.html.graph import graph
from radproof.reports.html.mathml import math
from radproof.reports.notes.blocks import Document, Entry, Paragraph, Styled, punctuated
from radproof.reports.notes.breaking import break_lines
from radproof.reports.notes.counterexamples import counterexample
from radproof.reports.notes.document import standalone_entry
from radproof.reports.templating import environment
from radproof.reports.terminal import bracket_words
from radproof.search import Counterexample

LINE_EMS = 44
_SIZES, _DRAWS = (2, 4, 8, 16, 32, 64, 128), 256


def page(notes: Document, plots: bool = True) -> str:
    title = "".join(to_text(p) if isinstance(p, Box) else p for p in notes.title if isinstance(p, str | Box))
    template = TEMPLATES.get_template("report.html")
    return template.render(notes=notes, title=title, graph=graph(notes.entries), plots=plots)


def fragment(value: Statement | Verdict | Counterexample) -> str:
    shown: Entry | Paragraph
    if isinstance(value, Verdict):
        shown = standalone_entry(value)
    elif isinstance(value, Counterexample):
        shown = _model(value)
    elif value.slip is not None:
        shown = [Styled("strong", "Ill-formed."), f" {value.slip}"]
    else:
        # It has no verdict yet, so it is headed as a claim, and not as a theorem.
        said = sentences.statement(Layout(value.sequent, plain=False), value.sequent)
        shown = [Styled("strong", "Claim"), " ", Styled("code", value.name), ". ", *said]
    return TEMPLATES.get_template("notebook.html").render(shown=shown)


def _model(model: Counterexample) -> Paragraph:
    return counterexample(layout_of(model, plain=False), model)


def display_lines(box: Box, mark: str) -> list[Box]:
    *lines, last = break_lines(box, LINE_EMS)
    return [*lines, row(last, leaf("symbol", mark)) if mark else last]


def equation(name: str, value: Box) -> Box:
    return tex("#1 = #2", symbol(name), value)


def refuted_share(verdict: Verdict, name: str) -> float | None:
    """How far from 0 to a derived constant the search refutes the claim."""
    if (bracket := verdict.brackets.get(name)) is None:
        return None
    if bracket.factor_of is not None:
        return float(bracket.at_least)
    constant = verdict.constants[name]
    return float(bracket.at_least) / float(constant) if constant.is_number and constant > 0 else None


class Plot(NamedTuple):
    svg: Markup
    model: Paragraph


def plot(entry: Entry) -> Plot | None:
    """A confidence bound beside the true deviation as m grows, if it can be simulated."""
    verdict = entry.verdict
    if verdict is None or verdict.status not in ("proved", "cited"):
        return None
    if not sentences.is_confidence(verdict.sequent.claim):
        return None
    # These need NumPy, which a notebook that only shows a verdict has no use for.
    from radproof.reports.searches import curve_plot
    from radproof.search.simulation import simulate

    try:
        constants = verdict.attempt.constants
        found = simulate(verdict.statement, constants=constants, sizes=_SIZES, rates=False, draws=_DRAWS)
    except InputError:
        return None
    if found.growth is None or len(found.growth.rows) < 2:
        return None
    return Plot(Markup(curve_plot(found.growth)), _model(found.model))


_HELPERS = bracket_words, display_lines, equation, math, plot, punctuated, refuted_share
TEMPLATES = environment(
    {helper.__name__: helper for helper in _HELPERS} | {"EMPTY": EMPTY, "STATUSES": STATUSES}
)
