"""The committed baselines, a little under the figures in docs/tracking.md."""

import importlib
import importlib.util

import pytest

from sentinel.detection.choice import load_detector


@pytest.fixture
def benchmark(missing):
    if not importlib.util.find_spec("trackeval"):
        missing("needs trackeval: see docs/tracking.md")
    return importlib.import_module("benchmarks.tracking")


@pytest.mark.parametrize(("fps", "baseline"), [(None, 68.6), (5, 68.1), (2, 65.2)])
def test_hota_on_mot17_holds_its_baseline(shared, benchmark, fps, baseline):
    folders = [shared / "data/tracking" / name for name in benchmark.TUNING + benchmark.HELD_OUT]
    hota, _ = benchmark.combined(benchmark.score_sequence(folder, fps) for folder in folders)
    assert hota >= baseline


def test_hota_on_the_busy_street_holds_its_baseline(shared, benchmark):
    video = shared / "data/street/busy.mp4"
    steps = benchmark.detected_steps(video, load_detector("yolo")[0], fps=2)
    hota, _ = benchmark.combined([benchmark.score_video(video, steps, appearance=True)])
    # Wider slack, since the detector's arithmetic differs between processors.
    assert hota >= 45.5
