import importlib
import inspect
import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

import radproof
from radproof import language


def fresh(code, **how):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **how)


def test_help_imports_nothing_heavy():
    heavy = {"sympy", "numpy", "z3", "flint", "hypothesis", "rich", "numba", "jinja2", "math_core", "typer"}
    code = "from radproof.cli.app import app; app(['--help'], standalone_mode=False)"
    output = fresh(f"{code}; import sys; print(*sys.modules)")
    assert "check" in output.split() and not heavy & set(output.split())


def test_star_imports_give_our_expectation_and_leave_sympys_functions():
    code = (
        "from sympy import *; from radproof import *; print(E.__module__, solve.__module__, check.__name__)"
    )
    assert fresh(code).split() == ["radproof.language.expectations", "sympy.solvers.solvers", "check"]


def test_a_function_is_not_hidden_by_the_subpackage_of_its_name():
    for name in ("check", "models", "search"):
        importlib.import_module(f"radproof.{name}")
        assert inspect.isfunction(getattr(radproof, name))


def test_every_public_name_resolves_and_the_language_is_whole():
    assert set(language.__all__) <= set(dir(radproof))
    assert not any(inspect.ismodule(getattr(radproof, name)) for name in dir(radproof))


@pytest.mark.needs("grimp")
def test_no_module_imports_a_package_that_imports_it():
    """import-linter looks for circles among siblings only."""
    import grimp

    graph = grimp.build_graph("radproof", cache_dir=None)
    for package in filter(graph.find_children, graph.modules):
        assert not any(
            graph.chain_exists(package, module) and graph.chain_exists(module, package)
            for module in graph.find_descendants(package)
        ), package


def test_a_verdict_prints_and_renders_with_no_import_of_reports():
    code = (
        "from sympy import Symbol; from radproof import Lemma, check; x = Symbol('x', real=True);"
        "verdict = check(Lemma(claim=x <= 1)); print(verdict);"
        "shown = verdict, verdict.statement, verdict.counterexample;"
        "print(*('<math' in value._repr_mimebundle_()['text/html'] for value in shown))"
    )
    output = fresh(code, env=os.environ | {"PYTHONUTF8": "1"}, encoding="utf-8")
    assert output.startswith("refuted") and output.split()[-3:] == ["True"] * 3


def test_a_checkout_without_symlinks_has_the_library_and_its_data(tmp_path):
    for folder in ("radproof", "theorems"):
        assert not any(path.is_symlink() for path in (ROOT / folder).rglob("*"))
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "theorems/data.bin").write_text("shipped")
    code = (
        "from importlib.resources import files; from radproof.theorems.rademacher import massart;"
        "print(massart.module, files('radproof.theorems').joinpath('data.bin').read_text())"
    )
    assert fresh(code, cwd=tmp_path).split() == ["radproof.theorems.rademacher", "shipped"]
