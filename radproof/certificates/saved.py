"""The file that holds a theorem file's proofs: `bounds.proofs.json` beside `bounds.py`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from radproof import files
from radproof.algebra.ledger import Derivation
from radproof.certificates.replay import Name, Ref, Transcript
from radproof.codec import DAMAGE, Reader, Writer, digest
from radproof.errors import InputError
from radproof.terms import Sequent, Term

FORMAT, VERSION = "radproof proofs", 1
LARGEST_FILE = 1 << 28
_RECORDS = (Sequent, Transcript, Ref, Derivation)


class Entry(NamedTuple):
    """A statement as it was, with its `status`: "proved", "cited", "axiom", or "" if it has no transcript.

    `about` has what a reader is told of the proof. For a user's statement it has what each of the `premises`
    said, and for the library's what the prover must know of the statement without running its file.
    """

    name: str
    status: str
    sequent: Sequent
    constants: Mapping[str, Term]
    transcript: Transcript | None
    about: Mapping[str, Any]

    @property
    def premise_names(self) -> list[Name]:
        return [step[1:] for step in self.transcript.steps if step[0] == "premise"] if self.transcript else []


def path_for(source: str | Path) -> Path:
    return Path(source).with_suffix(".proofs.json")


def _laid_out(source: str, rows: Sequence[Mapping[str, Any]], terms: object) -> bytes:
    """A line for each statement, so that version control shows which changed."""

    def dumped(value: object) -> str:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    head = dumped({"format": FORMAT, "version": VERSION, "note": files.MARK, "source": source})[:-1]
    ordered = (
        {key: row[key] for key in Entry._fields} | {"about": dict(sorted(row["about"].items()))}
        for row in rows
    )
    body = ",\n".join(map(dumped, ordered))
    return files.with_checksum(f'{head},\n"statements":[\n{body}\n],\n"terms":{dumped(terms)}}}\n')


def contents(entries: Sequence[Entry], source: str, refer: Callable[[Any], Name]) -> bytes:
    """What a file of these entries holds. `refer` names the statements that they mention."""
    writer = Writer(refer)
    rows = [
        {key: writer.plain(value) for key, value in entry._asdict().items() if key != "about"}
        | {"about": {key: writer.plain(value) for key, value in entry.about.items()}}
        for entry in entries
    ]
    return _laid_out(source, rows, writer.table)


class Saved:
    """One statement of a file. Its terms are built when they are asked for."""

    def __init__(self, row: dict[str, Any], reader: Reader, file_digest: str = "") -> None:
        self._row, self._reader, self.file_digest = row, reader, file_digest
        self.name, self.status = str(row["name"]), str(row["status"])

    @cached_property
    def sequent(self) -> Sequent:
        return self._read("sequent")  # type: ignore[no-any-return]

    @cached_property
    def constants(self) -> dict[str, Term]:
        return self._read("constants")  # type: ignore[no-any-return]

    @property
    def transcript(self) -> Transcript | None:
        return self._read("transcript")  # type: ignore[no-any-return]

    @cached_property
    def premise_names(self) -> list[Name]:
        """Those of its transcript, for which no term need be built."""
        steps = self._row["transcript"][1][1:] if self._row["transcript"] else ()
        return [(step[2], step[3]) for step in steps if step[1] == "premise"]

    @property
    def premises(self) -> dict[Name, Sequent]:
        return self.about("premises", _RECORDS) or {}

    def _read(self, key: str) -> Any:
        return self._reader.value(self._row[key], _RECORDS)

    def about(self, key: str, records: Iterable[type] = (), resolve: Callable[[Name], Any] = tuple) -> Any:
        return self._reader.value(self._row["about"].get(key), records, resolve)


class SavedFile(NamedTuple):
    source: str
    statements: dict[str, Saved]

    def proofs_of(self, name: str, sequent: Sequent) -> Iterator[Saved]:
        """The entries that say just this, its namesake first. A renamed statement keeps its proof."""
        own = self.statements.get(name)
        for entry in dict.fromkeys([own, *self.statements.values()]):
            if entry and entry.status and entry.sequent.unfolded == sequent.unfolded:
                yield entry


def read(path: Path) -> SavedFile | None:
    """None if there is no such file. Raises `InputError` if it can't be used."""
    if not path.exists():
        return None
    if not path.is_file():
        raise InputError(f"{path} is no ordinary file")
    return _read(path, path.stat().st_mtime_ns, path.stat().st_size)


@lru_cache(maxsize=64)
def _read(path: Path, *stamp: int) -> SavedFile:
    text = files.read_text(path, LARGEST_FILE)
    try:
        document = json.loads(text)
        if document["format"] != FORMAT:
            raise ValueError
        if (version := document["version"]) > VERSION:
            raise InputError(
                f"{path} is of format version {version}, and this radproof reads up to {VERSION}"
            )
        source, rows, terms = document["source"], document["statements"], document["terms"]
        # A formatter may have laid it out again, which changes nothing that it says.
        if not files.is_as_written(text.encode()) and (
            version != VERSION or json.loads(_laid_out(source, rows, terms)) != document
        ):
            raise InputError(f"{path} is damaged: it is not as radproof wrote it")
        reader, body = Reader(terms), digest(text[text.index('"statements"') :])
        return SavedFile(source, {row["name"]: Saved(row, reader, body) for row in rows})
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno} is damaged: it is not JSON") from None
    except DAMAGE:
        raise InputError(f"{path} is damaged: it is no file of proofs") from None
