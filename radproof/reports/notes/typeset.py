"""Paragraphs as LaTeX that stays inside the margin."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from radproof.printing.boxes import EMPTY, Box, items, row
from radproof.printing.glyphs import escape
from radproof.printing.render import to_latex
from radproof.printing.sentences import Display
from radproof.reports.notes.blocks import (
    Chain,
    ChainLine,
    Grid,
    Grids,
    Items,
    Paragraph,
    Reference,
    Styled,
    punctuated,
)
from radproof.reports.notes.breaking import INDENT, break_lines, width

_STYLES = {"em": r"\emph", "strong": r"\textbf", "code": r"\texttt"}
_SAME_PAGE = " \\\\*\n"
_CHARACTER = 0.45
_LONG_WORD = re.compile(r"(\S{16,})")


def text(words: str) -> str:
    """Escaped text, in which a long name may break."""
    shown = []
    for k, part in enumerate(_LONG_WORD.split(words)):
        chunks = re.findall(r"[^_./]{1,24}[_./]*|[_./]", part) if k % 2 else [part]
        shown.append(r"\allowbreak{}".join(map(escape, chunks)))
    return "".join(shown)


def label(key: str) -> str:
    """A key in the characters that every LaTeX takes in a label."""
    return "".join(c if c.isascii() else f"U{ord(c):04X}" for c in key)


def _inline(box: Box) -> str:
    return f"${to_latex(box, inline=True) or '{}'}$"


def _length(paragraph: Paragraph) -> float:
    total = 0.0
    for piece in paragraph:
        if isinstance(piece, Box):
            total += width(piece, small=True)
        elif isinstance(piece, Reference):
            total += _CHARACTER * (len(piece.kind) + len(piece.number) + 2)
        elif isinstance(piece, str | Styled):
            total += _CHARACTER * len(piece) if isinstance(piece, str) else 0.58 * len(piece.text)
    return total


@dataclass(frozen=True)
class Page:
    """Lines are broken to `room` ems. One that is estimated at over `safe` ems is measured by TeX too."""

    room: float
    safe: float

    def paragraphs(self, paragraphs: Iterable[Paragraph]) -> str:
        return "\n\n".join(self.paragraph(paragraph) for paragraph in paragraphs if paragraph)

    def proof(self, paragraphs: list[Paragraph]) -> str:
        body = self.paragraphs(paragraphs)
        # The end-of-proof sign belongs on a closing display's last line, unless its number is there.
        for ending in (" \\]", "\n\\end{align*}"):
            start = body.removesuffix(ending)
            if start != body and r"\tag" not in start.rpartition("\n")[2]:
                body = rf"{start} \qedhere{ending}"
        return f"\\begin{{proof}}\n{body}\n\\end{{proof}}"

    def paragraph(self, paragraph: Paragraph, displays: bool = True) -> str:
        if displays:
            wide = self.room * 0.6
            paragraph = [Display(p) if isinstance(p, Box) and width(p, True) > wide else p for p in paragraph]
        shown = []
        for piece, mark in punctuated(paragraph):
            match piece:
                case str():
                    shown.append(text(piece))
                case Box():
                    shown.append(_inline(piece))
                case Reference(key, kind, number):
                    link = rf"\radref{{{label(key)}}}{{{escape(number)}}}" if key else text(number)
                    shown.append(f"{escape(kind)}~{link}")
                case Styled(style, words):
                    shown.append(f"{_STYLES[style]}{{{text(words)}}}")
                case Display(box):
                    shown.append(self.display(box, mark))
                case Chain():
                    shown.append(self.chain(piece, mark))
                case Grids(grids):
                    tables = "\n\\hspace{2em plus 1em}\n".join(map(self.grid, grids))
                    shown.append(f"\n\\begin{{center}}\\upshape\\lineskip=1em\n{tables}\n\\end{{center}}\n")
                case Items(listed):
                    lines = "".join(f"\\item {self.paragraph(item)}\n" for item in listed)
                    shown.append(f"\n\\begin{{itemize}}\n{lines}\\end{{itemize}}\n")
        return re.sub(r" *\n\s*", "\n", "".join(shown)).strip()

    def line(self, paragraph: Paragraph) -> str:
        return self.paragraph(paragraph, displays=False)

    def fitted(self, box: Box, after: str, taken: float) -> str:
        formula = to_latex(box).strip() + after
        if width(box) + taken <= self.safe:
            return formula
        opening = "{}" if items(box)[0].kind in ("binary", "relation") else ""
        return rf"\radfit{{{taken + 0.5:.1f}em}}{{{opening}{formula}}}"

    def display(self, box: Box, mark: str) -> str:
        if width(box) <= self.room:
            return f"\n\\[ {self.fitted(box, mark, 0)} \\]\n"
        parts = items(box)
        first = next((k for k, part in enumerate(parts) if part.kind == "relation"), 0)
        start = row(*parts[:first])
        if width(start) > self.room / 4 or not first:
            return self.chain(Chain(EMPTY, [ChainLine(box, [], None)]), mark)
        return self.chain(Chain(start, [ChainLine(row(*parts[first:]), [], None)]), mark)

    def chain(self, chain: Chain, mark: str) -> str:
        """The first term stands to the left of the relations if it is short, and above them if not."""
        tags = max((_CHARACTER * len(link.tag) + 2 for link in chain.lines if link.tag), default=0.0)
        widest = max(width(link.box) for link in chain.lines)
        left = width(chain.start)
        beside = left <= self.room / 4 or (left + widest + tags <= self.room * 0.8 and len(chain.lines) == 1)
        rows = [] if beside else [self._row(break_lines(chain.start, self.room - tags), "", tags, "")]
        indent, left = ("", left) if beside else (r"\quad ", 1.0)
        room = self.room - left - tags
        column = all(widest + _length(link.reason) + 3 <= room for link in chain.lines)
        for k, link in enumerate(chain.lines, 1):
            lines = break_lines(link.box, room)
            own = self._row(lines, indent, left + tags, mark * (k == len(chain.lines)))
            own += rf" \tag{{{escape(link.tag)}}}" if link.tag else ""
            if link.reason:
                reason = rf"\small({self.line(link.reason)})"
                if column:
                    own += rf" && \text{{{reason}}}"
                elif width(lines[-1]) + INDENT * (len(lines) > 1) + _length(link.reason) + 3 <= room:
                    own += rf" \quad\text{{{reason}}}"
                else:
                    space = rf"\dimexpr\linewidth-{left + tags + 4:.1f}em\relax"
                    long = _length(link.reason) + 5 > room
                    boxed = (
                        rf"\parbox[t]{{{space}}}{{\raggedright {reason}}}" if long else rf"\text{{{reason}}}"
                    )
                    own += _SAME_PAGE + rf"&{indent}\qquad {boxed}"
            elif column and any(other.reason for other in chain.lines):
                # In a row that lacks the column, amsthm sets the end-of-proof sign short of the margin.
                own += " &&"
            rows.append(own)
        rows[0] = (to_latex(chain.start).strip() + " " if beside else "") + rows[0]
        return "\n\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}\n"

    def _row(self, lines: list[Box], indent: str, taken: float, mark: str) -> str:
        """The lines of one formula, which no page break parts."""
        rows = []
        for k, line in enumerate(lines):
            formula = self.fitted(line, mark * (k == len(lines) - 1), taken + INDENT * bool(k))
            rows.append("&" + indent + r"\qquad " * bool(k) + formula)
        return _SAME_PAGE.join(rows)

    def grid(self, grid: Grid) -> str:
        header, *body = (" & ".join(map(_inline, line)) for line in grid.rows)
        columns = len(grid.rows[0])
        table = "\n".join(
            [
                rf"\begin{{tabular}}[t]{{{'c' * columns}}}",
                rf"\hline {header} \\ \hline",
                *(rf"{line} \\" for line in body),
                r"\hline \end{tabular}",
            ]
        )
        caption = self.line(grid.caption)
        if _length(grid.caption) > 14:
            caption = rf"\parbox[b]{{14em}}{{\centering {caption}}}"
        captioned = rf"\begin{{tabular}}[t]{{@{{}}c@{{}}}} {caption} \\[-8pt]" + f"\n{table}\\end{{tabular}}"
        return rf"\radfit{{1em}}{{\mbox{{{captioned}}}}}"
