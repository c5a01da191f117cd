"""Signs that the models misread at first sight, and what reading a sign costs."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.tasks.trials import DEVELOPMENT_PERSON, trials
from sentinel.commanding.operators import Operators
from sentinel.commands import Prompt
from sentinel.config.commands import Commands
from sentinel.inference.work import Work
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.tasks import Pointing, instructing
from sentinel.tracking.tracker import Tracker
from sentinel.video.frame import Frame
from tests.support.footage import perception

pytestmark = pytest.mark.usefixtures("shared")


def frames_of_sign(scene, number=0):
    bout = scene.actors[0].arms.bouts[number]
    times_s = (at for at in scene.frame_times() if bout.start_s - 0.6 < at < bout.peak_s)
    return [Frame.from_rgb(at, scene.render(at)) for at in times_s]


def given_in(frames):
    pipeline = Pipeline(perception(), [], commands=Commands(tasks=True))
    for frame in frames:
        pipeline.step(frame)
    *_, prompt = (it for it in pipeline.take_commands() if isinstance(it, Prompt))
    return [words for _, words in prompt.given]


@pytest.mark.parametrize(
    ("trial", "number", "words"),
    [
        pytest.param(23, 1, "90° from the camera's view", id="an arm along a shelf"),
        pytest.param(11, 1, "land", id="crossed gloves"),
        pytest.param(15, 1, "0° from the camera's view", id="a raised arm that looks short"),
        pytest.param(25, 1, "70 m", id="a doubtful thumb"),
        pytest.param(28, 1, "80 m", id="a leaning forearm"),
    ],
)
def test_a_hard_sign_is_read(trial, number, words):
    assert given_in(frames_of_sign(trials(DEVELOPMENT_PERSON)[trial].scene, number)) == [words]


def test_gloves_that_touch_at_the_fingertips_still_command():
    assert given_in(frames_of_sign(instructing(5222, ["come_to_me"]))) == ["return"]


def test_a_sign_is_read_from_three_frames_a_second():
    assert given_in(frames_of_sign(instructing(5102, [4], fps=3))) == ["40 m"]


@pytest.mark.parametrize(("aside_px", "is_same"), [(0, True), (60, False)])
def test_the_operator_moves_to_a_second_box_only_if_it_has_the_same_neck(aside_px, is_same):
    frame = Frame.from_rgb(0, instructing(5102, []).render(0))
    person = max(perception().detector.detect(frame, frame.box, 512), key=lambda it: it.score)
    double = replace(person, keypoints=person.keypoints + np.array([aside_px, 0, 0]))
    (first,) = Tracker(iter([1])).update(0, [person])
    (second,) = Tracker(iter([2])).update(0, [double])
    operators = Operators(None, reader=None)
    operators.count(frame, [first])
    operators.carry_over(frame, [first, second], second.id)
    assert operators.track == (second if is_same else first).id


@pytest.mark.parametrize(
    ("settings", "is_spared"), [({}, True), ({"single": {"freeze": "hover"}}, False)]
)
def test_a_sign_that_was_read_is_only_checked_on_unless_more_may_follow(settings, is_spared):
    frames, works = frames_of_sign(instructing(5102, [Pointing(270)])), []
    commands = Commands(tasks=True, **settings)
    pipeline = Pipeline(perception(), [], lambda work: not works.append(work), commands=commands)
    for frame in frames[:-6]:
        pipeline.step(frame)
    works.clear()
    for frame in frames[-6:]:
        pipeline.step(frame)
    assert works.count(Work.GESTURE) > 0
    assert (works.count(Work.GESTURE) < 4) == is_spared
