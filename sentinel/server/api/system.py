"""System alerts: what is wrong with Sentinel itself, or with its cameras."""

from datetime import datetime
from uuid import UUID

from flask import abort
from pydantic import Field

from sentinel.server.api.base import Count, Input, Output, api_blueprint, audit, needs, visitor
from sentinel.server.site import current_site
from sentinel.store.system.records import Ending, Fault, Kind

blueprint = api_blueprint("system")


class SubjectOut(Output):
    id: str
    """A camera's or a subscriber's. Empty for the machine and its storage."""
    name: str
    location: str
    fault: Fault
    detail: str
    ended: Ending | None
    """`withdrawn` if the camera was paused or removed while still at fault."""


class SystemAlertOut(Output):
    id: str
    kind: Kind
    summary: str
    detail: str
    """The cause, where its subjects share one."""
    subjects: list[SubjectOut]
    raised_at: datetime
    acknowledged_at: datetime | None
    acknowledged_by: str | None
    cleared_at: datetime | None


class OpenSystemAlertOut(SystemAlertOut):
    mending: bool
    """Nothing is at fault just now. It clears if that lasts."""


class SystemAlertsQuery(Input):
    offset: Count = 0
    limit: int = Field(default=50, ge=1, le=500)


class SystemAlertsPage(Output):
    alerts: list[SystemAlertOut]
    more: bool


@blueprint.get("/system-alerts")
@needs("viewer")
@blueprint.input(SystemAlertsQuery, location="query", arg_name="query")
@blueprint.output(SystemAlertsPage)
def list_system_alerts(query: SystemAlertsQuery) -> SystemAlertsPage:
    """List the stored system alerts, newest first."""
    found = current_site().watchdog.ledger.latest(query.limit + 1, query.offset)
    alerts = [SystemAlertOut.model_validate(alert) for alert in found[: query.limit]]
    return SystemAlertsPage(alerts=alerts, more=len(found) > query.limit)


@blueprint.post("/system-alerts/<uuid:alert_id>/acknowledge")
@needs("operator")
@blueprint.output(OpenSystemAlertOut)
def acknowledge_system_alert(alert_id: UUID) -> OpenSystemAlertOut:
    """Acknowledge an open system alert, which stops its sound. It shows until it clears."""
    alert = current_site().watchdog.acknowledge(str(alert_id), visitor().name)
    if alert is None:
        abort(404, "There is no such open system alert. It may have cleared.")
    audit("system_alert.acknowledged", alert.id, alert.summary)
    return OpenSystemAlertOut.model_validate(alert)
