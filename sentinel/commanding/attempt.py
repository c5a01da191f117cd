"""One raising of the operator's arms. It gives one sign, so a rest separates each from the next."""

from dataclasses import dataclass

from sentinel.commanding.signs import SignReader
from sentinel.gestures.body.repertoire import PAUSE_S
from sentinel.rules.composer import Sign

_DELIBERATE_S = 1.5
_LEAST_GLOVED_SHARE = 0.5


@dataclass(slots=True)
class Attempt:
    reader: SignReader
    began_s: float
    raised_s: float
    """When the arms were last seen up."""
    looks: int = 0
    gloved_looks: int = 0
    sign: Sign | None = None

    def is_over(self, time_s: float) -> bool:
        return time_s - self.raised_s > PAUSE_S

    @property
    def is_gloved(self) -> bool:
        return self.gloved_looks > _LEAST_GLOVED_SHARE * self.looks

    @property
    def is_unread(self) -> bool:
        return self.sign is None and self.raised_s - self.began_s >= _DELIBERATE_S
