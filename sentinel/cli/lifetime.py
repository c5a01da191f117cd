"""How the commands that run until told to stop come to an end."""

import logging
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

log = logging.getLogger(__name__)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM end the block quietly. A second one does not cut its clean-up short."""
    signals = signal.SIGINT, signal.SIGTERM

    def stop(*_: object) -> NoReturn:
        for number in signals:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in signals:
        signal.signal(number, stop)
    with suppress(KeyboardInterrupt):
        yield
    log.info("Stopped.")


def wait_forever() -> NoReturn:
    # In short sleeps, since a signal that lands on another thread does not wake this one.
    while True:
        time.sleep(0.2)
