"""No hardware decoder is needed: these cover the choice, the fallback and the pixel formats."""

from contextlib import closing

import av
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video import hardware
from sentinel.video.decoding import DecodedFrame
from sentinel.video.files import VideoFile
from sentinel.video.live import live_frames
from tests.support.clips import BLUE, GREEN, GREY, RED, corner_colours, quadrants, write_clip
from tests.support.web_server import web_server


@pytest.fixture
def card(monkeypatch, missing):
    """A decoder is chosen, and its device opens whenever Sentinel tries it."""
    if not (kinds := hardware._kinds()):
        missing("needs a PyAV that is built for some hardware decoder")
    monkeypatch.setattr(hardware, "_opened", lambda request: request)
    hardware.choose_decoder(kinds[0])
    yield
    hardware.choose_decoder("software")


def from_file(clip):
    with VideoFile(clip) as video:
        return next(iter(video))


def from_camera(clip):
    with (
        web_server(lambda request: request.reply(clip.read_bytes())) as url,
        closing(live_frames(url)) as frames,
    ):
        return next(frames)


def assert_shows_quadrants(frame):
    np.testing.assert_allclose(corner_colours(frame), [RED, GREEN, BLUE, GREY], atol=6)


@pytest.mark.parametrize("setting", ["abacus", "cuda:first", "cuda:99", "drm"])
def test_an_unknown_or_absent_decoder_is_refused_with_the_choices(setting):
    with pytest.raises(SentinelError, match=f'no decoder "{setting}".*one of: software'):
        hardware.choose_decoder(setting)
    assert hardware.accelerator() is None


@pytest.mark.usefixtures("card")
@pytest.mark.parametrize("first_frame", [from_file, from_camera])
def test_a_codec_that_the_hardware_lacks_is_still_decoded(first_frame, tmp_path, monkeypatch):
    clip = write_clip(tmp_path / "clip.mkv", codec="ffv1")
    real_open, asked = av.open, []

    def noting_open(*arguments, **options):
        asked.append(options.get("hwaccel"))
        return real_open(*arguments, **options)

    monkeypatch.setattr(av, "open", noting_open)
    assert_shows_quadrants(first_frame(clip))
    assert any(asked)


@pytest.mark.usefixtures("card")
@pytest.mark.parametrize("first_frame", [from_file, from_camera])
def test_software_takes_over_from_a_card_that_has_gone(first_frame, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(hardware, "_opened", lambda _: None)
    assert_shows_quadrants(first_frame(write_clip(tmp_path / "clip.mkv")))
    assert "decoded in software" in caplog.text


@pytest.mark.parametrize("pixels", ["nv12", "nv16", "p010le", "p012le", "p016le", "p210le"])
@pytest.mark.parametrize(("size", "turns"), [((96, 64), 0), ((101, 67), 0), ((96, 64), 1)])
def test_hardware_pictures_are_read_as_they_are(pixels, size, turns):
    source = av.VideoFrame.from_ndarray(quadrants(), format="rgb24")
    plain = source.reformat(*size, format="yuv420p", dst_color_range="MPEG")
    expected = DecodedFrame(plain, 0, turns, 1)
    frame = DecodedFrame(plain.reformat(format=pixels), 0, turns, 1)
    # A conversion would have stretched the levels to the full range.
    np.testing.assert_array_equal(frame.planes.y, expected.planes.y)
    np.testing.assert_allclose(corner_colours(frame), corner_colours(expected), atol=2)
