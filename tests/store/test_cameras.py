from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from sentinel.config.camera import Camera
from sentinel.config.site import Config
from sentinel.store.board import Board, Pause
from sentinel.store.cameras import Cameras
from sentinel.store.reach import HandSize, HandSizes
from sentinel.store.records import CameraStatus
from sentinel.store.tables.cameras import StoredCamera
from tests.support.cameras import FakeInspector, hours_from_now

LOBBY = Camera(id="lobby", url="rtsp://127.0.0.1/lobby", password="hunter2")
LIVE = CameraStatus("live")


@pytest.fixture
def started(database):
    @contextmanager
    def started(*in_file):
        board = Board(in_file)
        with closing(Cameras(database, Config(cameras=in_file), board, FakeInspector())) as cameras:
            yield cameras, board

    return started


def seen(board, *hands_px, width=1920):
    sizes = tuple(HandSize(0.5, 0.5, hand_px) for hand_px in hands_px)
    board.add_hand_sizes(HandSizes("lobby", width, 1080, sizes))


def grades(board):
    return [cell.grade for cell in board.reaches["lobby"].cells()]


def test_a_camera_and_its_map_survive_a_restart(started):
    with started() as (cameras, board):
        cameras.add(LOBBY)
        seen(board, 50)
    with started() as (_, board):
        assert board.cameras == {"lobby": LOBBY}
        assert grades(board) == ["good"]


def test_a_pause_survives_a_restart_and_then_expires(started):
    pause = Pause("guard", datetime.now(UTC) + timedelta(hours=1), "Cleaning")
    with started(LOBBY) as (cameras, _):
        cameras.pause("lobby", pause)
    with started(LOBBY) as (_, board):
        board.set_status("lobby", LIVE)
        assert board.statuses["lobby"].state == "paused"
        assert board.pauses == {"lobby": pause}
        board.keep_time(pause.until)
        assert board.statuses["lobby"].state == "connecting"


def test_a_disarmed_camera_shows_its_faults_and_is_live_the_moment_it_arms():
    camera = Camera(id="lobby", url="0", schedule=hours_from_now(2, 4))
    board = Board([camera])
    board.set_status("lobby", CameraStatus("offline", "No power."))
    assert board.statuses["lobby"].state == "offline"
    board.set_status("lobby", LIVE)
    assert board.statuses["lobby"].state == "disarmed"
    board.keep_time(board.resumes_at(camera))
    assert board.statuses["lobby"] == LIVE


@pytest.mark.parametrize(("fault", "shown"), [("covered", "covered"), ("black", None)])
def test_out_of_hours_a_cover_is_a_fault_and_darkness_is_not(fault, shown):
    board = Board([Camera(id="lobby", url="0", schedule=hours_from_now(2, 4))])
    board.set_status("lobby", CameraStatus("live", "Look.", fault))
    assert (board.statuses["lobby"].state, board.statuses["lobby"].fault) == ("disarmed", shown)


def test_taking_over_and_renaming_disturb_nothing_and_removing_hands_back(started):
    with started(LOBBY) as (cameras, board):
        board.set_status("lobby", LIVE)
        cameras.take_over("lobby")
        cameras.edit("lobby", {"name": "Hall"})
        assert board.statuses["lobby"] == LIVE
    with started(LOBBY) as (cameras, board):
        assert board.cameras["lobby"].name == "Hall"
        assert cameras.notices() == []
        cameras.remove("lobby")
        assert board.cameras == {"lobby": LOBBY}


def test_an_id_that_the_file_takes_later_is_announced(started):
    with started() as (cameras, _):
        cameras.add(LOBBY)
    with started(Camera(id="lobby", url="0")) as (cameras, board):
        assert board.cameras == {"lobby": LOBBY}
        assert "is not watched" in cameras.notices()[0]


def test_a_stored_setting_that_went_bad_leaves_the_camera_watching(started, database):
    with started() as (cameras, _):
        cameras.add(LOBBY)
    with database.writing() as session:
        row = session.get(StoredCamera, "lobby")
        row.settings = row.settings | {"schedule": hours_from_now(2, 4) | {"time_zone": "Gone"}}
    with started() as (cameras, board):
        assert board.cameras == {"lobby": LOBBY}
        assert "without its stored schedule" in cameras.notices()[0]


def test_the_map_follows_recent_people_and_starts_again_on_another_stream(started):
    with started() as (cameras, board):
        cameras.add(LOBBY)
        seen(board, *[50] * 100, 10)
        assert grades(board) == ["good"]
        seen(board, *[35] * 5)
        assert grades(board) == ["marginal"]
        seen(board, 20, width=640)
        assert grades(board) == ["small"]
        cameras.edit("lobby", {"url": "rtsp://127.0.0.1/other"})
        assert grades(board) == []
