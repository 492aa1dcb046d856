"""`radproof estimate`: averages and certified bounds on a file of data."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import option

from radproof.cli import options
from radproof.cli.output import console, emit
from radproof.errors import InputError, require

if TYPE_CHECKING:
    from radproof.data import Certificate, Estimate, NumericBound
    from radproof.data.arrays import Matrix
    from radproof.data.classes.base import Functions


class Kind(StrEnum):
    table = "table"
    stumps = "stumps"
    thresholds = "thresholds"
    l2 = "l2"
    l1 = "l1"
    kernel = "kernel"
    learner = "learner"


class Measure(StrEnum):
    rademacher = "rademacher"
    gaussian = "gaussian"
    discrepancy = "discrepancy"


_TITLES = {
    "rademacher": "Rademacher average",
    "gaussian": "Gaussian average",
    "discrepancy": "maximum discrepancy",
}
_BALLS = (Kind.l2, Kind.l1, Kind.kernel)


@click.command()
@click.argument("file", type=options.PATH, help="CSV, TSV or .npy, with a row for each example.")
@option(
    "--class",
    "kind",
    type=click.Choice(Kind),
    default="table",
    help="The class. In a table, each column is a function.",
)
@option("--radius", type=float, metavar="W", help="The largest norm, for l2, l1 and kernel.")
@option("--kernel", metavar="NAME", help="rbf (default), linear, polynomial or precomputed.")
@option("--gamma", type=float, metavar="X", help="The kernel's scale; by default 1/features.")
@option("--degree", type=int, metavar="N", help="The polynomial kernel's degree; by default 3.")
@option("--learner", metavar="NAME", help="A scikit-learn classifier, such as SVC.")
@option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="A parameter of the learner.")
@option(
    "--measure", "measures", type=click.Choice(Measure), multiple=True, help="Only this measure; repeatable."
)
@option("--exact/--sample", default=None, help="By default, exact where affordable.")
@option("--draws", type=int, metavar="N", help="How many noise vectors to draw.")
@option("--error", type=float, metavar="X", help="Draw until the interval is value ± X.")
@option("--confidence", default=0.95, metavar="P", help="The level of the intervals.")
@option("--seed", default=0, metavar="N", help="The seed of the draws.")
@option("--labels", metavar="COLUMN", help="The labels, by name or number: asks for a bound.")
@option("--delta", type=float, metavar="P", help="The chance that the bound fails; by default 0.05.")
@option("--loss", metavar="NAME", help="zero-one, margin, hinge, absolute, squared or values.")
@option("--margin", type=float, metavar="RHO", help="The margin of the margin loss; by default 1.")
@option(
    "--range",
    "within",
    type=(float, float),
    metavar="LOW HIGH",
    help="The declared range of values and labels.",
)
@option("--positive", metavar="LABEL", help="The label that stands for +1.")
@option("--member", metavar="COLUMN|FILE", help="Bound this column, or this file of weights.")
@option(
    "--file",
    "theorems",
    type=options.PATH,
    multiple=True,
    metavar="FILE",
    help="A theorem file to use beside the library.",
)
@option("--drop", multiple=True, metavar="COLUMN", help="A column to leave out; repeatable.")
@option("--delimiter", metavar="CHAR", help="What separates the cells.")
@option("--decimal", metavar="CHAR", help="The decimal mark.")
@option("--header/--no-header", default=None, help="Whether a row names the columns.")
@option("--skip-blank", is_flag=True, help="Take a row of empty cells as spacing, not as missing values.")
@options.together(options.cache, options.json)
def estimate(
    file: Path,
    kind: Kind,
    radius: float | None,
    learner: str | None,
    settings: Sequence[str],
    measures: Sequence[Measure],
    exact: bool | None,
    draws: int | None,
    error: float | None,
    confidence: float,
    seed: int,
    labels: str | None,
    delta: float | None,
    loss: str | None,
    margin: float | None,
    within: tuple[float, float] | None,
    positive: str | None,
    member: str | None,
    theorems: Sequence[Path],
    drop: Sequence[str],
    decimal: str | None,
    cache: bool,
    json: bool,
    **more: Any,
) -> None:
    """Compute Rademacher averages and certified bounds on your data."""
    require("data", "numba", "sklearn")
    from radproof import data

    kind = Kind.learner if learner and kind == Kind.table else kind
    bounded = labels is not None or delta is not None or loss is not None
    kernel, gamma, degree = more.pop("kernel"), more.pop("gamma"), more.pop("degree")
    _only(kind in _BALLS, "--class l2, l1 or kernel", radius=radius)
    _only(kind == Kind.kernel, "--class kernel", kernel=kernel, gamma=gamma, degree=degree)
    _only(kind == Kind.learner, "--class learner", learner=learner, set=settings or None)
    _only(bounded, "--labels or --delta", margin=margin, positive=positive, member=member)

    sheet = data.read_table(file, labels=labels, drop=drop, decimal=decimal, **more)
    shape = {"kernel": kernel or "rbf", "gamma": gamma, "degree": 3 if degree is None else degree}
    declared = within if labels is None else None  # beside labels, it is the range to clip to
    functions = _functions(kind, sheet.features, radius, declared, shape, learner, settings or ())
    notes, own = list(sheet.notes), _statements(theorems)
    found: dict[str, Estimate] = {}
    closed = certificate = None
    with _progress() as tracker:
        if bounded and not functions.attains:
            notes.append("A learner may miss the supremum, so no bound is certified from it.")
        elif bounded:
            certificate = data.certify(
                functions,
                sheet.labels,
                delta=0.05 if delta is None else delta,
                loss=loss,
                margin=margin,
                within=within,
                member=None if member is None else _member(member, kind, sheet.columns, decimal),
                positive=positive,
                draws=draws,
                seed=seed,
                statements=own,
                cache=cache,
                progress=tracker("bound"),
            )
        if isinstance(functions, data.L1Ball | data.L2Ball):
            closed = data.closed_form(functions, statements=own, cache=cache)
        plan: dict[str, Any] = {"draws": draws, "error": error, "confidence": confidence, "seed": seed}
        for measure in dict.fromkeys(measures or Measure):
            plan["progress"] = tracker(_TITLES[measure])
            if measure == Measure.rademacher:
                found[measure] = data.rademacher_average(functions, exact=exact, **plan)
            elif measure == Measure.gaussian:
                insisted = None if exact and not measures else exact
                found[measure] = data.gaussian_average(functions, exact=insisted, **plan)
            elif measures or functions.size > 1:
                found[measure] = data.maximum_discrepancy(functions)
                if functions.size % 2:
                    notes.append("The maximum discrepancy leaves out the last row, to have equal halves.")
    if json:
        emit(_as_json(kind, functions, found, closed, certificate, notes))
    else:
        _show(functions, found, closed, certificate, notes)


def _only(allowed: bool, needs: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None and not allowed:
            raise InputError(f"--{name} goes with {needs}")


def _functions(
    kind: Kind,
    features: Matrix,
    radius: float | None,
    within: tuple[float, float] | None,
    shape: dict[str, Any],
    learner: str | None,
    settings: Sequence[str],
) -> Functions:
    from radproof import data
    from radproof.data.classes.learner import classifier_named

    if kind == Kind.table:
        return data.Table(features, within=within)
    if kind in (Kind.stumps, Kind.thresholds):
        return (data.Stumps if kind == Kind.stumps else data.Thresholds)(features)
    if kind == Kind.learner:
        if learner is None:
            raise InputError("name a scikit-learn classifier, as in --learner DecisionTreeClassifier")
        return data.Learner(classifier_named(learner, dict(map(_setting, settings))), features.values)
    if radius is None:
        raise InputError(f"--class {kind} needs --radius. Declare it before you look at the data")
    if kind == Kind.kernel:
        return data.KernelBall(features, radius, **shape)
    return (data.L2Ball if kind == Kind.l2 else data.L1Ball)(features, radius)


def _member(text: str, kind: Kind, columns: Sequence[str], decimal: str | None) -> Any:
    from radproof.data.arrays import column_of
    from radproof.data.reading import read_weights

    if kind in _BALLS:
        return read_weights(text, decimal)
    return columns[column_of(text, columns)] if kind == Kind.table else text


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals or len(text) > 1000:
        raise InputError(f"write --set KEY=VALUE, as in --set max_depth=3, not {text[:40]!r}")
    try:
        return key.strip(), ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, SyntaxError, TypeError):
        return key.strip(), value


def _statements(files: Sequence[Path] | None) -> list[Any]:
    if not files:
        return []
    from radproof.check import load, select

    return list(select(load(files)))


@contextmanager
def _progress() -> Iterator[Callable[[str], Callable[[int, int], None] | None]]:
    """A maker of progress bars, which show only on a terminal."""
    screen = console(stderr=True)
    if not screen.is_terminal:
        yield lambda _: None
        return
    from rich.progress import Progress

    with Progress(console=screen, transient=True) as bars:

        def tracker(title: str) -> Callable[[int, int], None]:
            task = bars.add_task(title, total=None)
            return lambda done, total: bars.update(task, completed=done, total=total)

        yield tracker


def _as_json(
    kind: Kind,
    functions: Functions,
    found: dict[str, Estimate],
    closed: NumericBound | None,
    certificate: Certificate | None,
    notes: Sequence[str],
) -> dict[str, Any]:
    result: dict[str, Any] = {name: asdict(estimate) for name, estimate in found.items()}
    result |= {"version": 1, "class": kind, "description": functions.description, "rows": functions.size}
    if closed is not None:
        result["closed_form"] = asdict(closed)
    if certificate is not None:
        result["certificate"] = {"value": certificate.value, **asdict(certificate)}
        result["certificate"]["chosen"] = asdict(certificate.chosen)
        del result["certificate"]["member"]["values"]
        for rank, bound in enumerate(result["certificate"]["bounds"]):
            bound["best"] = rank == 0
    return {**result, "notes": notes}


def _up(value: float) -> str:
    """Four digits, rounded up so that a printed bound is still one."""
    from radproof.data.arrays import shown

    return shown(value, up_to=4)


def _grid(rows: Sequence[Sequence[str]], indent: int = 0) -> Any:
    from rich.padding import Padding
    from rich.table import Column, Table

    grid = Table.grid(*(Column(overflow="fold") for _ in range(3)), padding=(0, 2))
    for row in rows:
        grid.add_row(*row)
    return Padding.indent(grid, indent)


def _show(
    functions: Functions,
    found: dict[str, Estimate],
    closed: NumericBound | None,
    certificate: Certificate | None,
    notes: Sequence[str],
) -> None:
    out, rows = console(), []
    out.print(f"{functions.size:,} examples; {functions.description}\n", style="bold")
    for name, result in found.items():
        how = ["exact"] * result.exact + ["a lower estimate"] * result.lower_estimate
        if result.interval:
            half, level = result.interval[1] - result.value, 100 * (result.confidence or 0)
            how.insert(0, f"± {half:.2g} at {level:g}%, {result.draws:,} draws, seed {result.seed}")
        rows.append((_TITLES[name], f"{result.value:.{6 if result.exact else 4}g}", "; ".join(how)))
    if closed is not None:
        status = closed.status + f" from {', '.join(closed.rests_on)}" * bool(closed.rests_on)
        source = f"{closed.terms[0].formula}, by {closed.statement} ({status})"
        rows.append(("closed form", _up(closed.value), source))
    out.print(_grid(rows))
    if certificate is not None:
        _show_certificate(certificate)
    if notes:
        out.print("\n" + "\n".join(notes), style="dim")


def _show_certificate(certificate: Certificate) -> None:
    from radproof import printing

    out = console()
    out.print(f"\nBounds on the true {certificate.risk} of {certificate.member.description}", style="bold")
    if certificate.choices > 1:
        out.print(
            f"δ is shared {certificate.choices} ways, to pay for picking the best after seeing the data."
        )
    alike: dict[tuple[str, ...], list[NumericBound]] = {}
    for bound in certificate.bounds:
        alike.setdefault(tuple(f"{term.value:.9g}" for term in bound.terms), []).append(bound)
    for bound, *others in alike.values():
        marks = ["best"] * (bound is certificate.best) + ["vacuous"] * bound.vacuous
        values = ", ".join(f"{printing.name(name)} = {value:.7g}" for name, value in bound.parameters.items())
        style = "dim" if bound.vacuous else "green" if marks else ""
        out.print(
            f"\n{_up(bound.value)}  {bound.statement} at {values}{''.join(f'  [{mark}]' for mark in marks)}",
            style=style,
        )
        out.print(_grid([(f"{term.value:.4g}", term.formula, term.note) for term in bound.terms], indent=4))
        if others:
            out.print(f"    and the same by {', '.join(other.statement for other in others)}", style="dim")
    for name, status in certificate.unproved.items():
        out.print(f"\n{name} would apply, but it is not proved: its status is {status}.")
    out.print(f"\n{certificate.claim}", style="bold")
    out.print("This assumes what the file can't show:")
    out.print(_grid([("-", assumption) for assumption in certificate.assumptions], indent=2))
