"""A camera's scene through time, and the files that its model may come in. No torch."""

import cv2
import numpy as np
import pytest

from sentinel.errors import SentinelError
from sentinel.inference import checkpoint
from sentinel.inference.models import find_model
from sentinel.inference.work import admit_all
from sentinel.scenes.classifier import SceneClassifier, shared_classifier
from sentinel.scenes.picture import is_blank, picture_of
from sentinel.scenes.watcher import SceneWatcher
from sentinel.training.data.clip import Clip
from sentinel.video.frame import Frame
from tests.support.scenery import BLUE, GREEN, OCEAN, POND, RIVER, SKY, tinted, write_places_model

WOODS, WATER = tinted(GREEN), tinted(BLUE)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def watcher(tmp_path):
    return SceneWatcher(write_places_model(tmp_path / "places.xml"))


def show(watcher, image, start_s, end_s, admits=admit_all):
    for time_s in np.arange(start_s, end_s, 0.5):
        watcher.observe(Frame.from_rgb(time_s, image), admits)
    return watcher.scene


def test_it_looks_every_three_seconds_of_media_time(watcher):
    asked = []
    show(watcher, WOODS, 100, 130, lambda work: not asked.append(work))
    assert len(asked) == 10


def test_a_flight_from_woods_to_water_passes_through_unknown(watcher):
    assert show(watcher, WOODS, 0, 6) is None
    assert show(watcher, WOODS, 6, 15) == "woods"
    assert show(watcher, WATER, 15, 15.5) is None
    assert show(watcher, WATER, 15.5, 21.5) == "water"


def test_votes_go_stale_while_work_is_declined_and_must_be_won_again(watcher):
    show(watcher, WOODS, 0, 12.5)
    assert show(watcher, WOODS, 12.5, 19, lambda _: False) == "woods"
    assert show(watcher, WOODS, 19, 21, lambda _: False) is None
    assert show(watcher, WOODS, 21, 27) is None
    assert show(watcher, WOODS, 27, 28) == "woods"


@pytest.mark.parametrize("resumed_s", [0, 60])
def test_a_jump_in_time_forgets_the_scene(watcher, resumed_s):
    assert show(watcher, WOODS, 0, 15) == "woods"
    assert show(watcher, WOODS, resumed_s, resumed_s + 1) is None


def blank_pictures():
    size = (360, 640, 3)
    green = np.full(size, (20, 200, 20), np.uint8)
    noise = np.random.default_rng(0).normal(0, 4, size)
    glow = green * np.linspace(0.5, 1, size[1])[:, None] + noise
    caption = cv2.putText(green.copy(), "NO SIGNAL", (220, 190), 0, 1.2, (255, 255, 255), 2)
    return {"dark": WOODS // 14, "plain": green, "fog": glow.clip(0), "caption": caption}


@pytest.mark.parametrize("name", blank_pictures())
def test_one_blank_picture_makes_the_scene_unknown(watcher, name):
    assert show(watcher, WOODS, 0, 15) == "woods"
    assert show(watcher, blank_pictures()[name].astype(np.uint8), 15, 15.5) is None


def test_no_photograph_of_a_scene_is_blank(shared):
    frames = [next(Clip("", "", it).frames()) for it in shared.glob("data/scenes/*/*.jpg")]
    assert frames
    assert not any(is_blank(picture_of(frame)) for frame in frames)


@pytest.mark.parametrize(
    "export", [{}, {"softmax": True}, {"shape": (-1, 3, -1, -1)}, {"shape": (8, 3, 256, 256)}]
)
def test_the_categories_of_a_scene_are_summed_however_the_model_was_exported(tmp_path, export):
    path = write_places_model(tmp_path / "places.xml", blue=(OCEAN, RIVER, POND, SKY), **export)
    chances = SceneClassifier(path).chances(Frame.from_rgb(0, WATER))
    assert (chances["water"], chances["other"]) == pytest.approx((0.5, 0.5), abs=0.01)


def test_cameras_share_a_model_until_its_file_changes(tmp_path):
    path = write_places_model(tmp_path / "places.xml")
    first = shared_classifier(path)
    assert shared_classifier(path) is first
    assert shared_classifier(write_places_model(path, softmax=True)) is not first


@pytest.mark.parametrize("wrong", [{"classes": 1000}, {"shape": (1, 224, 224, 3)}])
def test_another_kind_of_classifier_is_refused(tmp_path, wrong):
    with pytest.raises(SentinelError, match="is not a scene model"):
        SceneWatcher(write_places_model(tmp_path / "other.xml", **wrong))


def test_a_gesture_model_is_refused():
    with pytest.raises(SentinelError, match="is not a scene model"):
        SceneWatcher(find_model("signal_for_help.onnx"))


def test_a_checkpoint_without_torch_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "has_extra", lambda: False)
    (path := tmp_path / "resnet18_places365.pth.tar").touch()
    with pytest.raises(SentinelError, match=r'"torch" extra, or use an \.onnx export'):
        SceneWatcher(path)
