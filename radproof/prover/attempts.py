"""Give a statement's `proof=` its meaning: replay its saved proof, or else search."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from radproof import memory, printing, scalar
from radproof.certificates import saved
from radproof.certificates.library import AXIOMS, ELEMENTARY
from radproof.certificates.replay import Name, Replayed
from radproof.certificates.verifying import replayed
from radproof.codec import DAMAGE
from radproof.errors import InputError
from radproof.kernel import Fact, Refused, Scope, Theorem
from radproof.kernel.means import Unsupported
from radproof.kernel.scope import is_trivial
from radproof.kernel.theorem import cite, enter, postulate
from radproof.language.proofs import CHAINED, Auto, By, Cited
from radproof.language.statements import Statement, StepLine
from radproof.prover import effort
from radproof.prover.core.laws import Law
from radproof.prover.forms import is_scalar
from radproof.prover.gaps import report, said
from radproof.prover.guiding import Guidance
from radproof.prover.known import hypotheses
from radproof.prover.outcome import Attempt, Share, Split, Step
from radproof.prover.premise import Premise
from radproof.prover.proving import Prover
from radproof.prover.retelling import facts_under, retold
from radproof.prover.settle import Elementary, is_contradictory
from radproof.prover.shelf import Result, in_library, name_of, shelf, shelved, source_of
from radproof.terms import Sequent, Term, build as b, unfold


@dataclass
class Outcome:
    """`tell` writes up the rest of the attempt, which only the statement that was asked about needs."""

    attempt: Attempt
    theorem: Theorem | None = None
    uses: Sequence[Result] = ()
    tell: Callable[[], dict[str, Any]] = dict
    proof: tuple[Scope, Fact | None] | None = field(default=None, repr=False)
    replayed: saved.Saved | None = None


def attempt(statement: Statement, *, distrusted: frozenset[Statement] = frozenset()) -> Attempt:
    """Try the statement's proof, and those of its premises. No `distrusted` statement is used."""
    with memory.seldom_collected():
        return _checker(distrusted).attempt(statement)


@cache
def _checker(distrusted: frozenset[Statement]) -> Checker:
    return Checker(distrusted)


