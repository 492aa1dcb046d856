"""The rules by which proof attempts and searches become a verdict.

A judgement is a generator. It yields the tasks and the other verdicts that it needs, and is sent their
results, so the same rules hold wherever and in whatever order the work is done.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from radproof.check.tasks import Bracketing, Outcome, Prove, Search, Task
from radproof.check.verdict import Status, Verdict
from radproof.language.proofs import Auto, Cited
from radproof.language.statements import Statement, StepLine
from radproof.printing import text
from radproof.prover.outcome import Attempt
from radproof.prover.shelf import in_library
from radproof.search import Finding, SearchEffort
from radproof.terms import Sequent, build as b

T = TypeVar("T")
Need = Task | Statement
Asking = Generator[Sequence[Need], list[Any], T]


@dataclass(frozen=True)
class Judge:
    """`doubts` says whether a premise needs its own verdict before a result may rest on it. `known` gives
    the counterexamples that earlier runs found for a statement of that name."""

    prove: bool
    search: bool
    seed: int
    budget: float | None
    doubts: Callable[[Statement], bool]
    known: Callable[[Statement], tuple[str, ...]]

    def verdict(self, statement: Statement) -> Asking[Verdict]:
        if statement.slip is not None:
            return Verdict(statement, "error", Attempt("error"), message=str(statement.slip))
        if self.search and (refuted := (yield from self._refuted_first(statement))) is not None:
            return refuted
        proofs, false_premises = (yield from self._proofs(statement)) if self.prove else ([], ())
        attempt = _attempt(proofs[-1], false_premises) if proofs else Attempt("open")
        untried = Attempt("gap" if proofs else "open")
        attempts = [attempt, *(attempt.lines or [untried] * len(statement.lines))]
        tasks = self._searches(statement, attempts) if self.search else []
        searches: list[Outcome] = yield tasks
        own, *lines = (
            _combined(part, tried, searches[k] if searches else None)
            for k, (part, tried) in enumerate(zip((statement, *statement.lines), attempts, strict=True))
        )
        is_hopeless = own.counterexample and not attempt.constants
        bracketing = [] if is_hopeless else searches[len(attempts) :]
        verdict = replace(
            own,
            warnings=(
                *own.warnings,
                *attempt.warnings,
                *(f"the search for brackets {o.failure}" for o in bracketing if o.failure),
            ),
            false_premises=false_premises,
            brackets={name: found for o in bracketing for name, found in (o.value or {}).items()},
            lines=tuple(lines),
            seconds=sum(outcome.seconds for outcome in (*proofs, *searches)),
            cached=all(outcome.cached for outcome in (*proofs, *searches)),
        )
        was_proved = any(proof.value and proof.value.status == "proved" for proof in proofs)
        return (yield from self._with_alarm(verdict)) if was_proved else verdict

    def likely(self, statement: Statement) -> list[Task]:
        """The searches that its verdict will need if its proof goes as expected, whatever that derives."""
        if not self.search or self.budget or statement.proof is None or statement.expect:
            return []
        if statement.sequent.unknowns:
            name = _sole_number(statement.sequent)
            return [Bracketing(statement.sequent, ((name, b.ONE),), self.seed, None)] if name else []
        attempt = Attempt("cited" if isinstance(statement.proof, Cited) else "proved")
        return self._searches(statement, [attempt] * (1 + len(statement.lines)))

    def _refuted_first(self, statement: Statement) -> Asking[Verdict | None]:
        """`auto` is slowest on a false claim, so the search goes first. With a user's citation at hand it
        doesn't, since a proof of a false claim would expose that citation."""
        if not (self.prove and isinstance(statement.proof, Auto)):
            return None
        if any(not in_library(other) and isinstance(other.proof, Cited) for other in statement.earlier):
            return None
        # Each is the very task that will be wanted later, if the statement turns out as it expects.
        effort = self._effort(statement.expect == "refuted")
        (search,) = yield [Search(statement.sequent, effort, self.seed, self.budget, self.known(statement))]
        verdict = _combined(statement, Attempt("gap"), search)
        return (
            replace(verdict, seconds=search.seconds, cached=search.cached) if verdict.counterexample else None
        )

    def _proofs(self, statement: Statement) -> Asking[tuple[list[Outcome], tuple[Statement, ...]]]:
        """Attempts, each without the premises that fell since the last, and all the premises that fell."""
        proofs: list[Outcome] = []
        fallen: dict[Statement, None] = {}
        while True:
            proofs += yield [Prove(statement, frozenset(fallen))]
            used = _used(proofs[-1].value) if self.search and proofs[-1].value else []
            verdicts: list[Verdict] = yield [p for p in used if p is not statement and self.doubts(p)]
            newly = [premise for verdict in verdicts for premise in _fallen(verdict) if premise not in fallen]
            if not newly:
                return proofs, tuple(fallen)
            fallen |= dict.fromkeys(newly)

    def _searches(self, statement: Statement, attempts: Sequence[Attempt]) -> list[Task]:
        """One for the statement, one for each line, and then one for brackets if it has an Unknown."""
        constants, unknowns = attempts[0].constants, statement.sequent.unknowns
        share = self.budget and self.budget / (1 + bool(statement.lines) + bool(unknowns))
        tasks: list[Task] = []
        for part, attempt in zip((statement, *statement.lines), attempts, strict=True):
            effort = self._effort(attempt.status not in ("proved", "error"))
            # The library does not change between a user's runs. `--budget` searches it harder.
            if effort == "heavy" and in_library(part) and part.expect != "refuted" and not self.budget:
                effort = "normal"
            # A proved line's search only checks the kernel, as that of its statement does too.
            if effort == "light" and part is not statement and attempts[0].status == "proved":
                effort = "brief"
            budget = share and (share if part is statement else share / len(statement.lines))
            tasks.append(Search(part.sequent.solved(constants), effort, self.seed, budget, self.known(part)))
        if unknowns:
            derived = dict.fromkeys(constants, b.ONE) if _sole_number(statement.sequent) else constants
            tasks.append(Bracketing(statement.sequent, tuple(derived.items()), self.seed, share))
        return tasks

    def _effort(self, doubtful: bool) -> SearchEffort:
        """A budget replaces the effort, so with one, two searches of a statement are one task."""
        return "heavy" if doubtful or self.budget else "light"

    def _with_alarm(self, verdict: Verdict) -> Asking[Verdict]:
        """If the search contradicts what was proved, say whose fault that is."""
        broken = next((v for v in (verdict, *verdict.lines) if _contradicted(v.finding)), None)
        if broken is None or (verdict.attempt.status != "proved" and broken is not verdict):
            return verdict
        what = (
            f"{broken.name} was both proved and {'refuted' if broken.counterexample else 'found undefined'}"
        )
        if verdict.attempt.status != "proved":
            names = _names(verdict.false_premises)
            return replace(verdict, alarm=f"{what}. The fault is in what it rests on: {names}.")
        cited = verdict.attempt.rests_on
        again: list[Outcome] = yield [Search(c.sequent, "heavy", self.seed + 1, self.budget) for c in cited]
        false = tuple(c for c, outcome in zip(cited, again, strict=True) if _contradicted(outcome.value))
        if false:
            blame = f"The fault is in what it rests on: a further search refuted the cited {_names(false)}."
        elif cited:
            blame = f"Either the kernel is wrong, or a cited result is false: {_names(cited)}. Each survived "
            blame += "a further search, so check them against their sources, or try a larger --budget."
        else:
            blame = "It rests on no cited result, so radproof's kernel is at fault. Please report this."
        status: Status = "gap" if verdict.status == "proved" else verdict.status
        return replace(verdict, status=status, alarm=f"{what}. {blame}", false_premises=false)


