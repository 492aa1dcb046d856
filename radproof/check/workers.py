"""Where tasks run: in this process, in worker processes, or on a Dask cluster."""

from __future__ import annotations

import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.connection import wait
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from radproof.check.catalogue import Catalogue
from radproof.check.processes import Briefing, Forked, Lost, Spawned, Worker, can_fork
from radproof.check.tasks import Outcome, Prove, Task, perform
from radproof.errors import InputError, require

TICK = 0.2
Finished = list[tuple[Task, Outcome]]


class Pool(Protocol):
    def has_room(self) -> bool: ...

    def submit(self, task: Task) -> None: ...

    def finished(self) -> Finished:
        """The tasks that have ended, after waiting for one for at most `TICK` seconds."""

    def close(self) -> None: ...


class Inline:
    """Runs each task here and now, with no time limit."""

    def __init__(self) -> None:
        self._done: Finished = []

    def has_room(self) -> bool:
        return not self._done

    def submit(self, task: Task) -> None:
        self._done.append((task, perform(task)))

    def finished(self) -> Finished:
        done, self._done = self._done, []
        return done

    def close(self) -> None:
        """There is nothing to release."""


@dataclass
class _Post:
    """A worker, the kind of task that it last did, and the one that it is doing."""

    worker: Worker
    searches: bool
    task: Task | None = None


class Processes:
    """Worker processes, started as they are needed.

    `concurrent.futures` fails every task when one worker dies, and can't stop a task that hangs.
    """

    def __init__(self, catalogue: Catalogue, jobs: int, timeout: float, search: bool) -> None:
        self._catalogue, self._jobs, self._timeout, self._search = catalogue, jobs, timeout, search
        self._posts: list[_Post] = []
        self._retried: set[Task] = set()

    def has_room(self) -> bool:
        return sum(post.task is not None for post in self._posts) < self._jobs

    def submit(self, task: Task) -> None:
        searches = not isinstance(task, Prove)
        idle = [post for post in self._posts if post.task is None]
        # A worker that has done this kind of task has its imports, and the premises that it proved.
        post = max(idle, key=lambda p: p.searches == searches) if idle else self._start(searches)
        post.task, post.searches = task, searches
        # A search follows each proof, so a second worker does its imports meanwhile.
        if self._search and not searches and len(self._posts) == 1 < self._jobs:
            self._start(searches=True)
        post.worker.send(self._catalogue.pack(task))

    @cached_property
    def _briefing(self) -> Briefing:
        return Briefing.of(self._catalogue, self._timeout)

    def _start(self, searches: bool) -> _Post:
        worker = Forked(self._catalogue, self._timeout, searches) if can_fork() else Spawned(self._briefing)
        self._posts.append(_Post(worker, searches))
        return self._posts[-1]

    def finished(self) -> Finished:
        busy = [post for post in self._posts if post.task is not None]
        ready = wait([post.worker.replies for post in busy], TICK)
        done: Finished = []
        for post in busy:
            if post.task is None or post.worker.replies not in ready:
                continue
            task, post.task, answer = post.task, None, post.worker.receive()
            if not isinstance(answer, Lost):
                done.append((task, self._catalogue.unpack(answer)))
                continue
            self._posts.remove(post)
            # The task may be innocent of its worker's death, so it gets a second try.
            if answer.overran or task in self._retried:
                done.append((task, answer.outcome))
            else:
                self._retried.add(task)
                self.submit(task)
        return done

    def close(self) -> None:
        for post in self._posts:
            post.worker.stop()


_helpers = threading.local()


def _answer_on_cluster(briefing: Briefing, task: bytes) -> bytes | Lost:
    """Each thread of a Dask worker keeps a process for our tasks, so a timeout never ends the worker."""
    for _ in range(2):
        helper = vars(_helpers).pop("idle", None) or Spawned(briefing)
        helper.brief(briefing)
        helper.send(task)
        answer: bytes | Lost = helper.receive()
        if not isinstance(answer, Lost):
            _helpers.idle = helper
        if not isinstance(answer, Lost) or answer.overran:
            break
    return answer


class Cluster:
    """A Dask cluster. Its scheduler gives a lost worker's tasks to the others."""

    def __init__(self, catalogue: Catalogue, address: str, timeout: float) -> None:
        require("dask", "distributed")
        from distributed import Client

        self._catalogue, self._address = catalogue, address
        briefing = Briefing.of(catalogue, timeout)
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"can't reach a Dask scheduler at {address}: {error}") from None
        self._briefing = self._client.submit(Briefing, *briefing, pure=False)
        threads = sum(self._client.nthreads().values())
        if not threads:
            warnings.warn(f"the cluster at {address} has no worker yet; waiting for one", stacklevel=1)
        self._room = 4 * max(threads, 2)
        self._running: dict[Any, Task] = {}
        self._ended: SimpleQueue[Any] = SimpleQueue()

    def has_room(self) -> bool:
        return len(self._running) < self._room

    def _check_connection(self, future: Any) -> None:
        if self._client.status != "running" or future.cancelled():
            raise InputError(f"the Dask scheduler at {self._address} was lost or restarted")

    def submit(self, task: Task) -> None:
        self._check_connection(self._briefing)
        future = self._client.submit(
            _answer_on_cluster, self._briefing, self._catalogue.pack(task), pure=False
        )
        self._running[future] = task
        future.add_done_callback(self._ended.put)

    def finished(self) -> Finished:
        with suppress(Empty):
            future = self._ended.get(timeout=TICK)
            return [(self._running.pop(future), self._outcome(future))]
        self._check_connection(self._briefing)
        return []

    def _outcome(self, future: Any) -> Any:
        from distributed import KilledWorker

        self._check_connection(future)
        try:
            answer = future.result()
        except KilledWorker:
            return Outcome(None, 0.0, "was lost with each Dask worker that it was given to")
        except Exception as error:
            raise InputError(f"the cluster at {self._address} can't run radproof's tasks: {error}") from None
        return answer.outcome if isinstance(answer, Lost) else self._catalogue.unpack(answer)

    def close(self) -> None:
        self._client.close()
