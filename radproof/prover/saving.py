"""Transcripts of the proofs that were found, to verify and to save."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from radproof import files
from radproof.certificates import library, saved
from radproof.certificates.receipts import Receipts
from radproof.certificates.replay import Name, record
from radproof.certificates.saved import Entry
from radproof.certificates.verifying import Certified, shipped
from radproof.errors import InputError
from radproof.kernel import Theorem
from radproof.language.proofs import Cited
from radproof.language.statements import DEFINED, Statement, StepLine
from radproof.prover.attempts import Checker
from radproof.prover.shelf import Result, in_library, source_of


class Certifier:
    """With `afresh`, every proof is searched again. With `receipts`, a saved one is kept as it is."""

    def __init__(self, afresh: bool = False, receipts: Receipts | None = None) -> None:
        self.checker = Checker(afresh=afresh, replays=True)
        if receipts:
            self.checker.replayer = receipts.replayed
        self._made: dict[Result, Certified] = {}
        self._names: dict[Result, Name] = {}

    def certified(self, statement: Statement) -> Certified:
        return self._certified(self.checker.result(statement))

    def _certified(self, result: Result) -> Certified:
        if result.saved and not self.checker.afresh and shipped()[result.name].theorem:
            return shipped()[result.name]
        return self._recorded(result)

    def _name(self, result: Result) -> Name:
        """Two of a user's statements may have one name, in two files or with no variable."""
        if result not in self._names:
            name, taken = result.name, set(self._names.values())
            for k in range(1, len(taken) + 1):
                if name in taken and not name[0]:
                    name = "", f"{result.name[1]} ({source_of(result.statement).name}{f', {k}' * (k > 1)})"
            self._names[result] = name
        return self._names[result]

    def _recorded(self, result: Result) -> Certified:
        if result in self._made:
            return self._made[result]
        own, outcome, statement = self._name(result), self.checker.outcome(result), result.statement
        premises = {self._name(used): used for used in outcome.uses}

        def name(theorem: Theorem) -> Name:
            premise = self.checker.behind[theorem]
            premises[self._name(premise)] = premise
            return self._name(premise)

        theorem, transcript = outcome.theorem, None
        if theorem and outcome.proof:
            transcript = record(theorem.sequent, *outcome.proof, name)
        elif outcome.replayed:
            transcript = outcome.replayed.transcript
        is_axiom = theorem is not None and outcome.attempt.status == "cited" and not theorem.cited
        status = "axiom" if is_axiom else outcome.attempt.status if transcript else ""
        about: dict[str, Any] = {"uses": list(map(self._name, outcome.uses)), "told": outcome.tell()}
        if isinstance(statement.proof, Cited):
            about["source"] = statement.proof.source
        if in_library(statement):
            about |= {"title": statement.title, "triggers": statement.triggers, "expect": statement.expect}
            if not isinstance(statement, StepLine):
                about |= {"kind": statement.kind, "label": statement.label}
                about["position"] = statement.namespace[DEFINED].index(statement)
            about["is_usable"] = bool(statement.proof) and not isinstance(statement, StepLine)
            about["attempt"] = None if transcript else replace(outcome.attempt, warnings=())
            if not transcript:
                about["tried"] = self.checker.failing(statement)
        else:
            about["premises"] = {name: premise.sequent for name, premise in premises.items()}
            if statement.sequent.unknowns:
                about["offered"] = self.checker.offered(statement)
        entry = Entry(own[1], status, statement.sequent, outcome.attempt.constants, transcript, about)
        outcomes = [self.checker.outcome(self.checker.result(line)) for line in statement.lines] + [outcome]
        self._made[result] = Certified(
            own,
            entry,
            lambda name: self._certified(premises[name]),
            "; ".join(filter(None, [outcome.attempt.message, *outcome.attempt.warnings])),
            is_searched=status == "proved" and not all(own.replayed for own in outcomes),
        )
        return self._made[result]

    def save(self, theorem_files: Sequence[Sequence[Statement]], force: bool = False) -> list[Path]:
        """Write each file's proofs beside it. If one of them is refused, none is written."""
        paths = {_destination(statements[0], force): statements for statements in theorem_files}
        written = {path: self._contents(path, statements, force) for path, statements in paths.items()}
        for path, content in written.items():
            files.replace(path, content)
        return list(written)

    def _contents(self, path: Path, statements: Sequence[Statement], force: bool) -> bytes:
        parts = [part for whole in statements if not whole.slip for part in (*whole.lines, whole)]
        entries = [self._recorded(self.checker.result(part)).entry for part in parts]
        is_library = in_library(statements[0])
        old = None if force or is_library else saved.read(path)
        for part, entry in zip(parts, entries, strict=True) if old else ():
            is_meant = part.proof is not None and part.expect in (None, "proved")
            if old and is_meant and not entry.status and any(old.proofs_of(part.name, part.sequent)):
                raise InputError(
                    f"{part.name} is not proved now, and {path} has a proof of it that would be lost: "
                    "mend it, or pass --force"
                )
        return saved.contents(
            [entry for entry in entries if isinstance(entry, Entry)],
            library.source_digest(statements[0].module) if is_library else "",
            lambda statement: self._name(self.checker.result(statement)),
        )


def _destination(statement: Statement, force: bool) -> Path:
    """Only a file of proofs that can be read is replaced unasked."""
    path = saved.path_for(source_of(statement))
    if in_library(statement):
        library.check_is_checkout()
    files.check_writable(path, force=True)
    try:
        if not force:
            saved.read(path)
    except InputError as error:
        raise InputError(f"{error}. Pass --force to replace it") from None
    return path
