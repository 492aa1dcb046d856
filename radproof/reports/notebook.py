"""What Jupyter shows for a statement, a verdict or a counterexample. sympy shows terms through `printing`."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from radproof import printing
from radproof.check import Verdict
from radproof.language import Statement
from radproof.printing import sentences
from radproof.printing.layout import Layout
from radproof.reports.blackboard import layout_of
from radproof.reports.html import evidence, markup
from radproof.reports.notes.document import alone
from radproof.reports.notes.models import counterexample

if TYPE_CHECKING:
    from radproof.search.findings import Counterexample


def _statement(statement: Statement) -> tuple[str, str]:
    """It has no verdict yet, so it is headed as a claim, and not as a theorem."""
    if statement.slip is not None:
        return str(statement.slip), f"<b>Ill-formed.</b> {escape(str(statement.slip))}"
    sequent = statement.sequent
    said = markup.line([*sentences.statement(Layout(sequent, plain=False), sequent)])
    return printing.sentence(sequent), f"<b>Claim</b> <code>{escape(statement.name)}</code>. {said}"


def bundle(shown: Statement | Verdict | Counterexample) -> dict[str, str]:
    """The value for `_repr_mimebundle_`."""
    if isinstance(shown, Statement):
        text, html = _statement(shown)
    elif isinstance(shown, Verdict):
        entry = alone(shown)
        text, html = str(shown), markup.entry(entry, evidence.facts(entry))
    else:
        text, html = str(shown), markup.line(counterexample(layout_of(shown, plain=False), shown))
    return {
        "text/plain": text,
        "text/html": f'<style>{markup.style("entry")}</style><div class="radproof">{html}</div>',
    }
