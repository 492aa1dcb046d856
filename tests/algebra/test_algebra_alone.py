"""A stored derivation is checked by `algebra/` alone."""

import subprocess
import sys


def test_the_ledger_loads_neither_the_planner_nor_sympy():
    code = """
import sys
import radproof.algebra.ledger
print([name for name in ("radproof.scalar", "sympy", "numpy", "z3") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
