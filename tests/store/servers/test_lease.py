"""Who is in charge, a beat at a time."""

from contextlib import ExitStack

import pytest

from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from sentinel.store.servers.lease import MISSED_BEATS, Lease

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])


@pytest.fixture
def start(database_url, tmp_path):
    def start(name, key="key"):
        database = stack.enter_context(open_database(database_url, tmp_path, migrate=False))
        lease = Lease(database, name)
        return lease, lease.join(key)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def beat(database):
    def beat(lease, times=1):
        with database.out_of_turn() as connection:
            for _ in range(times):
                lease.beat(connection)
        return lease.is_held

    return beat


def test_the_charge_passes_only_after_an_unbroken_silence(start, beat):
    (first, _), (second, _), (third, _) = map(start, "abc")
    assert not beat(second, MISSED_BEATS)
    assert beat(first)
    assert not beat(second, MISSED_BEATS)
    second.note_outage()
    assert not beat(second, MISSED_BEATS)
    assert not beat(third, MISSED_BEATS)
    assert beat(second)
    assert not beat(third)
    assert not beat(first)
    assert first.holder_name == "b"


def test_a_crashed_server_that_restarts_need_not_wait_for_itself(start):
    assert [start(name)[0].is_held for name in "aba"] == [True, False, True]


def test_running_servers_share_a_key_and_the_first_to_start_may_bring_a_new_one(start):
    start("a", "old")
    second, key = start("b", "own")
    assert key == start("a", "new")[1] == "old"
    second.leave()
    assert start("a", "new")[1] == "new"


def test_a_replaced_server_neither_sends_nor_undoes_its_successors_messages(start, beat, database):
    (first, _), (second, _) = map(start, "ab")
    old, new = (Outbox(database, ["dispatch"], each.holds) for each in (first, second))

    def add(body):
        with database.writing() as session:
            new.add(session, "alert.raised", body)

    def attempt(outbox, failure):
        outbox.load()
        lane = outbox.lanes["dispatch"]
        for slot in lane.pending():
            lane.note_attempt(slot, failure, 60)
        outbox.save()

    add("before")
    attempt(old, "refused")
    assert beat(second, MISSED_BEATS + 1)
    attempt(new, None)
    add("after")
    attempt(old, "refused")
    fates = {each.body: (each.state, each.attempts) for each in new.latest(9)}
    assert fates == {"before": ("delivered", 2), "after": ("pending", 0)}
