"""What a camera commands when its pictures, its operator or its models fail half way."""

from dataclasses import replace

import numpy as np
import pytest

from sentinel.commands import HOVER, Command
from sentinel.config.commands import Commands
from sentinel.pipeline import Pipeline
from sentinel.simulation.arms.tasks import Pointing, instructing
from sentinel.video.frame import Frame
from tests.support.footage import perception

pytestmark = pytest.mark.usefixtures("shared")

FPS = 6
RESET, GAP = "reset", None
GO, LOST = ("go", "gesture"), (HOVER, "operator_lost")


@pytest.fixture(scope="module")
def spread():
    """Pictures of an operator at rest, raising their arms, and keeping them spread."""
    scene = instructing(5102, ["move_away"], fps=FPS)
    pictures = [scene.render(at) for at in scene.frame_times() if at < 4]
    return pictures[:FPS], pictures[FPS : 2 * FPS], pictures[2 * FPS :]


def news_of(*parts, is_noisy=True, **settings):
    pipeline = Pipeline(perception(), [], commands=Commands.model_validate(settings))
    for number, picture in enumerate(each for part in parts for each in part):
        if picture is RESET:
            pipeline.reset_commands()
        elif picture is not GAP:
            # A live sensor never gives the same picture twice.
            noise = np.zeros_like(picture)
            noise[:, : 12 * number * is_noisy] = 1
            pipeline.step(Frame.from_rgb(number / FPS, picture ^ noise))
    return pipeline.take_commands()


def commands_of(*parts, **settings):
    news = news_of(*parts, **{"single": {"move_away": "go"}} | settings)
    return [(it.name, it.reason) for it in news if isinstance(it, Command)]


def test_a_gesture_that_goes_on_through_a_reset_is_not_given_again(spread):
    rest, rise, held = spread
    assert commands_of(rest, rise, held, [RESET], held[::-1], held) == [GO]


def test_a_gesture_begun_before_a_reset_does_not_count(spread):
    rest, rise, held = spread
    assert commands_of(rest, rise[:5], [RESET], rise[5:], held) == []


def test_a_gesture_counts_again_once_the_arms_have_dropped(spread):
    rest, rise, held = spread
    assert commands_of(rest, rise, [RESET], rise[::-1], rest, rise, held) == [GO]


def test_arms_that_are_hidden_for_a_moment_are_not_taken_to_have_dropped(spread):
    rest, rise, held = spread
    hidden = [np.full_like(held[0], 90)] * 7
    assert commands_of(rest, rise, held, hidden, held[::-1], held).count(GO) == 1


def test_an_outage_loses_the_operator(spread):
    rest, *_ = spread
    assert commands_of(rest, [GAP] * 15, rest) == [LOST]


def test_a_frozen_picture_gives_hover_and_is_not_read_as_a_held_sign():
    scene = instructing(5102, [Pointing(270)], fps=FPS)
    pictures = [scene.render(at) for at in scene.frame_times() if at < 2]
    news = news_of(pictures, pictures[-1:] * 3 * FPS, is_noisy=False, tasks=True)
    assert [(it.name, it.reason) for it in news if isinstance(it, Command)] == [LOST]
    assert not any(it.given for it in news if not isinstance(it, Command))


def test_someone_who_takes_over_does_not_inherit_the_task():
    scene = instructing(5102, [Pointing(270)], bystander=[], fps=FPS)
    first, second = (replace(scene, actors=(actor,)) for actor in scene.actors)
    pictures = [(first if at < 4 else second).render(at) for at in scene.frame_times() if at < 6]
    news = news_of(pictures, tasks=True, gloves="none")
    assert any(prompt.given for prompt in news)
    assert news[-1].given == ()
    assert "someone else" in news[-1].refusal
