import logging
import re

import pytest

from sentinel.paths import shipped
from sentinel.server import throttle
from tests.support.api import app_of, bearer, signed_in_client

ALLOWED = 20
PICTURES, FEED = "/api/v1/previews", "/api/v1/state"


@pytest.fixture
def app(site, monkeypatch):
    """Its clients all have one address, as they do behind a proxy."""
    monkeypatch.setattr(throttle, "REQUESTS_PER_MINUTE", ALLOWED)
    return app_of(site)


def flood(client, path, **options):
    return [client.get(path, **options) for _ in range(ALLOWED + 1)]


def test_a_request_past_the_limit_is_told_the_limit_and_when_to_retry(app, site, caplog):
    caplog.set_level(logging.DEBUG)
    token = bearer(site)
    *allowed, refused = flood(app.test_client(), PICTURES, headers={"Authorization": token})
    assert {answer.status_code for answer in allowed} == {200}
    assert refused.status_code == 429
    assert f"limit of {ALLOWED} requests a minute" in refused.json["error"]
    assert 1 <= int(refused.headers["Retry-After"]) <= 62
    assert token.split()[1] not in caplog.text


def test_nobody_can_spend_a_guards_allowance_not_even_under_the_same_name(app, site):
    guard, twin = (signed_in_client(site, "admin", app=app) for _ in range(2))
    stranger, token = app.test_client(), {"Authorization": bearer(site)}
    for path in (PICTURES, FEED):
        assert flood(twin, path)[-1].status_code == 429
        assert flood(stranger, path, headers=token)[-1].status_code == 429
        assert flood(stranger, path)[-1].status_code == 401
    assert flood(stranger, "/login")[-1].status_code == 429
    for path in (FEED, PICTURES, "/"):
        assert guard.get(path).status_code == 200


def test_a_browser_that_is_over_its_limit_still_hears_alarms(app, site):
    guard = signed_in_client(site, "viewer", app=app)
    assert flood(guard, PICTURES)[-1].status_code == 429
    assert guard.get(FEED).status_code == 200


def test_health_checks_and_the_pages_own_files_are_not_counted(app):
    for path in ("/healthz", f"{app.static_url_path}/api.js"):
        assert flood(app.test_client(), path, buffered=True)[-1].status_code != 429


def test_a_large_body_is_told_the_limit(site):
    answer = signed_in_client(site).post("/api/v1/users", json={"name": "a" * 70_000})
    assert answer.status_code == 413
    assert "limit of 64 KB" in answer.json["error"]


def test_ten_walls_fit_one_allowance_even_if_they_shared_nothing():
    script = (shipped("web") / "static/wall/pictures.js").read_text()
    period_ms = int(re.search(r"SHORTEST_PERIOD_MS = (\d+)", script)[1])
    assert 10 * 60_000 / period_ms < throttle.REQUESTS_PER_MINUTE
