"""Starts the parts of a server for as long as it is in charge, or for as long as it stands by."""

import hashlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sentinel.config.site import Config
from sentinel.delivery.sensors import Sensors
from sentinel.delivery.service import delivering
from sentinel.server.site import Invitations, Site
from sentinel.store.alerts import Alerts
from sentinel.store.archivist import Archivist
from sentinel.store.audit import AuditLog
from sentinel.store.board import Board
from sentinel.store.cameras import Cameras
from sentinel.store.commands.desk import Desk
from sentinel.store.database import Database
from sentinel.store.escalation import Escalator
from sentinel.store.evidence import Evidence
from sentinel.store.footage.archive import Archive
from sentinel.store.gauges import Gauges
from sentinel.store.history.search import History
from sentinel.store.links import Links
from sentinel.store.outbox import Outbox
from sentinel.store.recorder import Recorder
from sentinel.store.retention.kinds import kinds
from sentinel.store.retention.pins import Pins
from sentinel.store.retention.sweeper import Sweeper
from sentinel.store.reviews import Reviews
from sentinel.store.servers.follower import Follower
from sentinel.store.servers.herald import Herald
from sentinel.store.servers.member import Member
from sentinel.store.servers.mirror import Mirror
from sentinel.store.servers.rounds import Rounds
from sentinel.store.servers.stand_ins import DistantDesk, DistantOutbox, DistantWatchdog
from sentinel.store.spool import Spool
from sentinel.store.system.backlog import Backlog
from sentinel.store.system.ledger import Ledger
from sentinel.store.system.watchdog import Watchdog
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tokens import Tokens
from sentinel.store.users import Users
from sentinel.store.vault.mover import Mover
from sentinel.workers.evidence.maker import ClipMaker
from sentinel.workers.footage.playback import cut_in_child
from sentinel.workers.footage.runner import Runner
from sentinel.workers.inspector import Inspector
from sentinel.workers.supervisor import Supervisor


@dataclass(frozen=True, slots=True)
class Premises:
    """What lasts from one term to the next."""

    config: Config
    folder: Path
    database: Database
    signing_key: str
    member: Member | None
    """None on SQLite, where there are no other servers."""
    users: Users
    invitations: Invitations
    on_raised: Callable[[StoredAlert], None]


class Term:
    """Each begins afresh, so nothing that one remembered can mislead the next."""

    def __init__(self, premises: Premises) -> None:
        self.is_in_charge = not premises.member or premises.member.lease.is_held
        with ExitStack() as stack:
            self.site = site = _open_site(stack, premises, self.is_in_charge)
            site_key = premises.signing_key if premises.member else None
            self.supervisor = Supervisor(
                premises.config, site.board, site.recorder.submit, site_key
            )
            self._parts = stack.pop_all()
        self._watching = ExitStack()
        self._watching.callback(site.footage.stop_playing)
        self._watching.callback(self.supervisor.close)
        if isinstance(site.commands, Desk):
            # The first thing that a stop does, so that no vehicle waits for the workers to end.
            self._watching.callback(site.commands.stop)

    def stop_watching(self) -> None:
        self._watching.close()

    def close(self) -> None:
        with self._parts:
            self.stop_watching()


def _open_site(stack: ExitStack, premises: Premises, is_in_charge: bool) -> Site:
    config, folder, database = premises.config, premises.folder, premises.database
    member, board, enter = premises.member, Board(config.cameras), stack.enter_context
    mirror = None
    if member and not is_in_charge:
        mirror = Mirror(database, member.lease, _digest(config), board)
        outbox: Outbox = DistantOutbox(database, config.subscribers, mirror)
    else:
        outbox = Outbox(database, config.subscribers, member.lease.holds if member else None)
    alerts = Alerts(database, outbox, config.server.public_url, Links(premises.signing_key))

    # A server that has stood down still hands over its clips and alerts, so all run these.
    evidence = Evidence(database, folder, alerts.reports.clip_ready, config.evidence.store)
    mover = enter(closing(Mover(evidence.transfers)))
    most = config.evidence.possible_per_camera, config.evidence.possible_clips
    reviews = Reviews(database, alerts, evidence, *most)
    enter(closing(ClipMaker(evidence)))
    archive = enter(closing(Archivist(evidence, reviews))).submit
    desk: Desk | DistantDesk
    if mirror:
        desk = DistantDesk(database, board, mirror)
        recorder = Recorder(alerts, Spool(folder), premises.on_raised, archive)
    else:
        desk = enter(closing(Desk(config.cameras, database, outbox, board, alerts.changes)))
        recorder = Recorder(alerts, Spool(folder), premises.on_raised, archive, desk.submit)
    enter(closing(recorder))
    inspector = Inspector(config.recognition, config.cluster.address)
    cameras = enter(closing(Cameras(database, config, board, inspector)))
    server = member.lease.name if member else None
    footage = Archive(database, folder, config.footage, cut_in_child, server)

    watchdog: Watchdog | DistantWatchdog
    if isinstance(desk, Desk):
        # After `cameras`, which puts those made on the dashboard on the board.
        parts = folder, database, outbox, alerts.changes, board, recorder.unstored, mover.problem
        watchdog = enter(closing(Watchdog(config.alarms, *parts)))
        enter(closing(Runner(footage, config, folder)))
        enter(delivering(outbox, Sensors(board, alerts, recorder.unstored), desk.errands))
        enter(closing(Escalator(alerts, config.alarms)))
        enter(closing(Sweeper(database, folder, kinds(config.retention, evidence, footage))))
        if member:
            herald = Herald(database, member, _digest(config), board, desk, watchdog, outbox)
            enter(closing(Rounds("post for the other servers", herald.take_turn)))
    else:
        ledger = Ledger(database, outbox, alerts.changes)
        watchdog = DistantWatchdog(ledger, Backlog(folder), desk.mirror)
        follow = partial(desk.mirror.take_turn, alerts.changes)
        enter(closing(Rounds("follow the server in charge", follow)))
    if member:
        member.follower = follower = Follower(alerts, outbox, board, cameras, footage)
        follower.hear_everything()
        enter(closing(Rounds("take up the other servers' changes", follower.catch_up)))

    return Site(
        config=config,
        folder=folder,
        alerts=alerts,
        history=History(database),
        evidence=evidence,
        reviews=reviews,
        recorder=recorder,
        outbox=outbox,
        board=board,
        cameras=cameras,
        commands=desk,
        footage=footage,
        users=premises.users,
        tokens=Tokens(database),
        audit=AuditLog(database),
        gauges=Gauges(database),
        pins=Pins(database),
        watchdog=watchdog,
        invitations=premises.invitations,
        mirror=mirror,
    )


def _digest(config: Config) -> str:
    """Of which cameras and subscribers there are. It leaves out addresses, which hold secrets."""
    cameras = [camera.id for camera in config.cameras]
    subscribers = [(each.id, each.events, each.cameras or ()) for each in config.subscribers]
    return hashlib.sha256(repr((sorted(cameras), sorted(subscribers))).encode()).hexdigest()
