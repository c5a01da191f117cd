"""Turns one pipeline's events into what the server stores: alerts, and possible signals."""

import math
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sentinel.config.camera import Camera
from sentinel.config.evidence import EvidenceSettings
from sentinel.config.recognition import Rule
from sentinel.events import Alert, Event, Gesture
from sentinel.rules.distinct import Distinct
from sentinel.rules.possible import PossibleSignal, PossibleSignals
from sentinel.store.records import Finding, Fold, PossibleSighting, Sighting
from sentinel.workers.backlog import Arrival
from sentinel.workers.evidence.clipper import Clipper, longest_wait_s
from sentinel.workers.pictures import snapshot_jpeg


class Reporter:
    def __init__(
        self,
        camera: Callable[[], Camera],
        rules: Sequence[Rule],
        settings: EvidenceSettings,
        clipper: Clipper,
        send: Callable[[Finding], None],
    ) -> None:
        """`camera` gives its settings as they now are."""
        self._camera = camera
        self._settings = settings
        self._clipper = clipper
        self._send = send
        self._priorities = {rule.gesture: rule.priority for rule in rules}
        self._remember_s = longest_wait_s(rules)
        self._distinct = Distinct(rules)
        self._possible = PossibleSignals(rules, settings.possible_confidence)
        self._folds: dict[Gesture, Fold] = {}
        self._candidates: dict[Gesture, Sighting] = {}
        """For each confident gesture, what to report should no alert follow."""
        self._lead_s = math.inf
        """How far the monotonic clock is ahead of media time."""
        self.run = uuid.uuid4().hex

    def observe(self, events: Sequence[Event], arrival: Arrival) -> None:
        """Call it for every frame."""
        self._lead_s = arrival.at_s - arrival.frame.time_s
        if events and self._camera().is_armed(datetime.now(UTC)):
            self._report(events, arrival)
        self._report_possible(arrival.frame.time_s)

    def idle(self) -> None:
        """No frame came. Someone whose camera went dark after two folds must still be listed."""
        self._report_possible(time.monotonic() - self._lead_s)

    def close(self) -> None:
        self._report_possible(math.inf)

    def _report(self, events: Sequence[Event], arrival: Arrival) -> None:
        frame, confident = arrival.frame, []
        for event in events:
            self._possible.observe(event)
            if isinstance(event, Alert):
                self._raise(event, arrival)
            elif self._distinct.admits(event):
                self._folds[event] = Fold.of(event, frame.width, frame.height)
                if event.confidence >= self._settings.possible_confidence:
                    confident.append(event)
        # After the alerts, which must not wait for these snapshots.
        for gesture in confident if self._settings.possible_per_camera else ():
            priority = self._priorities[gesture.name]
            alert = Alert(gesture, priority, gesture.time_s, gesture.confidence, continued=False)
            self._candidates[gesture] = self._sighting(alert, arrival)

    def _raise(self, alert: Alert, arrival: Arrival) -> None:
        sighting = self._sighting(alert, arrival)
        self._send(sighting)
        signaller = alert.gesture.name, alert.gesture.track
        folds = [
            fold
            for gesture, fold in self._folds.items()
            if (gesture.name, gesture.track) == signaller and gesture.time_s >= alert.started_s
        ]
        self._clipper.keep(sighting, folds, self._zero_at())

    def _report_possible(self, now_s: float) -> None:
        for signal in self._possible.due(now_s):
            if candidate := self._candidates.get(signal.best):
                self._list(signal, candidate)
        for gesture in [each for each in self._folds if now_s - each.time_s > self._remember_s]:
            del self._folds[gesture]
            self._candidates.pop(gesture, None)

    def _list(self, signal: PossibleSignal, candidate: Sighting) -> None:
        # In a run of its own, raising it can never pass for more of some other alert.
        alert = replace(candidate.alert, started_s=signal.started_s)
        sighting = replace(candidate, run=candidate.id, alert=alert)
        self._send(PossibleSighting(sighting, len(signal.gestures)))
        folds = [self._folds[gesture] for gesture in signal.gestures]
        self._clipper.keep(sighting, folds, self._zero_at(), possible=True)

    def _sighting(self, alert: Alert, arrival: Arrival) -> Sighting:
        camera, frame = self._camera(), arrival.frame
        return Sighting(
            id=str(uuid.uuid4()),
            camera_id=camera.id,
            camera_name=camera.title,
            location=camera.location,
            test=camera.test,
            run=self.run,
            alert=alert,
            seen_at=self._zero_at() + timedelta(seconds=frame.time_s),
            jpeg=snapshot_jpeg(frame, alert.gesture.box, alert.gesture.hand_box),
            instructions=camera.instructions,
            trial=camera.trial,
            width=frame.width,
            height=frame.height,
        )

    def _zero_at(self) -> datetime:
        return datetime.now(UTC) - timedelta(seconds=time.monotonic() - self._lead_s)
