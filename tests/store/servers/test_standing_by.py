"""A second server on the same PostgreSQL shows what the first knows, and acts through it."""

import base64
import io
from contextlib import ExitStack

import pytest

from sentinel.cli.service import running
from sentinel.commands import Prompt
from sentinel.events import TrackView
from sentinel.store.reach import HandSize, HandSizes
from sentinel.store.records import CameraStatus, Machine, Preview
from tests.support.api import signed_in_client
from tests.support.commanding import GO, WOODS, commanding, heard, hook
from tests.support.receiver import receiving
from tests.support.sightings import JPEG, PERSON
from tests.support.waiting import until

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])


class Pair(ExitStack):
    """The one in charge has a camera that takes commands. `ask` goes to the other."""

    def __init__(self, folder, url):
        super().__init__()
        self.status = 204
        self.drone = self.enter_context(receiving(lambda: self.status))
        settings = {
            "webhooks": [hook(self.drone)],
            "database": {"url": url},
            "alarms": {"fault_after": 1},
            "footage": {"keep_free_gb": 0},
        }
        self.field = self.enter_context(commanding(folder, **settings))
        self.first = self.field.site
        self.second = self.enter_context(running(self.first.config, folder / "b", print)).site
        self.client = signed_in_client(self.second)

    def ask(self, method, path, status=200, **options):
        reply = self.client.open(f"/api/v1/{path}", method=method, **options)
        assert reply.status_code == status, reply.text
        return reply.get_json(silent=True)

    def camera(self, camera_id):
        return next(each for each in self.ask("GET", "state")["cameras"] if each["id"] == camera_id)


@pytest.fixture
def pair(database_url, tmp_path):
    with Pair(tmp_path, database_url) as pair:
        until(lambda: pair.camera("field")["state"] == "live")
        yield pair


def test_it_shows_the_cameras_and_leaves_no_picture_in_the_database(pair, database):
    board = pair.first.board
    board.machines = (Machine("1", "attic", "", is_alive=True, cores=4, cameras=("lobby",)),)
    board.set_status("lobby", CameraStatus("live", "Its picture is blank.", "covered"))
    board.add_hand_sizes(HandSizes("lobby", 320, 180, (HandSize(0.5, 0.5, 60),)))
    until(lambda: pair.camera("lobby")["fault"] == "covered")
    assert pair.second.board.machines == board.machines
    assert not pair.client.get("/healthz").json["in_charge"]
    assert not board.previews_wanted

    def view():
        track = TrackView(1, PERSON, (PERSON,), (1, 3), 60.0)
        board.set_preview(Preview("lobby", JPEG, 320, 180, (track,)))
        return (seen := pair.ask("GET", "cameras/lobby/view"))["picture"] and seen

    seen = until(view)
    assert base64.b64decode(seen["picture"]["jpeg"]) == JPEG
    assert seen["picture"]["people"][0]["hand_px"] == seen["reach"]["cells"][0]["hand_px"] == 60
    assert board.previews_wanted == {"lobby"}

    def stored():
        with database.out_of_turn() as connection:
            return b"".join(connection.exec_driver_sql("SELECT body FROM bulletins").scalars())

    until(lambda: b"jpeg" not in stored())


def test_cameras_are_managed_from_either(pair):
    board = pair.first.board
    pair.ask("POST", "cameras", 201, json={"id": "gate", "url": "rtsp://127.0.0.1:1/gate"})
    pair.first.cameras.edit("gate", {"name": "Gate"})
    pair.ask("PATCH", "cameras/gate", json={"location": "North"})
    until(lambda: (board.cameras["gate"].name, board.cameras["gate"].location) == ("Gate", "North"))
    board.add_hand_sizes(HandSizes("gate", 320, 180, (HandSize(0.5, 0.5, 60),)))
    pair.ask("DELETE", "cameras/gate/reach", 204)
    until(lambda: not board.reaches["gate"].cells())
    pair.ask("PUT", "cameras/gate/pause", json={"minutes": 5})
    until(lambda: board.statuses["gate"].state == "paused")
    pair.first.cameras.remove("gate")
    until(lambda: "gate" not in pair.second.board.cameras)


