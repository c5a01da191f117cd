"""Parts for tests of cameras."""

from datetime import UTC, datetime, timedelta

from sentinel.errors import SentinelError


class FakeInspector:
    """Opens no connection, whatever address it is given."""

    def __init__(self):
        self.tried = []

    def picture(self, camera):
        self.tried.append(camera)
        raise SentinelError("The camera is unreachable.")

    def gestures(self):
        return ["signal_for_help", "two_arm_wave"]


def hours_from_now(start_h, end_h):
    """A daily schedule."""
    start, end = (f"{datetime.now(UTC) + timedelta(hours=h):%H:%M}" for h in (start_h, end_h))
    return {"time_zone": "UTC", "armed": [{"start": start, "end": end}]}
