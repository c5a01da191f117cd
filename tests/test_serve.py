"""`sentinel serve` from end to end: real footage, RTSP server, database, browser and subscriber."""

import json
import os
import threading
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect
from sqlalchemy import select

from sentinel.store.database import open_database
from sentinel.store.tables.alerts import StoredAlert
from tests.support.browser import chromium, create_account, errors_of
from tests.support.command import sentinel
from tests.support.mediamtx import publishing, rtsp_server
from tests.support.receiver import SECRET, receiving
from tests.support.waiting import until

CLIPS = {"signalling": "three-folds-p0-96px.mp4", "two-folds": "two-folds.mp4"}
PASSWORD = "p@ss#word"


def write_config(path, rtsp_url, receiver_url):
    login = {"username": "viewer", "password": "${CAMERA_PASSWORD}"}
    settings = {
        "cameras": [
            {"id": name, "location": "High Street", "url": f"{rtsp_url}/{name}", **login}
            for name in CLIPS
        ],
        "webhooks": [{"id": "dispatch", "url": receiver_url, "secret": SECRET}],
        "server": {"port": 0},
        "alarms": {"escalate_after": 600},
    }
    path.write_text(json.dumps(settings))
    return path


def stored_alerts():
    folder = Path(os.environ["SENTINEL_DATA"])
    with open_database(None, folder) as database, database.reading() as session:
        return list(session.scalars(select(StoredAlert)))


def test_three_folds_raise_one_alert_everywhere_and_two_raise_none(shared, missing, tmp_path):
    with ExitStack() as stack:
        enter = stack.enter_context
        rtsp = enter(rtsp_server(missing, login=("viewer", PASSWORD)))
        receiver, start = enter(receiving()), threading.Event()
        # Each clip plays once: in a loop, two folds would be followed by a true third.
        publishers = stack.enter_context(ExitStack())
        clips = [
            publishers.enter_context(
                publishing(
                    shared / "data/signal/composed" / clip, f"{rtsp.url}/{name}", start=start
                )
            )
            for name, clip in CLIPS.items()
        ]
        config = write_config(tmp_path / "config.yaml", rtsp.url, receiver.url)
        server = enter(sentinel("serve", "--config", config, CAMERA_PASSWORD=PASSWORD))
        page = enter(chromium(missing)).new_page()
        errors = errors_of(page)
        create_account(page, server.link())
        expect(page.locator(".tile.showing")).to_have_count(2)

        start.set()
        # The second camera's silence means something only if its two folds were seen.
        expect(page.locator(".tile[data-camera=two-folds] .count")).to_have_text("2 of 3")
        until(lambda: all(clip.done() for clip in clips), 60)
        publishers.close()
        expect(page.locator(".tile .state[data-state=offline]")).to_have_count(2)

        expect(page.locator("#front .tile")).to_have_attribute("data-camera", "signalling")
        card = page.locator(".alert")
        expect(card).to_have_count(1)
        expect(card.locator("h3")).to_have_text("signalling")
        expect(card.locator("img")).to_have_js_property("naturalWidth", 1920)
        card.get_by_role("button", name="Acknowledge").click()
        until(lambda: len(receiver.bodies) >= 2)
        card.get_by_role("link", name="Evidence").click()
        clip = page.locator("#evidence video")
        expect(clip).to_be_visible()
        clip.evaluate("video => video.play()")
        until(lambda: clip.evaluate("video => video.currentTime > 0 && video.videoWidth > 0"))
        page.get_by_role("button", name="Drill").click()
        until(lambda: len(receiver.bodies) >= 3)
        assert errors == []
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert PASSWORD not in server.log + server.out

    (alert,) = stored_alerts()
    assert (alert.camera_id, alert.gesture) == ("signalling", "signal_for_help")
    assert len(receiver.ids) == 3
    assert [(body["type"], body["data"]["id"]) for body in receiver.bodies] == [
        ("alert.raised", alert.id),
        ("alert.acknowledged", alert.id),
        ("alert.resolved", alert.id),
    ]
    assert receiver.bodies[-1]["data"]["outcome"] == "drill"
    assert receiver.bodies[0]["data"]["camera"]["location"] == "High Street"
