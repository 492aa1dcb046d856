"""Time `radproof check` and its Python function, small and large: python benchmarks/checking.py [TEXT]

Each row is a fresh process. CPU time includes the workers, and memory is the largest process's peak.
TEXT picks the rows whose names contain it.

The cold starts come first. Each has an empty cache, and is the median of several runs. Its wall time is also
given as a multiple of `python -c "import sympy"`, which runs just before it, so that the machine cancels out.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
RADPROOF = [sys.executable, "-m", "radproof"]
SYMPY = [sys.executable, "-c", "import sympy"]
LECTURE = "theorems/rademacher.py"
COLD_RUNS = 5
PREAMBLE = """
from sympy import Interval, Symbol, log, sqrt
from radproof import *

m, delta = Symbol("m", integer=True, positive=True), Symbol("delta", positive=True)
X = Space("X")
D = Distribution("D", X)
S = Sample("S", D, m)
g = Map("g", X, Interval(0, 1))

def within(deviation, bound):
    return P(deviation <= bound) >= 1 - delta

def width(k):
    return sqrt(log(k / delta) / (2 * m))

def hoeffding(f):
    return within(mean(D, f) - mean(S, f), width(1))
"""
COROLLARY = """
from sympy import FiniteSet
from radproof.theorems.rademacher import corollary_4_3, lemma_3_1

D = Distribution("D", X, FiniteSet(-1, 1))
S, H = Sample("S", D, m), FunctionClass("H", X, FiniteSet(-1, 1))
margin = empirical_rademacher(H, S.inputs) + Unknown("C") * width(2)
from_the_sample = Corollary(
    given=[delta <= 1],
    claim=P(forall(H, lambda h: risk(zero_one, h, D) <= risk(zero_one, h, S) + margin)) >= 1 - delta,
    proof=by(corollary_4_3, lemma_3_1),
)
"""


def many_statements(count: int, edited: int = -1) -> str:
    lines = ['base = Lemma(given=[delta <= 1], claim=hoeffding(g), proof=cited("Hoeffding, 1963"))']
    for k in range(1, count):
        claim = f"within(mean(D, g) - mean(S, g), width({k}) + {k + (k == edited)} / m)"
        lines.append(f"s{k} = Lemma(given=[delta <= 1], claim={claim}, proof=by(base))")
    return "\n".join(lines)


def left_to_auto(count: int) -> str:
    claims = (f"within(mean(D, g) - mean(S, g), width({k}) + {k} / m)" for k in range(1, count + 1))
    return "\n".join(f"s{k} = Lemma(given=[delta <= 1], claim={c}, proof=auto)" for k, c in enumerate(claims))


def long_chain(count: int) -> str:
    lines = ", ".join(f"at_most(mean(S, g) + {k} / m)" for k in range(1, count + 1))
    return f"chain = Lemma(claim=mean(S, g) <= 1 + {count} / m, proof=steps(mean(S, g), {lines}))"


def many_premises(count: int) -> str:
    lines = [
        f'g{k} = Map("g{k}", X, Interval(0, 1))\n'
        f'p{k} = Lemma(given=[delta <= 1], claim=hoeffding(g{k}), proof=cited("Hoeffding, 1963"))'
        for k in range(count)
    ]
    total = " + ".join(f"mean(D, g{k}) - mean(S, g{k})" for k in range(count))
    premises = ", ".join(f"p{k}" for k in range(count))
    claim = f'within({total}, Unknown("C") * width({count}))'
    return "\n".join([*lines, f"union = Lemma(given=[delta <= 1], claim={claim}, proof=by({premises}))"])


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    exit_code: int

    def __str__(self) -> str:
        return f"{self.wall:8.2f}{self.cpu:8.2f}{self.megabytes:7.0f}{self.exit_code:6}"


def measure(command: list[str | Path], cache: Path) -> Cost:
    environment = {**os.environ, "RADPROOF_CACHE_DIR": str(cache), "OMP_NUM_THREADS": "1"}
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Cost(wall, cpu, megabytes, os.waitstatus_to_exitcode(status))


def cold(command: list[str | Path], folder: Path) -> str:
    caches = [Path(tempfile.mkdtemp(dir=folder)) for _ in range(COLD_RUNS)]
    units, costs = zip(*((measure(SYMPY, cache), measure(command, cache)) for cache in caches), strict=True)
    multiple = median(cost.wall / unit.wall for unit, cost in zip(units, costs, strict=True))
    return f"{sorted(costs)[COLD_RUNS // 2]}{multiple:9.1f}"


def main(wanted: str) -> None:
    # As pip does on install, so that no row pays for compiling.
    for package in ("radproof", "theorems"):
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def file(name: str, text: str) -> Path:
            path = folder / name / "bounds.py"
            path.parent.mkdir()
            path.write_text(PREAMBLE + text)
            return path

        table = folder / "table.csv"
        table.write_text("".join((ROOT / "examples/filters.csv").read_text().splitlines(True)[:21]))
        bound = "--labels", "label"
        starts = {
            "cold: import sympy": SYMPY,
            "cold: a corollary on the lecture": [*RADPROOF, "check", file("corollary", COROLLARY)],
            "cold: one statement by auto": [*RADPROOF, "check", file("auto", left_to_auto(1))],
            "cold: the lecture": [*RADPROOF, "check", LECTURE],
            "cold: estimate with a bound, on 20 rows": [*RADPROOF, "estimate", table, *bound],
        }
        fresh = [*RADPROOF, "check", "--no-cache"]
        one = "from radproof import check, find; assert check(find('corollary_4_4'))"
        rows = {
            "--help": [*RADPROOF, "--help"],
            "list": [*RADPROOF, "list"],
            "explain": [*RADPROOF, "explain", "corollary_4_4", "--no-cache"],
            "derive": [*RADPROOF, "derive", "corollary_4_4"],
            "eval": [*RADPROOF, "eval", "corollary_4_5", "m=1000", "delta=5%"],
            "one statement, from Python": [sys.executable, "-c", one],
            "the lecture, proofs only": [*fresh, LECTURE, "--no-search"],
            "verify": [*RADPROOF, "verify"],
            "the library": [*RADPROOF, "check"],
            "the library again, cached": [*RADPROOF, "check"],
            "50 statements": [*fresh, file("50", many_statements(50))],
            "500 statements": [*RADPROOF, "check", file("500", many_statements(500))],
            "500 statements, after one edit": [*RADPROOF, "check", file("edit", many_statements(500, 250))],
            "10 statements by auto": [*fresh, file("10 by auto", left_to_auto(10)), "--no-search", "-j1"],
            "100 statements by auto": [*fresh, file("100 by auto", left_to_auto(100)), "--no-search", "-j1"],
            "a chain of 10 steps": [*fresh, file("10 steps", long_chain(10))],
            "a chain of 100 steps": [*fresh, file("100 steps", long_chain(100))],
            "2 premises": [*fresh, file("2 premises", many_premises(2))],
            "10 premises": [*fresh, file("10 premises", many_premises(10))],
        }
        print(f"{'':44}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'exit':>6}{'× sympy':>9}")
        for name, command in starts.items():
            if wanted in name:
                print(f"{name:44}{cold(command, folder)}", flush=True)
        for name, command in rows.items():
            if wanted in name:
                print(f"{name:44}{measure(command, folder / 'cache')}", flush=True)


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
