"""The results of replay, sharpen and simulate: for the terminal, as JSON, and as a plot."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from radproof import printing
from radproof.reports import plots
from radproof.reports.counterexamples import show_model, values
from radproof.reports.layout import indented, labelled
from radproof.reports.terminal import rounded

if TYPE_CHECKING:
    from radproof.search import Counterexample
    from radproof.search.saved import ReplayResult
    from radproof.search.sharpening import Need, Room, Sharpening
    from radproof.search.simulation import Curve, Simulation


def _data(model: Counterexample | None) -> dict[str, Any] | None:
    return None if model is None else model.data


def replay_json(name: str, result: ReplayResult) -> dict[str, Any]:
    return {"name": name, "status": result.status, "refutes": result.refutes, "message": result.message}


def replay_report(name: str, result: ReplayResult) -> RenderableType:
    heading = Text.assemble((name, "bold"), ": ", result.message)
    model = [] if result.instance is None else [show_model(result.instance)]
    other = "unknown" if result.status in ("undecided", "too long") else "no longer"
    label, style = ("refuted", "bold red") if result.refutes else (other, "bold yellow")
    return labelled(label, heading, *model, style=style)


def sharpening_json(name: str, result: Sharpening) -> dict[str, Any]:
    rooms = [
        {
            "kind": room.kind,
            "term": printing.text(room.term),
            "refuted_at_factor": room.factor and str(room.factor),
            "sharp": room.bracket is not None and room.bracket.at_least < 1 and room.bracket.sharp(1),
            "counterexample": None if room.bracket is None else room.bracket.counterexample.data,
        }
        for room in result.rooms
    ]
    needs = [
        {"hypothesis": printing.text(need.hypothesis), "without": need.without, "model": _data(need.instance)}
        for need in result.needs
    ]
    return {
        "version": 1,
        "name": name,
        "constants": rooms,
        "hypotheses": needs,
        "counterexample": _data(result.counterexample),
    }


def _room(room: Room) -> RenderableType:
    term = Text(printing.text(room.term), "bold")
    if room.bracket is None or room.factor is None:
        change = "a thousandth of it" if room.kind == "term" else "a thousand times it"
        return labelled(room.kind, term, f"not refuted even with {change}")
    factor, least = rounded(room.factor, 4, up=room.kind != "term"), room.bracket.at_least
    if least >= 1:
        verdict = f"too {'small' if room.kind == 'term' else 'strong'}: still false with {factor} times it"
    elif room.bracket.sharp(1):
        verdict = f"sharp, or nearly: false with {factor} times it"
    else:
        verdict = f"false with {factor} times it; nothing nearer 1 was refuted"
    return labelled(room.kind, term, verdict, indented(show_model(room.bracket.counterexample)))


def _need(need: Need) -> RenderableType:
    term = Text(printing.text(need.hypothesis), "bold")
    if need.instance is None:
        return labelled("given", term, "not shown to be needed: the search refutes nothing without it")
    at = f", at {values(need.instance)}" if need.instance.symbols else ""
    return labelled("given", term, f"needed: without it the claim is {need.without}{at}")


def sharpening_report(name: str, result: Sharpening) -> RenderableType:
    parts = [*map(_room, result.rooms), *map(_need, result.needs)]
    if result.counterexample is not None:
        parts.insert(
            0, labelled("refuted", "as it stands", show_model(result.counterexample), style="bold red")
        )
    return Group(Text(name, "bold"), *(parts or ["It has no bound and no hypothesis to sharpen."]))


def _curves(result: Simulation) -> Iterator[Curve]:
    return (curve for curve in (result.rates, result.growth) if curve is not None)


def _title(curve: Curve) -> str:
    fixed = ", ".join(f"{printing.name(name)} = {value:g}" for name, value in curve.fixed.items())
    return f"{curve.truth_label.capitalize()} against {printing.name(curve.parameter)}" + (
        f", at {fixed}" * bool(fixed)
    )


def simulation_json(name: str, result: Simulation) -> dict[str, Any]:
    def table(curve: Curve | None) -> dict[str, Any] | None:
        if curve is None:
            return None
        rows = [{"at": row.at, "bound": row.bound, **row.truth._asdict()} for row in curve.rows]
        finite = [{key: x if math.isfinite(x) else None for key, x in row.items()} for row in rows]
        return {
            "parameter": curve.parameter,
            "truth": curve.truth_label,
            "fixed": curve.fixed,
            "rows": finite,
        }

    return {
        "version": 1,
        "name": name,
        "model": result.model.data,
        "rates": table(result.rates),
        "growth": table(result.growth),
    }


def simulation_report(name: str, result: Simulation) -> RenderableType:
    parts: list[RenderableType] = [Text(name, "bold"), labelled("model", show_model(result.model))]
    for curve in _curves(result):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for column in (printing.name(curve.parameter), curve.bound_label, curve.truth_label, "95% interval"):
            table.add_column(Text(column), justify="right")
        for at, bound, truth in curve.rows:
            ends = "unknown" if math.isnan(truth.low) else f"{truth.low:.3g} to {truth.high:.3g}"
            interval = "exact" if truth.exact else ends
            broken = truth.low > bound + 1e-9 * abs(bound)
            cells = [f"{at:g}", f"{bound:.4g}", f"{truth.value:.4g}", interval, *["above the bound"] * broken]
            table.add_row(*cells, style="red" if broken else None)
        parts += [Text(), Text(_title(curve), "bold"), table]
    return Group(*parts)


def curve_plot(curve: Curve) -> str:
    """One table as an SVG document."""
    xs, bounds, truths = zip(*curve.rows, strict=True)
    ys, lows, highs, exact = zip(*truths, strict=True)
    band = ((), ()) if all(exact) else (lows, highs)
    lines = [
        plots.Line(curve.bound_label, xs, bounds),
        plots.Line(curve.truth_label, xs, ys, *band, dashed=True),
    ]
    x_label, log_y = printing.name(curve.parameter), min(bounds) > 0 and min(ys) >= 0 < max(ys)
    return plots.line_plot(lines, x_label=x_label, title=_title(curve), log_x=min(xs) > 0, log_y=log_y)


def simulation_plot(result: Simulation) -> str:
    """The tables, one above the other, as one SVG document."""
    panels = [
        f'<g transform="translate(0 {k * plots.HEIGHT})">{curve_plot(c)}</g>'
        for k, c in enumerate(_curves(result))
    ]
    size = f'width="{plots.WIDTH}" height="{plots.HEIGHT * len(panels)}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(panels)}</svg>\n'
