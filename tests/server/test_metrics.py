from datetime import UTC, datetime, timedelta

from prometheus_client.parser import text_string_to_metric_families

from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from sentinel.store.records import CameraLoad, CameraStatus, Counts
from tests.support.api import app_of, bearer
from tests.support.sightings import sighting


def test_metrics_need_a_token_and_tell_the_sites_state(site):
    site.board.set_status("lobby", CameraStatus("live"))
    site.board.set_status("yard", CameraStatus.lost("It does not answer."))
    site.alerts.record(sighting(seen_at=datetime.now(UTC) - timedelta(seconds=20)))
    site.alerts.record(sighting(track=2, test=True))
    with open_database(None, site.folder) as database, database.writing() as session:
        Outbox(database, ["desk"]).add(session, "alert.raised", "{}")
    client = app_of(site).test_client()
    assert client.get("/api/v1/metrics").status_code == 401

    reply = client.get("/api/v1/metrics", headers={"Authorization": bearer(site, "viewer")})
    values = {
        (sample.name.removeprefix("sentinel_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(reply.text)
        for sample in family.samples
    }
    expected = {
        ("camera_watched", "lobby"): 1,
        ("camera_watched", "yard"): 0,
        ("camera_state", "yard", "offline"): 1,
        ("camera_fault", "yard", "lost"): 1,
        ("alerts", "new"): 1,
        ("alerts", "resolved"): 0,
        ("messages", "pending", "desk"): 1,
        ("subscriber_failing", "desk"): 0,
    }
    assert {key: values[key] for key in expected} == expected
    assert values["alert_unanswered_seconds",] >= 20
    assert values["disk_free_bytes",] > 0
    assert "hunter2" not in reply.text


def test_a_shortfall_shows_in_the_metrics_in_health_and_on_the_wall(site):
    site.board.set_status("lobby", CameraStatus("behind", "It is skipping frames.", "slow"))
    site.board.set_status("yard", CameraStatus("live"))
    lobby = CameraLoad(Counts(900, 300, 40, 7), Counts(50, 100, 4, 1), delay_s=1.25)
    site.board.set_loads({"lobby": lobby, "yard": CameraLoad(Counts(9), Counts(250), 0.1)})
    client, headers = app_of(site).test_client(), {"Authorization": bearer(site, "viewer")}

    metrics = client.get("/api/v1/metrics", headers=headers).text
    assert 'sentinel_camera_frames_skipped_total{camera="lobby"} 300.0' in metrics
    assert 'sentinel_camera_searches_declined_total{camera="lobby"} 40.0' in metrics
    assert 'sentinel_camera_delay_seconds{camera="lobby"} 1.25' in metrics
    health = client.get("/healthz").json
    assert health["status"] == "degraded"
    assert health["load"] == {"lagging": 1, "delay_s": 1.25, "skipped_share": 0.25, "declined": 5}
    wall = client.get("/api/v1/state", headers=headers).json["cameras"]
    assert [camera["shortfall"] for camera in wall] == [
        {"delay_s": 1.25, "skipped_share": 0.667, "declined": 5},
        None,
    ]


def test_the_wall_is_told_who_dozes_and_unchanged_pictures_count_among_those_that_came(site):
    site.board.set_status("lobby", CameraStatus("live"))
    site.board.set_status("yard", CameraStatus("behind", "It is skipping frames.", "slow"))
    dozed = CameraLoad(Counts(), Counts(10, frames_unchanged=140), 0.1)
    site.board.set_loads({"lobby": dozed, "yard": CameraLoad(Counts(), Counts(120, 30), 1.0)})
    client, headers = app_of(site).test_client(), {"Authorization": bearer(site, "viewer")}

    assert client.get("/healthz").json["load"]["skipped_share"] == 0.1
    wall = client.get("/api/v1/state", headers=headers).json["cameras"]
    assert [camera["dozing"] for camera in wall] == [True, False]
