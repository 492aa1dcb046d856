"""A proof in words and aligned formulas, from the lines that the user wrote and the steps that were found."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from radproof.check import Verdict
from radproof.check.working import chance_of, plain, terms_in, working
from radproof.kernel.defined import is_kind
from radproof.kernel.evident import is_parametric
from radproof.language import Statement
from radproof.language.lowering import is_parameter
from radproof.language.proofs import By, Context
from radproof.language.statements import StepLine
from radproof.printing import sentences
from radproof.printing.boxes import EMPTY, Box, row
from radproof.printing.draws import is_own
from radproof.printing.layout import Layout
from radproof.printing.render import to_text
from radproof.printing.sentences import Display
from radproof.printing.tex import tex
from radproof.prover.outcome import Step
from radproof.reports.notes.blocks import Chain, ChainLine, Paragraph, Reference, Styled
from radproof.reports.notes.prose import ProseParser
from radproof.terms import Level, Sequent, Term, build as b, carrier, is_diffuse, variables

_SIGNS = {"=": "=", "<=": r"\le", ">=": r"\ge"}
_OPENINGS = {
    "fix": "Fix ",
    "obtain": "Choose one such ",
    "assume": "Suppose that ",
    "case": "Consider the case that ",
}
_INTRODUCING = ("take any {0}", "argue for each {0}", "choose ")
_GIVING_REASONS = ("by ", "since ")
# A title that reads as a name within a sentence.
_NAME = re.compile(r"[\w–-]+'s [\w -]+")
FAULTS = {"refuted": "false", "gap": "not shown", "open": "not shown", "error": "not accepted"}


def parts_of(sequent: Sequent) -> tuple[Term, ...]:
    return *sequent.variables, *sequent.claims


def terms_of(verdict: Verdict) -> Iterator[Term]:
    """Every term that a verdict's entry prints."""
    if verdict.statement.slip is None:
        yield from parts_of(verdict.sequent)
        for line in verdict.statement.lines:
            yield from (line.sequent.claim, *(x for context in line.contexts for x in context.fixed))
        for step in verdict.attempt.steps if verdict.status == "proved" else ():
            yield from (t for t in terms_in(step) if not t.loose)


def _cited_in(paragraph: Paragraph) -> Iterator[Reference]:
    for piece in paragraph:
        if isinstance(piece, Reference):
            yield piece
        for line in piece.lines if isinstance(piece, Chain) else ():
            yield from _cited_in(line.reason)


def _mentions(steps: Iterable[Step], x: Term) -> bool:
    used = (t for step in steps if not step.reason.startswith(_INTRODUCING) for t in terms_in(step))
    return any(x in t.free for t in used)


def _stops_short(last: StepLine) -> bool:
    return last.relation is None and last.says != last.parent.sequent.claim


def letters_for(premise: Statement, verdicts: Iterable[Verdict]) -> dict[str, str]:
    """The author's symbol for each of a premise's that these proofs always give that value."""
    given: dict[str, set[Term]] = {}
    for verdict in verdicts:
        for step in (step for part in (verdict, *verdict.lines) for step in part.attempt.steps):
            for name, value in step.values if step.premise is premise else ():
                given.setdefault(name, set()).add(value)
    taken, letters = {x.name for x in premise.sequent.variables}, {}
    for name, (value, *others) in given.items():
        if not others and is_parameter(value) and value.name not in taken:
            letters[name] = value.name
            taken.add(value.name)
    return letters


