"""A finite model in the terminal, as one would put it on a blackboard: values, tables, the two sides."""

from __future__ import annotations

from collections.abc import Sequence

from rich import box
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from radproof import printing
from radproof.printing.layout import Layout
from radproof.reports.layout import Formula, labelled
from radproof.search import Counterexample, findings

MOST_ROWS, MOST_COLUMNS = 12, 9
# The kinds of table whose last column is headed by the variable itself.
OF_ONE_VALUE = ("point", "map")
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def layout_of(model: Counterexample, plain: bool = True) -> Layout:
    return Layout([*(x for x, _ in model.symbols), *(table.variable for table in model.tables)], plain)


def values(model: Counterexample, layout: Layout | None = None) -> str:
    layout = layout or layout_of(model)
    return ", ".join(f"{layout.text(x)} = {value}" for x, value in model.symbols)


def blackboard(model: Counterexample, layout: Layout | None = None) -> RenderableType:
    """`layout` has the names of the statement, if that is printed too."""
    layout = layout or layout_of(model)
    parts: list[RenderableType] = []
    if model.symbols:
        parts.append(Text(values(model, layout)))
    if model.tables:
        parts.append(Columns([_table(table, layout) for table in model.tables], padding=(0, 3)))
    if model.failure is not None:
        parts += _sides(model.failure, layout)
    return Group(*parts or [Text("every value: the claim has no variable")])


def _elided(cells: Sequence[str]) -> Sequence[str]:
    return cells if len(cells) <= MOST_COLUMNS else [*cells[: MOST_COLUMNS - 2], "…", cells[-1]]


def _table(table: findings.Table, layout: Layout) -> RenderableType:
    rows = table.rows if len(table.rows) <= MOST_ROWS else table.rows[: MOST_ROWS - 1]
    notes = [table.note] if table.note else []
    if len(rows) < len(table.rows):
        notes.insert(0, f"and {len(table.rows) - len(rows)} more rows")
    if len(table.header) > MOST_COLUMNS:
        notes.insert(0, f"{len(table.header)} columns")
    title = f"{table.kind} {layout.text(table.variable)}"
    grid = Table(
        title=Text(title, "bold"),
        title_justify="left",
        caption=Text("; ".join(notes), "dim") if notes else None,
        caption_justify="left",
        min_width=max(len(title), 28 if notes else 0),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        header_style="",
    )
    own = layout.text(table.variable) if table.kind in OF_ONE_VALUE else table.header[-1]
    for name in _elided((*table.header[:-1], own)):
        grid.add_column(Text(name), justify="right", overflow="fold")
    for row in rows:
        grid.add_row(*map(Text, _elided(row)))
    return grid


def _sides(failure: findings.Comparison, layout: Layout) -> list[RenderableType]:
    lines: list[RenderableType] = []
    if failure.where:
        lines.append(Text("for " + ", ".join(f"{printing.name(x)} = {value}" for x, value in failure.where)))
    for side, term, value in (
        ("left", failure.left, failure.left_value),
        ("right", failure.right, failure.right_value),
    ):
        shown = layout.text(term)
        joint = " " if value[0] in "≈≤≥<>" else " = "
        said = Formula(value if shown == value else shown + joint + value)
        lines.append(labelled(side, said, margin=7))
    sign = _SIGNS.get(failure.relation, failure.relation)
    return [*lines, Text(f"but the claim is left {sign} right", "red")]
