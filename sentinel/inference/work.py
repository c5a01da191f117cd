"""The kinds of inference, so that a machine that has fallen behind can decline the least urgent."""

from collections.abc import Callable
from enum import IntEnum


class Work(IntEnum):
    FOLLOW = 0
    """Hands that may be signalling."""
    FIND = 1
    """People, and their raised hands."""
    GLANCE = 2
    """Other hands, and zoomed second looks."""


Admits = Callable[[Work], bool]


def admit_all(_: Work) -> bool:
    return True
