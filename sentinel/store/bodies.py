"""The JSON that subscribers receive. docs/webhooks.md describes it, and changes with it."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime

from sentinel.store.tables.alerts import StoredAlert

SCHEMA_VERSION = 1
TEST = "subscriber.test"
HEARTBEAT = "system.heartbeat"


def event_body(event_type: str, at: datetime, data: Mapping[str, object]) -> str:
    versioned = {"schema_version": SCHEMA_VERSION, **data}
    return json.dumps({"type": event_type, "timestamp": timestamp(at), "data": versioned})


def alert_body(
    event_type: str, at: datetime, alert: StoredAlert, public_url: str | None, **more: object
) -> str:
    url = public_url and f"{public_url.rstrip('/')}/alerts/{alert.id}"
    data = {"sequence": alert.sequence, **describe(alert), "url": url, **more}
    return event_body(event_type, at, data)


def describe(alert: StoredAlert) -> dict[str, object]:
    return {
        "id": alert.id,
        "state": alert.state,
        "camera": {"id": alert.camera_id, "name": alert.camera_name, "location": alert.location},
        "gesture": alert.gesture,
        "priority": alert.priority,
        "confidence": round(alert.confidence, 3),
        "test": alert.test,
        "started_at": timestamp(alert.started_at),
        "raised_at": timestamp(alert.raised_at),
        "last_seen_at": timestamp(alert.last_seen_at),
        "repeats": alert.repeats,
        "acknowledged_at": timestamp(alert.acknowledged_at),
        "acknowledged_by": alert.acknowledged_by,
        "resolved_at": timestamp(alert.resolved_at),
        "resolved_by": alert.resolved_by,
        "outcome": alert.outcome,
        "owner": alert.owner,
        "escalated_at": timestamp(alert.escalated_at),
        "instructions": alert.instructions,
    }


def timestamp(at: datetime | None) -> str | None:
    if at is None:
        return None
    return at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