def _sole_number(sequent: Sequent) -> str | None:
    """Its only Unknown, if that is a number. Its bracket is then the same for any derived value."""
    (unknown, symbols), *others = sequent.unknowns
    return None if symbols or others else unknown.name


def _names(statements: Sequence[Statement]) -> str:
    return ", ".join(statement.name for statement in statements)


def _used(attempt: Attempt) -> list[Statement]:
    premises = (p for part in (attempt, *attempt.lines) for p in (*part.uses, *part.rests_on))
    return [premise for premise in dict.fromkeys(premises) if not isinstance(premise, StepLine)]


def _fallen(verdict: Verdict) -> tuple[Statement, ...]:
    """The statements that this verdict bars from use as premises."""
    fell = verdict.status in ("refuted", "error") or verdict.alarm
    return (*verdict.false_premises, verdict.statement) if fell else verdict.false_premises


def _contradicted(finding: Finding | None) -> bool:
    return finding is not None and (finding.counterexample is not None or finding.undefined is not None)


def _attempt(proof: Outcome, fallen: Sequence[Statement]) -> Attempt:
    if proof.value is None:
        return Attempt("error", f"the proof {proof.failure}")
    attempt: Attempt = proof.value
    # The tactics are not trusted to have left the fallen premises alone.
    if attempt.status == "proved" and (kept := [p for p in _used(attempt) if p in fallen]):
        return Attempt("gap", f"it rests on {_names(kept)}, which does not hold")
    return attempt


def _combined(statement: Statement, attempt: Attempt, search: Outcome | None) -> Verdict:
    finding: Finding | None = search.value if search else None
    verdict = Verdict(statement, attempt.status, attempt, finding, attempt.message)
    if finding is not None and finding.counterexample is not None:
        also = (attempt.message,) if attempt.status == "error" else ()
        return replace(verdict, status="refuted", message="", warnings=also)
    if finding is not None and finding.undefined is not None:
        cause = (
            f"{text(finding.undefined.term)} is undefined for allowed values: it {finding.undefined.reason}"
        )
        verdict = replace(verdict, status="error", message=f"{cause}. Add a hypothesis to `given`")
    elif search is not None and search.failure:
        # `cited` and `open` say that the search found nothing, which only a finished search can say.
        if attempt.status in ("cited", "open"):
            verdict = replace(verdict, status="error", message=f"the search {search.failure}")
        else:
            verdict = replace(verdict, warnings=(f"the search {search.failure}",))
    if verdict.status == "error" and f"{Path(statement.place.file).name}:" not in verdict.message:
        return replace(verdict, message=f"{statement.place}: {verdict.message}")
    return verdict
