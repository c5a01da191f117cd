"""Runs recorded footage through the pipeline. It stores nothing and notifies nobody."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from sentinel.config.site import Config
from sentinel.events import Alert, Event
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.store.footage.notes import Ended, Note
from sentinel.video.decoding import DecodedFrame
from sentinel.video.files import IncompleteVideoError, VideoFile
from sentinel.video.places import Bookmark, Gap
from sentinel.workers.footage.census import Census
from sentinel.workers.footage.marks import Marker
from sentinel.workers.footage.provenance import describe_source, has_changed

_REPORT_EVERY_S = 1.0
_BOOKMARK_EVERY_S = 1.5


def analyse(
    path: Path, name: str, perception: Perception, config: Config
) -> Iterator[Event | Note]:
    """A file's gestures, one alert for each run of them, and notes that close with `Ended`.

    Raises SentinelError for a file that has nothing to analyse.
    """
    with VideoFile(path, name=name) as video:
        source = describe_source(video)
        yield source
        analysis, problem = _Analysis(video, perception, config), None
        try:
            for frame in video:
                yield from analysis.step(frame)
        except IncompleteVideoError as error:
            problem = str(error)
        yield from analysis.finish()
    if has_changed(path, source):
        problem = (
            f'"{name}" changed while it was being analysed. Analyse it again once it is whole.'
        )
    yield Ended("done", problem)


class _Analysis:
    def __init__(self, video: VideoFile, perception: Perception, config: Config) -> None:
        self._pipeline = Pipeline(perception, config.rules)
        self._marker = Marker(config.rules, config.evidence.possible_confidence)
        self._census = Census(video.frame_period_s)
        self._pending: list[Note] = []
        self._size = 1, 1
        self._reported_s = self._bookmarked_s = -math.inf
        video.on_gap, video.on_bookmark = self._on_gap, self._on_bookmark

    def step(self, frame: DecodedFrame) -> Iterator[Event | Note]:
        self._size = frame.width, frame.height
        yield from self._found(self._pipeline.step(frame), frame.time_s)
        self._census.reach(frame.time_s, is_smeared=frame.picture.is_corrupt)
        if frame.time_s - self._reported_s >= _REPORT_EVERY_S:
            self._reported_s = frame.time_s
            self._census.look(frame, self._pipeline.view())
            yield self._census.coverage()

    def finish(self) -> Iterator[Event | Note]:
        yield from self._found(self._pipeline.finish(), math.inf)
        yield self._census.coverage()

    def _found(self, events: Iterable[Event], now_s: float) -> Iterator[Event | Note]:
        yield from self._pending
        self._pending.clear()
        for event in events:
            if not (isinstance(event, Alert) and event.continued):
                yield event
            yield from self._marker.observe(event, self._size)
        yield from self._marker.due(now_s, self._size)

    def _on_gap(self, gap: Gap) -> None:
        self._census.skip(gap)
        self._pending.append(self._marker.gap(gap))

    def _on_bookmark(self, bookmark: Bookmark) -> None:
        if bookmark.time_s - self._bookmarked_s >= _BOOKMARK_EVERY_S:
            self._bookmarked_s = bookmark.time_s
            self._pending.append(bookmark)
