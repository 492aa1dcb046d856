"""The inner loops, in NumPy for small jobs and compiled for large ones. Both give the same answers."""

from __future__ import annotations

from collections import Counter
from types import ModuleType

from radproof.data.loops import plain
from radproof.errors import require

# NumPy does about 1e9 steps a second, and loading numba takes most of a second.
_LARGE, _NOTICEABLE = 5e8, 1e6
_spent: Counter[str] = Counter()


def loops_for(job: str, steps: float) -> ModuleType:
    """The loops for a job of this many NumPy steps. Its repeats add up."""
    _spent[job] += int(min(steps, _LARGE))
    if steps < _NOTICEABLE or _spent[job] < _LARGE:
        return plain
    require("data", "numba")
    from radproof.data.loops import compiled

    return compiled
