"""Cameras that share one record of pressure, on a clock that the test moves."""

import math
import multiprocessing

import pytest

from sentinel.inference.work import Work
from sentinel.store.records import RECENT_S, Counts
from sentinel.workers.pressure import Cut, Pressure
from sentinel.workers.scheduler import Scheduler


class Machine:
    def __init__(self):
        self.now_s, self.pressure = 100.0, Pressure()

    def sleep(self, period_s):
        self.now_s += period_s

    def camera(self, showing=None, *, waits_for_cores=True, spent_s=1.0):
        """It has just done every kind of search."""
        camera = Scheduler(self.pressure, lambda: self.now_s, self.sleep)
        camera.note_decoding(0.02 if waits_for_cores else 0.005, 0.005)
        self.admitted(camera, works=[Work.PEOPLE, Work.GLANCE])
        camera.end_frame(spent_s)
        if showing is not None:
            camera.admits(showing)
        return camera

    def admitted(self, camera, late_s=0.0, works=tuple(Work)):
        self.now_s += 0.01
        camera.begin_frame(self.now_s, self.now_s - late_s)
        return [work for work in works if camera.admits(work)]

    def falls_behind(self, camera, late_s):
        self.admitted(camera, late_s, works=[])


@pytest.fixture
def machine():
    return Machine()


def test_the_least_urgent_work_is_declined_first(machine):
    late, other = machine.camera(), machine.camera()
    kept = []
    for late_s in (0.1, 0.4, 0.8, 5.0):
        machine.falls_behind(late, late_s)
        kept.append(max(machine.admitted(other)))
    assert kept == [Work.GLANCE, Work.PEOPLE, Work.RAISED, Work.RAISED]


def test_others_make_way_sooner_for_a_hand_in_mid_gesture(machine):
    busy, signalling, other = (
        machine.camera(Work.RAISED),
        machine.camera(Work.GESTURE),
        machine.camera(),
    )
    machine.falls_behind(busy, 0.25)
    assert Work.PEOPLE in machine.admitted(other)
    machine.falls_behind(signalling, 0.25)
    assert not machine.admitted(other, works=[Work.PEOPLE])


@pytest.mark.parametrize(
    ("work", "lasts_s", "waits_s"),
    [(Work.RAISED, 0.2, 0.2), (Work.RAISED, 60, 1.2), (Work.GESTURE, 60, 0)],
)
def test_only_lesser_work_waits_for_a_late_gesture_and_not_for_long(
    machine, work, lasts_s, waits_s
):
    camera, began_s = machine.camera(), machine.now_s
    machine.pressure.impose(Cut.MAKE_WAY, began_s + lasts_s)
    assert machine.admitted(camera, works=[work] * 3) == [work] * 3
    assert machine.now_s - began_s == pytest.approx(waits_s, abs=0.04)


@pytest.mark.parametrize(("showing", "imposed"), [(Work.RAISED, False), (Work.GESTURE, True)])
def test_only_a_gesture_makes_others_wait(machine, showing, imposed):
    machine.falls_behind(machine.camera(showing), 0.6)
    assert machine.pressure.is_in_force(Cut.MAKE_WAY, machine.now_s) == imposed


def test_quiet_cameras_lose_frames_first_and_signalling_ones_never(machine):
    cameras = [machine.camera(showing) for showing in (None, Work.RAISED, Work.GESTURE)]
    machine.now_s += 5
    for camera, showing in zip(cameras[1:], (Work.RAISED, Work.GESTURE), strict=True):
        camera.admits(showing)
    late, resting = machine.camera(Work.RAISED), []
    for late_s in (0.8, 1.7, 5.0):
        machine.falls_behind(late, late_s)
        resting.append([camera.may_rest() for camera in cameras])
    assert resting == [[False, False, False], [True, False, False], [True, True, False]]


def test_a_late_camera_with_no_raised_hand_takes_no_frames_from_one_with(machine):
    machine.falls_behind(machine.camera(), 5)
    assert not machine.pressure.is_in_force(Cut.RAISED_FRAMES, machine.now_s)


def test_under_the_deepest_cut_raised_hands_still_get_turns(machine):
    machine.pressure.impose(Cut.RAISED_FRAMES, math.inf)
    camera, awake = machine.camera(), []
    for second in range(60):
        camera.admits(Work.RAISED)
        if camera.must_wake():
            awake.append(second)
        machine.now_s += 1.01
    assert awake == [0, 1, 2, 3, 34, 35, 36, 37]


def test_a_raised_hand_wakes_a_resting_camera_until_it_is_gone(machine):
    late, camera = machine.camera(), machine.camera()
    machine.falls_behind(late, 1.7)
    assert not camera.must_wake()
    camera.admits(Work.RAISED)
    assert camera.must_wake()
    machine.now_s += 4.5
    machine.falls_behind(late, 1.7)
    assert camera.may_rest()


