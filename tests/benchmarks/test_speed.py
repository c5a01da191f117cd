import os
import shutil
import sys
from pathlib import Path
from statistics import mean

import av
import numpy as np
import pytest

from benchmarks.speed import contenders, making, meter, sections
from benchmarks.speed import race as racing
from benchmarks.speed.clips import Clip
from benchmarks.speed.meter import Usage
from benchmarks.speed.stages import Stopwatch
from benchmarks.speed.tables import Table, aim
from tests.support.clips import write_clip

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")

BURN = "import time\nwhile time.process_time() < 0.2: pass"


@pytest.fixture
def clip(tmp_path):
    """Two seconds long."""
    images = [np.full((48, 64, 3), 8 * number, np.uint8) for number in range(30)]
    write_clip(path := tmp_path / "clip.mp4", images, rate=making.RATE)
    return Clip("clip", path, third_folds_s=(1.0,))


def python(code):
    return meter.run([sys.executable, "-c", code], os.environ)


@pytest.mark.parametrize("start", ["run", "Popen"])
def test_a_child_is_charged_even_if_it_outlives_its_parent(start):
    usage, _ = python(
        f"import subprocess, sys; subprocess.{start}([sys.executable, '-c', {BURN!r}])"
    )
    assert usage.cpu_s >= 0.2


def test_memory_is_summed_over_the_tree():
    hold = "import time; held = b'x' * 60_000_000; "
    child = [sys.executable, "-c", hold + "time.sleep(0.7)"]
    usage, _ = python(hold + f"import subprocess; subprocess.run({child!r})")
    assert 120 < usage.peak_mb < 180


def test_a_command_that_fails_is_an_error_and_not_a_cheap_run():
    with pytest.raises(RuntimeError, match="no model"):
        python("raise SystemExit('no ' + 'model')")


def test_a_stack_pays_for_decoding_once(monkeypatch):
    parts = {"tuned": (Usage(6, 7, 800), 1.0), "hands": (Usage(5, 5, 200), 1.5)}
    monkeypatch.setattr(contenders, "_part", lambda python, part, video: parts[part])
    assert contenders.stack("tuned", Path()) == Usage(9.5, 10.5, 1000)


def test_every_contender_runs_on_average_at_the_middle(clip):
    order = [name for _, name in racing.turns({clip: {"quick": 4, "slow": 2, "slowest": 1}})]
    for name in set(order):
        assert mean(at for at, each in enumerate(order) if each == name) == 3


def test_each_contender_loses_its_own_start_up(clip, monkeypatch):
    monkeypatch.setattr(racing, "START_UP", Clip("start-up", Path("tiny.mp4")))
    ours = iter([3.0, 9.0, 2.0])
    runners = {
        "ours": lambda video: Usage(next(ours) if video == clip.path else 1.0, 4.0, 50.0, 1),
        "peer": lambda video: Usage(9.0 if video == clip.path else 5.0, 10.0, 70.0),
    }
    results = racing.race({clip: {"ours": 3, "peer": 1}}, runners)
    assert Table("Costs", [each.row() for each in results.values()]).markdown().splitlines()[
        2:
    ] == [
        "| Clip | Contender | CPU s/s | Range | With start-up | Wall s | Peak MB | Alerts | Runs |",
        "|---|---|---|---|---|---|---|---|---|",
        "| clip | ours | 1.00 | 0.500 to 4.00 | 1.50 | 4.00 | 50 | 1 of 1 | 3 |",
        "| clip | peer | 2.00 |  | 4.50 | 10.0 | 70 |  | 1 |",
    ]


@pytest.mark.parametrize(
    ("value", "bound", "met"),
    [
        (3.0, {"least": 3}, "yes"),
        (2.9, {"least": 3}, "no"),
        (1.3, {"most": 1.4}, "yes"),
        (1.5, {"most": 1.4}, "no"),
        (-0.2, {"most": 1.4}, "no"),
    ],
)
def test_an_aim_is_met_only_within_its_bound(value, bound, met):
    assert aim("ratio", value, **bound)["Met"] == met


def test_a_stage_is_not_charged_for_the_stage_that_it_calls():
    clock = [0.0]

    class Palms:
        def find(self):
            clock[0] += 2

    class People:
        def detect(self):
            clock[0] += 1
            Palms().find()

    stopwatch = Stopwatch(lambda: clock[0])
    stopwatch.wrap("Palms", Palms)
    stopwatch.wrap("People", People)
    People().detect()
    clock[0] += 4
    spent_s = {stage: each for stage, each in stopwatch.take().items() if each}
    assert spent_s == {"People": 1, "Palms": 2, "Rest": 4}


def test_a_scaled_and_repeated_clip_keeps_every_frame_in_time(clip, tmp_path):
    making.scale(clip.path, (128, 96), None, scaled := tmp_path / "scaled.mp4")
    making.repeat(scaled, 3, repeated := tmp_path / "repeated.mp4")
    with av.open(repeated) as container:
        frames = [(frame.width, round(frame.time * making.RATE)) for frame in container.decode()]
    assert frames == [(128, number) for number in range(90)]


def test_the_ratios_compare_what_is_left_after_start_up(clip, monkeypatch):
    busy, empty = clip, Clip("empty", shutil.copy(clip.path, clip.path.with_stem("empty")))
    start_up = Clip("start-up", Path("tiny.mp4"))
    monkeypatch.setattr(racing, "START_UP", start_up)
    monkeypatch.setattr(sections, "BUSY", busy)
    monkeypatch.setattr(sections, "EMPTY", empty)
    for name, cpu_s in {
        contenders.SENTINEL: (2, 4, 3.5),
        contenders.DECODING: (1, 2, 2),
        contenders.TUNED: (7, 15, 14),
        contenders.USUAL: (6, 18, 17),
    }.items():
        usages = [Usage(each, 1, 1) for each in cpu_s]
        by_video = dict(zip((start_up.path, busy.path, empty.path), usages, strict=True))
        monkeypatch.setitem(contenders.CONTENDERS, name, by_video.get)
    _, ratios = sections.peers(sections.Effort())
    assert [(row["Value"], row["Met"]) for row in ratios.rows] == [
        (4, "yes"),
        (6, "no"),
        (1.5, "no"),
    ]
