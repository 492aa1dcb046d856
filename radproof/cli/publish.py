"""`radproof latex` and `radproof report`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click import option

from radproof.cli import options
from radproof.cli.checking import checked
from radproof.cli.options import PATH
from radproof.cli.output import tell
from radproof.errors import InputError
from radproof.files import check_writable, read_text, with_checksum, write

if TYPE_CHECKING:
    from radproof.reports.notes.blocks import Document

_FORMATS = click.Choice(["article", "beamer", "macros"])


def _warn(messages: Iterable[object]) -> None:
    for message in messages:
        tell(f"warning: {message}")


def _write(path: Path, content: str | bytes, force: bool) -> None:
    write(path, content, force=force)
    tell(f"wrote {path}")


def _notes(spelling: Mapping[str, str], files: Sequence[Path], match: str | None, **choices: Any) -> Document:
    from radproof.check import load, select
    from radproof.reports.notes import document, mapping, source

    loaded = load(files)
    statements = select(loaded, match)
    _warn([*mapping.unused(spelling, statements), *(slip for file in loaded for slip in file.slips)])
    _warn(warning for file in loaded for warning in source.lost_commands(file))
    verdicts, nouns = checked(statements, **choices), {"gap": "a gap", "error": "an error"}
    _warn(
        f"{v.name} is {nouns.get(v.status, v.status)}, and is printed as such" for v in verdicts if not v.ok
    )
    return document.document(loaded, verdicts, spelling)


@click.command()
@option("--output", "-o", type=PATH, metavar="FILE", help="By default, standard output.")
@options.flag("--pdf", help="Run pdflatex too.")
@option("--format", "form", type=_FORMATS, default="article", help="A handout, slides, or macros to \\input.")
@option("--map", "pairs", multiple=True, metavar="NAME=LATEX", help="Your notation, as in m=n.")
@option("--notation", type=PATH, metavar="FILE", help="Your notation, in TOML.")
@option("--preamble", type=PATH, metavar="FILE", help="LaTeX of your own, to put in the preamble.")
@options.together(options.checking, options.force)
def latex(
    output: Path | None,
    pdf: bool,
    form: str,
    pairs: Sequence[str],
    notation: Path | None,
    preamble: Path | None,
    force: bool,
    **request: Any,
) -> None:
    """Check the statements, and write them up as lecture notes with their proofs."""
    from radproof.reports.notes import latex as formats, mapping
    from radproof.reports.notes.pdf import compile_pdf

    if output is not None and output.suffix.lower() == ".pdf":
        output, pdf = output.with_suffix(".tex"), True
    if form == "macros" and (pdf or preamble):
        raise InputError(
            "a file of macros is no document, so it has no --pdf or --preamble: \\input it in yours"
        )
    output = output or (Path("notes.tex") if pdf else None)
    for target in [] if output is None else [output, *[output.with_suffix(".pdf")] * pdf]:
        check_writable(target, force=force)
    spelling = mapping.read_mapping(notation, pairs)
    own = "" if preamble is None else read_text(preamble, mapping.LARGEST_FILE)
    notes = _notes(spelling, **request)
    if form == "macros":
        source = formats.macros(notes, spelling)
    else:
        source = (formats.article if form == "article" else formats.slides)(notes, own)
    if output is None:
        sys.stdout.buffer.write(with_checksum(source))
        return
    _write(output, source, force)
    if pdf:
        compiled = compile_pdf(source)
        _warn(compiled.flaws)
        _write(output.with_suffix(".pdf"), compiled.pdf, force)


@click.command()
@option("--output", "-o", type=PATH, default="report.html", metavar="FILE")
@options.switch_off("plots", "Simulate no bound against the truth.")
@options.together(options.checking, options.force)
def report(output: Path, plots: bool, force: bool, **request: Any) -> None:
    """Check the statements, and write one HTML page that works offline."""
    from radproof.reports.html.page import page

    check_writable(output, force=force)
    _write(output, page(_notes({}, **request), plots=plots), force)
