import multiprocessing.synchronize
import os
import time
from contextlib import closing

import pytest

from sentinel.errors import SentinelError
from sentinel.inference.models import find_model
from sentinel.workers.child import ChildEndedError
from sentinel.workers.footage.crew import LocalCrew
from tests.support.command import is_running
from tests.support.waiting import until


def test_a_process_outlasts_an_error_and_is_replaced_after_a_crash():
    with closing(LocalCrew(1)) as crew:
        first = crew.submit(os.getpid).result()
        with pytest.raises(SentinelError, match="was not found"):
            crew.submit(find_model, "no-such-model").result()
        assert crew.submit(os.getpid).result() == first
        with pytest.raises(ChildEndedError):
            crew.submit(os._exit, 1).result()
        second = crew.submit(os.getpid).result()
        until(crew.submit(time.sleep, 3600).running)
    assert first != second
    assert not is_running(second)


def test_it_makes_no_semaphore_for_a_killed_job_to_leave_behind(monkeypatch):
    monkeypatch.delattr(multiprocessing.synchronize.SemLock, "_make_name")
    with closing(LocalCrew(1)) as crew:
        assert crew.submit(abs, -1).result() == 1
