import re
from pathlib import Path

import pytest

from sentinel.config.loading import load_config
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from tests.support.receiver import SECRET

EXAMPLE = Path(__file__).parents[2] / "config.yaml"
CAMERA = "cameras:\n  - id: lobby\n    url: rtsp://camera/main\n"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.yaml")

    return load


def refusal(load, text):
    with pytest.raises(SentinelError) as caught:
        load(text)
    return str(caught.value)


def test_the_example_shows_the_defaults():
    assert load_config(EXAMPLE) == Config()


def test_the_example_loads_with_its_settings_uncommented(load, monkeypatch):
    monkeypatch.setenv("LOBBY_PASSWORD", "pass")
    monkeypatch.setenv("DISPATCH_SECRET", SECRET)
    monkeypatch.setenv("DATABASE_URL", "postgresql://user@host/sentinel")
    config = load(re.sub(r"(?m)^  # (?=[ \-a-z])", "  ", EXAMPLE.read_text()))
    lobby, desk = config.cameras
    assert [config.rules_for(camera)[0].count for camera in (lobby, desk)] == [3, 2]
    assert desk.url.get_secret_value() == "0"
    assert config.webhooks[0].secret.get_secret_value() == SECRET


def test_without_a_path_the_current_folder_is_tried_and_then_the_defaults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_config(None) == Config()
    Path("config.yaml").write_text(CAMERA)
    assert load_config(None).cameras[0].title == "lobby"


def test_a_config_that_cannot_be_reached_is_not_taken_for_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.yaml").symlink_to("config.yaml")
    with pytest.raises(SentinelError, match="Cannot read the configuration"):
        load_config(None)


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(SentinelError, match=r"absent\.yaml.*No such file"):
        load_config(tmp_path / "absent.yaml")


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "cameras:\nserver:\n"])
def test_empty_files_and_sections_keep_the_defaults(load, text):
    assert load(text) == Config()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_editors_load(load, encoding):
    text = (CAMERA + "    name: Entrée\n").replace("\n", "\r\n")
    assert load(text, encoding).cameras[0].name == "Entrée"


def test_another_encoding_is_refused_by_line(load):
    with pytest.raises(SentinelError, match=r"line 4: .*UTF-8"):
        load(CAMERA + "    name: Entrée\n", "latin-1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ncamera:\n", 'line 2, camera: Unknown key. Did you mean "cameras"?'),
        (CAMERA + "    fps: 5", "line 4, cameras[0].fps: Unknown key. Remove it, or use one of"),
        (CAMERA + "    rules:\n    - windw: 1", "line 5, cameras[0].rules[0].windw: Unknown key"),
        (CAMERA + "    url: x", "line 4, cameras[0].url: This key is already set on line 3"),
        (CAMERA + "  - url: x\n    id: lobby", 'line 5, cameras[1].id: "lobby" is used twice'),
        ("cameras:\n  - id: a", "line 2, cameras[0].url: This key is required"),
        ("cameras:\n  - {id: a/b, url: 0}", "cameras[0].id: Use up to 64 letters"),
        ("cameras:\n  - {id: a, url: 'ftp://x'}", "cameras[0].url: Give an rtsp://"),
        (
            "cameras:\n- id: a\n  url: rtsp://me:pw@camera:port",
            "url: Give a host, with a number as",
        ),
        ("cameras:\n- id: a\n  url: rtsp://me:pw@/main", "url: Give a host, with a number as"),
        ("cameras:\n- id: a\n  url: >\n    rtsp://camera/\n", "no spaces or line breaks"),
        (CAMERA + "    password: &abc", 'password: Put quotes around a value that starts with "&"'),
        (CAMERA + "    password: ${PW:-x}", "password: A variable takes no default"),
        ("server: {port:80}", "line 1, server.port: Put a colon and a space"),
        ("cameras:\n  id: a", "line 1, cameras: Give a list"),
        ("rules:\n- count: 2\n- count: 4", 'line 3, rules[1].gesture: "signal_for_help" is used'),
        ("rules: []", "line 1, rules: Give at least one entry"),
        ("rules:\n- count: 0", "line 2, rules[0].count: Give a number of at least 1"),
        ("rules:\n- count: true", "rules[0].count: Give a whole number"),
        ("rules:\n- window: 10s", "rules[0].window: Give a number, without a unit"),
        ("rules:\n- window: nan", "rules[0].window: Input should be a finite number"),
        ("rules:\n- {count: 30, window: 1}", "line 2, rules[0]: This rule can never be met"),
        (
            CAMERA + "    rules: [{count: 52}]",
            "0.2 s apart count as one, so 52 take at least 10.2 s",
        ),
        ("server:\n  <<: base", 'line 1, server: Follow "<<:" with the *name'),
        ("server:\n  <<:\n    port: x", "line 3, server.port: Give a whole number"),
        ("rules:\n- priority: top", "rules[0].priority: Give 'high', 'medium' or 'low'"),
        ("server:\n  port: ${NO_SUCH_PORT}", "line 2, server.port: The environment variable NO_"),
        ("server:\n  public_url: https://a/b", "server.public_url: Give only a scheme"),
        ("server:\n\tport: 1", "line 2: This line is indented with a tab"),
        ("server:\n  port:\xa01", "line 2: This line has a no-break space"),
        ("server:\r\xa0\xa0port: 1", "line 2: This line has a no-break space"),
        ("```yaml\nserver:", "line 1: This line is a Markdown fence"),
        ("server: [\n  port: 1", "line 2: This is not valid YAML"),
        ("server: \0", "line 1: This is not valid YAML"),
        ("server: &loop {host: *loop}", "No setting is nested this deep"),
        ("just words", 'line 1: Give indented "key: value" lines'),
    ],
)
def test_an_error_names_the_line_the_key_and_the_cure(load, text, message):
    (only,) = refusal(load, text).splitlines()
    assert message in only


