"""Recordings: their progress, their findings and their video."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from flask import Response, abort, send_file
from pydantic import Field

from sentinel.server.api.base import (
    FILE,
    NOTHING,
    Count,
    Input,
    Output,
    Time,
    api_blueprint,
    audit,
    needs,
)
from sentinel.server.api.recording_models import (
    MarkOut,
    RecordingOut,
    describe,
    describe_mark,
    start_of,
)
from sentinel.server.site import current_site
from sentinel.store.footage.archive import Archive
from sentinel.store.footage.recordings import UnknownRecordingError, WrongStateError
from sentinel.store.footage.stretches import BusyError

blueprint = api_blueprint("recordings")


class RecordingsIn(Input):
    offset: Count = 0
    limit: int = Field(default=25, ge=1, le=100)


class RecordingsOut(Output):
    recordings: list[RecordingOut]
    total: int


class MarksIn(Input):
    offset: Count = 0
    limit: int = Field(default=1000, ge=1, le=1000)


class MarksOut(Output):
    marks: list[MarkOut]


class StartIn(Input):
    started_at: Time | None
    """Null goes back to the file's metadata."""


@contextmanager
def _archive() -> Iterator[Archive]:
    try:
        yield current_site().footage
    except UnknownRecordingError as error:
        abort(404, str(error))
    except WrongStateError as error:
        abort(409, str(error))
    except BusyError as error:
        abort(429, str(error))


@blueprint.get("/recordings")
@needs("operator")
@blueprint.input(RecordingsIn, location="query", arg_name="query")
@blueprint.output(RecordingsOut)
def list_recordings(query: RecordingsIn) -> RecordingsOut:
    """Recordings, the newest first."""
    with _archive() as archive:
        recordings, total = archive.recordings.newest(query.offset, query.limit)
    return RecordingsOut(recordings=list(map(describe, recordings)), total=total)


@blueprint.get("/recordings/<uuid:recording_id>")
@needs("operator")
@blueprint.output(RecordingOut)
def read_recording(recording_id: UUID) -> RecordingOut:
    """One recording, with how much of it was analysed and how."""
    with _archive() as archive:
        return describe(archive.recordings.get(str(recording_id)))


@blueprint.get("/recordings/<uuid:recording_id>/marks")
@needs("operator")
@blueprint.input(MarksIn, location="query", arg_name="query")
@blueprint.output(MarksOut)
def list_marks(recording_id: UUID, query: MarksIn) -> MarksOut:
    """A recording's alerts, possible signals and gaps, in the order in which they were found."""
    with _archive() as archive:
        start = start_of(archive.recordings.get(str(recording_id)))
        marks = archive.recordings.marks(str(recording_id), query.offset, query.limit)
    return MarksOut(marks=[describe_mark(mark, start) for mark in marks])


@blueprint.get("/recordings/<uuid:recording_id>/stretches/<int:number>.mp4")
@needs("operator")
@blueprint.output(FILE, content_type="video/mp4")
@blueprint.doc(responses={409: "Not analysed that far", 429: "The server is busy"})
def play_stretch(recording_id: UUID, number: int) -> Response:
    """The video from `number` times `stretch_s`, as H.264 whatever the source's codec."""
    with _archive() as archive:
        return send_file(archive.playable(str(recording_id), number).absolute(), "video/mp4")


@blueprint.put("/recordings/<uuid:recording_id>/start")
@needs("operator")
@blueprint.input(StartIn, arg_name="body")
@blueprint.output(RecordingOut)
def set_start(recording_id: UUID, body: StartIn) -> RecordingOut:
    """Say when the recording began."""
    with _archive() as archive:
        recording = archive.recordings.set_start(str(recording_id), body.started_at)
    start = body.started_at.isoformat() if body.started_at else "cleared"
    audit("recording.dated", recording.name, f"{recording.id}: {start}")
    return describe(recording)


@blueprint.post("/recordings/<uuid:recording_id>/cancel")
@needs("operator")
@blueprint.output(RecordingOut)
@blueprint.doc(responses={409: "It has already ended"})
def cancel(recording_id: UUID) -> RecordingOut:
    """Stop the analysis, and keep what it has found."""
    with _archive() as archive:
        recording = archive.recordings.cancel(str(recording_id))
    audit("recording.cancelled", recording.name, recording.id)
    return describe(recording)


@blueprint.post("/recordings/<uuid:recording_id>/retry")
@needs("operator")
@blueprint.output(RecordingOut)
@blueprint.doc(responses={409: "It is running or done"})
def retry(recording_id: UUID) -> RecordingOut:
    """Analyse a failed or cancelled recording again, from its start."""
    with _archive() as archive:
        recording = archive.recordings.queue_again(str(recording_id))
    audit("recording.retried", recording.name, recording.id)
    return describe(recording)


@blueprint.delete("/recordings/<uuid:recording_id>")
@needs("operator")
@blueprint.output(NOTHING, 204)
def delete(recording_id: UUID) -> str:
    """Delete a recording's findings, and its file if that was uploaded."""
    with _archive() as archive:
        recording = archive.remove(str(recording_id))
    audit("recording.deleted", recording.name, recording.id)
    return ""
