import io
import os
import tracemalloc
from pathlib import Path

import pytest

from sentinel.config.footage import Footage
from sentinel.errors import SentinelError
from sentinel.store.footage import names
from sentinel.store.footage.archive import Archive
from sentinel.store.footage.notes import Coverage, Ended, Source
from sentinel.store.footage.uploads import NoRoomError


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "shelf/monday").mkdir(parents=True)
    (tmp_path / "shelf/monday/door.mp4").write_bytes(b"door")
    (tmp_path / "shelf/notes.txt").touch()
    (tmp_path / "shelf-private").mkdir()
    (tmp_path / "shelf-private/secret.mp4").touch()
    (tmp_path / "shelf/out.mp4").symlink_to(tmp_path / "shelf-private/secret.mp4")
    (tmp_path / "shelf/out").symlink_to(tmp_path / "shelf-private")
    (tmp_path / "shelf/loop").symlink_to("loop")
    return tmp_path / "shelf"


@pytest.fixture
def open_archive(database, tmp_path, shelf):
    def cut(stretch, path, stopping):
        path.write_text(f"{stretch.start_s}")

    return lambda **settings: Archive(
        database, tmp_path, Footage(**{"folders": [shelf], "keep_free_gb": 0, **settings}), cut
    )


@pytest.fixture
def archive(open_archive):
    return open_archive()


def upload(archive, stream=None, size_bytes=5):
    return archive.upload("clip.mp4", stream or io.BytesIO(b"video"), size_bytes, "ana", None)


def analysed(archive, path, reached_s=1000):
    recording, status = archive.pick(names.to_text(path), "ana", None), path.stat()
    archive.recordings.start_next()
    source = Source("", status.st_size, status.st_mtime_ns, None, None)
    archive.recordings.note(recording.id, [source, Coverage(reached_s), Ended("done")])
    return recording.id


@pytest.mark.parametrize(
    ("settings", "told"), [({"max_upload_gb": 1e-9}, "limit"), ({"keep_free_gb": 9999}, "no room")]
)
def test_an_upload_that_cannot_fit_is_refused_unread(open_archive, tmp_path, settings, told):
    stream = io.BytesIO(b"video")
    with pytest.raises(NoRoomError, match=told):
        upload(open_archive(**settings), stream, 10**12 if told == "limit" else 19 * 10**9)
    assert stream.tell() == 0
    assert not any((tmp_path / "footage/uploads").iterdir())


def test_an_upload_that_breaks_off_leaves_nothing(archive, tmp_path):
    with pytest.raises(SentinelError, match="broke off"):
        upload(archive, size_bytes=6)
    assert not any((tmp_path / "footage/uploads").iterdir())
    assert archive.recordings.newest(0, 9) == ([], 0)


def test_an_upload_is_not_held_in_memory(archive):
    tracemalloc.start()
    with Path("/dev/zero").open("rb") as zeros:
        recording = upload(archive, zeros, 40_000_000)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert archive.video_of(recording).stat().st_size == 40_000_000
    assert peak_bytes < 8_000_000


def test_a_restart_clears_half_an_upload_but_none_that_the_database_lacks(open_archive, archive):
    whole = archive.video_of(upload(archive))
    archive.recordings.remove(whole.name)
    whole.with_name("half.partial").touch()
    open_archive()
    assert list(whole.parent.iterdir()) == [whole]


def test_deleting_takes_an_upload_but_never_a_picked_file(archive, shelf):
    picked, uploaded = analysed(archive, shelf / "monday/door.mp4"), upload(archive)
    stretch = archive.playable(picked, 0)
    archive.remove(picked)
    archive.remove(uploaded.id)
    assert (shelf / "monday/door.mp4").read_bytes() == b"door"
    assert not archive.video_of(uploaded).exists()
    assert not stretch.exists()


def test_a_folder_lists_only_folders_and_videos_that_are_inside(archive, shelf):
    (shelf / os.fsdecode(b"caf\xe9\n.mkv")).touch()
    (folder, video), has_more = archive.shelves.entries(archive.shelves.roots()[0].path)
    assert (folder.name, video.name, has_more) == ("monday", "caf\ufffd\ufffd.mkv", False)
    assert archive.video_of(archive.pick(video.path, "ana", None)).exists()


@pytest.mark.parametrize(
    "way",
    [
        "../shelf-private/secret.mp4",
        "%2e%2e/shelf-private/secret.mp4",
        "out.mp4",
        "out/secret.mp4",
        "loop",
        "a%00.mp4",
        "notes.txt",
    ],
)
def test_nothing_else_can_be_picked(archive, shelf, way):
    with pytest.raises(SentinelError, match="That is not"):
        archive.pick(f"{names.to_text(shelf)}/{way}", "ana", None)


@pytest.mark.parametrize("way", ["..", "out", "../shelf-private"])
def test_nothing_else_can_be_listed(archive, shelf, way):
    with pytest.raises(SentinelError, match="not in the server's footage folders"):
        archive.shelves.entries(f"{names.to_text(shelf)}/{way}")


def test_a_picked_file_that_becomes_a_link_out_is_not_followed(archive, shelf):
    recording = archive.pick(names.to_text(shelf / "monday/door.mp4"), "ana", None)
    (shelf / "out.mp4").replace(shelf / "monday/door.mp4")
    with pytest.raises(SentinelError, match="not in the server's footage folders"):
        archive.video_of(recording)


def test_findings_are_not_shown_over_a_file_that_has_changed(archive, shelf):
    recording_id = analysed(archive, shelf / "monday/door.mp4")
    (shelf / "monday/door.mp4").write_bytes(b"another")
    with pytest.raises(SentinelError, match="has changed"):
        archive.playable(recording_id, 0)


def test_only_the_latest_stretches_are_kept(archive, shelf):
    recording_id = analysed(archive, shelf / "monday/door.mp4")
    paths = [archive.playable(recording_id, number) for number in range(105)]
    assert sorted(paths[0].parent.iterdir()) == sorted(paths[5:])
