"""What the check measured of a statement: its brackets, its search, and its bound beside the truth."""

from __future__ import annotations

from html import escape

from radproof.check import Verdict
from radproof.errors import InputError
from radproof.printing.boxes import Box
from radproof.printing.names import symbol
from radproof.printing.sentences import is_confidence
from radproof.printing.tex import tex
from radproof.reports.blackboard import layout_of
from radproof.reports.html.markup import line
from radproof.reports.html.mathml import math
from radproof.reports.notes.blocks import Entry
from radproof.reports.notes.models import counterexample
from radproof.reports.terminal import bracket_words

_SIZES, _DRAWS = (2, 4, 8, 16, 32, 64, 128), 256


def facts(made: Entry) -> str:
    verdict = made.verdict
    if verdict is None:
        return ""
    rows = [("Derived", _constant(verdict, name, box)) for name, box in made.constants.items()]
    if verdict.status == "proved" and verdict.rests_on:
        rows.append(("Rests on", ", ".join(f"<code>{escape(name)}</code>" for name in verdict.rests_on)))
    if verdict.status == "proved" and verdict.attempt.script:
        rows.append(("Found", f"<code>{escape(verdict.attempt.script)}</code>"))
    if verdict.finding is not None and verdict.status in ("proved", "cited", "gap"):
        rows.append(("Search", escape(verdict.finding.summary())))
    if verdict.finding is not None and verdict.finding.evidence is not None:
        rows.append(("Simulation", escape(verdict.finding.evidence.summary())))
    if verdict.expect not in (None, verdict.status):
        rows.append(("Expected", escape(str(verdict.expect))))
    rows += [("Warning", escape(warning)) for warning in verdict.warnings]
    return f"<dl>{''.join(f'<dt>{name}</dt><dd>{value}</dd>' for name, value in rows)}</dl>" * bool(rows)


def _constant(verdict: Verdict, name: str, value: Box) -> str:
    """A derived constant, and a bar from 0 to it that is red as far as the search refutes."""
    shown, bracket = math(tex("#1 = #2", symbol(name), value)), verdict.brackets.get(name)
    constant = verdict.constants[name]
    if bracket is None or (bracket.factor_of is None and not (constant.is_number and constant > 0)):
        return shown
    least, most = float(bracket.at_least), float(constant) if bracket.factor_of is None else 1.0
    words = escape(bracket_words(verdict, name))
    return f'{shown}<span class="bracket" style="--refuted:{least / most:.1%}"></span>{words}'


def plot(verdict: Verdict) -> str:
    """A confidence bound beside the true deviation as m grows, or nothing if it can't be simulated."""
    if verdict.status not in ("proved", "cited") or not is_confidence(verdict.sequent.claim):
        return ""
    # These need NumPy, which a notebook that only shows a verdict has no use for.
    from radproof.reports.searches import curve_plot
    from radproof.search.simulation import simulate

    try:
        constants = verdict.attempt.constants
        found = simulate(verdict.statement, constants=constants, sizes=_SIZES, rates=False, draws=_DRAWS)
    except InputError:
        return ""
    if found.growth is None or len(found.growth.rows) < 2:
        return ""
    model = line(counterexample(layout_of(found.model, plain=False), found.model))
    caption = f"<details><summary>The bound and the truth, on one small model</summary>{model}</details>"
    return f"<figure>{curve_plot(found.growth)}<figcaption>{caption}</figcaption></figure>"
