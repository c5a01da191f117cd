"""Makes one account of a recording from the observations of its pieces, given in order.

The rules run here, once, over all the gestures, so a seam can neither split nor repeat an alert.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from sentinel.config.site import Config
from sentinel.events import Event, Gesture
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.store.footage.notes import Ended, Mark, Note
from sentinel.video.places import Bookmark, Gap
from sentinel.workers.footage.identities import Identities
from sentinel.workers.footage.ledger import Ledger
from sentinel.workers.footage.marks import Marker
from sentinel.workers.footage.observations import Look, Observation, Progress, ReelEnd, Seam
from sentinel.workers.footage.pieces import Entrance, Reel, lead_in_s


class Stitcher:
    """Tells of one file at a time, and closes each with `Ended`."""

    def __init__(self, reels: Sequence[Reel], config: Config) -> None:
        # A possible signal is known for one only two windows after its first fold.
        self._patience_s = 2 * lead_in_s(config.rules)
        self._identities = Identities(self._patience_s)
        self._rules = [CounterGesture(rule) for rule in config.rules]
        self._marker = Marker(config.rules, config.evidence.possible_confidence)
        self._unread = deque(reels)
        self._ledgers = deque([Ledger(self._unread.popleft())])
        self._size = 1, 1
        self._now_s = 0.0

    def take(self, observation: Observation) -> Iterator[Event | Note]:
        ledger = self._ledgers[-1]
        match observation:
            case Gesture():
                self._count(self._identities.gesture(observation))
            case Seam():
                self._count(self._identities.cross(observation))
            case Look():
                self._now_s, self._size = observation.time_s, observation.size
                self._mark(self._marker.due(self._now_s, self._size))
                ledger.look(self._identities.look(observation))
            case Progress():
                ledger.reach(observation)
            case Gap():
                ledger.census.skip(observation)
                ledger.untold.append(self._marker.gap(observation))
            case Entrance(bookmark=Bookmark() as bookmark):
                ledger.untold.append(bookmark)
            case ReelEnd():
                ledger.end(observation)
                if self._unread:
                    self._ledgers.append(Ledger(self._unread.popleft()))
        return self._tell()

    def finish(self, problem: Callable[[Reel], str]) -> Iterator[Event | Note]:
        """`problem` is asked about each file whose end was not reached."""
        self._mark(self._marker.due(math.inf, self._size))
        for ledger in (*self._ledgers, *map(Ledger, self._unread)):
            yield from ledger.untold
            yield ledger.ended or Ended("failed", problem(ledger.reel))

    def _count(self, gestures: Iterable[Gesture]) -> None:
        for gesture in gestures:
            self._ledger_at(gesture.time_s).add_event(gesture)
            self._mark(self._marker.observe(gesture, self._size))
            for alert in filter(None, [rule.observe(gesture) for rule in self._rules]):
                if not alert.continued:
                    self._ledger_at(alert.gesture.time_s).add_event(alert)
                self._mark(self._marker.observe(alert, self._size))

    def _mark(self, findings: Iterable[Mark]) -> None:
        for finding in findings:
            for ledger in self._ledgers:
                ledger.add_finding(finding)

    def _ledger_at(self, time_s: float) -> Ledger:
        begun = (each for each in reversed(self._ledgers) if each.reel.start_s <= time_s)
        return next(begun, self._ledgers[0])

    def _tell(self) -> Iterator[Event | Note]:
        """A file stays open for a while after its end, since some of its findings come late."""
        while True:
            first = self._ledgers[0]
            yield from first.untold
            first.untold.clear()
            is_settled = self._now_s > first.reel.end_s + self._patience_s
            if not (first.ended and is_settled and len(self._ledgers) > 1):
                return
            yield first.ended
            self._ledgers.popleft()
