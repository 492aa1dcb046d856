"""The report: the verdicts at a glance, the graph, and then the notes."""

from __future__ import annotations

from collections import Counter
from html import escape

from radproof.files import MARK
from radproof.language.statements import STATUSES
from radproof.printing.boxes import Box
from radproof.printing.render import to_text
from radproof.reports.html import evidence, markup
from radproof.reports.html.graph import graph
from radproof.reports.notes.blocks import Block, Definition, Document, Entry, Heading, Prose

# The browser itself then refuses to run or fetch anything.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def _block(block: Block, plots: bool, deeper: int) -> str:
    match block:
        case Heading(level, number, title):
            tag = f"h{level + 1 + deeper}" if number else "h2"
            return f"<{tag}>{escape(number)} {markup.line(title)}</{tag}>"
        case Prose(paragraphs):
            return f'<div class="prose">{markup.paragraphs(paragraphs)}</div>'
        case Definition(_, body):
            return f'<div class="prose definition"><b>Definition.</b> {markup.line(body)}</div>'
    figure = evidence.plot(block.verdict) if plots and block.verdict is not None else ""
    return markup.entry(block, evidence.facts(block) + figure)


def _overview(entries: list[Entry]) -> str:
    """A box for each status, which hides its entries when cleared, and a link to each entry."""
    verdicts = [(entry, entry.verdict) for entry in entries if entry.verdict is not None]
    counts = Counter(str(verdict.status) for _, verdict in verdicts)
    rows = []
    for status in filter(counts.get, STATUSES):
        box = f'<input type="checkbox" id="show-{status}" checked>'
        links = " ".join(
            f'<a href="#{markup.anchor(entry.reference.key)}" class="{"" if verdict.ok else "attention"}">'
            f"{escape(verdict.name)}</a>"
            for entry, verdict in verdicts
            if verdict.status == status
        )
        rows.append(
            f'<label class="badge {status}">{box} {counts[status]} {status}</label><div>{links}</div>'
        )
    failed = sum(not verdict.ok for _, verdict in verdicts)
    note = f'<p class="attention">{failed} marked in red, and in need of attention.</p>' * bool(failed)
    return f"<h2>Verdicts</h2><nav>{''.join(rows)}</nav>{note}"


def page(notes: Document, plots: bool = True) -> str:
    title = "".join(to_text(p) if isinstance(p, Box) else p for p in notes.title if isinstance(p, str | Box))
    deeper = any(isinstance(block, Heading) and block.level == 0 for block in notes.blocks)
    drawn = graph(notes.entries)
    hidden = ",".join(f"body:has(#show-{status}:not(:checked)) article.{status}" for status in STATUSES)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta name="generator" content="{MARK}">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title>",
            f"<style>{markup.style('page')}{markup.style('entry')}{hidden}{{display:none}}</style>",
            f'</head><body><main class="radproof"><h1>{markup.line(notes.title)}</h1>',
            markup.paragraphs(notes.abstract),
            _overview(notes.entries),
            f"<h2>What rests on what</h2>{drawn}" * bool(drawn),
            *(_block(block, plots, deeper) for block in notes.blocks),
            "</main></body></html>\n",
        ]
    )
