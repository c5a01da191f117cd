"""Decides whose count a hand's gestures add to, while tracks come, go and change their numbers."""

from collections.abc import Iterator, Sequence

from sentinel.events import TrackId
from sentinel.hands.hand import Hand
from sentinel.tracking.track import Track

_MISSES = 2
"""Someone missed by no more searches than this is still there, and keeps their count."""
_PAIR_LENGTHS, _PAIR_S = 4.0, 0.4


class Credit:
    """A hand's first gesture fixes the track that it counts for, so that later ones add up."""

    def __init__(self, ids: Iterator[TrackId]) -> None:
        self._ids = ids
        self._counts_as: dict[TrackId | None, TrackId] = {}

    def update(self, hands: Sequence[Hand], tracks: Sequence[Track]) -> None:
        self._counts_as = {track.id: self.counts_as(track.id) for track in tracks}
        in_sight = {self._counts_as[track.id] for track in tracks if track.misses == 0}
        nearby = {self._counts_as[track.id] for track in tracks if track.misses <= _MISSES}
        for hand in hands:
            owners = self._counts_as.get(hand.owner.track)
            if hand.track is None or owners in (None, hand.track):
                continue
            if hand.track in in_sight:
                # Someone else's hand has taken a lost one's place. An unbroken trail is trusted.
                hand.track = None if hand.has_returned else hand.track
            elif hand.track not in nearby and all(other.track != owners for other in hands):
                # Its owner has come into sight, or has a new number.
                self._counts_as[hand.owner.track] = hand.track

    def counts_as(self, track: TrackId) -> TrackId:
        return self._counts_as.get(track, track)

    def settle(self, hand: Hand, other: Hand | None = None) -> TrackId:
        """For a gesture. A hand with no owner in sight gets a track of its own.

        It shares that of `other`, the nearest hand, if the two are a pair with no owner.
        """
        if hand.track is None and hand.owner.track is not None:
            hand.track = self.counts_as(hand.owner.track)
        elif hand.track is None:
            hand.track = (other and _is_pair(hand, other) and other.track) or next(self._ids)
        hand.gestured, hand.has_returned = hand.last, False
        return hand.track


def _is_pair(hand: Hand, other: Hand) -> bool:
    """Two hidden people would hardly gesture side by side and at the same moment."""
    return (
        other.owner.track is None
        and other.gestured is not None
        and abs(hand.last.time_s - other.gestured.time_s) < _PAIR_S
        and hand.last.distance(other.gestured) < _PAIR_LENGTHS
    )
