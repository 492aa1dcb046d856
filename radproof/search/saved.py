"""Saved counterexamples. A file of any version so far must open in every later release."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from radproof import files, printing
from radproof.errors import InputError
from radproof.models.model import Model
from radproof.search.certifying import Status, at_every_constant, certify
from radproof.search.display import failure_of, shown
from radproof.search.encoding import decoded
from radproof.search.findings import FORMAT, VERSION, Counterexample
from radproof.terms import Sequent
from radproof.threads import in_turn

if TYPE_CHECKING:
    from radproof.language import Statement

MOST_BYTES = 16 << 20


@dataclass(frozen=True)
class Saved:
    """A counterexample's JSON, with the statement and the theorem file that it names, if it does."""

    data: Any
    statement: str | None = None
    file: str | None = None


Source = str | Path | Mapping[str, Any] | Saved | Counterexample


@dataclass(frozen=True)
class ReplayResult:
    status: Status
    message: str
    instance: Counterexample | None

    @property
    def refutes(self) -> bool:
        return self.status == "refutes"


def save(
    found: Iterable[tuple[Statement, Counterexample]], folder: Path, *, force: bool = False
) -> Iterator[Path]:
    """Write each counterexample to FILE.NAME.json, or to a numbered file if that holds something else."""
    written: list[Path] = []
    for statement, counterexample in found:
        source = Path(statement.place.file)
        origin = statement.name, _relative(source, folder)
        stem = source.stem + "." + re.sub(r"\W+", "_", statement.name).strip("_")
        names = (folder / (f"{stem}.{k}.json" if k > 1 else f"{stem}.json") for k in count(1))
        path = next(
            name
            for name in names
            if not name.exists()
            or (not any(map(name.samefile, written)) and (force or _supersedes(origin, name)))
        )
        document = {"generator": files.MARK, **counterexample.document(*origin)}
        files.write(path, json.dumps(document, indent=2) + "\n", force=force)
        written.append(path)
        yield path


def _relative(source: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(source.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, no path leads from one drive to another.
        return source.name


def _supersedes(origin: tuple[str, str], path: Path) -> bool:
    """Whether a file is an earlier save for this statement and theorem file, and is unchanged."""
    with suppress(InputError):
        files.check_writable(path)
        return [(entry.statement, entry.file) for entry in read(path)] == [origin]
    return False


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("an object has one key twice")
    return found


def read(path: str | Path) -> list[Saved]:
    """The counterexamples of a saved file, or of the output of `radproof check --json`."""
    text = files.read_text(Path(path), limit=MOST_BYTES)
    try:
        return unpacked(json.loads(text, object_pairs_hook=_unique))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a counterexample") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}") from None


def unpacked(document: Any) -> list[Saved]:
    if not isinstance(document, Mapping):
        raise InputError("a saved counterexample is a JSON object")
    if "symbols" in document or "objects" in document:
        return [Saved(document)]
    version = document.get("version")
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(f'its "format" is not "{FORMAT}"')
    if type(version) is not int or version < 1:
        raise InputError(f'its "version" must be a whole number, such as {VERSION}')
    if version > VERSION:
        raise InputError(
            f"it has version {version}, and this radproof reads up to {VERSION}: upgrade radproof"
        )
    found = list(_counterexamples(document.get("results", [document])))
    if not found:
        raise InputError("it holds no counterexample")
    return found


def _counterexamples(results: Any) -> Iterator[Saved]:
    for result in results if isinstance(results, list) else []:
        if not isinstance(result, Mapping):
            continue
        if result.get("counterexample") is not None:
            name, file = result.get("statement", result.get("name")), result.get("file")
            names = [text if isinstance(text, str) and text.isprintable() else None for text in (name, file)]
            yield Saved(result["counterexample"], *names)
        yield from _counterexamples(result.get("steps"))


def model_for(statement: Statement, sequent: Sequent, saved: Source) -> Model:
    """The model that a file, or its JSON, holds for a statement."""
    if isinstance(saved, Saved | Counterexample):
        return decoded(sequent, saved.data)
    found = unpacked(saved) if isinstance(saved, Mapping) else read(saved)
    named = [entry for entry in found if entry.statement == statement.name]
    if len(found) > 1 and not named:
        raise InputError(f"there are several counterexamples, and none is for {statement.name}")
    return decoded(sequent, (named or found)[0].data)


@in_turn
def replay(statement: Statement, saved: Source) -> ReplayResult:
    """Check a saved counterexample exactly, against the statement as it now stands."""
    sequent = at_every_constant(statement.sequent)
    model = model_for(statement, sequent, saved)
    checked = certify(sequent, model)
    term, status = checked.term, checked.status
    subject = "the claim" if term is None else printing.text(term)
    if status == "inadmissible" and term is not None and term.op == "var":
        return ReplayResult(status, f"the value of {term.name} is not one that its declaration allows", None)
    message = {
        "refutes": "the model meets every hypothesis, and the claim is false in it",
        "satisfies": "the claim holds in this model"
        + ", for some constant" * bool(statement.sequent.unknowns),
        "undefined": f"the claim is undefined in this model: {subject} {checked.reason}",
        "inadmissible": f"the model does not meet the hypothesis {subject}",
        "undecided": f"exact arithmetic does not decide {subject} in this model",
        "too long": f"the model is too large to check {subject} exactly",
    }[status]
    if status in ("undecided", "too long") and term is not None and term.op == "var":
        return ReplayResult(status, message, None)
    failure = failure_of(sequent.claim, checked.evaluator) if status == "refutes" else None
    return ReplayResult(status, message, shown(sequent, model, failure))
