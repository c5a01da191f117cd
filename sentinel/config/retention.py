"""How long, and how much, Sentinel keeps. In every setting, 0 sets no limit."""

from typing import Annotated

from pydantic import Field

from sentinel.config.base import Section

Days = Annotated[int, Field(ge=0, le=36_500)]
Gigabytes = Annotated[float, Field(ge=0, le=1_000_000)]


class Retention(Section):
    alerts_days: Days = 365
    """From its resolution until an alert goes, with its snapshot and timeline."""
    alerts_gb: Gigabytes = 5
    """Once the snapshots take more, the oldest alerts go."""
    clips_days: Days = 90
    """From its last gesture until a clip goes, with its strip."""
    clips_gb: Gigabytes = 20
    """Once the clips take more, the oldest go."""
    possible_days: Days = 30
    """From its review until a possible signal goes."""
    recordings_days: Days = 90
    """From its adding until a recording's findings go, and its video if it was uploaded."""
    uploads_gb: Gigabytes = 100
    """Once the uploaded videos take more, the oldest go."""
    delivered_days: Days = 30
    """From its delivery until a message leaves the log."""
    abandoned_days: Days = 0
    """From the last attempt at an undelivered message. Until it goes, its alert stays too."""
    commands_days: Days = 90
    """From its gesture until a command goes, with its messages."""
    audit_days: Days = 730
    """From its writing until an entry leaves the audit log."""
