"""What a courier needs of each kind of subscriber."""

import logging
from collections.abc import Callable
from typing import Protocol, runtime_checkable

from sentinel.store.commands.records import Errand
from sentinel.store.lane import Lane, Letter

log = logging.getLogger(__name__)

TIMEOUT_S = 15.0


class DeliveryError(Exception):
    """Why a subscriber did not take a message. It is shown, so it holds no secret or address."""

    def __init__(self, reason: str, retry_after_s: float = 0.0) -> None:
        super().__init__(reason)
        self.retry_after_s = retry_after_s


class GoneError(DeliveryError):
    """The subscriber wants no more messages."""


class Channel(Protocol):
    def send(self, letter: Letter) -> None:
        """Raises DeliveryError unless the subscriber has taken the message."""

    def close(self) -> None: ...


@runtime_checkable
class CommandChannel(Protocol):
    def send_command(self, errand: Errand, within_s: float) -> None:
        """As `send`, but from any thread, and nothing of it is left to be sent after `within_s`."""


def try_sending(lane: Lane, send: Callable[[], None]) -> DeliveryError | None:
    try:
        send()
    except GoneError as error:
        lane.set_disabled(True)
        log.error('"%s" is disabled until an admin enables it: %s.', lane.subscriber.id, error)
        return error
    except DeliveryError as error:
        return error
    # The thread must outlive any library's surprise, whose text may quote an address.
    except Exception as error:
        return DeliveryError(f"sending failed with {type(error).__name__}")
    return None