class Checker:
    """With `afresh`, saved proofs are not used. With `replays`, the library's index spares no replay."""

    def __init__(
        self, distrusted: frozenset[Statement] = frozenset(), afresh: bool = False, replays: bool = False
    ) -> None:
        self.afresh, self.replays = afresh, replays or any(map(in_library, distrusted))
        self.replayer: Callable[..., Replayed] = replayed
        self._results: dict[Statement, Result] = {}
        self._outcomes: dict[Result, Outcome] = {}
        self._premises: dict[tuple[Result, bool], Premise | None] = {}
        self._laws: dict[Result, list[Law]] = {}
        self._chained: dict[Result, list[Law]] = {}
        self.behind: dict[Theorem, Result] = {}
        self.distrusted = frozenset(map(self.result, distrusted))

    def result(self, statement: Statement) -> Result:
        own = shelved().get(name_of(statement)) if in_library(statement) else None
        if own is not None and (statement.slip or own.says(statement.sequent)):
            return own
        return self._results.setdefault(statement, Result(name_of(statement), lambda: statement))

    def attempt(self, statement: Statement) -> Attempt:
        outcome = self.outcome(self.result(statement))
        uses = [used.statement for used in self._named(outcome.uses)]
        cited = [used.statement for used in self._cited(self.result(statement), set())]
        is_found = isinstance(statement.proof, Auto) and outcome.theorem is not None
        lines = tuple(map(self.attempt, statement.lines))
        warnings = outcome.attempt.warnings or tuple(w for line in lines for w in line.warnings)[:1]
        if statement.triggers and not statement.name.isidentifier():
            warnings += ("no variable holds this law, so no later proof uses it",)
        told = outcome.tell()
        # A proof's scopes hold its whole search, and only a recording needs them.
        if not self.replays:
            outcome.proof, outcome.tell = None, told.copy
        return replace(
            outcome.attempt,
            warnings=warnings,
            uses=tuple(uses),
            rests_on=tuple(cited),
            script=f"by({', '.join(s.name for s in uses)})" * is_found,
            lines=lines,
            **told,
        )

    def _named(self, uses: Sequence[Result]) -> dict[Result, None]:
        """The results that a reader should be told of: those behind a line, and no elementary law."""
        found: dict[Result, None] = {}
        for used in uses:
            if not used.is_elementary:
                found |= self._named(self.outcome(used).uses) if used.is_line else {used: None}
        return found

    def _cited(self, result: Result, seen: set[Result]) -> Iterator[Result]:
        outcome = self.outcome(result)
        if result not in seen and outcome.theorem is not None and outcome.theorem.cited:
            seen.add(result)
            yield from [result] * (outcome.attempt.status == "cited")
            for used in outcome.uses:
                yield from self._cited(used, seen)

    def theorem(self, result: Result | None) -> Theorem | None:
        return None if result is None or result in self.distrusted else self.outcome(result).theorem

    def outcome(self, result: Result) -> Outcome:
        if result not in self._outcomes:
            self._outcomes[result] = Outcome(Attempt("gap", "its proof rests on itself"))
            try:
                outcome = self._outcomes[result] = self._shipped(result) or self._try(result.statement)
            except BaseException:
                del self._outcomes[result]
                raise
            if outcome.theorem is not None:
                self.behind[outcome.theorem] = result
        return self._outcomes[result]

    # ---- Saved proofs ----

    def _shipped(self, result: Result) -> Outcome | None:
        if result.saved is None or self.afresh:
            return None
        uses = [shelved()[name] for name in result.saved.about("uses")]
        if not self.replays and (theorem := result.recalled()):
            own = Attempt("proved", constants=result.constants(result.saved))
            return Outcome(own, theorem, uses, lambda: _told(result.proof, shelved().get))
        if (entry := result.proof) and not entry.status:
            return _failure(entry)
        with suppress(Refused):
            return self._replayed(result, entry, shelved().get) if entry else None
        return None

    def _replayed(self, result: Result, entry: saved.Saved, find: Callable[[Name], Result | None]) -> Outcome:
        try:
            constants = result.constants(entry)
            uses = [used for name in entry.about("uses") if (used := find(name))]
            solved, is_axiom = result.sequent.solved(constants), result.name[0] == AXIOMS
            theorem, proof = self.replayer(entry, solved, lambda name: self.theorem(find(name)), is_axiom)
        except DAMAGE:
            raise Refused("it is damaged") from None
        if not self._is_as_declared(result, constants):
            raise Refused("it is damaged")
        others = (r for r in map(find, entry.premise_names) if r and not r.is_elementary)
        own = Attempt("proved" if entry.status == "proved" else "cited", constants=constants)
        return Outcome(
            own, theorem, [*dict.fromkeys([*uses, *others])], partial(_told, entry, find), proof, entry
        )

    def _saved(self, statement: Statement) -> Outcome | str | None:
        """Its saved proof, or why that can't be used."""
        is_cited, why = isinstance(statement.proof, Cited), None
        try:
            file = None if self.afresh else saved.read(saved.path_for(source_of(statement)))
            if file is None or _is_conjecture(statement):
                return None
            for entry in file.proofs_of(statement.name, statement.sequent):
                if (entry.status != "proved") == is_cited:
                    if isinstance(found := self._recalled(statement, entry), Outcome):
                        return found
                    why = why or found
        except InputError as error:
            return str(error)
        except DAMAGE:
            return "its saved proof is damaged"
        namesake = file.statements.get(statement.name)
        if namesake and (tried := self.failing(statement)) and namesake.about("tried") == tried:
            with suppress(*DAMAGE):
                return _failure(namesake)
        is_edited = namesake and namesake.status == "proved" and not is_cited
        return why or ("it has changed since its proof was saved" if is_edited else None)

    def _recalled(self, statement: Statement, entry: saved.Saved) -> Outcome | str:
        """A premise is known by what it says, so it may have been renamed or moved."""
        basic = () if in_library(statement) else [r for module in ELEMENTARY for r in shelf(module)]
        allowed = [*self._before(statement), *self._usable(statement), *self._elementary(statement), *basic]
        said, offered = entry.premises, entry.about("offered")
        if offered is not None and not self.offered(statement) <= offered:
            return "it has a new premise or value, which may give a better constant"

        @cache
        def find(name: Name) -> Result | None:
            namesakes = [r for r in allowed if r.name == name]
            if name not in said:
                return next(iter(namesakes), None)
            alike = (r for r in (*namesakes, *allowed) if r.says(said[name]))
            return next((r for r in alike if self.theorem(r)), None)

        try:
            return self._replayed(self.result(statement), entry, find)
        except Refused:
            if lost := next((name for name in said if not find(name)), None):
                return f"its saved proof uses {lost[1]}, which has changed or can't be used here"
            return "its saved proof does not replay"

    # ---- What a proof may use ----

    def _elementary(self, statement: Statement) -> list[Result]:
        """The laws: the library's, and those that its own file has stated or imported before it."""
        whole = statement.parent if isinstance(statement, StepLine) else statement
        modules = itertools.takewhile(lambda module: module != whole.module, ELEMENTARY)
        own = map(self.result, (other for other in whole.earlier if other.triggers))
        found = dict.fromkeys((*(r for module in modules for r in shelf(module)), *own))
        return [r for r in found if r.triggers and r.is_usable and r not in self.distrusted]

    def _usable(self, statement: Statement) -> list[Result]:
        """The premises named or, for `auto`, the library and the file's earlier statements."""
        if isinstance(statement.proof, By):
            return list(map(self.result, statement.proof.premises))
        if not isinstance(statement.proof, Auto):
            return []
        whole = statement.parent if isinstance(statement, StepLine) else statement
        # A user has the whole library already, and asking for a proof of it would run its file.
        earlier = (s for s in whole.earlier if in_library(whole) or not in_library(s))
        earlier = (s for s in earlier if s.proof or s.module == whole.module)
        earlier = (s for s in earlier if s.slip or not (s.sequent.unknowns and isinstance(s.proof, Auto)))
        found = dict.fromkeys((*([] if in_library(whole) else shelf()), *map(self.result, earlier)))
        return [r for r in found if r.is_usable and not r.is_elementary]

    def _before(self, statement: Statement) -> list[Result]:
        lines = (
            statement.parent.lines[: statement.number - 1]
            if isinstance(statement, StepLine)
            else statement.lines
        )
        return list(map(self.result, lines))

    def offered(self, statement: Statement) -> frozenset[Term]:
        """All that its author gave the proof to work with, as terms."""
        proof = statement.proof if isinstance(statement.proof, By) else By(())
        terms = [*proof.values, *(t for _, values in proof.pins for _, t in values)]
        for r in (*self._before(statement), *self._usable(statement), *self._elementary(statement)):
            is_own = not r.name[0] or (proof.premises and not r.is_elementary)
            if is_own and (premise := self.premise(r, True)):
                terms.append(b.implies(b.conjunction(*premise.sequent.given), premise.sequent.claim))
        return frozenset(map(unfold, terms))

    def failing(self, statement: Statement) -> tuple[object, ...] | None:
        """What a library proof that is meant to fail is given. Until that changes, it is not tried again."""
        if in_library(statement) and statement.expect in ("gap", "refuted") and not statement.lines:
            return statement.sequent.claims, self.offered(statement)
        return None

    def premise(self, result: Result, named: bool) -> Premise | None:
        if (result, named) not in self._premises:
            is_barred = result in self.distrusted or (not result.saved and result.statement.slip)
            sequent = None if is_barred else result.sequent
            if sequent is not None and sequent.unknowns:
                sequent = theorem.sequent if (theorem := self.theorem(result)) else None
            law = (
                re.sub(r"^[A-Z][a-z]*(?= |$)", lambda m: m[0].lower(), result.title)
                if result.is_elementary
                else None
            )
            shown = partial(self.theorem, result), lambda: result.statement
            self._premises[result, named] = (
                None if sequent is None else Premise(sequent, *shown, named, law, result.is_step)
            )
        return self._premises[result, named]

    def laws(self, statement: Statement, cited: bool = False) -> list[Law]:
        """Those that rest on no citation, as the kernel wants of a side condition, or else the others."""
        found: list[Law] = []
        for result in self._elementary(statement):
            if result not in self._laws and (premise := self.premise(result, False)):
                self._laws[result] = [
                    Law(premise, t.terms, t.effort)
                    for t in result.triggers
                    if t.terms or _is_property(result)
                ]
            if result.is_elementary or (theorem := self.theorem(result)):
                is_cited = not result.is_elementary and bool(theorem and theorem.cited)
                found += self._laws.get(result, ()) if cited == is_cited else ()
        return found

    def _links(self, result: Result) -> list[Law]:
        """A chained result serves as a law wherever it may be a premise."""
        if result not in self._chained:
            tags = [t for t in result.triggers if t.effort >= CHAINED]
            premise = self.premise(result, False) if tags else None
            self._chained[result] = [Law(premise, t.terms, t.effort) for t in tags if premise]
        return self._chained[result]

    def _guidance(self, statement: Statement) -> Guidance:
        proof = statement.proof if isinstance(statement.proof, By) else By(())
        is_named = not isinstance(statement.proof, Auto)
        pinned = [premise for premise, _ in proof.pins]
        free = [
            r
            for r in self._usable(statement)
            if not is_named or proof.premises.count(r.statement) > pinned.count(r.statement)
        ]
        general = [
            r
            for r in self._elementary(statement)
            if not all(t.terms for t in r.triggers) and not _is_property(r)
        ]
        shown = [r for r in self._before(statement) if self.theorem(r)]
        return Guidance(
            [
                p
                for p in (
                    *(self.premise(r, is_named) for r in free if is_named or not self._links(r)),
                    *(self.premise(r, False) for r in general),
                )
                if p
            ],
            [(p, dict(values)) for s, values in proof.pins if (p := self.premise(self.result(s), True))],
            [p for r in shown if (p := self.premise(r, True))],
            proof.values,
            [*self.laws(statement, cited=True), *(law for r in free for law in self._links(r))],
            is_auto=not is_named,
            is_induction=proof.is_induction,
        )

    # ---- Searching ----

    def _try(self, statement: Statement) -> Outcome:
        if statement.slip is not None:
            return Outcome(Attempt("error", statement.slip.cause))
        failed = [line for line in statement.lines if not self.theorem(self.result(line))]
        found = None if failed else self._saved(statement)
        if isinstance(found, Outcome):
            return found
        outcome = self._search(statement, failed)
        if not found or in_library(statement):
            return outcome
        return replace(outcome, attempt=replace(outcome.attempt, warnings=(f"searched again: {found}",)))

    def _search(self, statement: Statement, failed: Sequence[Statement]) -> Outcome:
        sequent, proof = statement.sequent, statement.proof
        try:
            scope = _entered(sequent, Elementary(self.laws(statement)))
        except (Refused, Unsupported) as refusal:
            return Outcome(_undefined(statement, refusal))
        if is_contradictory(scope):
            return Outcome(Attempt("error", "its hypotheses contradict each other"))
        if isinstance(proof, Cited):
            if sequent.unknowns:
                return Outcome(Attempt("error", "a cited result has no Unknown: give its constant"))
            trust = postulate if proof.is_axiom and statement.module == AXIOMS else cite
            try:
                return Outcome(Attempt("cited"), trust(sequent, scope), proof=(scope, None))
            except Unsupported as refusal:
                return Outcome(_undefined(statement, refusal))
        if _is_conjecture(statement):
            return Outcome(Attempt("open"))
        if failed:
            return Outcome(Attempt("gap", f"{failed[0].name.split(', ')[-1]} is not shown"))
        prover = Prover(sequent, scope, self._guidance(statement))
        found = prover.run()
        effort.renew(scope)
        if found is None:
            return Outcome(Attempt("open")) if proof is None else self._gap(statement, prover)
        constants = {x.name: value for x, value in found.constants.items()}
        if found.theorem.sequent != sequent.solved(constants) or not self._is_as_declared(
            self.result(statement), constants
        ):
            return Outcome(
                Attempt("gap", "the constant that the proof gives is not one that the Unknown may be")
            )
        uses = list(map(self.behind.__getitem__, _theorems(found.fact)))
        # A user's law may have served only to show that the statement is defined.
        beside = (self.behind[theorem] for fact in found.scope.shown() for theorem in _theorems(fact))
        uses += dict.fromkeys(law for law in beside if not law.is_elementary and law not in uses)

        def told() -> dict[str, Any]:
            is_untold = not found.steps and not statement.lines and not isinstance(statement, StepLine)
            return prover.account(found._replace(steps=retold(sequent, found.fact)) if is_untold else found)

        return Outcome(
            Attempt("proved", constants=constants), found.theorem, uses, told, (found.scope, found.fact)
        )

    def _is_as_declared(self, result: Result, constants: dict[str, Term]) -> bool:
        """The kernel sees the sequent with its unknowns filled in. Each must be filled in as declared."""
        sequent = result.sequent
        if constants.keys() != {x.name for x, _ in sequent.unknowns}:
            return False
        with suppress(Refused):
            for x, allowed in sequent.unknowns:
                value = constants[x.name]
                if not value.free <= set(allowed):
                    return False
                for count in Sequent((), b.le(0, value)).counts:  # It may add no standing hypothesis.
                    _entered(sequent, Elementary(self.laws(result.statement))).admit(count)
                if not is_trivial(b.le(0, value)):
                    elementary = Elementary(self.laws(result.statement))
                    enter(sequent.solved(constants), elementary).demand(
                        b.le(0, value), "{0} may be negative", value
                    )
            return True
        return False

    def _gap(self, statement: Statement, prover: Prover) -> Outcome:
        attempt, fact = report(prover)
        reasons = []
        for named in statement.proof.premises if isinstance(statement.proof, By) else ():
            if self.theorem(self.result(named)) is None:
                state = "did not pass its check" if self.result(named) in self.distrusted else "is not proved"
                reasons.append(f"it rests on {named.name}, which {state}")
        if isinstance(statement, StepLine) and statement.is_implied:
            reasons.append("the cases must cover every possibility")
        idle = (law for law in self._elementary(statement) if not law.is_elementary and not self.theorem(law))
        hints = (
            *attempt.hints,
            *(f"the law {law.name[1]} is not proved, so it was not used" for law in idle),
        )
        uses = [self.behind[theorem] for theorem in _theorems(fact)] if fact else []
        return Outcome(replace(attempt, message=(*reasons, attempt.message)[0], hints=hints), uses=uses)


