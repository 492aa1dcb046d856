"""Threads take turns in the engine.

z3's shared context, arb's precision and the prover's record of its results belong to the whole process.
Loading holds the lock while it imports, so nothing that a theorem file needs as it is imported may take it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

turn = threading.RLock()


@contextmanager
def _holding() -> Iterator[None]:
    with turn:
        yield


# A decorator: the function holds the lock while it runs.
in_turn = _holding()
