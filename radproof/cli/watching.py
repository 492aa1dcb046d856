"""`check --watch`. Each check has a new Python, so no module that an earlier one imported can be stale."""

from __future__ import annotations

import multiprocessing
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.util import source_from_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from radproof.cli.output import BAD_INPUT, INTERRUPTED, console, own_process, reporting, tell

POLL_SECONDS = 0.2
# A check, which loads its files inside the context that it is given, and returns its exit code.
Check = Callable[[AbstractContextManager[object]], int]
# Each file or folder that was read, as it was just before. So a save during the check is not missed.
Stamps = dict[str, object]


def _stamp(path: str) -> object:
    try:
        if os.path.isdir(path):
            entries = (entry for entry in Path(path).iterdir() if entry.suffix == ".py" or entry.is_dir())
            return {entry.name for entry in entries if not entry.name.startswith((".", "__pycache__"))}
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@contextmanager
def _noting_reads(stamps: Stamps, parent: Connection) -> Iterator[None]:
    """Add the files that are opened, and the folders in which a module is sought, and tell the parent."""
    installed = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    ignored = tuple(os.path.join(folder, "") for folder in (*installed, "/proc", "/sys", "/dev"))
    written: set[str] = set()
    listening = True

    def note(event: str, args: tuple[Any, ...]) -> None:
        if not listening or event not in ("open", "os.listdir") or not isinstance(args[0], str | os.PathLike):
            return
        path = os.path.abspath(args[0])
        with suppress(ValueError):
            path = source_from_cache(path)
        if event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR):
            written.add(path)
        elif path not in stamps and not os.path.join(path, "").startswith(ignored):
            stamps[path] = None  # Stamping a folder lists it, which calls this hook again.
            stamps[path] = _stamp(path)

    sys.addaudithook(note)
    try:
        yield
    finally:
        listening = False
        # A file that the check itself writes would set off the next one, without end.
        with suppress(OSError):
            parent.send({path: stamp for path, stamp in stamps.items() if path not in written})


def _check_on_change(check: Check, named: list[str], last: Stamps, parent: Connection) -> None:
    with own_process(), reporting():
        # The slow imports come before the save that this check waits for. If they fail, the check says so.
        with suppress(Exception):
            import radproof.check  # noqa: F401
        # Python takes its bytecode for fresh after an edit that is made within the same second.
        sys.dont_write_bytecode = True
        while last and all(_stamp(path) == stamp for path, stamp in last.items()):
            if parent.poll(POLL_SECONDS):  # It has ended.
                return
        console().clear()
        sys.exit(check(_noting_reads({path: _stamp(path) for path in named}, parent)))


def keep_checking(check: Check, paths: Sequence[Path]) -> None:
    """Check now, and again after each change to a file that the last check read, until Ctrl-C."""
    context: Any = multiprocessing.get_context("spawn")
    named, stamps = [os.path.abspath(path) for path in paths], Stamps()
    with suppress(KeyboardInterrupt):
        while True:
            ours, theirs = context.Pipe()
            with ours:
                child = context.Process(target=_check_on_change, args=(check, named, stamps, theirs))
                child.start()
                theirs.close()
                try:
                    stamps = ours.recv()
                except EOFError:
                    stamps = {path: _stamp(path) for path in (*named, *stamps)}
                child.join()
            if child.exitcode == INTERRUPTED:
                return
            if child.exitcode not in (0, 1, BAD_INPUT):
                tell(f"error: the check ended early, with exit code {child.exitcode}")
            print("Watching for changes. Ctrl-C stops.", flush=True)