def _is_conjecture(statement: Statement) -> bool:
    """A claim about numbers alone is tried even with no proof."""
    plain = statement.sequent.unfolded
    return statement.proof is None and not all(map(is_scalar, (*plain.given, plain.claim)))


def _is_property(result: Result) -> bool:
    return result.sequent.unfolded.claim.op in b.TAIL_PROPERTIES


def _told(entry: saved.Saved | None, find: Callable[[Name], Result | None]) -> dict[str, Any]:
    with suppress(*DAMAGE):
        return dict(entry.about("told", [Step, Split, Share], lambda name: find(name).statement))  # type: ignore[union-attr]
    return {}


def _failure(entry: saved.Saved) -> Outcome:
    attempt = entry.about("attempt", [Attempt, Step], lambda name: shelved()[name].statement)
    return Outcome(attempt, uses=[shelved()[name] for name in entry.about("uses")])


def _theorems(fact: Fact) -> dict[Theorem, None]:
    """Those that a fact's steps instantiate, in the order of the proof."""
    return {x: None for own in facts_under(fact) for x in own.step if isinstance(x, Theorem)}


def _entered(sequent: Sequent, prover: Elementary) -> Scope:
    """A sequent's scope. An unknown may have to be large for it to be defined: its value is checked later."""
    for floor in ((), (0,), (1,)) if sequent.unknowns else ():
        with suppress(Refused):
            floors = [(b.le if least else b.lt)(least, x) for least in floor for x, _ in sequent.unknowns]
            return enter(Sequent((*sequent.given, *floors), sequent.claim, sequent.unknowns), prover)
    return enter(sequent, prover)


def _undefined(statement: Statement, refusal: Refused | Unsupported) -> Attempt:
    """An `error` if some allowed numbers leave a term undefined, and otherwise no verdict against it."""
    if isinstance(refusal, Unsupported):
        return Attempt("gap" if statement.proof else "open", str(refusal))
    if refusal.scope is not None and refusal.duty is not None:
        known = [own.claim for own in hypotheses(refusal.scope)]
        known += [t for t in statement.sequent.unfolded.given if t not in known]
        point = scalar.refute(known, refusal.duty) if all(map(is_scalar, (refusal.duty, *known))) else None
        if point is not None:
            values = ", ".join(
                f"{printing.text(x)} = {value}" for x, value in point.items() if x in refusal.duty.free
            )
            where = f" at {values}" if values else ""
            return Attempt("error", f"it is undefined{where}: {said(refusal)}. Add a hypothesis to `given`")
    message = f"it is not shown to be defined: {said(refusal)}"
    return Attempt(
        "error" if isinstance(statement.proof, Cited) else "gap" if statement.proof else "open", message
    )