class Proofs:
    """`cite` gives the reference for a premise, and `letters` the names that it is restated with."""

    def __init__(
        self,
        layout: Layout,
        reader: ProseParser,
        cite: Callable[[Statement], Reference],
        letters: Mapping[Statement, Mapping[str, str]],
    ) -> None:
        self.layout, self.reader, self.cite, self.letters = layout, reader, cite, letters
        self._introduced: set[object] = set()
        self._taken: set[str] = set()
        self._applied: dict[Statement, object] = {}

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
        paragraph, lines, attempt = self.lines(verdict), verdict.statement.lines, verdict.attempt
        earlier = {s for line in verdict.lines for s in (line.statement, *line.attempt.uses)}
        ending: Paragraph = []
        if not paragraph or set(attempt.uses) - earlier:
            found, ending = self._argument(working(verdict.sequent, attempt), verdict)
            paragraph += found
        elif union := next((step.share for step in attempt.steps if step.kind == "sum"), None):
            level = self._small(b.sub(1, union))
            ending = ["By the union bound, these hold together with probability at least ", level]
            ending.append(", and the claim follows.")
        elif lines[-1].contexts or lines[-1].is_implied or _stops_short(lines[-1]):
            ending = ["The claim follows."]
        cited = set(_cited_in([*paragraph, *ending]))
        used = (
            s for part in (*verdict.lines, verdict) for s in part.attempt.uses if not isinstance(s, StepLine)
        )
        others = sentences.listing([[own] for own in dict.fromkeys(map(self.cite, used)) if own not in cited])
        if not paragraph and not ending:
            return ["This follows from ", *others, "."] if others else ["This follows by elementary steps."]
        return [*paragraph, *(["With ", *others, ", the claim follows."] if others else ending)]

    def _argument(self, steps: Sequence[Step], verdict: Verdict) -> tuple[Paragraph, Paragraph]:
        """The steps that were found, and the sentence that concludes from them."""
        goal, module = plain(verdict.stated.claim), verdict.statement.module
        self._taken = {x.name for x in verdict.sequent.variables}
        told = []
        for k, step in enumerate(steps):
            if step.reason.startswith(_INTRODUCING[0]) and not _mentions(steps[k + 1 :], step.terms[0]):
                continue
            self.layout.names.introduce(terms_in(step))
            is_claim = step.claim is not None and step.share is None and plain(step.claim) == goal
            if not self._is_idle(step) and not (is_claim and step.kind == "arithmetic"):
                told.append(replace(step, claim=None) if is_claim else step)
        paragraph: Paragraph = []
        for before, step in zip([None, *told], told, strict=False):
            is_last = step is told[-1] and step.claim is None and step.reason.startswith(_GIVING_REASONS)
            if step.reason.startswith(_INTRODUCING):
                self._introduced.add(step.terms[0].data)
            paragraph += self._any(terms_in(step))
            if is_last:
                reason = self._reason(step, module)
                return paragraph, ["The claim follows " if paragraph else "This holds ", *reason, "."]
            paragraph += [*sentences.capitalised(self._sentence(step, before, module)), ". "]
        is_several = sum(step.claim is not None for step in told) > 1 and told[-1].kind != "sum"
        return paragraph, ["Together, these give the claim." if is_several else "The claim follows."] * bool(
            told
        )

    def _sentence(self, step: Step, before: Step | None, module: str) -> Paragraph:
        if step.reason == "by induction":
            return ["We argue by induction"]
        sentence = self._reason(step, module)
        is_twin = before is not None and step.claim is not None and replace(before, claim=step.claim) == step
        is_twin = is_twin and not step.terms and step.reason.startswith(_GIVING_REASONS)
        if is_twin:
            sentence = ["Likewise" + ", with the same probability" * (step.share is not None)]
        if step.kind == "sum" and step.share is not None and step.claim is None:
            level = self._small(chance_of(step.share))
            sentence += [", these hold together with probability at least ", level]
        if step.claim is not None:
            if step.share is not None and not is_twin:
                sentence += [", with probability at least ", self._small(chance_of(step.share))]
            link = ", " if step.reason.startswith(_GIVING_REASONS) or step.share is not None else ": "
            sentence += [link, *self.claim(step.claim)]
        if step.multiplier is not None:
            sentence += [", which we multiply by ", self._small(step.multiplier)]
        return sentence

    def _is_idle(self, step: Step) -> bool:
        """Whether the two sides of a step print alike, or are numbers that differ by a single term."""
        if step.premise is not None or step.claim is None or step.claim.op not in ("le", "eq"):
            return False
        is_plain = step.kind == "arithmetic" and all(map(is_parametric, step.claim.args))
        return self.layout.hides(step.claim) or (is_plain and plain(b.sub(*step.claim.args)).op != "add")

    def _reason(self, step: Step, module: str) -> Paragraph:
        self.layout.names.introduce(terms_in(step))
        paragraph: Paragraph = []
        for k, part in enumerate(step.reason.split("{premise}")):
            if k and step.premise is not None:
                paragraph += self._premise(step.premise, module)
                if self._applied.get(step.premise) != step.values:
                    paragraph += self._values(step, step.premise)
                self._applied[step.premise] = step.values
            paragraph += sentences.reason(self.layout, part, step.terms)
        return paragraph

    def _premise(self, premise: Statement, module: str) -> Paragraph:
        """A result from another module is named too, since the reader has not just met it."""
        reference, title = self.cite(premise), self.reader.line(premise.title or "")
        if premise in self._applied:
            return [reference, " again"]
        if not title or premise.module == module:
            return [reference]
        return (
            [*title, " (", reference, ")"]
            if _NAME.fullmatch(premise.title or "")
            else [reference, " (", *title, ")"]
        )

    def _values(self, step: Step, premise: Statement) -> Paragraph:
        """The numbers that a premise is applied to, where they are not its own letters."""
        own, letters = {x.name for x in premise.sequent.variables}, self.letters.get(premise, {})
        equations: list[Paragraph] = []
        for name, value in (pair for pair in step.values if pair[0] in own):
            letter, shown = self.layout.names.spelt(letters.get(name, name)), self.layout.small(value)
            if to_text(letter) != to_text(shown):
                # "t = 2t" would use one letter for two things.
                is_taken = letters.get(name, name) in self._taken
                equation = tex("#1 = #2", letter, shown)
                equations.append([shown, " in place of ", letter] if is_taken else [equation])
        return [" with ", *sentences.listing(equations)] if equations else []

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
        self._introduced.update(x.data for x in verdict.sequent.variables)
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
        for line, own, claim in lines:
            self._introduced.update(x.data for context in own.contexts for x in context.fixed)
            # A line holds for every value of what the statement doesn't mention.
            paragraph += (new := self._any([own.sequent.claim]))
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
                link = self._link(line, EMPTY)
                if link.reason == ["induction"]:
                    opening, link = ["By induction, "], link._replace(reason=[])
                if isinstance(said[-1], Display):
                    said[-1] = Chain(EMPTY, [link._replace(box=said[-1].box)])
                else:
                    said += [f" ({link.tag})"] * bool(link.tag) + [" (", *link.reason, ")"] * bool(
                        link.reason
                    )
                if opening == ["We have "] and len(said) > 1:
                    is_worded = isinstance(said[0], str)
                    opening, said = [] if is_worded else ["We have that "], [*sentences.capitalised(said)]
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

    def _any(self, terms: Sequence[Term]) -> Paragraph:
        """The words that introduce each variable of these terms that the reader has not met."""
        draws = self.layout.names.draws
        new = [x for x in variables(terms) if x.data not in self._introduced and x.kind != "unknown"]
        self._introduced.update(x.data for x in new)
        self.layout.names.introduce([*terms, *new])
        laws = [x for x in new if is_own(x)]
        hidden = {*laws, *map(carrier, laws)}
        new = [x for x in new if x not in hidden and not draws.is_hidden(x) and not draws.law_of(x)]
        drawn = [x for x in new if x.kind == "fixed" and is_diffuse(x.domain)]
        small = self.layout.small
        members = [[small(x) if is_kind(x.domain) else self.layout.ranging(x)] for x in new if x not in drawn]
        members += [[small(x)] for law in laws for x in draws.variables(law)]
        samples = [[tex(r"#1\sim #2", small(x), small(x.domain))] for x in drawn]
        said: Paragraph = ["Draw ", *sentences.listing(samples), ". "] if samples else []
        return said + (["Let ", *sentences.listing(members), " be arbitrary. "] if members else [])

    def _small(self, t: Term) -> Box:
        self.layout.names.introduce([t])
        return self.layout.small(t)
