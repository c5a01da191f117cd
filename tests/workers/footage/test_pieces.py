"""A recording in pieces gives what a single pass gives."""

import os
import pickle
from dataclasses import astuple, replace

import pytest

from sentinel.config.recognition import Rule
from sentinel.errors import SentinelError
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.store.footage.notes import Coverage, Ended, Mark
from sentinel.video.places import Bookmark
from sentinel.workers.footage import instalments, logbook
from sentinel.workers.footage.identities import Identities
from sentinel.workers.footage.observations import Look, Seam, Seen
from sentinel.workers.footage.observer import observe
from sentinel.workers.footage.pieces import Entrance, lead_in_s
from sentinel.workers.footage.planning import plan_each, plan_joined
from sentinel.workers.footage.provenance import check_same_file
from sentinel.workers.footage.stitcher import Stitcher
from tests.support.batches import (
    RATE,
    analyse,
    offline_config,
    signalling_images,
    videos,
    write_images,
)
from tests.support.footage import alerts, gestures
from tests.support.recordings import punch_hole, write_counter


def stitched(plan, observations=None):
    config = offline_config()
    if observations is None:
        pieces = pickle.loads(pickle.dumps(plan.pieces))
        observations = (each for piece in pieces for each in observe(piece, config))
    stitcher = Stitcher(plan.reels, config)
    found = [each for observation in observations for each in stitcher.take(observation)]
    return found + list(stitcher.finish(lambda _: "Not finished."))


def of_kind(kind, found):
    return [each for each in found if isinstance(each, kind)]


def times(events):
    return [getattr(event, "gesture", event).time_s for event in events]


