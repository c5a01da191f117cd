"""Sends the server the packets around each sighting, on a thread of its own, as they come.

Nothing is encoded here, and what has been sent outlives the camera and the worker.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from operator import attrgetter

from sentinel.config.evidence import EvidenceSettings
from sentinel.config.recognition import Rule
from sentinel.rules.possible import LATENESS_S
from sentinel.store.records import ClipPart, ClipSubject, Fold, Sighting, is_hand_signal
from sentinel.video.packets import Packet
from sentinel.video.ring import PacketRing
from sentinel.video.thinning import LONGEST_REST_S, OVERRUN_S

_SEND_EVERY_S = 0.5
_BETWEEN_PARTS_S = 0.002
_PART_BYTES = 512 * 1024
_OVERDUE_S = LONGEST_REST_S + OVERRUN_S
"""An overloaded camera's packets can take this long to reach the ring."""
_SLACK_S = 2.0
_LONGEST_SEQUEL_S = 20.0
_ARMS_LEAD_S = 1.5
"""Arms have been moving this much longer than fingers when their gesture is recognised."""


def longest_wait_s(rules: Sequence[Rule]) -> float:
    """From a fold until it is reported: a possible signal may last a window, and waits another."""
    return 2 * max(rule.window for rule in rules) + LATENESS_S + _SLACK_S


def ring_for(rules: Sequence[Rule], settings: EvidenceSettings) -> PacketRing:
    return PacketRing(settings.before + longest_wait_s(rules), settings.buffer_mb << 20)


@dataclass(slots=True)
class _Capture:
    subject: ClipSubject
    position: int
    latest_end_s: float
    overdue_at_s: float
    """On the monotonic clock: when to stop waiting for a camera that has gone quiet."""


class Clipper:
    def __init__(
        self, ring: PacketRing, settings: EvidenceSettings, send: Callable[[ClipPart], None]
    ) -> None:
        self._ring = ring
        self._settings = settings
        self._send = send
        self._captures: list[_Capture] = []
        self._changed = threading.Condition()
        self._closed = False

    def keep(
        self, sighting: Sighting, folds: list[Fold], zero_at: datetime, *, possible: bool = False
    ) -> None:
        """Begins a clip, or lengthens the one that this person is in. It returns at once."""
        subject = self._subject(sighting, folds, zero_at, possible)
        overdue_at_s = time.monotonic() + self._settings.after + _OVERDUE_S
        with self._changed:
            for capture in self._captures:
                if _can_join(capture, subject):
                    capture.subject = _joined(capture.subject, subject)
                    capture.overdue_at_s = overdue_at_s
                    return
            # Guards are waiting for the first clip, so it ends soon even if the signal goes on.
            longer_s = _LONGEST_SEQUEL_S if sighting.alert.continued else self._settings.after
            position = self._ring.position(subject.start_s)
            capture = _Capture(subject, position, subject.end_s + longer_s, overdue_at_s)
            self._captures.append(capture)
            self._changed.notify()

    def run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._captures or self._closed)
                closed = self._closed
                parts = [part for each in list(self._captures) for part in self._cut(each)]
            for part in parts:
                self._send(part)
                # Locks are not fair: this lets an alert that waits for the pipe take it.
                time.sleep(_BETWEEN_PARTS_S)
            if closed:
                return
            with self._changed:
                self._changed.wait_for(lambda: self._closed, _SEND_EVERY_S)

    def close(self) -> None:
        """`run` ends each clip where it stands, and returns."""
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _cut(self, capture: _Capture) -> Iterator[ClipPart]:
        subject = capture.subject
        is_whole = self._ring.newest_s > subject.end_s
        packets, capture.position = self._ring.read(capture.position, subject.end_s)
        last = is_whole or self._closed or time.monotonic() > capture.overdue_at_s
        if last:
            self._captures.remove(capture)
        *earlier, final = _batches(packets)
        yield from (ClipPart(subject, batch, last=False) for batch in earlier)
        yield ClipPart(subject, final, last)

    def _subject(
        self, sighting: Sighting, folds: list[Fold], zero_at: datetime, possible: bool
    ) -> ClipSubject:
        gesture = sighting.alert.gesture
        last_s = max([gesture.time_s, *(fold.time_s for fold in folds)])
        before_s = self._settings.before + (0 if is_hand_signal(gesture) else _ARMS_LEAD_S)
        return ClipSubject(
            id=sighting.id,
            camera_id=sighting.camera_id,
            run=sighting.run,
            track=gesture.track,
            gesture=gesture.name,
            possible=possible,
            first_seen_at=sighting.seen_at,
            last_seen_at=sighting.seen_at,
            zero_at=zero_at,
            start_s=float(sighting.alert.started_s - before_s),
            end_s=float(last_s + self._settings.after),
            folds=_in_order(folds),
        )


def _can_join(capture: _Capture, subject: ClipSubject) -> bool:
    signaller = attrgetter("run", "track", "gesture")
    is_same = signaller(capture.subject) == signaller(subject)
    return is_same and subject.end_s <= capture.latest_end_s


def _joined(subject: ClipSubject, later: ClipSubject) -> ClipSubject:
    folds, end_s = _in_order([*subject.folds, *later.folds]), max(subject.end_s, later.end_s)
    return replace(subject, last_seen_at=later.last_seen_at, end_s=end_s, folds=folds)


def _in_order(folds: list[Fold]) -> tuple[Fold, ...]:
    return tuple(sorted(set(folds), key=attrgetter("time_s")))


def _batches(packets: list[Packet]) -> Iterator[tuple[Packet, ...]]:
    """At least one, since even an empty part tells the server that the worker lives."""
    first, size_bytes = 0, 0
    for number, packet in enumerate(packets):
        if size_bytes >= _PART_BYTES:
            yield tuple(packets[first:number])
            first, size_bytes = number, 0
        size_bytes += len(packet.data)
    yield tuple(packets[first:])
