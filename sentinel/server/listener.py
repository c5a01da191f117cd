"""Serves the dashboard over HTTP or HTTPS, on threads of its own."""

import logging
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cheroot import wsgi
from flask import Flask

from sentinel.config.server import EVERY_INTERFACE, Server
from sentinel.errors import SentinelError
from sentinel.server.transport.connection import Connection
from sentinel.server.transport.proxies import behind
from sentinel.server.transport.tls import tls_for

log = logging.getLogger(__name__)

# Each open tab keeps one thread waiting for news.
_THREADS = 64
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class _Listener(wsgi.Server):
    ConnectionClass = Connection
    keep_alive_conn_limit = 4 * _THREADS
    max_request_header_size = 64 * 1024

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # Anything less than an error is a client that left, as each does when it seeks in a clip.
        log.log(level if level >= logging.ERROR else logging.DEBUG, "%s", msg, exc_info=traceback)


@contextmanager
def listen(app: Flask, server: Server, folder: Path) -> Iterator[str]:
    """Gives the address at which to open the dashboard."""
    listener = _Listener(
        (server.host, server.port),
        behind(server.trusted_proxies, app),
        numthreads=_THREADS,
        server_name="Sentinel",
        request_queue_size=128,
        shutdown_timeout=2,
    )
    if server.https:
        listener.ssl_adapter = tls_for(server, folder)
    elif not server.is_encrypted and server.host not in _LOOPBACK:
        log.warning("Passwords and pictures cross the network unencrypted. Set server.https.")
    try:
        listener.prepare()
    except OSError as error:
        raise SentinelError(
            f"Cannot listen on {server.host} port {server.port}: {_cause_of(error)}. "
            "Stop the program that is using it, or choose another port or host."
        ) from None
    thread = threading.Thread(target=listener.serve, name="dashboard")
    thread.start()
    try:
        yield server.public_url or _local_address(server, int(listener.bind_addr[1]))
    finally:
        listener.stop()
        thread.join()


def _cause_of(error: OSError) -> str:
    # Cheroot keeps only the text of the error that it met.
    number = re.search(r"Errno (\d+)", str(error))
    return os.strerror(int(number[1])) if number else "no such address on this machine"


def _local_address(server: Server, port: int) -> str:
    scheme = "https" if server.https else "http"
    host = "127.0.0.1" if server.host in EVERY_INTERFACE else server.host
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
