"""A proof in words and aligned formulas, from the lines that the user wrote and the steps that were found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from radproof.check import Verdict
from radproof.check.working import working
from radproof.kernel.defined import is_kind
from radproof.language import Statement
from radproof.language.proofs import By, Context
from radproof.language.statements import StepLine
from radproof.printing import sentences
from radproof.printing.boxes import EMPTY, Box, row
from radproof.printing.layout import Layout
from radproof.printing.sentences import Display
from radproof.printing.tex import tex
from radproof.prover.outcome import Step
from radproof.reports.notes.blocks import Chain, ChainLine, Paragraph, Reference, Styled
from radproof.reports.notes.prose import ProseParser
from radproof.terms import Level, Sequent, Term, build as b

_SIGNS = {"=": "=", "<=": r"\le", ">=": r"\ge"}
_OPENINGS = {
    "fix": "Fix ",
    "obtain": "Choose one such ",
    "assume": "Suppose that ",
    "case": "Consider the case that ",
}
FAULTS = {"refuted": "false", "gap": "not shown", "open": "not shown", "error": "not accepted"}


def parts_of(sequent: Sequent) -> tuple[Term, ...]:
    return *sequent.variables, *sequent.given, sequent.claim


def terms_of(verdict: Verdict) -> Iterator[Term]:
    """Every term that a verdict's entry prints."""
    if verdict.statement.slip is None:
        yield from parts_of(verdict.sequent)
        for line in verdict.statement.lines:
            yield from (line.sequent.claim, *(x for context in line.contexts for x in context.fixed))
        for step in verdict.attempt.steps if verdict.status == "proved" else ():
            yield from (t for t in (step.claim, *step.terms) if t is not None and not t.loose)


