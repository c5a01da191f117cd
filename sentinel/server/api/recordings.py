"""Recordings: their progress, their findings and their video."""

from uuid import UUID

from flask import Response, send_file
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


@blueprint.get("/recordings")
@needs("operator")
@blueprint.input(RecordingsIn, location="query", arg_name="query")
@blueprint.output(RecordingsOut)
def list_recordings(query: RecordingsIn) -> RecordingsOut:
    """Recordings, the newest first."""
    recordings, total = current_site().footage.recordings.newest(query.offset, query.limit)
    return RecordingsOut(recordings=list(map(describe, recordings)), total=total)


@blueprint.get("/recordings/<uuid:recording_id>")
@needs("operator")
@blueprint.output(RecordingOut)
def read_recording(recording_id: UUID) -> RecordingOut:
    """One recording, with how much of it was analysed and how."""
    return describe(current_site().footage.recordings.get(str(recording_id)))


@blueprint.get("/recordings/<uuid:recording_id>/marks")
@needs("operator")
@blueprint.input(MarksIn, location="query", arg_name="query")
@blueprint.output(MarksOut)
def list_marks(recording_id: UUID, query: MarksIn) -> MarksOut:
    """A recording's alerts, possible signals and gaps, in the order in which they were found."""
    recordings, key = current_site().footage.recordings, str(recording_id)
    start = start_of(recordings.get(key))
    marks = recordings.marks(key, query.offset, query.limit)
    return MarksOut(marks=[describe_mark(mark, start) for mark in marks])


@blueprint.get("/recordings/<uuid:recording_id>/stretches/<int:number>.mp4")
@needs("operator")
@blueprint.output(FILE, content_type="video/mp4")
@blueprint.doc(responses={409: "Not analysed that far", 429: "The server is busy"})
def play_stretch(recording_id: UUID, number: int) -> Response:
    """The video from `number` times `stretch_s`, as H.264 whatever the source's codec."""
    stretch = current_site().footage.playable(str(recording_id), number)
    return send_file(stretch.absolute(), "video/mp4")


@blueprint.put("/recordings/<uuid:recording_id>/start")
@needs("operator")
@blueprint.input(StartIn, arg_name="body")
@blueprint.output(RecordingOut)
def set_start(recording_id: UUID, body: StartIn) -> RecordingOut:
    """Say when the recording began."""
    recording = current_site().footage.recordings.set_start(str(recording_id), body.started_at)
    start = body.started_at.isoformat() if body.started_at else "cleared"
    audit("recording.dated", recording.name, f"{recording.id}: {start}")
    return describe(recording)


@blueprint.post("/recordings/<uuid:recording_id>/cancel")
@needs("operator")
@blueprint.output(RecordingOut)
@blueprint.doc(responses={409: "It has already ended"})
def cancel(recording_id: UUID) -> RecordingOut:
    """Stop the analysis, and keep what it has found."""
    recording = current_site().footage.recordings.cancel(str(recording_id))
    audit("recording.cancelled", recording.name, recording.id)
    return describe(recording)


@blueprint.post("/recordings/<uuid:recording_id>/retry")
@needs("operator")
@blueprint.output(RecordingOut)
@blueprint.doc(responses={409: "It is running or done"})
def retry(recording_id: UUID) -> RecordingOut:
    """Analyse a failed or cancelled recording again, from its start."""
    recording = current_site().footage.recordings.queue_again(str(recording_id))
    audit("recording.retried", recording.name, recording.id)
    return describe(recording)


@blueprint.delete("/recordings/<uuid:recording_id>")
@needs("operator")
@blueprint.output(NOTHING, 204)
def delete(recording_id: UUID) -> str:
    """Delete a recording's findings, and its file if that was uploaded."""
    recording = current_site().footage.remove(str(recording_id))
    audit("recording.deleted", recording.name, recording.id)
    return ""
