"""The JSON behind the dashboard.

A browser opens at most six connections to a host, across all its tabs. So nothing here streams:
one request carries every camera's picture, and none is held for longer than a moment.
"""

import base64
from uuid import UUID

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from flask_login import current_user

from sentinel.config.camera import Camera
from sentinel.geometry import Box
from sentinel.server.health import notices
from sentinel.server.site import current_site
from sentinel.store.bodies import describe
from sentinel.store.records import CameraStatus, Preview
from sentinel.store.tables.alerts import StoredAlert

_HOLD_S = 1.0
_NO_SUCH_ALERT = "There is no such alert."

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.get("/state")
def state() -> ResponseReturnValue:
    """Answers at once when alerts have changed since `revision`, and lists them only then."""
    site, seen = current_site(), request.args.get("revision", "")
    revision = site.alerts.changes.wait(seen, _HOLD_S)
    board = site.board
    return {
        "revision": revision,
        "alerts": None if revision == seen else [describe(each) for each in site.alerts.current()],
        "cameras": [_camera(each, board.statuses[each.id]) for each in board.cameras.values()],
        "notices": notices(site),
    }


@blueprint.get("/previews")
def previews() -> ResponseReturnValue:
    cursor, fresh = current_site().board.previews_after(request.args.get("cursor", 0.0, float))
    return {"cursor": cursor, "previews": [_preview(preview) for preview in fresh]}


@blueprint.get("/alerts/<uuid:alert_id>/snapshot.jpg")
def snapshot(alert_id: UUID) -> ResponseReturnValue:
    jpeg = current_site().alerts.snapshot(str(alert_id)) or abort(404, _NO_SUCH_ALERT)
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.post("/alerts/<uuid:alert_id>/acknowledge")
def acknowledge(alert_id: UUID) -> ResponseReturnValue:
    return _changed(current_site().alerts.acknowledge(str(alert_id), current_user.name))


@blueprint.post("/alerts/<uuid:alert_id>/resolve")
def resolve(alert_id: UUID) -> ResponseReturnValue:
    return _changed(current_site().alerts.resolve(str(alert_id), current_user.name))


def _changed(alert: StoredAlert | None) -> ResponseReturnValue:
    return describe(alert or abort(404, _NO_SUCH_ALERT))


def _camera(camera: Camera, status: CameraStatus) -> dict[str, object]:
    return {
        "id": camera.id,
        "name": camera.title,
        "location": camera.location,
        "test": camera.test,
        "state": status.state,
        "detail": status.detail,
    }


def _preview(preview: Preview) -> dict[str, object]:
    def fractions(box: Box) -> list[float]:
        sizes = (preview.width, preview.height) * 2
        return [round(float(edge) / size, 4) for edge, size in zip(box, sizes, strict=True)]

    return {
        "camera": preview.camera_id,
        "jpeg": base64.b64encode(preview.jpeg).decode(),
        "tracks": [
            {
                "id": track.track,
                "box": fractions(track.box),
                "hands": [fractions(hand) for hand in track.hands],
                "progress": track.progress,
            }
            for track in preview.tracks
        ],
    }
