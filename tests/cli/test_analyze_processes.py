"""`sentinel analyze` on several cores, and interrupted."""

import json
import os
import shutil
import signal

import pytest

from tests.support.batches import RATE, signalling_images, write_images
from tests.support.command import is_running, sentinel
from tests.support.waiting import until

SIGNALS_AT_S = [2, 56, 92]
"""The second lies across the seam between two pieces."""


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    empty, signalling = signalling_images()
    images = [empty] * 100 * RATE
    for start_s in SIGNALS_AT_S:
        images[start_s * RATE : start_s * RATE + len(signalling)] = signalling
    return write_images(tmp_path_factory.mktemp("long") / "long.mp4", images)


def alerts_in(out):
    return [each for each in map(json.loads, out.splitlines()) if each["type"] == "alert"]


def assert_all_found(command):
    assert command.process.wait(900) == 0
    alerts = alerts_in(command.out)
    assert [a["time"] - 5 for a in alerts] == pytest.approx(SIGNALS_AT_S, abs=1)
    assert len({alert["track"] for alert in alerts}) == 3


def logs(tmp_path):
    return list((tmp_path / "data/footage/unfinished").glob("*/*.jsonl"))


@pytest.mark.parametrize(
    ("jobs", "stop"), [(1, signal.SIGKILL), (2, signal.SIGKILL), (2, signal.SIGINT)]
)
def test_an_interrupted_run_leaves_no_process_and_is_resumed(long_file, tmp_path, jobs, stop):
    arguments = "analyze", long_file, "--json", "--jobs", jobs
    with sentinel(*arguments) as command:
        command.wait_for('"alert"')
        until(
            lambda: any('"Look", {"time_s": 9.' in log.read_text() for log in logs(tmp_path)), 180
        )
        children = command.children()
        (os.killpg if stop == signal.SIGINT else os.kill)(command.process.pid, stop)
        command.process.wait(180)
        until(lambda: not any(map(is_running, children)), 180)
        assert len(children) == (jobs if jobs > 1 else 0)
        assert "Traceback" not in command.log
    # Only results that are reused can bear this mark.
    for log in logs(tmp_path):
        log.write_text(log.read_text().replace('"confidence": 0.', '"confidence": 0.7000'))
    with sentinel(*arguments) as command:
        assert_all_found(command)
        first, _, last = (alert["confidence"] for alert in alerts_in(command.out))
    assert first == 0.7 != last
    assert not logs(tmp_path)
    assert len(list((tmp_path / "data/footage/inbox").glob("*.jsonl"))) == 1


def test_a_child_that_dies_fails_one_file_and_the_rest_go_on(long_file, tmp_path):
    empty, _ = signalling_images()
    others = [write_images(tmp_path / f"{n}.mp4", [empty] * 20 * RATE) for n in range(2)]
    copy = shutil.copy(long_file, tmp_path)
    with sentinel("analyze", *others, long_file, copy, "--jobs", 2) as command:
        # By now each child has one of the long files.
        until(lambda: sum('"Gesture"' in log.read_text() for log in logs(tmp_path)) >= 2, 180)
        os.kill(command.children()[0], signal.SIGKILL)
        assert command.process.wait(900) == 1
        assert command.log.count("ended unexpectedly") == 1
        assert "3 files read to the end. 1 could not" in command.out
