"""Child processes that take tasks from one queue, crash one task at a time and leave no orphan."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import TypeVar

from sentinel.logs import follow_log_format
from sentinel.workers.spawning import hold_interrupts

Result = TypeVar("Result")


class Crew:
    """Each thread has a pool of one, since a crash fails every task of the pool that it is in."""

    def __init__(self, size: int) -> None:
        self.size = size
        # The children inherit the hold, and so leave Ctrl-C to their parent from their first line.
        self._threads = ThreadPoolExecutor(size, "crew", initializer=hold_interrupts)
        self._pools: dict[int, ProcessPoolExecutor] = {}
        self._far_end, self._lifeline = multiprocessing.Pipe(duplex=False)

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Its result raises BrokenProcessPool if its process dies."""
        return self._threads.submit(self._run, task, *arguments)

    def close(self) -> None:
        """Ends the tasks that are running, too."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._lifeline.close()
        self._threads.shutdown()
        for pool in self._pools.values():
            pool.shutdown()
        self._far_end.close()

    def _run(self, task: Callable[..., Result], *arguments: object) -> Result:
        thread = threading.get_ident()
        if thread not in self._pools:
            context = multiprocessing.get_context("spawn")
            self._pools[thread] = ProcessPoolExecutor(1, context, _join_crew, (self._far_end,))
        try:
            return self._pools[thread].submit(task, *arguments).result()
        except BrokenProcessPool:
            self._pools.pop(thread).shutdown()
            raise


def _join_crew(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_log_format()
    threading.Thread(target=_end_with, args=(lifeline,), name="lifeline", daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """Nothing is ever sent on it. It closes when the parent says so, or dies."""
    try:
        lifeline.poll(None)
    finally:
        os._exit(0)
