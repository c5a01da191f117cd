"""The kinds of inference, so that a machine that has fallen behind can decline the least urgent."""

from collections.abc import Callable
from enum import IntEnum


class Work(IntEnum):
    GESTURE = 0
    """Hands that are held open as a signal starts, and hands and bodies that have just gestured."""
    RAISED = 1
    """Finding raised hands, following any other hand, and following raised arms."""
    PEOPLE = 2
    """The search for people."""
    GLANCE = 3
    """Other hands, zoomed second looks, and the arms of a crowd."""


Admits = Callable[[Work], bool]


def admit_all(_: Work) -> bool:
    return True
