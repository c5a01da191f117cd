import pytest

from sentinel.inference.work import Work
from sentinel.workers.backlog import CAPACITY, LONGEST_WAIT_S, Arrival, Backlog, Shedder


def drained(backlog):
    return [arrival.at_s for arrival in iter(lambda: backlog.take(0), None)]


@pytest.mark.parametrize("fps", [5, 15, 120])
def test_a_stalled_pipeline_finds_only_the_latest_frames(fps):
    backlog = Backlog()
    for number in range(1000):
        backlog.put(Arrival(None, number / fps))
    assert backlog.fullness() > 0.75
    times_s = drained(backlog)
    assert times_s[-1] == 999 / fps
    assert len(times_s) <= CAPACITY
    assert times_s[-1] - times_s[0] <= LONGEST_WAIT_S


def test_a_short_delay_loses_no_frame():
    backlog, times_s = Backlog(), [number / 15 for number in range(12)]
    for time_s in times_s:
        backlog.put(Arrival(None, time_s))
    assert drained(backlog) == times_s


def admitted(shedder, time_s, fullness):
    shedder.begin_frame(time_s, fullness)
    return [work for work in Work if shedder.admits(work)]


def test_the_least_urgent_work_is_declined_first():
    shedder = Shedder()
    assert admitted(shedder, 0.0, 0.1) == list(Work)
    assert admitted(shedder, 0.1, 0.5) == [Work.GESTURE, Work.RAISED, Work.PEOPLE]
    assert admitted(shedder, 0.2, 0.9) == [Work.GESTURE, Work.RAISED]


def test_an_overloaded_camera_still_looks_for_new_people_now_and_then():
    shedder = Shedder()
    searches = [n / 2 for n in range(10) if Work.PEOPLE in admitted(shedder, n / 2, 1.0)]
    assert searches == [0.0, 1.5, 3.0, 4.5]
    assert shedder.admits(Work.PEOPLE), "a frame that was granted the work may finish it"
