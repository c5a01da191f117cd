"""Gets each piece observed, in this process or by a crew, and hands the results over in order."""

import hashlib
import itertools
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sentinel.config.site import Config
from sentinel.store.footage.notes import Method
from sentinel.workers.footage import logbook
from sentinel.workers.footage.observations import Observation
from sentinel.workers.footage.pieces import Piece, lead_in_s
from sentinel.workers.footage.planning import Plan
from sentinel.workers.footage.tasks import observe

Work = Iterator[tuple[Plan, Iterator[Observation]]]
"""Each recording's observations are to be read before the next recording is asked for."""

_LOOK_EVERY_S = 0.1


class Crew(Protocol):
    """Processes that analyse `size` pieces at once, on this machine or on a cluster.

    Its work raises SentinelError, which is a ChildEndedError if the process crashed.
    """

    size: int

    def prepare(self, config: Config) -> Method:
        """Loads the models. It comes first."""

    def fill(self, path: Path, piece: Piece, config: Config) -> Future[None]:
        """Adds the piece's observations to a log as they are made."""

    def close(self) -> None:
        """Ends the work that is under way, too."""


class Logs:
    """A log's name stands for all that decides its content, so a stale one is never found."""

    def __init__(self, folder: Path, method: str, config: Config) -> None:
        self._folder, self._method = folder, method
        self._lead_in_s = lead_in_s(config.rules)
        self._uses: Counter[str] = Counter()

    def open(self, piece: Piece) -> tuple[Path, Piece | None]:
        """Its log, and the part of it that the log does not hold yet."""
        name = hashlib.sha256(ascii((self._method, piece)).encode()).hexdigest()
        # A file may be named twice.
        self._uses[name] += 1
        path = self._folder / f"{name}-{self._uses[name]}.jsonl"
        return path, logbook.recover(path, piece, self._lead_in_s)


def work_here(plans: Iterator[Plan], config: Config, logs: Logs | None) -> Work:
    for plan in plans:
        yield plan, (each for piece in plan.pieces for each in _observe_here(piece, config, logs))


def _observe_here(piece: Piece, config: Config, logs: Logs | None) -> Iterator[Observation]:
    log = None
    with suppress(OSError):
        log = logs.open(piece) if logs else None
    if log is None:
        yield from observe(piece, config)
        return
    path, rest = log
    yield from logbook.read(path)
    if rest:
        yield from logbook.observe_and_log(path, rest, config)


@dataclass(frozen=True, slots=True)
class _Task:
    log: Path
    outcome: Future[None] | None
    """None if an earlier run finished it."""


class CrewWork:
    """The children run ahead of the reader. What they find waits on disk, not in memory."""

    def __init__(self, plans: Iterator[Plan], config: Config, logs: Logs, crew: Crew) -> None:
        self._plans, self._config, self._logs, self._crew = plans, config, logs, crew
        self._begun: deque[tuple[Plan, list[_Task]]] = deque()
        self._undone: list[Future[None]] = []

    def __iter__(self) -> Work:
        while self._begun or self._begin_next():
            plan, tasks = self._begun.popleft()
            yield plan, itertools.chain.from_iterable(map(self._follow, tasks))
            # After a failure, the rest of the recording is of no use.
            for outcome in filter(None, (task.outcome for task in tasks)):
                outcome.cancel()

    def _follow(self, task: _Task) -> Iterator[Observation]:
        self._top_up()
        yield from logbook.read(task.log, lambda: self._is_running(task))
        if task.outcome:
            task.outcome.result()

    def _is_running(self, task: _Task) -> bool:
        self._top_up()
        return task.outcome is not None and bool(wait([task.outcome], _LOOK_EVERY_S).not_done)

    def _top_up(self) -> None:
        self._undone = [outcome for outcome in self._undone if not outcome.done()]
        while len(self._undone) < 3 * self._crew.size and self._begin_next():
            pass

    def _begin_next(self) -> bool:
        if plan := next(self._plans, None):
            self._begun.append((plan, [self._begin(piece) for piece in plan.pieces]))
        return plan is not None

    def _begin(self, piece: Piece) -> _Task:
        path, rest = self._logs.open(piece)
        if rest is None:
            return _Task(path, None)
        self._undone.append(self._crew.fill(path, rest, self._config))
        return _Task(path, self._undone[-1])
