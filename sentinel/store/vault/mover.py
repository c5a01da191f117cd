"""Keeps trying the transfers to and from the evidence store, on a thread of its own."""

import logging
import threading

from sentinel.store.database import cause_of
from sentinel.store.vault.access import VaultError
from sentinel.store.vault.transfers import Transfers

log = logging.getLogger(__name__)

_EVERY_S = 10.0
_FINISH_S = 2.0


class Mover:
    """Without `transfers`, there is no store and it does nothing."""

    def __init__(self, transfers: Transfers | None) -> None:
        self._problem: str | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(transfers,), name="clip mover", daemon=True
        )
        self._thread.start()

    def problem(self) -> str | None:
        return self._problem

    def close(self) -> None:
        """An upload that is cut short is made again after the next start."""
        self._closed.set()
        self._thread.join(_FINISH_S)

    def _run(self, transfers: Transfers | None) -> None:
        while transfers and not self._closed.is_set():
            try:
                for _ in transfers.catch_up():
                    if self._closed.is_set():
                        return
                self._note(None)
            except VaultError as error:
                self._note(f"{error} New clips wait in the data folder.")
            # The watchdog reports a database or a data folder that fails.
            except Exception as error:
                log.error("Cannot move clips to the evidence store: %s.", cause_of(error))
            self._closed.wait(_EVERY_S)

    def _note(self, problem: str | None) -> None:
        if problem and problem != self._problem:
            log.error("%s", problem)
        elif self._problem and not problem:
            log.info("The evidence store works again.")
        self._problem = problem
