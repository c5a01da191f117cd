"""What running processes use."""

import resource
from collections.abc import Callable
from contextlib import suppress

import psutil


def own_cpu_s(*pids: int) -> float:
    """Of these processes together, without their children."""
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def tree_cpu_s(pid: int) -> float:
    """With its descendants, including those that have ended and been waited for."""
    return sum(over_tree(pid, lambda process: sum(process.cpu_times()[:4])))


def tree_pss_mb(pid: int) -> float:
    """PSS counts a page that processes share only once."""
    return sum(over_tree(pid, lambda process: process.memory_full_info().pss)) / 1e6


def ended_children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def over_tree[Figure](pid: int, measure: Callable[[psutil.Process], Figure]) -> list[Figure]:
    """For a process and each descendant, leaving out any that end meanwhile."""
    figures = []
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                figures.append(measure(process))
    return figures
