"""One alert: reading it, and what an operator does with it."""

from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from flask import Response, abort
from pydantic import Field

from sentinel.events import Priority
from sentinel.server.api.base import FILE, Input, Output, Text, api_blueprint, audit, needs, visitor
from sentinel.server.site import current_site
from sentinel.store.bodies import describe
from sentinel.store.tables.alerts import AlertState, Outcome, StepKind, StoredAlert

NO_SUCH_ALERT = "There is no such alert."

blueprint = api_blueprint("alerts")


class AlertCameraOut(Output):
    """The camera as it was when the alert was raised."""

    id: str
    name: str
    location: str


class AlertOut(Output):
    id: str
    state: AlertState
    camera: AlertCameraOut
    instructions: str
    gesture: str
    hand_signal: bool
    priority: Priority
    urgency: int
    """Among alerts in one state, higher goes first."""
    confidence: float
    test: bool
    trial: bool
    """It never sounds, escalates or reaches a subscriber."""
    run: str
    track: int
    """With `run`, which person in the camera's previews signalled."""
    started_at: datetime
    raised_at: datetime
    last_seen_at: datetime
    repeats: int
    escalated_at: datetime | None
    acknowledged_at: datetime | None
    acknowledged_by: str | None
    owner: str | None
    resolved_at: datetime | None
    resolved_by: str | None
    outcome: Outcome | None

    @classmethod
    def of(cls, alert: StoredAlert) -> Self:
        """What subscribers are told, and what only the control room needs."""
        own = ("hand_signal", "urgency", "trial", "run", "track")
        return cls.model_validate(describe(alert) | {name: getattr(alert, name) for name in own})


class StepOut(Output):
    id: int
    at: datetime
    kind: StepKind
    actor: str | None
    """Null for what Sentinel did by itself."""
    outcome: Outcome | None
    note: str


class TimelineOut(Output):
    steps: list[StepOut]


class ResolutionIn(Input):
    outcome: Outcome | None = None
    note: Text = ""


class CorrectionIn(Input):
    outcome: Outcome
    note: Text = ""


class NoteIn(Input):
    note: Annotated[Text, Field(min_length=1)]


@blueprint.get("/alerts/<uuid:alert_id>")
@needs("viewer")
@blueprint.output(AlertOut)
def read_alert(alert_id: UUID) -> AlertOut:
    """Read an alert."""
    return AlertOut.of(_found(current_site().alerts.get(str(alert_id))))


@blueprint.get("/alerts/<uuid:alert_id>/timeline")
@needs("viewer")
@blueprint.output(TimelineOut)
def read_timeline(alert_id: UUID) -> TimelineOut:
    """List who did what about an alert, oldest first."""
    alerts = current_site().alerts
    steps = alerts.timeline(_found(alerts.get(str(alert_id))).id)
    return TimelineOut(steps=[StepOut.model_validate(step) for step in steps])


@blueprint.get("/alerts/<uuid:alert_id>/snapshot.jpg")
@needs("viewer")
@blueprint.output(FILE, content_type="image/jpeg")
def snapshot(alert_id: UUID) -> Response:
    """Get the picture that raised an alert, with the person marked."""
    site, key = current_site(), str(alert_id)
    unstored = next((each.jpeg for each in site.recorder.unstored() if each.id == key), None)
    jpeg = unstored or site.alerts.snapshot(key) or abort(404, NO_SUCH_ALERT)
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.post("/alerts/<uuid:alert_id>/acknowledge")
@needs("operator")
@blueprint.output(AlertOut)
def acknowledge(alert_id: UUID) -> AlertOut:
    """Acknowledge an alert, which stops its sound. The first to do so becomes its owner."""
    alert = current_site().alerts.acknowledge(str(alert_id), visitor().name)
    return _audited("alert.acknowledged", alert)


@blueprint.post("/alerts/<uuid:alert_id>/take-over")
@needs("operator")
@blueprint.output(AlertOut)
@blueprint.doc(responses={409: "The alert is resolved."})
def take_over(alert_id: UUID) -> AlertOut:
    """Become the owner of an open alert."""
    alert = current_site().alerts.take_over(str(alert_id), visitor().name)
    return _audited("alert.taken_over", alert)


@blueprint.post("/alerts/<uuid:alert_id>/notes")
@needs("operator")
@blueprint.input(NoteIn, arg_name="body")
@blueprint.output(AlertOut)
def add_note(alert_id: UUID, body: NoteIn) -> AlertOut:
    """Add a note to an alert's timeline."""
    note = body.note or abort(422, "The note is empty. Write something first.")
    alert = current_site().alerts.add_note(str(alert_id), visitor().name, note)
    return _audited("alert.noted", alert)


@blueprint.post("/alerts/<uuid:alert_id>/resolve")
@needs("operator")
@blueprint.input(ResolutionIn, arg_name="body")
@blueprint.output(AlertOut)
def resolve(alert_id: UUID, body: ResolutionIn) -> AlertOut:
    """Resolve an alert. If it is resolved already, its outcome stays as it is."""
    alert = current_site().alerts.resolve(str(alert_id), visitor().name, body.outcome, body.note)
    return _audited("alert.resolved", alert, body.outcome or "")


@blueprint.put("/alerts/<uuid:alert_id>/outcome")
@needs("operator")
@blueprint.input(CorrectionIn, arg_name="body")
@blueprint.output(AlertOut)
@blueprint.doc(responses={409: "The alert is still open."})
def correct(alert_id: UUID, body: CorrectionIn) -> AlertOut:
    """Correct the outcome of a resolved alert."""
    alert = current_site().alerts.correct(str(alert_id), visitor().name, body.outcome, body.note)
    return _audited("alert.corrected", alert, body.outcome)


def _found(alert: StoredAlert | None) -> StoredAlert:
    return alert or abort(404, NO_SUCH_ALERT)


def _audited(action: str, alert: StoredAlert | None, detail: str = "") -> AlertOut:
    found = _found(alert)
    audit(action, found.id, detail)
    return AlertOut.of(found)
