"""`radproof check`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radproof.cli.common import (
    INTERRUPTED,
    Budget,
    Files,
    Force,
    Jobs,
    Json,
    Match,
    NoCache,
    NoSearch,
    Seed,
    console,
    cores,
    emit,
)
from radproof.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

    from radproof.check import TheoremFile, Verdict
    from radproof.language import Statement

# A run that ends sooner shows no progress.
PATIENCE = 1.0
PROGRESS_LOG_SECONDS = 15.0


class _Progress:
    """A bar on a terminal, and now and then a line in a log."""

    def __init__(self, total: int) -> None:
        self.done, self._total, self._started = 0, total, time.monotonic()
        self._logged = self._started
        self._console = console(stderr=True)
        self._bar: Any = None

    def tick(self) -> None:
        now = time.monotonic()
        if not self._console.is_terminal:
            if now - self._logged > PROGRESS_LOG_SECONDS:
                self._logged = now
                print(f"checked {self.done} of {self._total}", file=sys.stderr)
        elif now - self._started > PATIENCE:
            if self._bar is None:
                self._start_bar()
            self._bar.update(self._bar.task_ids[0], completed=self.done, refresh=True)

    def _start_bar(self) -> None:
        from rich import progress

        # No thread refreshes it, since workers are forked from this process.
        self._bar = progress.Progress(
            progress.SpinnerColumn(),
            "checking",
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._bar.add_task("", total=self._total, completed=self.done)
        self._bar.start()

    def close(self) -> None:
        """Take the bar off the screen, until the next tick."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def verdicts(statements: Sequence[Statement], **choices: Any) -> Iterator[Verdict]:
    """Each verdict as it is reached: on every core, with the cache, and with progress on standard error."""
    from radproof.check import Options, Run

    choices.setdefault("cache", True)
    if choices.get("jobs") is None:
        choices["jobs"] = min(cores(), 16)
    with (
        closing(_Progress(len(statements))) as progress,
        closing(Run(statements, Options(**choices)).verdicts(tick=progress.tick)) as run,
    ):
        for verdict in run:
            progress.done += 1
            progress.close()
            yield verdict


@dataclass(frozen=True)
class _Request:
    paths: Sequence[Path]
    match: str | None
    as_json: bool
    verbose: bool
    quiet: bool
    save: Path | None
    force: bool
    choices: dict[str, Any]


class _Report:
    """Prints verdicts in their files' order, each as soon as those before it are in."""

    def __init__(
        self, files: Sequence[TheoremFile], statements: Sequence[Statement], request: _Request
    ) -> None:
        self._request, self._statements = request, statements
        self._file = {statement: file for file in files for statement in file.statements}
        self._headed = len({self._file[statement].path for statement in statements}) > 1
        self._console: Console = console()
        self._found: dict[Statement, Verdict] = {}
        self.verdicts: list[Verdict] = []

    def add(self, verdict: Verdict) -> None:
        self._found[verdict.statement] = verdict
        while self._found and self._statements[len(self.verdicts)] in self._found:
            self._print(self._found.pop(self._statements[len(self.verdicts)]))

    def flush(self) -> None:
        """After an interruption, print those that were waiting their turn."""
        for statement in self._statements:
            if statement in self._found:
                self._print(self._found.pop(statement))

    def _print(self, verdict: Verdict) -> None:
        request, before = self._request, self.verdicts[-1:]
        self.verdicts.append(verdict)
        if request.as_json or (request.quiet and verdict.ok):
            return
        from radproof.reports.terminal import show

        file = self._file[verdict.statement]
        if self._headed and not request.quiet and not (before and self._file[before[0].statement] is file):
            name = str(file.path) if request.paths else file.module.__name__
            self._console.print("\n" * len(before) + name, style="bold underline")
        # The whole library is long, and its user changed none of it.
        brief = not (request.paths or request.match or request.verbose) and verdict.ok
        self._console.print(show(verdict, brief=brief, full=request.verbose), crop=False)


def _save(verdicts: Sequence[Verdict], folder: Path, force: bool) -> None:
    from radproof.search.saved import save

    parts = (part for whole in verdicts for part in (whole, *whole.lines))
    found = [(part.statement, part.counterexample) for part in parts if part.counterexample]
    for path in save(found, folder, force=force):
        print(f"saved {path}", file=sys.stderr)


def _check_once(request: _Request, loading: AbstractContextManager[object] | None = None) -> int:
    from radproof.check import load, select

    started = time.monotonic()
    with loading or nullcontext():
        files = load(request.paths)
    statements = select(files, request.match)
    slips = [slip for file in files for slip in file.slips]
    report = _Report(files, statements, request)
    try:
        for verdict in verdicts(statements, **request.choices):
            report.add(verdict)
    except KeyboardInterrupt:
        report.flush()
    found, interrupted = report.verdicts, len(report.verdicts) < len(statements)
    if request.as_json:
        from radproof.reports.json import document

        emit(document(found, slips) | {"interrupted": interrupted})
    else:
        from radproof.reports.layout import labelled, verbatim
        from radproof.reports.terminal import summary

        for slip in slips:
            console().print(labelled("error", verbatim(str(slip)), style="bold red"), crop=False)
        console().print(summary(found, time.monotonic() - started))
    if request.save is not None:
        _save(found, request.save, request.force)
    if interrupted:
        print(
            f"interrupted: {len(statements) - len(found)} of {len(statements)} not checked", file=sys.stderr
        )
        return INTERRUPTED
    return 0 if all(verdict.ok for verdict in found) and not slips else 1


def check(
    files: Files = None,
    match: Match = None,
    as_json: Json = False,
    no_search: NoSearch = False,
    seed: Seed = 0,
    budget: Budget = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Stop a proof or a search that runs this long.")
    ] = 120,
    no_cache: NoCache = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Save each counterexample here, for `replay`.")
    ] = None,
    force: Force = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again when a file that it read is saved.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show each statement in full.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show only what needs attention.")] = False,
) -> None:
    """Try each statement's proof, and search for a counterexample.

    Exits 0 if each statement is proved, cited or as its `expect` says; 1 otherwise; and 2 on a usage
    error or a file that doesn't load.
    """
    choices: dict[str, Any] = {"search": not no_search, "seed": seed, "budget": budget, "jobs": jobs}
    choices |= {"timeout": timeout, "cache": not no_cache, "scheduler": scheduler}
    if save is not None and save.exists() and not save.is_dir():
        raise InputError(f"{save} is a file: --save takes a folder")
    request = _Request(files or (), match, as_json, verbose, quiet, save, force, choices)
    if not watch:
        raise typer.Exit(_check_once(request))
    if not files or as_json:
        raise InputError("--watch needs a file to watch, and prints no JSON")
    from radproof.cli.watching import keep_checking

    keep_checking(partial(_check_once, request), files)
    raise typer.Exit(INTERRUPTED)


COMMANDS: dict[str, Callable[..., None]] = {"check": check}
