"""Which alert goes first, in the queue and in the loudspeaker."""

from sentinel.events import Gesture, Priority
from sentinel.store.records import Sighting

_PRIORITIES: tuple[Priority, ...] = ("low", "medium", "high")


def is_hand_signal(gesture: Gesture) -> bool:
    return gesture.name == "signal_for_help" or gesture.hand_box is not None


def urgency(sighting: Sighting) -> int:
    """Hand signals rank above the rest whatever their priority, and trials below everything."""
    band = is_hand_signal(sighting.alert.gesture) - 2 * sighting.trial
    return band * len(_PRIORITIES) + _PRIORITIES.index(sighting.alert.priority)
