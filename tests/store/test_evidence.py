"""From a worker's parts to stored clips, through the real clip maker and its processes."""

import os
import stat
from contextlib import closing
from datetime import UTC, datetime, timedelta

import cv2
import pytest

from sentinel.store import evidence as evidence_module
from sentinel.store.archivist import Archivist
from sentinel.store.evidence import Evidence
from sentinel.store.reviews import Reviews
from sentinel.store.spool import PossibleSpool
from sentinel.workers.evidence import maker
from sentinel.workers.evidence.maker import ClipMaker
from sentinel.workers.evidence.strip import BODY_MOMENTS_S, MOMENTS_S
from tests.support.clips import write_clip
from tests.support.evidence import (
    FOLDS,
    WAVES,
    keep_clip,
    number_of,
    packets_of,
    part,
    pictures_in,
    possible,
    ramp,
    tapped,
)
from tests.support.sightings import sighting
from tests.support.tables import rename_table
from tests.support.waiting import until


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("evidence") / "in.mp4", ramp(), max_b_frames=0)


@pytest.fixture(scope="module")
def packets(video):
    return packets_of(tapped(video))


@pytest.fixture
def evidence(database, tmp_path):
    return Evidence(database, tmp_path)


@pytest.fixture
def reviews(database, alerts, evidence):
    return Reviews(database, alerts, evidence, most_per_camera=2, most_clips=1)


def made(evidence, alert):
    with closing(ClipMaker(evidence)):
        until(lambda: evidence.clips_of(alert)[0].state != "pending", 90)
    return evidence.clips_of(alert)[0]


def files_in(tmp_path):
    return sorted(path.name for path in (tmp_path / "evidence").rglob("*") if path.is_file())


def test_parts_become_a_private_clip_and_a_strip_of_each_fold(alerts, evidence, packets, tmp_path):
    alert = alerts.record(seen := sighting())
    evidence.add(part(seen, packets[:40], last=False))
    assert evidence.clips_of(alert)[0].state == "pending"
    evidence.add(part(seen, packets[40:]))
    clip = made(evidence, alert)
    assert (clip.state, clip.problem, clip.duration_s, clip.folds) == ("ready", "", 4, FOLDS)
    assert clip.started_at == seen.seen_at - timedelta(seconds=3)
    assert len(pictures_in(clip.video.path)) == 100
    centres = cv2.imread(clip.hands.path)[80::164, 112::164, 0].astype(float)
    wanted = [25 * (fold.time_s + moment_s) for fold in FOLDS for moment_s in MOMENTS_S]
    assert number_of(centres).ravel() == pytest.approx(wanted, abs=2)
    assert files_in(tmp_path) == ["clip.mp4", "hands.jpg"]
    assert not any(stat.S_IMODE(p.stat().st_mode) & 0o77 for p in tmp_path.glob("evidence/**/*"))


def test_the_strip_of_a_wave_spans_the_slower_movement(alerts, evidence, video):
    alert = alerts.record(seen := sighting(gesture="two_arm_wave"))
    keep_clip(evidence, seen, video, WAVES)
    (clip,) = evidence.clips_of(alert)
    assert clip.folds == WAVES
    centres = cv2.imread(clip.hands.path)[80::164, 112::164, 0].astype(float)
    wanted = [25 * (wave.time_s + moment_s) for wave in WAVES for moment_s in BODY_MOMENTS_S]
    assert number_of(centres).ravel() == pytest.approx(wanted, abs=2)


@pytest.mark.parametrize("rare", ["signal_for_help", "two_arm_wave"])
def test_many_possible_signals_of_one_gesture_do_not_push_out_another(reviews, rare):
    common = "two_arm_wave" if rare == "signal_for_help" else "signal_for_help"
    signals = [possible(gesture=gesture) for gesture in (rare, common, common, common)]
    for signal in signals:
        reviews.add(signal)
    assert [each.id for each in reviews.latest("open", 10)] == [signals[-1].id, signals[0].id]


