"""The cameras as the wall shows them, kept so that a page is sent only those that changed."""

import secrets
import threading
import time
from dataclasses import dataclass
from datetime import datetime

from sentinel.config.camera import Camera
from sentinel.server.api.base import Output
from sentinel.server.api.commands import CommandingOut
from sentinel.server.shortfall import Shortfall
from sentinel.server.site import Site
from sentinel.store.commands.post import Post
from sentinel.store.records import CameraFault, CameraState, CameraStatus


class WallCameraOut(Output):
    id: str
    name: str
    location: str
    test: bool
    trial: bool
    state: CameraState
    fault: CameraFault | None
    detail: str
    resumes_at: datetime | None
    """When a paused or disarmed camera will be watched again."""
    shortfall: Shortfall | None
    """What a camera that is `behind` goes without."""
    dozing: bool
    """Its scene is empty, and its previews may be seconds apart."""
    commands: CommandingOut | None
    """Null if it takes none."""


@dataclass(frozen=True, slots=True)
class RosterNews:
    revision: str
    cameras: list[WallCameraOut]
    is_whole: bool


@dataclass(frozen=True, slots=True)
class _Line:
    causes: tuple[object, ...]
    """All that `camera` was made from, which is far cheaper to compare than to make it again."""
    camera: WallCameraOut
    changed_in_round: int


class Roster:
    """It holds no site, since a server that takes charge or stands down gets a new one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lines: dict[str, _Line] = {}
        self._edition = secrets.token_hex(8)
        """Changes as cameras come and go. No other server or later run has the same."""
        self._round = 0

    def since(self, site: Site, revision: str) -> RosterNews:
        """Every camera, unless `revision` is of this edition."""
        edition, _, digits = revision.partition("-")
        with self._lock:
            self._update(site)
            is_whole = edition != self._edition or not digits.isdecimal()
            seen = 0 if is_whole else int(digits)
            cameras = [line.camera for line in self._lines.values() if line.changed_in_round > seen]
            return RosterNews(f"{self._edition}-{self._round}", cameras, is_whole)

    def _update(self, site: Site) -> None:
        self._round += 1
        posts, minute = site.commands.posts(), time.time() // 60
        lines = {
            camera.id: self._line(site, camera, status, posts.get(camera.id), minute)
            for camera, status in site.board.standing()
        }
        if list(lines) != list(self._lines):
            self._edition = secrets.token_hex(8)
        self._lines = lines

    def _line(
        self, site: Site, camera: Camera, status: CameraStatus, post: Post | None, minute: float
    ) -> _Line:
        key, board = camera.id, site.board
        load, before = board.loads.get(key), self._lines.get(key)
        shortfall = Shortfall.of([load]) if load and status.state == "behind" else None
        dozing = bool(load and load.recent.frames_unchanged)
        commands = CommandingOut.of(post, site) if post else None
        timing = board.pauses.get(key), minute if camera.schedule else None
        causes = camera, status, shortfall, dozing, commands, timing
        if before and before.causes == causes:
            return before
        shown = WallCameraOut(
            id=key,
            name=camera.title,
            location=camera.location,
            test=camera.test,
            trial=camera.trial,
            state=status.state,
            fault=status.fault,
            detail=status.detail,
            resumes_at=board.resumes_at(camera),
            shortfall=shortfall,
            dozing=dozing,
            commands=commands,
        )
        if before and before.camera == shown:
            return _Line(causes, shown, before.changed_in_round)
        return _Line(causes, shown, self._round)
