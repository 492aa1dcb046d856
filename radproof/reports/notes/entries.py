"""One verdict as an entry of the notes. Only a proved or cited statement keeps its heading."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from radproof.check import Verdict
from radproof.language import Statement
from radproof.language.proofs import Cited
from radproof.language.statements import StepLine, inequality
from radproof.printing import sentences
from radproof.printing.boxes import Box
from radproof.printing.glossary import Glossary
from radproof.printing.layout import Layout
from radproof.printing.tex import tex
from radproof.reports.notes.blocks import Entry, Paragraph, Reference, Styled
from radproof.reports.notes.counterexamples import counterexample
from radproof.reports.notes.proofs import FAULTS, Proofs
from radproof.reports.notes.prose import ProseParser
from radproof.reports.terminal import step_number
from radproof.terms import Sequent

_HEADINGS = {"refuted": "Counterexample", "gap": "Remark", "error": "Remark", "open": "Conjecture"}


def heading(verdict: Verdict) -> str:
    return _HEADINGS.get(verdict.status, verdict.statement.kind)


def entry(
    verdict: Verdict,
    spelling: Mapping[str, str],
    reader: ProseParser,
    cite: Callable[[Statement], Reference],
    shared: Glossary | None = None,
    letters: Mapping[Statement, Mapping[str, str]] | None = None,
) -> Entry:
    """`shared` has the signs of the document that the entry is for, and `letters` its premises' names."""
    statement = verdict.statement
    made = Entry(cite(statement), verdict, reader.line(statement.title or ""), [])
    if statement.slip is not None:
        opening: Paragraph = ["The statement ", Styled("code", statement.name), " is "]
        made.body = [[*opening, Styled("strong", "ill-formed"), f": {_sentence(statement.slip.cause)}"]]
        return made
    sequent = verdict.stated
    layout = Layout(sequent, False, spelling, shared)
    legend = sentences.Legend(layout)
    proofs, said = Proofs(layout, reader, cite, letters or {}), sentences.statement(layout, sequent, legend)
    made.formulas = _formulas(sequent, Layout(sequent, False, spelling, shared))
    made.body = _under(reader, statement.wording, [*said], verdict)
    made.body[0][:0] = _opening(verdict)
    if verdict.status == "proved":
        proof = proofs.proof(verdict)
        proof = [*below, " ", *proof] if (below := legend("Below, ")) else proof
        made.proof = _under(reader, statement.argument, proof, verdict)
        made.constants = {name: layout.box(value) for name, value in verdict.attempt.constants.items()}
        made.uses = [cite(premise) for premise in premises(verdict)]
    elif verdict.status == "cited" and isinstance(statement.proof, Cited):
        made.title = [*made.title, *["; "] * bool(made.title), *reader.line(statement.proof.source)]
    else:
        made.body += _faults(verdict, layout, proofs)
        made.body[-1] += legend()
    if verdict.status != "proved" and (argument := reader.paragraphs(statement.argument or "")):
        made.body += [
            [Styled("strong", "The author's argument, which is not checked. "), *argument[0]],
            *argument[1:],
        ]
    if verdict.alarm:
        made.body.append([Styled("strong", "Proved and refuted. "), _sentence(verdict.alarm)])
    return made


def _under(reader: ProseParser, own: str | None, checked: Paragraph, verdict: Verdict) -> list[Paragraph]:
    """What was checked, under the author's own words for it if there are any. Those are never checked."""
    words = reader.paragraphs(own or "")
    return [*words, [Styled("strong", f"As checked ({verdict.status}). "), *checked]] if words else [checked]


def premises(verdict: Verdict) -> list[Statement]:
    """The statements that a proof applies, in its lines or at its end."""
    used = (premise for part in (*verdict.lines, verdict) for premise in part.attempt.uses)
    return [premise for premise in dict.fromkeys(used) if not isinstance(premise, StepLine)]


def _sentence(message: str) -> str:
    return message.strip().removesuffix(".") + "."


def _formulas(sequent: Sequent, layout: Layout) -> dict[str, Box]:
    formulas = {"claim": layout.box(sequent.claim)}
    with suppress(ValueError):
        formulas["bound"] = layout.box(inequality(sequent.claim).args[1])
    return formulas


def _opening(verdict: Verdict) -> Paragraph:
    fault = {"refuted": "false", "gap": "not proved", "error": "not accepted"}.get(verdict.status)
    return ["The following claim is ", Styled("strong", fault), ". "] if fault else []


def _faults(verdict: Verdict, layout: Layout, proofs: Proofs) -> list[Paragraph]:
    attempt, finding = verdict.attempt, verdict.finding
    paragraphs: list[Paragraph] = []
    if verdict.counterexample is not None:
        paragraphs.append(counterexample(layout, verdict.counterexample))
    elif verdict.status == "error":
        cause = verdict.message.removeprefix(f"{verdict.statement.place}: ")
        paragraphs.append(["The cause: ", _sentence(cause)])
    if verdict.lines:
        paragraphs.append(["The argument that was given runs as follows. ", *proofs.lines(verdict)])
        for line in verdict.lines:
            if line.counterexample is not None:
                model = counterexample(layout, line.counterexample)
                paragraphs.append([f"Step {step_number(line)} is {FAULTS[line.status]}. ", *model])
    if verdict.status == "gap":
        short: Paragraph = []
        if attempt.reached is not None:
            short += ["Its proof gives only this: ", *proofs.claim(attempt.reached), ". "]
        if attempt.missing is not None:
            short += ["To close the gap, one would need that ", *proofs.claim(attempt.missing)]
            short += [", which is false." if attempt.is_false else "."]
        if short or not any(line.status != "proved" for line in verdict.lines):
            paragraphs.append(short or ["The reason: ", *proofs.reader.message(_sentence(verdict.message))])
    for name, least in verdict.at_least.items():
        bound = tex("#1 > #2", layout.names.spelt(name), layout.number(least).box)
        paragraphs.append(["A counterexample shows that ", bound, " is needed."])
    if verdict.status == "open" and finding is not None:
        paragraphs.append(["No proof is given. The search found ", _sentence(finding.summary())])
    return paragraphs
