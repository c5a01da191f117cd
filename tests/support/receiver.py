"""A webhook subscriber on loopback, which verifies each signature as a real one would."""

import base64
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()


@dataclass
class Receiver:
    url: str = ""
    ids: list = field(default_factory=list)
    """Of every request, whether or not its signature holds."""
    bodies: list = field(default_factory=list)
    """Of the requests whose signature holds."""
    requests: list = field(default_factory=list)
    """The headers and the raw body of each."""


@contextmanager
def receiving(status=lambda: 204, headers=None, signed=True, tls=None):
    """`status` is called for each request, and may take its time."""
    receiver = Receiver()

    class Request(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            receiver.requests.append((dict(self.headers), body))
            receiver.ids.append(self.headers["webhook-id"])
            if signed:
                receiver.bodies.append(Webhook(SECRET).verify(body, dict(self.headers)))
            with suppress(ConnectionError):
                self.send_response(status())
                for name, value in (headers or {}).items():
                    self.send_header(name, value)
                self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Request) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        receiver.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/hook"
        try:
            yield receiver
        finally:
            server.shutdown()
