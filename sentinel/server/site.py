"""What the dashboard's views work with."""

import secrets
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from flask import Flask, current_app

from sentinel.config.site import Config
from sentinel.store.alerts import Alerts
from sentinel.store.audit import AuditLog
from sentinel.store.board import Board
from sentinel.store.cameras import Cameras
from sentinel.store.commands.desk import Desk
from sentinel.store.evidence import Evidence
from sentinel.store.footage.archive import Archive
from sentinel.store.gauges import Gauges
from sentinel.store.history.search import History
from sentinel.store.outbox import Outbox
from sentinel.store.recorder import Recorder
from sentinel.store.retention.pins import Pins
from sentinel.store.reviews import Reviews
from sentinel.store.servers.mirror import Mirror
from sentinel.store.servers.stand_ins import DistantDesk, DistantWatchdog
from sentinel.store.system.watchdog import Watchdog
from sentinel.store.tables.users import User
from sentinel.store.tokens import Tokens
from sentinel.store.users import Users


class Invitations:
    """One-time links. They live in memory only, so a restart cancels those left unused."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        """Held from checking a token until it is withdrawn, so that it works once."""
        self._setup_token: str | None = None
        self._entry_tokens: dict[str, User] = {}

    def to_set_up(self) -> str:
        """The path of a page that creates the first account."""
        self._setup_token = secrets.token_urlsafe(24)
        return f"/setup/{self._setup_token}"

    def allows_setup(self, token: str) -> bool:
        expected = self._setup_token
        return expected is not None and secrets.compare_digest(token.encode(), expected.encode())

    def withdraw_setup(self) -> None:
        self._setup_token = None

    def to_enter_as(self, user: User) -> str:
        """A path that signs its first visitor in."""
        token = secrets.token_urlsafe(24)
        self._entry_tokens[token] = user
        return f"/enter/{token}"

    def redeem_entry(self, token: str) -> User | None:
        return self._entry_tokens.pop(token, None)


@dataclass(frozen=True, slots=True)
class Site:
    config: Config
    folder: Path
    alerts: Alerts
    history: History
    evidence: Evidence
    reviews: Reviews
    recorder: Recorder
    outbox: Outbox
    board: Board
    cameras: Cameras
    commands: Desk | DistantDesk
    footage: Archive
    users: Users
    tokens: Tokens
    audit: AuditLog
    gauges: Gauges
    pins: Pins
    watchdog: Watchdog | DistantWatchdog
    invitations: Invitations
    mirror: Mirror | None = None
    """Only while another server is in charge."""


def serve_site(app: Flask, site: Site) -> None:
    app.extensions["sentinel"] = site


def current_site() -> Site:
    return cast(Site, current_app.extensions["sentinel"])
