"""What earlier runs found, so that an edit redoes only what it touches.

An entry is JSON, signed with a secret that is kept outside the cache. The signature covers the entry's
key and the engine's source, so an entry that is damaged, edited, moved or stale is never believed.
"""

from __future__ import annotations

import dataclasses
import hmac
import json
import os
import secrets
import shutil
import sys
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from radproof import files
from radproof.check.advice import library_folder
from radproof.check.catalogue import Catalogue
from radproof.check.tasks import Outcome, Prove, Search, Task
from radproof.check.verdict import Verdict
from radproof.codec import Reader, digest
from radproof.errors import InputError
from radproof.language.statements import Statement
from radproof.prover.outcome import Attempt, Share, Split, Step
from radproof.search import Counterexample, findings

LARGEST_ENTRY = 1 << 24
ENGINES_KEPT = 4
_RECORDS: list[Any] = [Outcome, Attempt, Share, Split, Step]
_RECORDS += filter(dataclasses.is_dataclass, vars(findings).values())
_DEPENDENCIES = ("hypothesis", "numpy", "python-flint", "sympy", "z3-solver")


class CacheWarning(UserWarning):
    """The cache is damaged or can't be used. No verdict depends on it."""


@cache
def engine_digest() -> str:
    """A digest of radproof's source and library, and of the versions of all that it computes with."""
    package = Path(__file__).parent.parent
    # In the same order for a checkout and a wheel, which keep the library in different places.
    code = [path for path in package.rglob("*.py") if not str(path).startswith(str(package / "theorems"))]
    sources = [*sorted(code), *sorted(library_folder().glob("*.py"))]
    return digest(
        str(sys.version_info[:2]),
        *map(version, _DEPENDENCIES),
        *(source.read_text(encoding="utf-8") for source in sources),
    )


def _secret() -> bytes:
    path = platformdirs.user_state_path("radproof", ensure_exists=True) / "cache-key"
    if not path.exists() or not path.stat().st_size:
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_bytes(32))
    return path.read_bytes()


def _repeats(task: Task) -> bool:
    """Whether a task gives the same result each time. One that runs by the clock does not."""
    return isinstance(task, Prove) or task.budget is None


class Cache:
    """Tasks' outcomes for this version of the engine, and each statement's latest counterexample."""

    def __init__(self, catalogue: Catalogue, *, enabled: bool) -> None:
        self._catalogue, self._secret = catalogue, b""
        self._root = Path(os.environ.get("RADPROOF_CACHE_DIR") or platformdirs.user_cache_path("radproof"))
        if enabled:
            try:
                self._prepare()
            except OSError as error:
                self._give_up(error)

    def recall(self, task: Task) -> Outcome | None:
        if not self._secret or not _repeats(task):
            return None
        kept: Outcome | None = self._read(self._entry(task))
        return kept._replace(cached=True) if kept else None

    def keep(self, task: Task, outcome: Outcome) -> None:
        # An error may quote a line number, which is no part of the key.
        erred = outcome.failure or (isinstance(task, Prove) and outcome.value.status == "error")
        if not self._secret or erred or not _repeats(task):
            return
        self._write(self._entry(task), outcome)
        if isinstance(task, Search) and outcome.value.counterexample:
            # This is the task that the next run will ask for.
            self._write(self._entry(replace(task, known=(_text(outcome.value.counterexample),))), outcome)

    def known(self, statement: Statement) -> tuple[str, ...]:
        """The counterexample last found under this name, by any engine: the search checks it again."""
        kept = self._read(self._last(statement)) if self._secret else None
        return (kept,) if kept else ()

    def remember(self, verdict: Verdict) -> None:
        for part in (verdict, *verdict.lines):
            found = part.counterexample and _text(part.counterexample)
            if self._secret and found and found not in self.known(part.statement):
                self._write(self._last(part.statement), found)

    def _prepare(self) -> None:
        (self._root / "counterexamples").mkdir(parents=True, exist_ok=True)
        engines = self._root.glob("results-" + "[0-9a-f]" * len(engine_digest()))
        for stale in sorted(engines, key=lambda folder: folder.stat().st_mtime)[:-ENGINES_KEPT]:
            shutil.rmtree(stale, ignore_errors=True)
        self._secret = _secret()

    def _give_up(self, error: Exception) -> None:
        self._secret = b""
        warnings.warn(f"results are not kept for the next run: {error}", CacheWarning, stacklevel=1)

    def _entry(self, task: Task) -> Path:
        return self._root / f"results-{engine_digest()}" / digest(self._catalogue.encode(task))

    def _last(self, statement: Statement) -> Path:
        return self._root / "counterexamples" / digest(statement.place.file, statement.name)

    def _signature(self, path: Path, body: str) -> str:
        return hmac.new(self._secret, f"{path.parent.name}/{path.name} {body}".encode(), "sha256").hexdigest()

    def _read(self, path: Path) -> Any:
        if not path.exists():
            return None
        try:
            signature, _, body = files.read_text(path, LARGEST_ENTRY).partition("\n")
        except InputError:
            signature = body = ""
        if hmac.compare_digest(signature.encode(), self._signature(path, body).encode()):
            table, value = json.loads(body)
            return Reader(table).value(value, _RECORDS, self._catalogue.statement)
        warnings.warn(f"ignored damaged entries of the cache in {self._root}", CacheWarning, stacklevel=1)
        with suppress(OSError):
            path.unlink()
        return None

    def _write(self, path: Path, value: object) -> None:
        try:
            body = self._catalogue.encode(value)
            if len(signed := f"{self._signature(path, body)}\n{body}") <= LARGEST_ENTRY:
                files.replace(path, signed.encode())
        except (InputError, TypeError) as error:
            self._give_up(error)


def _text(counterexample: Counterexample) -> str:
    return json.dumps(counterexample.data)
