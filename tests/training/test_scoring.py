import pytest

from sentinel.config.recognition import Rule
from sentinel.errors import SentinelError
from sentinel.events import Alert, Gesture
from sentinel.geometry import Box
from sentinel.training.evaluation.labels import Labels, read_labels
from sentinel.training.evaluation.scoring import (
    Tally,
    hourly_rate,
    score,
    score_alerts,
    score_gestures,
)

THREE_FOLDS = Labels(1, ((2.0, 3.6, 5.2),))


def gesture(time_s, name="signal_for_help"):
    return Gesture(name, 1, time_s, Box(0, 0, 1, 1), 0.9)


def test_a_fold_is_found_once_and_its_double_is_false():
    tally = score_gestures([2.1, 2.5, 5.3, 9.0], THREE_FOLDS)
    assert (tally.expected, tally.found, tally.false) == (3, 2, 2)
    assert tally.delays_s == pytest.approx((0.1, 0.1))


def test_late_events_are_paired_so_that_most_folds_are_found():
    assert score_gestures([2.7, 3.5], Labels(0, ((2.0,), (2.8,)))).is_exact


@pytest.mark.parametrize(("time_s", "found"), [(3.7, 0), (5.0, 1), (6.1, 1), (6.3, 0)])
def test_an_alert_is_true_only_near_the_third_fold(time_s, found):
    tally = score_alerts([time_s], THREE_FOLDS, 3)
    assert (tally.found, tally.false) == (found, 1 - found)


def test_two_alerts_for_one_person_do_not_make_up_for_another():
    tally = score_alerts([3.0, 3.1], Labels(2, ((1, 2, 3), (11, 12, 13))), 3)
    assert (tally.found, tally.false) == (1, 1)


def test_folds_too_slow_for_an_alert_make_any_alert_false():
    assert score_alerts([16.1], Labels(0, ((2, 9, 16),)), 3) == Tally(false=1)


def test_alerts_without_times_are_only_counted():
    assert score_alerts([1, 50], Labels(alerts=1), 3) == Tally(1, 1, 1)


def test_continued_alerts_and_other_gestures_are_left_out():
    alerts = [Alert(gesture(at), "high", 2, 0.9, at > 6) for at in (5.3, 7.0)]
    result = score([gesture(2.1), gesture(3.7, "wave"), *alerts], THREE_FOLDS, Rule())
    assert result.alerts.is_exact
    assert (result.gestures.found, result.gestures.false) == (1, 0)


@pytest.mark.parametrize(("count", "low", "high"), [(0, 0, 3.689), (10, 4.795, 18.390)])
def test_the_interval_is_that_of_the_poisson_tables(count, low, high):
    rate = hourly_rate(count, 7200)
    assert (rate.per_hour, rate.low, rate.high) == pytest.approx(
        (count / 2, low / 2, high / 2), abs=1e-3
    )


def test_labels_give_each_persons_folds(tmp_path):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "labels.csv").write_text("file,alerts,hand_px,fold_times\na.mp4,1,48,3 1 2;4\n")
    assert read_labels(tmp_path) == {tmp_path / "a.mp4": Labels(1, ((1, 2, 3), (4,)), 48)}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a.mp4,one,", 'line 2, has "one" under alerts'),
        ("a.mp4,1.5,", "a whole number"),
        ("a.mp4,1,nan", '"nan" under fold_times'),
        ('a.mp4,1,"2,0 3,6"', '"2,0" under fold_times'),
        ("a.mp4,1,2.0,3.6,5.2", "under no column"),
        ("a.mp4,1,2.0\na.mp4,1,3.6", "line 3, .* again"),
        ("b.mp4,0,", "not there"),
    ],
)
def test_a_bad_label_is_pointed_out(tmp_path, row, message):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "labels.csv").write_text(f"file,alerts,fold_times\n{row}\n")
    with pytest.raises(SentinelError, match=message):
        read_labels(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        'File;Alerts;Hand px;Fold times\r\na.mp4;1;48;"1 2;4"\r\n;;;\r\n',
        "file\talerts\tHAND_PX\tfold_times\na.mp4\t1.0\t48\t1 2;4\n",
        "\ufefffile, alerts, hand_px , fold_times,\n  \na.mp4 , 1, 48, 1 2;4,\n",
    ],
)
def test_labels_are_read_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "a.mp4").touch()
    (tmp_path / "labels.csv").write_bytes(text.encode())
    assert read_labels(tmp_path) == {tmp_path / "a.mp4": Labels(1, ((1, 2), (4,)), 48)}


@pytest.mark.parametrize("text", ["", "Site survey\nfile,alerts,fold_times\n"])
def test_labels_must_start_with_their_columns(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(SentinelError, match='no column "file"'):
        read_labels(tmp_path)


def test_a_late_decision_is_delayed_until_it_is_made():
    assert score_gestures([2.1], THREE_FOLDS, [3.2]).delays_s == pytest.approx((1.2,))
