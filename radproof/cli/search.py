"""The commands that replay a counterexample, sharpen a bound, and set a bound beside the truth."""

from __future__ import annotations

import math
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import option

import radproof
from radproof.cli import options
from radproof.cli.options import PATH, named_values
from radproof.cli.output import console, emit
from radproof.errors import InputError
from radproof.files import check_writable, write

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
    saved: Saved, path: Path, name: str | None, files: Sequence[Path], own: list[Statement]
) -> Statement:
    """A saved file is data, so the theorem file that it names is run only if the user names it too."""
    from radproof.check import load, select

    wanted, source = name or saved.statement, _source(saved, path)
    if wanted is None:
        raise InputError(f"{path} names no statement: add --name NAME")

    def named(statements: list[Statement]) -> dict[Statement, int]:
        parts = (
            part for whole in statements if wanted.startswith(whole.name) for part in (whole, *whole.lines)
        )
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
        return radproof.find(wanted, files)
    advice = "add --name NAME if it has another name, or" if files else "add"
    raise InputError(f"{path} was saved for {wanted}: {advice} --file {shlex.quote(str(source))}")


@click.command()
@click.argument("saved", nargs=-1, required=True, type=PATH, help="Files from `check --save` or `--json`.")
@option("--name", metavar="NAME", help="The statement, if not the one that was saved.")
@options.together(options.in_files, options.json)
def replay(saved: Sequence[Path], files: Sequence[Path], name: str | None, json: bool) -> None:
    """Check saved counterexamples again, exactly. Exits 1 unless each still refutes its statement."""
    from radproof.check import load, select
    from radproof.reports import searches
    from radproof.search.saved import read

    results, own = [], select(load(files)) if files else []
    for path in saved:
        entries = read(path)
        for entry in [entry for entry in entries if entry.statement == name] or entries:
            statement = _subject(entry, path, name, files, own)
            try:
                results.append((statement.name, radproof.replay(statement, entry)))
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
    if json:
        emit({"version": 1, "results": [searches.replay_json(*pair) for pair in results]})
    else:
        for pair in results:
            console().print(searches.replay_report(*pair))
    sys.exit(0 if all(result.refutes for _, result in results) else 1)


def _derived(statement: Statement) -> dict[str, Term]:
    if not statement.sequent.unknowns:
        return {}
    return radproof.check(statement, search=False, cache=True).attempt.constants


@click.command()
@options.together(options.statement, options.seed, options.budget, options.json)
def sharpen(name: str, files: Sequence[Path], json: bool, **effort: Any) -> None:
    """Show how far each constant of a bound could fall, and which hypotheses it needs."""
    from radproof.reports import searches

    statement = radproof.find(name, files)
    result = radproof.sharpen(statement, constants=_derived(statement), **effort)
    if json:
        emit(searches.sharpening_json(statement.name, result))
    else:
        console().print(searches.sharpening_report(statement.name, result))
    sys.exit(0 if result.counterexample is None else 1)


@click.command()
@options.together(options.statement, options.values)
@option("--family", metavar="NAME", help="coin (the default), rare, labelings, thresholds or singletons.")
@option("--model", type=PATH, metavar="SAVED", help="A saved model, in place of a family.")
@option("--size", "sizes", type=int, multiple=True, metavar="M", help="A sample size to show; repeat it.")
@option("--draws", default=2048, metavar="N", help="Draws for a row too large to sum.")
@option("--plot", "-o", type=PATH, metavar="FILE.svg", help="Also draw the tables.")
@options.together(options.seed, options.force, options.json)
def simulate(
    name: str,
    files: Sequence[Path],
    values: Sequence[str],
    family: str | None,
    sizes: Sequence[int],
    plot: Path | None,
    force: bool,
    json: bool,
    **choices: Any,
) -> None:
    """Set a bound beside the truth: its failure rate, and the true deviation as the sample grows."""
    from radproof.reports import searches
    from radproof.search.simulation import SIZES

    if family and choices["model"]:
        raise InputError("give --family or --model, not both")
    if plot is not None:
        if plot.suffix.lower() != ".svg":
            raise InputError(f"a plot is SVG, so name it {plot.stem or 'plot'}.svg")
        check_writable(plot, force=force)
    statement = radproof.find(name, files)
    choices |= {"family": family or "coin", "sizes": sizes or SIZES, "values": _numbers(values)}
    result = radproof.simulate(statement, constants=_derived(statement), **choices)
    if plot is not None:
        write(plot, searches.simulation_plot(result), force=force)
    if json:
        emit(searches.simulation_json(statement.name, result))
    else:
        console().print(searches.simulation_report(statement.name, result))


def _numbers(pairs: Sequence[str]) -> dict[str, float]:
    from radproof.calculator.numbers import as_float
    from radproof.calculator.parsing import parse, spelt

    def no_symbol(name: str) -> Term:
        raise InputError(f"a value is a number, such as 100 or 5%, and can't mention {name}")

    numbers = {spelt(name): as_float(parse(text, no_symbol)) for name, text in named_values(pairs).items()}
    for name, number in numbers.items():
        if number is None or not math.isfinite(number):
            raise InputError(f"the value of {name} is not a finite number")
    return {name: number or 0.0 for name, number in numbers.items()}
