import numpy as np
import pytest

from sentinel.gestures.early import EarlyDetector, Pace


def decisions(chances, t_early=0.6, t_late=0.6, fps=15):
    """The frame at which each decision is given, and the frame that it is dated to."""
    detector = EarlyDetector(2, t_early, t_late)
    given = [detector.update(n / fps, np.array([1 - p, p])) for n, p in enumerate(chances)]
    given.append(detector.end())
    return [(n, round(each.time_s * fps)) for n, each in enumerate(given) if each]


def test_a_clear_gesture_is_decided_once_and_before_it_ends():
    assert decisions([0] * 3 + [1] * 20 + [0] * 5) == [(5, 5)]


def test_a_smaller_lead_decides_sooner():
    assert decisions([0] * 3 + [1] * 20, t_early=0.03) == [(3, 3)]


def test_a_less_clear_gesture_is_decided_at_its_end():
    ((given, dated),) = decisions([0.7] * 10 + [0] * 5)
    assert dated == 9 < given


def test_the_end_of_the_stream_gives_a_decision_that_was_owed():
    assert decisions([0.7] * 10) == [(10, 9)]


def test_one_stray_frame_is_no_gesture_at_any_frame_rate():
    for fps in (5, 8, 15, 20):
        assert decisions([0, 0, 1, 0, 0], fps=fps) == []


def test_the_same_gesture_is_decided_again_after_a_rest():
    assert len(decisions(([1] * 4 + [0] * 3) * 3)) == 3


@pytest.mark.parametrize(("is_chained", "decided"), [(False, [1]), (True, [1, 2])])
def test_one_class_follows_another_without_a_rest_only_when_chained(is_chained, decided):
    detector = EarlyDetector(3, 0.6, 0.7, Pace(0.3, 0.2, is_chained))
    decisions = (detector.update(n / 10, np.eye(3)[1 + n // 15]) for n in range(30))
    assert [decision.index for decision in decisions if decision] == decided
