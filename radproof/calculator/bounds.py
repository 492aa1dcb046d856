"""What a calculation is about: a statement with the verdict that `check` gives it, or an expression."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from radproof import printing
from radproof.calculator.parsing import is_letter, spelt
from radproof.check import Verdict, check, find
from radproof.errors import InputError
from radproof.language.inequalities import Inequality
from radproof.language.statements import Statement
from radproof.terms import Term

# A statement, its name or label, a typed expression, or a sympy expression.
Subject = Any


@dataclass(frozen=True)
class Setting:
    """Further hypotheses, the kinds of typed symbols, and the theorem files to find names in.

    A typed symbol is positive unless it is `real`. Those that are `whole`, and m and n, are 1, 2, ...
    With `cache`, the proofs and searches of earlier runs are used.
    """

    given: Sequence[Any] = ()
    real: Sequence[str] = ()
    whole: Sequence[str] = ()
    files: Sequence[str | Path] = ()
    cache: bool = False


@dataclass(frozen=True)
class NamedBound:
    """`term` is the larger side of a statement's `inequality`, or all of an expression."""

    name: str
    term: Term
    verdict: Verdict | None = None
    inequality: Inequality | None = None

    @property
    def status(self) -> str | None:
        return None if self.verdict is None else self.verdict.status

    @property
    def stands(self) -> bool:
        """Whether nothing speaks against it: it is an expression, or its statement is proved or cited."""
        return self.status in (None, "proved", "cited")

    def standing(self) -> list[str]:
        """In words, its statement's verdict and all that the statement says."""
        if self.verdict is None or self.inequality is None:
            return []
        rests = f", resting on {', '.join(self.verdict.rests_on)}" * bool(self.verdict.rests_on)
        how = f"is {self.status}{rests}" if self.stands else "claims"
        words = f"{self.name} {how}: {printing.sentence(self.verdict.sequent)}"
        only = f" Only this inequality of it is used here: {printing.text(self.inequality.relation)}."
        return [words + only * self.inequality.one_of_several]

    def fields(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "name": self.name,
            "status": self.status,
            "statement": None if verdict is None else printing.sentence(verdict.sequent),
            "rests_on": [] if verdict is None else verdict.rests_on,
        }


def objection(verdict: Verdict) -> str:
    """Why a statement that is neither proved nor cited can't be relied on."""
    if verdict.status == "refuted":
        return f"{verdict.name} is false (refuted): `radproof check` shows a counterexample."
    cause = verdict.alarm or verdict.message or "it has no proof"
    return f"{verdict.name} is not proved ({verdict.status}): {cause.removesuffix('.')}."


def find_statement(subject: Subject, setting: Setting) -> Statement | None:
    """The statement that a subject is or names. None for an expression."""
    if not isinstance(subject, str):
        return subject if isinstance(subject, Statement) else None
    name = subject.strip()
    if not re.fullmatch(r"[\w.]+|[A-Za-z]+ [0-9.]+", name) or is_letter(spelt(name)):
        return None
    try:
        return find(name, setting.files)
    except InputError:
        if name[0].isdigit() or name[0] == "." or name.startswith(("ln ", "log ", "sqrt ")):
            return None
        raise


def judged(statement: Statement, setting: Setting) -> Verdict:
    verdict = check(statement, cache=setting.cache)
    if verdict.status == "error":
        raise InputError(f"{statement.name} has an error: {verdict.message}")
    return verdict
