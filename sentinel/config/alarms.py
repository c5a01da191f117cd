"""How alerts are handled once they are raised."""

from pydantic import Field

from sentinel.config.base import Section


class Alarms(Section):
    escalate_after: float = Field(default=60.0, ge=1, le=86400)
    """Seconds that an alert may stay unacknowledged before it escalates. See
    docs/guards.md#escalation."""
    fault_after: float = Field(default=15.0, ge=1, le=3600)
    """Seconds that a camera may be lost before a system alert. Other faults scale with it. See
    docs/faults.md."""
    clear_after: float = Field(default=30.0, ge=1, le=3600)
    """Seconds that a fault must stay away before its system alert clears."""
