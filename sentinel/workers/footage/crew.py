"""Child processes that take tasks from one queue, crash one task at a time and leave no orphan.

They are reached by pipes alone. A process pool's semaphores would outlast a job that is killed.
"""

import logging
import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import cast

from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.logs import follow_log_format, log_to_standard_error
from sentinel.store.footage.notes import Method
from sentinel.workers.child import ChildEndedError
from sentinel.workers.footage import logbook, tasks
from sentinel.workers.footage.pieces import Piece
from sentinel.workers.spawning import spawn

log = logging.getLogger(__name__)


class LocalCrew:
    """Each of its threads has one process, and starts another if that one dies."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size, "crew")
        self._members: dict[int, _Member] = {}
        self._far_end, self._lifeline = multiprocessing.Pipe(duplex=False)

    def prepare(self, config: Config) -> Method:
        *others, last = [self.submit(tasks.prepare, config) for _ in range(self.size)]
        for method in others:
            with suppress(ChildEndedError):
                return method.result()
        return last.result()

    def fill(self, path: Path, piece: Piece, config: Config) -> Future[None]:
        return self.submit(logbook.fill, path, piece, config)

    def submit[Result](self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Its result raises the task's SentinelError, or ChildEndedError after any other end."""
        return self._threads.submit(self._run, task, *arguments)

    def close(self) -> None:
        """Ends the tasks that are running, too."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._lifeline.close()
        self._threads.shutdown()
        for member in self._members.values():
            member.close()
        self._far_end.close()

    def _run[Result](self, task: Callable[..., Result], *arguments: object) -> Result:
        thread = threading.get_ident()
        if thread not in self._members:
            self._members[thread] = _Member(self._far_end)
        try:
            answer = self._members[thread].ask(task, arguments)
        except EOFError, OSError:
            self._members.pop(thread).close()
            raise ChildEndedError("Its process ended unexpectedly.") from None
        if isinstance(answer, SentinelError):
            raise answer
        return cast(Result, answer)


class _Member:
    def __init__(self, lifeline: Connection) -> None:
        self._connection, far_end = multiprocessing.Pipe()
        with far_end:
            self._process = spawn(_serve, far_end, lifeline)

    def ask(self, task: Callable[..., object], arguments: tuple[object, ...]) -> object:
        self._connection.send((task, arguments))
        return self._connection.recv()

    def close(self) -> None:
        self._connection.close()
        self._process.join()


def _serve(connection: Connection, lifeline: Connection) -> None:
    log_to_standard_error()
    follow_log_format()
    threading.Thread(target=_end_with, args=(lifeline,), name="lifeline", daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            task, arguments = connection.recv()
            connection.send(_answer(task, arguments))
    os._exit(0)


def _answer(task: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return task(*arguments)
    except SentinelError as error:
        # A subclass may not survive pickling.
        return SentinelError(str(error))
    except Exception:
        log.exception("The analysis of footage failed.")
        os._exit(1)


def _end_with(lifeline: Connection) -> None:
    """Nothing is ever sent on it. It closes when the parent says so, or dies."""
    try:
        lifeline.poll(None)
    finally:
        os._exit(0)
