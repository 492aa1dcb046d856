"""When garbage is collected, and a limit on what the engine's many caches of terms hold together."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# About 100 MB of Python's small objects.
MOST_NEW_BLOCKS = 1_000_000
_ROOMS = tuple(
    f"radproof.{room}."
    for room in ("ops", "terms", "algebra", "scalar", "kernel", "prover", "models", "search")
)
_least: int | None = None


@contextmanager
def seldom_collected() -> Iterator[None]:
    """For work that makes many small objects that live on, so that frequent collection is wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(1_000_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def spared() -> Iterator[None]:
    """A collection in this block visits nothing that was made before it."""
    was_frozen = gc.get_freeze_count()
    gc.freeze()
    try:
        yield
    finally:
        if not was_frozen:
            gc.unfreeze()


def trim() -> None:
    """Empty the caches if memory has grown much since they were last empty. One with no limit is kept."""
    global _least
    blocks = sys.getallocatedblocks()
    _least = min(_least or blocks, blocks)
    if blocks - _least <= MOST_NEW_BLOCKS:
        return
    for name, module in list(sys.modules.items()):
        for value in list(vars(module).values()) if name.startswith(_ROOMS) else ():
            if hasattr(type(value), "cache_clear") and value.cache_parameters()["maxsize"]:
                value.cache_clear()
    gc.collect()
    _least = sys.getallocatedblocks()
