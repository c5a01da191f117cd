import multiprocessing
import os

import pytest

from sentinel.config.recognition import Rule
from sentinel.store.footage.notes import Coverage, Ended
from sentinel.store.footage.unfinished import keeping_unfinished
from sentinel.workers import batch as batches
from sentinel.workers.batch import Batch
from tests.support.batches import offline_config, videos
from tests.support.recordings import write_counter


def logs_after_interruption(data, clip, config):
    with (
        keeping_unfinished(data, "batch", 1) as unfinished,
        Batch(videos(clip), config, unfinished=unfinished) as batch,
    ):
        next(found for found in batch if isinstance(found, Coverage))
        return set(unfinished.folder.glob("*.jsonl"))


@pytest.mark.parametrize("change", ["nothing", "file", "rules", "code"])
def test_work_is_reused_only_if_nothing_has_changed(tmp_path, monkeypatch, change):
    clip, config = write_counter(tmp_path / "clip.mp4", 2), offline_config()
    monkeypatch.setattr(batches, "describe_code", lambda: "one")
    before, status = logs_after_interruption(tmp_path, clip, config), clip.stat()
    if change == "file":
        clip.write_bytes(clip.read_bytes().replace(b"x264 - core", b"x264 + core"))
        os.utime(clip, ns=(status.st_atime_ns, status.st_mtime_ns))
    elif change == "rules":
        config = offline_config(rules=[Rule(count=2)])
    elif change == "code":
        monkeypatch.setattr(batches, "describe_code", lambda: "another")
    assert (logs_after_interruption(tmp_path, clip, config) == before) == (change == "nothing")


def test_the_same_batch_run_twice_at_once_does_not_share_its_work(tmp_path):
    with (
        keeping_unfinished(tmp_path, "a", 1) as first,
        keeping_unfinished(tmp_path, "a", 1) as twin,
    ):
        assert (bool(first), twin) == (True, None)


def test_short_files_start_no_process(tmp_path):
    clip = write_counter(tmp_path / "clip.mp4", 1)
    with Batch(videos(clip, clip, clip), offline_config(), cores=8) as batch:
        assert list(batch).count(Ended("done")) == 3
        assert not multiprocessing.active_children()
