"""The public functions, from several threads at once."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from support import ROOT

from radproof import load

# In a new Python, so that no result is remembered, and a crash in z3 fails this test alone.
SCRIPT = """
import sys
from concurrent.futures import ThreadPoolExecutor
from flint import ctx
import radproof as r

def checked(name, **options):
    verdict = r.check(r.find(name, "examples/constants.py"), search=False, **options)
    return verdict.status, verdict.constants, str(verdict)

scalar_claims, slips = "benchmarks/cases/scalar_claims.py", "examples/slips.py"
calls = [
    lambda: checked("from_the_sample"),
    lambda: checked("from_the_sample"),
    lambda: checked("from_the_sample", jobs=1),
    lambda: [v.status for v in r.check_files(scalar_claims, match="easy", search=False)],
    lambda: [v.counterexample.data for v in r.check_files(slips, match="mixed")],
    lambda: r.replay(r.find("mixed_conventions", slips), "examples/mixed_conventions.json").status,
    lambda: r.simulate(r.find("hoeffding"), sizes=[10]).growth,
    lambda: str(r.compare("log(1 + x)", "sqrt(x)")),
    lambda: str(r.solve("log(m)/m <= 1/100", "m")),
    lambda: str(r.simplify("sqrt(2/m) + sqrt(8/m)")),
]
sys.setswitchinterval(1e-5)
before = ctx.prec, sys.stdout
with ThreadPoolExecutor(len(calls)) as pool:
    together = list(pool.map(lambda call: call(), calls))
assert (ctx.prec, sys.stdout) == before
assert together == [call() for call in calls] and together[0][0] == "proved"
"""


def test_threads_get_the_answers_that_one_thread_does():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=ROOT, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr


def test_loading_leaves_the_output_of_other_threads_alone(theorem_file, capsys, monkeypatch):
    path = theorem_file("import sys; print('ours'); sys.others.submit(print, 'theirs').result()")
    with ThreadPoolExecutor(1) as others:
        others.submit(int).result()
        monkeypatch.setattr(sys, "others", others, raising=False)
        load(path, empty_ok=True)
    assert capsys.readouterr() == ("theirs\n", "ours\n")
