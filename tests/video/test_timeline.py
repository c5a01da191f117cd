import itertools
import os
from datetime import UTC, datetime

import av
import pytest

from sentinel.video.files import IncompleteVideoError, VideoFile
from tests.support.recordings import punch_hole, shown_s, write_counter


def survey(path):
    """The times given and shown of each frame, the gaps, the bookmarks and any error."""
    times, gaps, bookmarks, error = [], [], [], None
    with VideoFile(path) as video:
        video.on_gap, video.on_bookmark = gaps.append, bookmarks.append
        try:
            times.extend((frame.time_s, shown_s(frame)) for frame in video)
        except IncompleteVideoError as raised:
            error = str(raised)
    return times, gaps, bookmarks, error


def remux(source, target, restamp=lambda number, packet: None, **metadata):
    with av.open(source) as reader, av.open(target, "w") as writer:
        writer.metadata.update(metadata)
        stream = writer.add_stream_from_template(reader.streams.video[0])
        for number, packet in enumerate(each for each in reader.demux() if each.size):
            restamp(number, packet)
            packet.stream = stream
            writer.mux(packet)
    return target


@pytest.mark.parametrize("name", ["clip.mp4", "clip.ts", "clip.mkv", "clip.flv", "clip.avi"])
def test_times_stay_true_after_a_hole_and_the_hole_is_a_gap(tmp_path, name):
    times, (gap,), _, _ = survey(punch_hole(write_counter(tmp_path / name, 8)))
    given, shown = zip(*times[-50:], strict=True)
    # AVI does not say in which order its frames are shown.
    assert given == pytest.approx(shown, abs=0.1 if name == "clip.avi" else 1e-6)
    assert 2 < gap.start_s < 3.1 < 4.4 < gap.end_s < 5.1
    assert not any(gap.start_s < time_s < gap.end_s for time_s, _ in times)


@pytest.mark.parametrize("start", [48, 3000])
def test_times_stay_true_when_the_start_cannot_be_decoded(tmp_path, start):
    clip = write_counter(tmp_path / "clip.mp4", 8)
    times, (gap,), _, _ = survey(punch_hole(clip, start / clip.stat().st_size, 0.3))
    assert times[-1][0] == pytest.approx(times[-1][1], abs=0.1)
    assert (gap.kind, gap.start_s < 0.1, gap.end_s > 2) == ("damaged", True, True)


def test_a_bookmark_after_a_hole_in_an_avi_leads_to_its_own_time(tmp_path):
    clip = punch_hole(write_counter(tmp_path / "clip.avi", 8, codec="mpeg4"))
    with VideoFile(clip) as video:
        frame = next(video.frames_from(survey(clip)[2][-1]))
    assert frame.time_s == pytest.approx(shown_s(frame))
    assert frame.time_s > 6


def test_a_pause_in_recording_is_a_gap_but_no_error(tmp_path):
    def pause(number, packet):
        shift = round(60 / packet.time_base) * (number >= 25)
        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift

    paused = remux(write_counter(tmp_path / "whole.mp4", 2), tmp_path / "paused.ts", pause)
    _, (gap,), _, error = survey(paused)
    assert (gap.kind, error) == ("missing", None)
    assert (gap.start_s, gap.end_s) == pytest.approx((1, 61))


def test_a_truncation_is_a_gap_up_to_the_stated_length(tmp_path):
    clip = write_counter(tmp_path / "clip.mkv", 4)
    os.truncate(clip, clip.stat().st_size // 2)
    _, (gap,), _, error = survey(clip)
    assert (gap.kind, gap.end_s, "cut short" in error) == ("truncated", pytest.approx(4), True)


def test_time_goes_on_where_a_recorder_s_clock_starts_again(tmp_path):
    clip = write_counter(tmp_path / "clip.ts", 2)
    clip.write_bytes(2 * clip.read_bytes())
    times, gaps, _, _ = survey(clip)
    assert [time_s for time_s, _ in times] == pytest.approx([n / 25 for n in range(100)])
    assert gaps == []


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("clip.mp4", "libx264"),
        ("clip.mkv", "libx265"),
        ("clip.hevc", "libx265"),
        ("clip.ts", "libx264"),
        ("clip.avi", "mpeg4"),
        ("clip.mpg", "mpeg2video"),
    ],
)
def test_a_bookmark_leads_to_the_same_frames_at_the_same_times(tmp_path, name, codec):
    times, _, bookmarks, _ = survey(write_counter(tmp_path / name, 4, codec=codec))
    assert len(bookmarks) > 1
    for bookmark in bookmarks:
        with VideoFile(tmp_path / name) as video:
            again = [
                (f.time_s, shown_s(f)) for f in itertools.islice(video.frames_from(bookmark), 5)
            ]
        first = [time_s for time_s, _ in times].index(bookmark.time_s)
        assert sum(again, ()) == pytest.approx(sum(times[first : first + 5], ()))


@pytest.mark.parametrize(
    ("stated", "believed"),
    [
        ("2024-05-06T07:08:09Z", datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC)),
        ("2000-01-01T00:00:12Z", None),
        ("2200-01-01T00:00:00Z", None),
        (None, None),
    ],
)
def test_the_time_of_recording_comes_only_from_believable_metadata(tmp_path, stated, believed):
    metadata = {"creation_time": stated} if stated else {}
    clip = remux(write_counter(tmp_path / "clip.mp4", 0.2), tmp_path / "dated.mkv", **metadata)
    with VideoFile(clip) as video:
        assert video.stated_start == believed
