import threading
import time
from dataclasses import replace

import pytest

from sentinel.commands import HOVER, Command
from sentinel.store.records import CameraStatus, CommandReport, PossibleSighting
from sentinel.workers.cluster.clocks import clock_ahead_s, reports_in_own_time
from sentinel.workers.cluster.mailbox import Mailbox, Receipt
from sentinel.workers.messages import Heartbeat, LogLine
from tests.support.sightings import sighting


def command_at(at_s):
    return CommandReport("field", at_s, 0, (Command(HOVER, 0.0, None, "camera_lost"),))


def emptied(mailbox):
    mailbox.close()
    bundles = [mailbox.collect(Receipt())]
    while not bundles[-1].is_last:
        bundles.append(mailbox.collect(bundles[-1].receipt))
    return bundles


def test_a_finding_comes_again_until_its_receipt_is_shown():
    mailbox, first, second = Mailbox(), sighting(), sighting()
    mailbox.send(first)
    assert mailbox.collect(Receipt()).reports == (first,)
    bundle = mailbox.collect(Receipt())
    assert bundle.reports == (first,)
    mailbox.send(second)
    assert mailbox.collect(bundle.receipt).reports == (second,)
    assert mailbox.collect(bundle.receipt).reports == (second,)


def test_a_receipt_from_an_earlier_life_discards_nothing():
    before, after, seen = Mailbox(), Mailbox(), sighting()
    before.send(sighting())
    after.send(seen)
    assert after.collect(before.collect(Receipt()).receipt).reports == (seen,)


def test_a_long_wait_keeps_every_alert_and_command_and_only_the_latest_state():
    mailbox, wanted = Mailbox(), [sighting(), command_at(1.0)]
    for number in range(2000):
        mailbox.send(LogLine("sentinel", 20, "Still here."))
        mailbox.send(Heartbeat({"field": CameraStatus("live", str(number))}))
        mailbox.send(CommandReport("field", number, 0))
    for report in wanted:
        mailbox.send(report)
    reports = [report for bundle in emptied(mailbox) for report in bundle.reports]
    heartbeat, pulse, *findings = (each for each in reports if not isinstance(each, LogLine))
    assert (heartbeat.statuses["field"].detail, pulse.at_s, findings) == ("1999", 1999, wanted)
    assert len(reports) < 2000


def test_possible_signals_do_not_pile_up_while_nobody_collects():
    mailbox, possible = Mailbox(), PossibleSighting(sighting(), 1)
    for _ in range(2000):
        mailbox.send(possible)
    assert sum(len(bundle.reports) for bundle in emptied(mailbox)) < 2000


@pytest.mark.parametrize("uptime_s", [5.0, 1e7])
def test_a_command_keeps_its_age_on_a_machine_with_another_uptime(uptime_s):
    mailbox = Mailbox()
    mailbox.send(command_at(uptime_s - 3))
    bundle = replace(mailbox.collect(Receipt()), asked_at_s=uptime_s)
    (report,) = reports_in_own_time(bundle, called_at_s=500.0)
    assert report.at_s == 497.0


def test_only_a_quick_call_tells_how_wrong_a_clock_is():
    mailbox, now = Mailbox(), time.time()
    mailbox.close()
    bundle = replace(mailbox.collect(Receipt()), held_s=0.25, sent_at=now + 60)
    assert clock_ahead_s(bundle, 0.27, now) == pytest.approx(60, abs=0.02)
    assert clock_ahead_s(bundle, 5.0, now) is None


def test_an_alert_cuts_short_the_long_wait_of_a_large_site():
    mailbox, seen = Mailbox(), sighting()
    threading.Timer(0.5, mailbox.send, [seen]).start()
    assert mailbox.collect(Receipt(), least_wait_s=3600).reports == (seen,)
