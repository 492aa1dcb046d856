import gc
import sys
import textwrap

import pytest
from click.testing import CliRunner
from support import needs

from radproof import memory
from radproof.cli.app import app

pytest_plugins = ["pytester"]
# The caches of terms grow large over a run, and each full collection visits them all.
gc.set_threshold(100_000, 50, 100)
memory.MOST_NEW_BLOCKS *= 100


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        needs(*mark.args, **mark.kwargs)


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RADPROOF_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def forked_workers(monkeypatch):
    """Only a forked worker sees a test's patches, so fork even if an earlier test left an idle thread."""
    from radproof.check import workers

    monkeypatch.setattr(workers, "can_fork", lambda: sys.platform == "linux")


@pytest.fixture(scope="session")
def cli():
    """Runs the command in this process."""
    return lambda *args: CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)


PREAMBLE = """from sympy import *
from radproof import *
m, x, delta = Symbol("m", integer=True, positive=True), Symbol("x", real=True), Symbol("delta", positive=True)
X = Space("X"); D = Distribution("D", X); S = Sample("S", D, m); g = Map("g", X, Interval(0, 1))
"""


@pytest.fixture
def theorem_file(tmp_path):
    """Writes a theorem file. The text starts at line 5, after some declarations."""

    def write(text, name="bounds.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(PREAMBLE + textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def light_search(monkeypatch):
    """For tests of what is done with a search's result, and not of its power."""
    from radproof.check import tasks

    search = tasks.search
    monkeypatch.setattr(tasks, "search", lambda sequent, **how: search(sequent, **how | {"effort": "light"}))


@pytest.fixture
def light_prover(monkeypatch):
    """For tests of what is done at a gap. The widest rounds of the core take most of a gap's time."""
    from radproof.prover import proving

    monkeypatch.setattr(proving, "PLANS", (*proving.PLANS[:2], proving.PLANS[0]))
