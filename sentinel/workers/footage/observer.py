"""Runs one piece through the pipeline. It needs only its arguments, and leaves nothing behind."""

import functools
import math
from collections.abc import Iterable, Iterator

from sentinel.config.recognition import Recognition
from sentinel.config.sensor import Sensor
from sentinel.config.site import Config
from sentinel.events import Event, Gesture
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.store.footage.notes import Method
from sentinel.video.decoding import DecodedFrame
from sentinel.video.files import NothingToAnalyseError
from sentinel.video.places import Bookmark, Gap
from sentinel.video.recordings import Recording
from sentinel.video.sensors import WrongSensorError, check_sensor
from sentinel.workers.footage.census import look_at
from sentinel.workers.footage.observations import (
    Look,
    Observation,
    PieceEnd,
    Progress,
    ReelEnd,
    Seam,
    second_of,
)
from sentinel.workers.footage.pieces import Entrance, Piece, Reel
from sentinel.workers.footage.provenance import describe_method
from sentinel.workers.suitability import check_suitability

_BOOKMARK_EVERY_S = 1.5


def prepare(config: Config) -> Method:
    perception = _perception(config.recognition)
    warnings = check_suitability(perception, config.rules, config.footage.sensor)
    return describe_method(perception, config, warnings)


def observe(piece: Piece, config: Config) -> Iterator[Observation]:
    sensor = config.footage.sensor
    pipeline = Pipeline(_perception(config.recognition), config.rules, sensor=sensor)
    observer = _Observer(piece, pipeline, sensor)
    for reel in piece.reels:
        if reel.number >= piece.entrance.reel and not observer.is_done:
            with reel.video.open() as video:
                yield from observer.read(reel, video)
    yield PieceEnd()


@functools.lru_cache(maxsize=1)
def _perception(settings: Recognition) -> Perception:
    expect_callers(1)
    return Perception.load(settings)


class _Observer:
    """Whatever leads up to the frame at a seam is reported by the earlier piece."""

    def __init__(self, piece: Piece, pipeline: Pipeline, sensor: Sensor) -> None:
        self.is_done = False
        self._piece, self._pipeline, self._sensor = piece, pipeline, sensor
        self._is_leading_in = piece.from_s > 0
        self._early: list[Gesture] = []
        self._look: Look | None = None
        self._second = -1

    def read(self, reel: Reel, video: Recording) -> Iterator[Observation]:
        if self._is_leading_in and reel.start_s >= self._piece.from_s:
            yield self._take_over(reel.start_s)
        entrance, reading = self._piece.entrance, _Reading(reel, video)
        try:
            for frame in reading.frames(
                entrance.bookmark if entrance.reel == reel.number else None
            ):
                check_sensor(frame, self._sensor, f'"{reel.video.name}"')
                yield from self._step(frame, reading)
                if self.is_done:
                    return
        except (NothingToAnalyseError, WrongSensorError) as error:
            yield from self._own([ReelEnd(failure=str(error))])
            return
        yield from self._own([reading.progress(), *reading.notes()])
        yield from self._gestures(self._pipeline.finish() if reel.is_last else [])
        yield from self._own([ReelEnd(video.cut_short_s)])

    def _step(self, frame: DecodedFrame, reading: _Reading) -> Iterator[Observation]:
        notes, second = reading.notes(), second_of(frame.time_s)
        yield from self._own(notes)
        if second > self._second:
            self._second, self._look = second, look_at(frame, self._pipeline.view(), self._sensor)
            yield from self._own([reading.progress(), self._look])
            self.is_done = second >= (self._piece.until_s or math.inf)
            if self._is_leading_in and second >= self._piece.from_s:
                yield self._take_over(frame.time_s)
        if not self.is_done:
            yield from self._gestures(self._pipeline.step(frame))

    def _gestures(self, events: Iterable[Event]) -> Iterable[Observation]:
        gestures = [event for event in events if isinstance(event, Gesture)]
        if self._is_leading_in:
            self._early += gestures
        return self._own(gestures)

    def _own(self, observations: Iterable[Observation]) -> Iterable[Observation]:
        return () if self._is_leading_in else observations

    def _take_over(self, time_s: float) -> Seam:
        self._is_leading_in = False
        return Seam(time_s, self._look.seen if self._look else (), tuple(self._early))


class _Reading:
    """One file's frames on the recording's clock, and what else its reader has to tell."""

    def __init__(self, reel: Reel, video: Recording) -> None:
        self._reel, self._video = reel, video
        self._notes: list[Gap | Entrance] = [Entrance(reel.start_s, reel.number)]
        self._bookmarked_s = -math.inf
        self._time_s = self._smeared_s = self._told_lost_s = 0.0
        video.on_gap, video.on_bookmark = self._notes.append, self._on_bookmark

    def frames(self, bookmark: Bookmark | None) -> Iterator[DecodedFrame]:
        for frame in self._video.frames_from(bookmark):
            self._time_s = frame.time_s
            frame.time_s += self._reel.start_s
            yield frame
            self._smeared_s += self._reel.frame_period_s * frame.picture.is_corrupt

    def notes(self) -> list[Gap | Entrance]:
        notes = self._notes.copy()
        self._notes.clear()
        return notes

    def progress(self) -> Progress:
        progress = Progress(self._time_s, self._smeared_s, self._video.lost_s - self._told_lost_s)
        self._smeared_s, self._told_lost_s = 0.0, self._video.lost_s
        return progress

    def _on_bookmark(self, bookmark: Bookmark) -> None:
        if bookmark.time_s - self._bookmarked_s >= _BOOKMARK_EVERY_S:
            self._bookmarked_s = bookmark.time_s
            time_s = self._reel.start_s + bookmark.time_s
            self._notes.append(Entrance(time_s, self._reel.number, bookmark))
