"""Decides when faults raise a system alert and when it clears. It has no clock, thread or store."""

import math
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Literal

from sentinel.config.alarms import Alarms
from sentinel.store.system.records import (
    CAMERA_KINDS,
    Ending,
    Event,
    EventType,
    Kind,
    Subject,
    SystemAlert,
)

Key = tuple[Kind, str]
Reading = Subject | Literal["well", "unknown"]
Readings = Mapping[Key, Reading]
"""A camera that is left out is paused or removed. Anything else that is left out is well."""

_GATHERING_S = 10.0
"""How long a fault that is due waits for others of its kind that began after it."""
_FORGIVEN_SHARE = 0.25
"""Of each second of health, so that what fails for over a fifth of the time is raised too."""
_RELAPSE_S = 900.0
"""What fails again this soon after clearing must then stay well for as long."""
_PICTURE_JUDGED_S = 45.0
"""After a restart or a reconnection, a bad picture passes for a good one for less than this."""
_LONGEST_STEP_S = 3.0


class Judge:
    """`now_s` is monotonic, so a change of the machine's clock raises and clears nothing."""

    def __init__(self, settings: Alarms, still_open: Iterable[SystemAlert] = ()) -> None:
        self.open = {alert.id: alert for alert in still_open}
        self._settings = settings
        self._faulty_for_s: dict[Key, float] = {}
        self._well_since_s: dict[Key, float] = {}
        self._mended_at_s: dict[Key, float] = {}
        self._relapsed: set[Key] = set()
        self._updated_at_s = math.inf

    def update(self, readings: Readings, now_s: float, now: datetime) -> list[Event]:
        step_s = min(max(now_s - self._updated_at_s, 0.0), _LONGEST_STEP_S)
        self._updated_at_s = now_s
        self._mended_at_s = {k: t for k, t in self._mended_at_s.items() if now_s - t < _RELAPSE_S}
        events: list[Event] = []
        for alert in list(self.open.values()):
            events += self._review(alert, readings, now_s, now)
        for kind, subjects in self._suspects(readings, step_s).items():
            if due := self._due(kind, subjects):
                events += self._raise(kind, due, now)
        return events

    def acknowledge(self, alert_id: str, user: str, now: datetime) -> list[Event]:
        """The first to acknowledge keeps the credit."""
        alert = self.open.get(alert_id)
        if not alert or alert.acknowledged_at:
            return []
        self.open[alert_id] = replace(alert, acknowledged_at=now, acknowledged_by=user)
        return [self._event("system.acknowledged", alert_id, now)]

    def _suspects(self, readings: Readings, step_s: float) -> dict[Kind, list[Subject]]:
        """What is at fault and in no open alert. Keeps count of how long each has been."""
        raised = {(a.kind, each.id) for a in self.open.values() for each in a.outstanding}
        counts, self._faulty_for_s = self._faulty_for_s, {}
        suspects: dict[Kind, list[Subject]] = {}
        faulty = {key for key, reading in readings.items() if isinstance(reading, Subject)}
        for key in sorted((faulty | counts.keys()) - raised):
            reading, so_far_s = _reading(readings, key), counts.get(key, 0.0)
            if isinstance(reading, Subject):
                self._faulty_for_s[key] = so_far_s + step_s if key in counts else 0.0
                suspects.setdefault(key[0], []).append(reading)
            elif reading:
                left_s = so_far_s - (_FORGIVEN_SHARE * step_s if reading == "well" else 0.0)
                if left_s > 0:
                    self._faulty_for_s[key] = left_s
        return suspects

    def _due(self, kind: Kind, suspects: list[Subject]) -> list[Subject]:
        overdue_s = [self._faulty_for_s[kind, s.id] - self._raised_after_s(kind) for s in suspects]
        if min(overdue_s) < 0 and max(overdue_s) < _GATHERING_S:
            return []
        return [each for each, late_s in zip(suspects, overdue_s, strict=True) if late_s >= 0]

    def _raise(self, kind: Kind, subjects: list[Subject], now: datetime) -> list[Event]:
        alert = SystemAlert(str(uuid.uuid4()), kind, tuple(subjects), now)
        self.open[alert.id] = alert
        self._relapsed |= {(kind, each.id) for each in subjects} & self._mended_at_s.keys()
        events = [self._event("system.raised", alert.id, now)]
        if kind == "lost":
            events += [self._event("camera.lost", alert.id, now, each) for each in subjects]
        return events

    def _review(
        self, alert: SystemAlert, readings: Readings, now_s: float, now: datetime
    ) -> list[Event]:
        kind, before = alert.kind, alert.subjects
        subjects = tuple(
            each if each.ended else self._follow(kind, each, readings, now_s) for each in before
        )
        alert = self.open[alert.id] = replace(alert, subjects=subjects)
        events = [
            self._event("camera.back", alert.id, now, subject)
            for earlier, subject in zip(before, subjects, strict=True)
            if kind == "lost" and subject.ended == "mended" and not earlier.ended
        ]
        if alert.outstanding:
            mending = all((kind, each.id) in self._well_since_s for each in alert.outstanding)
            self.open[alert.id] = replace(self.open[alert.id], mending=mending)
        else:
            self.open[alert.id] = replace(self.open[alert.id], cleared_at=now, mending=False)
            events.append(self._event("system.cleared", alert.id, now))
            del self.open[alert.id]
        return events

    def _follow(self, kind: Kind, subject: Subject, readings: Readings, now_s: float) -> Subject:
        key = kind, subject.id
        if (reading := _reading(readings, key)) is None:
            return self._end(key, subject, "withdrawn")
        if reading != "well":
            self._well_since_s.pop(key, None)
            return reading if isinstance(reading, Subject) else subject
        if now_s - self._well_since_s.setdefault(key, now_s) < self._cleared_after_s(key):
            return subject
        self._mended_at_s[key] = now_s
        return self._end(key, subject, "mended")

    def _end(self, key: Key, subject: Subject, ending: Ending) -> Subject:
        self._well_since_s.pop(key, None)
        self._faulty_for_s.pop(key, None)
        self._relapsed.discard(key)
        return replace(subject, ended=ending)

    def _event(
        self, event_type: EventType, alert_id: str, now: datetime, camera: Subject | None = None
    ) -> Event:
        alert = self.open[alert_id]
        alert = self.open[alert_id] = replace(alert, sequence=alert.sequence + 1)
        return Event(event_type, now, alert, camera)

    def _raised_after_s(self, kind: Kind) -> float:
        # Workers have judged a picture for long enough, and storage has no reconnection to ride
        # out. A busy moment, and the restart of a subscriber or an evidence store, are ordinary.
        scale = {"lost": 1, "picture": 1 / 3, "storage": 1 / 3}.get(kind, 2)
        return scale * self._settings.fault_after

    def _cleared_after_s(self, key: Key) -> float:
        relapse_s = _RELAPSE_S if key in self._relapsed else 0.0
        picture_s = _PICTURE_JUDGED_S if key[0] == "picture" else 0.0
        return max(self._settings.clear_after, relapse_s, picture_s)


def _reading(readings: Readings, key: Key) -> Reading | None:
    return readings.get(key, None if key[0] in CAMERA_KINDS else "well")
