import math
from dataclasses import replace

import pytest

from sentinel.video.packets import Format, Packet
from sentinel.video.ring import PacketRing

H264 = Format("h264", b"", 96, 64, "yuv420p", "High", 0, 1.0, intra_only=False)
MJPEG = replace(H264, codec="mjpeg", intra_only=True)


def fill(ring, seconds, key_every_s=10, size=800, form=H264):
    for tenth in range(seconds.start * 10, seconds.stop * 10):
        key = form.intra_only or tenth % (key_every_s * 10) == 0
        ring.add([Packet(bytes(size), form, key, 0.0)], tenth / 10)
    return ring


def held(ring):
    return ring.read(0, math.inf)[0]


@pytest.mark.parametrize(("now_s", "oldest_s"), [(64, 40), (66, 50)])
def test_it_keeps_back_to_the_key_frame_before_its_seconds_and_no_further(now_s, oldest_s):
    first = held(fill(PacketRing(15, 1 << 20), range(now_s)))[0]
    assert (first.key, first.time_s) == (True, oldest_s)


def test_a_stretch_is_read_from_its_key_frame_in_instalments():
    ring = fill(PacketRing(30, 1 << 20), range(25))
    first, position = ring.read(ring.position(19.5), 27)
    second, _ = fill(ring, range(25, 40)).read(position, 27)
    assert [packet.time_s for packet in first + second] == [n / 10 for n in range(100, 271)]


def test_bytes_are_given_up_by_whole_groups():
    ring = fill(PacketRing(600, 250_000), range(100))
    assert ring.size_bytes <= 250_000
    assert held(ring)[0].time_s == 80


def test_a_stream_without_further_key_frames_cannot_grow_it():
    ring = fill(PacketRing(10, 50_000), range(100), key_every_s=100)
    assert (ring.size_bytes, held(ring)) == (0, [])
    assert held(fill(ring, range(100, 102)))[0].time_s == 100


def test_motion_jpeg_is_thinned_rather_than_shortened():
    ring = fill(PacketRing(20, 1_000_000), range(60), size=20_000, form=MJPEG)
    assert ring.size_bytes <= 1_000_000
    assert held(ring)[0].time_s <= 40
