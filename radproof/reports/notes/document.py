"""Theorem files and their verdicts as one document: numbered, with each notation defined before its use."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase

from radproof.check import TheoremFile, Verdict
from radproof.language import Statement
from radproof.printing import sentences
from radproof.printing.layout import Layout
from radproof.printing.names import symbol
from radproof.printing.render import to_latex
from radproof.reports.notes import entries
from radproof.reports.notes.blocks import Block, Document, Entry, Heading, Paragraph, Prose, Reference
from radproof.reports.notes.definitions import Definitions
from radproof.reports.notes.proofs import letters_for, parts_of, terms_of
from radproof.reports.notes.prose import ProseParser
from radproof.reports.notes.source import Outline, Section, heading, outline

_STANDING = (
    "A sample's points are drawn independently, and carry an index: $x_i$, or $(x_i, y_i)$ with a label. "
    r"An $\mathbb{E}$ or a $\mathbb{P}$ with no subscript is over every random variable in it. A hypothesis "
    "asserts that its means, series and suprema exist, and those of a claim are shown to."
)
_COUNTED = {
    "proved": "proved",
    "cited": "cited without proof",
    "refuted": "refuted",
    "gap": "not reached by the proof given",
    "open": "conjectured",
    "error": "not accepted",
}


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(ascii_uppercase, repeat=length))


class _Numbering:
    """Labels are kept. Any other statement takes the next number, or a letter if a label has that number."""

    def __init__(self, labels: set[str], part: str) -> None:
        self.taken, self.part = set(labels), part
        self.section: list[int] = []
        self.count, self.letters = 0, _letters()

    def heading(self, section: Section) -> str:
        before = self.section[:1]
        self.section = [int(n) for n in section.number.split(".")] if section.number else [sum(before) + 1]
        if self.section[:1] != before:
            self.count, self.letters = 0, _letters()
        return ".".join(map(str, self.section))

    def number(self, label: str | None) -> str:
        prefix = "".join(f"{n}." for n in self.section[:1])
        if label is None:
            label = f"{prefix}{self.count + 1}"
            while label in self.taken:
                label = prefix + next(self.letters)
            self.taken.add(label)
        if re.fullmatch(rf"{re.escape(prefix)}[0-9]{{1,9}}", label):
            self.count = int(label.removeprefix(prefix))
        return self.part + label


def _roman(number: int) -> str:
    ones = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    return "X" * (number // 10) + ones[number % 10]


class _Builder:
    def __init__(self, verdicts: Sequence[Verdict], spelling: Mapping[str, str]) -> None:
        self.verdicts = {verdict.statement: verdict for verdict in verdicts}
        self.spelling = spelling
        self.references: dict[Statement, Reference] = {}
        self.keys: set[str] = set()
        self.quoted = [
            premise
            for premise in dict.fromkeys(p for v in verdicts for p in entries.premises(v) if _is_shown(v, p))
            if premise not in self.verdicts
        ]
        self.letters = {premise: letters_for(premise, verdicts) for premise in self.quoted}
        terms = [t for verdict in verdicts for t in terms_of(verdict)]
        terms += [t for premise in self.quoted for t in parts_of(premise.sequent)]
        self.definitions = Definitions(terms, spelling)

    def register(self, statement: Statement, kind: str, number: str) -> None:
        names = (statement.name, f"{Path(statement.place.file).stem}.{statement.name}")
        spare = (f"{names[1]}.{k}" for k in itertools.count(2))
        keys = (re.sub(r"[^\w.]+", "-", name) for name in itertools.chain(names, spare))
        key = next(key for key in keys if key not in self.keys)
        self.keys.add(key)
        self.references[statement] = Reference(key, kind, number)

    def cite(self, statement: Statement) -> Reference:
        """A statement that the document lacks is named, with no link."""
        named = Reference("", statement.kind, statement.label or statement.name)
        return self.references.get(statement, named)

    def reader(self, namespace: Mapping[str, object]) -> ProseParser:
        def find(name: str) -> Reference | None:
            found = namespace.get(name)
            known = isinstance(found, Statement) and (found in self.references or found.label)
            return self.cite(found) if known and isinstance(found, Statement) else None

        return ProseParser(self.spelling, find)

    def number(self, file: TheoremFile, plan: Outline, part: str) -> None:
        """Number a file's outline. If only some statements are wanted, its headings and prose go too."""
        numbering = _Numbering({s.label for s in file.statements if s.label}, part and f"{part}.")
        for k, item in enumerate(plan.items):
            if isinstance(item, Section):
                plan.items[k] = item._replace(number=numbering.heading(item))
            elif isinstance(item, Statement):
                label = numbering.number(item.label)
                if item in self.verdicts:
                    self.register(item, entries.heading(self.verdicts[item]), label)
        if not all(statement in self.verdicts for statement in file.statements):
            plan.items[:] = [item for item in plan.items if item in self.verdicts]

    def blocks(self, plan: Outline, reader: ProseParser) -> Iterator[Block]:
        for item in plan.items:
            if isinstance(item, Section):
                yield Heading(1 + ("." in item.number), item.number, reader.line(item.title))
            elif isinstance(item, str):
                yield Prose(reader.paragraphs(item))
            else:
                verdict = self.verdicts[item]
                yield from self.definitions.standard(terms_of(verdict), reader)
                entry = entries.entry(
                    verdict, self.spelling, reader, self.cite, self.definitions.glossary, self.letters
                )
                yield from self.definitions.own(reader)
                if item in plan.comments:
                    yield Prose(reader.paragraphs(plan.comments[item]))
                yield entry

    def number_quoted(self) -> None:
        taken = {reference.number for reference in self.references.values()}
        spare = (number for k in itertools.count(1) if (number := f"R{k}") not in taken)
        modules = {statement.module for statement in self.verdicts}
        for premise in self.quoted:
            # The library's numbers are those of another course.
            is_ours = premise.module in modules or not premise.module.startswith("radproof.theorems")
            number = (
                premise.label if is_ours and premise.label and premise.label not in taken else next(spare)
            )
            taken.add(number)
            self.register(premise, premise.kind, number)

    def quotations(self) -> Iterator[Block]:
        if self.quoted:
            yield Heading(1, "", ["Results used from elsewhere"])
        for premise in self.quoted:
            sequent, reader = premise.sequent, self.reader(premise.namespace)
            yield from self.definitions.standard(parts_of(sequent), reader)
            letters = self.letters[premise].items()
            respelt = {own: self.spelling.get(name, to_latex(symbol(name))) for own, name in letters}
            layout = Layout(sequent, False, {**self.spelling, **respelt}, self.definitions.glossary)
            said = sentences.statement(layout, sequent)
            yield from self.definitions.own(reader)
            origin = f"from “{heading(premise.namespace)[0]}”"
            title = reader.line("; ".join(filter(None, (premise.title, origin))))
            yield Entry(self.cite(premise), None, title, [[*said]])

    def standing(self) -> Iterator[Block]:
        counts = Counter(str(verdict.status) for verdict in self.verdicts.values())
        tally = sentences.listing([[f"{counts[s]} {words}"] for s, words in _COUNTED.items() if counts[s]])
        paragraph: Paragraph = ["Each statement is printed from the term that radproof checked: ", *tally]
        proved = [verdict for verdict in self.verdicts.values() if verdict.status == "proved"]
        trusted = dict.fromkeys(premise for verdict in proved for premise in verdict.attempt.rests_on)
        if trusted:
            named = [[self.references.get(s) or s.title or s.name.replace("_", " ")] for s in trusted]
            paragraph += [". The proofs take on trust ", *sentences.listing(named)]
        yield Heading(1, "", ["What was checked"])
        yield Prose([[*paragraph, ". ", *self.reader({}).line(_STANDING)]])