def test_a_camera_that_has_cost_little_is_not_rationed(machine):
    quiet, once_busy = machine.camera(spent_s=0.01), machine.camera()
    machine.now_s += 10
    machine.admitted(once_busy)
    once_busy.end_frame(0.001)
    machine.admitted(quiet)
    machine.falls_behind(machine.camera(), 0.8)
    assert machine.admitted(quiet) == machine.admitted(once_busy) == list(Work)


def test_no_camera_starves_however_long_the_overload(machine):
    late, other = machine.camera(), machine.camera()
    done = []
    for _ in range(150):
        machine.now_s += 0.18
        machine.admitted(late, late_s=5, works=[Work.RAISED])
        done += machine.admitted(other, works=[Work.PEOPLE, Work.GLANCE])
    assert 18 <= done.count(Work.PEOPLE) <= 20
    assert 9 <= done.count(Work.GLANCE) <= 10


def test_a_frame_that_was_granted_a_search_may_finish_it(machine):
    camera = machine.camera()
    machine.now_s += 2
    assert machine.admitted(camera, 5, [Work.PEOPLE] * 2) == [Work.PEOPLE] * 2


def test_cuts_lapse_when_the_camera_that_imposed_them_is_heard_no_more(machine):
    machine.falls_behind(machine.camera(Work.GESTURE), 5)
    machine.now_s += 6
    in_force = [cut for cut in Cut if machine.pressure.is_in_force(cut, machine.now_s)]
    assert in_force == [Cut.UNCHANGED_FRAMES]
    assert not machine.pressure.is_in_force(Cut.UNCHANGED_FRAMES, machine.now_s + 300)


def test_a_camera_that_is_slow_with_cores_to_spare_cuts_only_its_own_work(machine):
    slow, other = machine.camera(waits_for_cores=False), machine.camera()
    assert machine.admitted(slow, 5, [Work.PEOPLE]) == []
    assert not other.may_rest()
    assert machine.admitted(other) == list(Work)


def test_a_cut_imposed_in_one_process_holds_in_another():
    pressure = Pressure()
    worker = multiprocessing.get_context("spawn").Process(
        target=pressure.impose, args=(Cut.SEARCHES, 50.0)
    )
    worker.start()
    worker.join()
    assert [cut for cut in Cut if pressure.is_in_force(cut, 49.0)] == [Cut.SEARCHES]


def test_a_burst_that_loses_nothing_is_counted_but_is_no_fault(machine):
    camera = machine.camera()
    camera.meter.read(machine.now_s)
    machine.admitted(camera, 0.8)
    load = camera.meter.read(machine.now_s)
    assert load.recent == Counts(frames_analysed=1, searches_declined=1, glances_declined=1)
    assert load.delay_s == pytest.approx(0.8)
    assert camera.meter.shortfall(machine.now_s) is None


def test_searches_that_stay_rationed_are_a_fault(machine):
    camera = machine.camera()
    machine.admitted(camera, 0.8)
    machine.now_s += RECENT_S + 1
    machine.admitted(camera, 0.8)
    assert "less often" in camera.meter.shortfall(machine.now_s).detail


def test_a_skipped_frame_shows_for_a_while_and_stays_in_the_total(machine):
    camera = machine.camera()
    camera.meter.read(machine.now_s)
    camera.note_skipped()
    assert camera.meter.shortfall(machine.now_s).fault == "slow"
    assert camera.meter.read(machine.now_s).recent.frames_skipped == 1
    later_s = machine.now_s + RECENT_S + 1
    load = camera.meter.read(later_s)
    assert (load.recent.frames_skipped, load.total.frames_skipped) == (0, 1)
    assert camera.meter.shortfall(later_s) is None


def test_someone_who_enters_an_empty_scene_is_watched_in_full_for_a_while(machine):
    camera = machine.camera()
    for cut in (Cut.GLANCES, Cut.SEARCHES, Cut.QUIET_FRAMES):
        machine.pressure.impose(cut, math.inf)
    machine.now_s += 60
    assert camera.may_rest()
    looks, in_full = [Work.PEOPLE, Work.GLANCE], []
    for _ in range(12):
        camera.end_frame(1.0)
        in_full.append(machine.admitted(camera, works=looks) == looks and camera.must_wake())
        machine.now_s += 1
    assert in_full == [True] * 8 + [False] * 4


def test_a_late_camera_with_an_operator_keeps_its_searches_and_gives_up_glances(machine):
    camera = machine.camera(Work.GESTURE)
    camera.has_operator = True
    assert machine.admitted(camera, late_s=1.0) == [Work.GESTURE, Work.RAISED, Work.PEOPLE]
