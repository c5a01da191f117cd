"""Walks every route. Who may use each is stated here again, so that a slip cannot open one."""

import re
import uuid
from fnmatch import fnmatchcase

import pytest

from sentinel.store.roles import ROLES
from tests.support.api import app_of, bearer, csrf_token, signed_in_client

PUBLIC = {
    "static",
    "health.healthz",
    "access.login",
    "access.setup",
    "access.enter",
    "shared.clip",
    "shared.snapshot",
}

# The first pattern that matches gives the role. Whatever matches none is for admins.
LOWEST_ROLES = {
    "GET /": "viewer",
    "GET /account": "viewer",
    "GET /alerts/_": "viewer",
    "GET /cameras": "viewer",
    "GET /commands": "viewer",
    "GET /history": "viewer",
    "GET /machines": "viewer",
    "GET /system": "viewer",
    "GET /review": "viewer",
    "GET /footage*": "operator",
    "POST /logout": "viewer",
    "* /api/v1/account*": "viewer",
    "GET /api/v1/*.csv": "operator",
    "GET /api/v1/*.zip": "operator",
    "GET /api/v1/alerts/*": "viewer",
    "* /api/v1/alerts/*": "operator",
    "GET /api/v1/cameras": "viewer",
    "GET /api/v1/cameras/_/view": "viewer",
    "* /api/v1/cameras/_/pause": "operator",
    "GET /api/v1/cameras/_/commands": "viewer",
    "* /api/v1/cameras/_/commands/suspension": "operator",
    "GET /api/v1/evidence/*": "viewer",
    "* /api/v1/footage/*": "operator",
    "GET /api/v1/history*": "viewer",
    "GET /api/v1/machines": "viewer",
    "GET /api/v1/metrics": "viewer",
    "GET /api/v1/openapi.json": "viewer",
    "GET /api/v1/possible-signals*": "viewer",
    "POST /api/v1/possible-signals/*": "operator",
    "GET /api/v1/previews": "viewer",
    "* /api/v1/recordings*": "operator",
    "GET /api/v1/state": "viewer",
    "GET /api/v1/system-alerts": "viewer",
    "POST /api/v1/system-alerts/*": "operator",
}
LET_IN = 299


@pytest.fixture
def app(site):
    return app_of(site)


@pytest.fixture
def gate(site):
    """The app, answering in place of each view once every check has passed."""
    app = app_of(site)
    app.before_request(lambda: ("", LET_IN))
    return app


def requests_to(app):
    """Each endpoint with each method that it takes, its path's pattern, and a path that fits."""
    for rule in app.url_map.iter_rules():
        path = re.sub("<.+?>", "1", re.sub("<uuid:.+?>", str(uuid.uuid4()), rule.rule))
        for method in sorted(rule.methods):
            yield rule.endpoint, method, re.sub("<.+?>", "_", rule.rule), path


def lowest_role(method, pattern):
    request = f"{method.replace('HEAD', 'GET')} {pattern}"
    return next((r for known, r in LOWEST_ROLES.items() if fnmatchcase(request, known)), "admin")


def wrong_answers(app, client, role, prefix="/"):
    wrong = {}
    for endpoint, method, pattern, path in requests_to(app):
        if endpoint in PUBLIC or method == "OPTIONS" or not path.startswith(prefix):
            continue
        allowed = ROLES.index(role) >= ROLES.index(lowest_role(method, pattern))
        form = {"csrf_token": client.environ_base.get("HTTP_X_CSRFTOKEN", "")}
        status = client.open(path, method=method, data=form).status_code
        if status != (LET_IN if allowed else 403):
            wrong[f"{method} {pattern}"] = status
    return wrong


@pytest.mark.parametrize("header", ["", "Bearer sentinel_guessed", "Bearer", "Basic YTpi"])
def test_only_the_public_routes_answer_a_stranger(gate, header):
    client = gate.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = header
    answering = set()
    for endpoint, method, _, path in requests_to(gate):
        reply = client.open(path, method=method)
        if reply.status_code != 401 and not (reply.location or "").startswith("/login"):
            answering.add(endpoint)
    assert answering == PUBLIC


def at_gate(app, gate, site, role):
    signed_in, client = signed_in_client(site, role, app=app), gate.test_client()
    cookie = signed_in.get_cookie(app.config["SESSION_COOKIE_NAME"])
    client.set_cookie(cookie.key, cookie.value)
    client.environ_base["HTTP_X_CSRFTOKEN"] = csrf_token(signed_in)
    return client


@pytest.mark.parametrize("role", ROLES)
def test_each_route_refuses_exactly_the_users_below_its_role(app, gate, site, role):
    assert wrong_answers(gate, at_gate(app, gate, site, role), role) == {}


@pytest.mark.parametrize("role", ROLES)
def test_each_api_route_refuses_exactly_the_tokens_below_its_role(gate, site, role):
    client = gate.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = bearer(site, role)
    assert wrong_answers(gate, client, role, "/api/") == {}


def test_every_change_from_a_browser_needs_its_csrf_token(app, gate, site):
    client = at_gate(app, gate, site, "admin")
    del client.environ_base["HTTP_X_CSRFTOKEN"]
    changes = [each for each in requests_to(gate) if each[1] not in ("GET", "HEAD", "OPTIONS")]
    assert {client.open(path, method=method).status_code for _, method, _, path in changes} == {400}


def test_the_document_describes_every_api_route_with_its_role(app, site):
    document = signed_in_client(site, "viewer", app=app).get("/api/v1/openapi.json").json
    described = {
        (method.upper(), re.sub("{.+?}", "_", path)): operation["security"][0]["token"][0]
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }
    assert described == {
        (method, pattern): lowest_role(method, pattern)
        for _, method, pattern, _ in requests_to(app)
        if pattern.startswith("/api/") and method not in ("HEAD", "OPTIONS")
    }
