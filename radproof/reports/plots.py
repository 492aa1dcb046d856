"""A line plot as SVG. matplotlib would take a second to import."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from radproof.reports.templating import environment

WIDTH, HEIGHT = 640, 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 66, 20, 36, 50
_LEGEND_ROW, _LETTER_WIDTH = 20, 7.5
_FEW_DECADES = 2.8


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


def _printable(text: str) -> str:
    """XML has no way to write a control character."""
    return "".join(filter(str.isprintable, text))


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

    def placed(line: Line, ys: Sequence[float]) -> list[tuple[float, float]]:
        pairs = zip(line.xs, ys, strict=True)
        return [(across(x), up(y)) for x, y in pairs if across.shows(x) and up.shows(y)]

    def band(line: Line) -> list[tuple[float, float]]:
        # An interval that reaches 0 runs off the foot of a logarithmic axis.
        lows = [10.0 ** up.ticks[0] if log_y and y <= 0 else y for y in line.low]
        return placed(line, lows) + placed(line, line.high)[::-1] if lows and len(line.high) else []

    drawn = [
        (line, placed(line, line.ys), band(line), (x, foot + _BOTTOM + 4 + _LEGEND_ROW * row))
        for line, (x, row) in zip(lines, keys, strict=True)
    ]
    template = _TEMPLATES.get_template("plot.svg")
    return template.render(drawn=drawn, across=across, up=up, title=title, x_label=x_label, y_label=y_label)


_TEMPLATES = environment({"WIDTH": WIDTH, "HEIGHT": HEIGHT, "printable": _printable})
