"""Names for statements that hold across processes and runs."""

from __future__ import annotations

import io
import json
import pickle
from collections.abc import Iterable
from typing import Any

from radproof.certificates.saved import path_for
from radproof.codec import Writer, digest
from radproof.files import LIBRARY
from radproof.language.proofs import Auto, By, Cited
from radproof.language.statements import Statement, StepLine
from radproof.prover.shelf import in_library, loaded


def _premises(statement: Statement, laws: dict[int, list[Statement]]) -> list[Statement]:
    """Every statement that its proof might use directly. `laws` keeps those of each namespace."""
    proofs = [part.proof for part in (statement, *statement.lines) if statement.slip is None]
    named = [premise for proof in proofs if isinstance(proof, By) for premise in proof.premises]
    if any(isinstance(proof, Auto) for proof in proofs):
        named += statement.earlier
    if id(held := statement.namespace) not in laws:
        laws[id(held)] = [law for law in held.values() if isinstance(law, Statement) and law.triggers]
    named += [law for law in laws[id(held)] if law.serial < statement.serial]
    return [premise.parent if isinstance(premise, StepLine) else premise for premise in named]


def _portable(statement: Statement, namespace: dict[str, Statement]) -> dict[str, Any]:
    """Its fields, less what may not pickle: its module's other names, and an ill-formed one's parts."""
    dropped = {} if statement.slip is None else {"claim": None, "given": (), "proof": None, "expect": None}
    return {**vars(statement), "_name": statement.name, "namespace": namespace, **dropped}


class Catalogue:
    """Some statements and all that their proofs might use, each under a key.

    A key is a digest of everything that a proof attempt can depend on, so it changes with an edit to the
    statement or to a premise, and with no other. The library counts as part of the engine.
    """

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._keys: dict[Statement, str] = {}
        reached: dict[Statement, list[Statement]] = {}
        laws: dict[int, list[Statement]] = {}
        waiting = [s.parent if isinstance(s, StepLine) else s for s in statements]
        while waiting:
            statement = waiting.pop()
            if statement not in reached and not in_library(statement):
                reached[statement] = _premises(statement, laws)
                waiting += reached[statement]
        for statement in sorted(reached, key=lambda s: s.serial):
            self._keys[statement] = self._digest(statement, reached[statement])
        self._statements = {key: statement for statement, key in self._keys.items()}

    def _digest(self, statement: Statement, premises: list[Statement]) -> str:
        if statement.slip is not None:
            return digest(statement.module, statement.name, statement.slip.cause)
        parts = [
            (
                (part.name, part.kind, part.label, part.title, part.expect, getattr(part, "relation", None)),
                part.sequent,
                part.triggers,
                part.proof if isinstance(part.proof, By | Cited) else type(part.proof).__name__,
            )
            for part in (statement, *statement.lines)
        ]
        saved = path_for(statement.file)
        proofs = str((saved.stat().st_mtime_ns, saved.stat().st_size)) if saved.is_file() else ""
        return digest(statement.module, self.encode(parts), proofs, *map(self.key, premises))

    def encode(self, value: object) -> str:
        writer = Writer(self.key)
        body = writer.plain(value)
        return json.dumps([writer.table, body], separators=(",", ":"))

    def key(self, statement: Statement) -> str:
        if isinstance(statement, StepLine):
            return f"{self.key(statement.parent)}/{statement.number}"
        if statement not in self._keys and in_library(statement):
            self._keys[statement] = f"{statement.module}:{statement.name}"
        return self._keys[statement]

    def statement(self, key: str) -> Statement:
        whole, _, line = key.partition("/")
        if line:
            return self.statement(whole).lines[int(line) - 1]
        if key not in self._statements and key.startswith(LIBRARY):
            module, _, name = key.partition(":")
            self._statements[key] = loaded((module, name))
        return self._statements[key]

    def pack(self, value: object) -> bytes:
        """A message between this run's own processes, with each statement in it as its key."""
        catalogue, file = self, io.BytesIO()

        class Packer(pickle.Pickler):
            def persistent_id(self, obj: object) -> str | None:
                return catalogue.key(obj) if isinstance(obj, Statement) else None

        Packer(file).dump(value)
        return file.getvalue()

    def unpack(self, message: bytes) -> Any:
        catalogue = self

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, pid: str) -> Statement:
                return catalogue.statement(pid)

        return Unpacker(io.BytesIO(message)).load()

    def __getstate__(self) -> tuple[dict[str, tuple[type[Statement], int]], bytes]:
        """For a worker that shares no memory with us. Statements go flat, since premises chain deeply."""
        own = [statement for statement in self._statements.values() if not in_library(statement)]
        known = set(own)
        spaces = {id(s.namespace): s.namespace for s in own}
        held = {
            identity: {
                name: value
                for name, value in namespace.items()
                if isinstance(value, Statement) and (value in known or in_library(value))
            }
            for identity, namespace in spaces.items()
        }
        states = [
            (part, _portable(part, held[id(statement.namespace)]))
            for statement in own
            for part in (statement, *statement.lines)
        ]
        return {self.key(s): (type(s), len(s.lines)) for s in own}, self.pack(states)

    def __setstate__(self, state: tuple[dict[str, tuple[type[Statement], int]], bytes]) -> None:
        shapes, states = state
        self._statements = {key: object.__new__(kind) for key, (kind, _) in shapes.items()}
        self._keys = {statement: key for key, statement in self._statements.items()}
        for key, (_, lines) in shapes.items():
            self._statements[key].lines = tuple(object.__new__(StepLine) for _ in range(lines))
        for part, fields in self.unpack(states):
            vars(part).update(fields)
