"""The clips and close-ups of an alert or a possible signal, and the export of an incident."""

from uuid import UUID
from zoneinfo import ZoneInfo

from flask import Response, abort, send_file

from sentinel.config.schedule import TimeZone
from sentinel.server.api.alerts import NO_SUCH_ALERT
from sentinel.server.api.base import (
    FILE,
    Count,
    Input,
    Output,
    api_blueprint,
    audit,
    needs,
    visitor,
)
from sentinel.server.api.clip_models import ClipOut
from sentinel.server.clip_files import send_clip_file
from sentinel.server.incident import export_incident, export_name
from sentinel.server.site import current_site
from sentinel.store.clip_file import ClipFile
from sentinel.store.clips import Clip

blueprint = api_blueprint("evidence")


class EvidenceOut(Output):
    clips: list[ClipOut]
    """At least one. Someone who goes on signalling gives more, oldest first."""


class ClipChoice(Input):
    clip: Count = 0
    """Its place in `clips`."""


class ExportChoice(Input):
    zone: TimeZone = "UTC"
    """The report's time zone, such as Europe/Berlin."""


@blueprint.get("/evidence/<uuid:subject_id>")
@needs("viewer")
@blueprint.output(EvidenceOut)
def read_evidence(subject_id: UUID) -> EvidenceOut:
    """Say which clips of an alert or a possible signal are ready, pending or failed."""
    return EvidenceOut(clips=[ClipOut.model_validate(clip) for clip in _clips(subject_id)])


@blueprint.get("/evidence/<uuid:subject_id>/clip.mp4")
@needs("viewer")
@blueprint.input(ClipChoice, location="query", arg_name="query")
@blueprint.output(FILE, content_type="video/mp4")
@blueprint.doc(responses={206: "The range asked for.", 416: "The range is outside the file."})
def video(subject_id: UUID, query: ClipChoice) -> Response:
    """Get a clip, whole or by ranges."""
    return _send(_chosen(subject_id, query).video, "video/mp4")


@blueprint.get("/evidence/<uuid:subject_id>/hands.jpg")
@needs("viewer")
@blueprint.input(ClipChoice, location="query", arg_name="query")
@blueprint.output(FILE, content_type="image/jpeg")
def hands(subject_id: UUID, query: ClipChoice) -> Response:
    """Get the close-ups of the hand or the person, with a row for each gesture."""
    return _send(_chosen(subject_id, query).hands, "image/jpeg")


@blueprint.get("/alerts/<uuid:alert_id>/export.zip")
@needs("operator")
@blueprint.input(ExportChoice, location="query", arg_name="query")
@blueprint.output(FILE, content_type="application/zip")
def export(alert_id: UUID, query: ExportChoice) -> Response:
    """Export an incident: a printable report, the pictures and clips, and their checksums."""
    site = current_site()
    alert = site.alerts.get(str(alert_id)) or abort(404, NO_SUCH_ALERT)
    archive = export_incident(site, alert, ZoneInfo(query.zone), visitor().name)
    audit("alert.exported", alert.id)
    name = f"{export_name(alert)}.zip"
    return send_file(archive, "application/zip", as_attachment=True, download_name=name)


@blueprint.after_request
def _leave_no_copy(response: Response) -> Response:
    """A browser that others use too must not keep a clip on its disk."""
    response.cache_control.no_store = True
    return response


def _clips(subject_id: UUID) -> list[Clip]:
    site, key = current_site(), str(subject_id)
    if signal := site.reviews.get(key):
        return [site.evidence.clip_of_possible(signal)]
    if alert := site.alerts.get(key):
        return site.evidence.clips_of(alert)
    if all(sighting.id != key for sighting in site.recorder.unstored()):
        abort(404, "There is no such alert or possible signal.")
    return [Clip(key, "pending")]


def _chosen(subject_id: UUID, choice: ClipChoice) -> Clip:
    clips = _clips(subject_id)
    return clips[choice.clip] if choice.clip < len(clips) else abort(404, "There is no such clip.")


def _send(file: ClipFile | None, media_type: str) -> Response:
    if file is None:
        abort(404, "This is not ready, or could not be made.")
    return send_clip_file(file, media_type, "This has been deleted.")
