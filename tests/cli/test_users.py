import pytest
from typer.testing import CliRunner

from sentinel.cli.service import running
from sentinel.cli.users import app
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.paths import data_dir
from tests.support.api import PASSWORD, audited, signed_in_client


@pytest.fixture(autouse=True)
def _no_config_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site():
    with running(Config(server=Server(port=0)), data_dir(), lambda _: None) as service:
        yield service.site


def users(*arguments, password=PASSWORD):
    result = CliRunner().invoke(app, arguments, input=f"{password}\n")
    return str(result.exception) if result.exception else result.output


def test_users_are_added_and_listed_while_the_server_runs(site):
    assert "no users" in users("list")
    assert "must be an admin" in users("add", "lobby", "--role", "viewer")
    assert "as admin" in users("add", "Chief")
    assert "as operator" in users("add", "[b]guard")
    assert "at least 10" in users("add", "lobby", password="short")
    assert users("list").split()[5:] == ["[b]guard", "operator", "never", "chief", "admin", "never"]
    assert site.users.check_password("chief", PASSWORD)


def test_a_reset_signs_the_user_out_of_the_running_server(site):
    browser = signed_in_client(site)
    assert "no user" in users("reset-password", "nobody")
    assert "signed out" in users("reset-password", "admin", password="another long phrase")
    assert browser.get("/api/v1/account").status_code == 401
    assert site.users.check_password("admin", "another long phrase")
    assert audited(site) == [("Command line", "user.password_reset", "admin")]


def test_a_folder_that_no_server_has_used_is_left_alone():
    assert "SENTINEL_DATA" in users("add", "chief")
    assert not data_dir().exists()
