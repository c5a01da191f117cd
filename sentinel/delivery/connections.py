"""Keeps deliveries off link-local addresses, and ends those that take too long.

Both hang on the interpreter's "socket.connect" audit event. It comes after name resolution and
before the first packet, whichever library connects, so no answer from DNS can get round it.
"""

import os
import socket
import ssl
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

from sentinel.config.delivery import is_link_local
from sentinel.delivery.channel import DeliveryError

LINK_LOCAL = "its address is link-local, which is refused"
# OpenSSL's codes for a breach of RFC 5280. Their messages quote nothing.
_MALFORMED = range(78, 95)


class LinkLocalError(OSError):
    """An OSError, so that a name's other addresses are still tried."""


class Attempt:
    def __init__(self) -> None:
        self.sockets: list[socket.socket] = []
        self.is_cut = False
        self.hindrance: str | None = None
        """What was done to it here, which the library that connects may not pass on."""

    def cut(self, reason: str) -> None:
        self.is_cut, self.hindrance = True, reason
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


_guarded = ContextVar("guarded", default=False)
_attempt: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


def guard_this_thread() -> None:
    _listen()
    _guarded.set(True)


@contextmanager
def guarded_attempt(timeout_s: float) -> Iterator[None]:
    """Libraries time each read, which a subscriber that trickles its answer would never trip."""
    _listen()
    attempt = Attempt()
    timer = threading.Timer(timeout_s, attempt.cut, [f"no answer within {timeout_s:g} s"])
    timer.daemon = True
    timer.start()
    was_guarded, earlier = _guarded.set(True), _attempt.set(attempt)
    try:
        yield
    except DeliveryError as error:
        if attempt.hindrance:
            raise DeliveryError(attempt.hindrance) from error
        raise
    finally:
        _attempt.reset(earlier)
        _guarded.reset(was_guarded)
        timer.cancel()
        timer.join()
        for each in attempt.sockets:
            each.close()


def explain(error: BaseException | None) -> str:
    """In our own words, since a library's may quote the address or the answer."""
    while error is not None:
        match error:
            case LinkLocalError():
                return LINK_LOCAL
            case socket.gaierror():
                return "its name cannot be found"
            case ssl.SSLCertVerificationError() if error.verify_code in _MALFORMED:
                return f"its certificate or its authority's is malformed: {error.verify_message}"
            case ssl.SSLCertVerificationError():
                return "its certificate is not trusted, has expired or is for another name"
            case ssl.SSLError():
                return "no encrypted connection could be agreed"
            case TimeoutError():
                return "no answer in time"
            case OSError(errno=int(number)):
                return os.strerror(number).lower()
        error = error.__cause__ or error.__context__
    return "it hung up, or its answer made no sense"


@cache
def _listen() -> None:
    sys.addaudithook(_before_connecting)


def _before_connecting(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "socket.connect" or not _guarded.get():
        return
    connecting, address = arguments
    if connecting.family not in (socket.AF_INET, socket.AF_INET6):
        return
    attempt = _attempt.get()
    if attempt and attempt.is_cut:
        raise TimeoutError
    # A library may leave the resolving to `connect` itself.
    found = socket.getaddrinfo(address[0], None)
    if any(is_link_local(str(place[0])) for *_, place in found):
        if attempt and not attempt.sockets:
            attempt.hindrance = LINK_LOCAL
        raise LinkLocalError(LINK_LOCAL)
    if attempt:
        attempt.hindrance = None
        # A copy, since TLS takes the original's descriptor away.
        attempt.sockets.append(
            socket.fromfd(connecting.fileno(), connecting.family, connecting.type)
        )
