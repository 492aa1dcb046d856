"""The options and helpers that commands share. Nothing heavy is imported until a command runs."""

from __future__ import annotations

import io
import json
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radproof.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

    from radproof.check import Verdict
    from radproof.language import Statement

PIPE_WIDTH = 120
INTERRUPTED = 130

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Theorem files; with none, the library.", show_default=False),
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A statement's name or label.", show_default=False)]
Values = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME=VALUE]...", help="Values, such as m=1000 delta=5%.", show_default=False),
]
InFiles = Annotated[
    list[Path] | None,
    typer.Option("--file", "-f", metavar="FILE", help="A theorem file to look in before the library."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace a file even if it is not as radproof wrote it.")
]
Match = Annotated[str | None, typer.Option("-k", metavar="TEXT", help="Only names that contain TEXT.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The seed of the search.")]
Budget = Annotated[
    float | None,
    typer.Option(
        "--budget", metavar="SECONDS", help="Search this long for each statement, not a fixed amount."
    ),
]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", metavar="N", help="Worker processes; by default, one a core.")
]
NoSearch = Annotated[bool, typer.Option("--no-search", help="Try the proofs, and seek no counterexample.")]
NoCache = Annotated[
    bool, typer.Option("--no-cache", help="Neither use nor keep the results of earlier runs.")
]


def console(stderr: bool = False) -> Console:
    """A console on which users' text stays text."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal and "COLUMNS" not in os.environ:
        made.width = PIPE_WIDTH
    return made


def write_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def reporting() -> Iterator[None]:
    """Print a warning as one line, and turn bad input into a message and exit code 2."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            yield
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(2) from None


def emit(data: object) -> None:
    print(json.dumps(data, indent=2))


def named_values(pairs: list[str] | None, **options: str | None) -> dict[str, Any]:
    """The NAME=VALUE arguments, and those of the options that were given."""
    values = {name: value for name, value in options.items() if value is not None}
    for pair in pairs or ():
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise InputError(
                f"{pair!r} is no NAME=VALUE. Write values with no spaces, as in m=1000, "
                "and put an expression in quotes"
            )
        if name in values:
            raise InputError(f"{name} has two values")
        values[name] = value
    return values


def statement_named(name: str, files: Sequence[Path] | None) -> Statement:
    from radproof.check import find

    return find(name, files or ())


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked(statements: Sequence[Statement], **options: Any) -> list[Verdict]:
    """Check on every core, with the cache and a progress bar."""
    from radproof.cli.checking import verdicts

    found = {verdict.statement: verdict for verdict in verdicts(statements, **options)}
    return [found[statement] for statement in statements]
