"""A finite model in the terminal: values, tables, the two sides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from radproof import printing
from radproof.printing.layout import Layout
from radproof.reports.layout import FormulaText, labelled
from radproof.search import Counterexample, findings

Item = TypeVar("Item")
MOST_ROWS, MOST_COLUMNS = 12, 9
# The kinds of table whose last column is headed by the variable itself.
OF_ONE_VALUE = ("point", "map")
KINDS = {"law": "law of"}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def layout_of(model: Counterexample, plain: bool = True) -> Layout:
    return Layout([*(x for x, _ in model.symbols), *(table.variable for table in model.tables)], plain)


def values(model: Counterexample, layout: Layout | None = None) -> str:
    layout = layout or layout_of(model)
    return ", ".join(f"{layout.text(x)} = {value}" for x, value in model.symbols)


def growth_json(growth: findings.Growth) -> dict[str, Any]:
    models = [
        {"at": str(at), "at_least": str(found.at_least), "counterexample": found.counterexample.data}
        for at, found in growth.points
    ]
    return {"symbol": growth.symbol.name, "exponent": str(growth.exponent), "models": models}


def show_model(model: Counterexample, layout: Layout | None = None) -> RenderableType:
    """`layout` has the names of the statement, if that is printed too."""
    layout = layout or layout_of(model)
    parts: list[RenderableType] = []
    if model.symbols:
        parts.append(Text(values(model, layout)))
    if model.tables:
        parts.append(Columns([_table(table, layout) for table in model.tables], padding=(0, 3)))
    if not parts and not (model.failure and model.failure.where):
        parts.append(Text("every value: the claim has no variable"))
    if model.failure is not None:
        parts += _sides(model.failure, layout)
    return Group(*parts)


def abridged(table: findings.ModelTable) -> tuple[list[list[str]], str]:
    """The header and the rows, with dots for those that don't fit a page, and a note on the table."""

    def cut(cells: Sequence[Item], most: int, dots: Item) -> list[Item]:
        return list(cells) if len(cells) <= most else [*cells[: most - 2], dots, cells[-1]]

    rows = cut(table.rows, MOST_ROWS, ("…",) * len(table.header))
    notes = [f"{len(table.rows)} rows"] * (len(table.rows) > MOST_ROWS)
    notes += [f"{len(table.header)} columns"] * (len(table.header) > MOST_COLUMNS)
    return [cut(row, MOST_COLUMNS, "…") for row in (table.header, *rows)], "; ".join(
        filter(None, [*notes, table.note])
    )


def _table(table: findings.ModelTable, layout: Layout) -> RenderableType:
    (header, *rows), note = abridged(table)
    title = f"{KINDS.get(table.kind, table.kind)} {table.subject or layout.text(table.variable)}"
    grid = Table(
        title=Text(title, "bold"),
        title_justify="left",
        caption=Text(note, "dim") if note else None,
        caption_justify="left",
        min_width=max(len(title), 28 if note else 0),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        header_style="",
    )
    own = layout.text(table.variable) if table.kind in OF_ONE_VALUE else header[-1]
    for name in (*header[:-1], own):
        grid.add_column(Text(name), justify="right", overflow="fold")
    for row in rows:
        grid.add_row(*map(Text, row))
    return grid


def _sides(failure: findings.FailedRelation, layout: Layout) -> list[RenderableType]:
    lines: list[RenderableType] = []
    if failure.where:
        lines.append(Text("for " + ", ".join(f"{printing.name(x)} = {value}" for x, value in failure.where)))
    for side, term, value in (
        ("left", failure.left, failure.left_value),
        ("right", failure.right, failure.right_value),
    ):
        shown = layout.text(term)
        joint = " " if value[0] in "≈≤≥<>" else " = "
        said = FormulaText(shown if shown.replace("−", "-") == value else shown + joint + value)
        lines.append(labelled(side, said, margin=7))
    sign = _SIGNS.get(failure.relation, failure.relation)
    return [*lines, Text(f"but the claim is left {sign} right", "red")]
