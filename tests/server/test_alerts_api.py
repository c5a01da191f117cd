import uuid
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import text

from sentinel.store.database import open_database
from sentinel.store.records import CameraStatus, DetectorStatus, Preview
from tests.support.api import app_of, audited, signed_in_client
from tests.support.sightings import JPEG, sighting
from tests.support.tables import rename_table
from tests.support.waiting import until


@pytest.fixture
def operator(site):
    return signed_in_client(site, "operator")


def test_an_alert_is_handled_from_start_to_end_and_each_step_is_audited(site, operator):
    alert_id = site.alerts.record(sighting()).id
    path, other = f"/api/v1/alerts/{alert_id}", signed_in_client(site, "operator", "night")
    assert operator.post(f"{path}/acknowledge").json["owner"] == "operator"
    assert other.post(f"{path}/take-over").json["owner"] == "night"
    other.post(f"{path}/notes", json={"note": " Going now "})
    assert other.post(f"{path}/resolve").json["outcome"] is None
    operator.put(f"{path}/outcome", json={"outcome": "real", "note": "Police came"})
    assert operator.get(path).json["outcome"] == "real"
    steps = operator.get(f"{path}/timeline").json["steps"]
    assert [(step["kind"], step["actor"], step["note"]) for step in steps] == [
        ("raised", None, ""),
        ("acknowledged", "operator", ""),
        ("taken_over", "night", ""),
        ("noted", "night", "Going now"),
        ("resolved", "night", ""),
        ("corrected", "operator", "Police came"),
    ]
    assert audited(site) == [(s["actor"], f"alert.{s['kind']}", alert_id) for s in steps[1:]]


def test_requests_that_make_no_sense_change_nothing(site, operator):
    alert_id = site.alerts.record(sighting()).id
    path = f"/api/v1/alerts/{alert_id}"
    assert operator.put(f"{path}/outcome", json={"outcome": "real"}).status_code == 409
    assert operator.post(f"{path}/resolve", json={"outcome": "maybe"}).status_code == 422
    for note in ("", "  ", "\0", "x" * 2001):
        assert operator.post(f"{path}/notes", json={"note": note}).status_code == 422
    assert operator.get(f"/api/v1/alerts/{uuid.uuid4()}/timeline").status_code == 404
    assert len(site.alerts.timeline(alert_id)) == 1
    assert audited(site) == []


def test_an_alert_that_cannot_be_stored_still_reaches_the_pages(site, operator):
    with open_database(None, site.folder) as database:
        with database.writing() as session:
            session.execute(text("ALTER TABLE alerts RENAME TO away"))
        first = sighting()
        for each in (first, sighting()):
            site.recorder.submit(each)
        until(site.recorder.unstored)
        state = operator.get("/api/v1/state").json
        assert operator.get(f"/api/v1/alerts/{first.id}/snapshot.jpg").data == JPEG
        with database.writing() as session:
            session.execute(text("ALTER TABLE away RENAME TO alerts"))
    assert [alert["id"] for alert in state["unstored"]] == [first.id]
    assert (state["alerts"], state["revision"]) == (None, "")
    assert "cannot be read" in state["notices"][0]["text"]


def test_one_persons_unstored_alert_hides_no_other_of_theirs(site, operator):
    later = datetime.now(UTC) + timedelta(minutes=2)
    seen = [sighting(gesture="wave"), sighting(trial=True), sighting(), sighting(seen_at=later)]
    with open_database(None, site.folder) as database:
        rename_table(database, "snapshots", "away")
        for each in seen:
            site.recorder.submit(each)
        until(site.recorder.unstored)
        state = operator.get("/api/v1/state").json
        rename_table(database, "away", "snapshots")
    assert [alert["id"] for alert in state["unstored"]] == [each.id for each in seen]
    until(lambda: all(site.alerts.get(each.id) for each in seen))


@pytest.mark.parametrize(
    ("states", "verdict"),
    [
        (("live", "paused"), "ok"),
        (("disarmed", "disarmed"), "ok"),
        (("paused", "paused"), "degraded"),
        (("live", "offline"), "degraded"),
        (("disarmed", "offline"), "failing"),
    ],
)
def test_a_camera_resting_on_purpose_is_no_fault(site, monkeypatch, states, verdict):
    monkeypatch.setattr(site.board, "keep_time", lambda _: None)
    site.board.statuses = dict(zip(site.board.cameras, map(CameraStatus, states), strict=True))
    assert app_of(site).test_client().get("/healthz").json["status"] == verdict


def test_replies_hold_no_camera_address_or_password(operator):
    assert "hunter2" not in "".join(operator.get(each).text for each in ("/", "/api/v1/state"))


def test_alerts_are_listed_again_only_when_they_have_changed(operator, site):
    seen = {"revision": operator.get("/api/v1/state").json["revision"]}
    assert operator.get("/api/v1/state", query_string=seen).json["alerts"] is None
    site.alerts.record(sighting())
    assert len(operator.get("/api/v1/state", query_string=seen).json["alerts"]) == 1


def test_previews_are_wanted_only_once_a_page_asks_and_are_sent_once(operator, site):
    operator.get("/api/v1/state")
    assert not site.board.previews_wanted
    site.board.set_preview(Preview("yard", JPEG, 320, 180, ()))
    first = operator.get("/api/v1/previews").json
    assert site.board.previews_wanted
    assert [preview["camera"] for preview in first["previews"]] == ["yard"]
    assert operator.get(f"/api/v1/previews?cursor={first['cursor']}").json["previews"] == []


def test_health_follows_the_cameras_and_the_detector(site):
    client = app_of(site).test_client()
    assert client.get("/healthz").status_code == 503
    site.board.set_status("lobby", CameraStatus("live"))
    assert client.get("/healthz").json["problems"] == ["cameras"]
    site.board.set_status("yard", CameraStatus("live"))
    assert client.get("/healthz").json["status"] == "ok"
    site.board.detector = DetectorStatus("mediapipe", "YOLO could not be fetched.")
    report = client.get("/healthz").json
    assert report["status"] == "degraded"
    assert report["detector"] == {"name": "mediapipe", "notice": "YOLO could not be fetched."}
