"""What a dashboard that stands by uses in place of the parts that only one server runs."""

from collections.abc import Iterable
from dataclasses import fields, replace

from pydantic import TypeAdapter

from sentinel.commands import Limits
from sentinel.config.delivery import Subscriber
from sentinel.store.board import Board
from sentinel.store.commands.journal import Journal
from sentinel.store.commands.post import Post
from sentinel.store.database import Database
from sentinel.store.lane import Letter, Standing
from sentinel.store.outbox import Outbox
from sentinel.store.servers.mirror import Mirror
from sentinel.store.system.backlog import Backlog
from sentinel.store.system.ledger import Ledger
from sentinel.store.system.records import SystemAlert

_LETTER = TypeAdapter(Letter)
_SYSTEM_ALERT = TypeAdapter(SystemAlert)


class DistantDesk:
    def __init__(self, database: Database, board: Board, mirror: Mirror) -> None:
        self.journal = Journal(database)
        self.mirror = mirror
        self._board = board

    def posts(self) -> dict[str, Post]:
        posts, states = {}, self.mirror.controls.posts
        for key, camera in self._board.cameras.items():
            if settings := camera.commands:
                post = Post(camera, settings, 0, None, Limits.of(settings.scene))
                if state := states.get(key):
                    post = replace(post, **{f.name: getattr(state, f.name) for f in fields(state)})
                post.is_seeing &= not self.mirror.silence
                posts[key] = post
        return posts

    def suspend(self, camera_id: str, by: str) -> bool:
        return bool(self.mirror.ask("suspend", camera_id, by))

    def resume(self, camera_id: str) -> bool:
        return bool(self.mirror.ask("resume", camera_id))


class DistantWatchdog:
    def __init__(self, ledger: Ledger, backlog: Backlog, mirror: Mirror) -> None:
        """Hands over the `backlog` of its time in charge, so that its successor clears them."""
        self.ledger = ledger
        self._mirror = mirror
        for event in backlog.events:
            ledger.store([event])
        backlog.remove(backlog.events)
        backlog.save()

    @property
    def storage_problem(self) -> str | None:
        return self._mirror.controls.storage_problem

    def open_alerts(self) -> list[SystemAlert]:
        return [*filter(None, [self._mirror.silence]), *self._mirror.controls.system_alerts]

    def acknowledge(self, alert_id: str, user: str) -> SystemAlert | None:
        if (silence := self._mirror.silence) and silence.id == alert_id:
            return self._mirror.acknowledge_silence(user)
        alert = self._mirror.ask("acknowledge", alert_id, user)
        return _SYSTEM_ALERT.validate_python(alert) if alert else None


class DistantOutbox(Outbox):
    """It stores messages as any outbox does. The server in charge sends them."""

    def __init__(
        self, database: Database, subscribers: Iterable[Subscriber], mirror: Mirror
    ) -> None:
        super().__init__(database, subscribers)
        self._mirror = mirror

    def standing(self) -> list[Standing]:
        heard = {each.id: each for each in self._mirror.controls.subscribers}
        standing = [heard.get(own.id, own) for own in super().standing()]
        if self._mirror.silence:
            return [replace(each, failure="its state is unknown") for each in standing]
        return standing

    def send_test(self, subscriber: str) -> Letter:
        return _LETTER.validate_python(self._mirror.ask("test", subscriber))

    def replay(self, message_id: str) -> Letter | None:
        letter = self._mirror.ask("replay", message_id)
        return _LETTER.validate_python(letter) if letter else None

    def enable(self, subscriber: str) -> bool:
        return bool(self._mirror.ask("enable", subscriber))