def test_a_reel_torn_by_a_power_cut_is_kept_as_a_short_clip(
    database, alerts, evidence, packets, tmp_path
):
    alert = alerts.record(seen := sighting())
    evidence.add(part(seen, packets[:60], last=False))
    evidence.add(part(seen, packets[60:], last=False))
    (reel,) = tmp_path.glob("evidence/reels/*/*")
    os.truncate(reel, reel.stat().st_size - 50)
    clip = made(Evidence(database, tmp_path), alert)
    assert (clip.state, clip.duration_s, len(clip.folds)) == ("ready", 2.4, 2)
    assert "ends early" in clip.problem


def test_a_reel_is_finished_when_its_worker_has_gone_quiet(evidence, packets, tmp_path):
    evidence.add(part(seen := sighting(), packets, last=False))
    assert evidence.reels.next_finished(possible=False) is None
    os.utime(*tmp_path.glob("evidence/reels/*/*"), (0, 0))
    assert evidence.reels.next_finished(possible=False).stem == seen.id


def test_a_clip_without_video_fails_and_says_why(alerts, evidence, tmp_path):
    alert = alerts.record(seen := sighting())
    evidence.add(part(seen, []))
    assert "key frames" in made(evidence, alert).problem
    assert files_in(tmp_path) == []


@pytest.mark.parametrize(
    ("task", "limit_s", "told"), [("crash", 60, "server's log"), ("hang", 0.2, "too busy")]
)
def test_a_crashed_or_hung_encoder_fails_its_clip(
    alerts, evidence, packets, monkeypatch, task, limit_s, told
):
    monkeypatch.setattr(maker, "_TASK", f"tests.support.encoders:{task}")
    monkeypatch.setattr(maker, "_LONGEST_JOB_S", limit_s)
    alert = alerts.record(seen := sighting())
    evidence.add(part(seen, packets))
    assert told in made(evidence, alert).problem


def test_a_stop_during_encoding_leaves_the_reel_for_the_next_start(
    alerts, evidence, packets, monkeypatch
):
    monkeypatch.setattr(maker, "_TASK", "tests.support.encoders:hang")
    alert = alerts.record(seen := sighting())
    evidence.add(part(seen, packets))
    folder = evidence.make_folder(seen.id)
    with closing(ClipMaker(evidence)):
        until((folder / "begun").exists, 90)
    assert evidence.clips_of(alert)[0].state == "pending"
    assert evidence.reels.next_finished(possible=False)


def test_a_nearly_full_disk_is_left_to_the_alerts(alerts, evidence, packets, monkeypatch, tmp_path):
    monkeypatch.setattr(evidence_module, "RESERVE_BYTES", 1 << 60)
    alert = alerts.record(seen := sighting())
    evidence.add(part(seen, packets))
    assert "nearly full" in evidence.clips_of(alert)[0].problem
    assert files_in(tmp_path) == []


def test_a_clip_that_never_comes_is_not_pending_for_ever(alerts, evidence):
    fresh = alerts.record(sighting())
    old = alerts.record(sighting(track=2, seen_at=datetime.now(UTC) - timedelta(minutes=1)))
    assert [evidence.clips_of(each)[0].state for each in (fresh, old)] == ["pending", "failed"]


def test_clips_follow_sightings_that_extend_an_alert_or_raise_it_again(alerts, evidence, video):
    began = datetime.now(UTC)
    first, more, again = (sighting(seen_at=began + timedelta(seconds=s)) for s in (0, 30, 32))
    alerts.record(first)
    alerts.record(more)
    alerts.resolve(first.id, "guard")
    alerts.record(again)
    keep_clip(evidence, first, video)
    keep_clip(evidence, more, video, last_seen_at=again.seen_at)
    keep_clip(evidence, sighting(track=2, seen_at=more.seen_at), video)
    assert [clip.id for clip in evidence.clips_of(alerts.get(first.id))] == [first.id, more.id]
    assert [clip.id for clip in evidence.clips_of(alerts.get(again.id))] == [more.id]


