"""Builds the camera routes' replies."""

import base64

from sentinel.config.addresses import redact
from sentinel.config.camera import Camera
from sentinel.config.editing import login_of
from sentinel.errors import SentinelError
from sentinel.events import AMPLE_HAND_PX, READABLE_HAND_PX
from sentinel.server.api.camera_models import (
    CameraPicture,
    CameraSettings,
    CameraSummary,
    CameraTest,
    CameraView,
    PersonSize,
    ReachCell,
    ReachOut,
)
from sentinel.store.board import Board
from sentinel.store.cameras import Entry, Inspector
from sentinel.store.reach import COLUMNS, ROWS, Reach, grade
from sentinel.store.records import CameraStatus, Preview

_PUBLIC_KEYS = {"id", "location", "sensor", "trial", "test", "zones", "schedule", "rules"}


def summary(entry: Entry, board: Board) -> CameraSummary:
    camera = entry.camera
    status = board.statuses.get(camera.id, CameraStatus("connecting"))
    return CameraSummary.model_validate(
        {
            **camera.model_dump(include=_PUBLIC_KEYS),
            "title": camera.title,
            "origin": entry.origin,
            "hides_file_entry": entry.hides_file_entry,
            "problem": entry.problem,
            "state": status.state,
            "detail": status.detail,
            "pause": board.pauses.get(camera.id),
            "resumes_at": board.resumes_at(camera),
        }
    )


def settings(entry: Entry, board: Board) -> CameraSettings:
    camera = entry.camera
    username, password = login_of(camera)
    return CameraSettings(
        **dict(summary(entry, board)),
        name=camera.name,
        instructions=camera.instructions,
        address=redact(camera.url.get_secret_value()),
        username=username,
        has_password=bool(password),
        check_certificate=camera.check_certificate,
    )


def outcome_of_test(camera: Camera, inspector: Inspector) -> CameraTest:
    try:
        jpeg, width, height = inspector.picture(camera)
    except SentinelError as error:
        return CameraTest(failure=str(error))
    return CameraTest(picture=_picture(Preview(camera.id, jpeg, width, height, ())))


def view(camera: Camera, board: Board) -> CameraView:
    _, previews = board.previews_after(0.0, [camera.id])
    cells = board.reaches.get(camera.id, Reach()).cells()
    reach = ReachOut(
        columns=COLUMNS,
        rows=ROWS,
        readable_px=READABLE_HAND_PX,
        ample_px=AMPLE_HAND_PX,
        cells=[ReachCell.model_validate(cell) for cell in cells],
    )
    return CameraView(picture=_picture(previews[0]) if previews else None, reach=reach)


def _picture(preview: Preview) -> CameraPicture:
    sizes = (preview.width, preview.height) * 2
    people = [
        PersonSize(
            box=[float(edge) / size for edge, size in zip(track.box, sizes, strict=True)],
            hand_px=round(track.hand_px),
            grade=grade(round(track.hand_px)),
        )
        for track in preview.tracks
        if track.hand_px
    ]
    jpeg = base64.b64encode(preview.jpeg).decode()
    return CameraPicture(jpeg=jpeg, width=preview.width, height=preview.height, people=people)
