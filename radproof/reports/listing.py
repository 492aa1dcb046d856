"""Finding results by the words in them, and listing them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import RenderableType, group
from rich.text import Text

from radproof.check import TheoremFile
from radproof.errors import InputError, suggestion
from radproof.language.statements import Statement
from radproof.printing.names import visible
from radproof.reports.explanation import says, titled
from radproof.reports.layout import indented


def _words(text: str) -> list[str]:
    """Lower case and without accents, so that "levy" finds "Lévy", and "efron-stein" finds "Efron–Stein"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+(?:\.\d+)?", plain.casefold())


def _about(file: TheoremFile, statement: Statement) -> str:
    terms = [] if statement.slip else visible(statement.sequent.claims)
    notations = {t.data.name for t in terms if t.op == "notation"}
    parts = file.path.stem, statement.name, statement.called, statement.title, statement.source, *notations
    return " ".join(_words(" ".join(filter(None, parts))))


def matching(files: Sequence[TheoremFile], text: str) -> list[TheoremFile]:
    """The files, cut down to the statements with each word in their topic, name, title, source or notation.

    If none has, the words are sought in what the statements say too.
    """
    about = {s: _about(file, s) for file in files for s in file.statements}
    wanted = _words(text)
    found = {s for s in about if all(word in about[s] for word in wanted)}
    if not found:
        said = {s: f"{about[s]} {' '.join(_words(says(s)))}" for s in about}
        found = {s for s in said if all(word in said[s] for word in wanted)}
    if not found:
        raise InputError(
            f"no result matches {text!r}.{suggestion(wanted[-1], ' '.join(about.values()).split())}"
        )
    kept = (replace(file, statements=tuple(s for s in file.statements if s in found)) for file in files)
    return [file for file in kept if file.statements]


@group()
def listing(files: Sequence[TheoremFile], *, full: bool) -> Iterator[RenderableType]:
    """Under each module's name, a line for each statement, and if `full` what it says."""
    for count, file in enumerate(files):
        topic = (file.module.__doc__ or "").strip().partition("\n")[0]
        yield Text.assemble(
            "\n" * bool(count), (file.module.__name__, "bold underline"), (f"  {topic}", "dim")
        )
        for statement in file.statements:
            line = titled(statement)
            if statement.expect not in (None, "proved", "cited"):
                line.append(f"  [{statement.expect}]", "red")
            elif statement.source:
                line.append("  [cited]", "cyan")
            elif not statement.has_proof:
                line.append("  [no proof given]", "magenta")
            yield indented(line, *([indented(says(statement))] if full else []))
