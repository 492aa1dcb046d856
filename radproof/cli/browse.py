"""`radproof explain`, `list` and `new`."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from radproof.cli.common import (
    Force,
    InFiles,
    Json,
    Name,
    NoCache,
    NoSearch,
    checked,
    console,
    emit,
    statement_named,
)
from radproof.errors import InputError


def explain(
    name: Name,
    file: InFiles = None,
    as_json: Json = False,
    no_search: NoSearch = False,
    no_cache: NoCache = False,
) -> None:
    """Show a statement's derivation, and the cited results under it."""
    from radproof.reports.explanation import explanation, explanation_json

    (verdict,) = checked([statement_named(name, file)], search=not no_search, cache=not no_cache)
    if as_json:
        emit({"version": 1, **explanation_json(verdict)})
    else:
        console().print(explanation(verdict), crop=False)
    raise typer.Exit(0 if verdict.ok else 1)


def list_results(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="Words to look for.", show_default=False)
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option("--file", "-f", metavar="FILE", help="List this file, not the library."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the library's results, or find some and show what they say."""
    from rich.console import Group

    from radproof.check import load
    from radproof.reports.explanation import entry_json
    from radproof.reports.listing import listing, matching

    files = matching(load(file or ()), " ".join(words or ()))
    if as_json:
        emit({"version": 1, "results": [entry_json(s) for found in files for s in found.statements]})
    else:
        console().print(Group(*listing(files, full=bool(words))))


def new(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.", show_default=False)],
    force: Force = False,
) -> None:
    """Write a starter theorem file."""
    from radproof.files import write

    if path.suffix != ".py":
        raise InputError(f"a theorem file is Python: name it {path.stem or 'bounds'}.py")
    # Once it is written it is the user's to edit, so it never counts as ours to replace.
    write(path, Path(__file__).with_name("starter.txt").read_bytes(), force=force)
    print(f"Wrote {path}. Check it with: radproof check {shlex.quote(str(path))}")


COMMANDS: dict[str, Callable[..., None]] = {"explain": explain, "list": list_results, "new": new}
