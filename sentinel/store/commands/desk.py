"""Decides which commands go out, and gives "hover" when a camera is lost or suspended.

Nothing here waits for the database. A hover is sent at once, and any other command once it is
stored, so that a vehicle never moves without a record.
"""

import logging
import secrets
import threading
import time
import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from queue import SimpleQueue

from sentinel.commands import HOVER, Command, Limits, Reason
from sentinel.config.camera import Camera
from sentinel.config.delivery import COMMAND
from sentinel.errors import SentinelError
from sentinel.store.board import Board
from sentinel.store.changes import Changes
from sentinel.store.commands.audience import unheard
from sentinel.store.commands.bodies import command_body
from sentinel.store.commands.journal import Journal
from sentinel.store.commands.ledger import Ledger
from sentinel.store.commands.post import Post
from sentinel.store.commands.records import Errand, Issued, Suspension
from sentinel.store.database import Database
from sentinel.store.outbox import Outbox
from sentinel.store.records import CameraStatus, CommandReport

log = logging.getLogger(__name__)

_TICK_S = 0.05
_GONE = CameraStatus.lost("It is no longer watched.")


class Desk:
    def __init__(
        self,
        cameras: Sequence[Camera],
        database: Database,
        outbox: Outbox,
        board: Board,
        changes: Changes,
    ) -> None:
        """`cameras` are config.yaml's. `changes` is told of whatever the dashboard shows."""
        self.journal = Journal(database)
        self.errands: SimpleQueue[Errand | None] = SimpleQueue()
        """What is to be sent now."""
        self._outbox = outbox
        self._board = board
        self._changes = changes
        self._lock = threading.Lock()
        self._stopped = self._closed = False
        self._posts = {post.camera.id: post for post in map(self._open_post, cameras) if post}
        self._obeyed = {post.suspension for post in self._posts.values()}
        self._ledger = Ledger(database, outbox.is_in_charge, self._note_stored)
        for warning in unheard(cameras, [lane.subscriber for lane in outbox.lanes.values()]):
            log.warning("%s", warning)
        if self._posts:
            self.journal.withdraw_leftovers()
            threading.Thread(target=self._run, name="command desk", daemon=True).start()

    def posts(self) -> dict[str, Post]:
        """Copies, of one moment."""
        with self._lock:
            return {key: replace(post) for key, post in self._posts.items()}

    def submit(self, report: CommandReport) -> None:
        with self._lock:
            post = self._posts[report.camera_id]
            post.heard_s = time.monotonic()
            self._review(post)
            for news in report.news:
                post.limits = news.limits
                if isinstance(news, Command):
                    self._issue(post, news, report.at_s, report.round)
                else:
                    post.prompt = news
                    self._changes.announce()

    def suspend(self, camera_id: str, by: str) -> bool:
        """False if it was suspended already."""
        return self._set_suspension(camera_id, Suspension(by, datetime.now(UTC)))

    def resume(self, camera_id: str) -> bool:
        """False if it was not suspended."""
        return self._set_suspension(camera_id, None)

    def adopt_stored(self) -> None:
        """Obeys the suspensions that another server made."""
        for camera_id in self._posts:
            stored = self.journal.suspension(camera_id)
            if stored and stored not in self._obeyed:
                self._set_suspension(camera_id, stored)

    def stop(self) -> None:
        """Every camera counts as lost from now on."""
        with self._lock:
            self._stopped = True
            for post in self._posts.values():
                self._review(post)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for post in self._posts.values():
                post.withdraw(hovers_too=True)
        self._ledger.close()

    def _open_post(self, camera: Camera) -> Post | None:
        if not (settings := camera.commands):
            return None
        # The clock keeps it rising past unstored hovers and restored backups, and the journal
        # past a clock that was set back.
        sequence = max(self.journal.last_sequence(camera.id), int(time.time() * 1000))
        suspension = self.journal.suspension(camera.id)
        return Post(camera, settings, sequence, suspension, Limits.of(settings.scene))

    def _set_suspension(self, camera_id: str, suspension: Suspension | None) -> bool:
        with self._lock:
            if self._closed:
                raise SentinelError("This server is standing down. Try again in a few seconds.")
            post = self._posts[camera_id]
            self._obeyed.add(suspension)
            if bool(post.suspension) == bool(suspension):
                return False
            post.suspension = suspension
            self._ledger.keep_suspension(camera_id, suspension)
            self._begin_round(post)
            if suspension:
                self._hover(post, "suspended")
        self._ledger.catch_up()
        return True

    def _run(self) -> None:
        while not self._closed:
            time.sleep(_TICK_S)
            with self._lock:
                for post in self._posts.values():
                    self._review(post)

    def _review(self, post: Post) -> None:
        standing = self._board.standing_of(post.camera.id)
        camera, status = standing if standing and standing[0].commands else (post.camera, _GONE)
        sees, is_disarmed = post.sees_with(status) and not self._stopped, status.state == "disarmed"
        is_switched = is_disarmed != post.is_disarmed or camera.trial != post.camera.trial
        if is_switched or (post.is_seeing and not sees):
            self._begin_round(post)
            if post.is_seeing and not post.is_disarmed:
                self._hover(post, "camera_lost")
        if sees != post.is_seeing:
            self._changes.announce()
        post.camera, post.is_seeing, post.is_disarmed = camera, sees, is_disarmed
        post.tidy()

    def _begin_round(self, post: Post) -> None:
        post.round += 1
        self._board.set_round(post.camera.id, post.round)
        self._changes.announce()

    def _hover(self, post: Post, reason: Reason) -> None:
        self._issue(post, Command(HOVER, 0.0, post.limits, reason), time.monotonic(), post.round)

    def _issue(self, post: Post, command: Command, at_s: float, begun_in_round: int) -> None:
        camera, is_hover = post.camera, command.name == HOVER
        # A hover that waited in a backlog is needed all the more.
        at_s = time.monotonic() if is_hover else at_s
        at = datetime.now(UTC) - timedelta(seconds=time.monotonic() - at_s)
        key, post.sequence = str(uuid.uuid4()), post.sequence + 1
        body = command_body(command, key, post.sequence, at, camera, post.settings)
        withheld = post.hindrance_to(command, begun_in_round)
        issued = Issued(key, camera.id, post.sequence, at, body, withheld, is_hover)
        if not withheld:
            expires_s, keep = at_s + post.settings.expiry, partial(self._ledger.keep, issued)
            issued.errands = [
                Errand(replace(letter, command_id=key), camera.id, expires_s, keep)
                for letter in self._outbox.letters(COMMAND, body, (camera.id,), key)
            ]
            # An earlier hover stays in force until this one can really be sent.
            post.withdraw(hovers_too=False)
            post.open.append(issued)
            if is_hover:
                self._release(post, issued)
        self._ledger.keep(issued)
        self._changes.announce()
        fate = f", which is withheld ({withheld})" if withheld else ""
        log.info('Camera "%s" gave %s (%s)%s.', camera.id, command.name, command.reason, fate)

    def _note_stored(self, stored: list[Issued]) -> None:
        with self._lock:
            for issued in stored:
                post = self._posts[issued.camera_id]
                post.revision = secrets.token_hex(8)
                self._release(post, issued)
        self._changes.announce()

    def _release(self, post: Post, issued: Issued) -> None:
        if issued.is_released or not issued.is_open:
            return
        issued.is_released = True
        for earlier in post.open:
            if earlier.sequence < issued.sequence:
                earlier.end("withdrawn")
        for errand in issued.errands:
            self.errands.put(errand)
