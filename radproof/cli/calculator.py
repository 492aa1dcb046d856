"""The commands that derive, simplify, evaluate, solve and compare bounds."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import argument, option

import radproof
from radproof.cli import options
from radproof.cli.options import named_values
from radproof.cli.output import emit

if TYPE_CHECKING:
    from radproof.calculator.results import Result

_BOUND = "A statement's name or label, or an expression such as 'sqrt(ln(2/δ)/2m)'."
_bound = options.together(argument("bound", help=_BOUND), options.values)
_symbols = options.together(
    option("--given", multiple=True, metavar="CLAIM", help="A further hypothesis."),
    option("--real", multiple=True, metavar="NAME", help="A typed symbol that need not be positive."),
    option(
        "--whole", multiple=True, metavar="NAME", help="A typed symbol that is 1, 2, ..., as m and n are."
    ),
)


def _setting(
    files: Sequence[Path], given: Sequence[str] = (), real: Sequence[str] = (), whole: Sequence[str] = ()
) -> radproof.Setting:
    real, whole = ([name.strip() for names in each for name in names.split(",")] for each in (real, whole))
    return radproof.Setting(given, real, whole, files, cache=True)


def _show(result: Result, json: bool) -> None:
    if json:
        emit(result.as_json())
    else:
        print(result)
    sys.exit(0 if result.found else 1)


@click.command()
@options.together(options.statement, options.json)
def derive(name: str, files: Sequence[Path], json: bool) -> None:
    """Show a proof's working, and by how much its constants are larger than needed."""
    _show(radproof.derive(name, _setting(files)), json)


@click.command()
@option("--into", metavar="SHAPE", help="A shape such as 'C*sqrt(ln(1/δ)/m)'.")
@options.together(_bound, _symbols, options.in_files, options.json)
def simplify(bound: str, values: Sequence[str], into: str | None, json: bool, **setting: Any) -> None:
    """Shorten a bound, or weaken it into a shape with the least constant."""
    _show(radproof.simplify(bound, _setting(**setting), **named_values(values, into=into)), json)


@click.command("eval")
@options.together(_bound, options.in_files, options.json)
def evaluate(bound: str, values: Sequence[str], files: Sequence[Path], json: bool) -> None:
    """Compute a bound term by term, and with the best split of its failure probability."""
    _show(radproof.evaluate(bound, _setting(files), **named_values(values)), json)


@click.command()
@option("--for", "symbol", default="m", metavar="NAME", help="The symbol to solve for.")
@option("--target", metavar="VALUE", help="The most that the bound may be.")
@options.together(_bound, _symbols, options.in_files, options.json)
def solve(
    bound: str, values: Sequence[str], symbol: str, target: str | None, json: bool, **setting: Any
) -> None:
    """Find the least sample size at which a bound meets a target, or an inequality holds."""
    _show(radproof.solve(bound, symbol, _setting(**setting), **named_values(values, target=target)), json)


@click.command()
@argument("a", help=_BOUND)
@argument("b", help="Another.")
@options.together(options.values, _symbols, options.in_files, options.json)
def compare(a: str, b: str, values: Sequence[str], json: bool, **setting: Any) -> None:
    """Say which of two bounds is smaller everywhere, or where they cross."""
    _show(radproof.compare(a, b, _setting(**setting), **named_values(values)), json)
