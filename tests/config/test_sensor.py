import pytest

from sentinel.config.camera import Camera
from sentinel.config.loading import load_config
from sentinel.config.sensor import Sensor
from sentinel.errors import SentinelError


def camera_with(tmp_path, line):
    (path := tmp_path / "config.yaml").write_text(
        f"cameras:\n  - id: yard\n    url: take\n    {line}"
    )
    return load_config(path).cameras[0]


def test_a_sensor_is_one_word_and_is_stored_as_one(tmp_path):
    camera = camera_with(tmp_path, "sensor: thermal-black-hot")
    assert camera.sensor == Sensor(kind="thermal", hot="black")
    assert camera.model_dump(mode="json")["sensor"] == "thermal-black-hot"
    assert camera.url.get_secret_value() == str(tmp_path / "take")


@pytest.mark.parametrize("word", ["infrared", "depth-black-hot", "[thermal]", "{kind: depth}"])
def test_an_unknown_sensor_is_refused_with_the_choices(tmp_path, word):
    with pytest.raises(SentinelError, match=r"line 4.*rgb, thermal, thermal-black-hot, depth"):
        camera_with(tmp_path, f"sensor: {word}")


def test_a_new_sensor_reconnects_the_camera():
    camera = Camera(id="yard", url="0")
    assert not camera.is_watched_like(Camera(id="yard", url="0", sensor="thermal"))
