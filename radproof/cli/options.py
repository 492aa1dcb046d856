"""The arguments and options that commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any

import click
from click import argument, option

from radproof.errors import InputError

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
PATH = click.Path(path_type=Path)


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


def flag(*names: str, help: str) -> Decorator:
    return option(*names, is_flag=True, help=help)


def switch_off(name: str, help: str, keyword: str | None = None) -> Decorator:
    """`--no-NAME`, which reaches the command as NAME=False, or under another keyword."""
    return option(
        f"--no-{name}", keyword or name, is_flag=True, callback=lambda _, __, given: not given, help=help
    )


def file_option(help: str) -> Decorator:
    return option("--file", "-f", "files", type=PATH, multiple=True, metavar="FILE", help=help)


files = argument("files", nargs=-1, type=PATH, help="Theorem files; with none, the library.")
in_files = file_option("A theorem file to look in before the library.")
statement = together(argument("name", help="A statement's name or label."), in_files)
values = argument("values", nargs=-1, metavar="[NAME=VALUE]...", help="Values, such as m=1000 delta=5%.")
json = flag("--json", help="Print JSON, and nothing else, on standard output.")
force = flag("--force", help="Replace a file even if it is not as radproof wrote it.")
seed = option("--seed", default=0, metavar="N", help="The seed of the search.")
budget = option(
    "--budget", type=float, metavar="SECONDS", help="Search this long for each statement, not a fixed amount."
)
search = switch_off("search", "Try the proofs, and seek no counterexample.")
cache = switch_off("cache", "Neither use nor keep the results of earlier runs.")
# The files, `match`, and fields of `check.Options`.
checking = together(
    files,
    option("-k", "match", metavar="TEXT", help="Only names that contain TEXT."),
    search,
    seed,
    budget,
    option("--jobs", "-j", type=int, metavar="N", help="Worker processes; by default, one a core."),
    cache,
)


def named_values(pairs: Iterable[str], **options: str | None) -> dict[str, Any]:
    """The NAME=VALUE arguments, and those of the options that were given."""
    named = {name: value for name, value in options.items() if value is not None}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise InputError(
                f"{pair!r} is no NAME=VALUE. Write values with no spaces, as in m=1000, "
                "and put an expression in quotes"
            )
        if name in named:
            raise InputError(f"{name} has two values")
        named[name] = value
    return named
