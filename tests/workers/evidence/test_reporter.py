"""A camera's reporter and clipper, given real packets and scripted gestures in media time."""

import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from sentinel.config.camera import Camera
from sentinel.config.evidence import EvidenceSettings
from sentinel.config.recognition import Rule
from sentinel.config.schedule import DAYS
from sentinel.events import Gesture
from sentinel.geometry import Box
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.store.records import ClipPart, PossibleSighting, Sighting
from sentinel.workers.backlog import Arrival
from sentinel.workers.evidence import clipper as clipper_module
from sentinel.workers.evidence.clipper import Clipper, ring_for
from sentinel.workers.evidence.reporter import Reporter
from tests.support.clips import quadrants, write_clip
from tests.support.evidence import tapped
from tests.support.waiting import until

HAND = Box(48, 16, 72, 32)


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    """A minute, with key frames 10 s apart."""
    path = tmp_path_factory.mktemp("reporter") / "clip.mp4"
    return list(tapped(write_clip(path, [quadrants()] * 1500, gop_size=250, max_b_frames=0)))


class Rig:
    def __init__(self, frames, rule=None, settings=None, **camera):
        rule, settings = rule or Rule(), settings or EvidenceSettings()
        self.frames, self.findings, self.counter = iter(frames), [], CounterGesture(rule)
        self.ring = ring_for([rule], settings)
        self.clipper = Clipper(self.ring, settings, self.findings.append)
        camera = Camera(id="lobby", url="0", **camera)
        self.reporter = Reporter(
            lambda: camera, [rule], settings, self.clipper, self.findings.append
        )
        self.sender = threading.Thread(target=self.clipper.run, daemon=True)
        self.sender.start()
        self.began_s = time.monotonic()

    def play(self, until_s, *folds_s, late_s=1.6):
        waiting_s = list(folds_s)
        for frame in self.frames:
            self.ring.add(frame.packets, frame.time_s)
            events = []
            if waiting_s and frame.time_s >= waiting_s[0] + late_s:
                gesture = Gesture("signal_for_help", 1, waiting_s.pop(0), HAND, 0.95, 0, HAND)
                events = [gesture, *filter(None, [self.counter.observe(gesture)])]
            self.reporter.observe(events, Arrival(frame, self.began_s + frame.time_s))
            if frame.time_s >= until_s:
                break
        return self

    def stop(self):
        self.reporter.close()
        self.clipper.close()
        self.sender.join()
        return self

    def sent(self, kind):
        return [finding for finding in self.findings if isinstance(finding, kind)]

    def clips(self):
        """Each finished clip's subject, and the times of its first and last picture."""
        parts = self.sent(ClipPart)
        return [
            (end.subject, times_s[0], times_s[-1])
            for end in parts
            if end.last
            and (
                times_s := [
                    p.time_s for e in parts if e.subject.id == end.subject.id for p in e.packets
                ]
            )
        ]


def test_a_clip_reaches_from_the_key_frame_before_the_first_fold_to_after_the_alert(frames):
    rig = Rig(frames, instructions="Call the desk", trial=True).play(38, 22.5, 27, 32).stop()
    sighting, ((subject, first_s, last_s),) = rig.findings[0], rig.clips()
    assert (sighting.instructions, sighting.trial, sighting.width) == ("Call the desk", True, 96)
    assert (subject.id, first_s, last_s) == (sighting.id, 10, pytest.approx(37))
    assert [fold.time_s for fold in subject.folds] == [22.5, 27, 32]
    assert subject.folds[0].hand == (0.5, 0.25, 0.75, 0.5)
    assert rig.sent(PossibleSighting) == []


def test_one_persons_waves_and_folds_are_counted_and_filmed_apart(frames):
    rules, findings, began_s = [Rule(), Rule(gesture="two_arm_wave")], [], time.monotonic()
    settings, counters = EvidenceSettings(), [CounterGesture(rule) for rule in rules]
    clipper = Clipper(ring_for(rules, settings), settings, findings.append)
    camera = Camera(id="lobby", url="0")
    reporter = Reporter(lambda: camera, rules, settings, clipper, findings.append)
    for frame in frames[250:326:25]:
        made = [Gesture("two_arm_wave", 1, frame.time_s, Box(0, 0, 90, 60), 0.95)]
        if frame.time_s < 11.5:
            made.append(Gesture("signal_for_help", 1, frame.time_s, HAND, 0.95, 1, HAND))
        alerts = [alert for it in made for each in counters if (alert := each.observe(it))]
        reporter.observe([*made, *alerts], Arrival(frame, began_s + frame.time_s))
    reporter.close()
    clipper.close()
    clipper.run()
    (listed,) = (each for each in findings if isinstance(each, PossibleSighting))
    assert (listed.sighting.alert.gesture.name, listed.folds) == ("signal_for_help", 2)
    waves, folds = (each.subject for each in findings if isinstance(each, ClipPart))
    assert [each.is_body for each in waves.folds + folds.folds] == [True] * 4 + [False] * 2
    assert waves.start_s < folds.start_s


def test_the_ring_is_as_long_as_the_rule_needs(frames):
    rig = Rig(frames, Rule(window=50)).play(58, 5, 30, 52).stop()
    assert rig.clips()[0][1:] == (0, pytest.approx(57))


def test_further_folds_lengthen_the_first_clip_a_little_and_then_begin_another(frames):
    rig = Rig(frames).play(30, *range(4, 22, 2)).stop()
    (first, _, first_end_s), (second, _, second_end_s) = rig.clips()
    assert (first_end_s, second_end_s) == pytest.approx((17, 25))
    seen = [sighting.seen_at for sighting in rig.sent(Sighting)]
    assert (first.first_seen_at, first.last_seen_at) == (seen[0], seen[2])
    assert (second.first_seen_at, second.last_seen_at) == (seen[3], seen[-1])


def test_two_folds_become_a_possible_signal_with_a_whole_clip(frames):
    rig = Rig(frames).play(46, 22.5, 32)
    ((subject, first_s, last_s),) = until(rig.clips)
    (listed,) = rig.stop().sent(PossibleSighting)
    assert (listed.folds, listed.sighting.id, subject.possible) == (2, subject.id, True)
    assert (first_s, last_s) == (10, pytest.approx(37))
    assert rig.sent(Sighting) == []


def test_a_stop_hands_over_what_was_waiting(frames):
    rig = Rig(frames).play(7, 5).stop()
    assert len(rig.sent(PossibleSighting)) == 1
    assert rig.clips()[0][1:] == (0, pytest.approx(7))


def test_a_lost_camera_ends_its_clip_and_still_lists_its_folds(frames, monkeypatch):
    monkeypatch.setattr(clipper_module, "_OVERDUE_S", -5)
    rig = Rig(frames)
    rig.began_s -= 30
    rig.play(7, 5).reporter.idle()
    assert until(rig.clips)[0][1:] == (0, pytest.approx(7))
    rig.stop()


def test_possible_signals_can_be_turned_off(frames):
    settings = EvidenceSettings(possible_per_camera=0)
    assert Rig(frames, settings=settings).play(7, 5).stop().findings == []


def test_a_disarmed_camera_reports_nothing(frames):
    day = DAYS[(datetime.now(UTC) + timedelta(days=3)).weekday()]
    schedule = {"time_zone": "UTC", "armed": [{"days": [day], "start": "01:00", "end": "02:00"}]}
    assert Rig(frames, schedule=schedule).play(40, 1, 2, 3, 20).stop().findings == []
