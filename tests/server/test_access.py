import pytest

from tests.support.api import PASSWORD, app_of, csrf_token, entry_link, signed_in_client

ACCOUNT = "/api/v1/account"


@pytest.fixture
def app(site):
    return app_of(site)


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def guard(site):
    return site.users.add("guard", PASSWORD, "operator")


def submit(client, path, **fields):
    return client.post(path, data={"csrf_token": csrf_token(client, path), **fields})


def test_the_setup_link_makes_one_admin_with_a_sound_password(app, client, site):
    link = site.invitations.to_set_up()
    assert "no account yet" in client.get("/login").text
    assert client.get("/setup/guéssed").status_code == 410
    assert "at least 10" in submit(client, link, name="a", password="x", repeated="x").text
    assert "differ" in submit(client, link, name="a", password=PASSWORD, repeated="x").text
    assert not site.users.exist()
    submit(client, link, name="guard", password=PASSWORD, repeated=PASSWORD)
    assert client.get(ACCOUNT).json == {"name": "guard", "role": "admin"}
    assert app.test_client().get(link).status_code == 410
    assert site.users.named("guard").password_hash.startswith("$argon2id$")


@pytest.mark.usefixtures("guard")
def test_the_setup_link_ends_once_there_is_a_user(client, site):
    assert client.get(site.invitations.to_set_up()).status_code == 410


def test_an_entry_link_works_once(app, client, site):
    link = entry_link(site, "admin")
    assert client.get(link).location == "/"
    assert app.test_client().get(link).status_code == 410


@pytest.mark.usefixtures("guard")
def test_signing_in_takes_the_right_name_and_password_and_is_logged(client, site):
    assert "is wrong" in submit(client, "/login", name="guard", password="guess").text
    assert "is wrong" in submit(client, "/login", name=PASSWORD, password="guard").text
    assert submit(client, "/login", name="Guard ", password=PASSWORD).location == "/"
    assert [(e.actor, e.action, e.subject, e.address) for e in site.audit.latest(9)] == [
        ("guard", "login.started", "", "127.0.0.1"),
        ("", "login.failed", "", "127.0.0.1"),
        ("", "login.failed", "guard", "127.0.0.1"),
    ]


@pytest.mark.usefixtures("guard")
def test_signing_in_needs_the_forms_token(client):
    assert client.post("/login", data={"name": "guard", "password": PASSWORD}).status_code == 400


@pytest.mark.usefixtures("guard")
def test_signing_in_returns_to_the_page_asked_for_but_never_to_another_site(client):
    def landing(login):
        return submit(client, login, name="guard", password=PASSWORD).location

    assert landing(client.get("/history?camera=yard").location) == "/history?camera=yard"
    for elsewhere in ("//other.example", "/%5Cother.example", "https://other.example", "/%09/a"):
        assert landing(f"/login?next={elsewhere}") == "/"


@pytest.mark.usefixtures("guard")
def test_guessing_is_throttled_for_the_guesser_only(app, client):
    guesses = [submit(client, "/login", name="guard", password="guess") for _ in range(6)]
    assert [reply.status_code for reply in guesses] == [200] * 5 + [429]
    assert submit(client, "/login", name="guard", password=PASSWORD).status_code == 429
    elsewhere = app.test_client()
    elsewhere.environ_base["REMOTE_ADDR"] = "192.0.2.7"
    assert submit(elsewhere, "/login", name="guard", password=PASSWORD).location == "/"


def test_a_copied_cookie_is_worthless_after_signing_out(app, client, site):
    browser = signed_in_client(site, "viewer", app=app)
    cookie = browser.get_cookie(app.config["SESSION_COOKIE_NAME"])
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    client.set_cookie(cookie.key, cookie.value)
    assert client.get(ACCOUNT).status_code == 200
    browser.post("/logout", data={"csrf_token": csrf_token(browser)})
    assert client.get(ACCOUNT).status_code == 401