@pytest.fixture
def listed(reviews, evidence, video):
    def listed(**changes):
        reviews.add(signal := possible(**changes))
        keep_clip(evidence, signal.sighting, video)
        return signal.sighting

    return listed


def test_a_noisy_camera_loses_dismissed_signals_first_and_no_other_without_a_trace(
    reviews, evidence, listed, packets, tmp_path
):
    other, raised = listed(camera_id="yard"), listed()
    reviews.raise_alert(raised.id, "guard")
    oldest, dismissed = listed(), listed()
    reviews.dismiss(dismissed.id, "guard")
    newer = listed()
    assert (reviews.get(dismissed.id), reviews.get(oldest.id).state) == (None, "open")
    newest = listed()
    evidence.add(part(oldest, packets))
    assert reviews.raise_alert(oldest.id, "guard").state == "dropped"
    assert reviews.counts() == {"open": 3, "raised": 1, "dropped": 1}
    strips = {path.parent.name for path in tmp_path.glob("evidence/*/hands.jpg")}
    assert strips == {other.id, raised.id, newer.id, newest.id}
    assert len(files_in(tmp_path)) == 7


def test_an_older_signal_gives_up_only_its_video_and_says_so(reviews, alerts, evidence, listed):
    older, newer = listed(), listed()
    clip = evidence.clip_of_possible(reviews.get(older.id))
    assert (clip.video, clip.has_hands, clip.problem) == (None, True, evidence_module.MADE_WAY)
    assert evidence.clip_of_possible(reviews.get(newer.id)).state == "ready"
    reviews.raise_alert(older.id, "guard")
    assert alerts.snapshot(older.id) == older.jpeg


def test_a_signal_that_the_database_refuses_is_listed_after_a_restart_with_its_clip(
    database, reviews, evidence, video, monkeypatch
):
    monkeypatch.setattr("sentinel.store.writer._FINISH_S", 0.1)
    spool, signal = PossibleSpool(evidence.folder), possible()
    rename_table(database, "possible_signals", "away")
    with closing(Archivist(evidence, reviews)) as archivist:
        archivist.submit(signal)
        assert until(spool.read) == [signal]
    rename_table(database, "away", "possible_signals")
    keep_clip(evidence, signal.sighting, video)
    with closing(Archivist(evidence, reviews)):
        until(lambda: not spool.read())
    reviews.add(signal)
    (stored,) = reviews.latest("open", 5)
    assert evidence.clip_of_possible(stored).state == "ready"


def test_a_raised_signal_is_an_alert_from_now_with_its_clip(reviews, alerts, evidence, video):
    signal = possible(seen_at=datetime.now(UTC) - timedelta(hours=1), trial=True)
    reviews.add(signal)
    keep_clip(evidence, signal.sighting, video)
    assert alerts.current() == []
    for _ in range(2):
        reviews.raise_alert(signal.sighting.id, "guard")
    (alert,) = alerts.current()
    assert abs(alert.started_at - signal.sighting.started_at) < timedelta(milliseconds=1)
    assert alert.raised_at - signal.sighting.seen_at >= timedelta(hours=1)
    assert (alert.trial, alert.repeats, alerts.timeline(alert.id)[0].actor) == (False, 0, "guard")
    assert evidence.clips_of(alert)[0].state == "ready"


def test_a_signal_keeps_its_clip_if_another_server_makes_room_while_it_is_raised(
    database, reviews, alerts, evidence, listed, monkeypatch
):
    seen, elsewhere = listed(), Reviews(database, alerts, evidence, 1, 1)
    monkeypatch.setattr(alerts.changes, "announce", lambda: elsewhere.add(possible()))
    assert reviews.raise_alert(seen.id, "guard").state == "raised"
    # As if that server had ranked it just before.
    evidence.give_up_videos([seen.id])
    assert evidence.clips_of(alerts.get(seen.id))[0].video
