import os
import uuid

import pytest

from sentinel.store.footage.inbox import take_in_journals
from sentinel.store.footage.journal import Journal, discard_unclaimed
from sentinel.store.footage.notes import Ended, Mark, Source
from sentinel.store.footage.recordings import Recordings, new_recording
from sentinel.video.places import Bookmark


@pytest.fixture
def recordings(database):
    return Recordings(database)


def queued(recordings):
    return recordings.add(new_recording(str(uuid.uuid4()), "a\0.mp4", "upload", None, 5)).id


def test_places_in_a_huge_file_are_kept_and_go_with_their_recording(recordings):
    recording_id, far = queued(recordings), Bookmark(6.0, 2**40, 2**35)
    recordings.start_next()
    notes = [Source("", 2**36, 2**62, None, None), Bookmark(0.0, None, 0), far]
    recordings.note(recording_id, notes)
    assert recordings.get(recording_id).source["modified_ns"] == 2**62
    assert recordings.bookmark_before(recording_id, 7) == far
    recordings.remove(recording_id)
    assert recordings.bookmark_before(recording_id, 7) is None


def test_a_job_starts_afresh_after_a_crash_and_is_given_up_after_a_second(recordings):
    recording_id = queued(recordings)
    for _ in range(2):
        assert recordings.start_next().id == recording_id
        assert recordings.marks(recording_id, 0, 9) == []
        recordings.note(recording_id, [Mark(1, "missing", 1, 2)])
        recordings.requeue_interrupted(crashed=True)
    assert "went down 2 times" in recordings.get(recording_id).problem
    assert recordings.start_next() is None


def test_a_cancelled_job_keeps_what_it_found_and_takes_no_more(recordings):
    recording_id = queued(recordings)
    recordings.start_next()
    assert recordings.note(recording_id, [Mark(1, "missing", 1, 2)])
    recordings.cancel(recording_id)
    assert not recordings.note(recording_id, [Mark(2, "missing", 3, 4), Ended("done")])
    assert recordings.get(recording_id).state == "cancelled"
    assert recordings.count_marks(recording_id) == {"missing": 1}


def test_a_journal_is_taken_in_once_its_writer_has_gone_however_it_went(recordings, tmp_path):
    journal = Journal(tmp_path, tmp_path / "hall.mp4")
    journal.write(Mark(1, "missing", 1, 2))
    take_in_journals(recordings, tmp_path)
    assert recordings.newest(0, 9)[1] == 0
    journal.close()
    (path,) = (tmp_path / "footage/inbox").glob("*.jsonl")
    path.write_text(path.read_text() + '["Mark", {"numb')
    take_in_journals(recordings, tmp_path)
    (recording,), _ = recordings.newest(0, 9)
    assert (recording.name, recording.origin, recording.state) == ("hall.mp4", "command", "failed")
    assert recordings.count_marks(recording.id) == {"missing": 1}
    assert not any(path.parent.iterdir())


def test_journals_that_no_server_takes_do_not_pile_up(tmp_path):
    old, unfinished = Journal(tmp_path, tmp_path / "old.mp4"), Journal(tmp_path, tmp_path / "a.mp4")
    old.close()
    for path in (tmp_path / "footage/inbox").iterdir():
        os.utime(path, (0, 0))
    Journal(tmp_path, tmp_path / "new.mp4").close()
    discard_unclaimed(tmp_path)
    unfinished.close()
    kept = [path.read_text() for path in (tmp_path / "footage/inbox").glob("*.jsonl")]
    assert len(kept) == 2
    assert "old.mp4" not in "".join(kept)
