"""How wide TeX will set a formula, and where to break one that is too wide."""

from __future__ import annotations

import math
from collections.abc import Iterator

from radproof.printing.boxes import Box, items
from radproof.printing.render import height, sized

INDENT = 2.0
# Widths in ems, from Latin Modern's metrics, rounded up.
_SCRIPT, _LETTER, _CAPITAL = 0.78, 0.56, 0.78
_WIDTHS = {"binary": 1.23, "relation": 1.34, "comma": 0.45, "open": 0.4, "close": 0.4, "space": 0.0}
_WIDE = {"m": 0.88, "w": 0.74, "M": 1.08, "W": 1.08, "i": 0.35, "⟹": 2.8, "↦": 1.56, "→": 1.56, "…": 1.3}
_BRACKETS = (0.8, 0.95, 1.2, 1.5, 1.6)


def width(box: Box, small: bool = False) -> float:
    parts = [width(part, small) for part in box.parts]
    match box.kind:
        case "fence":
            return parts[1] + _BRACKETS[0 if small else height(box)]
        case "script":
            scripts = _SCRIPT * max(width(part, True) for part in box.parts[1:])
            return (
                max(parts[0], scripts + 0.2)
                if box.parts[0].kind == "big" and not small
                else parts[0] + scripts + 0.05
            )
        case "fraction" | "binomial":
            return max(parts) + (0.25 if box.kind == "fraction" else 1.5)
        case "root":
            return parts[0] + 1.0
        case "cases":
            return max(parts[::2]) + max(parts[1::2]) + 2.0
        case "binary" | "relation" if small and len(box.text) == 1:
            return 0.8
        case "word" | "big" | "words" | "number":
            return max(0.52 * len(box.text), 1.45 * (box.kind == "big")) + 0.17 * (box.kind != "number")
        case "relation" if len(box.text) > 1:
            return 0.52 * len(box.text) + 1.2
        case "space":
            return 2.0 if "quad" in box.tex else 0.2 * bool(box.tex)
    if box.parts or not box.text:
        return sum(parts)
    return (
        _WIDE.get(box.text)
        or _WIDTHS.get(box.kind)
        or (_CAPITAL if box.text.isupper() else _LETTER) * len(box.text)
    )


def _tokens(box: Box, depth: int) -> Iterator[tuple[Box, int, float]]:
    for part in items(box):
        if part.kind == "fence":
            left, *_, right = sized(part)
            half = _BRACKETS[height(part)] / 2
            yield left, depth, half
            yield from _tokens(part.parts[1], depth + 1)
            yield right, depth, half
        else:
            yield part, depth, width(part)


def _price(before: Box, token: Box, depth: int) -> float:
    """How bad it is to start a line with this token."""
    if token.kind == "relation" and token.text not in "∈∼↦":
        return 8 * depth + 2 * (len(token.text) == 1 and token.text != "⟹")
    if token.kind == "binary":
        return 8 * depth + (6 if token.text in "+−" else 20)
    return 8 * depth + (4 if before.text == ":" else 24) if before.kind == "comma" else math.inf


def break_lines(box: Box, room: float) -> list[Box]:
    """Lines that fit in `room` ems, those after the first being indented. Outer signs are broken at first."""
    if width(box) <= room:
        return [box]
    tokens = list(_tokens(box, 0))
    prices = {k: _price(tokens[k - 1][0], *tokens[k][:2]) for k in range(1, len(tokens))}
    stops = [0, *(k for k, price in prices.items() if price < math.inf), len(tokens)]
    reach = [0.0]
    for _, _, size in tokens:
        reach.append(reach[-1] + size)
    best: dict[int, tuple[float, int]] = {0: (0.0, 0)}
    for place, end in enumerate(stops[1:], 1):
        options: list[tuple[float, int]] = []
        for start in reversed(stops[:place]):
            spare = (room - INDENT * bool(start) - reach[end] + reach[start]) / room
            if spare < -1 and options:
                break
            badness = 1000 * -spare + 100 if spare < 0 else 4 * spare**2
            options.append((best[start][0] + badness + 12 + prices.get(start, 0), start))
        best[end] = min(options)
    lines, end = [], len(tokens)
    while end:
        start = best[end][1]
        lines.append(Box("row", tuple(token for token, _, _ in tokens[start:end])))
        end = start
    return lines[::-1]
