"""A library module whose file has not run. The index supplies its statements, for what a premise needs.

Asking for any other name, or for more of a statement, runs the file. That fills in the very same statements.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from radproof.certificates import index
from radproof.language import statements
from radproof.language.proofs import Cited, Trigger
from radproof.language.statements import DEFINED, STAND_INS, Statement

_running = threading.RLock()
_INDEXED = "__radproof_indexed__"


def put_off(module: ModuleType, execute: Callable[[ModuleType], None]) -> None:
    if index.verified() and index.is_of_this_language():
        _Unrun(module, execute)
    else:
        execute(module)


def indexed_in(module: ModuleType) -> tuple[Statement, ...]:
    """The statements that a module defines, in order, without running its file for them."""
    return tuple(getattr(module, _INDEXED, None) or getattr(module, DEFINED, ()))


class _Unrun:
    def __init__(self, module: ModuleType, execute: Callable[[ModuleType], None]) -> None:
        self._module, self._execute, self._has_started = module, execute, False
        entries = index.verified()
        # A serial is below any that a user's statement gets, and in the library's reading order.
        self._entries = {
            name: (serial, entry)
            for serial, ((home, name), entry) in enumerate(entries.items(), -len(entries))
            if home == module.__name__ and entry.about("position") is not None
        }
        self._stand_in = cache(self._new_stand_in)
        opening = re.match(
            r'r?"""(.*?)"""', Path(str(module.__file__)).read_text(encoding="utf-8"), re.DOTALL
        )
        vars(module).update(__getattr__=self._attribute, __dir__=self._names, __doc__=opening and opening[1])

    def _new_stand_in(self, name: str) -> Statement:
        serial, entry = self._entries[name]
        statement: Statement = object.__new__(getattr(statements, entry.about("kind")))
        known = {key: entry.about(key) for key in ("label", "title", "expect")}
        if entry.status in ("axiom", "cited"):
            known["proof"] = Cited(entry.about("source"), entry.status == "axiom")
        elif not entry.about("is_usable"):
            known["proof"] = None
        vars(statement).update(
            known,
            module=self._module.__name__,
            serial=serial,
            slip=None,
            triggers=entry.about("triggers", [Trigger]),
            _sequent=entry.sequent,
            _name=name,
            _run_file=self._run,
        )
        return statement

    def _attribute(self, name: str) -> Any:
        with _running:
            if name in self._entries:
                return self._stand_in(name)
            if name == _INDEXED:
                return self._in_order()
            # Tools probe every module for such names as `__path__` and `__warningregistry__`.
            if name in ("__all__", DEFINED) or not name.startswith("__"):
                self._run()
        if name not in vars(self._module):
            raise AttributeError(f"module {self._module.__name__!r} has no attribute {name!r}")
        return vars(self._module)[name]

    def _in_order(self) -> list[Statement]:
        names = sorted(self._entries, key=lambda name: self._entries[name][1].about("position"))
        return list(map(self._stand_in, names))

    def _names(self) -> list[str]:
        self._run()
        return list(vars(self._module))

    def _run(self) -> None:
        with _running:
            if self._has_started:
                return
            self._has_started, namespace = True, vars(self._module)
            stand_ins = {e.about("position"): self._stand_in(name) for name, (_, e) in self._entries.items()}
            namespace |= {STAND_INS: stand_ins, DEFINED: []}
            try:
                self._execute(self._module)
            except BaseException:  # After Ctrl-C it can start again.
                self._has_started = False
                del namespace[DEFINED]
                raise
            finally:
                del namespace[STAND_INS]
