"""What is sent when a request fails: JSON from the API, and otherwise a page."""

from apiflask import HTTPError
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, generate_csrf
from sqlalchemy.exc import DBAPIError, InternalError, OperationalError
from werkzeug.exceptions import (
    BadRequest,
    Conflict,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
    ServiceUnavailable,
    TooManyRequests,
)

from sentinel.errors import SentinelError
from sentinel.store import alerts
from sentinel.store.cameras import CameraConflictError, NoSuchCameraError
from sentinel.store.database import cause_of
from sentinel.store.footage import recordings
from sentinel.store.footage.stretches import BusyError
from sentinel.store.footage.uploads import NoRoomError
from sentinel.store.servers.requests import UnansweredError
from sentinel.store.vault.access import VaultError

blueprint = Blueprint("refusals", __name__)

_ANSWERS: dict[type[SentinelError], type[HTTPException]] = {
    NoSuchCameraError: NotFound,
    recordings.UnknownRecordingError: NotFound,
    CameraConflictError: Conflict,
    alerts.WrongStateError: Conflict,
    recordings.WrongStateError: Conflict,
    NoRoomError: RequestEntityTooLarge,
    BusyError: TooManyRequests,
    UnansweredError: ServiceUnavailable,
    VaultError: ServiceUnavailable,
}


@blueprint.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> ResponseReturnValue:
    if error.description == NotFound.description:
        error = NotFound("There is nothing at this address. Check the link.")
    status = error.code or 500
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    if request.path.startswith("/api/"):
        return {"error": error.description}, status, headers
    return render_template("error.html", error=error), status, headers


@blueprint.app_errorhandler(HTTPError)
def invalid_input(error: HTTPError) -> ResponseReturnValue:
    """APIFlask lists what is wrong by place (query or body), and then by field."""
    places = error.detail if isinstance(error.detail, dict) else {}
    fields = {
        field: problems[0].removeprefix("Value error, ").removesuffix(".") + "."
        for place in places.values()
        for field, problems in place.items()
        # Pydantic also calls a list too short when its entries are there but were refused.
        if not any(other.startswith(f"{field}.") for other in place)
    }
    lines = [text if field == "_schema" else f"{field}: {text}" for field, text in fields.items()]
    return {"error": " ".join(lines) or error.message, "fields": fields}, error.status_code


@blueprint.app_errorhandler(SentinelError)
def impossible(error: SentinelError) -> ResponseReturnValue:
    answers = (answer for kind, answer in _ANSWERS.items() if isinstance(error, kind))
    return refused(next(answers, BadRequest)(str(error)))


@blueprint.app_errorhandler(CSRFError)
def stale_form(_error: CSRFError) -> ResponseReturnValue:
    text = "This page is out of date, or cookies are blocked. Reload it."
    if request.path.startswith("/api/"):
        # Only our own pages can read the answer. One whose user signed in again in another tab
        # tries again with this, since reloading would silence its alarm.
        return {"error": text, "csrf_token": generate_csrf()}, 400
    return refused(BadRequest(text))


# PostgreSQL gives an internal error when it is read-only, or has ended a transaction that paused.
@blueprint.app_errorhandler(InternalError)
@blueprint.app_errorhandler(OperationalError)
def database_down(error: DBAPIError) -> ResponseReturnValue:
    return refused(ServiceUnavailable(f"The database is not available: {cause_of(error)}."))
