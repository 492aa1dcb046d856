"""The library's index: what each statement says and rests on, written once all its proofs have replayed.

It holds only for the very sources, proofs and kernel of that replay. With any other, there is no index.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from radproof import files
from radproof.certificates import library, saved
from radproof.certificates.receipts import Receipts
from radproof.certificates.saved import Entry, Saved
from radproof.codec import digest
from radproof.errors import InputError
from radproof.terms import Sequent, Term

if TYPE_CHECKING:
    from radproof.certificates.replay import Name
    from radproof.certificates.verifying import Certified

# All the code that a replay runs.
REPLAYING = ("algebra/**/*.py", "certificates/*.py", "codec.py", "kernel/*.py", "ops/**/*.py", "terms/*.py")
# What else decides the terms that a theorem file gives.
LOWERING = ("language/*.py",)
_COPIED = ("kind", "label", "title", "expect", "source", "position", "is_usable")


class Trigger(NamedTuple):
    """The stored form of the language's `Trigger`."""

    terms: tuple[Term, ...]
    effort: int


def path() -> Path:
    return library.topics()[library.AXIOMS].with_name("index.json")


def _digest(paths: Iterable[Path]) -> str:
    # git may change the line endings.
    return sha256(
        b"".join(sha256(path.read_bytes().replace(b"\r", b"")).digest() for path in paths)
    ).hexdigest()


def _code(*patterns: str) -> str:
    package = Path(__file__).parent.parent
    return _digest(file for pattern in patterns for file in sorted(package.glob(pattern), key=Path.as_posix))


def seal() -> str:
    """A digest of the library's sources and proofs, and of the code that replays them."""
    topics = library.topics().values()
    return digest(_code(*REPLAYING), _digest([*topics, *map(saved.path_for, topics)]))


def _written() -> tuple[str, dict[Name, Saved]]:
    """The index as it stands, and what it was written for."""
    with suppress(InputError, OSError):
        if file := saved.read(path()):
            parts = ((key.partition(" "), entry) for key, entry in file.statements.items())
            return file.source, {(module, name): entry for (module, _, name), entry in parts}
    return "", {}


@cache
def verified() -> dict[Name, Saved]:
    """Every statement and line of the library, in reading order. Empty if the index is stale or damaged."""
    source, entries = _written()
    try:
        return entries if source.startswith(seal()) else {}
    except OSError:
        return {}


@cache
def is_of_this_language() -> bool:
    """Whether the code that turns a theorem file into terms is as it was when the index was written."""
    return _written()[0].endswith(_code(*LOWERING))


def receipts() -> Receipts:
    return Receipts(_code(*REPLAYING), _written()[1])


def write(statements: Iterable[Certified], receipts: Receipts) -> None:
    """Index the whole library. A statement that does not replay gets no status."""
    entries = [_entry(s, receipts.given.get(s.theorem)) for s in statements]
    files.replace(path(), saved.contents(entries, f"{seal()} {_code(*LOWERING)}", tuple))
    verified.cache_clear()
    is_of_this_language.cache_clear()


def misstated(statements: Iterable[Certified]) -> list[Certified]:
    """Those for which the index vouches, and whose replay gives something else."""

    def agrees(statement: Certified, entry: Saved) -> bool:
        said = entry.status, entry.sequent.solved(entry.constants), entry.about("cited", [Sequent])
        theorem = statement.theorem
        return theorem is not None and said == (statement.status, theorem.sequent, theorem.cited)

    return [
        s for s in statements if (entry := verified().get(s.name)) and entry.status and not agrees(s, entry)
    ]


def _entry(statement: Certified, receipt: str | None) -> Entry:
    entry, theorem = statement.entry, statement.theorem
    about = {key: statement.about(key) for key in _COPIED}
    about["triggers"] = statement.about("triggers", [Trigger])
    about["uses"] = [used.name for used in statement.uses]
    about["cited"], about["receipt"] = theorem and theorem.cited, receipt
    about["rests_on"] = [s.name[1] for s in _citations(statement, set()) if s is not statement]
    return Entry(
        " ".join(statement.name), entry.status if theorem else "", entry.sequent, entry.constants, None, about
    )


def _citations(statement: Certified, seen: set[Certified]) -> Iterator[Certified]:
    if statement not in seen and statement.theorem and statement.theorem.cited:
        seen.add(statement)
        yield from [statement] * (statement.status == "cited")
        for used in statement.uses:
            yield from _citations(used, seen)
