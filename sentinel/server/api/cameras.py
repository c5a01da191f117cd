"""Adding, testing, editing, pausing and removing cameras."""

from datetime import UTC, datetime, timedelta

from flask import abort

from sentinel.config.addresses import redact
from sentinel.config.camera import Camera
from sentinel.config.editing import edited
from sentinel.config.recognition import Rule
from sentinel.config.schedule import time_zones
from sentinel.server.api import camera_replies as replies
from sentinel.server.api.base import NOTHING, api_blueprint, audit, needs, visitor
from sentinel.server.api.camera_choice import CameraChoice
from sentinel.server.api.camera_models import (
    CameraChange,
    CameraList,
    CameraOptions,
    CameraSettings,
    CameraSummary,
    CameraTest,
    CameraView,
    NewCamera,
    NewSource,
    PauseIn,
    SourceChange,
)
from sentinel.server.site import current_site
from sentinel.store.board import Pause

blueprint = api_blueprint("cameras")


@blueprint.get("/cameras")
@needs("viewer")
@blueprint.input(CameraChoice, location="query", arg_name="query")
@blueprint.output(CameraList)
def list_cameras(query: CameraChoice) -> CameraList:
    """How the named cameras stand, or every camera if none is named."""
    site, ids = current_site(), set(query.ids)
    entries = [each for each in site.cameras.entries() if not ids or each.camera.id in ids]
    return CameraList(cameras=[replies.summary(entry, site.board) for entry in entries])


@blueprint.get("/camera-options")
@needs("admin")
@blueprint.output(CameraOptions)
def list_options() -> CameraOptions:
    """What rules and schedules may name."""
    site = current_site()
    return CameraOptions(
        gestures=site.cameras.inspector.gestures(),
        site_rules=list(site.config.rules),
        time_zones=sorted(time_zones()),
    )


@blueprint.post("/cameras")
@needs("admin")
@blueprint.input(NewCamera, arg_name="body")
@blueprint.output(CameraSettings, 201)
def add_camera(body: NewCamera) -> CameraSettings:
    """Add a camera and begin watching it."""
    _check_gestures(body.rules)
    current_site().cameras.add(edited(None, body.given()))
    reply = _settings(body.id)
    audit("camera.added", body.id, reply.address)
    return reply


@blueprint.post("/cameras/test")
@needs("admin")
@blueprint.input(NewSource, arg_name="body")
@blueprint.output(CameraTest)
def try_new_camera(body: NewSource) -> CameraTest:
    """Fetch one picture from an address, and store nothing."""
    return _try(edited(None, body.given() | {"id": "new"}))


@blueprint.get("/cameras/<camera_id>")
@needs("admin")
@blueprint.output(CameraSettings)
def show_camera(camera_id: str) -> CameraSettings:
    """A camera's settings, without its secrets."""
    return _settings(camera_id)


@blueprint.patch("/cameras/<camera_id>")
@needs("admin")
@blueprint.input(CameraChange, arg_name="body")
@blueprint.output(CameraSettings)
def edit_camera(camera_id: str, body: CameraChange) -> CameraSettings:
    """Change some of a camera's settings. A new source, sensor, rule or zone reconnects it."""
    _check_gestures(body.rules)
    before, after = current_site().cameras.edit(camera_id, body.given())
    if changed := [_change(key, value) for key, value in after if value != getattr(before, key)]:
        audit("camera.changed", camera_id, ", ".join(changed))
    return _settings(camera_id)


@blueprint.delete("/cameras/<camera_id>")
@needs("admin")
@blueprint.output(NOTHING, 204)
def remove_camera(camera_id: str) -> str:
    """Remove a camera made in the page. Its alerts are kept."""
    current_site().cameras.remove(camera_id)
    audit("camera.removed", camera_id)
    return ""


@blueprint.post("/cameras/<camera_id>/take-over")
@needs("admin")
@blueprint.output(CameraSettings)
def take_over_camera(camera_id: str) -> CameraSettings:
    """Copy a camera from config.yaml, so that it can be edited here."""
    current_site().cameras.take_over(camera_id)
    audit("camera.taken_over", camera_id)
    return _settings(camera_id)


@blueprint.post("/cameras/<camera_id>/test")
@needs("admin")
@blueprint.input(SourceChange, arg_name="body")
@blueprint.output(CameraTest)
def try_camera(camera_id: str, body: SourceChange) -> CameraTest:
    """Fetch one picture as the camera would be after an edit, and store nothing."""
    return _try(edited(current_site().cameras.get(camera_id).camera, body.given()))


@blueprint.put("/cameras/<camera_id>/pause")
@needs("operator")
@blueprint.input(PauseIn, arg_name="body")
@blueprint.output(CameraSummary)
def pause_camera(camera_id: str, body: PauseIn) -> CameraSummary:
    """Stop watching a camera for a time."""
    site, until = current_site(), datetime.now(UTC) + timedelta(minutes=body.minutes)
    site.cameras.pause(camera_id, Pause(visitor().name, until, body.reason))
    audit("camera.paused", camera_id, f"For {body.minutes} min. {body.reason}".strip())
    return replies.summary(site.cameras.get(camera_id), site.board)


@blueprint.delete("/cameras/<camera_id>/pause")
@needs("operator")
@blueprint.output(CameraSummary)
def resume_camera(camera_id: str) -> CameraSummary:
    """End a pause early."""
    site = current_site()
    site.cameras.resume(camera_id)
    audit("camera.resumed", camera_id)
    return replies.summary(site.cameras.get(camera_id), site.board)


@blueprint.get("/cameras/<camera_id>/view")
@needs("viewer")
@blueprint.output(CameraView)
def view_camera(camera_id: str) -> CameraView:
    """The live picture, and where in it hands are large enough to read."""
    site = current_site()
    return replies.view(site.cameras.get(camera_id).camera, site.board)


@blueprint.delete("/cameras/<camera_id>/reach")
@needs("admin")
@blueprint.output(NOTHING, 204)
def reset_reach(camera_id: str) -> str:
    """Forget the map of hand sizes, after the camera has been aimed anew."""
    current_site().cameras.reset_reach(camera_id)
    audit("camera.map_cleared", camera_id)
    return ""


def _settings(camera_id: str) -> CameraSettings:
    site = current_site()
    return replies.settings(site.cameras.get(camera_id), site.board)


def _try(camera: Camera) -> CameraTest:
    audit("camera.tested", redact(camera.url.get_secret_value()))
    return replies.outcome_of_test(camera, current_site().cameras.inspector)


def _change(key: str, value: object) -> str:
    """Names the setting. Only a switch has its value told, since no switch is a secret."""
    return f"{key} {'on' if value else 'off'}" if isinstance(value, bool) else key


def _check_gestures(rules: tuple[Rule, ...] | None) -> None:
    for rule in rules or ():
        known = current_site().cameras.inspector.gestures()
        if rule.gesture not in known:
            abort(400, f'No model knows the gesture "{rule.gesture}". Use {" or ".join(known)}.')
