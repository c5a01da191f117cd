"""Cuts footage into pieces, and only as far as it takes to keep every core busy to the end."""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sentinel.errors import SentinelError
from sentinel.video.sequences import pictures_in
from sentinel.video.survey import survey
from sentinel.workers.footage.pieces import ENTRANCES_TRIED, Entrance, Piece, Reel, Video
from sentinel.workers.footage.provenance import describe_source

_SHORTEST_LEAD_INS, _LONGEST_LEAD_INS = 3, 40
"""A short piece is mostly overlap. A long one may hold all the busy hours while cores idle."""
_SPARE_SHARE = 0.25
_USUAL_BYTES_A_SECOND = 250_000


@dataclass(frozen=True, slots=True)
class Plan:
    """For one recording. Without pieces, `problem` says why its one file cannot be analysed."""

    reels: tuple[Reel, ...] = ()
    pieces: tuple[Piece, ...] = ()
    problem: str | None = None


def plan_each(videos: Sequence[Video], cores: int, lead_in_s: float) -> Iterator[Plan]:
    """A file is spread over as many cores as its share of the footage that is left."""
    sizes = [_size_bytes(video) for video in videos]
    left_bytes = sum(sizes)
    for video, size_bytes in zip(videos, sizes, strict=True):
        share = math.ceil(cores * size_bytes / max(left_bytes, 1) - _SPARE_SHARE)
        left_bytes -= size_bytes
        try:
            reel, entrances = _describe(video), [Entrance()]
            if _piece_count(reel.length_s, share, lead_in_s) > 1:
                reel, entrances = _surveyed(reel)
        except SentinelError as error:
            yield Plan(problem=str(error))
        else:
            yield _cut([reel], entrances, share, lead_in_s)


def plan_joined(videos: Sequence[Video], cores: int, lead_in_s: float) -> Iterator[Plan]:
    """A file that cannot be read ends the recording, as its neighbours do not meet."""
    reels: list[Reel] = []
    entrances: list[Entrance] = []
    for video in videos:
        start_s = reels[-1].end_s if reels else 0.0
        try:
            reel, found = _surveyed(replace(_describe(video), number=len(reels), start_s=start_s))
        except SentinelError as error:
            if reels:
                yield _cut(reels, entrances, cores, lead_in_s)
            yield Plan(problem=str(error))
            reels, entrances = [], []
        else:
            reels.append(reel)
            entrances += found
    if reels:
        yield _cut(reels, entrances, cores, lead_in_s)


def _size_bytes(video: Video) -> int:
    with suppress(OSError):
        files = pictures_in(video.path) if video.path.is_dir() else [video.path]
        return sum(file.stat().st_size for file in files)
    return 0


def _describe(video: Video) -> Reel:
    with video.open() as file:
        source = describe_source(file)
        length_s = source.duration_s or source.size_bytes / _USUAL_BYTES_A_SECOND
        return Reel(video, source, file.frame_period_s, length_s)


def _surveyed(reel: Reel) -> tuple[Reel, list[Entrance]]:
    found = survey(reel.video.path, reel.video.name, reel.video.fps)
    inner = (Entrance(reel.start_s + each.time_s, reel.number, each) for each in found.bookmarks)
    return replace(reel, length_s=found.length_s), [Entrance(reel.start_s, reel.number), *inner]


def _piece_count(length_s: float, cores: int, lead_in_s: float) -> int:
    if cores <= 1:
        return 1
    turns = math.ceil(length_s / (cores * _LONGEST_LEAD_INS * lead_in_s))
    return max(min(cores * turns, int(length_s / (_SHORTEST_LEAD_INS * lead_in_s))), 1)


def _cut(reels: list[Reel], entrances: list[Entrance], cores: int, lead_in_s: float) -> Plan:
    reels = [replace(reel, is_last=reel is reels[-1]) for reel in reels]
    length_s = reels[-1].end_s
    count = _piece_count(length_s, cores, lead_in_s)
    starts = [(Entrance(), 0)]
    for number in range(1, count):
        after = bisect.bisect(
            entrances, number * (length_s - lead_in_s) / count, key=lambda each: each.time_s
        )
        for entrance in reversed(entrances[max(after - ENTRANCES_TRIED, 0) : after]):
            from_s = math.ceil(entrance.time_s + lead_in_s)
            if from_s > starts[-1][1] + 2 * lead_in_s and entrance.opens(reels[entrance.reel]):
                starts.append((entrance, from_s))
                break
    ends = [from_s for _, from_s in starts[1:]]
    pieces = (
        Piece(_reels_before(until_s, reels[entrance.reel :]), entrance, from_s, until_s)
        for (entrance, from_s), until_s in itertools.zip_longest(starts, ends)
    )
    return Plan(tuple(reels), tuple(pieces))


def _reels_before(until_s: int | None, reels: Sequence[Reel]) -> tuple[Reel, ...]:
    return tuple(itertools.takewhile(lambda reel: reel.start_s < (until_s or math.inf), reels))
