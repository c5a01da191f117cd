"""The machine's clock is set forward or back under a running server."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from sentinel.cli.service import running
from sentinel.config.site import Config
from sentinel.store.records import CameraStatus
from tests.support.api import signed_in_client
from tests.support.receiver import receiving
from tests.support.sightings import sighting
from tests.support.waiting import until


@pytest.mark.parametrize("days", [-500, 500])
def test_pages_retries_escalation_and_system_alerts_carry_on(days, settings, tmp_path):
    answer = [503]
    with receiving(lambda: answer[0]) as subscriber:

        def told(since=0):
            return {body["type"] for body in subscriber.bodies[since:]}

        settings["webhooks"][0]["url"] = subscriber.url
        settings["alarms"]["escalate_after"] = 3
        settings["cameras"] = [{"id": "lobby", "url": "clip.mp4"}]
        with running(Config(**settings), tmp_path, lambda _: None) as service:
            site, client = service.site, signed_in_client(service.site, "operator")
            site.board.set_status("lobby", CameraStatus.lost("It does not answer."))
            until(lambda: "camera.lost" in told())
            assert client.get("/api/v1/state").status_code == 200
            alert = site.alerts.record(sighting())
            until(lambda: "alert.raised" in told())

            with time_machine.travel(datetime.now(UTC) + timedelta(days=days)):
                before = len(subscriber.bodies)
                until(lambda: {"alert.raised", "camera.lost"} <= told(before))
                answer[0] = 204
                site.board.set_status("lobby", CameraStatus("live"))
                assert client.get("/api/v1/state").json["alerts"][0]["id"] == alert.id
                until(lambda: {"alert.escalated", "camera.back"} <= told(before))
                assert client.post(f"/api/v1/alerts/{alert.id}/acknowledge").status_code == 200
                assert [each.kind for each in site.watchdog.ledger.latest(9)].count("lost") == 1
