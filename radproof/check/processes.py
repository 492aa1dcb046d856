"""One worker process. It ends itself when a task overruns, and takes nothing else with it."""

from __future__ import annotations

import faulthandler
import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import IO, Any, NamedTuple

from radproof.check.cache import engine_digest
from radproof.check.catalogue import Catalogue
from radproof.check.tasks import Outcome, perform
from radproof.errors import InputError
from radproof.threads import turn

# How long a worker that has hung up may take to exit, in seconds.
_EXIT_SECONDS = 2
# Replies go where standard output went, and anything that is printed goes to standard error.
_START = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
from radproof.check.processes import serve
serve(sys.stdin.buffer, replies)
"""


class Worker(ABC):
    """Takes a packed task, and gives a packed outcome. `replies` is ready once `receive` would not block."""

    replies: Connection
    timeout: float

    def send(self, task: bytes) -> None:
        self._started = time.monotonic()
        # If the worker has died, `receive` finds out.
        with suppress(OSError):
            self._send(task)

    def receive(self) -> bytes | Outcome:
        """An `Outcome` is a failure, and the worker is then dead."""
        try:
            answer = self.replies.recv_bytes()
        except (EOFError, OSError):
            seconds, code = time.monotonic() - self._started, self.stop(_EXIT_SECONDS)
            if seconds >= self.timeout:
                return Outcome(None, seconds, f"was stopped after {self.timeout:g} s (--timeout allows more)")
            # Linux frees memory with SIGKILL.
            cause = ", perhaps for lack of memory" if code == -9 else f" (exit code {code})"
            return Outcome(None, seconds, f"killed its worker{cause}")
        if not answer:
            self.stop()
            raise InputError("a worker has another version of radproof, of Python or of a dependency")
        return answer

    @abstractmethod
    def _send(self, task: bytes) -> None: ...

    @abstractmethod
    def stop(self, patience: float = 0) -> int | None:
        """End the process, unless it ends itself in so many seconds, and give its exit code."""


def _answer(catalogue: Catalogue, task: bytes, timeout: float) -> bytes:
    """The watchdog is a C thread, so it ends the process even inside z3 or NumPy."""
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(timeout, exit=True, file=nowhere)
        try:
            return catalogue.pack(perform(catalogue.unpack(task)))
        finally:
            faulthandler.cancel_dump_traceback_later()


def can_fork() -> bool:
    """Only Linux forks safely, and only with one thread. No daemon of `multiprocessing` may have children."""
    alone = threading.active_count() == 1
    return sys.platform == "linux" and alone and not multiprocessing.current_process().daemon


class Forked(Worker):
    """A copy of this process, which is spared the imports and the loading."""

    def __init__(self, catalogue: Catalogue, timeout: float) -> None:
        context: Any = multiprocessing.get_context("fork")
        self.timeout = timeout
        self.replies, theirs = context.Pipe()
        self._process = context.Process(target=self._serve, args=(theirs, catalogue), daemon=True)
        self._process.start()
        theirs.close()

    def _serve(self, connection: Connection, catalogue: Catalogue) -> None:
        gc.freeze()  # A collection would copy each page of the parent's that it visits.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.stdout = sys.stderr = sys.__stderr__
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        parent = multiprocessing.parent_process()
        with suppress(EOFError, OSError):
            while parent and connection in wait([connection, parent.sentinel]):
                connection.send_bytes(_answer(catalogue, connection.recv_bytes(), self.timeout))

    def _send(self, task: bytes) -> None:
        self.replies.send_bytes(task)

    def stop(self, patience: float = 0) -> int | None:
        self._process.join(patience)
        self._process.kill()
        self._process.join()
        self.replies.close()
        code: int | None = self._process.exitcode
        return code


class Setup(NamedTuple):
    """What a worker that shares no memory with us must be told, before any task."""

    engine: str
    catalogue: bytes
    timeout: float

    @classmethod
    def of(cls, catalogue: Catalogue, timeout: float) -> Setup:
        return cls(engine_digest(), pickle.dumps(catalogue), timeout)


class Spawned(Worker):
    """A new Python. One that `multiprocessing` spawned would first run the user's script again."""

    def __init__(self, setup: Setup) -> None:
        with turn:  # While a file loads, its folder is on `sys.path`.
            self._process: Any = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={"OMP_NUM_THREADS": "1", **os.environ},
            )
        self.replies, sink = multiprocessing.Pipe(duplex=False)
        threading.Thread(target=_relay, args=(self._process.stdout, sink), daemon=True).start()
        self._told: Setup | None = None
        self.set_up(setup)

    def set_up(self, setup: Setup) -> None:
        self._setup, self.timeout = setup, setup.timeout

    def _send(self, task: bytes) -> None:
        news, self._told = None if self._setup == self._told else self._setup, self._setup
        pickle.dump((news, task), self._process.stdin)
        self._process.stdin.flush()

    def stop(self, patience: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self.replies.close()
        return int(self._process.wait())


def _relay(source: IO[bytes], sink: Connection) -> None:
    """Windows can wait on a connection, but not on a child's standard output."""
    with source, sink, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            sink.send_bytes(pickle.load(source))


def serve(tasks: IO[bytes], replies: IO[bytes]) -> None:
    """The life of a spawned worker. An empty reply says that its engine is not the one that was asked for."""
    with suppress(EOFError, BrokenPipeError):
        while True:
            setup, task = pickle.load(tasks)
            if setup is not None:
                catalogue = pickle.loads(setup.catalogue) if setup.engine == engine_digest() else None
                timeout = setup.timeout
            pickle.dump(b"" if catalogue is None else _answer(catalogue, task, timeout), replies)
            replies.flush()
