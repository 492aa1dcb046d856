"""What the prover proves without the search, and how fast: python benchmarks/proofs.py [TEXT]

Times are CPU seconds for each statement, with the library loaded.
TEXT picks the rows whose names contain it.
"""

import runpy
import statistics
import sys
import time
from pathlib import Path

from radproof.language import Lemma, Statement
from radproof.language.errors import deferring
from radproof.prover.attempts import attempt
from radproof.prover.shelf import statements as library

CASES = Path(__file__).parent / "cases"


def statements(name: str) -> list[Statement]:
    with deferring():
        found = runpy.run_path(str(CASES / f"{name}.py"), run_name=name).values()
    return [s for s in found if isinstance(s, Statement) and s.module == name]


def row(name: str, chosen: list[Statement]) -> None:
    seconds, proved = [], 0
    for statement in chosen:
        started = time.process_time()
        proved += attempt(statement).status == "proved"
        seconds.append(time.process_time() - started)
    times = f"{statistics.median(seconds):8.2f}{max(seconds):8.2f}{sum(seconds):8.1f}"
    print(f"{name:44}{proved:4} of {len(chosen):3}{times}", flush=True)


def with_a_larger_library() -> list[Statement]:
    """Nine more copies of each result: the worst case, as every copy matches whatever the first does."""
    shelf = library()
    shelf += [Lemma(given=s.given, claim=s.claim, proof=s.proof, expect=s.expect) for s in shelf * 9]
    return statements("true_claims")


def main(wanted: str) -> None:
    rows = {
        "the lecture": lambda: [s for s in library() if s.module.endswith(".rademacher")],
        "true_claims": lambda: statements("true_claims"),
        "fresh_exercises": lambda: statements("fresh_exercises"),
        "constants": lambda: [s for s in statements("constants") if s.sequent.unknowns],
        "fresh_constants": lambda: [s for s in statements("fresh_constants") if s.sequent.unknowns],
        "seen_in_print (one is true)": lambda: statements("seen_in_print"),
        "false_claims (none is true)": lambda: statements("false_claims"),
        "traps (none may be proved)": lambda: [s for s in statements("traps") if s.name.startswith("trap_")],
        "true_claims, with ten times the library": with_a_larger_library,
    }
    print(f"{'':44}{'proved':>11}{'median':>8}{'worst':>8}{'total':>8}")
    for name, chosen in rows.items():
        if wanted in name:
            row(name, chosen())


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
