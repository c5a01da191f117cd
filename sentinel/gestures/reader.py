"""Reads the gestures of all the hands in a picture, and says whose they are."""

from collections.abc import Sequence

from sentinel.config.recognition import Recognition
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.gestures.recogniser import Recogniser
from sentinel.gestures.spotter import Spotter
from sentinel.hands.credit import Credit
from sentinel.hands.hand import Hand
from sentinel.hands.ownership import other_hand
from sentinel.tracking.track import Track


class GestureReader:
    def __init__(
        self, recognisers: Sequence[Recogniser], settings: Recognition, credit: Credit
    ) -> None:
        self._recognisers = recognisers
        self._settings = settings
        self._credit = credit
        self._spotters: dict[Hand, list[Spotter]] = {}

    def read(self, hands: Sequence[Hand], tracks: Sequence[Track], now_s: float) -> list[Gesture]:
        self._spotters = {hand: self._spotters.get(hand) or self._new_spotters() for hand in hands}
        self._credit.update(hands, tracks)
        gestures = []
        for hand, spotters in self._spotters.items():
            other = other_hand(hand, hands)
            for spotter in spotters:
                for spotted in spotter.read(list(hand.poses), other.poses if other else (), now_s):
                    track, box = self._credit.settle(hand), box_of(hand, tracks)
                    gestures.append(
                        Gesture(
                            spotted.name,
                            track,
                            spotted.time_s,
                            box,
                            spotted.confidence,
                            hand.number,
                        )
                    )
        return sorted(gestures, key=lambda gesture: gesture.time_s)

    def _new_spotters(self) -> list[Spotter]:
        return [Spotter(recogniser, self._settings) for recogniser in self._recognisers]


def box_of(hand: Hand, tracks: Sequence[Track]) -> Box:
    """The box of the hand's owner, or the hand's own when nobody in sight can be holding it."""
    pose = hand.last
    for track in tracks:
        if track.id == hand.owner.track:
            box = track.box_at(pose.time_s)
            if box.padded(2 * pose.length_px).contains(*pose.centre):
                return box
    return pose.box
