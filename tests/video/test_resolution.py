import subprocess
import sys
from fractions import Fraction

import av
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.video.files import VideoFile
from sentinel.video.live import live_frames
from tests.support.clips import write_clip
from tests.support.web_server import web_server

REFUSAL = "has pictures of 8192x5120, over the limit of 36 megapixels"
PICTURE_BYTES = 8192 * 5120 * 3 // 2
GROWTH = """
import re, sys
from pathlib import Path
from sentinel.errors import SentinelError
from sentinel.video.files import VideoFile

def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

before = peak_bytes()
for path in sys.argv[1:]:
    try:
        with VideoFile(path) as video:
            list(video)
    except SentinelError:
        pass
print(peak_bytes() - before)
"""


def write_huge(path, codec, pixels, container=None):
    with av.open(path, "w", format=container) as output:
        stream = output.add_stream(codec, 25, {"preset": "ultrafast"})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = 8192, 5120, pixels
        encoder.thread_count = 1
        frame = av.VideoFrame(8192, 5120, pixels)
        for plane in frame.planes:
            np.frombuffer(plane, np.uint8)[:] = 128
        for frame.pts in range(2):
            output.mux(stream.encode(frame))
        output.mux(stream.encode())


@pytest.fixture(scope="module")
def huge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("huge")
    for name in ("huge.mp4", "huge.ts", "huge.flv"):
        write_huge(folder / name, "libx264", "yuv420p")
    write_huge(folder / "huge.mjpeg", "mjpeg", "yuvj420p")
    small = write_clip(folder / "grows.h264")
    write_huge(folder / "huge.h264", "libx264", "yuv420p")
    small.write_bytes(30 * small.read_bytes() + (folder / "huge.h264").read_bytes())
    return folder


@pytest.mark.parametrize("suffix", ["mp4", "ts", "flv", "h264", "mjpeg"])
def test_a_file_over_the_limit_is_refused_as_it_opens(huge, suffix):
    with pytest.raises(SentinelError, match=f'huge.{suffix}" {REFUSAL}'):
        VideoFile(huge / f"huge.{suffix}")


def test_a_camera_over_the_limit_is_refused(huge):
    content = (huge / "huge.ts").read_bytes()
    with (
        web_server(lambda request: request.reply(content)) as url,
        pytest.raises(SentinelError, match=f"The camera at .* {REFUSAL}"),
    ):
        next(live_frames(url))


def test_pixels_too_wide_to_show_count_against_the_limit(tmp_path):
    images = [np.zeros((480, 640, 3), np.uint8)] * 2
    with pytest.raises(SentinelError, match="128000x480, over the limit"):
        VideoFile(write_clip(tmp_path / "wide.mp4", images, sample_aspect_ratio=Fraction(200)))


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_huge_picture_is_allocated_even_in_the_middle_of_a_file(huge):
    growth = subprocess.check_output([sys.executable, "-c", GROWTH, *huge.iterdir()])
    assert int(growth) < PICTURE_BYTES
