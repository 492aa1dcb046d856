"""The units of work that a verdict is made from. Each can run in any process, and be cached."""

from __future__ import annotations

import json
import time
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from radproof import memory
from radproof.language.statements import Statement
from radproof.search import Bracket, Finding, SearchEffort, bracket, search
from radproof.terms import Sequent, Term
from radproof.threads import in_turn

if TYPE_CHECKING:
    from radproof.prover.outcome import Attempt


@dataclass(frozen=True)
class Prove:
    statement: Statement
    distrusted: frozenset[Statement] = frozenset()

    def run(self) -> Attempt:
        from radproof.prover.attempts import attempt

        return attempt(self.statement, distrusted=self.distrusted)


@dataclass(frozen=True)
class Search:
    """`known` holds earlier counterexamples as JSON text."""

    sequent: Sequent
    effort: SearchEffort
    seed: int
    budget: float | None
    known: tuple[str, ...] = ()

    def run(self) -> Finding:
        known = [json.loads(text) for text in self.known]
        return search(self.sequent, seed=self.seed, budget=self.budget, known=known, effort=self.effort)


@dataclass(frozen=True)
class Bracketing:
    sequent: Sequent
    derived: tuple[tuple[str, Term], ...]
    seed: int
    budget: float | None

    def run(self) -> dict[str, Bracket]:
        return bracket(self.sequent, seed=self.seed, budget=self.budget, derived=dict(self.derived))


Task = Prove | Search | Bracketing


class Outcome(NamedTuple):
    """A task's value, or None and a `failure` that completes the sentence "The search ..."."""

    value: Any
    seconds: float
    failure: str = ""
    cached: bool = False


@in_turn
def perform(task: Task) -> Outcome:
    """Run a task. A failure of ours costs this statement its verdict, and no other."""
    memory.trim()
    started = time.perf_counter()
    try:
        return Outcome(task.run(), time.perf_counter() - started)
    except MemoryError:
        failure = "ran out of memory"
    except RecursionError:
        failure = "met terms or premises that are nested too deeply"
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        failure = f"met a bug in radproof ({type(error).__name__} at {where}: {error})"
    return Outcome(None, time.perf_counter() - started, failure)
