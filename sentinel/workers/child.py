"""Runs one task in a process that can be killed, and that dies with its parent.

Tasks are given by name, so that the server never imports the vision libraries.
"""

import logging
import multiprocessing
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from sentinel.errors import SentinelError
from sentinel.logs import follow_log_format
from sentinel.workers.spawning import exit_with_parent, spawn

log = logging.getLogger(__name__)


class ChildEndedError(SentinelError):
    """It crashed or was killed."""


class Child:
    def __init__(self, connection: Connection, if_ended: str) -> None:
        self._connection = connection
        self._if_ended = if_ended

    def receive(self, timeout_s: float) -> object | None:
        """The next thing that its task yields, if one comes in time. Raises what it raises."""
        try:
            message = self._connection.recv() if self._connection.poll(timeout_s) else None
        except EOFError, OSError:
            raise ChildEndedError(self._if_ended) from None
        if isinstance(message, SentinelError):
            raise message
        return message


@contextmanager
def running_task(
    task: str, *arguments: object, if_ended: str, prepare: Callable[[int], None] = lambda _: None
) -> Iterator[Child]:
    """`task` names a generator function, as "module:name". `if_ended` is what to say of a crash.

    `prepare` is given the process id before the task begins, so every thread inherits what it sets.
    """
    connection, far_end = multiprocessing.Pipe()
    with connection:
        with far_end:
            process = spawn(_run, far_end)
        try:
            with suppress(ProcessLookupError, ConnectionError):
                prepare(process.pid or 0)
                connection.send((task, arguments))
            yield Child(connection, if_ended)
        finally:
            process.kill()
            process.join()
            process.close()


def make_nice(pid: int, niceness: int) -> None:
    if sys.platform != "win32":
        # The server may run at a lower priority still.
        with suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, pid, niceness)


def _run(connection: Connection) -> None:
    follow_log_format()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with suppress(EOFError, ConnectionError):
        task, arguments = connection.recv()
        exit_with_parent()
        try:
            for message in pkgutil.resolve_name(task)(*arguments):
                connection.send(message)
        except SentinelError as error:
            # A subclass may not survive pickling.
            connection.send(SentinelError(str(error)))
        except ConnectionError:
            raise
        except Exception:
            log.exception("The task %s failed.", task)
    os._exit(0)
