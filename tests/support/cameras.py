"""An inspector for tests that must open no connection, whatever address they are given."""

from sentinel.errors import SentinelError


class FakeInspector:
    def __init__(self):
        self.tried = []

    def picture(self, camera):
        self.tried.append(camera)
        raise SentinelError("The camera is unreachable.")

    def gestures(self):
        return ["signal_for_help"]
