"""`radproof latex` and `radproof report`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from radproof.cli.common import Budget, Files, Force, Jobs, Match, NoCache, NoSearch, Seed, checked
from radproof.errors import InputError

if TYPE_CHECKING:
    from radproof.reports.notes.blocks import Document


class Form(StrEnum):
    article = "article"
    beamer = "beamer"
    macros = "macros"


def _warn(messages: Sequence[object]) -> None:
    for message in messages:
        print(f"warning: {message}", file=sys.stderr)


def _notes(paths: Files, match: Match, spelling: Mapping[str, str], **options: Any) -> Document:
    from radproof.check import load, select
    from radproof.reports.notes.document import document
    from radproof.reports.notes.mapping import unused
    from radproof.reports.notes.source import lost_commands

    files = load(paths or ())
    statements = select(files, match)
    _warn([*unused(spelling, statements), *(slip for file in files for slip in file.slips)])
    _warn([warning for file in files for warning in lost_commands(file)])
    verdicts = checked(statements, **options)
    nouns = {"gap": "a gap", "error": "an error"}
    failed = {
        verdict.name: nouns.get(verdict.status, verdict.status) for verdict in verdicts if not verdict.ok
    }
    _warn([f"{name} is {status}, and is printed as such" for name, status in failed.items()])
    return document(files, verdicts, spelling)


def latex(
    files: Files = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Run pdflatex too.")] = False,
    form: Annotated[
        Form, typer.Option("--format", help="A handout, slides, or a file of macros to \\input.")
    ] = Form.article,
    pairs: Annotated[
        list[str] | None, typer.Option("--map", metavar="NAME=LATEX", help="Your notation, as in m=n.")
    ] = None,
    notation: Annotated[Path | None, typer.Option(metavar="FILE", help="Your notation, in TOML.")] = None,
    preamble: Annotated[
        Path | None, typer.Option(metavar="FILE", help="LaTeX of your own, to put in the preamble.")
    ] = None,
    match: Match = None,
    no_search: NoSearch = False,
    seed: Seed = 0,
    budget: Budget = None,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    force: Force = False,
) -> None:
    """Check the statements, and write them up as lecture notes with their proofs."""
    from radproof.files import check_writable, read_text, sealed, write
    from radproof.reports.notes import latex as formats, mapping
    from radproof.reports.notes.pdf import compile_pdf

    if form == Form.macros and (pdf or preamble):
        raise InputError(
            "a file of macros is no document, so it has no --pdf or --preamble: \\input it in yours"
        )
    if output is not None and output.suffix.lower() == ".pdf":
        output, pdf = output.with_suffix(".tex"), True
    output = output or (Path("notes.tex") if pdf else None)
    for target in [] if output is None else [output, *[output.with_suffix(".pdf")] * pdf]:
        check_writable(target, force=force)
    spelling = mapping.read_mapping(notation, pairs or ())
    own = "" if preamble is None else read_text(preamble, mapping.LARGEST_FILE)
    options = {"search": not no_search, "seed": seed, "budget": budget, "jobs": jobs, "cache": not no_cache}
    notes = _notes(files, match, spelling, **options)
    if form == Form.macros:
        source = formats.macros(notes, spelling)
    else:
        source = (formats.article if form == Form.article else formats.slides)(notes, own)
    if output is None:
        sys.stdout.buffer.write(sealed(source))
        return
    write(output, source, force=force)
    print(f"wrote {output}", file=sys.stderr)
    if pdf:
        compiled = compile_pdf(source)
        write(output.with_suffix(".pdf"), compiled.pdf, force=force)
        _warn(compiled.flaws)
        print(f"wrote {output.with_suffix('.pdf')}", file=sys.stderr)


def report(
    files: Files = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE")] = Path("report.html"),
    no_plots: Annotated[
        bool, typer.Option("--no-plots", help="Simulate no bound against the truth.")
    ] = False,
    match: Match = None,
    no_search: NoSearch = False,
    seed: Seed = 0,
    budget: Budget = None,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    force: Force = False,
) -> None:
    """Check the statements, and write one HTML page that works offline."""
    from radproof.files import check_writable, write
    from radproof.reports.html.page import page

    check_writable(output, force=force)
    options = {"search": not no_search, "seed": seed, "budget": budget, "jobs": jobs, "cache": not no_cache}
    write(output, page(_notes(files, match, {}, **options), plots=not no_plots), force=force)
    print(f"wrote {output}", file=sys.stderr)


COMMANDS: dict[str, Callable[..., None]] = {"latex": latex, "report": report}
