"""How one camera's commands stand: whether they may go out, and which are on their way."""

import math
import time
from dataclasses import dataclass, field

from sentinel.commands import HOVER, Command, Limits, Prompt
from sentinel.config.camera import Camera
from sentinel.config.commands import Commands
from sentinel.store.commands.records import Issued, Suspension
from sentinel.store.records import CameraStatus
from sentinel.store.tables.commands import Hindrance

SILENT_AFTER_S = 3.0
"""With no picture analysed for so long, the camera is lost. Its status takes longer to say so."""


@dataclass(slots=True)
class Post:
    camera: Camera
    settings: Commands
    sequence: int
    suspension: Suspension | None
    limits: Limits
    """The last that were known."""
    prompt: Prompt | None = None
    revision: str = ""
    """Changes whenever one of its commands is written to the journal."""
    open: list[Issued] = field(default_factory=list)
    heard_s: float = -math.inf
    is_seeing: bool = False
    is_disarmed: bool = False
    round: int = 0
    """Goes up whenever what the operator has begun must be forgotten."""

    @property
    def hindrance(self) -> Hindrance | None:
        if self.camera.trial:
            return "trial"
        if self.suspension:
            return "suspended"
        if self.is_disarmed:
            return "disarmed"
        return None if self.is_seeing else "camera_lost"

    def hindrance_to(self, command: Command, begun_in_round: int) -> Hindrance | None:
        hindrance = self.hindrance
        if command.name != HOVER:
            return hindrance or ("interrupted" if begun_in_round != self.round else None)
        # Whoever suspended the camera may be flying by hand, and must not be interrupted.
        is_silenced = hindrance == "suspended" and command.reason != "suspended"
        return hindrance if hindrance == "trial" or is_silenced else None

    def sees_with(self, status: CameraStatus) -> bool:
        is_sound = status.fault in (None, "slow") and (status.watched or status.state == "disarmed")
        return is_sound and time.monotonic() - self.heard_s < SILENT_AFTER_S

    def withdraw(self, *, hovers_too: bool) -> None:
        for issued in self.open:
            if hovers_too or not issued.is_hover:
                issued.end("withdrawn")

    def tidy(self) -> None:
        for issued in [each for each in self.open if not each.is_open]:
            issued.end("expired")
            self.open.remove(issued)
