"""Stops a database that hangs from hanging its caller too."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from sqlalchemy.exc import OperationalError


class Deadline:
    """Work that is late carries on in the background. Until it ends, later calls fail at once."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self._late: Future[Any] | None = None

    def run[Result](self, work: Callable[[], Result]) -> Result:
        """Raises what `work` raises, or OperationalError if it is late."""
        if (late := self._late) is None or late.done():
            outcome: Future[Result] = Future()
            # An executor's threads would hold up the process's exit.
            threading.Thread(target=_do, args=(work, outcome), name="query", daemon=True).start()
            if wait([outcome], self._limit_s).done:
                return outcome.result()
            self._late = outcome
        raise OperationalError(None, None, TimeoutError("it is locked or not answering"))


def _do[Result](work: Callable[[], Result], outcome: Future[Result]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)
