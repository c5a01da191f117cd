"""Signs that a file was cut short, where FFmpeg gives none."""

import os
import re
from pathlib import Path

_TAIL_BYTES = 2**16 + 6
"""The longest packet of a program stream."""
_PROGRAM_PACKET = re.compile(rb"\x00\x00\x01[\xbb-\xef](..)", re.DOTALL)
_TRANSPORT_PACKET_BYTES = (188, 204)
_TRANSPORT_SYNC = b"\x47"


def ends_inside_a_packet(path: Path, format_name: str) -> bool:
    """MPEG's transport and program streams state no length, but their packets do."""
    if format_name == "mpegts":
        tail = _tail(path)
        return all(not tail[-size:].startswith(_TRANSPORT_SYNC) for size in _TRANSPORT_PACKET_BYTES)
    if format_name == "mpeg":
        tail, end = _tail(path), 0
        while packet := _PROGRAM_PACKET.search(tail, end):
            end = packet.end() + int.from_bytes(packet[1])
        return end > len(tail)
    return False


def starts_as_mp4(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8).endswith(b"ftyp")


def _tail(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
        return file.read()
