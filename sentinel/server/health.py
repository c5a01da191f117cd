"""What is wrong with the system itself: notices for staff, and /healthz for monitors."""

from collections import Counter
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Literal

from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from sentinel.server.shortfall import Shortfall, current_loads
from sentinel.server.site import Site, current_site
from sentinel.store.board import RESTING
from sentinel.store.commands.audience import unheard
from sentinel.store.database import cause_of

blueprint = Blueprint("health", __name__)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something to know, which is no reason for a system alert."""

    topic: Literal["storage", "detector", "cameras", "commands", "servers"]
    text: str


def notices(site: Site) -> list[Notice]:
    found = [Notice("cameras", text) for text in site.cameras.notices()]
    warnings = unheard(site.board.cameras.values(), site.config.subscribers)
    found += [Notice("commands", text) for text in warnings]
    if site.board.detector and site.board.detector.notice:
        found.append(Notice("detector", site.board.detector.notice))
    if site.mirror:
        found += [Notice("servers", text) for text in site.mirror.notices()]
        # Only the server in charge raises system alerts.
        if site.evidence.transfers and site.evidence.transfers.vault.is_away:
            found.append(Notice("servers", "This server cannot use the evidence store."))
    return found


def unreadable(error: SQLAlchemyError) -> Notice:
    text = f"The database cannot be read: {cause_of(error)}. The alerts shown may be out of date."
    return Notice("storage", text)


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    """Open to anyone, so it names no camera and no subscriber. It waits for no database."""
    site = current_site()
    standing, now = site.board.standing(), datetime.now(UTC)
    states = Counter(status.state for _, status in standing)
    on_duty = [camera for camera, status in standing if status.state not in RESTING]
    watched = sum(status.watched for _, status in standing)
    problems: set[str] = {notice.topic for notice in notices(site)}
    at_fault = any(status.fault for _, status in standing)
    if at_fault or states["live"] < len(on_duty) or 0 < states["paused"] == len(standing):
        problems.add("cameras")
    if site.outbox.failing_subscribers():
        problems.add("delivery")
    if site.watchdog.storage_problem or site.recorder.unstored():
        problems.add("storage")
    blind = not watched and any(camera.is_armed(now) for camera in on_duty)
    failing = "storage" in problems or not standing or blind
    shortfall = Shortfall.of(list(current_loads(site.board).values()))
    report = {
        "status": "failing" if failing else "degraded" if problems else "ok",
        "problems": sorted(problems),
        "cameras": {
            "configured": len(standing),
            "watched": watched,
            "paused": states["paused"],
            "disarmed": states["disarmed"],
        },
        "load": {"lagging": states["behind"], **asdict(shortfall)},
        "detector": site.board.detector,
        "in_charge": site.mirror is None,
    }
    return report, 503 if failing else 200
