"""Checking many statements: each task is done once, by the cache or by a worker."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from radproof.check.cache import Cache
from radproof.check.catalogue import Catalogue
from radproof.check.judge import Asking, Judge, Need
from radproof.check.loading import Paths, load, select
from radproof.check.tasks import Prove, Search, Task
from radproof.check.verdict import Verdict
from radproof.check.workers import Cluster, Pool, Processes
from radproof.errors import InputError
from radproof.language.proofs import Cited
from radproof.language.statements import Statement, StepLine
from radproof.prover.shelf import in_library
from radproof.threads import in_turn

MOST_JOBS = 256
MOST_SECONDS = 1e6


class Choices(TypedDict, total=False):
    """The fields of `Options`, as keywords."""

    prove: bool
    search: bool
    seed: int
    budget: float | None
    jobs: int | None
    scheduler: str | None
    timeout: float
    cache: bool


@dataclass(frozen=True)
class Options:
    """With neither `jobs` nor `scheduler`, the work is done in this process, and `timeout` has no effect."""

    search: bool = True
    seed: int = 0
    budget: float | None = None
    jobs: int | None = None
    scheduler: str | None = None
    timeout: float = 120
    cache: bool = False
    prove: bool = True

    def __post_init__(self) -> None:
        for name, seconds in (("budget", self.budget), ("timeout", self.timeout)):
            if seconds is not None and not (math.isfinite(seconds) and 0 < seconds <= MOST_SECONDS):
                raise InputError(
                    f"the {name} is {seconds:g} seconds: give more than 0, and at most a million"
                )
        if self.jobs is not None and not 1 <= self.jobs <= MOST_JOBS:
            raise InputError(f"the number of jobs is {self.jobs}: give one from 1 to {MOST_JOBS}")
        if not (self.prove or self.search):
            raise InputError("with neither the proofs nor the search, there is nothing to do: keep one")
        if self.seed < 0:
            raise InputError(f"the seed is {self.seed}: give 0 or more")


@dataclass
class _Pending:
    statement: Statement
    judgement: Asking[Verdict]
    needs: Sequence[Need] | None = None


def _should_be_proved(statement: Statement) -> bool:
    """Any other gets the longest search."""
    return statement.expect in (None, "proved") and not isinstance(statement.proof, Cited | None)


def _is_quick(need: Need) -> bool:
    return isinstance(need, Search) and need.effort in ("brief", "light")


class Run:
    """Carries each statement's judgement on, as the tasks and the verdicts that it needs come in."""

    @in_turn
    def __init__(self, statements: Sequence[Statement], options: Options) -> None:
        for statement in statements:
            if not isinstance(statement, Statement) or isinstance(statement, StepLine):
                raise InputError(
                    f"{statement!r} is not a statement: pass a Lemma(claim=...), or a file to check_files"
                )
            _ = statement.lines  # This runs a library file here, and not once in each worker.
        self._asked, self._options = dict.fromkeys(statements), options
        self._catalogue = Catalogue(statements)
        self._cache = Cache(self._catalogue, enabled=options.cache)
        self._judge = Judge(
            options.prove, options.search, options.seed, options.budget, self._doubts, self._cache.known
        )
        self._results: dict[Need, Any] = {}
        self._waiting: dict[Need, list[_Pending]] = {}
        self._runnable: deque[_Pending] = deque()
        self._queue: deque[Task] = deque()

    def verdicts(
        self, only: Iterable[Statement] | None = None, tick: Callable[[], None] = lambda: None
    ) -> Generator[Verdict, None, None]:
        """Each statement's verdict as soon as it is reached, or those of `only` some of the statements.

        Work done for one call serves the next. `tick` is called while workers are busy.
        """
        wanted = list(self._asked if only is None else only)
        yield from (self._results[statement] for statement in wanted if statement in self._results)
        left, running = {statement for statement in wanted if statement not in self._results}, 0
        for unfinished in (self._waiting, self._runnable, self._queue):
            unfinished.clear()  # An earlier call's workers have gone.
        with closing(self._pool()) as pool:
            # So that no worker is left alone with a long search, the last statements start slowest first.
            last = max(len(wanted) - 8 * (pool.size - 1), 0)
            unstarted = deque([*wanted[:last], *sorted(wanted[last:], key=_should_be_proved)])
            unforeseen = deque(wanted)
            while left:
                if self._runnable:
                    verdict = self._resume(self._runnable.popleft())
                    if verdict is not None and verdict.statement in left:
                        left.remove(verdict.statement)
                        yield verdict
                elif running < pool.size and self._queue:
                    pool.submit(self._queue.popleft())
                    running += 1
                elif running < pool.size and unstarted:
                    self._want(unstarted.popleft())
                elif running < pool.size and unforeseen:
                    if Prove(statement := unforeseen.popleft()) in self._waiting:
                        for task in self._judge.likely(statement):
                            self._want(task)
                elif running:
                    for task, outcome in pool.finished():
                        running -= 1
                        self._cache.keep(task, outcome)
                        self._settle(task, outcome)
                    tick()
                else:
                    raise RuntimeError("these statements rest on each other in a circle")

    def _pool(self) -> Pool:
        options = self._options
        timeout = options.timeout + 2 * (options.budget or 0)
        if options.scheduler is not None:
            return Cluster(self._catalogue, options.scheduler, timeout)
        if options.jobs is None:
            return Pool()
        return Processes(self._catalogue, options.jobs, timeout)

    def _doubts(self, premise: Statement) -> bool:
        """The library is searched before each release, so a user's run need not search it again."""
        return premise in self._asked or not in_library(premise)

    def _want(self, need: Need) -> None:
        if need in self._results or need in self._waiting:
            return
        if isinstance(need, Statement):
            self._waiting[need] = []
            self._runnable.append(_Pending(need, self._judge.verdict(need)))
        elif (outcome := self._cache.recall(need)) is not None:
            self._results[need] = outcome
        else:
            self._waiting[need] = []
            self._queue.append(need)

    def _settle(self, need: Need, result: object) -> None:
        self._results[need] = result
        self._runnable += self._waiting.pop(need)

    @in_turn
    def _resume(self, pending: _Pending) -> Verdict | None:
        """Carry a judgement on until it ends, or needs something that isn't there yet."""
        try:
            if pending.needs is None:
                pending.needs = next(pending.judgement)
            while True:
                for need in sorted(pending.needs, key=_is_quick):
                    self._want(need)
                absent = next((need for need in pending.needs if need not in self._results), None)
                if absent is not None:
                    self._waiting[absent].append(pending)
                    return None
                pending.needs = pending.judgement.send([self._results[need] for need in pending.needs])
        except StopIteration as end:
            verdict: Verdict = end.value
        self._cache.remember(verdict)
        self._settle(pending.statement, verdict)
        return verdict


def check_all(statements: Iterable[Statement], **options: Unpack[Choices]) -> list[Verdict]:
    """The verdicts of these statements, in their order. The options are those of `check`."""
    asked = list(statements)
    if "timeout" in options and options.get("jobs") is None:
        options["jobs"] = 1  # Only a worker can be stopped.
    found = {verdict.statement: verdict for verdict in Run(asked, Options(**options)).verdicts()}
    return [found[statement] for statement in asked]


def check(statement: Statement, **options: Unpack[Choices]) -> Verdict:
    """Try a statement's proof, and search for a counterexample.

    prove=False skips the proof, so a statement that survives is `open`. search=False skips the search,
    `seed` varies it, and `budget` gives it seconds in place of a fixed effort.

    `jobs` (a number of processes), `scheduler` (a Dask address) or `timeout` moves the work to
    workers, which stop a task after `timeout` seconds. cache=True uses and keeps results across runs.
    """
    return check_all([statement], **options)[0]


def check_files(paths: Paths = (), *, match: str | None = None, **options: Unpack[Choices]) -> list[Verdict]:
    """The verdicts of the statements in these files, or in the library, whose names contain `match`."""
    return check_all(select(load(paths), match), **options)
