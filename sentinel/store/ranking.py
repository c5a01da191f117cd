"""Which alert goes first, in the queue and in the loudspeaker."""

from sentinel.events import Priority
from sentinel.store.records import Sighting, is_hand_signal

_PRIORITIES: tuple[Priority, ...] = ("low", "medium", "high")


def urgency(sighting: Sighting) -> int:
    """Hand signals rank above the rest whatever their priority, and trials below everything."""
    band = is_hand_signal(sighting.alert.gesture) - 2 * sighting.trial
    return band * len(_PRIORITIES) + _PRIORITIES.index(sighting.alert.priority)
