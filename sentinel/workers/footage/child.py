"""A process that gets only the CPU time that live cameras leave."""

import os
import sys
from contextlib import AbstractContextManager, suppress
from functools import partial

from sentinel.workers.child import Child, make_nice, running_task

_NICEST = 19
_ENDED = (
    "The process that read this file ended unexpectedly. "
    "Check the server's log and its free memory, and try again."
)


def running_child(
    task: str, *arguments: object, is_awaited: bool = False
) -> AbstractContextManager[Child]:
    """One that a person `is_awaited` by still yields to cameras, but goes before other footage."""
    prepare = partial(lower_priority, idle=not is_awaited)
    return running_task(task, *arguments, if_ended=_ENDED, prepare=prepare)


def lower_priority(pid: int, *, idle: bool) -> None:
    make_nice(pid, _NICEST)
    if sys.platform == "linux" and idle:
        # Some sandboxes have no scheduling classes. Being nice is nearly as good.
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
