from datetime import UTC, datetime, timedelta

from prometheus_client.parser import text_string_to_metric_families

from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from sentinel.store.records import CameraStatus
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
