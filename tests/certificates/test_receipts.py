"""Saving the library spares a replay only if nothing that it read has changed."""

import copy

import pytest

from radproof.certificates import index, library, receipts, verifying
from radproof.kernel.theorem import recall
from radproof.terms import Sequent, build as b

COROLLARY = "radproof.theorems.rademacher", "corollary_4_4"


class Replay(Exception):
    pass


@pytest.fixture
def asked(monkeypatch):
    """The corollary's entry, its sequent and its premises, after which any replay raises."""
    found = verifying.built(index.receipts().replayed)
    entry = found[COROLLARY].entry
    premises = {name: found[name].theorem for name in entry.premise_names}

    def replay(*_):
        raise Replay

    monkeypatch.setattr(receipts, "replayed", replay)
    return entry, entry.sequent.solved(entry.constants), premises


def test_an_unchanged_proof_is_spared(asked):
    entry, sequent, premises = asked
    theorem = index.receipts().replayed(entry, sequent, premises.get, False).theorem
    assert (theorem.sequent, theorem.cited) == (sequent, frozenset())


@pytest.mark.parametrize("change", ["kernel", "file", "claim", "premise", "lost premise", "citation"])
def test_any_change_to_what_it_read_asks_for_a_replay(asked, monkeypatch, change):
    entry, sequent, premises = copy.copy(asked[0]), *asked[1:]
    name, first = next(iter(premises.items()))
    false = Sequent((), b.le(1, 0))
    if change == "kernel":
        monkeypatch.setattr(index, "REPLAYING", index.REPLAYING[1:])
    elif change == "file":
        entry.file_digest = library.built(library.AXIOMS)[library.AXIOMS, "unit_balls"].file_digest
    elif change == "claim":
        sequent = false
    else:
        others = {
            "premise": recall(false, first.cited),
            "citation": recall(first.sequent, frozenset([false])),
        }
        premises[name] = others.get(change)
    with pytest.raises(Replay):
        index.receipts().replayed(entry, sequent, premises.get, False)
