"""One client's connection, handled so that it cannot hold up the others."""

import socket
import ssl
from contextlib import suppress

from cheroot.server import HTTPConnection, HTTPRequest

_MOST_DISCARDED_BYTES = 64 * 1024
_USE_HTTPS = (
    b"HTTP/1.1 400 Bad Request\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"Sentinel speaks HTTPS here. Start the address with https://\n"
)


class _Request(HTTPRequest):
    def send_headers(self) -> None:
        # To reuse a connection Cheroot reads what is left of the body into memory, which for a
        # refused upload is gigabytes. What is left of a chunked one it takes for the next request.
        unread_bytes = getattr(getattr(self, "rfile", None), "remaining", 0)
        if unread_bytes > _MOST_DISCARDED_BYTES or self.chunked_read:
            self.close_connection = True
        super().send_headers()


class Connection(HTTPConnection):
    RequestHandlerClass = _Request
    _shaken = False

    def communicate(self) -> bool:
        """On True, Cheroot waits without a thread until the client sends more, or times out."""
        try:
            if isinstance(self.socket, ssl.SSLSocket) and not self._shaken:
                return self._advance_handshake(self.socket)
            return bool(super().communicate())  # type: ignore[no-untyped-call]
        except OSError:
            return False

    def close(self) -> None:
        # Cheroot leaves the writer open, and when collected it would try a failed write again.
        self.wfile.raw.close()
        super().close()

    def _advance_handshake(self, tls: ssl.SSLSocket) -> bool:
        tls.setblocking(False)
        try:
            tls.do_handshake()
        except ssl.SSLWantReadError:
            return True
        except ssl.SSLError as error:
            if error.reason == "HTTP_REQUEST":
                _answer_unencrypted(tls)
            return False
        tls.settimeout(self.server.timeout)
        self._shaken = True
        return True


def _answer_unencrypted(tls: ssl.SSLSocket) -> None:
    # Closing with the request unread would reset the connection, and lose the answer.
    with suppress(BlockingIOError):
        socket.socket.recv(tls, _MOST_DISCARDED_BYTES)
    socket.socket.send(tls, _USE_HTTPS)
