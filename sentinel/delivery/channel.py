"""What a courier needs of each kind of subscriber."""

from typing import Protocol

from sentinel.store.lane import Letter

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
