import itertools
import time
from contextlib import contextmanager

import pytest

from sentinel.commands import Prompt
from sentinel.config.camera import Camera
from sentinel.inference.work import Work
from sentinel.store.records import CommandReport, Sighting
from sentinel.workers.messages import Orders
from sentinel.workers.pressure import Cut, Pressure
from sentinel.workers.scheduler import Scheduler
from sentinel.workers.watch import Watch
from tests.support.commanding import GO, WOODS
from tests.support.sightings import alert_event, grey_frame
from tests.support.waiting import until


class Rig:
    """Stands for both the pipeline and the server."""

    previews_wanted = frozenset()

    def __init__(self, script):
        self.orders = Orders(())
        self.reports, self.resets, self.stepped_s = [], 0, []
        self.pressure = Pressure()
        self.scheduler = Scheduler(self.pressure)
        self._script, self._news = iter(script), []

    def step(self, _frame):
        self.stepped_s.append(time.monotonic())
        events, self._news = next(self._script, ([], []))
        return events

    def take_commands(self):
        news, self._news = self._news, []
        return news

    def reset_commands(self):
        self.resets += 1

    def finish(self):
        return []

    def view(self):
        return []

    def send(self, report):
        if isinstance(report, CommandReport | Sighting):
            self.reports.append(report)


def stream():
    for number in itertools.count():
        time.sleep(0.02)
        yield grey_frame(number / 50)


@contextmanager
def watched(*script):
    rig, camera = Rig(script), Camera(id="field", url="0", commands={"single": "firefighter"})
    watch = Watch(camera, stream, lambda _: rig, rig, scheduler=rig.scheduler)
    try:
        yield rig
    finally:
        watch.stop()
        watch.join(time.monotonic() + 5)


def test_a_command_goes_ahead_of_a_snapshot_and_is_dated_by_its_frame():
    with watched(([alert_event()], [GO])) as rig:
        until(lambda: len(rig.reports) > 2)
    command, alert, pulse = rig.reports[:3]
    assert (command.news, type(alert), pulse.news) == ((GO,), Sighting, ())
    assert command.at_s < rig.stepped_s[0]


def test_a_new_round_drops_what_was_half_composed():
    with watched() as rig:
        until(lambda: rig.reports)
        rig.orders = Orders((), rounds={"field": 2})
        until(lambda: rig.reports[-1].round == 2)
    assert (rig.reports[0].round, rig.resets) == (0, 1)


def test_a_camera_that_takes_commands_neither_dozes_nor_rests():
    with watched(([], [Prompt("no_operator", WOODS)])) as rig:
        until(lambda: rig.reports)
        for cut in (Cut.UNCHANGED_FRAMES, Cut.QUIET_FRAMES):
            rig.pressure.impose(cut, time.monotonic() + 600)
        other = Scheduler(rig.pressure)
        assert other.may_doze()
        assert other.may_rest()
        assert not rig.scheduler.may_doze()
        assert not rig.scheduler.may_rest()


@pytest.mark.parametrize(("state", "is_spared"), [("ready", True), ("no_operator", False)])
def test_overload_rations_glances_but_not_the_search_for_an_operator(state, is_spared):
    with watched(([], [Prompt(state, WOODS)])) as rig:
        until(lambda: len(rig.stepped_s) > 1)
    for cut in (Cut.SEARCHES, Cut.GLANCES):
        rig.pressure.impose(cut, time.monotonic() + 600)
    rig.scheduler.end_frame(cpu_s=1)
    for time_s in (1000, 1000.1):
        rig.scheduler.begin_frame(time_s, time.monotonic())
        admitted = [rig.scheduler.admits(work) for work in (Work.PEOPLE, Work.GLANCE)]
    assert admitted == [is_spared, False]
