import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sentinel.errors import SentinelError
from sentinel.workers import child as tasks
from sentinel.workers.footage import child
from tests.support.command import is_running
from tests.support.waiting import until

HERE = "tests.workers.footage.test_child"


def linger():
    yield os.getpid()
    time.sleep(600)


def refuse():
    raise SentinelError("Not this one.")


def crash():
    os._exit(9)


@pytest.fixture
def _usual_priority(monkeypatch):
    monkeypatch.setattr(child, "lower_priority", lambda pid, idle: None)


def test_a_child_has_the_lowest_priority_before_it_starts_work(monkeypatch):
    started, spawn = [], tasks.spawn
    monkeypatch.setattr(tasks, "spawn", lambda *given: started.append(spawn(*given)) or started[0])
    with child.running_child(f"{HERE}:linger"):
        pid = started[0].pid
        assert os.getpriority(os.PRIO_PROCESS, pid) == 19
        assert os.sched_getscheduler(pid) == os.SCHED_IDLE
    assert not is_running(pid)


@pytest.mark.usefixtures("_usual_priority")
@pytest.mark.parametrize(("task", "told"), [("refuse", "Not this"), ("crash", "unexpectedly")])
def test_a_child_s_failure_is_put_in_words(task, told):
    with child.running_child(f"{HERE}:{task}") as running, pytest.raises(SentinelError, match=told):
        running.receive(60)


def test_a_child_dies_with_a_parent_that_is_killed():
    script = f"""
from sentinel.workers.footage import child
child.lower_priority = lambda pid, idle: None
with child.running_child("{HERE}:linger") as running:
    print(running.receive(60), flush=True)
    running.receive(600)
"""
    root = Path(__file__).parents[3]
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=root
    ) as parent:
        try:
            pid = int(parent.stdout.readline())
            assert is_running(pid)
        finally:
            parent.kill()
    until(lambda: not is_running(pid))
