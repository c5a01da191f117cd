"""What is wrong with the system itself: notices for staff, and /healthz for monitors."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from sentinel.server.site import Site, current_site
from sentinel.store.board import RESTING
from sentinel.store.database import cause_of

blueprint = Blueprint("health", __name__)


@dataclass(frozen=True, slots=True)
class Notice:
    topic: Literal["storage", "delivery", "detector", "cameras"]
    text: str


def notices(site: Site) -> list[Notice]:
    found = _unstored(site) + _undelivered(site)
    found += [Notice("cameras", text) for text in site.cameras.notices()]
    if site.board.detector and site.board.detector.notice:
        found.append(Notice("detector", site.board.detector.notice))
    return found


def unreadable(error: SQLAlchemyError) -> Notice:
    text = f"The database cannot be read: {cause_of(error)}. The alerts shown may be out of date."
    return Notice("storage", text)


def _unstored(site: Site) -> list[Notice]:
    if not (unstored := site.recorder.unstored()):
        return []
    if not (cameras := sorted({each.camera_name for each in unstored if not each.trial})):
        return [Notice("storage", "A trial alert cannot be stored yet. See the log.")]
    names = ", ".join(cameras)
    text = f"Someone signalled on {names}, but the alert cannot be stored yet. Respond now."
    return [Notice("storage", text)]


def _undelivered(site: Site) -> list[Notice]:
    try:
        failing = site.outbox.failing_subscribers()
    except SQLAlchemyError as error:
        return [unreadable(error)]
    return [
        Notice("delivery", f'The webhook "{name}" is not taking messages. Sentinel keeps trying.')
        for name in failing
    ]


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    """Open to anyone, so it names no camera and no subscriber."""
    site = current_site()
    standing, now = site.board.standing(), datetime.now(UTC)
    states = Counter(status.state for _, status in standing)
    on_duty = [camera for camera, status in standing if status.state not in RESTING]
    watched = sum(status.watched for _, status in standing)
    problems: set[str] = {notice.topic for notice in notices(site)}
    if states["live"] < len(on_duty) or 0 < states["paused"] == len(standing):
        problems.add("cameras")
    blind = not watched and any(camera.is_armed(now) for camera in on_duty)
    failing = "storage" in problems or not standing or blind
    report = {
        "status": "failing" if failing else "degraded" if problems else "ok",
        "problems": sorted(problems),
        "cameras": {
            "configured": len(standing),
            "watched": watched,
            "paused": states["paused"],
            "disarmed": states["disarmed"],
        },
        "detector": site.board.detector,
    }
    return report, 503 if failing else 200
