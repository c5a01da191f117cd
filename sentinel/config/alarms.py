"""How alerts are handled once they are raised."""

from pydantic import Field

from sentinel.config.base import Section


class Alarms(Section):
    escalate_after: float = Field(default=60.0, ge=1, le=86400)
    """Seconds that an alert may stay unacknowledged before it escalates."""
