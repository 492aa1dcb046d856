"""A line plot as SVG, with nothing to install."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle

from radproof.files import MARK

WIDTH, HEIGHT = 640, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, 20, 36, 50
_LEGEND_ROW, _LETTER_WIDTH = 20, 7.5
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MOST_DOTS, _FEW_DECADES = 30, 2.8


@dataclass(frozen=True)
class Line:
    """`low` and `high`, if given, shade a band round the line."""

    label: str
    xs: Sequence[float]
    ys: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    dashed: bool = False


class _Axis:
    """Maps values to pixels, between round numbers that hold them all."""

    def __init__(self, values: Iterable[float], log: bool, start: float, end: float) -> None:
        self.log, self.start, self.end = log, start, end
        shown = [self._scaled(value) for value in values if self.shows(value)] or [0.0]
        low, high = min(shown), max(shown)
        if math.isclose(low, high, abs_tol=1e-6 if log else 1e-300):
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        rough = high / 6 - low / 6
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(k * unit for k in (1, 2, 5, 10) if k * unit >= rough)
        step = max(step, 1) if log else step
        ticks = [k * step for k in range(math.floor(low / step), math.ceil(high / step) + 1)]
        if log and high - low < _FEW_DECADES:
            ticks = [decade + math.log10(k) for decade in ticks for k in (1, 2, 5)]
            ticks = ticks[bisect_right(ticks, low + 1e-9) - 1 : bisect_left(ticks, high - 1e-9) + 1]
        self.ticks = ticks

    def shows(self, value: float) -> bool:
        return math.isfinite(value) and (value > 0 or not self.log)

    def _scaled(self, value: float) -> float:
        return math.log10(value) if self.log else float(value)

    def _pixel(self, scaled: float) -> float:
        share = (scaled - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)

    def __call__(self, value: float) -> float:
        return self._pixel(self._scaled(value))

    def marks(self) -> list[tuple[float, str]]:
        return [(self._pixel(tick), self._label(tick).replace("-", "−")) for tick in self.ticks]

    def _label(self, tick: float) -> str:
        if not self.log:
            return f"{tick:,.8g}"
        return (
            f"{10.0**tick:,g}"
            if -4 < tick < 6
            else f"{10.0**tick:.0e}".replace("e+0", "e").replace("e-0", "e-")
        )


def _text(x: float, y: float, content: str, anchor: str = "middle", more: str = "") -> str:
    printable = "".join(character for character in content if character.isprintable())
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {more}>{escape(printable)}</text>'


def _path(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)


def _stroke(points: Sequence[tuple[float, float]], colour: str, dashed: bool) -> str:
    dashes = ' stroke-dasharray="6 4"' * dashed
    return f'<polyline points="{_path(points)}" fill="none" stroke="{colour}" stroke-width="2"{dashes}/>'


def _drawn(line: Line, colour: str, across: _Axis, up: _Axis) -> list[str]:
    def placed(ys: Sequence[float]) -> list[tuple[float, float]]:
        pairs = zip(line.xs, ys, strict=True)
        return [(across(x), up(y)) for x, y in pairs if across.shows(x) and up.shows(y)]

    points, parts = placed(line.ys), []
    if len(line.low) and len(line.high):
        # An interval that reaches 0 runs off the foot of a logarithmic axis.
        lows = [10.0 ** up.ticks[0] if up.log and y <= 0 else y for y in line.low]
        band = _path(placed(lows) + placed(line.high)[::-1])
        parts.append(f'<polygon points="{band}" fill="{colour}" fill-opacity="0.15"/>')
    parts.append(_stroke(points, colour, line.dashed))
    if len(points) == 1 or (len(points) <= _MOST_DOTS and not line.dashed):
        parts += [f'<circle cx="{x:g}" cy="{y:g}" r="2.5" fill="{colour}"/>' for x, y in points]
    return parts


def _legend(lines: Sequence[Line]) -> Iterator[tuple[float, int]]:
    """Where each line's key starts, and in which row."""
    x, row = float(_LEFT), 0
    for line in lines:
        room = 48 + _LETTER_WIDTH * len(line.label)
        if x > _LEFT and x + room > WIDTH:
            x, row = _LEFT, row + 1
        yield x, row
        x += room


def line_plot(
    lines: Sequence[Line],
    *,
    x_label: str = "",
    y_label: str = "",
    title: str = "",
    log_x: bool = False,
    log_y: bool = False,
) -> str:
    """A whole SVG document. Points that an axis can't show are left out."""
    keys = list(_legend(lines))
    right, foot = WIDTH - _RIGHT, HEIGHT - _BOTTOM - _LEGEND_ROW * (keys[-1][1] + 1 if keys else 0)
    across = _Axis((x for line in lines for x in line.xs), log_x, _LEFT, right)
    up = _Axis((y for line in lines for y in (*line.ys, *line.low, *line.high)), log_y, foot, _TOP)
    parts = [
        _text(WIDTH / 2, 20, title, more='font-weight="bold"'),
        _text((_LEFT + right) / 2, foot + 38, x_label),
        _text(-(_TOP + foot) / 2, 15, y_label, more='transform="rotate(-90)"'),
    ]
    for x, label in across.marks():
        parts += [f'<path d="M{x:g} {_TOP}V{foot}" stroke="#e3e3e3"/>', _text(x, foot + 18, label)]
    for y, label in up.marks():
        parts += [
            f'<path d="M{_LEFT} {y:g}H{right}" stroke="#e3e3e3"/>',
            _text(_LEFT - 7, y + 4, label, "end"),
        ]
    for line, colour, (x, row) in zip(lines, cycle(_COLOURS), keys):
        y = foot + _BOTTOM + 4 + _LEGEND_ROW * row
        parts += _drawn(line, colour, across, up)
        parts.append(_stroke([(x, y), (x + 24, y)], colour, line.dashed))
        parts.append(_text(x + 30, y + 4, line.label, "start"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" role="img" font-family="sans-serif" font-size="13" fill="#222">\n'
        f"<desc>{MARK}</desc>\n"
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )
