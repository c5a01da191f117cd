"""What is wrong with the system itself: notices for staff, and /healthz for monitors."""

from dataclasses import dataclass
from typing import Literal

from flask import Blueprint
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from sentinel.server.site import Site, current_site

blueprint = Blueprint("health", __name__)


@dataclass(frozen=True, slots=True)
class Notice:
    topic: Literal["storage", "delivery", "detector"]
    text: str


def notices(site: Site) -> list[Notice]:
    found = []
    if unstored := site.recorder.unstored():
        cameras = ", ".join(sorted({sighting.camera_name for sighting in unstored}))
        text = f"Someone signalled on {cameras}, but the alert cannot be stored yet. Respond now."
        found.append(Notice("storage", text))
    for subscriber in site.outbox.failing_subscribers():
        text = f'The webhook "{subscriber}" is not taking messages. Sentinel keeps trying.'
        found.append(Notice("delivery", text))
    if site.board.detector and site.board.detector.notice:
        found.append(Notice("detector", site.board.detector.notice))
    return found


@blueprint.get("/healthz")
def healthz() -> ResponseReturnValue:
    """Open to anyone, so it names no camera and no subscriber."""
    site = current_site()
    statuses, detector = list(site.board.statuses.values()), site.board.detector
    try:
        problems: set[str] = {notice.topic for notice in notices(site)}
    except SQLAlchemyError:
        problems = {"storage"}
    if any(status.state != "live" for status in statuses):
        problems.add("cameras")
    watched = sum(status.watched for status in statuses)
    failing = "storage" in problems or not watched
    report = {
        "status": "failing" if failing else "degraded" if problems else "ok",
        "problems": sorted(problems),
        "cameras": {"configured": len(statuses), "watched": watched},
        "detector": detector,
    }
    return report, 503 if failing else 200
