"""Pinning an alert, which keeps it and its evidence from retention."""

from uuid import UUID

from flask import abort

from sentinel.server.api.alerts import NO_SUCH_ALERT
from sentinel.server.api.base import Output, api_blueprint, audit, needs
from sentinel.server.site import current_site

blueprint = api_blueprint("pins")


class PinOut(Output):
    pinned: bool


@blueprint.get("/alerts/<uuid:alert_id>/pin")
@needs("viewer")
@blueprint.output(PinOut)
def read_pin(alert_id: UUID) -> PinOut:
    """Tell whether an alert is pinned. One resolved as real is, until someone unpins it."""
    return _found(current_site().pins.is_pinned(str(alert_id)))


@blueprint.put("/alerts/<uuid:alert_id>/pin")
@needs("operator")
@blueprint.output(PinOut)
def pin(alert_id: UUID) -> PinOut:
    """Pin an alert, so that retention never deletes it or its clips."""
    return _set(str(alert_id), True, "alert.pinned")


@blueprint.delete("/alerts/<uuid:alert_id>/pin")
@needs("operator")
@blueprint.output(PinOut)
def unpin(alert_id: UUID) -> PinOut:
    """Unpin an alert. If it is past the retention limits, it goes within the hour."""
    return _set(str(alert_id), False, "alert.unpinned")


def _set(alert_id: str, pinned: bool, action: str) -> PinOut:
    reply = _found(current_site().pins.set(alert_id, pinned))
    audit(action, alert_id)
    return reply


def _found(pinned: bool | None) -> PinOut:
    return abort(404, NO_SUCH_ALERT) if pinned is None else PinOut(pinned=pinned)
