"""The statements that a proof may use. The library's are known from its built files, and loaded on demand."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from types import ModuleType

from radproof.certificates import index, library
from radproof.certificates.library import ELEMENTARY
from radproof.certificates.replay import Name
from radproof.certificates.saved import Saved
from radproof.kernel.theorem import Theorem, recall
from radproof.language.proofs import Trigger
from radproof.language.statements import DEFINED, Statement, StepLine
from radproof.terms import Sequent, Term, substitute, unfold


@dataclass(eq=False)
class Result:
    """A statement. With `saved`, all that the prover needs of it is there, and its file need not be run."""

    name: Name
    load: Callable[[], Statement]
    saved: Saved | None = None

    @cached_property
    def statement(self) -> Statement:
        return self.load()

    @property
    def sequent(self) -> Sequent:
        return self.saved.sequent if self.saved else self.statement.sequent

    def says(self, sequent: Sequent) -> bool:
        return bool(self.saved or not self.statement.slip) and self.sequent.unfolded == sequent.unfolded

    @cached_property
    def triggers(self) -> tuple[Trigger, ...]:
        return self.saved.about("triggers", [Trigger]) or () if self.saved else self.statement.triggers

    @property
    def title(self) -> str:
        return (self.saved.about("title") if self.saved else self.statement.title) or ""

    @property
    def proof(self) -> Saved | None:
        """Its entry with the steps, which the index leaves out."""
        return (library.built(self.name[0]) or {}).get(self.name) if self.saved else None

    def constants(self, entry: Saved) -> dict[str, Term]:
        """A constant is printed, so it keeps no notation and no name that the file gave it."""
        own = {x: x for x in self.sequent.variables} if entry.constants else {}
        return {name: substitute(unfold(t), own) for name, t in entry.constants.items()}

    def recalled(self) -> Theorem | None:
        """What its proof gave when the index was written. A citation may give less than it says."""
        entry = index.verified().get(self.name)
        if entry is None or entry is not self.saved or entry.status != "proved":
            return None
        return recall(entry.sequent.solved(self.constants(entry)), entry.about("cited", [Sequent]))

    @cached_property
    def is_usable(self) -> bool:
        """Whether `auto` may try it: it is meant to hold."""
        if self.saved:
            return bool(self.saved.status and self.saved.about("is_usable"))
        return not self.statement.slip and self.statement.expect in (None, "proved", "cited")

    @property
    def is_step(self) -> bool:
        """Whether it only serves another proof of the library."""
        return bool(self.name[0]) and self.name[1].startswith("_")

    @property
    def is_line(self) -> bool:
        return self.saved.about("position") is None if self.saved else isinstance(self.statement, StepLine)

    @property
    def is_elementary(self) -> bool:
        return self.name[0] in ELEMENTARY


def in_library(statement: Statement) -> bool:
    return statement.module in library.topics()


def name_of(statement: Statement) -> Name:
    return statement.module if in_library(statement) else "", statement.name


def defined_in(module: ModuleType) -> tuple[Statement, ...]:
    """The statements that a module defines, in order."""
    return tuple(getattr(module, DEFINED, ()))


def _defined(module: str) -> dict[str, Statement]:
    statements = defined_in(importlib.import_module(module))
    return {part.name: part for statement in statements for part in (statement, *statement.lines)}


def loaded(name: Name) -> Statement:
    whole = getattr(importlib.import_module(name[0]), name[1], None)
    return whole if isinstance(whole, Statement) else _defined(name[0])[name[1]]


@cache
def shelved() -> dict[Name, Result]:
    """The library's statements and their lines, in order."""
    found: dict[Name, Result] = {}
    indexed: dict[str, dict[Name, Saved]] = {module: {} for module in library.topics()}
    for name, entry in index.verified().items():
        indexed[name[0]][name] = entry
    for module, entries in indexed.items():
        built = entries or library.built(module) or dict.fromkeys((module, name) for name in _defined(module))
        found |= {name: Result(name, partial(loaded, name), saved) for name, saved in built.items()}
    return found


def statements() -> list[Statement]:
    """Every whole statement that ships with radproof, file by file."""
    return [result.statement for result in shelved().values() if not result.is_line]


@cache
def shelf(module: str | None = None) -> list[Result]:
    """The whole statements of the library, or of one of its modules, that are meant to hold."""
    found = (result for name, result in shelved().items() if module in (None, name[0]))
    return [r for r in found if r.is_usable and (r.saved or (r.statement.proof and not r.is_line))]


def source_of(statement: Statement) -> Path:
    return library.topics()[statement.module] if in_library(statement) else Path(statement.file)
