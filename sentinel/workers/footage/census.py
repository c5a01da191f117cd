"""Counts how much of a recording was analysed, and how many of its people could not be read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sentinel.config.sensor import RGB, Sensor
from sentinel.events import READABLE_HAND_PX, TrackId, TrackView
from sentinel.store.footage.notes import Coverage
from sentinel.video.enhancement import is_dark
from sentinel.video.frame import Frame, Planes
from sentinel.video.places import Gap
from sentinel.workers.footage.observations import Look, Seen

_GONE_S = 30.0
_COARSE_ROWS = 180


@dataclass(slots=True)
class _Person:
    seen_s: float
    looks: int = 0
    small: int = 0
    dark: int = 0
    unreadable: int = 0


class Census:
    """A person is too small or too dark who was so for more than half of their time in view."""

    def __init__(self, frame_period_s: float) -> None:
        self._frame_period_s = frame_period_s
        self._present: dict[TrackId, _Person] = {}
        self._gone = Coverage()
        self._gaps = 0
        self._reached_s = self._gaps_s = self._skipped_s = 0.0
        self._dark_s = self._looked_s = self._smeared_s = 0.0
        self._is_dark = False

    def reach(self, time_s: float, smeared_s: float = 0.0) -> None:
        self._smeared_s += smeared_s
        self._reached_s, self._skipped_s = time_s + self._frame_period_s, self._gaps_s

    def skip(self, gap: Gap) -> None:
        self._gaps += 1
        self._gaps_s += gap.end_s - gap.start_s

    def count(self, look: Look) -> None:
        self._dark_s, self._looked_s = self._dark_so_far_s(), self._analysed_s()
        self._is_dark = look.is_dark
        for seen in look.seen:
            if seen.is_person:
                person = self._present.setdefault(seen.track, _Person(look.time_s))
                person.seen_s = look.time_s
                person.looks += 1
                person.small += seen.is_small
                person.dark += seen.is_dark
                person.unreadable += seen.is_small or seen.is_dark or not seen.shows_hands
        for track, person in list(self._present.items()):
            if look.time_s - person.seen_s > _GONE_S:
                self._gone = _with(self._gone, self._present.pop(track))

    def coverage(self) -> Coverage:
        counted = self._gone
        for person in self._present.values():
            counted = _with(counted, person)
        return replace(
            counted,
            reached_s=round(self._reached_s, 3),
            analysed_s=round(self._analysed_s(), 3),
            gaps=self._gaps,
            gaps_s=round(self._gaps_s, 3),
            dark_s=round(self._dark_so_far_s(), 3),
            smeared_s=round(self._smeared_s, 3),
        )

    def _analysed_s(self) -> float:
        return self._reached_s - self._skipped_s

    def _dark_so_far_s(self) -> float:
        return self._dark_s + self._is_dark * (self._analysed_s() - self._looked_s)


def look_at(frame: Frame, views: Iterable[TrackView], sensor: Sensor = RGB) -> Look:
    """Only an ordinary camera needs light. On the others, dark is cold or far."""
    frame = _coarse(frame)
    seen = tuple(_judge(frame, view, sensor) for view in views)
    lacks_light = sensor.kind == "rgb" and is_dark(frame, frame.box)
    return Look(frame.time_s, (frame.width, frame.height), lacks_light, seen)


def _judge(frame: Frame, view: TrackView, sensor: Sensor) -> Seen:
    box = view.box.intersection(frame.box)
    if view.hand_px is None or min(box.width, box.height) < 1:
        return Seen(view.track, view.box, is_person=False)
    if not sensor.shows_hands:
        return Seen(view.track, view.box, is_person=True, shows_hands=False)
    lacks_light = sensor.kind == "rgb" and is_dark(frame, box)
    return Seen(view.track, view.box, True, view.hand_px < READABLE_HAND_PX, lacks_light)


def _coarse(frame: Frame) -> Frame:
    """Enough of its pixels to judge the light by, which is several times quicker than all."""
    planes, step = frame.planes, max(frame.height // _COARSE_ROWS, 1)
    y, cb, cr = (np.ascontiguousarray(p[::step, ::step]) for p in (planes.y, planes.cb, planes.cr))
    return Frame(frame.time_s, frame.width, frame.height, lambda: Planes(y, cb, cr, planes.to_rgb))


def _with(counted: Coverage, person: _Person) -> Coverage:
    half = person.looks / 2
    return replace(
        counted,
        people=counted.people + 1,
        too_small=counted.too_small + bool(person.small > half),
        too_dark=counted.too_dark + bool(person.dark > half),
        unreadable=counted.unreadable + bool(person.unreadable > half),
    )
