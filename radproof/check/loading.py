"""Theorem files, the statements that they define, and finding one by its name."""

from __future__ import annotations

import importlib
import shlex
import sys
import threading
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, TextIO, cast

from radproof.certificates import library
from radproof.check.advice import as_slip, file_stating, library_folder
from radproof.check.importing import Folder
from radproof.errors import InputError, suggestion
from radproof.files import LIBRARY
from radproof.language.errors import IllFormed, Place, deferring
from radproof.language.statements import Statement
from radproof.prover.unrun import indexed_in
from radproof.threads import in_turn

Paths = Sequence[str | Path] | str | Path


@dataclass(frozen=True)
class TheoremFile:
    """`statements` are those that the file defines. `slips` are its ill-formed terms that none reports."""

    path: Path
    module: ModuleType
    statements: tuple[Statement, ...]
    slips: tuple[IllFormed, ...] = ()


class _Diverted:
    """Standard output, but for the thread that made this, whose text goes to standard error."""

    def __init__(self) -> None:
        self._thread, self._stdout = threading.get_ident(), sys.stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if threading.get_ident() == self._thread else self._stdout, name)


@in_turn
def load(paths: Paths = (), *, empty_ok: bool = False) -> list[TheoremFile]:
    """Run theorem files, each once. What they print goes to standard error.

    With no path, the library, whose files run only once more is asked of them than its index holds.
    """
    topics = {library.topics()[module].resolve(): module for module in library.reading_order()}
    folders: dict[Path, Folder] = {}
    named = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    modules: dict[Path, tuple[Path, ModuleType]] = {}
    output = sys.stderr if threading.active_count() == 1 else cast(TextIO, _Diverted())
    with redirect_stdout(output), deferring() as slips:
        for path in named or topics:
            _check_exists(path)
            if (file := path.resolve()) not in modules:
                modules[file] = path, _run(file, topics, folders)
    everywhere = [module for folder in folders.values() for module in folder.modules.values()]
    reported = {str(s.slip) for module in everywhere for s in indexed_in(module)}
    unreported = {str(slip): slip for slip in slips if str(slip) not in reported}
    files = []
    for count, (file, (path, module)) in enumerate(modules.items(), 1):
        # A slip in a neighbour that wasn't named goes with the last file.
        own = [key for key, s in unreported.items() if Path(s.place.file) == file or count == len(modules)]
        files.append(TheoremFile(path, module, indexed_in(module), tuple(map(unreported.pop, own))))
    if named and not empty_ok and not any(loaded.statements for loaded in files):
        empty = f"{named[0]} defines no statement: write one as `name = Lemma(claim=...)`"
        raise InputError("\n".join([*(str(slip) for loaded in files for slip in loaded.slips), empty]))
    return [loaded for loaded in files if loaded.statements or loaded.slips]


def _check_exists(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder: name its theorem files, as in {path / '*.py'}")
    if not path.is_file():
        if own := file_stating(str(path), Path()):
            raise InputError(f"{path} is a statement, not a file: write {shlex.quote(str(own))} -k {path}")
        if file_stating(str(path), library_folder()):
            raise InputError(f"{path} is a statement of the library, not a file: write -k {path}")
        beside = (str(file) for file in path.parent.glob("*.py"))
        raise InputError(f"{path}: there is no such file.{suggestion(str(path), beside)}")


def _run(file: Path, topics: dict[Path, str], folders: dict[Path, Folder]) -> ModuleType:
    try:
        if file in topics:
            return importlib.import_module(topics[file])
        if any(file == topic.with_name("__init__.py") for topic in topics):
            return sys.modules[LIBRARY]
        root = next(
            p for p in file.parents if not (p / "__init__.py").exists() or "." in p.name or p == p.parent
        )
        return folders.setdefault(root, Folder(root)).run(file)
    except (Exception, SystemExit) as error:
        slip = as_slip(error)
        place = slip.place if slip.place.file else Place(str(file), 1)
        raise InputError(f"{place}: {slip.cause}") from None


def select(files: Sequence[TheoremFile], text: str | None = None) -> list[Statement]:
    """The statements of the files, or those whose names contain `text`."""
    statements = [statement for file in files for statement in file.statements]
    chosen = [statement for statement in statements if text is None or text in statement.name]
    if not chosen and text is not None:
        names = [statement.name for statement in statements]
        raise InputError(f"no statement's name contains {text!r}.{suggestion(text, names)}")
    return chosen


def find(name: str, paths: Paths = ()) -> Statement:
    """The statement of this name, `file.name` or label, in the files or else in the library."""
    known: list[str] = []
    for source in (paths, ()) if paths else ((),):
        full = {s: f"{file.path.stem}.{s.name}" for file in load(source) for s in file.statements}
        found = [s for s in full if name in (s.name, full[s], s.label, f"{s.kind} {s.label}")]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{name} may mean {' or '.join(full[s] for s in found)}: write one of these")
        known += [statement.name for statement in full]
    if own := file_stating(name, Path()):
        raise InputError(f"{name} is not in the library: add --file {shlex.quote(str(own))}")
    advice = suggestion(name, known) or " `radproof list` shows the library."
    advice += " For one of your own, add --file FILE." * (not paths)
    raise InputError(f"there is no statement named {name}.{advice}")
