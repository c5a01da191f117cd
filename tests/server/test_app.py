import re

import pytest
from flask import request
from sqlalchemy.exc import OperationalError

from sentinel.config.server import Server
from sentinel.server.api.base import api_blueprint, body_limit, needs
from sentinel.store.database import Database
from tests.support.api import app_of, signed_in_client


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
def test_unknown_host_names_are_refused(site, host, status):
    assert app_of(site).test_client().get("/login", headers={"Host": host}).status_code == status


def test_a_public_https_address_is_accepted_and_gets_secure_cookies(site):
    app = app_of(site, Server(public_url="https://Watch.example/"))
    reply = app.test_client().get("/login", headers={"Host": "watch.example"})
    assert "Secure" in reply.headers["Set-Cookie"]


def test_the_content_policy_allows_nothing_inline_or_from_elsewhere(site):
    policy = app_of(site).test_client().get("/login").headers["Content-Security-Policy"]
    sources = {source for directive in policy.split(";") for source in directive.split()[1:]}
    assert "default-src 'none'" in policy
    assert sources == {"'none'", "'self'", "blob:"}


def test_a_change_needs_the_pages_token_and_a_stale_page_is_given_a_new_one(site):
    client, token = signed_in_client(site), {"name": "door", "role": "viewer"}
    client.environ_base["HTTP_X_CSRFTOKEN"] = "stale"
    refusal = client.post("/api/v1/tokens", json=token)
    assert (refusal.status_code, site.tokens.all()) == (400, [])
    client.environ_base["HTTP_X_CSRFTOKEN"] = refusal.json["csrf_token"]
    assert client.post("/api/v1/tokens", json=token).status_code == 201


def test_a_route_that_names_no_role_refuses_even_admins(site):
    app = app_of(site)
    app.add_url_rule("/api/v1/forgotten", view_func=lambda: "open")
    assert signed_in_client(site, app=app).get("/api/v1/forgotten").status_code == 403


def test_only_a_route_that_says_so_takes_a_large_body(site):
    app, blueprint = app_of(site), api_blueprint("large")

    @blueprint.post("/large")
    @needs("admin")
    @body_limit(200_000)
    def large():
        return {"size": len(request.get_data())}

    app.register_blueprint(blueprint)
    client = signed_in_client(site, app=app)
    assert client.post("/api/v1/large", data=bytes(100_000)).json == {"size": 100_000}
    assert client.post("/api/v1/large", data=bytes(200_001)).status_code == 413
    assert client.post("/api/v1/tokens", data=bytes(100_000)).status_code == 413


def test_bad_input_is_explained_in_json(site):
    client = signed_in_client(site)
    for body in (rb'{"name": "\ud800"}', b"[" * 5000, b'{"name": NaN}', b"\xff"):
        assert "not valid JSON" in client.post("/api/v1/tokens", data=body).json["error"]
    reply = client.post("/api/v1/tokens", json={"name": "a\0", "role": "viewer"})
    assert reply.status_code == 422
    assert reply.json["fields"] == {"name": "Leave out control characters."}
    for path in (f"users/{10**20}", "cameras/a%00", "nothing"):
        reply = client.delete(f"/api/v1/{path}")
        assert (reply.status_code, list(reply.json)) == (404, ["error"])


def test_a_failing_database_is_explained_and_the_audit_log_falls_back(site, monkeypatch, caplog):
    def fail(_self):
        raise OperationalError("", None, OSError("disk I/O error"))

    client = signed_in_client(site)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "reading", fail)
        patch.setattr(Database, "writing", fail)
        replies = [client.get(path) for path in ("/", "/api/v1/account")]
        site.audit.record("guard", "camera.paused", "lobby")
    assert [(r.status_code, "disk I/O error" in r.text) for r in replies] == [(503, True)] * 2
    assert "guard camera.paused lobby" in caplog.text


def test_browsers_keep_static_files_and_nothing_else(site):
    client = signed_in_client(site)
    page = client.get("/account")
    with client.get(re.search(r'href="(/static/\w+/base.css)"', page.text)[1]) as sheet:
        assert "immutable" in sheet.headers["Cache-Control"]
    assert page.headers["Cache-Control"] == "no-store"
