"""The library as it ships: built terms and transcripts, read without running its files."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from pathlib import Path

from radproof.certificates import saved
from radproof.certificates.replay import Name
from radproof.certificates.saved import Saved
from radproof.codec import digest
from radproof.errors import InputError

LIBRARY = "radproof.theorems"
AXIOMS, LAWS = f"{LIBRARY}.axioms", f"{LIBRARY}.laws"


@cache
def topics() -> dict[str, Path]:
    """Each module of the library with its file, the axioms and the laws first."""
    paths = {f"{LIBRARY}.{path.stem}": path for path in Path(str(files(LIBRARY))).glob("[!_]*.py")}
    return {
        module: paths[module] for module in sorted(paths, key=lambda name: (name not in (AXIOMS, LAWS), name))
    }


@cache
def source_digest() -> str:
    return digest(*(path.read_text(encoding="utf-8") for path in topics().values()))


@cache
def built() -> dict[Name, Saved] | None:
    """Every statement and line of the library, or None if a file has changed since they were saved."""
    found: dict[Name, Saved] = {}
    for module, path in topics().items():
        try:
            file = saved.read(saved.path_for(path))
        except InputError:
            return None
        if file is None or file.source != source_digest():
            return None
        found |= {(module, name): entry for name, entry in file.statements.items()}
    return found
