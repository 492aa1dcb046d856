"""A document, before it is LaTeX or HTML."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from radproof.check import Verdict
from radproof.printing.boxes import Box
from radproof.printing.sentences import Display


class Reference(NamedTuple):
    """A link to an entry, which reads "Lemma 3.1"."""

    key: str
    kind: str
    number: str

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}"


class Styled(NamedTuple):
    style: Literal["em", "strong", "code"]
    text: str


class ChainLine(NamedTuple):
    """A line of a calculation, which starts with its relation."""

    box: Box
    reason: Paragraph
    tag: str | None


class Chain(NamedTuple):
    start: Box
    lines: list[ChainLine]


class Grid(NamedTuple):
    caption: Paragraph
    rows: list[list[Box]]


class Grids(NamedTuple):
    """Tables side by side. The first row of each is its header."""

    grids: list[Grid]


class Items(NamedTuple):
    items: list[Paragraph]


Inline = str | Box | Reference | Styled
Paragraph = list[Inline | Display | Chain | Grids | Items]


class Heading(NamedTuple):
    """Level 0 is a file among several, 1 a section and 2 a subsection."""

    level: int
    number: str
    title: Paragraph


class Prose(NamedTuple):
    paragraphs: list[Paragraph]


class Definition(NamedTuple):
    key: str
    body: Paragraph


@dataclass
class Entry:
    """A statement under the heading that its verdict earns. One with no verdict is quoted from elsewhere.

    `formulas` holds its "claim" and its "bound", and `constants` each derived constant.
    """

    reference: Reference
    verdict: Verdict | None
    title: Paragraph
    body: list[Paragraph]
    proof: list[Paragraph] = field(default_factory=list)
    formulas: dict[str, Box] = field(default_factory=dict)
    constants: dict[str, Box] = field(default_factory=dict)
    uses: list[Reference] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "quoted" if self.verdict is None else self.verdict.status


Block = Heading | Prose | Definition | Entry


@dataclass
class Document:
    title: Paragraph
    abstract: list[Paragraph]
    blocks: list[Block]

    @property
    def entries(self) -> list[Entry]:
        return [block for block in self.blocks if isinstance(block, Entry)]

    @property
    def has_parts(self) -> bool:
        return any(isinstance(block, Heading) and block.level == 0 for block in self.blocks)


def punctuated(paragraph: Paragraph) -> Iterator[tuple[Inline | Display | Chain | Grids | Items, str]]:
    """Each piece, and for one that is set apart, the punctuation that belongs on its last line."""
    skip = 0
    for piece, following in zip(paragraph, [*paragraph[1:], ""], strict=False):
        if isinstance(piece, str):
            yield piece[skip:], ""
            skip = 0
        else:
            apart = isinstance(piece, Display | Chain)
            mark = following[:1] if apart and isinstance(following, str) and following[:1] in ".,;" else ""
            skip = len(mark)
            yield piece, mark
