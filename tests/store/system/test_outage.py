"""A whole site that goes dark at once."""

from datetime import UTC, datetime

from sentinel.config.alarms import Alarms
from sentinel.store.changes import Changes
from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from sentinel.store.system.backlog import Backlog
from sentinel.store.system.bodies import system_body
from sentinel.store.system.judge import Judge
from sentinel.store.system.ledger import Ledger
from sentinel.store.system.records import Subject


def events_of_losing(count):
    judge = Judge(Alarms(fault_after=1))
    readings = {("lost", f"c{n}"): Subject("lost", "No answer.", f"c{n}") for n in range(count)}
    judge.update(readings, 0, datetime.now(UTC))
    return judge.update(readings, 2, datetime.now(UTC))


def test_a_thousand_lost_cameras_outlast_a_restart_in_a_small_file(tmp_path):
    events, backlog = events_of_losing(1000), Backlog(tmp_path)
    backlog.add(events)
    backlog.save()
    assert (tmp_path / "system-backlog.json").stat().st_size < 2**20
    again = Backlog(tmp_path).events
    assert [system_body(event) for event in again] == [system_body(event) for event in events]
    assert again[500] == events[500]


def test_batches_that_overlap_store_each_event_once(tmp_path):
    events = events_of_losing(9)
    with open_database(None, tmp_path) as database:
        outbox = Outbox(database, ["pager"])
        ledger = Ledger(database, outbox, Changes())
        for batch in (events[:6], events[3:], events[:2]):
            ledger.store(batch)
        assert len(outbox.latest(99)) == 10
        assert ledger.still_open() == [events[-1].alert]
