import itertools
from contextlib import closing

import av
import numpy as np
import pytest

from sentinel.config.sensor import RGB, Sensor
from sentinel.video.clips import write_clip
from sentinel.video.decoding import DecodedFrame
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame
from sentinel.video.live import live_frames
from sentinel.video.ring import PacketRing
from sentinel.video.sensors import SensorAdapter, WrongSensorError
from tests.support.sensors import thermal_room, write_counts, write_pictures

THERMAL, BLACK_HOT, DEPTH = map(Sensor.named, ("thermal", "thermal-black-hot", "depth"))


def shown(pictures, sensor=THERMAL):
    """How warm, or how near, each pixel looks to the models."""
    adapter = SensorAdapter(sensor)
    frames = (Frame.from_counts(n / 10, picture) for n, picture in enumerate(pictures))
    greys = [adapter.adapt(frame).planes.y.astype(int) for frame in frames]
    return greys if sensor == DEPTH else [255 - grey for grey in greys]


def contrast(grey):
    return grey[50:90, 24:31].mean() - grey[50:90, 40:50].mean()


def test_every_count_survives_a_file_a_copy_and_enhancement(tmp_path):
    counts = np.random.default_rng(0).integers(0, 2**16, (33, 47), np.uint16)
    with VideoFile(write_counts(tmp_path / "depth.mkv", [counts] * 2)) as video:
        frame = SensorAdapter(DEPTH).adapt(next(iter(video)).copy())
    assert np.array_equal(EnhancedFrame(frame).copy().counts, counts)


def test_counts_are_turned_upright_with_the_picture():
    picture = av.VideoFrame.from_ndarray(thermal_room(), format="gray16le")
    assert np.array_equal(DecodedFrame(picture, 0, 1, 1).counts, np.rot90(thermal_room()))


@pytest.mark.parametrize("scale", [0.5, 1, 7, 100])
def test_a_person_stands_out_whatever_a_count_is_worth(scale):
    (grey,) = shown([thermal_room(scale=scale)])
    assert contrast(grey) > 60
    assert grey[35, 27] > grey[70, 27]


@pytest.mark.parametrize("fire", [3, 60])
def test_a_fire_does_not_crush_the_people(fire):
    (calm,), (burning,) = shown([thermal_room()]), shown([thermal_room(fire=fire)])
    assert contrast(burning) > 50
    assert burning[60, -1] == 255
    assert contrast(calm) > 100


def test_a_bare_room_is_not_stretched_into_noise():
    before, after = shown([thermal_room(seed, person=False) for seed in (0, 1)])
    assert np.abs(after - before).mean() < 5


def test_the_room_keeps_its_brightness_when_something_hot_appears():
    pictures = shown([thermal_room(scale=7, person=n >= 3, fire=30 * (n >= 3)) for n in range(30)])
    assert np.abs(np.diff([grey[:, 60:100].mean() for grey in pictures])).max() < 8


def test_it_follows_at_once_when_the_camera_recalibrates():
    before, after = shown([thermal_room(), thermal_room() + 5000])
    assert np.abs(after - before).max() <= 1


def test_the_models_see_warmth_dark_whichever_way_the_camera_shows_it():
    assert np.array_equal(shown([~thermal_room()], BLACK_HOT), shown([thermal_room()]))
    frame = Frame.from_rgb(0, np.full((8, 8, 3), 40, np.uint8))
    assert (SensorAdapter(THERMAL).adapt(frame).scaled(8) == 215).all()
    assert SensorAdapter(BLACK_HOT).adapt(frame) is frame


def test_on_depth_the_near_is_bright_and_holes_are_black():
    (grey,) = shown([np.array([[1000, 3000, 9000, 0]], np.uint16)], DEPTH)
    assert grey[0, 0] > grey[0, 1] > grey[0, 2] > grey[0, 3] == 0


def test_an_ordinary_frame_is_passed_on_unread():
    frame = Frame(0, 8, 8, pytest.fail)
    assert SensorAdapter(RGB).adapt(frame) is frame


def test_a_wrong_sensor_is_named():
    with pytest.raises(WrongSensorError, match="Set its sensor to thermal or depth"):
        SensorAdapter(RGB).adapt(Frame.from_counts(0, thermal_room()))
    with pytest.raises(WrongSensorError, match="has no distances"):
        SensorAdapter(DEPTH).adapt(Frame.from_rgb(0, np.zeros((8, 8, 3), np.uint8)))


def write_raw(path, pictures):
    """Uncompressed, as a camera on USB gives it."""
    with av.open(path, "w", "nut") as container:
        stream = container.add_stream("rawvideo", 10)
        encoder = stream.codec_context
        encoder.height, encoder.width, encoder.pix_fmt = 120, 160, "gray16le"
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="gray16le")))
    return path


@pytest.mark.parametrize(
    "store", [write_counts, write_raw, lambda path, pictures: write_pictures(path, pictures, 10)]
)
def test_previews_and_evidence_of_a_16_bit_camera_can_be_seen(tmp_path, store):
    source = store(tmp_path / "camera.mkv", [thermal_room(seed) for seed in range(3)])
    ring = PacketRing(10, 10**7)
    with closing(live_frames(str(source))) as frames:
        for frame in itertools.islice(frames, 5):
            ring.add(frame.packets, frame.time_s)
    assert contrast(frame.scaled(160)) > 100
    write_clip(ring.read(0, 1)[0], tmp_path / "clip.mp4", 0)
    with VideoFile(tmp_path / "clip.mp4") as clip:
        assert [contrast(frame.scaled(160)) > 100 for frame in clip] == [True] * 5
