"""Two kinds of label, as -1 and +1."""

from __future__ import annotations

import math
import unicodedata
from typing import Any

import numpy as np

from radproof.data.arrays import MISSING, Array, listed, shown
from radproof.errors import InputError

# Labels that say for themselves which is +1: the first. A single letter says so only beside its opposite.
_WORDS = [("true", "false"), ("yes", "no"), ("positive", "negative"), ("pos", "neg"), ("+", "-")]
_CODINGS: list[tuple[Any, Any]] = [(1, 0), (1, -1), *_WORDS]
_INITIALS = [("t", "f"), ("y", "n")]


def as_signs(labels: Array, chosen: Any = None, *, either_way: bool = False) -> tuple[Array, str]:
    """The labels' signs, and the label that became +1. Unless the answer is the same `either_way`, that one
    must be `chosen`, or be plain from the labels themselves."""
    spellings, positions = np.unique(
        labels if labels.dtype.kind in "iuf" else labels.astype(str), return_inverse=True
    )
    keys = [_key(spelling) for spelling in spellings]
    for k, key in enumerate(keys):
        if key in MISSING:
            raise InputError(f"the label of example {np.argmax(positions == k) + 1} is missing")
    names = {
        key: str(spelling).strip() if isinstance(key, str) else shown(key)
        for key, spelling in zip(keys, spellings, strict=True)
    }
    kinds = listed(list(names.values()))
    if len(names) > 2:
        raise InputError(f"this loss needs two kinds of label, and there are {len(names)}: {kinds}")
    if len(names) == 1 and isinstance(keys[0], str) and len(set(np.char.strip(spellings))) > 1:
        raise InputError(f"the labels {' and '.join(spellings)} may be one kind or two: respell them")
    if chosen is not None:
        plus = _key(chosen)
        if plus not in names and len(names) == 2:
            raise InputError(f"no label is {chosen}: the labels are {kinds}")
    elif codings := [pair for pair in _CODINGS + _INITIALS * (len(names) - 1) if names.keys() <= set(pair)]:
        plus = codings[0][0]
    elif either_way:
        plus = keys[-1]
    else:
        raise InputError(
            f"the {'labels are' if len(names) > 1 else 'only label is'} {kinds}, and the bound depends on "
            "which label a prediction of 1 stands for: give --positive LABEL, or positive= in Python"
        )
    signs = np.array([1.0 if key == plus else -1.0 for key in keys])
    return signs[positions], names.get(plus, str(plus if chosen is None else chosen))


def _key(label: Any) -> float | str:
    """A label, whatever its case and spacing, and however its number is written."""
    text = unicodedata.normalize("NFC", str(label)).strip().casefold()
    try:
        number = float(text)
    except ValueError:
        return text
    return number if math.isfinite(number) else text
