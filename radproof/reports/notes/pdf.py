"""Running pdflatex, in a scratch folder and with no shell.

Text and mathematics from a theorem file are escaped, so only a preamble or a mapping of the notation can
have TeX open a file. Not every TeX honours `openin_any`, so we also go through the files that it did read.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from radproof.errors import InputError

PACKAGES = "texlive-latex-recommended texlive-pictures lmodern"
TIMEOUT, MOST_RUNS = 300, 4
_COMMAND = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-recorder")
_CONFINED = {"openin_any": "p", "openout_any": "p", "max_print_line": "1000"}
_FLAWS = re.compile(
    r"^(?:Overfull \\[hv]box|Missing character|LaTeX Warning: .*(?:undefined|multiply)).*", re.MULTILINE
)


class Compiled(NamedTuple):
    """`flaws` are TeX's complaints of overfull lines, missing characters and broken references."""

    pdf: bytes
    flaws: list[str]


def compile_pdf(source: str) -> Compiled:
    program = shutil.which("pdflatex")
    if program is None:
        raise InputError(
            f"pdflatex is not installed. On Debian or Ubuntu: apt install {PACKAGES}. "
            "Elsewhere, install TeX Live, MacTeX or MiKTeX"
        )
    with tempfile.TemporaryDirectory(prefix="radproof-") as folder:
        tex = Path(folder, "notes.tex")
        tex.write_text(source, encoding="utf-8")
        for run in range(MOST_RUNS):
            # The first run only collects the labels.
            log = _run([program, *_COMMAND, *["-draftmode"] * (run == 0), tex.name], tex)
            if run and "Rerun to get" not in log:
                break
        return Compiled(tex.with_suffix(".pdf").read_bytes(), _FLAWS.findall(log))


def _run(command: list[str], tex: Path) -> str:
    try:
        done = subprocess.run(
            command,
            cwd=tex.parent,
            env=os.environ | _CONFINED,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"pdflatex did not finish in {TIMEOUT} s") from None
    if outside := _read_outside(tex, command[0]):
        raise InputError(
            f"the preamble or the notation has TeX read {outside[0]}, which is not on TeX's own search path. "
            "Put its contents in the preamble, or run pdflatex on the .tex file yourself"
        )
    log = tex.with_suffix(".log")
    said = (log.read_bytes() if log.exists() else done.stdout + done.stderr).decode(errors="replace")
    if done.returncode:
        error = re.search(r"^!.*(?:\n.*){0,12}?\nl\.\d+.*|^!.*", said, re.MULTILINE)
        advice = (
            f"\nOn Debian or Ubuntu: apt install {PACKAGES}" if re.search("File .* not found", said) else ""
        )
        raise InputError(f"pdflatex failed:\n{error[0] if error else said[-500:]}{advice}")
    return said


def _read_outside(tex: Path, program: str) -> list[Path]:
    """The files that a run read, less those in its folder and those that TeX finds by their names alone."""
    folder, record = tex.parent.resolve(), tex.with_suffix(".fls")
    lines = os.fsdecode(record.read_bytes()).splitlines() if record.exists() else []
    read = [folder / line.removeprefix("INPUT ") for line in lines if line.startswith("INPUT ")]
    # What comes before the document is TeX's configuration and format.
    read = list(dict.fromkeys(dropwhile(lambda path: path.name != tex.name, read)))
    others = [path for path in read if not path.resolve().is_relative_to(folder)]
    if not others:
        return []
    finder = shutil.which("kpsewhich", path=Path(program).parent) or "kpsewhich"
    command = [finder, "-progname=pdflatex", "--", *(path.name for path in others)]
    found = subprocess.run(command, cwd=folder, capture_output=True, timeout=TIMEOUT).stdout
    installed = {(folder / line).resolve() for line in os.fsdecode(found).splitlines()}
    return [path for path in others if path.resolve() not in installed]
