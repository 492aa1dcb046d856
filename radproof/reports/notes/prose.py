"""A user's prose: $mathematics$, `names`, *emphasis* and lists. Everything else is text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from radproof.printing.boxes import Box
from radproof.printing.names import symbol
from radproof.printing.sentences import Display
from radproof.printing.tex import parse
from radproof.reports.notes.blocks import Inline, Items, Paragraph, Reference, Styled

# As in Pandoc, a $ opens only before a non-space and closes only after one, so "$5 or $6" is text.
_MARKUP = re.compile(
    r"\$\$(?P<display>[^$]+)\$\$|(?<!\\)\$(?P<math>[^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)|`(?P<code>[^`]+)`"
    r"|(?<![\w*)])(?:\*\*(?P<strong>\w[^*$`]*)\*\*|\*(?P<emphasis>\w[^*$`]*)\*)(?![\w(*])"
)
_BULLET = re.compile(r"^[-*] ", re.MULTILINE)


class ProseParser:
    """`find` gives the reference for a statement's name, if there is such a statement."""

    def __init__(self, spelling: Mapping[str, str], find: Callable[[str], Reference | None]) -> None:
        self.find = find
        self.letters = {symbol(name).text: parse(latex, macros=True) for name, latex in spelling.items()}

    def paragraphs(self, text: str) -> list[Paragraph]:
        found: list[Paragraph] = []
        for chunk in filter(str.strip, re.split(r"\n\s*\n", text)):
            opening, *items = _BULLET.split(chunk)
            listed = [Items([self.line(item) for item in items])] if items else []
            found.append([*self._pieces(opening), *listed])
        return found

    def line(self, text: str) -> Paragraph:
        """Text with no display, as a title is."""
        return [piece.box if isinstance(piece, Display) else piece for piece in self._pieces(text)]

    def message(self, text: str) -> Paragraph:
        """One of the checker's messages, with a reference for each statement that it names."""
        return [self.find(part) or part for part in re.split(r"(\w+_\w+)", text)]

    def _pieces(self, source: str) -> Iterator[Inline | Display]:
        text, end = " ".join(source.split()), 0
        for found in _MARKUP.finditer(text):
            if found.start() > end:
                yield text[end : found.start()].replace(r"\$", "$")
            end, inside = found.end(), found[found.lastgroup or 0]
            match found.lastgroup:
                case "display":
                    yield Display(self._respelt(parse(inside)))
                case "math":
                    yield self._respelt(parse(inside))
                case "code":
                    yield self.find(inside) or Styled("code", inside)
                case style:
                    yield Styled("strong" if style == "strong" else "em", inside)
        if text[end:]:
            yield text[end:].replace(r"\$", "$")

    def _respelt(self, box: Box) -> Box:
        if box.kind in ("letter", "word"):
            return self.letters.get(box.text, box)
        fixed = box.tex in (r"\mathbb", r"\mathrm")
        return box if fixed else box._replace(parts=tuple(map(self._respelt, box.parts)))
