"""Verdicts as the JSON that users' scripts read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from radproof import printing
from radproof.check import Verdict
from radproof.language.errors import IllFormed
from radproof.reports.counterexamples import growth_json
from radproof.terms import Term

VERSION = 1


def document(verdicts: Sequence[Verdict], slips: Sequence[IllFormed] = ()) -> dict[str, Any]:
    """`slips` are ill-formed terms that belong to no statement."""
    errors = [{"file": s.place.file, "line": s.place.line, "message": s.cause} for s in slips]
    return {"version": VERSION, "results": list(map(as_json, verdicts)), "errors": errors}


def _text(term: Term | None) -> str | None:
    return None if term is None else printing.text(term)


def as_json(verdict: Verdict) -> dict[str, Any]:
    statement, attempt, finding = verdict.statement, verdict.attempt, verdict.finding
    place = statement.slip.place if statement.slip else statement.place
    return {
        "name": verdict.name,
        "status": verdict.status,
        "sentence": None if statement.slip else printing.sentence(verdict.stated),
        "expect": verdict.expect,
        "seconds": round(verdict.seconds, 3),
        "constants": {name: printing.sympy_syntax(value) for name, value in attempt.constants.items()},
        "growth": {name: growth_json(x.growth) for name, x in verdict.brackets.items() if x.growth},
        "at_least": {name: str(value) for name, value in verdict.at_least.items()},
        "rests_on": verdict.rests_on,
        "counterexample": verdict.counterexample.data if verdict.counterexample else None,
        "ok": verdict.ok,
        "kind": statement.kind,
        "label": statement.label,
        "file": place.file,
        "line": place.line,
        "message": verdict.message,
        "warnings": verdict.warnings,
        "alarm": verdict.alarm or None,
        "uses": [premise.name for premise in attempt.uses],
        "false_premises": [premise.name for premise in verdict.false_premises],
        "reached": _text(attempt.reached),
        "missing": _text(attempt.missing),
        "missing_is_false": attempt.is_false,
        "stuck_at": _text(attempt.stuck_at),
        "hints": list(attempt.hints),
        "script": verdict.script or None,
        "imports": verdict.imports,
        "search": finding
        and {
            "tried": finding.tried,
            "qualified": finding.qualified,
            "closest": finding.closest,
            "drawn": finding.drawn,
        },
        "steps": list(map(as_json, verdict.lines)),
        "cached": verdict.cached,
    }
