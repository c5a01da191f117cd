import json
import subprocess
import sys

import pytest

from sentinel.workers.child import ChildEndedError, running_task
from tests.support.command import sentinel

FAULTS = """
import logging, threading, warnings
from sentinel.logs import follow_log_format
follow_log_format()
warnings.warn("old")
logging.getLogger("sentinel").warning("two\\nlines", extra={"camera": "door"})
threading.Thread(target=lambda: 1 / 0).start()
"""


def records(log):
    return [json.loads(line) for line in log.splitlines()]


def test_warnings_and_failed_threads_are_one_object_each(monkeypatch):
    monkeypatch.setenv("SENTINEL_LOG_FORMAT", "json")
    log = subprocess.run([sys.executable, "-c", FAULTS], capture_output=True, text=True).stderr
    warning, line, failure = records(log)
    assert "old" in warning["message"]
    assert line.pop("time").endswith("+00:00")
    assert line == {
        "level": "WARNING",
        "logger": "sentinel",
        "message": "two\nlines",
        "camera": "door",
    }
    assert "ZeroDivisionError" in failure["traceback"]


def test_a_tasks_process_writes_json_too(monkeypatch, capfd):
    monkeypatch.setenv("SENTINEL_LOG_FORMAT", "json")
    with running_task("math:sqrt", -1, if_ended="Ended.") as child, pytest.raises(ChildEndedError):
        child.receive(60)
    (record,) = records(capfd.readouterr().err)
    assert "ValueError" in record["traceback"]


def test_a_failure_to_start_is_json_too():
    with sentinel("serve", "--log-format", "json", "--config", "absent.yaml") as server:
        assert server.process.wait(60) == 1
        (record,) = records(server.log)
    assert (record["level"], "absent.yaml" in record["message"]) == ("CRITICAL", True)
