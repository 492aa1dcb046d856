"""Gathers the commands. Each imports what it needs only when it runs, so that `--help` is quick."""

from __future__ import annotations

from typing import Any

import click

from radproof.cli import browse, calculator, checking, estimate, publish, search, verify
from radproof.cli.output import own_process, reporting


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        with reporting():
            return super().invoke(ctx)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """`check` takes a bare theorem file, so a command that has `--file` does too."""
        name, command, args = super().resolve_command(ctx, args)
        return name, command, _with_file_options(command, args) if command else args


def _with_file_options(command: click.Command, args: list[str]) -> list[str]:
    valued = {
        flag for p in command.params if isinstance(p, click.Option) and not p.is_flag for flag in p.opts
    }
    files, rest = [], []
    for before, word in zip(["", *args], args, strict=False):
        if "--file" in valued and word.endswith(".py") and not word.startswith("-") and before not in valued:
            files += ["--file", word]
        else:
            rest.append(word)
    return [*files, *rest]


app = _Commands(
    help="Prove, refute and typeset learning-theory bounds.",
    commands=[
        *(checking.check, verify.verify, browse.explain, browse.list_results, browse.new),
        *(calculator.derive, calculator.simplify, calculator.evaluate, calculator.solve, calculator.compare),
        *(search.replay, search.sharpen, search.simulate, publish.latex, publish.report, estimate.estimate),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
click.version_option(package_name="radproof", message="radproof %(version)s")(app)


def main() -> None:
    with own_process():
        app(prog_name="radproof")
