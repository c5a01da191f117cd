"""The subscribers, and the log of what each was sent."""

from dataclasses import asdict
from datetime import datetime

from flask import abort
from pydantic import Field

from sentinel.delivery.wording import in_words
from sentinel.server.api.base import NOTHING, Input, Line, Output, api_blueprint, audit, needs
from sentinel.server.site import current_site
from sentinel.store.lane import Lane, Letter, Standing
from sentinel.store.tables.outbox import MessageState

blueprint = api_blueprint("deliveries")


class SubscriberOut(Output):
    id: str
    kind: str
    """webhook, mqtt or notification."""
    events: list[str]
    cameras: list[str] | None
    """Null for every camera."""
    unknown_cameras: list[str]
    """Those of `cameras` that are no camera's id."""
    heartbeat: float | None
    disabled: bool
    """It answered 410 Gone."""
    failure: str | None
    waiting: int


class SubscriberList(Output):
    subscribers: list[SubscriberOut]


class DeliveryOut(Output):
    id: str
    """The `webhook-id`."""
    subscriber: str
    type: str
    summary: str
    state: MessageState
    attempts: int
    created_at: datetime
    last_attempt_at: datetime | None
    last_failure: str | None
    due_at: datetime
    """When a pending message is tried next."""


class DeliveryPage(Output):
    deliveries: list[DeliveryOut]
    next: str | None
    """The `before` of the next page, when there is one."""


class DeliveryQuery(Input):
    before: Line = ""
    subscriber: Line = ""
    state: MessageState | None = None
    limit: int = Field(default=50, ge=1, le=500)


@blueprint.get("/subscribers")
@needs("admin")
@blueprint.output(SubscriberList)
def list_subscribers() -> SubscriberList:
    """List the subscribers, and how each is doing."""
    return SubscriberList(subscribers=list(map(_subscriber, current_site().outbox.standing())))


@blueprint.post("/subscribers/<subscriber_id>/test")
@needs("admin")
@blueprint.output(DeliveryOut, 202)
def send_test(subscriber_id: str) -> DeliveryOut:
    """Send a test message, which is tried once. The log says how it fared."""
    letter = current_site().outbox.send_test(_lane(subscriber_id).subscriber.id)
    audit("subscriber.tested", subscriber_id)
    return _delivery(letter)


@blueprint.post("/subscribers/<subscriber_id>/enable")
@needs("admin")
@blueprint.output(NOTHING, 204)
def enable(subscriber_id: str) -> str:
    """Resume sending to a disabled subscriber. What it missed is sent only if it is replayed."""
    if current_site().outbox.enable(_lane(subscriber_id).subscriber.id):
        audit("subscriber.enabled", subscriber_id)
    return ""


@blueprint.get("/deliveries")
@needs("admin")
@blueprint.input(DeliveryQuery, location="query", arg_name="query")
@blueprint.output(DeliveryPage)
def read_delivery_log(query: DeliveryQuery) -> DeliveryPage:
    """Read the delivery log, newest first."""
    outbox = current_site().outbox
    found = outbox.latest(query.limit + 1, query.before, query.subscriber, query.state)
    shown = [_delivery(letter) for letter in found[: query.limit]]
    return DeliveryPage(deliveries=shown, next=shown[-1].id if found[query.limit :] else None)


@blueprint.post("/deliveries/<message_id>/replay")
@needs("admin")
@blueprint.output(NOTHING, 202)
def replay(message_id: str) -> str:
    """Send a message again now, with the same id and body, and a fresh day of retries.

    A command is never replayed.
    """
    letter = current_site().outbox.replay(message_id) if message_id.isprintable() else None
    if letter is None:
        abort(404, "There is no such message.")
    audit("delivery.replayed", letter.subscriber, f"{letter.type} {letter.id}")
    return ""


def _lane(subscriber_id: str) -> Lane:
    lane = current_site().outbox.lanes.get(subscriber_id)
    return lane or abort(404, "There is no such subscriber.")


def _subscriber(standing: Standing) -> SubscriberOut:
    lane = _lane(standing.id)
    filters = lane.subscriber.model_dump(include={"events", "cameras", "heartbeat"})
    known = current_site().board.cameras
    unknown = [each for each in lane.subscriber.cameras or () if each not in known]
    return SubscriberOut(**asdict(standing), **filters, unknown_cameras=unknown)


def _delivery(letter: Letter) -> DeliveryOut:
    return DeliveryOut.model_validate({**asdict(letter), "summary": in_words(letter.body).title})
