import csv
import io
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.store.alerts import new_alert
from sentinel.store.history.search import History
from sentinel.store.history.selection import Selection
from sentinel.store.history.spreadsheet import alerts_csv, csv_lines
from tests.support.sightings import sighting


def rows(parts, separator=","):
    text = b"".join(parts).decode()
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline=""), delimiter=separator))


@pytest.mark.parametrize("separator", ",;")
def test_a_row_has_local_times_and_the_words_that_people_wrote(database, alerts, separator):
    seen_at = datetime(2024, 7, 1, 20, 0, 5, tzinfo=UTC)
    alert = alerts.record(sighting(seen_at=seen_at, camera_name="=1+1", location='Café "Süd"; 東'))
    alerts.add_note(alert.id, "@guard", "On my way,\nwith help")
    alerts.resolve(alert.id, "relief", "real", "Safe")
    zone = ZoneInfo("Asia/Kolkata")
    (row,) = rows(alerts_csv(History(database), Selection(), zone, separator), separator)
    assert (row["raised"], row["utc_offset"]) == ("2024-07-02 01:30:05", "UTC+05:30")
    assert (row["camera"], row["location"]) == ("'=1+1", 'Café "Süd"; 東')
    assert row["notes"] == "'@guard: On my way,\nwith help\nrelief: Safe"
    assert (row["outcome"], row["owner"], row["confidence_percent"]) == ("real", "relief", "90")


@given(st.text(alphabet='=+-@\uff1d,;\t\r\n" a', max_size=8), st.sampled_from(",;"))
def test_no_cell_is_a_formula_whichever_separator_it_is_read_with(text, separator):
    written = csv_lines([("first", text, text)], separator).decode()
    for expected in ",;\t":
        for row in csv.reader(io.StringIO(written, newline=""), delimiter=expected):
            assert not any(cell.strip().startswith(tuple("=+-@\uff1d")) for cell in row)


def test_a_long_export_comes_in_parts_and_survives_alerts_arriving(database, alerts):
    now = datetime.now(UTC)
    stored = [new_alert(sighting(seen_at=now - timedelta(minutes=n))) for n in range(1, 1101)]
    with database.writing() as session:
        session.add_all(stored)
    parts = alerts_csv(History(database), Selection(), UTC)
    begun = [next(parts), next(parts)]
    assert len(rows(begun)) < len(stored) / 2
    alerts.record(sighting(run="later"))
    assert [row["alert_id"] for row in rows([*begun, *parts])] == [alert.id for alert in stored]
