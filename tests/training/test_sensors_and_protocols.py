"""Which clips a body model is given, and what is said when they do not suit it."""

import importlib.util

import cv2
import numpy as np
import pytest

from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.training.body import recipe
from sentinel.training.body.course import Options
from sentinel.training.body.learners import train_body
from sentinel.training.body.takes import BodyTake
from sentinel.training.choice import Choice
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.clip import Clip
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.splits import split
from sentinel.training.evaluation.run import evaluate, start_report
from tests.support.sensors import thermal_room, write_counts
from tests.support.stick_figures import perform


@pytest.fixture(scope="module")
def thermal_model(tmp_path_factory):
    """It knows one gesture, and no_person."""
    pytest.importorskip("onnx")
    path = tmp_path_factory.mktemp("model") / "thermal.onnx"
    takes = [BodyTake("spread", f"t{n}", perform(n, "spread"), "thermal") for n in range(3)]
    train_body("skeleton-svm", [*takes, BodyTake("no_person", "", [], "thermal")], path)
    return path


@pytest.fixture
def measured(thermal_model, tmp_path, monkeypatch):
    """The report on clips that all show someone who only stands."""
    standing = perform(9, "standing")
    monkeypatch.setattr(TakeReader, "read", lambda *_, **__: standing)

    def measured(*tables, **options):
        report = start_report(Recognition(), (), None, [str(thermal_model)])
        evaluate(report, tables, (), tmp_path, **options)
        return report

    return measured


def listing(table, people_and_sensors):
    rows = ["path,label,person,sensor"]
    for number, row in enumerate(people_and_sensors):
        (table.parent / f"{table.stem}{number}.mp4").touch()
        rows.append(f"{table.stem}{number}.mp4,spread,{row}")
    table.write_text("\n".join(rows))
    return table


@pytest.mark.parametrize("protocol", ["uniform", "subject-independent"])
def test_a_protocol_gives_the_clips_that_train_held_out_of_each_set(measured, tmp_path, protocol):
    tables = [
        listing(tmp_path / "a.csv", [*(f"a{n},thermal" for n in range(8)), "z,rgb"]),
        listing(tmp_path / "b.csv", [f"b{n},thermal" for n in range(8)]),
    ]
    held_out = [split(list_clips(it, sensor="thermal"), (), protocol)[1] for it in tables]
    [trial] = measured(*tables, protocol=protocol).trials
    assert [verdict.clip for verdict in trial.verdicts] == held_out[0] + held_out[1]


def test_a_models_only_gesture_is_not_right_for_lack_of_another(measured, tmp_path):
    [trial] = measured(listing(tmp_path / "a.csv", ["ana,thermal"])).trials
    assert not trial.verdicts[0].is_right


def test_taking_a_thermal_models_clips_for_colour_is_pointed_out(measured, tmp_path):
    table = listing(tmp_path / "a.csv", ["ana,"])
    [caution] = measured(table).cautions()
    assert "--sensor" in caution
    assert measured(table, sensor="thermal").cautions() == []


def test_a_video_of_another_sensor_is_named(shared, tmp_path):
    video = write_counts(tmp_path / "a.mkv", [thermal_room()] * 3)
    with pytest.raises(SentinelError, match=r'a\.mkv" has 16-bit'):
        TakeReader(Recognition(), tmp_path).read(Clip("go", "ana", video))
    with pytest.raises(SentinelError, match=r'a\.mkv" has 16-bit'):
        evaluate(start_report(Recognition(), (), None), [video], (), tmp_path)


def test_a_hand_gesture_is_not_cleared_of_false_alerts_on_depth(shared, tmp_path):
    video = write_counts(tmp_path / "a.mkv", [thermal_room()] * 3)
    with pytest.raises(SentinelError, match="no fingers"):
        evaluate(start_report(Recognition(), (), None), [video], (), tmp_path, sensor="depth")


def test_a_recogniser_of_movement_refuses_pictures(tmp_path):
    clips = [Clip("go", f"p{n}", tmp_path / f"{n}.png") for n in range(3)]
    for clip in clips:
        cv2.imwrite(str(clip.path), np.zeros((32, 32), np.uint8))
    reader = TakeReader(Recognition(), tmp_path)
    with pytest.raises(SentinelError, match="is one picture"):
        recipe.train(clips, "hog-svm", Options(), reader, tmp_path / "m.onnx", tmp_path)


def test_an_image_classifier_says_at_once_that_timm_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: name != "timm")
    with pytest.raises(SentinelError, match="needs timm"):
        Choice("resnet18", tmp_path / "m.onnx", None, False, Options()).trainer()


def test_a_resting_class_with_nobody_in_it_is_refused_before_training(tmp_path, monkeypatch):
    poses = {"spread": perform(0, "spread"), "standing": []}
    monkeypatch.setattr(TakeReader, "read", lambda _, clip, wanted: poses[clip.label])
    clips = [Clip(label, f"p{n}", tmp_path) for label in poses for n in range(3)]
    reader = TakeReader(Recognition(), tmp_path)
    with pytest.raises(SentinelError, match='any clip of "standing"'):
        recipe.train(clips, "skeleton-svm", Options(), reader, tmp_path / "m.onnx", tmp_path)


def test_a_network_for_hands_refuses_what_is_for_bodies(run, thermal_model, tmp_path):
    command = "train", tmp_path, "--output", tmp_path / "m.onnx"
    with pytest.raises(SentinelError, match="--network for bodies"):
        run(*command, "--sensor", "depth")
    with pytest.raises(SentinelError, match="is a body model"):
        run(*command, "--from", thermal_model)
