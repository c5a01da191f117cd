"""paho's client, without the two parts of it that do not suit a server."""

import socket
import ssl
from contextlib import suppress
from selectors import EVENT_READ, EVENT_WRITE, DefaultSelector

from paho.mqtt.client import Client

_TICK_S = 1.0


class MqttClient(Client):
    def converse(self, host: str, port: int, keepalive_s: int) -> None:
        """Connects, and returns when the connection has ended. Other threads may publish meanwhile.

        paho's own loop uses `select`, which fails once a process has 1,024 files open.
        """
        bell, rope = socket.socketpair()

        def ring(*_: object) -> None:
            with suppress(OSError):
                rope.send(b"!")

        with bell, rope, DefaultSelector() as selector:
            bell.setblocking(False)
            rope.setblocking(False)
            self.on_socket_register_write = ring
            self.connect(host, port, keepalive_s)
            selector.register(bell, EVENT_READ)
            link = self.socket()
            assert isinstance(link, socket.socket)
            selector.register(link, EVENT_READ)
            while self.socket():
                selector.modify(link, EVENT_READ | (EVENT_WRITE if self.want_write() else 0))
                has_unread = isinstance(link, ssl.SSLSocket) and link.pending()
                selector.select(0 if has_unread else _TICK_S)
                with suppress(BlockingIOError):
                    bell.recv(4096)
                # Each closes the socket if it fails, and does nothing without one.
                self.loop_read()
                self.loop_write()
                self.loop_misc()

    def _get_proxy(self) -> None:
        """A proxy would connect on our behalf, past the check on addresses."""
