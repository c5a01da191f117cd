"""From simulated clips to an alert, through the commands alone."""

import json
from dataclasses import replace

import numpy as np
import pytest

from sentinel.simulation.movements import signal
from sentinel.simulation.recording import write_video
from sentinel.simulation.scenes import signalling
from tests.support.histories import showing

pytest.importorskip("torch")


def film(path, seed, movement):
    """The hand is up from the first frame, and stays up."""
    scene = signalling(
        seed, movement=movement, hand_px=72, hold="shoulder", start_s=0.0, size=(480, 360)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_video(replace(scene, duration_s=movement.duration_s), path)
    return path


@pytest.fixture(scope="module")
def site(shared, run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for seed in range(5):
        movement = showing(np.random.default_rng(seed), "two", times=1)
        film(folder / f"clips/victory/p{seed}_1.mp4", seed, movement)
    (folder / "config.yaml").write_text(
        "recognition:\n  models: [signal_for_help.onnx, victory.onnx]\n"
        "rules:\n  - gesture: signal_for_help\n  - gesture: victory\n"
    )
    options = "--output", folder / "victory.onnx", "--work", folder, "--epochs", 6
    assert "Tested on p4." in run("train", folder / "clips", *options)
    return folder


def findings(run, site, seed, movement):
    video = film(site / f"unseen-{seed}.mp4", seed, movement)
    lines = run("analyze", video, "--json", "--config", site / "config.yaml").splitlines()
    return [(event["type"], event["gesture"]) for event in map(json.loads, lines)]


def test_a_new_gesture_counts_once_each_time_and_raises_an_alert(run, site):
    found = findings(run, site, 100, showing(np.random.default_rng(100), "two", times=3))
    assert found == [("gesture", "victory")] * 3 + [("alert", "victory")]


def test_a_look_alike_of_it_raises_none(run, site):
    assert findings(run, site, 101, showing(np.random.default_rng(101), "point", times=3)) == []


def test_the_signal_for_help_still_alerts_beside_it(run, site):
    found = findings(run, site, 102, signal(np.random.default_rng(102), fold_s=0.3, pause_s=0.3))
    assert [event for event in found if event[0] == "alert"] == [("alert", "signal_for_help")]


def test_evaluating_on_the_training_people_is_called_flattering(run, site):
    options = "--model", site / "victory.onnx", "--report", site / "report.html", "--work", site
    assert "trained on clips of p0, p1, p2, p3," in run("evaluate", site / "clips", *options)
    output = run("evaluate", site / "clips", *options, "--person", "p4")
    assert "flatter" not in output
    assert "were reported for 1 of 1 clips" in output
    assert 'alt="Confusion matrix' in (site / "report.html").read_text()
