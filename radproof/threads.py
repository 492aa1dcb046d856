"""Threads take turns in the engine.

z3's shared context, arb's precision and the prover's record of its results belong to the whole process.
Loading holds the lock while it imports, so nothing that a theorem file needs as it is imported may take it.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

turn = threading.RLock()


def in_turn(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def waiting(*args: P.args, **kwargs: P.kwargs) -> T:
        with turn:
            return function(*args, **kwargs)

    return waiting
