"""Compressed video as plain data, which can cross a pipe to a process that has no decoder."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Format:
    """What it takes to decode a camera's packets, and to show their pictures."""

    codec: str
    extradata: bytes
    width: int
    height: int
    pixels: str
    profile: str
    quarter_turns: int
    pixel_aspect: float
    intra_only: bool
    """Each picture stands alone, so any may be left out."""


@dataclass(frozen=True, slots=True)
class Packet:
    """Packets are kept in decoding order, which is not always the order of their times."""

    data: bytes
    format: Format
    key: bool
    time_s: float | None
    """The media time of its picture. None if it gave none."""
    damaged: bool = False
    """The decoder had to patch its picture up."""
