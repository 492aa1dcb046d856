"""Transcripts of the proofs that were found, to verify and to save."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from radproof.certificates import library, saved
from radproof.certificates.replay import Name, record
from radproof.certificates.saved import Entry
from radproof.certificates.verifying import Certified, shipped
from radproof.kernel import Theorem
from radproof.language.proofs import Cited
from radproof.language.statements import Statement, StepLine
from radproof.prover.attempts import Checker
from radproof.prover.shelf import Result, in_library, name_of, source_of


class Certifier:
    """With `afresh`, every proof is searched again."""

    def __init__(self, afresh: bool = False) -> None:
        self.checker = Checker(afresh=afresh)
        self._made: dict[Result, Certified] = {}

    def certified(self, statement: Statement) -> Certified:
        return self._certified(self.checker.result(statement))

    def _certified(self, result: Result) -> Certified:
        if result.saved and not self.checker.afresh:
            return shipped()[result.name]
        if result not in self._made:
            self._made[result] = self._recorded(result)
        return self._made[result]

    def _recorded(self, result: Result) -> Certified:
        outcome, statement = self.checker.outcome(result), result.statement
        premises: dict[Name, Result] = {}

        def name(theorem: Theorem) -> Name:
            premise = self.checker.behind[theorem]
            return premises.setdefault(premise.name, premise).name

        def find(name: Name) -> Certified | None:
            return self._certified(premises[name])

        theorem = outcome.theorem
        transcript = record(theorem.sequent, *outcome.proof, name) if theorem and outcome.proof else None
        is_axiom = theorem is not None and outcome.attempt.status == "cited" and not theorem.cited
        status = "axiom" if is_axiom else outcome.attempt.status if transcript else ""
        about: dict[str, Any] = {"uses": [used.name for used in outcome.uses], "told": outcome.tell()}
        if isinstance(statement.proof, Cited):
            about["source"] = statement.proof.source
        if in_library(statement):
            about |= {"title": statement.title, "triggers": statement.triggers, "expect": statement.expect}
            about["is_usable"] = bool(statement.proof) and not isinstance(statement, StepLine)
            about["attempt"] = None if transcript else replace(outcome.attempt, warnings=())
        entry = Entry(statement.name, status, statement.sequent, outcome.attempt.constants, transcript, about)
        note = outcome.attempt.message if not transcript else " ".join(outcome.attempt.warnings)
        return Certified(result.name, entry, find, note)

    def save(self, statements: Sequence[Statement], force: bool = False) -> Path:
        """Write the proofs of one file's statements beside it."""
        parts = [part for whole in statements if not whole.slip for part in (*whole.lines, whole)]
        entries = [self._recorded(self.checker.result(part)).entry for part in parts]
        source = library.source_digest() if in_library(statements[0]) else ""
        path = saved.path_for(source_of(statements[0]))
        saved.write(path, [entry for entry in entries if isinstance(entry, Entry)], source, name_of, force)
        return path
