"""`radproof check`."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import option

from radproof import memory
from radproof.cli import options
from radproof.cli.output import INTERRUPTED, console, emit, tell
from radproof.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

    from radproof.check import Verdict
    from radproof.language import Statement

# A run that ends sooner shows no progress.
BAR_AFTER_SECONDS, LOG_EVERY_SECONDS = 1.0, 15.0
MOST_DEFAULT_JOBS = 16


class _Progress:
    """A bar on a terminal, and now and then a line in a log."""

    def __init__(self, total: int) -> None:
        self.done, self._total, self._since = 0, total, time.monotonic()
        self._bar: Progress | None = None

    def tick(self) -> None:
        waited = time.monotonic() - self._since
        if sys.stderr.isatty() and waited > BAR_AFTER_SECONDS:
            self._bar = self._bar or self._new_bar()
            self._bar.start()
            self._bar.update(self._bar.task_ids[0], completed=self.done, refresh=True)
        elif waited > LOG_EVERY_SECONDS:
            self._since += waited
            tell(f"checked {self.done} of {self._total}")

    def _new_bar(self) -> Progress:
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

        # No thread refreshes it, since workers are forked from this process.
        still: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
        columns = SpinnerColumn(), "checking", BarColumn(), MofNCompleteColumn()
        bar = Progress(*columns, console=console(stderr=True), transient=True, **still)
        bar.add_task("", total=self._total, completed=self.done)
        return bar

    def close(self) -> None:
        """Take the bar off the screen, until the next tick."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _verdicts(statements: Sequence[Statement], jobs: int | None = None, **choices: Any) -> Iterator[Verdict]:
    """Each verdict as it is reached: on every core, and with progress on standard error."""
    from radproof.check import Options, Run

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    run = Run(statements, Options(jobs=min(cores, MOST_DEFAULT_JOBS) if jobs is None else jobs, **choices))
    with closing(_Progress(len(statements))) as progress, closing(run.verdicts(tick=progress.tick)) as found:
        for verdict in found:
            progress.done += 1
            progress.close()
            yield verdict


def checked(statements: Sequence[Statement], **choices: Any) -> list[Verdict]:
    """The verdicts in the statements' order."""
    found = {verdict.statement: verdict for verdict in _verdicts(statements, **choices)}
    return [found[statement] for statement in statements]


def _in_order(
    statements: Sequence[Statement], show: Callable[[Verdict], None], **choices: Any
) -> list[Verdict]:
    """Show each verdict as soon as those before it are in. After Ctrl-C, show the rest that are."""
    found: dict[Statement, Verdict] = {}
    unshown = deque(statements)
    with suppress(KeyboardInterrupt):
        for verdict in _verdicts(statements, **choices):
            found[verdict.statement] = verdict
            while unshown and unshown[0] in found:
                show(found[unshown.popleft()])
    for statement in filter(found.__contains__, unshown):
        show(found[statement])
    return [found[statement] for statement in statements if statement in found]


def _check_once(
    loading: AbstractContextManager[object],
    files: Sequence[Path],
    match: str | None,
    json: bool,
    verbose: bool,
    quiet: bool,
    save: Path | None,
    force: bool,
    **choices: Any,
) -> int:
    with memory.seldom_collected():
        from radproof.check import load, select
        from radproof.reports import json as json_report, terminal

        started = time.monotonic()
        with loading:
            loaded = load(files)
        gc.freeze()  # All this lives to the end.
    statements, slips = select(loaded, match), [slip for file in loaded for slip in file.slips]
    titles = {
        s: str(file.path) if files else file.module.__name__ for file in loaded for s in file.statements
    }
    headed = not quiet and len({titles[statement] for statement in statements}) > 1
    screen, last_title = console(), ""

    def show(verdict: Verdict) -> None:
        nonlocal last_title
        if json or (quiet and verdict.ok):
            return
        if headed and (title := titles[verdict.statement]) != last_title:
            screen.print("\n" * bool(last_title) + title, style="bold underline")
            last_title = title
        # The whole library is long, and its user changed none of it.
        brief = not (files or match or verbose) and verdict.ok
        screen.print(terminal.show(verdict, brief=brief, full=verbose), crop=False)

    verdicts = _in_order(statements, show, **choices)
    unchecked = len(statements) - len(verdicts)
    if json:
        emit(json_report.document(verdicts, slips) | {"interrupted": unchecked > 0})
    else:
        screen.print(terminal.summary(verdicts, slips, time.monotonic() - started), crop=False)
    if save is not None:
        _save(verdicts, save, force)
    if unchecked:
        tell(f"interrupted: {unchecked} of {len(statements)} not checked")
        return INTERRUPTED
    return 0 if all(verdicts) and not slips else 1


def _save(verdicts: Sequence[Verdict], folder: Path, force: bool) -> None:
    from radproof.search.saved import save

    parts = (part for whole in verdicts for part in (whole, *whole.lines))
    found = [(part.statement, part.counterexample) for part in parts if part.counterexample]
    for path in save(found, folder, force=force):
        tell(f"saved {path}")


@click.command()
@options.together(options.checking, options.json)
@options.switch_off("proof", "Seek counterexamples, and try no proof.", "prove")
@option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@option("--timeout", default=120.0, metavar="SECONDS", help="Stop a proof or a search that runs this long.")
@option("--save", type=options.PATH, metavar="FOLDER", help="Save each counterexample here, for `replay`.")
@options.force
@options.flag("--watch", help="Check again when a file that it read is saved.")
@options.flag("--verbose", "-v", help="Show each statement in full.")
@options.flag("--quiet", "-q", help="Show only what needs attention.")
def check(watch: bool, **request: Any) -> None:
    """Try each statement's proof, and search for a counterexample.

    Exits 0 if each statement is proved, cited or as its `expect` says; 1 otherwise; and 2 on a usage
    error or a file that doesn't load.
    """
    if (save := request["save"]) is not None and save.exists() and not save.is_dir():
        raise InputError(f"{save} is a file: --save takes a folder")
    if not watch:
        sys.exit(_check_once(nullcontext(), **request))
    if not request["files"] or request["json"]:
        raise InputError("--watch needs a file to watch, and prints no JSON")
    from radproof.cli.watching import keep_checking

    keep_checking(partial(_check_once, **request), request["files"])
    sys.exit(INTERRUPTED)
