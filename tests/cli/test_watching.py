import os
import signal
import subprocess
import sys
import threading
from itertools import takewhile

import pytest

MAIN = """
import pathlib, sys
here = pathlib.Path(__file__).parent
sys.path.append(str(here.parent / "shared"))
from outside import a
from parts.inside import b
c = int((here / "c.txt").read_text())
(here / "log.txt").write_text((here / "log.txt").read_text() + "ran ")
mine = Lemma(claim=x <= x**2 + a * b * c)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C to a process group")
def test_a_change_to_any_file_that_was_read_gives_the_fresh_verdict(theorem_file, tmp_path):
    path = theorem_file("mine = Lemma(claim=", "paper/bounds.py")
    (tmp_path / "shared").mkdir()
    (tmp_path / "paper/parts").mkdir()
    for name, text in {"shared/outside.py": "a = 1", "paper/c.txt": "1", "paper/log.txt": ""}.items():
        (tmp_path / name).write_text(text)
    process = subprocess.Popen(
        [sys.executable, "-m", "radproof", "check", "--watch", "--no-search", "--jobs", "1", path],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    watchdog = threading.Timer(200, process.kill)

    def report():
        return "".join(takewhile(lambda line: not line.startswith("Watching"), process.stdout))

    def after(name, text):
        (tmp_path / "draft").write_text(text)
        (tmp_path / "draft").replace(tmp_path / name)
        return report()

    with process:
        watchdog.start()
        try:
            assert "SyntaxError" in report()
            assert "parts.inside" in after("paper/bounds.py", theorem_file(MAIN).read_text())
            assert "proved   mine" in after("paper/parts/inside.py", "b = 1")
            assert "open     mine" in after("shared/outside.py", "a =-1")
            assert "proved   mine" in after("paper/parts/inside.py", "b =-1")
            assert "open     mine" in after("paper/c.txt", "0")
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait() == 130 and (tmp_path / "paper/log.txt").read_text() == "ran " * 4
        finally:
            watchdog.cancel()
            process.kill()
