"""Waits on a condition rather than for a time."""

import time


def until(condition, timeout_s=30):
    """Returns the first true value of `condition()`."""
    deadline_s = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline_s, f"still not true after {timeout_s} s"
        time.sleep(0.02)
    return value
