"""The library as it ships: built terms and transcripts, read without running its files."""

from __future__ import annotations

import re
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

from radproof.certificates import saved
from radproof.certificates.replay import Name
from radproof.certificates.saved import Saved
from radproof.codec import digest
from radproof.errors import InputError
from radproof.files import LIBRARY

# The modules whose laws every proof uses unasked. Each has those of the modules before it.
ELEMENTARY = tuple(
    f"{LIBRARY}.{name}"
    for name in ("axioms", "laws", "series", "moments", "tails", "norms", "perturbations", "forms", "covers")
)
AXIOMS = ELEMENTARY[0]
# Raised when more is saved about each statement, so that every file is saved again.
_LAYOUT = "2"


@cache
def topics() -> dict[str, Path]:
    """Each module of the library with its file, the axioms and the laws first."""
    paths = {f"{LIBRARY}.{path.stem}": path for path in Path(str(files(LIBRARY))).glob("[!_]*.py")}
    return {module: paths[module] for module in dict.fromkeys((*ELEMENTARY, *sorted(paths)))}


def check_is_checkout() -> None:
    checkout = topics()[AXIOMS].resolve().parent.parent
    if not ((checkout / "pyproject.toml").is_file() and Path.cwd().resolve().is_relative_to(checkout)):
        raise InputError(
            "name the files whose proofs to save: the library's are saved only from radproof's checkout"
        )


def _imported(text: str) -> list[str]:
    return re.findall(rf"^from ({LIBRARY}\.\w+) import", text, re.MULTILINE)


def reading_order() -> list[str]:
    """Each module after those that it imports."""
    texts = {module: path.read_text(encoding="utf-8") for module, path in sorted(topics().items())}
    return list(TopologicalSorter({module: _imported(text) for module, text in texts.items()}).static_order())


@cache
def source_digest(module: str) -> str:
    """That of a module's file, and of those that it imports."""
    text = topics()[module].read_text(encoding="utf-8")
    return digest(_LAYOUT, text, *map(source_digest, _imported(text)))


@cache
def built(module: str) -> dict[Name, Saved] | None:
    """Every statement and line of a module, or None if its source has changed since they were saved."""
    try:
        file = saved.read(saved.path_for(topics()[module]))
    except InputError:
        return None
    if file is None or file.source != source_digest(module):
        return None
    return {(module, name): entry for name, entry in file.statements.items()}