class Proofs:
    """`cite` gives the reference for a premise."""

    def __init__(self, layout: Layout, reader: ProseParser, cite: Callable[[Statement], Reference]) -> None:
        self.layout, self.reader, self.cite = layout, reader, cite

    def premises(self, verdict: Verdict) -> Paragraph:
        """Lemma 3.1, Lemma 3.2 and Theorem 4.1. A line leaves out those of the lines before it."""
        proof = verdict.statement.proof
        used = [s for s in verdict.attempt.uses if not isinstance(s, StepLine)]
        own = [s for s in used if not isinstance(proof, By) or s in proof.premises]
        return [*sentences.listing([[self.cite(premise)] for premise in own])]

    def claim(self, t: Term) -> sentences.Phrase:
        self.layout.names.introduce([t])
        return sentences.claim(self.layout, t)

    def proof(self, verdict: Verdict) -> Paragraph:
        paragraph = self.lines(verdict)
        earlier = {s for line in verdict.lines for s in (line.statement, *line.attempt.uses)}
        if not paragraph or set(verdict.attempt.uses) - earlier:
            paragraph += self.steps(working(verdict.sequent, verdict.attempt), verdict.statement.module)
        elif verdict.statement.lines[-1].contexts or verdict.statement.lines[-1].is_implied:
            paragraph.append("The claim follows.")
        if not paragraph:
            used = self.premises(verdict)
            paragraph = ["This follows from ", *used, "."] if used else ["This follows by elementary steps."]
        return paragraph

    def steps(self, steps: Sequence[Step], module: str) -> Paragraph:
        paragraph: Paragraph = []
        for step in steps:
            self.layout.names.introduce(t for t in (step.claim, *step.terms) if t is not None)
            if self._is_idle(step):
                continue
            sentence = self._reason(step, module)
            if step.claim is not None:
                if step.share is not None:
                    sentence += [", with probability at least ", self.layout.small(b.sub(1, step.share))]
                link = ", " if step.reason.startswith("by ") or step.share is not None else ": "
                sentence += [link, *sentences.claim(self.layout, step.claim)]
            if step.multiplier is not None:
                sentence += [", which we multiply by ", self.layout.small(step.multiplier)]
            paragraph += [*sentences.capitalised(sentence), ". "]
        if paragraph and steps[-1].claim is None and steps[-1].reason.startswith("by "):
            return [*paragraph[:-1], ", the claim follows."]
        return [*paragraph, "The claim follows."] if paragraph else []

    def _is_idle(self, step: Step) -> bool:
        """Whether the two sides of a step print alike."""
        if step.premise is not None or step.claim is None or step.claim.op not in ("le", "eq"):
            return False
        return self.layout.hides(step.claim)

    def _reason(self, step: Step, module: str) -> Paragraph:
        """A result from another module is named too, since the reader has not just met it."""
        paragraph: Paragraph = []
        for k, part in enumerate(step.reason.split("{premise}")):
            if k and step.premise is not None:
                paragraph.append(self.cite(step.premise))
                if step.premise.title and step.premise.module != module:
                    paragraph += [" (", *self.reader.line(step.premise.title), ")"]
            paragraph += sentences.reason(self.layout, part, step.terms)
        return paragraph

    def _link(self, line: Verdict, box: Box) -> ChainLine:
        """A line that is not proved says so where its reason would stand."""
        note, used = self.reader.line(line.statement.title or ""), self.premises(line)
        if line.status != "proved":
            note += [*["; "] * bool(note), Styled("strong", FAULTS[line.status])]
        elif used and not any(isinstance(piece, Reference) for piece in note):
            note += ["; by " if note else "by ", *used]
        return ChainLine(box, note, line.statement.label)

    def lines(self, verdict: Verdict) -> Paragraph:
        """The user's own lines: a calculation as one chain, and a whole claim as a sentence."""
        constants = verdict.attempt.constants if verdict.status == "proved" else {}
        lines = [
            (line, own, Sequent((), own.says, own.sequent.unknowns).solved(constants).claim)
            for line, own in zip(verdict.lines, verdict.statement.lines, strict=False)
            if not own.is_implied or line.status != "proved"
        ]
        self.layout.names.introduce(claim for _, _, claim in lines)
        hidden = any(t.op in ("le", "eq") and self.layout.hides(t) for _, _, t in lines)
        with self.layout.as_written(hidden):
            return self._lines(lines)

    def _lines(self, lines: Sequence[tuple[Verdict, StepLine, Term]]) -> Paragraph:
        paragraph: Paragraph = []
        chain, last, around = None, None, tuple[Context, ...]()
        known: set[Term] = set()
        for line, own, claim in lines:
            known.update(own.parent.sequent.variables, *(context.fixed for context in own.contexts))
            # A line holds for every value of what the statement doesn't mention.
            if new := [x for x in own.sequent.variables if x not in known and x.kind != "unknown"]:
                known.update(new)
                paragraph += self._any(new)
            opening: Paragraph = ["Then " if new else "Next, " if paragraph else "We have "]
            if [c.number for c in own.contexts] != [c.number for c in around]:
                opening, chain = self._turn(around, own.contexts) or opening, None
            around = own.contexts
            if around and own.says == own.parent.sequent.claim:
                why = self._link(line, EMPTY).reason
                paragraph += [*opening, "the claim holds", *[" (", *why, ")"] * bool(why), ". "]
                chain = None
            elif own.relation is None:
                said: Paragraph = [*self.claim(claim)]
                if isinstance(said[-1], Display):
                    said[-1] = Chain(EMPTY, [self._link(line, said[-1].box)])
                if opening == ["We have "] and len(said) > 1:
                    opening, said = [], [*sentences.capitalised(said)]
                paragraph += [*opening, *said, ". "]
                chain = None
            else:
                self.layout.names.introduce([claim])
                left, right = claim.args[::-1] if own.relation == ">=" else claim.args
                if chain is None or left != last:
                    chain = Chain(self.layout.box(left, Level.SUM), [])
                    paragraph += [*opening, chain, ". "]
                sign = tex(_SIGNS[own.relation])
                chain.lines.append(self._link(line, row(sign, self.layout.box(right, Level.SUM))))
                last = right
        return paragraph

    def _turn(self, before: Sequence[Context], after: Sequence[Context]) -> Paragraph:
        """The words that leave some parts of a proof and enter others, up to where the next line starts."""
        left = [c for c in before if c.number not in [other.number for other in after]]
        entered = [c for c in after if c.number not in [other.number for other in before]]
        if left and entered and left[0].word == entered[0].word == "case":
            left = []
        dropped = [[self._small(c.assumed)] for c in left if c.word in ("assume", "case")]
        words: Paragraph = ["We no longer suppose that ", *sentences.listing(dropped), ". "] * bool(dropped)
        for context in entered:
            self.layout.names.introduce([*context.fixed, context.assumed])
            members = sentences.listing([[self.layout.ranging(x)] for x in context.fixed])
            assumed = [] if members else sentences.reason(self.layout, "{0}", [context.assumed])
            words += [_OPENINGS[context.word], *members, *assumed, ". "]
        return [*words, "Then " if entered else "Next, "] if words else []

    def _any(self, xs: Sequence[Term]) -> Paragraph:
        self.layout.names.introduce(xs)
        members = [[self.layout.small(x) if is_kind(x.domain) else self.layout.ranging(x)] for x in xs]
        return ["Let ", *sentences.listing(members), " be arbitrary. "]

    def _small(self, t: Term) -> Box:
        self.layout.names.introduce([t])
        return self.layout.small(t)