def test_every_mistake_is_reported_at_once_in_order(load):
    lines = re.findall(r"line (\d)", refusal(load, "server:\n  port: x\nrules:\n- count: y\n"))
    assert lines == ["2", "4"]


@pytest.mark.parametrize(
    "text",
    [
        CAMERA + "    password: *hunter2",
        CAMERA + "    password: !hunter2",
        CAMERA + '    password: "hunter2',
        CAMERA + "    password: [hunter2]",
        CAMERA + "    pasword: hunter2",
        CAMERA + "    password: hunter2\n    password: hunter2",
        "cameras:\n- {id: a, url: 'rtps://me:hunter2@camera'}",
        "webhooks:\n- {id: a, url: 'http://host:hunter2/', secret: hunter2}",
        "cameras:\n- {id: a, url: 0, password:hunter2}",
        "cameras:\n- {id: a, url: 'rtsp://me:hunter2#1@camera:port'}",
        "database:\n  url: mysql://me:hunter2@host/db",
        "server:\n  port: ${SECRET}",
    ],
)
def test_errors_never_repeat_a_secret(load, text, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    assert "hunter2" not in refusal(load, text)


def test_printing_the_configuration_shows_no_secret(load):
    config = load("cameras:\n- {id: a, url: 'rtsp://me:hunter2@camera', password: hunter2}")
    assert "hunter2" not in repr(config)


@pytest.mark.parametrize(
    ("written", "meant"),
    [("0123", "0123"), ("1e3", "1e3"), ("a${SECRET}", "a#: ${X}'"), ("$${SECRET}", "${SECRET}")],
)
def test_passwords_arrive_as_meant(load, monkeypatch, written, meant):
    monkeypatch.setenv("SECRET", "#: ${X}'")
    assert load(f"{CAMERA}    password: {written}").cameras[0].password.get_secret_value() == meant


@pytest.mark.parametrize(
    "url", ["rtsp://me:ps[s@camera:554/a b", "rtsp://[::1]:554", "http://camera?user=a@b"]
)
def test_unusual_camera_addresses_are_kept(load, url):
    assert load(f"cameras:\n- id: a\n  url: {url}").cameras[0].url.get_secret_value() == url


def test_relative_paths_start_from_the_file(load, tmp_path):
    (tmp_path / "beside.onnx").touch()
    config = load(
        "cameras:\n- {id: a, url: clips/a.mp4}\n"
        "recognition:\n  detector: nets/people.onnx\n  models: [beside.onnx, shipped.onnx]\n"
        "database:\n  url: sqlite:///alerts.db\n"
        "footage:\n  folders: [exports, /srv/recordings]\n"
        "server: {https: true, certificate: tls/site.crt, key: site.key}\n"
    )
    assert list(map(str, config.footage.folders)) == [f"{tmp_path}/exports", "/srv/recordings"]
    assert config.server.certificate == str(tmp_path / "tls/site.crt")
    assert config.server.key == str(tmp_path / "site.key")
    assert config.cameras[0].url.get_secret_value() == str(tmp_path / "clips/a.mp4")
    assert config.recognition.detector == str(tmp_path / "nets/people.onnx")
    assert config.recognition.models == (str(tmp_path / "beside.onnx"), "shipped.onnx")
    assert config.database.url.get_secret_value() == f"sqlite:///{tmp_path}/alerts.db"


def test_merge_keys_share_settings_and_the_nearest_wins(load):
    *_, yard, gate = load(
        "cameras:\n"
        "- &lobby {id: lobby, url: 0, location: North, username: me}\n"
        "- &desk {id: desk, url: 1, location: South}\n"
        "- &yard {id: yard, <<: [*desk, *lobby]}\n"
        "- {<<: *yard, id: gate, username: }\n"
    ).cameras
    assert (yard.id, yard.location, yard.username) == ("yard", "South", "me")
    assert (gate.id, gate.location, gate.username) == ("gate", "South", None)


def test_a_section_merged_into_itself_still_loads(load):
    assert load("server: &self {<<: *self, port: 80}").server.port == 80


def test_a_priority_may_have_capitals(load):
    assert load("rules:\n- priority: Low").rules[0].priority == "low"
