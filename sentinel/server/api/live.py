"""What the pages follow: the queue, the cameras and their pictures.

A browser opens at most six connections to a host, across all its tabs. So nothing here streams:
one request carries many cameras' pictures, and none is held for longer than a moment.
"""

import base64
from datetime import UTC, datetime

from flask import current_app
from sqlalchemy.exc import SQLAlchemyError

from sentinel.geometry import Box
from sentinel.server.api.alerts import AlertOut
from sentinel.server.api.base import Input, Line, Output, api_blueprint, needs, visitor
from sentinel.server.api.camera_choice import MOST_IDS, CameraChoice
from sentinel.server.api.listing import Lister, Listing
from sentinel.server.api.roster import Roster, WallCameraOut
from sentinel.server.api.system import OpenSystemAlertOut
from sentinel.server.health import Notice, notices, unreadable
from sentinel.server.site import Site, current_site
from sentinel.store.alerts import new_alert
from sentinel.store.deadline import Deadline
from sentinel.store.records import Preview, Sighting
from sentinel.store.roles import Role
from sentinel.store.signallers import Signallers
from sentinel.store.system.records import SystemAlert

_SUBJECTS_IN_BRIEF = 10
_HOLD_S = 1.0
_PATIENCE_S = 2.0
"""With the hold and the check of the login, it stays under the 5 s that a page waits."""

blueprint = api_blueprint("live")


class StateQuery(Input):
    revision: Line = ""
    """From the previous answer."""
    cameras_revision: Line = ""
    """From the previous answer, to be sent only the cameras that have changed since."""


class AskerOut(Output):
    name: str
    role: Role


class StateOut(Output):
    revision: str
    now: datetime
    visitor: AskerOut
    alerts: list[AlertOut] | None
    """New, then acknowledged, then a few resolved. Null if unchanged since `revision`."""
    unlisted: int | None
    """How many open alerts did not fit in `alerts`. Null when that is."""
    to_review: int | None
    """How many possible signals nobody has reviewed. Null while the database cannot be read."""
    unstored: list[AlertOut]
    """Alerts that the database is refusing. They cannot be handled until it takes them."""
    cameras: list[WallCameraOut]
    all_cameras: bool
    """If not, `cameras` has those that changed since `cameras_revision`, and none came or went."""
    cameras_revision: str
    system_alerts: list[OpenSystemAlertOut]
    """The open ones, newest first. Unless `all_cameras`, each lists only its first ten subjects."""
    notices: list[Notice]


class PreviewQuery(CameraChoice):
    cursor: float = 0.0
    """From the previous answer."""


class PreviewTrackOut(Output):
    id: int
    box: list[float]
    """Left, top, right and bottom, as fractions of the picture."""
    hands: list[list[float]]
    progress: list[int] | None
    """Gestures counted, and gestures needed."""


class CameraPreviewOut(Output):
    camera: str
    run: str
    jpeg: str
    """In base64."""
    tracks: list[PreviewTrackOut]


class PreviewsOut(Output):
    cursor: float
    previews: list[CameraPreviewOut]


@blueprint.get("/state")
@needs("viewer")
@blueprint.input(StateQuery, location="query", arg_name="query")
@blueprint.output(StateOut)
def state(query: StateQuery) -> StateOut:
    """Follow the alerts and cameras. It answers at once on a change, and else after a second."""
    site, queue, to_review, faults = current_site(), None, None, []
    lister: Lister = current_app.extensions.setdefault("lister", Lister())
    revision = site.alerts.changes.wait(query.revision, _HOLD_S)
    lister.let_changes_gather(revision, len(site.board.cameras))
    revision = site.alerts.changes.revision
    try:
        queue, to_review = _read_promptly(site, lister, query.revision, revision)
    # The alerts that cannot be stored must still get out.
    except SQLAlchemyError as error:
        # A page that is behind was not held above, and would ask again without a pause.
        if revision != query.revision:
            site.alerts.changes.wait(revision, _HOLD_S)
        revision, faults = query.revision, [unreadable(error)]
    roster: Roster = current_app.extensions.setdefault("roster", Roster())
    system_alerts, news = site.watchdog.open_alerts(), roster.since(site, query.cameras_revision)
    if any(alert.kind == "storage" and not alert.mending for alert in system_alerts):
        faults = []
    return StateOut(
        revision=revision,
        now=datetime.now(UTC),
        visitor=AskerOut(name=visitor().name, role=visitor().role),
        alerts=queue.alerts if queue else None,
        unlisted=queue.unlisted if queue else None,
        to_review=to_review,
        unstored=_as_alerts(site.recorder.unstored()),
        cameras=news.cameras,
        all_cameras=news.is_whole,
        cameras_revision=news.revision,
        system_alerts=[_system_alert(each, in_brief=not news.is_whole) for each in system_alerts],
        notices=faults + notices(site),
    )


@blueprint.get("/previews")
@needs("viewer")
@blueprint.input(PreviewQuery, location="query", arg_name="query")
@blueprint.output(PreviewsOut)
def previews(query: PreviewQuery) -> PreviewsOut:
    """Get the latest pictures of the named cameras, or else of the first 100.

    A camera makes them only while somebody keeps asking.
    """
    board = current_site().board
    ids = query.ids or list(board.cameras)[:MOST_IDS]
    cursor, fresh = board.previews_after(query.cursor, ids)
    return PreviewsOut(cursor=cursor, previews=[_preview(preview) for preview in fresh])


def _read_promptly(
    site: Site, lister: Lister, seen: str, revision: str
) -> tuple[Listing | None, int]:
    deadline: Deadline = current_app.extensions.setdefault("state deadline", Deadline(_PATIENCE_S))

    def read() -> tuple[Listing | None, int]:
        # A page that has just opened also gets what no revision tells of, such as deletions.
        queue = lister.read(site.alerts, revision, afresh=not seen) if revision != seen else None
        return queue, site.reviews.count("open")

    return deadline.run(read)


def _system_alert(alert: SystemAlert, *, in_brief: bool) -> OpenSystemAlertOut:
    fields = {name: getattr(alert, name) for name in OpenSystemAlertOut.model_fields}
    subjects = alert.subjects[:_SUBJECTS_IN_BRIEF] if in_brief else alert.subjects
    return OpenSystemAlertOut.model_validate(fields | {"subjects": subjects})


def _as_alerts(sightings: list[Sighting]) -> list[AlertOut]:
    """Leaves out those that will only extend an earlier one."""
    return [AlertOut.of(new_alert(each)) for each in filter(Signallers().note, sightings)]


def _preview(preview: Preview) -> CameraPreviewOut:
    def fractions(box: Box) -> list[float]:
        sizes = (preview.width, preview.height) * 2
        return [round(float(edge) / size, 4) for edge, size in zip(box, sizes, strict=True)]

    return CameraPreviewOut(
        camera=preview.camera_id,
        run=preview.run,
        jpeg=base64.b64encode(preview.jpeg).decode(),
        tracks=[
            PreviewTrackOut(
                id=track.track,
                box=fractions(track.box),
                hands=[fractions(hand) for hand in track.hands],
                progress=list(track.progress) if track.progress else None,
            )
            for track in preview.tracks
        ],
    )
