import re

import pytest

from sentinel.config.server import Server
from sentinel.server.app import create_app
from sentinel.store.records import CameraStatus, DetectorStatus, Preview
from tests.support.browser import PASSWORD
from tests.support.sightings import JPEG, sighting


@pytest.fixture
def app(site):
    return create_app(site, Server(), "key")


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def guard(app, site):
    client = app.test_client()
    client.get(site.invitations.to_enter_as(site.users.add("guard", PASSWORD)))
    return client


def token(client, path="/"):
    return re.search(r'name="csrf_token"[^>]* value="(.+?)"', client.get(path).text)[1]


def submit(client, path, **fields):
    return client.post(path, data={"csrf_token": token(client, path), **fields})


def test_only_the_listed_routes_answer_without_a_login(app, client, site):
    alert_id = site.alerts.record(sighting()).id
    answering = set()
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            reply = client.open(re.sub("<.+?>", alert_id, rule.rule), method=method)
            if reply.status_code != 401 and reply.location != "/login":
                answering.add(rule.rule.split("/")[1])
    assert answering == {"static", "healthz", "login", "setup", "enter"}


def test_the_setup_link_makes_one_account_with_a_sound_password(app, client, site):
    link = site.invitations.to_set_up()
    assert "no account yet" in client.get("/login").text
    assert client.get("/setup/guéssed").status_code == 410
    assert "at least 10" in submit(client, link, name="a", password="x", repeated="x").text
    assert "differ" in submit(client, link, name="a", password=PASSWORD, repeated="x").text
    assert not site.users.exist()
    submit(client, link, name="guard", password=PASSWORD, repeated=PASSWORD)
    assert client.get("/").status_code == 200
    assert app.test_client().get(link).status_code == 410
    assert site.users.check_password("guard", PASSWORD).password_hash.startswith("$argon2id$")


def test_an_entry_link_works_once(app, client, site):
    link = site.invitations.to_enter_as(site.users.add("demo", PASSWORD))
    assert client.get(link, follow_redirects=True).request.path == "/"
    assert app.test_client().get(link).status_code == 410


@pytest.mark.usefixtures("guard")
def test_signing_in_takes_the_right_name_and_password(client):
    assert "is wrong" in submit(client, "/login", name="guard", password="guess").text
    assert "is wrong" in submit(client, "/login", name="nobody", password=PASSWORD).text
    assert submit(client, "/login", name="Guard ", password=PASSWORD).location == "/"


@pytest.mark.usefixtures("guard")
def test_guessing_is_throttled_for_the_guesser_only(app, client):
    guesses = [submit(client, "/login", name="guard", password="guess") for _ in range(6)]
    assert [reply.status_code for reply in guesses] == [200] * 5 + [429]
    assert submit(client, "/login", name="guard", password=PASSWORD).status_code == 429
    elsewhere = app.test_client()
    elsewhere.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    assert submit(elsewhere, "/login", name="guard", password=PASSWORD).location == "/"


def test_a_copied_cookie_is_worthless_after_signing_out(app, guard, client):
    cookie = guard.get_cookie(app.config["SESSION_COOKIE_NAME"])
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    client.set_cookie(cookie.key, cookie.value)
    assert client.get("/api/v1/state").status_code == 200
    guard.post("/logout", data={"csrf_token": token(guard)})
    assert client.get("/api/v1/state").status_code == 401


def test_an_action_needs_the_pages_token(guard, site):
    path = f"/api/v1/alerts/{site.alerts.record(sighting()).id}/acknowledge"
    assert guard.post(path).status_code == 400
    assert site.alerts.current()[0].state == "new"
    headers = {"X-CSRFToken": token(guard)}
    assert guard.post(path, headers=headers).json["acknowledged_by"] == "guard"
    assert guard.post(f"/api/v1/alerts/{sighting().id}/resolve", headers=headers).status_code == 404


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("192.0.2.5", 200),
        ("[::1]:1", 200),
        ("other.example", 400),
        ("[", 400),
    ],
)
def test_unknown_host_names_are_refused(client, host, status):
    assert client.get("/login", headers={"Host": host}).status_code == status


def test_a_public_https_address_is_accepted_and_gets_secure_cookies(site):
    app = create_app(site, Server(public_url="https://Watch.example/"), "key")
    reply = app.test_client().get("/login", headers={"Host": "watch.example"})
    assert "Secure" in reply.headers["Set-Cookie"]
    assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


def test_replies_hold_no_camera_address_or_password(guard):
    assert "hunter2" not in "".join(guard.get(each).text for each in ("/", "/api/v1/state"))


def test_alerts_are_listed_again_only_when_they_have_changed(guard, site):
    seen = {"revision": guard.get("/api/v1/state").json["revision"]}
    assert guard.get("/api/v1/state", query_string=seen).json["alerts"] is None
    site.alerts.record(sighting())
    assert len(guard.get("/api/v1/state", query_string=seen).json["alerts"]) == 1


def test_previews_are_wanted_only_once_a_page_asks_and_are_sent_once(guard, site):
    guard.get("/api/v1/state")
    assert not site.board.previews_wanted
    site.board.set_preview(Preview("yard", JPEG, 320, 180, ()))
    first = guard.get("/api/v1/previews").json
    assert site.board.previews_wanted
    assert [preview["camera"] for preview in first["previews"]] == ["yard"]
    assert guard.get(f"/api/v1/previews?cursor={first['cursor']}").json["previews"] == []


def test_health_follows_the_cameras_and_the_detector(client, site):
    assert client.get("/healthz").status_code == 503
    site.board.set_status("lobby", CameraStatus("live"))
    assert client.get("/healthz").json["problems"] == ["cameras"]
    site.board.set_status("yard", CameraStatus("live"))
    assert client.get("/healthz").json["status"] == "ok"
    site.board.detector = DetectorStatus("mediapipe", "YOLO could not be fetched.")
    report = client.get("/healthz").json
    assert report["status"] == "degraded"
    assert report["detector"] == {"name": "mediapipe", "notice": "YOLO could not be fetched."}
