"""Outlines, the cascade and its file, on simulated hands whose wrists are known."""

import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest

from sentinel.bodies.wrists import WristReader
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.gestures.shapes.features import FEATURES, least_deviations, measure
from sentinel.gestures.shapes.reader import OutlineFinder, ShapeReader
from sentinel.gestures.shapes.ring import SHAPES
from sentinel.hands.fingers import count_fingers
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import PalmDetector
from sentinel.inference.models import find_model
from sentinel.simulation.appearance import Gear
from sentinel.simulation.arms.operators import STANDING, Lens, operator
from sentinel.simulation.arms.script import ArmScript, one_arm
from sentinel.simulation.arms.shapes import shown
from sentinel.training.enrolment.learning import held_frames, learn
from sentinel.training.enrolment.run import save
from sentinel.training.enrolment.trial import Trial
from sentinel.video.frame import Frame

ORANGE, BLUE = (250, 105, 10), (20, 80, 220)


@pytest.fixture(scope="module")
def models():
    palms = PalmDetector(find_model("palm_detection_lite.tflite"))
    return palms, LandmarkReader(find_model("hand_landmark_lite.tflite"))


def hand(name, take, gloves, *, right=True):
    """A frame, the wrist and elbow in it, and the hand's length."""
    seed = zlib.crc32(f"{name} {take}".encode())
    scene = operator(5000, STANDING, take=seed, distance_m=(2, 4), lens=Lens((1280, 720), 69))
    script = ArmScript(np.random.default_rng(seed))
    script.move(0.5, *one_arm(shown(name, script.rng), right=right))
    [actor] = scene.actors
    look = actor.appearance.wearing(Gear(gloves=gloves))
    scene = replace(scene, actors=(replace(actor, appearance=look, arms=script.finish(name)),))
    [truth] = scene.truth(1)
    wrist, elbow = truth.keypoints[[9 + right, 7 + right]]
    corner = (wrist - 160).round()
    frame = Frame.from_rgb(1, scene.render(1, Box(*corner, *corner + 320)))
    return frame, wrist - corner, elbow - corner, truth.hand_px["right" if right else "left"]


def reader(models, gloves, path):
    finder = OutlineFinder(*models, gloves)
    takes = {}
    for name in SHAPES:
        outlines = (finder.at_wrist(*hand(name, take, gloves)) for take in range(3))
        takes[name] = [measure(outline)[None] for outline in outlines if outline]
    save(learn(takes, gloved=bool(gloves)), path)
    return ShapeReader(path, *models, gloves)


@pytest.mark.parametrize("gloves", [ORANGE, BLUE, None])
def test_shapes_enrolled_with_the_right_hand_are_read_on_the_left(models, gloves, tmp_path):
    shapes = reader(models, gloves, tmp_path / "a.json")
    assert shapes.names == SHAPES
    right = 0
    for name in SHAPES:
        for take in (3, 4):
            found = shapes.similarities(*hand(name, take, gloves, right=False))
            assert found is None or (found > 0).all()
            right += found is not None and shapes.enrolment.match(found) == name
    assert right >= (11 if gloves else 9)


@pytest.mark.parametrize("gloves", [ORANGE, None])
def test_an_empty_picture_has_no_outline(models, gloves):
    _, *arm = hand("paper", 0, gloves)
    blank = Frame.from_rgb(0, np.full((320, 320, 3), 120, np.uint8))
    assert OutlineFinder(*models, gloves).at_wrist(blank, *arm) is None


def test_a_bare_hand_is_no_glove(models):
    assert OutlineFinder(*models, ORANGE).at_wrist(*hand("paper", 0, None)) is None


def test_fingers_in_a_blue_glove_are_counted_once_it_is_shown_as_skin(models):
    for take in range(3):
        assert count_fingers(WristReader(*models, BLUE).hand(*hand("paper", take, BLUE), None)) == 5


def frames(away, count=10):
    """Features of a shape that is `away` least deviations from 0 in each."""
    noise = np.random.default_rng(count).normal(away, 0.05, (count, len(FEATURES)))
    return noise * least_deviations(gloved=True)


@pytest.fixture
def enrolment():
    return learn({"near": [frames(0)], "far": [frames(1)]}, gloved=True)


def test_a_similarity_is_the_product_of_each_features_gaussian(enrolment):
    means, deviations = np.array(list(enrolment.shapes["near"].values())).T
    features = means.copy()
    features[:2] += deviations[:2] * (1, 2)
    similarity = enrolment.similarities(features)[enrolment.names.index("near")]
    assert similarity == pytest.approx(np.exp(-1) * np.exp(-4))


def test_one_feature_that_is_far_off_rejects_a_shape(enrolment):
    features = frames(0)[0]
    assert enrolment.match(enrolment.similarities(features)) == "near"
    features[3] += 100
    assert enrolment.match(enrolment.similarities(features)) is None
    assert enrolment.similarities(features).min() > 0


def test_a_fist_that_begins_every_take_is_not_learnt_as_its_shape():
    fist = frames(0, 30)
    takes = {"rock": [fist], **{f"s{n}": [np.vstack([fist, frames(n, 8)])] for n in (1, 2, 3)}}
    held = held_frames(takes, gloved=True)
    assert {name: len(take) for name, [take] in held.items()} == {
        "rock": 30,
        "s1": 8,
        "s2": 8,
        "s3": 8,
    }


def test_only_shapes_that_are_alike_are_warned_about():
    held = {"a": [frames(0)] * 2, "b": [frames(0.1)] * 2, "c": [frames(2)] * 2}
    assert list(Trial.of(held, gloved=True).too_alike(learn(held, gloved=True))) == [("a", "b")]


def test_a_take_is_tried_without_having_been_learnt():
    trial = Trial.of({"a": [frames(0), frames(3)], "b": [frames(9)] * 2}, gloved=True)
    assert (trial.share("a", None), trial.share("b", "b")) == (1, 1)


def test_a_file_saved_again_by_a_windows_editor_still_opens(enrolment, tmp_path):
    text = json.dumps(enrolment.model_dump(), indent=2, sort_keys=True)
    (path := tmp_path / "my shapes.json").write_text(text, "utf-8-sig", newline="\r\n")
    features = frames(0.4)[0]
    assert (Enrolment.load(path).similarities(features) == enrolment.similarities(features)).all()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"tilt"', '"tint"'), "is damaged"),
        (lambda text: re.sub(r'"tilt":\[[^,]*', '"tilt":[NaN', text), "is damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer Sentinel"),
    ],
)
def test_a_spoilt_file_says_what_is_wrong(enrolment, tmp_path, spoil, message):
    (path := tmp_path / "a.json").write_text(spoil(enrolment.model_dump_json()))
    with pytest.raises(SentinelError, match=message):
        Enrolment.load(path)


def test_an_enrolment_in_gloves_is_refused_for_bare_hands(models, enrolment, tmp_path):
    save(enrolment, path := tmp_path / "a.json")
    with pytest.raises(SentinelError, match="enrolled with gloves"):
        ShapeReader(path, *models, None)
