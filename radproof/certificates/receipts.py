"""A replay that has been done need not be done again, so saving the library costs about what was edited."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from radproof.certificates.replay import Name, Replayed
from radproof.certificates.saved import Saved
from radproof.certificates.verifying import Premises, replayed
from radproof.codec import Writer, digest
from radproof.kernel.theorem import Theorem, recall
from radproof.terms import Sequent


class Receipts:
    """A receipt is a digest of all that a replay reads: the `code`, the file, and each premise's theorem.

    `earlier` has the entries of an index, however stale: each holds the receipt of a replay that succeeded.
    """

    def __init__(self, code: str, earlier: dict[Name, Saved]) -> None:
        self._code = code
        self._cited: dict[str, Callable[[], frozenset[Sequent]]] = {
            entry.about("receipt"): partial(entry.about, "cited", [Sequent]) for entry in earlier.values()
        }
        self._digests: dict[Theorem | None, str] = {None: ""}
        self.given: dict[Theorem | None, str] = {}

    def _digest(self, theorem: Theorem | None) -> str:
        if theorem and theorem not in self._digests:
            self._digests[theorem] = digest(_spelt(theorem.sequent), *sorted(map(_spelt, theorem.cited)))
        return self._digests[theorem]

    def replayed(self, entry: Saved, sequent: Sequent, premise: Premises, is_axiom: bool) -> Replayed:
        """As `verifying.replayed`, less the facts. A citation is never spared: it may give less."""
        if entry.status != "proved":
            return Replayed(replayed(entry, sequent, premise, is_axiom).theorem, None)
        premises = (self._digest(premise(name)) for name in entry.premise_names)
        receipt = digest(self._code, entry.file_digest, entry.name, _spelt(sequent), *premises)
        if cited := self._cited.get(receipt):
            theorem = recall(sequent, cited())
        else:
            theorem = replayed(entry, sequent, premise, is_axiom).theorem
            self._cited[receipt] = theorem.cited.copy
        self.given[theorem] = receipt
        return Replayed(theorem, None)


def _spelt(sequent: Sequent) -> str:
    """Equal terms may differ in the order of their parts, and a step may depend on that."""
    writer = Writer()
    return repr((writer.plain(sequent), writer.table))
