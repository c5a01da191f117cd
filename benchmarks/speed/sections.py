"""The benchmark's sections. Each yields tables."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median

from benchmarks.speed import meter, serving
from benchmarks.speed.clips import (
    BUSY,
    CROWD,
    EMPTY,
    OPENING,
    SCALED,
    SIGNAL,
    TENFOLD,
    UNSEEN,
    Clip,
)
from benchmarks.speed.contenders import (
    COMMAND,
    CONTENDERS,
    DECODING,
    SENTINEL,
    TUNED,
    USUAL,
    analyze,
)
from benchmarks.speed.places import ROOT
from benchmarks.speed.race import Plan, Result, race
from benchmarks.speed.tables import Table, aim

_MAIN_CLIPS = BUSY, EMPTY, SIGNAL, CROWD
_ONCE = {SENTINEL: 1, DECODING: 1}


@dataclass(frozen=True, slots=True)
class Effort:
    runs: int | None = None
    """Takes the place of every section's own counts."""
    all_peers: bool = False

    def race(self, plan: Plan) -> Mapping[tuple[Clip, str], Result]:
        extra = {TUNED: 1, USUAL: 1} if self.all_peers else {}
        counts = {
            clip: {name: self.runs or count for name, count in (extra | planned).items()}
            for clip, planned in plan.items()
        }
        return race(counts, CONTENDERS)


def peers(effort: Effort) -> Iterator[Table]:
    plan = {
        BUSY: {SENTINEL: 3, DECODING: 3, TUNED: 2, USUAL: 1},
        # Start-up is most of these runs, so what is left is noisy.
        EMPTY: {SENTINEL: 5, DECODING: 5, TUNED: 1},
    }
    results = effort.race(plan)
    yield _costs("Busy and empty", results)
    cost = {key: result.cost for key, result in results.items()}
    busy, empty = cost[BUSY, SENTINEL], cost[EMPTY, SENTINEL]
    ratios = [
        aim("Busy: tuned stack / Sentinel", cost[BUSY, TUNED] / busy, least=3),
        aim("Busy: usual stack / Sentinel", cost[BUSY, USUAL] / busy, least=7),
        aim("Empty: Sentinel / decoding alone", empty / cost[EMPTY, DECODING], most=1.4),
    ]
    yield Table("Ratios of CPU time, without start-up", ratios)


def signals(effort: Effort) -> Iterator[Table]:
    counts = {SENTINEL: 2, DECODING: 2, TUNED: 1}
    yield _costs("Signals", effort.race(dict.fromkeys((SIGNAL, CROWD), counts)))


def sizes(effort: Effort) -> Iterator[Table]:
    yield _costs("Picture sizes", effort.race(dict.fromkeys(SCALED, _ONCE)))


def unseen(effort: Effort) -> Iterator[Table]:
    results = effort.race(dict.fromkeys(UNSEEN, _ONCE))
    yield _costs("Clips that speed was not tuned on", results)


def growth(effort: Effort) -> Iterator[Table]:
    plan = {}
    for small, large in TENFOLD:
        plan |= {small: {SENTINEL: 2}, large: {SENTINEL: 1}}
    results = effort.race(plan)
    yield _costs("Ten times the people, and the minutes", results)
    cpu_s = {clip: results[clip, SENTINEL].cost * clip.duration_s for clip in plan}
    ratios = [
        aim(f"{large.name} / {small.name}", cpu_s[large] / cpu_s[small], most=10)
        for small, large in TENFOLD
    ]
    yield Table("Growth of CPU time, without start-up", ratios)


def stages(_effort: Effort) -> Iterator[Table]:
    command = [sys.executable, "-m", "benchmarks.speed.stages", *(c.file() for c in _MAIN_CLIPS)]
    _, out = meter.run(command, {**os.environ, "PYTHONPATH": str(ROOT)})
    rows = []
    for clip, spent_s in zip(_MAIN_CLIPS, map(json.loads, out.splitlines()), strict=True):
        spent_ms = {stage: 1000 * each / clip.duration_s for stage, each in spent_s.items()}
        rows.append({"Clip": clip.name, **spent_ms, "All": sum(spent_ms.values())})
    yield Table("CPU ms for each second of video, by stage", rows)


def serve(_effort: Effort) -> Iterator[Table]:
    yield Table("One camera through serve", [serving.watch(clip) for clip in _MAIN_CLIPS])


def upload(effort: Effort) -> Iterator[Table]:
    with serving.uploader() as contender:
        plan = {clip: {"Upload": effort.runs or 1} for clip in _MAIN_CLIPS}
        results = race(plan, {"Upload": contender})
    yield _costs("Uploads through the API", results)


def start(effort: Effort) -> Iterator[Table]:
    runs = range(effort.runs or 5)
    help_s = median(meter.run([COMMAND, "--help"], os.environ)[0].wall_s for _ in runs)
    opening_s = median(analyze(OPENING.file()).wall_s for _ in runs)
    rows = [
        aim("`sentinel --help`", help_s, most=0.3),
        aim("A warm `analyze` of two 1080p frames, until it exits", opening_s, most=2),
    ]
    yield Table("Start-up, in seconds of wall time", rows)


def _costs(title: str, results: Mapping[tuple[Clip, str], Result]) -> Table:
    return Table(title, [result.row() for result in results.values()])


SECTIONS = {
    each.__name__: each
    for each in (peers, signals, sizes, unseen, growth, stages, serve, upload, start)
}
