"""The ways in for recorded footage: uploads, and the server's own folders."""

from typing import Annotated

from flask import abort, request
from pydantic import Field

from sentinel.server.api.base import (
    Input,
    Line,
    Output,
    Time,
    api_blueprint,
    audit,
    body_limit,
    needs,
    visitor,
)
from sentinel.server.api.recording_models import RecordingOut, describe
from sentinel.server.site import current_site

blueprint = api_blueprint("footage")

EncodedPath = Annotated[str, Field(max_length=12_288, pattern=r"^[!-~]+$")]
_ANY_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class LimitsOut(Output):
    max_upload_bytes: int
    room_bytes: int
    """How much the disk can take now."""
    has_folders: bool


class UploadIn(Input):
    name: str = Field(min_length=1, max_length=255)
    """Only ever shown."""
    started_at: Time | None = None
    """When the recording began."""


class FolderIn(Input):
    path: EncodedPath | None = None
    """An entry's `path`. Without one, the configured folders are listed."""
    containing: Line = ""


class EntryOut(Output):
    name: str
    path: str
    size_bytes: int | None
    """Null for a folder."""


class FolderOut(Output):
    entries: list[EntryOut]
    has_more: bool
    """Narrow the list with `containing` to see the rest."""


class PickIn(Input):
    path: EncodedPath
    """An entry's `path`."""
    started_at: Time | None = None


@blueprint.get("/footage/limits")
@needs("operator")
@blueprint.output(LimitsOut)
def read_limits() -> LimitsOut:
    """How large an upload may be."""
    archive = current_site().footage
    return LimitsOut(
        max_upload_bytes=archive.settings.max_upload_bytes,
        room_bytes=archive.uploads.room_bytes(),
        has_folders=bool(archive.settings.folders),
    )


@blueprint.post("/footage/uploads")
@needs("operator")
# The archive refuses by the stated length, in words that name the limit.
@body_limit(2**62)
@blueprint.input(UploadIn, location="query", arg_name="query")
@blueprint.output(RecordingOut, 201)
@blueprint.doc(
    responses={
        409: "Another server is in charge",
        411: "No Content-Length",
        413: "Over the limit, or the disk is full",
    },
    extensions={"requestBody": {"required": True, "content": _ANY_BYTES}},
)
def upload(query: UploadIn) -> RecordingOut:
    """Upload a video and queue it for analysis. The request's body is the file itself."""
    if mirror := current_site().mirror:
        abort(
            409,
            f'Only the server in charge, "{mirror.lease.holder_name}", takes uploads. '
            "Open its dashboard, or put the file in a server folder.",
        )
    if request.content_length is None:
        abort(411, "State the file's size in Content-Length.")
    if not request.content_length:
        abort(400, "The file is empty. Choose a video file.")
    recording = current_site().footage.upload(
        query.name, request.stream, request.content_length, visitor().name, query.started_at
    )
    audit("recording.uploaded", recording.name, recording.id)
    return describe(recording)


@blueprint.get("/footage/folder")
@needs("operator")
@blueprint.input(FolderIn, location="query", arg_name="query")
@blueprint.output(FolderOut)
def list_folder(query: FolderIn) -> FolderOut:
    """The folders and videos in one of the server's footage folders."""
    shelves = current_site().footage.shelves
    entries, has_more = (
        shelves.entries(query.path, query.containing) if query.path else (shelves.roots(), False)
    )
    return FolderOut(entries=list(map(EntryOut.model_validate, entries)), has_more=has_more)


@blueprint.post("/footage/picks")
@needs("operator")
@blueprint.input(PickIn, arg_name="body")
@blueprint.output(RecordingOut, 201)
def pick(body: PickIn) -> RecordingOut:
    """Queue a video from a server folder for analysis. It is read where it lies."""
    recording = current_site().footage.pick(body.path, visitor().name, body.started_at)
    audit("recording.picked", recording.name, recording.id)
    return describe(recording)
