"""The clips, and the truth about them. Those that are made are kept until `MADE` is deleted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import av

from benchmarks.speed import making
from benchmarks.speed.places import DATA, MADE
from sentinel.simulation import scenes
from sentinel.simulation.scene import Scene
from sentinel.simulation.sensor import Sensor
from sentinel.store.atomic import drafting


@dataclass(frozen=True)
class Clip:
    name: str
    path: Path
    third_folds_s: tuple[float, ...] = ()
    """When each alert is due."""
    make: Callable[[Path], None] | None = None

    def file(self) -> Path:
        if self.make and not self.path.exists():
            with drafting(self.path) as draft:
                self.make(draft)
        return self.path

    @cached_property
    def duration_s(self) -> float:
        with av.open(self.file()) as container:
            return container.duration / av.time_base


def _simulated(name: str, stem: str, scene: Scene) -> Clip:
    due_s = tuple(sorted(signal.folds[2].closed_s for signal in scene.signals))
    return Clip(f"{name} (simulated)", MADE / f"{stem}.mp4", due_s, partial(making.render, scene))


def _crowd(name: str, people: int, raised: int, signallers: int, seed: int = 9400) -> Clip:
    scene = scenes.crowd(seed, people=people, raised=raised, signallers=signallers, **_FILMED)
    return _simulated(name, f"crowd-{seed}-{people}-{raised}-{signallers}", scene)


def _scaled(clip: Clip, size: tuple[int, int]) -> Clip:
    path = MADE / f"{clip.path.stem}-{size[1]}p.mp4"
    make = partial(making.scale, clip.path, size, None)
    return Clip(f"{clip.name}, {size[1]}p", path, clip.third_folds_s, make)


def _repeated(clip: Clip, times: int) -> Clip:
    """For clips in which nobody signals."""
    path = MADE / f"{clip.path.stem}-x{times}.mp4"
    return Clip(f"{clip.name}, {times} times", path, (), partial(making.repeat, clip.path, times))


_FILMED = {"sensor": Sensor(fps=making.RATE, noise=2), "size": making.FULL_HD}
_SIZES = (854, 480), (1280, 720), (3840, 2160)

BUSY = Clip("Busy street (real)", DATA / "street/busy.mp4")
EMPTY = Clip("Empty street (composed)", DATA / "street/empty.mp4")
SIGNAL = Clip("One signaller (composed)", DATA / "signal/composed/three-folds-p0-96px.mp4", (5.2,))
CROWD = _crowd("Ten raised hands", 10, 10, 3)
START_UP = Clip("Start-up", MADE / "tiny.mp4", (), partial(making.scale, EMPTY.path, (320, 180), 2))
OPENING = Clip(
    "Opening", MADE / "opening.mp4", (), partial(making.scale, BUSY.path, making.FULL_HD, 2)
)
SCALED = [_scaled(clip, size) for clip in (BUSY, SIGNAL) for size in _SIZES]

UNSEEN = [
    Clip("Overhead hall (real)", DATA / "negatives/fixed-cameras/overhead-hall.mp4"),
    _repeated(Clip("At home (real)", DATA / "negatives/home/s1_adl_10.mp4"), 4),
    _simulated(
        "A signaller among others",
        "signalling-9500",
        scenes.signalling(9500, bystanders=2, **_FILMED),
    ),
    _crowd("Twenty people", 20, 4, 2, seed=9501),
]
"""Never profile or tune on these."""

TENFOLD = [
    (_crowd("1 person signalling", 1, 1, 1), _crowd("10 people signalling", 10, 10, 10)),
    (_crowd("7 people, 1 signalling", 7, 1, 1), _crowd("70 people, 10 signalling", 70, 10, 10)),
    (BUSY, _repeated(BUSY, 10)),
]

ALL = [START_UP, OPENING, CROWD, *SCALED, *UNSEEN, *(clip for pair in TENFOLD for clip in pair)]
