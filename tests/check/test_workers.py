import json
import os
import pickle
import signal
import subprocess
import sys
import time

import pytest

from radproof import InputError, check_all, check_files, load
from radproof.check import Options, Run, processes, select, workers
from radproof.check.catalogue import Catalogue
from radproof.check.processes import Spawned
from radproof.check.tasks import Prove
from radproof.prover.outcome import Attempt
from radproof.reports.json import as_json

pytestmark = pytest.mark.usefixtures("light_search")
forks = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker sees a patch")
MIXED = """
from radproof.theorems.rademacher import lemma_3_1
first = Lemma(claim=mean(D, g) <= 1, proof=by())
myth = Lemma(claim=mean(D, g) <= mean(S, g), proof=cited("Folklore"))
second = Lemma(claim=mean(D, g) <= mean(S, g) + 1 / m, proof=by(myth))
chain = Lemma(claim=mean(D, g) <= 3, proof=steps(mean(D, g), at_most(1, by(first)), at_most(3)))
found = Lemma(claim=2 * mean(S, g) <= Unknown("C"), proof=auto)
slip = Lemma(claim=lambda: 1)
"""
HOEFFDING = "a = Lemma(claim=P(mean(S, g) - mean(D, g) >= delta) <= exp(-2 * m * delta**2), proof=auto)"


def without_time(result):
    return {**result, "seconds": 0, "steps": list(map(without_time, result["steps"]))}


def timeless(verdicts):
    return [without_time(as_json(verdict)) for verdict in verdicts]


def test_workers_give_the_same_verdicts(theorem_file):
    statements = select(load(theorem_file(MIXED)))
    apart = check_all(statements, jobs=3)
    assert timeless(apart) == timeless(check_all(statements))
    assert apart[2].false_premises == (statements[1],)


def test_a_long_chain_of_premises_reaches_a_worker_that_shares_no_memory(theorem_file):
    lines = [f"s{k + 1} = Lemma(claim=x <= x**2 + {k + 2}, proof=by(s{k}))" for k in range(400)]
    last = select(load(theorem_file("\n".join(["s0 = Lemma(claim=x <= x**2 + 1)", *lines]))))[-1]
    catalogue = Catalogue([last])
    copy = pickle.loads(pickle.dumps(catalogue)).statement(catalogue.key(last))
    assert copy is not last and copy.sequent == last.sequent
    assert copy.proof.premises[0].name == "s399" and len(copy.earlier) == 400


@forks
@pytest.mark.parametrize(
    ("fault", "said"),
    [(lambda: time.sleep(60), "stopped after 3 s"), (lambda: os._exit(9), "killed its worker (exit code 9)")],
)
def test_a_statement_that_hangs_or_kills_its_worker_loses_only_its_own_verdict(
    theorem_file, monkeypatch, fault, said
):
    path = theorem_file("\n".join(f"{name} = Lemma(claim=x <= x**2 + 1)" for name in ("a", "bad", "c")))
    monkeypatch.setattr(
        Prove, "run", lambda task: fault() if task.statement.name == "bad" else Attempt("proved")
    )
    verdicts = check_files(path, jobs=1, timeout=3, search=False)
    assert [verdict.status for verdict in verdicts] == ["proved", "error", "proved"]
    assert said in verdicts[1].message and "bounds.py:6" in verdicts[1].message


@forks
def test_a_worker_lost_by_chance_costs_nothing(theorem_file, monkeypatch, tmp_path):
    run, died = Prove.run, tmp_path / "died"

    def once(task):
        if not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return run(task)

    monkeypatch.setattr(Prove, "run", once)
    (verdict,) = check_files(theorem_file("a = Lemma(claim=x <= x**2 + 1)"), jobs=1, search=False)
    assert died.exists() and verdict.status == "proved"


@forks
def test_ctrl_c_keeps_the_finished_verdicts(theorem_file):
    path = theorem_file("""
        import os, signal, time
        from radproof.check.tasks import Prove
        run = Prove.run
        def interrupting(task):
            if task.statement.name == "last":
                os.kill(os.getppid(), signal.SIGINT)
            return run(task) if task.statement.name == "done" else time.sleep(60)
        Prove.run = interrupting
        slow, done, last = (Lemma(claim=x <= x**2 + k) for k in (1, 2, 3))
        """)
    command = [sys.executable, "-m", "radproof", "check", path, "--json", "--no-search", "--jobs", "2"]
    result = subprocess.run(
        command,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        timeout=50,
    )
    report = json.loads(result.stdout)
    assert result.returncode == 130 and report["interrupted"]
    assert [(r["name"], r["status"]) for r in report["results"]] == [("done", "proved")]


