"""Boxes as MathML Core, which browsers set by themselves."""

from __future__ import annotations

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

from radproof.printing.boxes import Box
from radproof.printing.render import to_latex, to_text

_CONVERTER = LatexToMathML(allow_unreliable_rendering=True)
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)


def math(box: Box, display: bool = False) -> Markup:
    """A formula from a user's prose may be one that the converter refuses. That is shown as text."""
    latex = r"\displaystyle " * display + to_latex(_in_unicode(box), inline=not display)
    try:
        return Markup(_CONVERTER.convert_with_local_state(latex, displaystyle=False))
    except LatexError:
        return Markup("<math><mtext>{}</mtext></math>").format(to_text(box))


def _in_unicode(box: Box) -> Box:
    """A box's own LaTeX spells text for pdflatex, which lacks most characters. A browser has them."""
    if r"\textup" not in box.tex and r"\textit" not in box.tex:
        return box._replace(parts=tuple(map(_in_unicode, box.parts)))
    text = (r"\textit{%s}" if r"\textit" in box.tex else r"\text{%s}") % box.text.translate(_ESCAPES)
    return box._replace(tex=rf"\quad{text}\quad" if box.kind == "relation" else text)
