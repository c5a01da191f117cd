"""Real decoders on packets that arrive by a clock of the test's."""

import gc
import itertools
from types import SimpleNamespace

import av
import numpy as np
import pytest

from sentinel.video import live_decoder
from sentinel.video.clips import decode_packets
from sentinel.video.decoding import video_stream
from sentinel.video.intake import Arrived, read_ahead
from sentinel.video.ring import PacketRing
from sentinel.video.thinning import LONGEST_REST_S, OVERRUN_S, Pace
from tests.support.clips import write_clip
from tests.support.waiting import until

FPS, FRAMES = 20, 161
X264 = {"gop_size": 40, "max_b_frames": 0}
KINDS = {
    "h264": X264,
    "reordered": X264 | {"max_b_frames": 3},
    "h265": X264 | {"codec": "libx265", "max_b_frames": 2},
    "mjpeg": {"codec": "mjpeg", "pixels": "yuvj420p"},
}


def picture(number):
    """A bar whose length tells the number."""
    image = np.full((64, 192, 3), 60, np.uint8)
    image[:, 0:8:2] = 200
    image[24:40, 10 : 10 + number] = 220
    return image


def number_of(frame):
    return int((frame.planes.y[32, 10:] > 140).sum())


class Script(Pace):
    def __init__(self, rests=lambda _: True, wakes=lambda _: False, late_s=lambda _: 0):
        self.number, self.skipped = 0, 0
        self.rests, self.wakes, self.late_s = rests, wakes, late_s

    def may_rest(self):
        return self.rests(self.number) and not self.must_wake()

    def must_wake(self):
        return self.wakes(self.number)

    def note_skipped(self):
        self.skipped += 1


@pytest.fixture
def play(tmp_path, monkeypatch):
    def play(script, **settings):
        """The numbers of the frames that came out, and a ring of the packets."""
        clock = SimpleNamespace(
            monotonic=lambda: 1.001 * script.number / FPS + script.late_s(script.number),
            thread_time=float,
        )
        monkeypatch.setattr(live_decoder, "time", clock)
        images = [picture(number) for number in range(FRAMES)]
        clip = write_clip(tmp_path / "clip.mp4", images, rate=FPS, **(settings or X264))
        numbers, ring = [], PacketRing(60, 2**30)
        with av.open(str(clip)) as container:
            stream = video_stream(container)
            decoder = live_decoder.LiveDecoder(stream, script, is_stamped=True)
            for script.number, packet in enumerate(each for each in container.demux() if each.size):
                for frame in decoder.feed(Arrived(packet, 1.001 * script.number / FPS)):
                    numbers.append(round(frame.time_s * FPS))
                    assert number_of(frame) == pytest.approx(numbers[-1], abs=2)
                    ring.add(frame.packets, frame.time_s)
        return numbers, ring

    return play


def test_with_no_pressure_every_picture_is_decoded(play):
    numbers, _ = play(script := Script(rests=lambda _: False))
    assert numbers == list(range(FRAMES))
    assert script.skipped == 0


def test_a_resting_camera_gives_only_a_glimpse_at_each_key_frame(play):
    numbers, _ = play(script := Script())
    assert numbers == [0, 1, 40, 41, 80, 81, 120, 121, 160]
    assert script.skipped == FRAMES - len(numbers)


@pytest.mark.parametrize("kind", KINDS)
def test_a_resting_camera_is_still_seen_and_its_evidence_is_whole(play, kind):
    numbers, ring = play(Script(), **KINDS[kind])
    assert len(numbers) < FRAMES / 4
    assert np.diff(numbers).max() <= 2 * FPS
    kept = list(decode_packets(ring.read(0, np.inf)[0]))[:115]
    assert [frame.time_s * FPS for frame in kept] == pytest.approx(range(115), abs=0.01)
    assert [number_of(frame) for frame in kept] == pytest.approx(range(115), abs=2)


def test_a_camera_that_wakes_catches_up_from_its_last_key_frame(play):
    numbers, _ = play(Script(wakes=lambda number: number >= 60))
    assert numbers == [0, 1, *range(40, FRAMES)]


def test_when_the_pressure_ends_a_quiet_camera_goes_on_from_its_next_key_frame(play):
    numbers, _ = play(Script(rests=lambda number: number < 60))
    assert numbers == [0, 1, 40, 41, *range(80, FRAMES)]


def test_a_camera_with_rare_key_frames_does_not_rest_for_long(play):
    numbers, _ = play(Script(), **X264 | {"gop_size": 500})
    assert numbers == list(range(len(numbers)))
    assert len(numbers) >= FRAMES - LONGEST_REST_S * FPS - 2


def test_even_a_signalling_camera_skips_to_a_key_frame_sooner_than_fall_ever_later(play):
    def late_s(number):
        return OVERRUN_S + 0.1 if number == 50 else 0

    numbers, _ = play(Script(wakes=lambda _: True, late_s=late_s))
    assert numbers == [*range(50), *range(80, FRAMES)]


def test_packets_are_read_while_nobody_takes_them_and_an_error_comes_after_them():
    read = []

    def packets():
        for number in range(5):
            read.append(number)
            yield Arrived(None, number)
        raise EOFError

    arrivals = read_ahead(packets())
    assert next(arrivals).at_s == 0
    until(lambda: len(read) == 5)
    assert [each.at_s for each in itertools.islice(arrivals, 4)] == [1, 2, 3, 4]
    with pytest.raises(EOFError):
        next(arrivals)


@pytest.mark.parametrize("rests", [False, True])
def test_no_packet_outlives_its_decoding(play, rests):
    play(Script(rests=lambda _: rests))
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Arrived]
