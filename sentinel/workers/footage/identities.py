"""Gives people one number across the passes over a recording, and each gesture one report."""

import itertools
from collections import deque
from dataclasses import replace

from sentinel.events import Gesture, TrackId
from sentinel.rules.possible import LATENESS_S
from sentinel.store.records import is_hand_signal
from sentinel.workers.footage.observations import Look, Seam, Seen

_SAME_FOLD_S = 0.35
"""Two passes may time one fold this far apart. Two folds of one hand are further."""
_SAME_SWEEP_S = 0.6
"""Likewise for arms, whose poses each pass reads at its own moments."""
_SAME_PERSON_OVERLAP = 0.5


class Identities:
    def __init__(self, memory_s: float) -> None:
        self._memory_s = memory_s
        self._tracks, self._hands = _Numbers(), _Numbers()
        self._wavers: dict[TrackId, TrackId] = {}
        """Apart from `_tracks`: arms may be followed under another number than the hands."""
        self._seen: tuple[Seen, ...] = ()
        self._reported: deque[Gesture] = deque()
        self._unclaimed: list[Gesture] = []

    def look(self, look: Look) -> Look:
        while self._reported and look.time_s - self._reported[0].time_s > self._memory_s:
            self._reported.popleft()
        self._seen = tuple(replace(each, track=self._tracks.of(each.track)) for each in look.seen)
        return replace(look, seen=self._seen)

    def cross(self, seam: Seam) -> list[Gesture]:
        """The gestures from just before the seam, which the earlier pass had yet to decide."""
        self._tracks.start_pass()
        self._hands.start_pass()
        self._wavers = {}
        self._unclaimed = list(self._reported)
        self._match_people(seam.seen)
        unknown = [gesture for gesture in seam.gestures if not self._recognise(gesture)]
        return [self._report(each) for each in unknown if seam.time_s - each.time_s < LATENESS_S]

    def gesture(self, gesture: Gesture) -> list[Gesture]:
        """Nothing, if the earlier pass has reported it."""
        return [] if self._recognise(gesture) else [self._report(gesture)]

    def _match_people(self, seen: tuple[Seen, ...]) -> None:
        pairs = sorted(itertools.product(seen, self._seen), key=lambda p: p[0].box.iou(p[1].box))
        # A better match comes later, and displaces a worse one.
        for new, old in pairs:
            if new.box.iou(old.box) > _SAME_PERSON_OVERLAP:
                self._tracks.link(new.track, old.track)

    def _recognise(self, gesture: Gesture) -> bool:
        twins = [each for each in self._unclaimed if _are_one(gesture, each)]
        if not twins:
            return False
        twin = max(twins, key=lambda each: _overlap(gesture, each))
        self._unclaimed.remove(twin)
        self._hands.link(gesture.hand, twin.hand)
        if is_hand_signal(gesture):
            self._tracks.link(gesture.track, twin.track)
        else:
            self._wavers[gesture.track] = twin.track
        return True

    def _report(self, gesture: Gesture) -> Gesture:
        track, hand = self._tracks.of(gesture.track), self._hands.of(gesture.hand)
        if not is_hand_signal(gesture):
            track = self._wavers.get(gesture.track, track)
        self._reported.append(replace(gesture, track=track, hand=hand))
        return self._reported[-1]


class _Numbers:
    """A pass's numbers come after all those used before it, unless they are linked to one."""

    def __init__(self) -> None:
        self._links: dict[TrackId, TrackId] = {}
        self._offset = self._highest = 0

    def start_pass(self) -> None:
        self._links, self._offset = {}, self._highest + 1

    def link(self, own: int, known: int) -> None:
        # Two people must never come to share a count.
        self._links = {k: v for k, v in self._links.items() if v != known} | {own: known}

    def of(self, own: int) -> int:
        number = self._links.get(own, own + self._offset)
        self._highest = max(self._highest, number)
        return number


def _are_one(first: Gesture, second: Gesture) -> bool:
    tolerance_s = _SAME_FOLD_S if first.hand_box else _SAME_SWEEP_S
    is_in_time = abs(first.time_s - second.time_s) < tolerance_s
    return first.name == second.name and is_in_time and _overlap(first, second) > 0


def _overlap(first: Gesture, second: Gesture) -> float:
    return (first.hand_box or first.box).iou(second.hand_box or second.box)
