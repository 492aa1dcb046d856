"""The commands that replay a counterexample, sharpen a bound, and set a bound beside the truth."""

from __future__ import annotations

import math
import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from radproof.cli.common import (
    Budget,
    Force,
    InFiles,
    Json,
    Name,
    Seed,
    Values,
    console,
    emit,
    named_values,
    statement_named,
)
from radproof.errors import InputError

if TYPE_CHECKING:
    from radproof.language import Statement
    from radproof.search.saved import Saved
    from radproof.terms import Term


def _source(saved: Saved, path: Path) -> Path | None:
    """The theorem file that a saved file names: from its own folder, or else as it stands."""
    if not saved.file:
        return None
    source = Path(saved.file.replace("\\", "/"))
    beside = os.path.realpath(path.parent / source)
    return Path(os.path.relpath(beside)) if not source.is_absolute() and os.path.isfile(beside) else source


def _shared_ending(statement: Statement, source: Path | None) -> int:
    """How many parts two paths share at their ends, which tells a/thm.py from b/thm.py after a move."""
    paths = Path(statement.place.file), source.resolve() if source else Path()
    return len(os.path.commonprefix([path.parts[::-1] for path in paths]))


def _subject(
    saved: Saved, path: Path, name: str | None, files: list[Path], own: list[Statement]
) -> Statement:
    """A saved file is data, so the theorem file that it names is run only if the user names it too."""
    from radproof.check import load, select

    wanted, source = name or saved.statement, _source(saved, path)
    if wanted is None:
        raise InputError(f"{path} names no statement: add --name NAME")

    def named(statements: list[Statement]) -> dict[Statement, int]:
        parts = (part for whole in statements for part in (whole, *whole.lines))
        return {part: _shared_ending(part, source) for part in parts if part.name == wanted}

    # A result of the library is not the user's draft of the same name.
    found = named(own) or {part: shared for part, shared in named(select(load())).items() if shared}
    best = [part for part, shared in found.items() if shared == max(found.values())]
    if len(best) > 1:
        places = " and ".join(str(part.place) for part in best)
        raise InputError(f"{path}: {wanted} is stated at {places}: give only one of these with --file")
    if best:
        return best[0]
    if name or source is None:
        return statement_named(wanted, files)
    advice = "add --name NAME if it has another name, or" if files else "add"
    raise InputError(f"{path} was saved for {wanted}: {advice} --file {shlex.quote(str(source))}")


def replay(
    saved: Annotated[
        list[Path], typer.Argument(metavar="SAVED...", help="Files from `check --save` or `check --json`.")
    ],
    file: InFiles = None,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="The statement, if not the one that was saved."),
    ] = None,
    json: Json = False,
) -> None:
    """Check saved counterexamples again, exactly. Exits 1 unless each still refutes its statement."""
    from radproof.check import load, select
    from radproof.reports import searches
    from radproof.search import saved as stored

    results, own = [], select(load(file)) if file else []
    for path in saved:
        entries = stored.read(path)
        for entry in [entry for entry in entries if entry.statement == name] or entries:
            statement = _subject(entry, path, name, file or [], own)
            try:
                results.append((statement.name, stored.replay(statement, entry)))
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
    if json:
        emit({"version": 1, "results": [searches.replay_json(*pair) for pair in results]})
    else:
        for pair in results:
            console().print(searches.replay_report(*pair))
    if not all(result.refutes for _, result in results):
        raise typer.Exit(1)


def _derived(statement: Statement) -> dict[str, Term]:
    if not statement.sequent.unknowns:
        return {}
    from radproof.check import check

    return check(statement, search=False, cache=True).attempt.constants


def sharpen(
    name: Name, file: InFiles = None, seed: Seed = 0, budget: Budget = None, json: Json = False
) -> None:
    """Show how far each constant of a bound could fall, and which hypotheses it needs."""
    from radproof.reports import searches
    from radproof.search.sharpening import sharpen

    statement = statement_named(name, file)
    result = sharpen(statement, constants=_derived(statement), seed=seed, budget=budget)
    if json:
        emit(searches.sharpening_json(statement.name, result))
    else:
        console().print(searches.sharpening_report(statement.name, result))
    if result.counterexample is not None:
        raise typer.Exit(1)


def simulate(
    name: Name,
    values: Values = None,
    file: InFiles = None,
    family: Annotated[
        str | None,
        typer.Option(
            "--family", metavar="NAME", help="coin (the default), rare, labelings, thresholds or singletons."
        ),
    ] = None,
    model: Annotated[
        Path | None, typer.Option("--model", metavar="SAVED", help="A saved model, in place of a family.")
    ] = None,
    size: Annotated[
        list[int] | None, typer.Option("--size", metavar="M", help="A sample size to show; repeat it.")
    ] = None,
    draws: Annotated[
        int, typer.Option("--draws", metavar="N", help="Draws for a row too large to sum.")
    ] = 2048,
    plot: Annotated[
        Path | None, typer.Option("--plot", "-o", metavar="FILE.svg", help="Also draw the tables.")
    ] = None,
    seed: Seed = 0,
    force: Force = False,
    json: Json = False,
) -> None:
    """Set a bound beside the truth: its failure rate, and the true deviation as the sample grows."""
    from radproof import files
    from radproof.reports import searches
    from radproof.search import simulation

    if family and model:
        raise InputError("give --family or --model, not both")
    if plot is not None:
        if plot.suffix.lower() != ".svg":
            raise InputError(f"a plot is SVG, so name it {plot.stem or 'plot'}.svg")
        files.check_writable(plot, force=force)
    statement = statement_named(name, file)
    result = simulation.simulate(
        statement,
        family=family or "coin",
        model=model,
        values=_numbers(values),
        constants=_derived(statement),
        sizes=size or simulation.SIZES,
        draws=draws,
        seed=seed,
    )
    if plot is not None:
        files.write(plot, searches.simulation_plot(result), force=force)
    if json:
        emit(searches.simulation_json(statement.name, result))
    else:
        console().print(searches.simulation_report(statement.name, result))


def _numbers(pairs: list[str] | None) -> dict[str, float]:
    from radproof.calculator.numbers import as_float
    from radproof.calculator.parsing import parse, spelt

    def no_symbol(name: str) -> Term:
        raise InputError(f"a value is a number, such as 100 or 5%, and can't mention {name}")

    numbers = {spelt(name): as_float(parse(text, no_symbol)) for name, text in named_values(pairs).items()}
    for name, number in numbers.items():
        if number is None or not math.isfinite(number):
            raise InputError(f"the value of {name} is not a finite number")
    return {name: number or 0.0 for name, number in numbers.items()}


COMMANDS: dict[str, Callable[..., None]] = {"replay": replay, "sharpen": sharpen, "simulate": simulate}
