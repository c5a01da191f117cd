"""Serves the dashboard over HTTP, on threads of its own."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cheroot import wsgi
from flask import Flask

from sentinel.config.server import Server
from sentinel.errors import SentinelError

# Each open tab keeps one thread waiting for news.
_THREADS = 64
_EVERY_INTERFACE = ("0.0.0.0", "::")


@contextmanager
def listen(app: Flask, server: Server) -> Iterator[str]:
    """Gives the address at which to open the dashboard."""
    listener = wsgi.Server(
        (server.host, server.port),
        app,
        numthreads=_THREADS,
        server_name="Sentinel",
        request_queue_size=128,
        shutdown_timeout=2,
    )
    listener.keep_alive_conn_limit = 4 * _THREADS
    listener.max_request_header_size = 64 * 1024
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
        yield server.public_url or _local_address(server.host, int(listener.bind_addr[1]))
    finally:
        listener.stop()
        thread.join()


def _cause_of(error: OSError) -> str:
    # Cheroot keeps only the text of the error that it met.
    number = re.search(r"Errno (\d+)", str(error))
    return os.strerror(int(number[1])) if number else "no such address on this machine"


def _local_address(host: str, port: int) -> str:
    if host in _EVERY_INTERFACE:
        host = "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
