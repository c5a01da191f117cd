"""The whole server with a camera that takes commands, and a stand-in for that camera's worker."""

import threading
import time
from contextlib import contextmanager

from sentinel.cli.service import running
from sentinel.commands import Command, Direction, Limits, Step, Task
from sentinel.config.site import Config
from sentinel.store.records import CameraStatus, CommandReport
from tests.support.receiver import SECRET

WOODS = Limits.of("woods")
GO = Command("go", 1.0, WOODS, confidence=0.91234)
HOVER = Command("hover", 1.0, WOODS, "operator_lost")
TASK = Task(
    Step("map_area"), Direction(90, "north"), 30, Step("move_on", Direction(180, "north")), 120
)
MAP = Command("map_area", 1.0, WOODS, task=TASK)


def hook(receiver, name="drone", **settings):
    return {"id": name, "url": receiver.url, "secret": SECRET, "events": ["command.*"], **settings}


def heard(receiver):
    return [(body["data"]["name"], body["data"]["reason"]) for body in receiver.bodies]


class Field:
    def __init__(self, service):
        self.service, self.site = service, service.site
        self.is_analysing = True

    def give(self, *news, late_s=0, round=None):
        round = self.site.board.rounds.get("field", 0) if round is None else round
        self.site.recorder.submit(CommandReport("field", time.monotonic() - late_s, round, news))

    def set_status(self, status):
        self.site.board.set_status("field", status)
        self.give()

    def fates(self):
        """For each command, oldest first, why it was withheld or how its messages stand."""
        return [
            entry.command.withheld or " ".join(message.state for message in entry.messages)
            for entry in reversed(self.site.commands.journal.latest("field", 100))
        ]


@contextmanager
def commanding(folder, expiry=60, camera=None, **settings):
    commands = {"single": "firefighter", "expiry": expiry, "fence": {"radius_m": 80}}
    own = {"id": "field", "name": "North field", "url": "0", "commands": commands, **(camera or {})}
    cameras = [own, {"id": "lobby", "url": "1"}]
    config = Config.model_validate({"cameras": cameras, "server": {"port": 0}, **settings})
    with running(config, folder / "data", lambda _: None) as service:
        field, stopped = Field(service), threading.Event()

        def pulse():
            while not stopped.wait(0.1):
                if field.is_analysing:
                    field.give()

        field.set_status(CameraStatus("live"))
        thread = threading.Thread(target=pulse)
        thread.start()
        try:
            yield field
        finally:
            stopped.set()
            thread.join()
