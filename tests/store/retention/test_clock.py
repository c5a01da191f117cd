from datetime import UTC, datetime, timedelta

from sentinel.store.retention.clock import CLOCK_FILE, WaryClock

START = datetime(2027, 1, 1, tzinfo=UTC)
HOUR, DAY, DECADE = timedelta(hours=1), timedelta(days=1), timedelta(days=3650)


def started(folder):
    clock = WaryClock(folder)
    assert clock.read(START, 0) == START
    return clock


def test_it_follows_a_sound_clock_and_a_weekends_stop(tmp_path):
    assert started(tmp_path).read(START + HOUR, 3600) == START + HOUR
    assert WaryClock(tmp_path).read(START + 2 * DAY, 5) == START + 2 * DAY


def test_a_jump_forward_is_not_believed_and_is_reported_once(tmp_path, caplog):
    clock = started(tmp_path)
    assert clock.read(START + DECADE, 3600) < START + 2 * HOUR
    assert clock.read(START + DECADE + HOUR, 7200) < START + 3 * HOUR
    assert caplog.text.count("The clock jumped forward") == 1


def test_restarting_with_a_wrong_clock_does_not_wear_it_down(tmp_path):
    started(tmp_path)
    for minute in range(20):
        believed = WaryClock(tmp_path).read(START + DECADE + timedelta(minutes=minute), 0)
    assert believed < START + HOUR


def test_a_clock_that_went_back_and_was_corrected_costs_nothing(tmp_path):
    clock = started(tmp_path)
    assert clock.read(START - DECADE, 60) == START - DECADE
    assert clock.read(START + HOUR, 3660) == START + HOUR


def test_it_catches_up_after_a_long_stop(tmp_path):
    started(tmp_path)
    clock = WaryClock(tmp_path)
    assert clock.read(START + 10 * DAY, 0) == START
    assert clock.read(START + 111 * DAY, (101 * DAY).total_seconds()) == START + 111 * DAY


def test_deleting_its_file_makes_it_believe(tmp_path):
    started(tmp_path)
    (tmp_path / CLOCK_FILE).unlink()
    assert WaryClock(tmp_path).read(START + DECADE, 0) == START + DECADE
