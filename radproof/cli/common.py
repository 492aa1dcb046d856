"""What `estimate` takes from the other commands, in the form that typer reads."""

from typing import Annotated

from typer import Option

from radproof.cli.output import console, emit

__all__ = ["Json", "NoCache", "console", "emit"]

Json = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither use nor keep the results of earlier runs.")]
