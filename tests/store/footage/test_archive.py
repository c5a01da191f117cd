import io
import os
import tracemalloc
from pathlib import Path

import pytest

from sentinel.config.footage import Footage
from sentinel.errors import SentinelError
from sentinel.store.footage import names
from sentinel.store.footage.archive import Archive
from sentinel.store.footage.inbox import take_in_journals
from sentinel.store.footage.journal import Journal
from sentinel.store.footage.notes import Coverage, Ended, Mark, Source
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


def test_a_restart_clears_half_an_upload_and_keeps_whole_ones(open_archive, archive):
    whole = archive.video_of(upload(archive))
    whole.with_name("half").touch()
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


def test_a_job_starts_afresh_after_a_crash_and_is_given_up_after_a_second(archive):
    recordings, recording_id = archive.recordings, upload(archive).id
    for _ in range(2):
        assert recordings.start_next().id == recording_id
        assert recordings.marks(recording_id, 0, 9) == []
        recordings.note(recording_id, [Mark(1, "missing", 1, 2)])
        recordings.requeue_interrupted(crashed=True)
    assert "went down 2 times" in recordings.get(recording_id).problem
    assert recordings.start_next() is None


def test_a_cancelled_job_keeps_what_it_found_and_takes_no_more(archive):
    recordings, recording_id = archive.recordings, upload(archive).id
    recordings.start_next()
    assert recordings.note(recording_id, [Mark(1, "missing", 1, 2)])
    recordings.cancel(recording_id)
    assert not recordings.note(recording_id, [Mark(2, "missing", 3, 4), Ended("done")])
    assert recordings.get(recording_id).state == "cancelled"
    assert recordings.count_marks(recording_id) == {"missing": 1}


def test_a_journal_is_taken_in_once_its_writer_has_gone_however_it_went(archive, tmp_path):
    journal = Journal(tmp_path, tmp_path / "hall.mp4")
    journal.write(Mark(1, "missing", 1, 2))
    take_in_journals(archive.recordings, tmp_path)
    assert archive.recordings.newest(0, 9)[1] == 0
    journal.close()
    (path,) = (tmp_path / "footage/inbox").glob("*.jsonl")
    path.write_text(path.read_text() + '["Mark", {"numb')
    take_in_journals(archive.recordings, tmp_path)
    (recording,), _ = archive.recordings.newest(0, 9)
    assert (recording.name, recording.origin, recording.state) == ("hall.mp4", "command", "failed")
    assert archive.recordings.count_marks(recording.id) == {"missing": 1}
    assert not any(path.parent.iterdir())
