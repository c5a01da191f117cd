"""A loopback proxy that stands between Sentinel and an RTSP server, and plays a faulty network."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

_VIDEO_CHANNEL = 0
_EMPTY_REPORT = b"$\x01\x00\x08\x80\xc9\x00\x01\x00\x00\x00\x00"


class Link:
    """One viewer's connection. `alter` takes each RTP packet of video, and gives another."""

    def __init__(self, viewer, upstream):
        self.viewer, self.upstream = viewer, upstream
        self.requests = b""
        self.alter = lambda packet: packet
        self.flowing = threading.Event()
        """While it is clear, nothing reaches the viewer, and nothing is lost or closed."""
        self.is_video_dead = False
        """Reports go on, as from a camera whose encoder has died."""
        self.closed = threading.Event()

    def close(self):
        self.closed.set()
        self.flowing.set()
        for end in (self.viewer, self.upstream):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def carry_requests(self):
        with suppress(OSError):
            while data := self.viewer.recv(4096):
                self.requests += data
                self.upstream.sendall(data)
        self.close()

    def carry_replies(self):
        with suppress(OSError, ValueError), self.upstream.makefile("rb") as replies:
            while first := replies.read(1):
                read = self._interleaved if first == b"$" else _reply
                message = read(first, replies)
                self.flowing.wait()
                self.viewer.sendall(message)
        self.close()

    def _interleaved(self, first, replies):
        channel, size = replies.read(1), int.from_bytes(replies.read(2))
        packet = replies.read(size)
        if channel == bytes([_VIDEO_CHANNEL]):
            if self.is_video_dead:
                return _EMPTY_REPORT
            packet = self.alter(packet)
        return first + channel + len(packet).to_bytes(2) + packet


def _reply(head, replies):
    size = 0
    while (line := replies.readline()).strip():
        head += line
        if line.lower().startswith(b"content-length:"):
            size = int(line.partition(b":")[2])
    return head + line + replies.read(size)


class Proxy:
    def __init__(self, listener, upstream_url):
        self.url = f"rtsp://127.0.0.1:{listener.getsockname()[1]}"
        self.links = []
        self.answers = True
        """Whether new connections ever hear anything."""
        self._listener, self._port = listener, urlsplit(upstream_url).port

    def serve(self):
        with suppress(OSError):
            while True:
                viewer, _ = self._listener.accept()
                link = Link(viewer, socket.create_connection(("127.0.0.1", self._port)))
                if self.answers:
                    link.flowing.set()
                self.links.append(link)
                for carry in (link.carry_requests, link.carry_replies):
                    threading.Thread(target=carry, daemon=True).start()


@contextmanager
def rtsp_proxy(upstream_url):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        proxy = Proxy(listener, upstream_url)
        serving = threading.Thread(target=proxy.serve, daemon=True)
        serving.start()
        try:
            yield proxy
        finally:
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)
            serving.join(5)
            for link in proxy.links:
                link.close()
