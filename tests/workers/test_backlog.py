import time
from concurrent.futures import ThreadPoolExecutor

from sentinel.workers.backlog import CAPACITY, LONGEST_WAIT_S, Arrival, Backlog


def test_a_stalled_pipeline_finds_only_the_latest_frames():
    drops, long_ago_s = [], time.monotonic() - LONGEST_WAIT_S
    backlog = Backlog(lambda: drops.append(1))
    for number in range(100):
        backlog.put(Arrival(number, long_ago_s))
    left = [arrival.frame for arrival in iter(lambda: backlog.take(0), None)]
    assert left == list(range(100 - CAPACITY, 100))
    assert len(drops) == 100 - CAPACITY


def test_a_burst_that_is_not_yet_late_waits_for_room_and_loses_no_frame():
    drops, at_s = [], time.monotonic() + 60
    backlog = Backlog(lambda: drops.append(1))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: [backlog.put(Arrival(number, at_s)) for number in range(50)])
        assert [backlog.take(30).frame for _ in range(50)] == list(range(50))
    assert not drops
