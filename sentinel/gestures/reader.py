"""Reads the gestures of all the hands in a picture, and says whose they are."""

from collections.abc import Iterator, Sequence

from sentinel.config.recognition import Recognition
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.gestures.recogniser import HandRecogniser
from sentinel.gestures.spotter import Spotter
from sentinel.hands.credit import Credit
from sentinel.hands.hand import Hand
from sentinel.hands.ownership import other_hand
from sentinel.tracking.track import Track

_HUDDLE_OVERLAP = 0.12


class GestureReader:
    def __init__(
        self, recognisers: Sequence[HandRecogniser], settings: Recognition, credit: Credit
    ) -> None:
        self._recognisers = recognisers
        self._settings = settings
        self._credit = credit
        self._spotters: dict[Hand, list[Spotter]] = {}

    def read(self, hands: Sequence[Hand], tracks: Sequence[Track], now_s: float) -> list[Gesture]:
        self._spotters = {hand: self._spotters.get(hand) or self._new_spotters() for hand in hands}
        self._credit.update(hands, tracks)
        gestures = (gesture for hand in hands for gesture in self._read(hand, hands, tracks, now_s))
        return sorted(gestures, key=lambda gesture: gesture.time_s)

    def _read(
        self, hand: Hand, hands: Sequence[Hand], tracks: Sequence[Track], now_s: float
    ) -> Iterator[Gesture]:
        other = other_hand(hand, hands)
        for spotter in self._spotters[hand]:
            for made in spotter.read(list(hand.poses), other.poses if other else (), now_s):
                track, box = self._credit.settle(hand, other), box_of(hand, tracks)
                yield Gesture(
                    made.name, track, made.time_s, box, made.confidence, hand.number, hand.last.box
                )

    def _new_spotters(self) -> list[Spotter]:
        return [Spotter(recogniser, self._settings) for recogniser in self._recognisers]


def box_of(hand: Hand, tracks: Sequence[Track]) -> Box:
    """The box of the hand's owner, or the hand's own wherever that could mark the wrong person."""
    pose = hand.last
    boxes = {track.id: track.box_at(pose.time_s) for track in tracks}
    box = boxes.get(hand.owner.track or 0)
    if box is None or not box.padded(pose.length_px).contains(*pose.centre):
        return pose.box
    # The detector mixes up the arms of people who stand one behind the other.
    others = (boxes[t.id] for t in tracks if t.id != hand.owner.track and t.misses <= 1)
    is_huddled = any(
        box.iou(other) > _HUDDLE_OVERLAP or other.contains(*pose.centre) for other in others
    )
    return pose.box if is_huddled or hand.is_disputed else box
