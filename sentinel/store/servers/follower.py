"""Takes up what the other servers have stored."""

from collections import deque

from sentinel.store.alerts import Alerts
from sentinel.store.board import Board
from sentinel.store.cameras import Cameras
from sentinel.store.footage.archive import Archive
from sentinel.store.outbox import Outbox
from sentinel.store.reach import Reach


class Follower:
    def __init__(
        self, alerts: Alerts, outbox: Outbox, board: Board, cameras: Cameras, footage: Archive
    ) -> None:
        self.board = board
        self._changes = {"alerts": alerts.changes, "outbox": outbox.changes}
        self._alerts = alerts
        self._cameras = cameras
        self._footage = footage
        self._waiting: deque[tuple[str, str]] = deque()

    def hear(self, topic: str, subject: str = "") -> None:
        """It never blocks: what may take time is left to `catch_up`."""
        if changes := self._changes.get(topic):
            changes.announce()
        else:
            self._waiting.append((topic, subject))

    def hear_everything(self) -> None:
        """For when news may have been missed."""
        for topic in (*self._changes, "cameras"):
            self.hear(topic)

    def catch_up(self) -> None:
        count = len(self._waiting)
        for news in {self._waiting[index] for index in range(count)}:
            match news:
                case "cameras", _:
                    self._cameras.reload()
                case "resolved", alert_id:
                    self._alerts.note_resolved_elsewhere(alert_id)
                case "reach", camera_id:
                    self.board.set_reach(camera_id, Reach())
                case "recording", recording_id:
                    self._footage.discard_files(recording_id)
        for _ in range(count):
            self._waiting.popleft()
