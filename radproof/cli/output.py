"""What commands print with, and how they end."""

from __future__ import annotations

import gc
import io
import json
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from radproof.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

PIPE_WIDTH = 120
BAD_INPUT, INTERRUPTED = 2, 130


def console(stderr: bool = False) -> Console:
    """A console on which users' text stays text."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal and "COLUMNS" not in os.environ:
        made.size = PIPE_WIDTH, made.height  # With both given, no line asks for the terminal's size.
    return made


def emit(data: object) -> None:
    print(json.dumps(data, indent=2))


def tell(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def own_process() -> Iterator[None]:
    """The settings for a process that runs one command and ends."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Modules and terms live to the end, so collections among them, and the one at exit, free nothing. Rarer
    # ones would be quicker still, but the search leaves large arrays in cycles.
    gc.set_threshold(10_000, 50, 100)
    try:
        yield
    finally:
        gc.freeze()


@contextmanager
def reporting() -> Iterator[None]:
    """Print a warning as one line, and turn bad input and Ctrl-C into exit codes."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: tell(f"warning: {message}")
            yield
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