def test_spawned_workers_need_no_main_guard(theorem_file):
    path = theorem_file(f"""
from radproof import check_all
from radproof.check import workers
workers.can_fork = lambda: False
{MIXED.partition("slip")[0]}
size = notation("s(#1)")(lambda sample: mean(sample, lambda z: g(z) ** 2))
own = Lemma(claim=size(S) <= 1, proof=by())
print(*(verdict.status for verdict in check_all([first, second, chain, found, own], jobs=1, search=False)))
""")
    assert subprocess.check_output([sys.executable, path], text=True, timeout=100).split() == ["proved"] * 5


def test_a_spawned_worker_with_another_engine_is_refused(theorem_file, monkeypatch):
    monkeypatch.setattr(workers, "can_fork", lambda: False)
    monkeypatch.setattr(processes, "engine_digest", lambda: "another")
    with pytest.raises(InputError, match="another version of radproof"):
        check_files(theorem_file(MIXED), jobs=1)


def test_a_timeout_alone_is_heeded(theorem_file):
    (verdict,) = check_files(theorem_file(HOEFFDING), timeout=1e-4, search=False)
    assert verdict.status == "error" and "was stopped" in verdict.message


def dask_cluster(**shape):
    from distributed import LocalCluster

    loopback = {"dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        host="127.0.0.1", protocol="tcp://", dashboard_address=None, scheduler_kwargs=loopback, **shape
    )


@pytest.fixture(scope="module")
def cluster():
    """Its one worker is in this process, so a timeout that ended the worker would end the tests."""
    with dask_cluster(n_workers=1, threads_per_worker=2, processes=False) as made:
        yield made


def command(*args):
    words = [sys.executable, "-m", "radproof", "check", "--json", "--no-cache", *args]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, timeout=200).stdout)["results"]


@pytest.mark.needs("distributed")
def test_the_command_gives_the_same_verdicts_on_a_cluster(theorem_file, cluster):
    path = theorem_file(MIXED)
    there, here = command(path, "--scheduler", cluster.scheduler_address), command(path, "--jobs", "1")
    assert list(map(without_time, there)) == list(map(without_time, here))
    assert [result["status"] for result in there[:2]] == ["proved", "refuted"]


@pytest.mark.needs("distributed")
def test_a_timeout_on_a_cluster_costs_one_try_and_no_dask_worker(theorem_file, cluster, monkeypatch):
    sent, send, before = [], Spawned.send, set(cluster.scheduler.workers)
    monkeypatch.setattr(Spawned, "send", lambda worker, task: (sent.append(task), send(worker, task)))
    options = "--no-search", "--timeout", "0.0001", "--scheduler", cluster.scheduler_address
    (result,) = command(theorem_file(HOEFFDING), *options)
    assert result["status"] == "error" and "was stopped after 0.0001 s" in result["message"]
    assert len(sent) == 1 and set(cluster.scheduler.workers) == before


@pytest.mark.needs("distributed")
def test_a_lost_dask_worker_costs_nothing_and_a_lost_scheduler_is_an_error(theorem_file):
    statements = select(
        load(theorem_file("\n".join(f"s{k} = Lemma(claim=x <= x**2 + {k + 1})" for k in range(30))))
    )
    with dask_cluster(n_workers=1, threads_per_worker=1) as cluster:
        options = Options(search=False, scheduler=cluster.scheduler_address)
        verdicts = Run(statements, options).verdicts()
        first = next(verdicts)
        os.kill(cluster.workers[0].pid, signal.SIGTERM)
        assert [verdict.status for verdict in (first, *verdicts)] == ["proved"] * 30
        verdicts = Run(statements, options).verdicts()
        next(verdicts)
    with pytest.raises(InputError, match="was lost"):
        list(verdicts)


@pytest.mark.needs("distributed")
def test_a_malformed_scheduler_address_is_a_usage_error(theorem_file):
    with pytest.raises(InputError, match="can't reach a Dask scheduler"):
        check_files(theorem_file(MIXED), scheduler="nonsense://127.0.0.1")
