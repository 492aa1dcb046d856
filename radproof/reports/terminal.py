"""Verdicts as a report in the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from radproof import printing
from radproof.check import Verdict
from radproof.language.errors import IllFormed
from radproof.language.proofs import Cited
from radproof.language.statements import STATUSES
from radproof.printing import sentences
from radproof.printing.layout import Layout
from radproof.reports.counterexamples import show_model, values
from radproof.reports.layout import MARGIN, FormulaText, indented, labelled, verbatim
from radproof.terms import Term

STYLES = {
    "proved": "green",
    "cited": "cyan",
    "refuted": "red",
    "gap": "yellow",
    "open": "magenta",
    "error": "red",
}
STEP_WORDS = {"refuted": "is false", "gap": "is not shown", "open": "is not shown", "error": "has an error"}


def show(verdict: Verdict, *, brief: bool = False, full: bool = False) -> RenderableType:
    """A verdict's heading, and under it the reasons.

    A `brief` one has only what needs attention, and a `full` one has the whole statement.
    """
    is_untested = verdict.finding is not None and verdict.finding.tried and not verdict.finding.qualified
    reasons = _warnings(verdict) if brief and not is_untested else details(verdict, full)
    return Group(heading(verdict), indented(*reasons, by=MARGIN))


def heading(verdict: Verdict) -> Text:
    status, expect = verdict.status, verdict.expect
    line = Text.assemble((verdict.called.ljust(MARGIN), f"bold {STYLES[status]}"), (verdict.name, "bold"))
    if verdict.statement.title:
        line.append(f"  {verdict.statement.title}", "dim")
    if expect not in (None, status):
        line.append(f"  (expected {expect})", "bold red")
    elif expect is not None and status not in ("proved", "cited"):
        line.append("  (as expected)", "dim")
    return line


def details(verdict: Verdict, full: bool = False) -> Iterator[RenderableType]:
    """Why the verdict is what it is."""
    attempt, status, proof = verdict.attempt, verdict.status, verdict.statement.proof
    # Naming a statement's objects is most of the cost of a report, and one that is proved seldom needs it.
    is_shown = (full or status != "proved" or attempt.constants) and not verdict.statement.slip
    layout = Layout(verdict.sequent if is_shown else (), plain=True)
    if full and not verdict.statement.slip:
        yield labelled("says", sentences.as_text(sentences.statement(layout, verdict.stated)))
    if status == "error":
        yield verbatim(verdict.message)
    elif not full and (status in ("refuted", "gap", "open") or attempt.constants):
        yield labelled("claim", FormulaText(layout.text(verdict.sequent.claim)))
    if status == "gap":
        yield from _gap(verdict, layout)
    for name in attempt.constants:
        yield labelled("derived", _constant(verdict, name))
    for name in sorted(verdict.at_least.keys() - attempt.constants.keys()):
        yield labelled("bracket", bracket_words(verdict, name))
    if status == "cited" and isinstance(proof, Cited):
        yield labelled("source", proof.source)
    if status == "proved" and attempt.script:
        yield labelled("found", *map(verbatim, [*verdict.imports, f"proof={verdict.script}"]))
    if status == "proved" and verdict.rests_on:
        yield labelled("rests on", ", ".join(verdict.rests_on))
    yield from _search(verdict, layout)
    for line in verdict.lines:
        if line.status != "proved" or line.expect not in (None, "proved") or line.script:
            yield _step(line)
    yield from _warnings(verdict)


def _gap(verdict: Verdict, layout: Layout) -> Iterator[RenderableType]:
    attempt = verdict.attempt
    # A line that fails is the reason, and has a report of its own.
    if verdict.message and all(line.status == "proved" for line in verdict.lines):
        yield labelled("why", verdict.message)
    if attempt.reached is not None:
        yield labelled("reached", FormulaText(layout.text(attempt.reached)))
    if attempt.missing is not None:
        yield labelled("missing", FormulaText(layout.text(attempt.missing)), style="yellow")
    if attempt.is_false:
        yield labelled("", "That has a counterexample, so these premises can't close the gap this way.")
    if attempt.stuck_at is not None:
        yield labelled("stuck at", FormulaText(layout.text(attempt.stuck_at)), style="yellow")
    yield from (labelled("also", hint) for hint in attempt.hints)


def rounded(value: Fraction, digits: int = 3, up: bool = False) -> str:
    """Rounding to the nearest would claim more than the search refuted."""
    context = Context(prec=digits, rounding=ROUND_CEILING if up else ROUND_FLOOR)
    return f"{float(context.divide(value.numerator, value.denominator)):g}"


def _number(value: Term) -> float | None:
    from radproof.algebra.exact import evaluate

    return None if value.free else float(evaluate(value, {}))


def bracket_words(verdict: Verdict, name: str) -> str:
    """What the search says of the best value of an Unknown, or nothing."""
    bracket, value = verdict.brackets.get(name), verdict.attempt.constants.get(name)
    if bracket is None:
        return ""
    least, shown = rounded(bracket.at_least), printing.name(name)
    if value is None:
        if (growth := bracket.growth) is None:
            return f"{shown} must exceed {least}"
        x = printing.name(growth.symbol.name)
        needs = ", ".join(f"{rounded(found.at_least)} at {x} = {at}" for at, found in growth.points)
        return f"{shown} must exceed {least}, and seems to grow like {growth.rate(x)}: it must exceed {needs}"
    if bracket.sharp(derived := _number(value) or 1.0):
        room = 1 - bracket.at_least / Fraction(derived if bracket.factor_of is None else 1)
        return f"this is sharp to within {rounded(100 * room, 1, up=True)}%"
    if bracket.factor_of is not None:
        return f"the search refutes {least} times this"
    return f"the best {shown} is between {least} and {printing.text(value)}"


def _constant(verdict: Verdict, name: str) -> Text:
    value, words = verdict.attempt.constants[name], bracket_words(verdict, name)
    about = "" if value.free or value.op == "num" else f" ≈ {_number(value):.4g}"
    return Text.assemble(
        (f"{printing.name(name)} = {printing.text(value)}", "bold"), about, words and f"; {words}"
    )


def _search(verdict: Verdict, layout: Layout) -> Iterator[RenderableType]:
    finding = verdict.finding
    if finding is None:
        if verdict.status == "open":
            yield labelled("search", "none was run, and no proof is given")
    elif finding.counterexample is not None:
        yield labelled("fails at", show_model(finding.counterexample, layout), style="red")
    elif finding.undefined is not None:
        yield labelled("at", show_model(finding.undefined.instance, layout), style="red")
    elif verdict.status != "error":
        yield labelled("search", Text(finding.summary(), "dim"))
        if finding.evidence is not None:
            yield labelled("evidence", finding.evidence.summary(), style="yellow")


def step_number(line: Verdict) -> str:
    """The number of a line in its proof, or its label in brackets."""
    return line.name.rpartition(", step ")[2]


def _step(line: Verdict) -> RenderableType:
    words = f"step {step_number(line)} {STEP_WORDS.get(line.status, 'is proved')}"
    title = Text.assemble(
        (words, f"bold {STYLES[line.status]}"), (f"  line {line.statement.place.line}", "dim")
    )
    if line.expect not in (None, line.status):
        title.append(f"  (expected {line.expect})", "bold red")
    return Group(title, indented(*details(line)))


def _warnings(verdict: Verdict) -> Iterator[RenderableType]:
    for premise in verdict.false_premises:
        yield labelled(
            "premise", f"{premise.name} ({premise.place}) does not hold, so it is not used", style="red"
        )
    for warning in verdict.warnings:
        yield labelled("warning", warning, style="yellow")
    if verdict.alarm:
        yield Panel(Text(verdict.alarm), title="PROVED AND REFUTED", style="bold red")


def _erratum(verdict: Verdict) -> RenderableType:
    faults = [f"step {step_number(v)} {STEP_WORDS[v.status]}" for v in verdict.lines if v.status != "proved"]
    if model := verdict.counterexample:
        faults.insert(0, f"false at {values(model)}" if model.symbols else "false")
    missing, name = verdict.attempt.missing, verdict.statement.title or verdict.name
    short = "the proof falls short" + ("" if missing is None else f": it needs {printing.text(missing)}")
    said = Text.assemble((name, "bold"), ": ", "; ".join(faults) or short)
    return labelled(verdict.status, said, style=STYLES[verdict.status])


def summary(verdicts: Sequence[Verdict], slips: Sequence[IllFormed], seconds: float) -> RenderableType:
    """Ill-formed terms outside any statement, the errata, the counts, and what needs attention."""
    parts = [labelled("error", verbatim(str(slip)), style="bold red") for slip in slips]
    errata = [v for v in verdicts if v.expect == v.status and v.status in ("refuted", "gap")]
    # A file that is mostly false claims is a collection of them, and has said it all above.
    if errata and 2 * len(errata) < len(verdicts):
        parts += [Text(), Text("Errata", "bold"), *map(_erratum, errata)]
    counts = Counter(verdict.called for verdict in verdicts)
    tally = Text(", ").join(
        [Text(f"{n} axiom{'s' * (n > 1)}", STYLES["cited"]) for n in [counts["axiom"]] if n]
        + [Text(f"{counts[s]} {s}", STYLES[s]) for s in STATUSES if counts[s]]
    )
    cached = sum(verdict.cached for verdict in verdicts)
    time = f" in {seconds:.1f} s" + (f" ({cached} from the cache)" if cached else "")
    parts += [Text(), Text.assemble(tally or "nothing checked", time)]
    if failed := [verdict.name for verdict in verdicts if not verdict.ok]:
        more = f" and {len(failed) - 8} more" if len(failed) > 8 else ""
        parts.append(Text.assemble(("Needs attention: ", "bold red"), ", ".join(failed[:8]), more))
    return Group(*parts)