def _is_shown(verdict: Verdict, premise: Statement) -> bool:
    """Whether a proof, or a proved line of a failed one, names this premise."""
    return any(part.status == "proved" and premise in part.attempt.uses for part in (verdict, *verdict.lines))


def document(
    files: Sequence[TheoremFile], verdicts: Sequence[Verdict], spelling: Mapping[str, str] | None = None
) -> Document:
    """The notes for those statements of the files that have a verdict. `spelling` maps our notation."""
    builder = _Builder(verdicts, spelling or {})
    files = [file for file in files if any(statement in builder.verdicts for statement in file.statements)]
    plans = [outline(file) for file in files]
    parts = [_roman(k + 1) for k in range(len(files))] if len(files) > 1 else [""]
    for file, plan, part in zip(files, plans, parts, strict=False):
        builder.number(file, plan, part)
    builder.number_quoted()
    notes = Document(["Notes"], [], [])
    for file, plan, part in zip(files, plans, parts, strict=False):
        reader = builder.reader(vars(file.module))
        title, abstract = reader.line(plan.title), reader.paragraphs(plan.abstract)
        if part:
            notes.blocks += [Heading(0, part, title), Prose(abstract)]
        else:
            notes.title, notes.abstract = title, abstract
        notes.blocks += builder.blocks(plan, reader)
    notes.blocks += [*builder.quotations(), *builder.standing()]
    return notes


def standalone_entry(verdict: Verdict) -> Entry:
    """One verdict's entry, outside any document, so it defines its own notation."""
    builder, statement = _Builder([verdict], {}), verdict.statement
    builder.register(statement, entries.heading(verdict), statement.label or "")
    return entries.entry(verdict, {}, builder.reader(statement.namespace), builder.cite)
