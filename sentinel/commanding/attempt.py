"""One raising of the operator's arms. It gives one sign, so a rest separates each from the next."""

from collections import deque
from dataclasses import dataclass, field

from sentinel.commanding.signs import SignReader
from sentinel.gestures.body.repertoire import PAUSE_S
from sentinel.rules.composer import Sign

_DELIBERATE_S = 1.5
_LEAST_GLOVED_SHARE = 0.5
_LOOKS = 12
"""Only the latest count, or a bystander whose arms were taken for the operator's would inherit."""


@dataclass(slots=True)
class Attempt:
    reader: SignReader
    began_s: float
    raised_s: float
    """When the arms were last seen up."""
    has_dropped: bool = False
    """They were seen down since. Arms that are merely out of sight may still be up."""
    looks: deque[bool] = field(default_factory=lambda: deque(maxlen=_LOOKS))
    """Whether each found the raised hands in gloves."""
    sign: Sign | None = None

    def is_over(self, time_s: float) -> bool:
        return self.has_dropped and time_s - self.raised_s > PAUSE_S

    @property
    def is_gloved(self) -> bool:
        return sum(self.looks) > _LEAST_GLOVED_SHARE * len(self.looks)

    @property
    def is_unread(self) -> bool:
        return self.sign is None and self.raised_s - self.began_s >= _DELIBERATE_S
