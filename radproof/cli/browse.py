"""`radproof explain`, `list` and `new`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import click

import radproof
from radproof.cli import options
from radproof.cli.checking import checked
from radproof.cli.output import console, emit
from radproof.errors import InputError
from radproof.files import write


@click.command()
@options.together(options.statement, options.json, options.search, options.cache)
def explain(name: str, files: Sequence[Path], json: bool, search: bool, cache: bool) -> None:
    """Show a statement's derivation, and the cited results under it."""
    from radproof.reports.explanation import explanation, explanation_json

    (verdict,) = checked([radproof.find(name, files)], search=search, cache=cache)
    if json:
        emit({"version": 1, **explanation_json(verdict)})
    else:
        console().print(explanation(verdict), crop=False)
    sys.exit(0 if verdict.ok else 1)


@click.command("list")
@click.argument("words", nargs=-1, metavar="[TEXT]...", help="Words to look for.")
@options.file_option("List this file, not the library.")
@options.json
def list_results(words: Sequence[str], files: Sequence[Path], json: bool) -> None:
    """List the library's results, or find some and show what they say."""
    from radproof.reports.explanation import entry_json
    from radproof.reports.listing import listing, matching

    found = matching(radproof.load(files), " ".join(words))
    if json:
        emit({"version": 1, "results": [entry_json(s) for file in found for s in file.statements]})
    else:
        console().print(listing(found, full=bool(words)))


@click.command()
@click.argument("file", type=options.PATH, help="The file to write.")
@options.force
def new(file: Path, force: bool) -> None:
    """Write a starter theorem file."""
    if file.suffix != ".py":
        raise InputError(f"a theorem file is Python: name it {file.stem or 'bounds'}.py")
    # Once it is written it is the user's to edit, so it never counts as ours to replace.
    write(file, Path(__file__).with_name("starter.txt").read_bytes(), force=force)
    print(f"Wrote {file}. Check it with: radproof check {shlex.quote(str(file))}")
