"""Real decoders, and the real scheduler on a machine that is short of time."""

import math

import av
import numpy as np
import pytest

from sentinel.inference.work import Work
from sentinel.video.clips import decode_packets
from sentinel.video.decoding import video_stream
from sentinel.video.frame import Frame
from sentinel.video.intake import Arrived
from sentinel.video.live_decoder import LiveDecoder
from sentinel.video.ring import PacketRing
from sentinel.workers.pressure import Cut, Pressure
from sentinel.workers.scheduler import Scheduler
from tests.support.clips import write_clip

FPS, GOP, FRAMES = 20, 40, 201
WALL = np.random.default_rng(0).uniform(70, 130, (45, 80, 1)).repeat(4, axis=0).repeat(4, axis=1)
KINDS = {
    "h264": {"max_b_frames": 0},
    "reordered": {"max_b_frames": 3},
    "h265": {"codec": "libx265", "max_b_frames": 2},
}


def room(number, visitor):
    """With sensor noise, which hides a small visitor from the packets' sizes."""
    image = np.random.default_rng(number).normal(WALL, 1.5).repeat(3, axis=2)
    if number in visitor[0]:
        side = visitor[1]
        image[20 : 20 + side, 40 : 40 + side] += np.random.default_rng(0).uniform(30, 90, (side, 1))
    return image.astype(np.uint8)


@pytest.fixture
def play(tmp_path, monkeypatch):
    def play(
        visitor=((), 0),
        *,
        is_short=True,
        asks=None,
        kind="h264",
        gop=GOP,
        frames=FRAMES,
        arrives_with=lambda number: number,
    ):
        """The numbers of the frames that came out, the counts, and a ring of the packets."""
        now = {"s": 0.0}
        pressure, ring, numbers = Pressure(), PacketRing(60, 2**30), []
        pressure.impose(Cut.UNCHANGED_FRAMES, math.inf if is_short else 0)
        scheduler = Scheduler(pressure, lambda: now["s"])
        monkeypatch.setattr("sentinel.video.live_decoder.time.monotonic", lambda: now["s"])
        images = [room(number, visitor) for number in range(frames)]
        clip = write_clip(tmp_path / "room.mp4", images, rate=FPS, gop_size=gop, **KINDS[kind])
        with av.open(str(clip)) as container:
            decoder = LiveDecoder(video_stream(container), scheduler, is_stamped=True)
            for number, packet in enumerate(container.demux()):
                now["s"] = 1.001 * arrives_with(number) / FPS
                if asks is not None:
                    scheduler.admits(asks)
                for frame in decoder.feed(Arrived(packet, now["s"])):
                    numbers.append(round(frame.time_s * FPS))
                    ring.add(frame.packets, frame.time_s)
        return numbers, scheduler.meter.read(now["s"]).total, ring

    return play


@pytest.mark.parametrize("kind", KINDS)
def test_an_empty_scene_is_hardly_decoded_and_that_is_no_shortfall(play, kind):
    numbers, counts, ring = play(kind=kind)
    assert len([number for number in numbers if number >= 2 * GOP]) < 30
    assert counts.frames_unchanged > 90
    assert counts.frames_skipped == 0
    kept = list(decode_packets(ring.read(0, np.inf)[0]))[:150]
    assert [frame.time_s * FPS for frame in kept] == pytest.approx(range(150), abs=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_every_picture_of_someone_small_who_arrives_between_key_frames_is_decoded(play, kind):
    numbers, _, _ = play((range(130, FRAMES), 18), kind=kind)
    assert numbers == sorted(numbers)
    assert set(range(130, 195)) <= set(numbers)
    assert 100 not in numbers


def test_someone_large_who_is_gone_by_the_next_key_frame_is_seen_too(play):
    numbers, _, _ = play((range(130, 145), 120))
    assert set(range(130, 145)) <= set(numbers)
    assert 100 not in numbers


@pytest.mark.parametrize("case", [{"is_short": False}, {"asks": Work.GLANCE}])
def test_a_machine_with_time_to_spare_or_a_scene_with_someone_in_it_never_dozes(play, case):
    assert play(**case)[0] == list(range(FRAMES))


def test_someone_small_is_seen_though_the_network_delivers_two_key_frames_at_once(play):
    numbers, _, _ = play(
        (range(130, FRAMES), 18),
        gop=20,
        arrives_with=lambda number: 140 if 120 <= number < 140 else number,
    )
    assert set(range(130, 140)) <= set(numbers)
    assert 90 not in numbers


def test_what_is_held_is_decoded_when_the_stream_ends(play):
    numbers, _, _ = play(frames=150)
    assert set(range(120, 150)) <= set(numbers)
    assert 100 not in numbers


def test_a_camera_with_rare_key_frames_never_dozes(play):
    assert play(gop=60)[0] == list(range(FRAMES))


def test_a_picture_of_a_new_size_differs():
    scheduler = Scheduler(Pressure())
    frames = [
        Frame.from_rgb(time_s, np.zeros((height, 320, 3), np.uint8))
        for time_s, height in enumerate([180, 180, 240, 240])
    ]
    assert [scheduler.differs(frame) for frame in frames] == [True, False, True, False]
