"""One simulated signal, in every form, through the real pipeline."""

import os
import re

import av
import numpy as np
import pytest

from sentinel.geometry import Box
from sentinel.simulation.movements import signal
from sentinel.simulation.scenes import signalling
from sentinel.store.footage.notes import Ended
from sentinel.video.clips import encode_frames
from sentinel.video.files import VideoFile
from tests.support.batches import analyse
from tests.support.clips import BLUE, GREEN, GREY, RED, corner_colours, quadrants
from tests.support.footage import alerts, gestures
from tests.support.forms import FORMS, RATE, Form, write_form

SIZE = 480, 360


@pytest.fixture(scope="module")
def scene():
    movement = signal(np.random.default_rng(0), fold_s=0.3, pause_s=0.3, reopens=False, lead_s=0.2)
    return signalling(0, hand_px=56, movement=movement, size=SIZE)


@pytest.fixture(scope="module")
def images(scene):
    end_s = scene.signals[0].folds[-1].closed_s + 0.6
    return [scene.render(time_s) for time_s in np.arange(0, end_s, 1 / RATE)]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)
def test_every_form_gives_the_same_alert(tmp_path, scene, images, form):
    found = analyse(write_form(tmp_path, form, images))
    closed_s = [fold.closed_s - form.start_s for fold in scene.signals[0].folds]
    assert [gesture.time_s for gesture in gestures(found)] == pytest.approx(closed_s, abs=0.3)
    (alert,) = alerts(found)
    (person,) = scene.truth(alert.gesture.time_s + form.start_s)
    assert alert.gesture.box.iou(person.box.intersection(Box(0, 0, *SIZE))) > 0.8
    assert found[-1] == Ended("done")


def test_a_truncated_file_gives_its_alert_and_then_where_it_ends(tmp_path, images):
    form = Form("cut.mkv", "matroska")
    path = write_form(tmp_path, form, images + images[-1:] * 2 * RATE)
    with av.open(path) as container:
        cut = next(p for p in container.demux() if p.pts * p.time_base >= len(images) / RATE)
    os.truncate(path, cut.pos + cut.size // 2)
    found = analyse(path)
    assert len(alerts(found)) == 1
    ended_s = float(re.search(r"cut short: it ends at (\S+) s", found[-1].problem)[1])
    assert ended_s == pytest.approx(len(images) / RATE, abs=0.5)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)
def test_every_form_can_be_played_back(tmp_path, form):
    with VideoFile(write_form(tmp_path, form, [quadrants()] * RATE)) as video:
        encode_frames(iter(video), tmp_path / "played.mp4", 0.0)
    with VideoFile(tmp_path / "played.mp4") as played:
        assert np.abs(corner_colours(next(iter(played))) - [RED, GREEN, BLUE, GREY]).max() < 30
