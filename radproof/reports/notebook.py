"""What `print` and Jupyter show for a statement, a verdict or a counterexample."""

from __future__ import annotations

from radproof import printing
from radproof.check import Verdict
from radproof.language import Statement
from radproof.reports import terminal
from radproof.reports.layout import as_text
from radproof.search import Counterexample


def render(value: Statement | Verdict | Counterexample, media: str) -> str:
    if media == "text/html":
        from radproof.reports.html.page import fragment

        return fragment(value)
    if isinstance(value, Statement):
        return str(value.slip or printing.sentence(value.sequent))
    return as_text(terminal.show(value)) if isinstance(value, Verdict) else str(value)
