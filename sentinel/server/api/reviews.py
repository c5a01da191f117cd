"""Possible signals, and what an operator decides about each."""

from datetime import datetime
from uuid import UUID

from flask import Response, abort
from pydantic import Field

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
from sentinel.server.site import current_site
from sentinel.store.tables.review import ReviewState, StoredPossible

_GONE = "There is no such possible signal. It may have made way for newer ones."

blueprint = api_blueprint("reviews")


class PossibleOut(Output):
    id: str
    """Also names its evidence, and its alert once it is raised."""
    camera_id: str
    camera_name: str
    location: str
    gesture: str
    folds: int
    confidence: float
    test: bool
    trial: bool
    seen_at: datetime
    state: ReviewState
    reviewed_at: datetime | None
    reviewed_by: str | None


class PossiblesOut(Output):
    signals: list[PossibleOut]
    """Latest first."""
    counts: dict[str, int]
    """How many there are in each state that has any."""


class PossiblesIn(Input):
    state: ReviewState = "open"
    limit: int = Field(default=50, ge=1, le=200)
    offset: Count = 0


@blueprint.get("/possible-signals")
@needs("viewer")
@blueprint.input(PossiblesIn, location="query", arg_name="query")
@blueprint.output(PossiblesOut)
def list_possible(query: PossiblesIn) -> PossiblesOut:
    """List the confident gestures that raised no alert."""
    reviews = current_site().reviews
    signals = reviews.latest(query.state, query.limit, query.offset)
    return PossiblesOut.model_validate({"signals": signals, "counts": reviews.counts()})


@blueprint.get("/possible-signals/<uuid:signal_id>/snapshot.jpg")
@needs("viewer")
@blueprint.output(FILE, content_type="image/jpeg")
def snapshot(signal_id: UUID) -> Response:
    """Get the picture of a possible signal's surest gesture, with the person marked."""
    sighting = current_site().reviews.sighting(str(signal_id)) or abort(404, _GONE)
    return Response(sighting.jpeg, mimetype="image/jpeg")


@blueprint.post("/possible-signals/<uuid:signal_id>/dismiss")
@needs("operator")
@blueprint.output(PossibleOut)
@blueprint.doc(responses={409: "It has been raised as an alert."})
def dismiss(signal_id: UUID) -> PossibleOut:
    """Take a possible signal off the list."""
    signal = current_site().reviews.dismiss(str(signal_id), visitor().name) or abort(404, _GONE)
    _refuse_dropped(signal)
    if signal.state == "raised":
        abort(409, f"{signal.reviewed_by} has raised this as an alert. Resolve the alert instead.")
    audit("possible.dismissed", signal.id)
    return PossibleOut.model_validate(signal)


@blueprint.post("/possible-signals/<uuid:signal_id>/raise")
@needs("operator")
@blueprint.output(PossibleOut)
def raise_alert(signal_id: UUID) -> PossibleOut:
    """Raise a possible signal as an alert, which sounds and goes to subscribers."""
    signal = current_site().reviews.raise_alert(str(signal_id), visitor().name) or abort(404, _GONE)
    _refuse_dropped(signal)
    audit("possible.raised", signal.id)
    return PossibleOut.model_validate(signal)


def _refuse_dropped(signal: StoredPossible) -> None:
    if signal.state == "dropped":
        abort(404, "This possible signal has made way for newer ones. Only its time is kept.")
