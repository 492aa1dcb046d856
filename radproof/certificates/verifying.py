"""Replay transcripts down to the axioms and the citations. Nothing here searches, or runs a theorem file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from radproof.certificates import library
from radproof.certificates.replay import Name, Replayed, replay
from radproof.certificates.saved import Entry, Saved
from radproof.codec import DAMAGE
from radproof.kernel import Refused, Theorem
from radproof.terms import Sequent

Premises = Callable[[Name], Theorem | None]


def replayed(entry: Entry | Saved, sequent: Sequent, premise: Premises, is_axiom: bool) -> Replayed:
    """What an entry's steps make of a sequent. Raises `Refused` unless that is what its status says."""
    transcript = entry.transcript
    if transcript is None or (transcript.fact is None) != (entry.status != "proved"):
        raise Refused("it is damaged")
    return replay(sequent, transcript, premise, is_axiom and entry.status == "axiom")


@dataclass(eq=False)
class Certified:
    """A statement with its transcript. `find` gives its premises; `note` says what went wrong."""

    name: Name
    entry: Entry | Saved
    find: Callable[[Name], Certified | None]
    note: str = ""
    is_searched: bool = False  # no saved proof served
    replayer: Callable[..., Replayed] = replayed

    @cached_property
    def premises(self) -> list[Certified]:
        return list(filter(None, map(self.find, self.entry.premise_names)))

    @cached_property
    def theorem(self) -> Theorem | None:
        entry = self.entry

        def premise(name: Name) -> Theorem | None:
            return found.theorem if (found := self.find(name)) else None

        try:
            if entry.status:
                sequent = entry.sequent.solved(entry.constants)
                return self.replayer(entry, sequent, premise, self.name[0] == library.AXIOMS).theorem
        except (Refused, *DAMAGE):
            self.note = "its saved proof does not replay"
        return None

    @cached_property
    def uses(self) -> list[Certified]:
        """What its proof was found from, and any other premise that is no elementary law."""
        others = (premise for premise in self.premises if premise.name[0] not in library.ELEMENTARY)
        return list(dict.fromkeys([*filter(None, map(self.find, self.about("uses"))), *others]))

    def about(self, key: str, records: Iterable[type] = ()) -> Any:
        return self.entry.about(key, records) if isinstance(self.entry, Saved) else self.entry.about.get(key)

    @property
    def status(self) -> str:
        return self.entry.status if self.theorem else "not proved"


def built(replayer: Callable[..., Replayed] = replayed) -> dict[Name, Certified]:
    """Those of the library's modules that have not changed since they were saved, in reading order."""
    found: dict[Name, Certified] = {}
    for module in library.reading_order():
        for name, entry in (library.built(module) or {}).items():
            found[name] = Certified(name, entry, found.get, replayer=replayer)
    return found


shipped = cache(built)


def foundations(statements: Iterable[Certified]) -> list[Certified]:
    """The axioms and the citations on which those that replay rest."""
    seen, pending = set(), [s for s in statements if s.theorem]
    while pending:
        if (statement := pending.pop()) not in seen:
            seen.add(statement)
            pending += statement.premises
    return sorted((s for s in seen if s.status in ("axiom", "cited")), key=lambda s: s.name)
