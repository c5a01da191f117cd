"""A camera's last seconds of compressed video."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sentinel.video.packets import Packet

_PACKET_OVERHEAD_BYTES = 200
_INTRA_SHARE = 0.9


@dataclass(slots=True)
class _Group:
    """A key frame, and the packets that depend on it."""

    number: int
    """Of its first packet, among all that the ring has held."""
    start_s: float
    packets: list[Packet] = field(default_factory=list)
    size_bytes: int = 0


class PacketRing:
    """Reaches back to the last key frame that is `keep_s` old, unless that takes too many bytes."""

    def __init__(self, keep_s: float, most_bytes: int) -> None:
        self._keep_s = keep_s
        self._most_bytes = most_bytes
        self._groups: deque[_Group] = deque()
        self._lock = threading.Lock()
        self._count = 0
        self.size_bytes = 0
        self.newest_s = -math.inf

    def add(self, packets: Iterable[Packet], shift_s: float) -> None:
        """`shift_s` turns the packets' times into media time."""
        with self._lock:
            for packet in packets:
                time_s = None if packet.time_s is None else packet.time_s + shift_s
                self._append(replace(packet, time_s=time_s))
            groups = self._groups
            while self.size_bytes > self._most_bytes or (
                len(groups) > 1 and groups[1].start_s <= self.newest_s - self._keep_s
            ):
                self.size_bytes -= groups.popleft().size_bytes

    def position(self, time_s: float) -> int:
        """Where to read from to see `time_s`: the key frame before it, or else the oldest."""
        with self._lock:
            return max((g.number for g in self._groups if g.start_s <= time_s), default=0)

    def read(self, position: int, end_s: float) -> tuple[list[Packet], int]:
        """The packets from `position` that pictures up to `end_s` need, and the next position.

        If `position` has left the ring, they begin at the oldest key frame.
        """
        with self._lock:
            position = max(position, self._groups[0].number if self._groups else self._count)
            held = itertools.chain.from_iterable(
                group.packets[max(position - group.number, 0) :] for group in self._groups
            )
            packets = list(held)
        while packets and (packets[-1].time_s is None or packets[-1].time_s > end_s):
            packets.pop()
        return packets, position + len(packets)

    def _append(self, packet: Packet) -> None:
        size_bytes = len(packet.data) + _PACKET_OVERHEAD_BYTES
        if packet.time_s is not None:
            self.newest_s = max(self.newest_s, packet.time_s)
            if packet.format.intra_only and self._is_too_soon(packet.time_s, size_bytes):
                return
            if packet.key:
                self._groups.append(_Group(self._count, packet.time_s))
        if self._groups:
            self._groups[-1].packets.append(packet)
            self._groups[-1].size_bytes += size_bytes
            self.size_bytes += size_bytes
            self._count += 1

    def _is_too_soon(self, time_s: float, size_bytes: int) -> bool:
        """Motion JPEG is large. Fewer pictures a second are better than fewer seconds."""
        affordable_s = self._keep_s * size_bytes / (_INTRA_SHARE * self._most_bytes)
        return bool(self._groups) and time_s - self._groups[-1].start_s < affordable_s
