"""A statement's derivation in words and formulas, and the cited results under it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from radproof import printing
from radproof.check import Verdict
from radproof.check.working import chance_of, working
from radproof.language.statements import Statement, StepLine
from radproof.printing import sentences
from radproof.printing.layout import Layout, closed
from radproof.prover.outcome import Step
from radproof.reports.json import as_json
from radproof.reports.layout import FormulaText, indented, labelled
from radproof.reports.terminal import STEP_WORDS, STYLES, show


def titled(statement: Statement) -> Text:
    about = [statement.called if statement.label else "", statement.title or ""]
    return Text.assemble(
        (statement.name, "bold"), ("  " * any(about) + ", ".join(filter(None, about)), "dim")
    )


def says(statement: Statement) -> str:
    return str(statement.slip) if statement.slip else printing.sentence(statement.sequent)


def _words(step: Step, layout: Layout) -> str:
    terms = list(map(closed, step.terms))
    layout.names.introduce(terms)
    words = sentences.as_text(sentences.reason(layout, step.reason, terms))
    words = words.replace("{premise}", step.premise.called if step.premise else "")
    if step.share is not None:
        words += f", with probability at least {layout.text(chance_of(step.share))}"
    if step.multiplier is not None:
        words += f" (it enters the sum times {layout.text(step.multiplier)})"
    return words[:1].upper() + words[1:]


def _working(verdict: Verdict) -> list[Step]:
    return [] if verdict.statement.slip else working(verdict.sequent, verdict.attempt)


def _steps(verdict: Verdict, layout: Layout) -> Iterator[RenderableType]:
    # The lines of a calculation are shown already.
    steps = (step for step in _working(verdict) if not isinstance(step.premise, StepLine))
    for count, step in enumerate(steps, 1):
        claim = [] if step.claim is None else [indented(FormulaText(layout.text(step.claim), "cyan"))]
        words = _words(step, layout) + (":" if claim else ".")
        yield labelled(f"{count}.", words, *claim, margin=4)


def _line(line: Verdict, layout: Layout) -> RenderableType:
    """A line of a calculation, at the level at which its author wrote it."""
    statement = line.statement
    premises = [p.called for p in line.attempt.uses if not isinstance(p, StepLine)]
    reason = statement.title or (f"by {', '.join(premises)}" if premises else "by the elementary rules")
    if line.status != "proved":
        reason = f"this step {STEP_WORDS[line.status]}"
    why = Text(reason, "dim" if line.status == "proved" else STYLES[line.status])
    fixed = [x for context in getattr(statement, "contexts", ()) for x in context.fixed]
    ranges = "".join(f"for {sentences.as_text([layout.ranging(x)])}, " for x in fixed)
    claim = FormulaText(ranges + layout.text(line.sequent.claim), "cyan")
    return labelled(statement.called.removeprefix("step "), claim, why, margin=6)


def _section(title: str, *parts: RenderableType) -> Iterator[RenderableType]:
    if parts:
        yield from (Text(), Text(title, "bold"), indented(*parts))


def _entry(statement: Statement) -> RenderableType:
    cited = [Text(f"Source: {statement.source}", "dim")] if statement.source else []
    return Group(titled(statement), indented(says(statement), *cited))


def explanation(verdict: Verdict) -> RenderableType:
    statement, attempt = verdict.statement, verdict.attempt
    if statement.slip is not None:
        return show(verdict)
    cited = [premise for premise in attempt.rests_on if premise is not statement]
    used = [p for p in attempt.uses if p not in cited and not isinstance(p, StepLine)]
    proof = "Proof" if verdict.status == "proved" else "The attempt, which is no proof"
    layout = Layout(verdict.stated, plain=True)
    legend = sentences.Legend(layout)
    said = sentences.as_text(sentences.statement(layout, verdict.stated, legend))
    steps = [*(_line(line, layout) for line in verdict.lines), *_steps(verdict, layout)]
    return Group(
        titled(statement),
        indented(said),
        *_section(proof, *steps, *filter(None, [sentences.as_text(legend("Here "))])),
        *_section("Results used", *map(_entry, used)),
        *_section("Cited results under it, taken on trust", *map(_entry, cited)),
        Text(),
        show(verdict),
    )


def entry_json(statement: Statement) -> dict[str, Any]:
    return {
        "name": statement.name,
        "module": statement.module,
        "kind": statement.kind,
        "label": statement.label,
        "title": statement.title,
        "statement": says(statement),
        "source": statement.source,
        "expect": statement.expect,
    }


def explanation_json(verdict: Verdict) -> dict[str, Any]:
    layout = Layout(() if verdict.statement.slip else verdict.sequent, plain=True)
    derivation = [
        {"reason": _words(step, layout), "claim": None if step.claim is None else layout.text(step.claim)}
        for step in _working(verdict)
    ]
    cited = [entry_json(premise) for premise in verdict.attempt.rests_on]
    return entry_json(verdict.statement) | as_json(verdict) | {"derivation": derivation, "cited": cited}
