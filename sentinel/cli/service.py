"""A running Sentinel: its dashboard, and behind that the parts of one term after another."""

import logging
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NoReturn

from sqlalchemy.exc import SQLAlchemyError

from sentinel.cli.term import Premises, Term
from sentinel.config.site import Config
from sentinel.server.app import create_app
from sentinel.server.listener import listen
from sentinel.server.site import Invitations, Site, serve_site
from sentinel.store.database import cause_of, open_database
from sentinel.store.folder import claim_folder, keep_session_key, session_key
from sentinel.store.records import CameraStatus
from sentinel.store.servers.lease import Lease
from sentinel.store.servers.member import Member
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.users import Users
from sentinel.workers.supervisor import Supervisor

log = logging.getLogger(__name__)

# Short, since a signal that lands on another thread does not wake this one.
_LOOK_EVERY_S = 0.2
_AFTER_TROUBLE_S = 1.0


class Service:
    def __init__(self, premises: Premises, stack: ExitStack) -> None:
        """Closing `stack` stops it."""
        self._premises = premises
        self._term = Term(premises)
        stack.callback(lambda: self._term.close())
        settings = premises.config.server
        self._app = create_app(self.site, settings, premises.signing_key)
        self.address = stack.enter_context(listen(self._app, settings, premises.folder))
        stack.callback(lambda: self._term.stop_watching())

    @property
    def site(self) -> Site:
        return self._term.site

    @property
    def supervisor(self) -> Supervisor:
        """Only `start` starts it."""
        return self._term.supervisor

    def start(self) -> None:
        if mirror := self.site.mirror:
            log.info('Standing by. The server "%s" is in charge.', mirror.lease.holder_name)
        else:
            self.supervisor.start()

    def carry_on(self) -> NoReturn:
        while True:
            time.sleep(_LOOK_EVERY_S)
            self.follow_lease()

    def follow_lease(self) -> None:
        """Takes charge or stands down, if it is time to."""
        member = self._premises.member
        if not member or member.lease.is_held == self._term.is_in_charge:
            return
        log.warning("Taking charge." if member.lease.is_held else "Replaced, so standing down.")
        self._term.close()
        self._term = self._next_term()
        serve_site(self._app, self.site)
        self.start()

    def _next_term(self) -> Term:
        while True:
            try:
                return Term(self._premises)
            except SQLAlchemyError as error:
                cause = f"This server is waiting for the database: {cause_of(error)}."
                for camera_id in self.site.board.cameras:
                    self.site.board.set_status(camera_id, CameraStatus.lost(cause))
                time.sleep(_AFTER_TROUBLE_S)


@contextmanager
def running(
    config: Config, folder: Path, on_raised: Callable[[StoredAlert], None]
) -> Iterator[Service]:
    with ExitStack() as stack:
        enter = stack.enter_context
        enter(claim_folder(folder))
        database = enter(open_database(config.database.url, folder))
        key, member = session_key(folder), None
        if database.is_shared:
            lease = Lease(database, f"{socket.gethostname()}:{folder.resolve()}")
            key = lease.join(key)
            member = enter(closing(Member(database, lease)))
            keep_session_key(folder, key)
        users, invitations = Users(database), Invitations()
        yield Service(
            Premises(config, folder, database, key, member, users, invitations, on_raised), stack
        )
