"""Gathers the commands."""

from __future__ import annotations

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from radproof.cli import browse, calculator, checking, estimate, publish, search
from radproof.cli.common import reporting, write_utf8

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"radproof {version('radproof')}")
        raise typer.Exit


@app.callback()
def _radproof(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Prove, refute and typeset learning-theory bounds."""


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """`check` takes a bare theorem file, so a command that has `--file` does too."""
        options = [option for option in self.params if isinstance(option, TyperOption)]
        valued = {flag for option in options if not option.is_flag for flag in option.opts}
        files, rest = [], []
        for before, word in zip(["", *args], args, strict=False):
            bare = word.endswith(".py") and not word.startswith("-") and before not in valued
            if bare and "--file" in valued:
                files += ["--file", word]
            else:
                rest.append(word)
        return super().parse_args(ctx, [*files, *rest])


for _room in (checking, browse, calculator, search, publish, estimate):
    for _name, _command in _room.COMMANDS.items():
        app.command(_name, cls=_Command)(reporting()(_command))


def main() -> None:
    write_utf8()
    app(prog_name="radproof")
