"""Runs contenders in turns on the same clips, and takes their start-up out."""

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.speed.clips import START_UP, Clip
from benchmarks.speed.meter import Usage
from benchmarks.speed.tables import Row

Plan = Mapping[Clip, Mapping[str, int]]
"""How many times each contender runs on each clip."""


@dataclass(frozen=True, slots=True)
class Result:
    clip: Clip
    contender: str
    runs: Sequence[Usage]
    start_up_s: float

    @property
    def costs(self) -> list[float]:
        """Each run's CPU seconds for a second of video, without start-up."""
        return [(run.cpu_s - self.start_up_s) / self.clip.duration_s for run in self.runs]

    @property
    def cost(self) -> float:
        return median(self.costs)

    def row(self) -> Row:
        return {
            "Clip": self.clip.name,
            "Contender": self.contender,
            "CPU s/s": self.cost,
            "Range": (min(self.costs), max(self.costs)) if len(self.runs) > 1 else None,
            "With start-up": median(run.cpu_s for run in self.runs) / self.clip.duration_s,
            "Wall s": median(run.wall_s for run in self.runs),
            "Peak MB": round(max(run.peak_mb for run in self.runs)) or None,
            "Alerts": self._alerts(),
            "Runs": len(self.runs),
        }

    def _alerts(self) -> str | None:
        counts = sorted({run.alerts for run in self.runs} - {None})
        return (
            f"{' or '.join(map(str, counts))} of {len(self.clip.third_folds_s)}" if counts else None
        )


def turns(plan: Plan) -> list[tuple[Clip, str]]:
    """Each pair's runs are spread evenly about the middle, so that a steady drift cancels."""
    timed = [
        ((turn + 0.5) / count, clip, contender)
        for clip, counts in plan.items()
        for contender, count in counts.items()
        for turn in range(count)
    ]
    return [(clip, contender) for _, clip, contender in sorted(timed, key=lambda each: each[0])]


def race(
    plan: Plan, contenders: Mapping[str, Callable[[Path], Usage]]
) -> dict[tuple[Clip, str], Result]:
    """A contender's start-up is measured as often as its most repeated clip."""
    start_ups = defaultdict(int)
    for counts in plan.values():
        for contender, count in counts.items():
            start_ups[contender] = max(start_ups[contender], count)
    runs = defaultdict(list)
    for clip, contender in turns({START_UP: start_ups, **plan}):
        usage = contenders[contender](clip.file())
        print(f"{clip.name}, {contender}: {usage.cpu_s:.2f} CPU s", file=sys.stderr)
        runs[clip, contender].append(usage)
    return {
        (clip, name): Result(
            clip, name, runs[clip, name], median(run.cpu_s for run in runs[START_UP, name])
        )
        for clip, counts in plan.items()
        for name in counts
    }
