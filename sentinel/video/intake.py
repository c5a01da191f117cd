"""Takes a camera's packets off the network as they come, however far behind its decoder is.

So a delay is never hidden in a socket's buffer: it can be measured, and video waits compressed.
"""

import queue
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

import av

from sentinel.video.decoding import stamp_s, stream_of

_MOST_WAITING = 256
"""Only a decoder that has hung lets this many gather."""


@dataclass(frozen=True, slots=True)
class Arrived:
    packet: av.Packet[av.VideoStream]
    at_s: float
    """On the monotonic clock."""

    @property
    def is_key(self) -> bool:
        return self.packet.is_keyframe or stream_of(self.packet).codec_context.codec.intra_only

    @property
    def stamp_s(self) -> float | None:
        return stamp_s(self.packet)


def read_ahead(packets: Iterator[Arrived]) -> Generator[Arrived]:
    """`packets` must end only by raising. Closing waits until nothing is reading them any more."""
    waiting: queue.Queue[Arrived | Exception] = queue.Queue(_MOST_WAITING)

    def read() -> None:
        try:
            while True:
                waiting.put(next(packets))
        except Exception as error:
            with suppress(queue.ShutDown):
                waiting.put(error.with_traceback(None))

    reader = threading.Thread(target=read, name=threading.current_thread().name, daemon=True)
    reader.start()
    item: Arrived | Exception | None
    try:
        while isinstance(item := waiting.get(), Arrived):
            yield item
        raise item
    finally:
        # The error's traceback leads here, and would keep the decoder until the collector came by.
        item = None
        waiting.shutdown(immediate=True)
        reader.join()
