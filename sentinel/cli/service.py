"""Starts the parts of a running Sentinel in order, and stops them in reverse."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sentinel.config.site import Config
from sentinel.delivery.sensors import Sensors
from sentinel.delivery.service import delivering
from sentinel.server.app import create_app
from sentinel.server.listener import listen
from sentinel.server.site import Invitations, Site
from sentinel.store.alerts import Alerts
from sentinel.store.archivist import Archivist
from sentinel.store.audit import AuditLog
from sentinel.store.board import Board
from sentinel.store.cameras import Cameras
from sentinel.store.commands.desk import Desk
from sentinel.store.database import open_database
from sentinel.store.escalation import Escalator
from sentinel.store.evidence import Evidence
from sentinel.store.folder import claim_folder, session_key
from sentinel.store.gauges import Gauges
from sentinel.store.history.search import History
from sentinel.store.links import Links
from sentinel.store.outbox import Outbox
from sentinel.store.recorder import Recorder
from sentinel.store.retention.kinds import kinds
from sentinel.store.retention.pins import Pins
from sentinel.store.retention.sweeper import Sweeper
from sentinel.store.reviews import Reviews
from sentinel.store.spool import Spool
from sentinel.store.system.watchdog import Watchdog
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tokens import Tokens
from sentinel.store.users import Users
from sentinel.store.vault.mover import Mover
from sentinel.workers.evidence.maker import ClipMaker
from sentinel.workers.footage.service import running_archive
from sentinel.workers.inspector import Inspector
from sentinel.workers.supervisor import Supervisor


@dataclass(frozen=True, slots=True)
class Service:
    address: str
    site: Site
    supervisor: Supervisor
    """Not yet started."""


@contextmanager
def running(
    config: Config, folder: Path, on_raised: Callable[[StoredAlert], None]
) -> Iterator[Service]:
    with ExitStack() as stack:
        enter = stack.enter_context
        enter(claim_folder(folder))
        database = enter(open_database(config.database.url, folder))
        outbox, key = Outbox(database, config.subscribers), session_key(folder)
        alerts = Alerts(database, outbox, config.server.public_url, Links(key))
        board = Board(config.cameras)
        enter(closing(Escalator(alerts, config.alarms)))
        evidence = Evidence(database, folder, alerts.reports.clip_ready, config.evidence.store)
        mover = enter(closing(Mover(evidence.transfers)))
        reviews = Reviews(
            database,
            alerts,
            evidence,
            config.evidence.possible_per_camera,
            config.evidence.possible_clips,
        )
        enter(closing(ClipMaker(evidence)))
        archivist = enter(closing(Archivist(evidence, reviews)))
        desk = enter(closing(Desk(config.cameras, database, outbox, board, alerts.changes)))
        recorder = enter(
            closing(Recorder(alerts, Spool(folder), on_raised, archivist.submit, desk.submit))
        )
        inspector = Inspector(config.recognition, config.cluster.address)
        cameras = enter(closing(Cameras(database, config, board, inspector)))
        # After `cameras`, which puts those made on the dashboard on the board.
        watchdog = enter(
            closing(
                Watchdog(
                    config.alarms,
                    folder,
                    database,
                    outbox,
                    alerts.changes,
                    board,
                    recorder.unstored,
                    mover.problem,
                )
            )
        )
        site = Site(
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
            footage=enter(running_archive(config, database, folder)),
            users=Users(database),
            tokens=Tokens(database),
            audit=AuditLog(database),
            gauges=Gauges(database),
            pins=Pins(database),
            watchdog=watchdog,
            invitations=Invitations(),
        )
        enter(delivering(outbox, Sensors(board, alerts, recorder.unstored), desk.errands))
        enter(closing(Sweeper(database, folder, kinds(config.retention, evidence, site.footage))))
        app = create_app(site, config.server, key)
        address = enter(listen(app, config.server, folder))
        stack.callback(site.footage.stop_playing)
        supervisor = enter(closing(Supervisor(config, board, recorder.submit)))
        # The first thing that a stop does, so that no vehicle waits for the workers to end.
        stack.callback(desk.stop)
        yield Service(address, site, supervisor)
