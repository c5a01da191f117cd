import logging

import pytest

from tests.support.api import audited, signed_in_client
from tests.support.cameras import FakeInspector

CAMERAS = "/api/v1/cameras"
GATE = f"{CAMERAS}/gate"
ADDRESS = "rtsp://127.0.0.1:8554"


@pytest.fixture
def admin(site):
    site.cameras.inspector = FakeInspector()
    return signed_in_client(site)


def add(client, **settings):
    return client.post(CAMERAS, json={"id": "gate", "url": f"{ADDRESS}/gate", **settings})


def password(camera):
    return camera.password and camera.password.get_secret_value()


def test_a_camera_is_added_edited_and_removed_on_the_board(admin, site):
    assert add(admin, name="Gate", rules=[{"count": 2}]).status_code == 201
    assert admin.patch(GATE, json={"instructions": "Call 200.", "rules": None}).status_code == 200
    gate = site.board.cameras["gate"]
    assert (gate.name, gate.instructions, gate.rules) == ("Gate", "Call 200.", None)
    assert admin.delete(GATE).status_code == 204
    assert "gate" not in site.board.cameras
    assert admin.get(GATE).status_code == 404
    actions = [action for _, action, _ in audited(site)]
    assert actions == ["camera.added", "camera.changed", "camera.removed"]


@pytest.mark.parametrize(
    "source",
    [
        {"password": "hunter2"},
        {"url": "rtsp://me:hunter2@127.0.0.1/gate"},
        {"url": "rtsp://hunter2@127.0.0.1/gate"},
        {"url": "http://127.0.0.1/video?user=me&pwd=hunter2"},
        {"url": "rtsp://127.0.0.1/user=me_password=hunter2.sdp"},
        {"url": "rtsp://me:hunter2/@127.0.0.1/gate"},
        {"password": "hunter2\n"},
    ],
)
def test_a_password_is_never_shown_again(admin, site, caplog, source):
    caplog.set_level(logging.INFO)
    replies = [
        add(admin, **source),
        admin.patch(GATE, json=source | {"username": "you"}),
        admin.post(f"{GATE}/test", json={}),
        admin.post(f"{CAMERAS}/lobby/take-over"),
        *map(admin.get, (CAMERAS, GATE, f"{CAMERAS}/lobby", "/cameras/gate", "/api/v1/audit")),
    ]
    assert "camera.taken_over" in replies[-1].text
    assert "hunter2" not in "".join(reply.text for reply in replies) + caplog.text


@pytest.mark.parametrize(
    "login", [{"password": "p@ss"}, {"url": "rtsp://me:p%40ss@127.0.0.1:8554/gate"}]
)
@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"name": "Gate"}, "p@ss"),
        ({"username": "you"}, "p@ss"),
        ({"url": f"{ADDRESS}/other"}, "p@ss"),
        ({"url": "rtsp://localhost:8554/gate"}, None),
        ({"url": "rtsp://127.0.0.1:8555/gate"}, None),
        ({"url": "http://127.0.0.1:8554/gate"}, None),
        ({"url": "rtsp://localhost/gate", "password": "new"}, "new"),
        ({"password": ""}, None),
    ],
)
def test_the_stored_password_goes_only_to_its_own_server(admin, site, login, change, kept):
    add(admin, **login)
    if "name" not in change:
        admin.post(f"{GATE}/test", json=change)
        assert password(site.cameras.inspector.tried[0]) == kept
    admin.patch(GATE, json=change)
    assert password(site.board.cameras["gate"]) == kept


def test_a_certificate_is_checked_until_that_is_switched_off(admin, site):
    assert add(admin, url="rtsps://127.0.0.1/gate", check_certificate=True).status_code == 201
    assert admin.patch(GATE, json={"name": "Gate"}).json["check_certificate"]
    assert "has a certificate to check" in admin.patch(GATE, json={"url": ADDRESS}).text
    assert site.board.cameras["gate"].check_certificate
    assert admin.patch(GATE, json={"url": ADDRESS, "check_certificate": False}).status_code == 200


def test_the_page_names_no_file_and_no_other_protocol(admin, site, tmp_path):
    add(admin)
    file = tmp_path / "clip.mp4"
    for url in (str(file), "clip.mp4", f"file://{file}", f"concat:{file}", "pipe:0", "", "²", None):
        for send, path in ((admin.patch, GATE), (admin.post, f"{CAMERAS}/test")):
            assert "url" in send(path, json={"url": url}).json["fields"]
        assert add(admin, id="other", url=url).status_code == 422
    assert site.cameras.inspector.tried == []
    assert add(admin, id="webcam", url="0").status_code == 201


def test_a_rule_for_an_unknown_gesture_is_refused(admin, site):
    assert '"curtsy"' in add(admin, rules=[{"gesture": "curtsy"}]).json["error"]
    add(admin)
    assert admin.patch(GATE, json={"rules": [{"gesture": "curtsy"}]}).status_code == 400
    assert admin.patch(GATE, json={"rules": [{}, {}]}).status_code == 422
    assert site.board.cameras["gate"].rules is None


def test_a_rule_that_cannot_be_met_is_the_only_complaint(admin):
    ((field, text),) = add(admin, rules=[{"count": 30, "window": 1}]).json["fields"].items()
    assert field == "rules.0"
    assert text.startswith("This rule can never be met")
    assert "rules" in add(admin, rules=[]).json["fields"]


def test_a_camera_of_the_file_is_read_only_until_taken_over(admin, site):
    yard = f"{CAMERAS}/yard"
    assert add(admin, id="yard").status_code == 409
    assert admin.patch(yard, json={"trial": True}).status_code == 409
    assert admin.delete(yard).status_code == 409
    assert admin.post(f"{yard}/take-over").json["hides_file_entry"]
    assert admin.patch(yard, json={"trial": True}).json["address"] == "yard.mp4"
    assert site.board.cameras["yard"].trial


def test_an_operator_pauses_for_a_limited_time(site):
    operator, pause = signed_in_client(site, "operator"), f"{CAMERAS}/lobby/pause"
    for endless in ({}, {"minutes": 0}, {"minutes": 100_000}):
        assert operator.put(pause, json=endless).status_code == 422
    camera = operator.put(pause, json={"minutes": 15, "reason": "Cleaning"}).json
    assert (camera["state"], camera["pause"]["by"]) == ("paused", "operator")
    assert camera["resumes_at"] == camera["pause"]["until"]
    assert operator.delete(pause).json["state"] == "connecting"
