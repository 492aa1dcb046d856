"""The index stands in for a library file until something needs the file itself."""

import subprocess
import sys

START = """
import sys
from radproof import Theorem, check
from radproof.theorems.rademacher import corollary_4_4, theorem_2_1

def has_run():
    return "S" in vars(sys.modules["radproof.theorems.rademacher"])
"""


def printed(code):
    command = [sys.executable, "-c", START + code]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.split()


def test_importing_a_statement_does_not_run_its_file():
    assert printed("print(corollary_4_4.called, has_run())") == ["Corollary", "4.4", "False"]


def test_running_the_file_fills_in_the_same_statements_with_the_same_terms():
    code = """
from radproof.certificates import library
from radproof.language.statements import DEFINED
from radproof.prover import shelf

def fields(s):
    return s.kind, s.name, s.label, s.title, s.expect, s.sequent.unfolded, s.triggers, s.module

before = {s: fields(s) for s in shelf.statements() if "_run_file" in vars(s)}
ran = [s for module in library.topics() for s in getattr(sys.modules[module], DEFINED)]
print(len(before) > 500, has_run(), set(before) <= set(ran), any("_run_file" in vars(s) for s in ran))
print(*(s.name for s in before if fields(s) != before[s]))
print(all(used.serial < s.serial for s in ran for used in getattr(s.proof, "premises", ())))
"""
    assert printed(code) == ["True", "True", "True", "False", "True"]


def test_any_other_name_runs_the_file():
    assert printed("from radproof.theorems.rademacher import S; print(has_run())") == ["True"]
    assert printed("print(len(corollary_4_4.given) > 0, has_run())") == ["True", "True"]


def test_finding_and_listing_results_runs_no_file():
    code = """
from radproof import find, load
from radproof.reports.layout import as_text
from radproof.reports.listing import listing, matching

text = as_text(listing(matching(load(), "corollary"), full=True))
print(find("Corollary 4.4") is corollary_4_4, "corollary_4_4" in text, has_run())
print(any("_run_file" not in vars(s) for file in load() for s in file.statements))
before = as_text(listing(load(), full=False))
assert all(s.place for file in load() for s in file.statements)
print(has_run(), before == as_text(listing(load(), full=False)))
"""
    assert printed(code) == ["True", "True", "False", "False", "True", "True"]
