"""A process that gets only the CPU time that live cameras leave, and dies with its parent."""

import logging
import multiprocessing
import os
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from sentinel.errors import SentinelError
from sentinel.workers.spawning import exit_with_parent, spawn

log = logging.getLogger(__name__)

_NICEST = 19


class Child:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def receive(self, timeout_s: float) -> object | None:
        """The next thing that its task yields, if one comes in time. Raises what it raises."""
        try:
            message = self._connection.recv() if self._connection.poll(timeout_s) else None
        except (EOFError, OSError):
            raise SentinelError(
                "The process that read this file ended unexpectedly. "
                "Check the server's log and its free memory, and try again."
            ) from None
        if isinstance(message, str):
            raise SentinelError(message)
        return message


@contextmanager
def running_child(task: str, *arguments: object, is_awaited: bool = False) -> Iterator[Child]:
    """`task` names a generator function, so that the server never imports the vision libraries.

    One that a person `is_awaited` by still yields to cameras, but goes before other footage.
    """
    connection, far_end = multiprocessing.Pipe()
    with far_end:
        process = spawn(_run, far_end)
    try:
        with suppress(ProcessLookupError, ConnectionError):
            lower_priority(process.pid or 0, idle=not is_awaited)
            connection.send((task, arguments))
        yield Child(connection)
    finally:
        process.kill()
        process.join()
        process.close()
        connection.close()


def lower_priority(pid: int, *, idle: bool) -> None:
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, pid, _NICEST)
    if sys.platform == "linux" and idle:
        # Some sandboxes have no scheduling classes. Being nice is nearly as good.
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


def _run(connection: Connection) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with suppress(EOFError, ConnectionError):
        # The task comes once the priority is lowered, so every thread inherits that.
        task, arguments = connection.recv()
        exit_with_parent()
        try:
            for message in pkgutil.resolve_name(task)(*arguments):
                connection.send(message)
        except SentinelError as error:
            connection.send(str(error))
        except ConnectionError:
            raise
        except Exception:
            log.exception("The work on a recording failed.")
    os._exit(0)
