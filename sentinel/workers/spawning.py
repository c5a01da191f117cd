"""Starts child processes that leave Ctrl-C to their parent, which decides the order of things."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess


def spawn(target: Callable[..., None], *arguments: object) -> BaseProcess:
    """The arguments travel by pipe, so no password shows in the process list."""
    # Each reconnection is a new thread, and glibc would strand freed frames in each one's arena.
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(target, *arguments))
    # The child inherits this, which covers the time it spends importing before `_run`.
    _hold_interrupts()
    try:
        process.start()
    finally:
        _release_interrupts()
    return process


def exit_with_parent() -> None:
    """From now on, this child ends as soon as its parent does."""
    threading.Thread(target=_outwait_parent, name="parent", daemon=True).start()


def _outwait_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _run(target: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)
    _release_interrupts()
    target(*arguments)


def _hold_interrupts() -> None:
    if sys.platform != "win32":
        # The first spawn would start this helper, and that releases the signal again.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _release_interrupts() -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