def test_commands_are_followed_and_suspended_from_it(pair):
    pair.field.give(Prompt("composing", WOODS, waiting_for=("a direction",)))
    prompt = until(lambda: pair.camera("field")["commands"]["prompt"])
    assert prompt["waiting_for"] == ["a direction"]
    assert pair.ask("PUT", "cameras/field/commands/suspension")["suspension"]["by"] == "admin"
    pair.field.give(GO)
    assert pair.ask("DELETE", "cameras/field/commands/suspension")["hindrance"] is None
    until(lambda: pair.field.fates() == ["delivered", "suspended"])
    assert heard(pair.drone) == [("hover", "suspended")]


def test_subscribers_and_system_alerts_are_handled_from_it(pair):
    pair.status = 410
    message_id = pair.ask("POST", "subscribers/drone/test", 202)["id"]
    until(lambda: pair.ask("GET", "subscribers")["subscribers"][0]["disabled"])
    assert "Enable it first" in pair.ask("POST", "subscribers/drone/test", 400)["error"]

    (fault,) = until(lambda: pair.ask("GET", "state")["system_alerts"])
    pair.ask("POST", f"system-alerts/{fault['id']}/acknowledge")
    assert pair.first.watchdog.open_alerts()[0].acknowledged_by == "admin"

    pair.status = 204
    pair.ask("POST", "subscribers/drone/enable", 204)
    pair.ask("POST", f"deliveries/{message_id}/replay", 202)
    pair.ask("POST", "deliveries/absent/replay", 404)
    until(lambda: pair.ask("GET", "deliveries?state=delivered")["deliveries"])
    assert pair.drone.ids == [message_id] * 2


def test_an_upload_stays_with_its_server_which_is_named(pair):
    name = pair.second.mirror.lease.holder_name
    assert name in pair.ask("POST", "footage/uploads?name=a.mp4", 409, data=b"video")["error"]
    # As if it had been uploaded while the second was in charge.
    upload = pair.second.footage.upload("a.mp4", io.BytesIO(b"video"), 5, "ana", None)
    problem = until(lambda: pair.first.footage.recordings.get(upload.id).problem)
    assert pair.second.mirror.lease.name in problem
    pair.first.footage.remove(upload.id)
    until(lambda: not pair.second.footage.uploads.path_of(upload.id).exists())


def test_without_word_nothing_looks_healthy_and_nothing_is_done_late(pair, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sentinel.store.servers.mirror.STALE_AFTER_S", 0.5)
        patch.setattr("sentinel.store.servers.requests._PATIENCE_S", 0.2)
        patch.setattr("sentinel.store.servers.herald.answer_all", lambda *_: 1 / 0)
        (fault,) = until(lambda: pair.ask("GET", "state")["system_alerts"])
        assert "unknown" in fault["detail"]
        camera = pair.camera("field")
        assert (camera["state"], camera["commands"]["hindrance"]) == ("offline", "camera_lost")
        health = pair.client.get("/healthz")
        assert (health.status_code, "servers" in health.json["problems"]) == (503, True)
        assert pair.ask("POST", f"system-alerts/{fault['id']}/acknowledge")["acknowledged_by"]
        refusal = pair.ask("PUT", "cameras/field/commands/suspension", 503)
        assert "Nothing was changed" in refusal["error"]
    until(lambda: pair.camera("field")["state"] == "live")
    assert pair.ask("GET", "state")["system_alerts"] == []
    assert pair.first.commands.posts()["field"].suspension is None


def test_settings_that_differ_are_pointed_out(pair, tmp_path):
    other = pair.first.config.model_copy(update={"webhooks": ()})
    with running(other, tmp_path / "c", print) as third:
        assert "differ" in until(third.site.mirror.notices)[0]
    assert pair.second.mirror.notices() == []
