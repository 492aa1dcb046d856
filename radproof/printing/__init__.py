"""Terms and statements as text or LaTeX, in the form that a person would write."""

from collections.abc import Sequence

from radproof.printing import sentences
from radproof.printing.layout import Layout, closed
from radproof.printing.names import symbol
from radproof.printing.render import to_latex, to_text
from radproof.printing.syntax import sympy_syntax
from radproof.terms import Sequent, Term

__all__ = ["latex", "name", "reason", "sentence", "sympy_syntax", "text"]


def text(term: Term) -> str:
    """One line of Unicode."""
    term = closed(term)
    return to_text(Layout([term], plain=True).explained(term))


def latex(term: Term) -> str:
    """LaTeX for mathematics mode. It needs amsmath and amssymb."""
    term = closed(term)
    return to_latex(Layout([term], plain=False).explained(term))


def name(written: str) -> str:
    """A variable's name as `text` prints it: δ for "delta"."""
    return to_text(symbol(written))


def reason(template: str, terms: Sequence[Term] = (), premise: str = "") -> str:
    """A proof step's reason, with its {0}, {1}, ... and its {premise} filled in."""
    terms = [closed(term) for term in terms]
    phrase = sentences.reason(Layout(terms, plain=True), template, terms)
    return sentences.as_text(phrase).replace("{premise}", premise)


def sentence(sequent: Sequent) -> str:
    """A statement in words: its declarations, every hypothesis, its claim, and its own notation."""
    return sentences.as_text(sentences.statement(Layout(sequent, plain=True), sequent))
