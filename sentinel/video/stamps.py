"""Mends a recording's timestamps before decoding, while they are still in order."""

import bisect
import itertools
from collections.abc import Iterable, Iterator

import av

from sentinel.video.decoding import stream_of
from sentinel.video.places import Bookmark

type Packet = av.Packet[av.VideoStream]

JUMP_S = 0.5
"""Timestamps that are further out of order than this were not just reordered."""
_AVI_HEADER_BYTES = 8


def mended(packets: Iterable[Packet], period_s: float) -> Iterator[Packet]:
    """Carries on where a recorder's clock was set back, and ignores a single wild timestamp.

    Jumps forward stay, since they are time that passed. Key frames get a bookmark as
    `opaque`, whose time is not known until they are decoded.
    """
    shift, former_shift, last = 0, 0, None
    for packet, following in itertools.pairwise(itertools.chain(packets, [None])):
        assert packet is not None
        stamp = _stamp(packet)
        if packet.is_keyframe and packet.pos is not None:
            packet.opaque = Bookmark(0.0, stamp, packet.pos)
        if stamp is not None:
            period, jump = round(period_s / packet.time_base), JUMP_S / packet.time_base
            if last is not None and stamp + shift < last - jump:
                former_shift, shift = shift, last + period - stamp
            elif last is not None and stamp + shift > last + period + jump:
                next_stamp = _stamp(following) if following is not None else None
                if abs(stamp + former_shift - last) < jump:
                    shift = former_shift
                elif next_stamp is not None and next_stamp < stamp - jump:
                    shift = last + period - stamp
            last = stamp + shift
            _move(packet, shift)
        yield packet


def restamp_from_index(packet: Packet) -> None:
    """FFmpeg times an AVI's packets by counting them, so after a hole only the index is right."""
    if packet.pos is None or packet.dts is None:
        return
    index, chunk = stream_of(packet).index_entries, packet.pos - _AVI_HEADER_BYTES
    number = bisect.bisect_left(index, chunk, key=lambda entry: entry.pos)
    if number < len(index) and index[number].pos == chunk:
        _move(packet, index[number].timestamp - packet.dts)


def _stamp(packet: Packet) -> int | None:
    return packet.pts if packet.dts is None else packet.dts


def _move(packet: Packet, shift: int) -> None:
    if packet.pts is not None:
        packet.pts += shift
    if packet.dts is not None:
        packet.dts += shift
