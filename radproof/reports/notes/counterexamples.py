"""A counterexample as on a blackboard: the values, the tables, and then the two sides."""

from __future__ import annotations

import re

from radproof.printing import sentences
from radproof.printing.boxes import Box, row
from radproof.printing.layout import Layout
from radproof.printing.names import symbol
from radproof.printing.render import height, to_text
from radproof.printing.sentences import Display, Phrase
from radproof.printing.tex import parse, tex, words
from radproof.reports.counterexamples import KINDS, OF_ONE_VALUE, abridged
from radproof.reports.notes.blocks import Grid, Grids, Paragraph
from radproof.reports.notes.breaking import width
from radproof.search.findings import Counterexample, FailedRelation, ModelTable
from radproof.terms import Level, Term

_OPPOSITES = {"<=": "greater than", "<": "not less than", ">=": "less than", ">": "not greater than"}
_OPPOSITES |= {"=": "not equal to", "!=": "equal to"}
_LONGEST_VALUE, _LONGEST_INLINE = 60, 12


def value(layout: Layout, text: str) -> Box:
    """A cell of a table, as "1/3", "x0", "1e-40" or "f1(x)", in mathematics."""
    if len(text) > _LONGEST_VALUE:
        text = f"{text[: _LONGEST_VALUE // 2]}…{text[-_LONGEST_VALUE // 3 :]}"
    if re.fullmatch(r"[a-z]{3,}(?: [a-z]+)*", text) and symbol(text).kind == "words":
        return words(text)
    parts = re.split(r"((?<![\w.])[^\W\d]\w*)", text)
    return row(*(layout.names.spelt(part) if k % 2 else _numbers(part) for k, part in enumerate(parts)))


def _numbers(text: str) -> Box:
    source = re.sub(r"e(-?\d+)", r"\\times 10^{\1}", text)
    return parse(re.sub(r"(?<![\d.])1\\times", "", source))


def _grid(layout: Layout, table: ModelTable) -> Grid:
    lines, note = abridged(table)
    rows = [[value(layout, cell) for cell in line] for line in lines]
    if table.kind in OF_ONE_VALUE:
        rows[0][-1] = layout.small(table.variable)
    subject = value(layout, table.subject) if table.subject else layout.small(table.variable)
    caption: Paragraph = [f"{KINDS.get(table.kind, table.kind)} ", subject]
    return Grid([*caption, f" ({note})"] if note else caption, rows)


def _side(layout: Layout, term: Term, amount: str) -> Box | Display:
    """A side with its value: within the line if it is short, and otherwise displayed."""
    box, number = layout.small(term, Level.SUM), value(layout, amount)
    if term.op == "num" or to_text(box) == to_text(number):
        return box
    if between := re.fullmatch("between (.*) and (.*)", amount):
        number = tex(r"\in [#1, #2]", *(value(layout, end) for end in between.groups()))
    elif amount[0] not in "≈≤≥<>":
        number = row(tex("="), number)
    short = width(box) < _LONGEST_INLINE and not height(box)
    return row(box, number) if short else Display(row(layout.box(term, Level.SUM), number))


def _failure(layout: Layout, failure: FailedRelation) -> Phrase:
    layout.names.introduce([failure.left, failure.right])
    members: list[Phrase] = [
        [tex("#1 = #2", layout.names.spelt(x), value(layout, v))] for x, v in failure.where
    ]
    left, right = (
        _side(layout, failure.left, failure.left_value),
        _side(layout, failure.right, failure.right_value),
    )
    opening: Phrase = ["Then, for ", *sentences.listing(members), ", "] if members else ["Then "]
    return [*opening, left, f", which is {_OPPOSITES[failure.relation]} ", right, "."]


def counterexample(layout: Layout, model: Counterexample) -> Paragraph:
    taken: list[Phrase] = [[tex("#1 = #2", layout.small(x), value(layout, v))] for x, v in model.symbols]
    if model.tables:
        taken.append(["the following"])
    paragraph: Paragraph = ["Take ", *sentences.listing(taken), ". "] if taken else []
    if model.tables:
        paragraph.append(Grids([_grid(layout, table) for table in model.tables]))
    if model.failure is not None:
        paragraph += _failure(layout, model.failure)
    return paragraph
