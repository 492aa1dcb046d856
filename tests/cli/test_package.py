import importlib
import inspect
import shutil
import subprocess
import sys

from support import ROOT

import radproof
from radproof import language


def fresh(code, **how):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **how)


def test_help_imports_nothing_heavy():
    heavy = {"sympy", "numpy", "z3", "flint", "hypothesis", "rich", "numba"}
    code = "from radproof.cli.app import app; app(['--help'], standalone_mode=False)"
    output = fresh(f"{code}; import sys; print(*sys.modules)")
    assert "check" in output.split() and not heavy & set(output.split())


def test_star_imports_give_our_expectation_and_leave_sympys_functions():
    code = (
        "from sympy import *; from radproof import *; print(E.__module__, solve.__module__, check.__name__)"
    )
    assert fresh(code).split() == ["radproof.language.binders", "sympy.solvers.solvers", "check"]


def test_a_function_is_not_hidden_by_the_subpackage_of_its_name():
    for name in ("check", "models", "search"):
        importlib.import_module(f"radproof.{name}")
        assert inspect.isfunction(getattr(radproof, name))


def test_every_public_name_resolves_and_the_language_is_whole():
    assert set(language.__all__) <= set(dir(radproof))
    assert not any(inspect.ismodule(getattr(radproof, name)) for name in dir(radproof))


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
