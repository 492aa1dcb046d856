"""`radproof verify`."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from radproof import memory
from radproof.cli import options
from radproof.cli.output import emit, tell
from radproof.errors import InputError

if TYPE_CHECKING:
    from radproof.certificates.verifying import Certified
    from radproof.language import Statement

_MEANT = None, "proved", "cited"


def _of_the_library() -> dict[Certified, bool]:
    """Each statement and line, and whether it is meant to hold."""
    from radproof.certificates.library import built, topics
    from radproof.certificates.verifying import shipped

    if not all(map(built, topics())):
        raise InputError("the library has changed since its proofs were saved: run `radproof verify --save`")
    with memory.seldom_collected():
        is_meant = {found: bool(found.entry.status) for found in shipped().values()}
        gc.freeze()  # The saved proofs live to the end.
        for found in is_meant:
            if found.theorem:  # This replays it.
                memory.trim()
    return is_meant


def _loaded(files: Sequence[Path]) -> list[Sequence[Statement]]:
    from radproof.check import load

    loaded = load(files)
    slips = [slip for file in loaded for slip in file.slips]
    if slips := slips + [
        s.slip for file in loaded for s in file.statements if s.slip and s.expect != "error"
    ]:
        raise InputError("\n".join(map(str, slips)))
    return [file.statements for file in loaded]


def _tell_saved(*paths: Path) -> None:
    for path in paths:
        tell(f"saved {os.path.relpath(path)}")


def _of_the_library_saved(afresh: bool, force: bool) -> dict[Certified, bool]:
    """Save the files that have changed, then any whose proofs that has broken, and then the index."""
    from radproof.certificates import index, library, verifying
    from radproof.prover.saving import Certifier

    library.check_is_checkout()
    receipts, untouched = index.receipts(), library.reading_order()
    certifier = Certifier(afresh, receipts)
    is_all = afresh or not index.is_of_this_language()
    stale = [module for module in untouched if is_all or not library.built(module)]
    while True:
        if stale:
            _tell_saved(*certifier.save(_loaded([library.topics()[module] for module in stale]), force))
        library.built.cache_clear()
        found = verifying.built(receipts.replayed).values()
        untouched = [module for module in untouched if module not in stale]
        broken = {s.name[0] for s in found if s.entry.status and not s.theorem}
        if not (stale := [module for module in untouched if module in broken]):
            break
    index.write(found, receipts)
    _tell_saved(index.path())
    return {s: s.about("expect") in _MEANT for s in found if ", step " not in s.name[1]}


def _of_files(files: Sequence[Path], save: bool, afresh: bool, force: bool) -> dict[Certified, bool]:
    from radproof.prover.saving import Certifier

    loaded, certifier = _loaded(files), Certifier(afresh)
    if save:
        _tell_saved(*certifier.save(loaded, force))
    return {certifier.certified(s): s.expect in _MEANT for file in loaded for s in file if not s.slip}


@click.command()
@options.together(options.files, options.json)
@options.flag("--save", help="Save each file's proofs beside it, as NAME.proofs.json.")
@options.flag("--afresh", help="Search for every proof again, even one that is saved.")
@options.force
def verify(files: Sequence[Path], json: bool, save: bool, afresh: bool, force: bool) -> None:
    """Replay each proof in the kernel, and list the axioms and citations under them all.

    A proof that is not saved is searched for first. Exits 0 if all that is meant to hold replays.
    """
    from radproof.certificates import index
    from radproof.certificates.verifying import foundations

    started = time.monotonic()
    if save and not files:
        found = _of_the_library_saved(afresh, force)
    else:
        found = _of_files(files, save, afresh, force) if files or afresh else _of_the_library()
    failed = [s for s, is_meant in found.items() if is_meant and not s.theorem]
    under = foundations(found)
    if not (files or save or afresh) and (wrong := index.misstated(found)):
        raise InputError(f"{index.path()} misstates {wrong[0].name[1]}: install radproof again")
    namesakes = Counter(s.name[1] for s in under)
    names = {s: ".".join(filter(None, s.name)) if namesakes[s.name[1]] > 1 else s.name[1] for s in under}
    axioms, citations = (
        {names[s]: s.about("source") for s in under if s.status == k} for k in ("axiom", "cited")
    )
    if json:
        results = [
            {"name": s.name[1], "status": s.status, "searched": s.is_searched, "note": s.note} for s in found
        ]
        emit({"version": 1, "results": results, "axioms": axioms, "citations": citations})
        sys.exit(bool(failed))
    notes: dict[str, list[str]] = {}
    for s in found:
        if s in failed or (s.note and s.theorem):
            notes.setdefault(f"{s.status}{': ' * bool(s.note)}{s.note}", []).append(s.name[1])
    for note, those in notes.items():
        print(f"{', '.join(those)}: {note}")
    for title, listed in (("Axioms", axioms), ("Citations", citations)):
        print(f"{title} ({len(listed)})", *(f"  {n}: {source}" for n, source in listed.items()), sep="\n")
    counts = Counter(s.status for s in found if s.theorem or s in failed)
    tally = (
        ", ".join(f"{n} {status}" + "s" * (status == "axiom" and n > 1) for status, n in counts.items())
        or "nothing to replay"
    )
    print(f"{tally} in {time.monotonic() - started:.1f} s")
    if (searched := sum(s.is_searched for s in found)) and not (save or afresh):
        print(f"{searched} had to be searched for: --save keeps the proofs")
    sys.exit(bool(failed))
