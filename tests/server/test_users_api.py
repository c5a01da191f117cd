import pytest

from tests.support.api import PASSWORD, app_of, audited, signed_in_client

ACCOUNT = "/api/v1/account"
NEW_PASSWORD = "another long phrase"


@pytest.fixture
def admin(site):
    return signed_in_client(site)


def path_of(site, name):
    return f"/api/v1/users/{site.users.named(name).id}"


def program(site, maker, role):
    """A client with a new token and no cookie, and the token."""
    token = maker.post("/api/v1/tokens", json={"name": "door", "role": role}).json
    client = app_of(site).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token['secret']}"
    return client, token


def test_an_admin_adds_a_user_once(admin, site):
    new = {"name": " Night Desk", "password": PASSWORD, "role": "viewer"}
    assert admin.post("/api/v1/users", json=new).status_code == 201
    assert "already" in admin.post("/api/v1/users", json=new).json["error"]
    assert "password" in admin.post("/api/v1/users", json=new | {"password": "x"}).json["fields"]
    listed = admin.get("/api/v1/users")
    assert [user["name"] for user in listed.json["users"]] == ["admin", "night desk"]
    assert "argon2" not in listed.text
    assert audited(site) == [("admin", "user.added", "night desk")]


def test_a_new_role_applies_to_logins_already_made(admin, site):
    guard = signed_in_client(site, "admin", "guard")
    admin.patch(path_of(site, "guard"), json={"role": "viewer"})
    assert guard.get("/api/v1/users").status_code == 403
    assert audited(site) == [("admin", "user.role_changed", "guard")]


def test_the_last_admin_is_neither_removed_nor_demoted(admin, site):
    path = path_of(site, "admin")
    assert "only admin" in admin.delete(path).json["error"]
    assert "only admin" in admin.patch(path, json={"role": "operator"}).json["error"]
    site.users.add("second", PASSWORD, "admin")
    assert admin.delete(path).status_code == 204


def test_removing_a_user_ends_their_logins_and_tokens_for_good(admin, site):
    leaver = signed_in_client(site, "admin", "leaver")
    script, _ = program(site, leaver, "viewer")
    assert admin.delete(path_of(site, "leaver")).status_code == 204
    site.users.add("leaver", PASSWORD, "admin")
    assert [client.get(ACCOUNT).status_code for client in (leaver, script)] == [401, 401]


def test_a_reset_signs_the_user_out(admin, site):
    viewer = signed_in_client(site, "viewer")
    before = site.users.named("viewer")
    admin.put(path_of(site, "viewer") + "/password", json={"password": NEW_PASSWORD})
    assert viewer.get(ACCOUNT).status_code == 401
    assert site.users.check_password("viewer", NEW_PASSWORD)
    assert site.users.start_login(before) is None, "a login checked just before the reset"


def test_changing_ones_password_needs_the_old_one_and_signs_out_other_browsers(site):
    here, there = signed_in_client(site, "viewer"), signed_in_client(site, "viewer")

    def change(current):
        body = {"current_password": current, "password": NEW_PASSWORD}
        return here.put(f"{ACCOUNT}/password", json=body).status_code

    assert (change("guess"), there.get(ACCOUNT).status_code) == (400, 200)
    assert change(PASSWORD) == 204
    assert [client.get(ACCOUNT).status_code for client in (here, there)] == [200, 401]
    assert [change("guess") for _ in range(4)] == [400, 400, 400, 429]


def test_a_token_needs_no_csrf_token_and_works_until_revoked(admin, site):
    script, token = program(site, admin, "admin")
    assert script.get("/users").status_code == 302, "tokens open no pages"
    assert script.delete(f"/api/v1/tokens/{token['id']}").status_code == 204
    assert script.get(ACCOUNT).status_code == 401
    assert audited(site)[-1] == ("door (token of admin)", "token.revoked", "door")


def test_a_token_is_bound_to_its_role_and_to_its_owners(admin, site):
    low, _ = program(site, admin, "viewer")
    high, _ = program(site, signed_in_client(site, "admin", "maker"), "admin")
    admin.patch(path_of(site, "maker"), json={"role": "operator"})
    assert [client.get(ACCOUNT).json["role"] for client in (low, high)] == ["viewer", "operator"]


def test_a_token_does_not_excuse_a_cookie_from_the_csrf_check(admin, site):
    _, token = program(site, admin, "viewer")
    admin.environ_base.update(HTTP_X_CSRFTOKEN="", HTTP_AUTHORIZATION=f"Bearer {token['secret']}")
    assert admin.delete(f"/api/v1/tokens/{token['id']}").status_code == 400


def test_no_secret_is_stored_or_shown_again(admin, site):
    script, token = program(site, admin, "viewer")
    script.get(ACCOUNT)
    admin.put(f"{ACCOUNT}/password", json={"current_password": PASSWORD, "password": NEW_PASSWORD})
    listed = admin.get("/api/v1/tokens")
    stored = b"".join(path.read_bytes() for path in site.folder.glob("sentinel.db*")) + listed.data
    assert listed.json["tokens"][0]["used_at"]
    assert b"token.added" in stored
    assert not any(each.encode() in stored for each in (token["secret"], PASSWORD, NEW_PASSWORD))


def test_the_audit_log_is_paged_and_searched(admin, site):
    for name in ("a", "b", "100%", "c\0\ud800"):
        site.audit.record("guard", "camera.added", name)

    def page(**query):
        reply = admin.get("/api/v1/audit", query_string=query).json
        return [entry["subject"].strip() for entry in reply["entries"]], reply["next"]

    first, before = page(search="Camera guard", limit=2)
    assert first == ["c", "100%"]
    assert page(search="camera", limit=2, before=before) == (["b", "a"], None)
    assert page(search="%") == (["100%"], None)