def cut_short(path):
    os.truncate(path, path.stat().st_size * 7 // 8 + 1)


def repeat(path):
    path.write_bytes(2 * path.read_bytes())


@pytest.mark.parametrize(
    ("name", "codec", "spoil"),
    [
        ("clip.mp4", "libx264", punch_hole),
        ("clip.mkv", "libx264", cut_short),
        ("clip.mkv", "libx265", punch_hole),
        ("clip.ts", "libx264", lambda path: punch_hole(path, 0.35, 0.45)),
        ("clip.ts", "libx264", repeat),
        ("clip.ts", "libx264", cut_short),
        ("clip.flv", "libx264", punch_hole),
        ("clip.avi", "mpeg4", punch_hole),
    ],
)
def test_a_spoilt_file_has_the_same_gaps_coverage_and_error_in_pieces(tmp_path, name, codec, spoil):
    spoil(path := write_counter(tmp_path / name, 14, codec=codec))
    (plan,) = plan_each(videos(path), 4, lead_in_s=1)
    whole, pieced = analyse(path), stitched(plan)
    assert len(plan.pieces) > 1
    assert of_kind(Mark | Ended, pieced) == of_kind(Mark | Ended, whole)
    assert astuple(pieced[-2]) == pytest.approx(astuple(whole[-2]), abs=0.002)
    reached = [[each.reached_s for each in of_kind(Coverage, found)] for found in (pieced, whole)]
    assert reached[0] == reached[1]


def test_a_file_without_timestamps_is_not_cut(tmp_path):
    (plan,) = plan_each(videos(write_counter(tmp_path / "clip.h264", 14)), 4, lead_in_s=1)
    assert len(plan.pieces) == 1


def test_only_the_files_that_would_leave_cores_idle_are_cut(tmp_path):
    clip = write_counter(tmp_path / "clip.mp4", 14)
    assert [len(plan.pieces) for plan in plan_each(videos(*[clip] * 3), 2, 1)] == [1, 1, 2]
    assert [len(plan.pieces) for plan in plan_each(videos(clip), 1, 1)] == [1]
    assert [len(plan.pieces) for plan in plan_each(videos(clip), 64, lead_in_s([Rule()]))] == [1]


@pytest.fixture(scope="module")
def signal(tmp_path_factory):
    """A plan for a file in which someone folds six times, and what a single pass finds in it."""
    empty, images = signalling_images(2)
    path = write_images(tmp_path_factory.mktemp("signal") / "clip.mp4", [empty] * 25 + images)
    whole = analyse(path)
    assert (len(gestures(whole)), len(alerts(whole))) == (6, 1)
    return next(plan_each(videos(path), 1, 1)), whole


def assert_same_findings(found, whole):
    assert times(gestures(found)) == pytest.approx(times(gestures(whole)), abs=0.5)
    assert times(alerts(found)) == pytest.approx(times(alerts(whole)), abs=0.5)
    assert len({gesture.track for gesture in gestures(found)}) == 1
    assert len({mark.number for mark in of_kind(Mark, found)}) == 1
    assert (found[-2].people, found[-1]) == (whole[-2].people, Ended("done"))


@pytest.mark.parametrize("seam_s", [4, 5, 7])
def test_a_run_of_folds_across_a_seam_gives_one_alert_for_one_person(signal, seam_s):
    plan, whole = signal
    bookmark = of_kind(Bookmark, whole)[1]
    entrance, (piece,) = Entrance(bookmark.time_s, 0, bookmark), plan.pieces
    pieces = replace(piece, until_s=seam_s), replace(piece, entrance=entrance, from_s=seam_s)
    assert_same_findings(stitched(replace(plan, pieces=pieces)), whole)


def test_a_piece_goes_on_from_the_last_whole_second_in_its_log(signal, tmp_path):
    (plan, whole), log, config = signal, tmp_path / "log", offline_config()
    for observation in logbook.observe_and_log(log, plan.pieces[0], config):
        if isinstance(observation, Look) and observation.time_s >= 6:
            break
    with log.open("a") as file:
        file.write('["Gesture", {"na')
    rest = logbook.recover(log, plan.pieces[0], lead_in_s=4)
    assert (rest.entrance.time_s, rest.from_s) == (2, 6)
    logbook.fill(log, rest, config)
    assert_same_findings(stitched(plan, logbook.read(log)), whole)
    assert logbook.recover(log, plan.pieces[0], lead_in_s=4) is None


def test_a_pass_that_takes_over_and_has_seen_otherwise_is_joined_by_a_seam(signal, tmp_path):
    (plan, whole), log, asked_from_s = signal, tmp_path / "log", []

    def fetch(piece):
        asked_from_s.append(piece.from_s)
        passing = instalments.in_instalments(observe(piece, offline_config()), piece)
        for number, instalment in enumerate(passing):
            is_anothers = piece.from_s == 0 and number >= 3
            yield replace(instalment, follows=instalment.follows + is_anothers)

    instalments.fill(log, plan.pieces[0], 4, fetch)
    assert asked_from_s == [0, 6]
    assert_same_findings(stitched(plan, logbook.read(log)), whole)


def test_another_machine_may_have_a_copy_of_the_footage_but_no_other_file(signal, tmp_path):
    (reel,), copy = signal[0].reels, tmp_path / "copy.mp4"
    with pytest.raises(SentinelError, match="cannot be read: No such file"):
        check_same_file(copy, reel.source)
    copy.write_bytes(reel.video.path.read_bytes())
    check_same_file(copy, reel.source)
    copy.write_bytes(reel.video.path.read_bytes()[::-1])
    with pytest.raises(SentinelError, match="is a different file"):
        check_same_file(copy, reel.source)


def test_joined_files_in_pieces_keep_their_own_times_and_coverage(tmp_path):
    paths = [write_counter(tmp_path / f"{n}.mp4", length) for n, length in enumerate([2, 5, 1, 6])]
    (plan,) = plan_joined(videos(*paths), 4, lead_in_s=1)
    found = stitched(plan)
    assert len(plan.pieces) > 2
    ends = [found[n - 1] for n, each in enumerate(found) if each == Ended("done")]
    assert [coverage.analysed_s for coverage in ends] == [2, 5, 1, 6]


def test_a_signal_across_the_cut_between_files_is_found_only_when_they_are_joined(tmp_path):
    _, images = signalling_images()
    (alert,) = alerts(analyse(write_images(tmp_path / "whole.mp4", images)))
    cut = round((alert.gesture.time_s - 0.6) * RATE)
    parts = [
        write_images(tmp_path / f"{n}.mp4", p) for n, p in enumerate([images[:cut], images[cut:]])
    ]
    found = analyse(*parts, join=True)
    second = found.index(Ended("done")) + 1
    assert (len(gestures(found[:second])), len(gestures(found[second:]))) == (2, 1)
    assert times(alerts(found[second:])) == pytest.approx([0.6], abs=0.2)
    assert not alerts(analyse(*parts))
    assert not alerts(analyse(parts[0], tmp_path / "absent.mp4", parts[1], join=True))


HERE, THERE = Box(0, 0, 10, 10), Box(50, 0, 60, 10)


def fold(track, time_s, box=HERE):
    return Gesture("signal_for_help", track, time_s, box, 0.9)


def test_a_fold_at_a_seam_is_reported_once_whichever_pass_decides_it_in_time():
    identities = Identities(30)
    identities.gesture(fold(5, 59.8))
    (late,) = identities.cross(Seam(60, (), (fold(9, 50, THERE), fold(2, 59.7, THERE))))
    assert late.time_s == 59.7
    assert identities.gesture(fold(1, 59.9)) == []
    assert identities.gesture(fold(1, 61))[0].track == 5


def test_people_keep_their_numbers_across_a_seam_and_strangers_get_new_ones():
    identities = Identities(30)
    identities.look(Look(60, (99, 99), False, (Seen(1, HERE, True), Seen(2, THERE, True))))
    identities.cross(Seam(60, (Seen(1, THERE, True),), ()))
    assert identities.gesture(fold(1, 61))[0].track == 2
    assert identities.gesture(fold(2, 62))[0].track > 2


def test_a_wave_at_a_seam_keeps_its_count_and_leaves_that_of_the_hand_alone():
    def wave(track, time_s):
        return Gesture("two_arm_wave", track, time_s, HERE, 0.9)

    identities = Identities(30)
    identities.gesture(fold(5, 58))
    identities.gesture(wave(7, 59))
    assert identities.cross(Seam(60, (), (fold(1, 58), wave(1, 59)))) == []
    assert identities.gesture(fold(1, 61))[0].track == 5
    assert identities.gesture(wave(1, 61))[0].track == 7
