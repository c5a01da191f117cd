"""A live camera's commander, whose failures must not stop that camera's distress alerts."""

import logging
import math
from collections.abc import Sequence

from sentinel.bodies.body import FollowedBody
from sentinel.commanding import commander_for
from sentinel.commands import HOVER, Command, Limits, Prompt
from sentinel.config.commands import Commands
from sentinel.errors import SentinelError
from sentinel.inference.work import Admits
from sentinel.perception import Perception
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

log = logging.getLogger(__name__)

RETRY_S = 10.0


class Shield:
    def __init__(
        self, camera_id: str, settings: Commands, perception: Perception, admits: Admits
    ) -> None:
        self._camera_id = camera_id
        self._limits = Limits.of(settings.scene)
        self._failed_s = -math.inf
        self._has_failed = self._has_logged = False
        self._news: list[Command | Prompt] = []
        self._commander = None
        try:
            self._commander = commander_for(settings, perception, admits)
        except Exception as error:
            self._fail(error, 0.0)
        self.needs = self._commander.needs if self._commander else None
        self.joint = self._commander.joint if self._commander else None

    def step(
        self, frame: Frame, bodies: Sequence[FollowedBody], tracks: Sequence[Track] | None
    ) -> None:
        if not self._commander or frame.time_s - self._failed_s < RETRY_S:
            return
        try:
            self._commander.step(frame, bodies, tracks)
        except Exception as error:
            self._commander.reset()
            self._commander.take()
            self._failed_s = frame.time_s
            self._fail(error, frame.time_s)
        else:
            self._news += self._commander.take()
            self._has_failed = False

    def take(self) -> list[Command | Prompt]:
        news, self._news = self._news, []
        return news

    def reset(self) -> None:
        if self._commander:
            self._commander.reset()

    def _fail(self, error: Exception, time_s: float) -> None:
        is_explained = isinstance(error, SentinelError)
        why = str(error) if is_explained else "Reading them failed. See the log."
        if not self._has_logged:
            message = 'Camera "%s" takes no commands, but still raises alerts. %s'
            log.error(message, self._camera_id, why, exc_info=None if is_explained else error)
        if not self._has_failed:
            hover = Command(HOVER, time_s, self._limits, "camera_lost")
            self._news += [hover, Prompt("failed", self._limits, refusal=why)]
        self._has_failed = self._has_logged = True
