"""Runs recorded footage through the pipeline, on every core. It notifies nobody."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from sentinel.config.recognition import Recognition
from sentinel.config.site import Config
from sentinel.cores import MOST_PROCESSES_ON_A_GPU, usable_cores
from sentinel.errors import SentinelError
from sentinel.events import Event
from sentinel.store.footage.notes import Ended, Method, Note
from sentinel.store.footage.unfinished import Unfinished
from sentinel.workers.child import ChildEndedError
from sentinel.workers.cluster import connection
from sentinel.workers.footage.crew import LocalCrew
from sentinel.workers.footage.dispatch import Crew, CrewWork, Logs, Work, work_here
from sentinel.workers.footage.ledger import changed
from sentinel.workers.footage.observations import Observation
from sentinel.workers.footage.pieces import Reel, Video, lead_in_s
from sentinel.workers.footage.planning import Plan, plan_each, plan_joined
from sentinel.workers.footage.provenance import describe_code
from sentinel.workers.footage.stitcher import Stitcher
from sentinel.workers.footage.tasks import prepare

_WORTH_A_PROCESS_S = 30.0
"""With less footage than this each, processes would spend much of their time starting."""


def cores_for(config: Config) -> int:
    """All that there are for footage: the cluster's, or else this machine's."""
    address = config.cluster.address
    return connection.footage_jobs(address) if address else usable_cores()


class Batch:
    """Yields each video's gestures, an alert for each run of them, and notes that close with
    `Ended`: one video after another, in the order given, however the work is shared out.

    `join` takes the videos for one recording. Given `unfinished`, it goes on from there.
    """

    method: Method

    def __init__(
        self,
        videos: Sequence[Video],
        config: Config,
        cores: int = 1,
        *,
        join: bool = False,
        unfinished: Unfinished | None = None,
    ) -> None:
        self._config, self._cores, self._unfinished = config, cores, unfinished
        self._plans = (plan_joined if join else plan_each)(
            videos, unfinished.cores if unfinished else cores, lead_in_s(config.rules)
        )
        self._is_whole = True

    def __enter__(self) -> Self:
        """Raises SentinelError if the models cannot be loaded, or do not suit the rules."""
        with ExitStack() as resources:
            crew = self._hire()
            self._work = self._start_crew(crew, resources) if crew else self._start()
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[Event | Note]:
        try:
            for plan, observations in self._work:
                if plan.pieces:
                    yield from self._stitch(plan, observations)
                else:
                    yield Ended("failed", plan.problem)
        except OSError as error:
            raise SentinelError(
                f'The analysis cannot keep its work in "{error.filename}": {error.strerror}. '
                "Make room there, and run it again."
            ) from None
        if self._unfinished and self._is_whole:
            self._unfinished.discard()

    def _hire(self) -> Crew | None:
        if address := self._config.cluster.address:
            connection.connect(address)
            from sentinel.workers.cluster.crew import ClusterCrew

            return ClusterCrew(self._cores, address)
        return LocalCrew(size) if (size := self._processes_needed()) > 1 else None

    def _processes_needed(self) -> int:
        ahead: list[Plan] = []
        needed = pieces = 0
        footage_s = 0.0
        while needed < self._cores > 1 and (plan := next(self._plans, None)):
            ahead.append(plan)
            pieces += len(plan.pieces)
            footage_s += sum(piece.length_s for piece in plan.pieces)
            needed = min(self._cores, pieces, int(footage_s / _WORTH_A_PROCESS_S))
        self._plans = itertools.chain(ahead, self._plans)
        is_too_many = needed > MOST_PROCESSES_ON_A_GPU and _may_use_cuda(self._config.recognition)
        return MOST_PROCESSES_ON_A_GPU if is_too_many else needed

    def _start(self) -> Work:
        self.method = prepare(self._config)
        logs = self._logs(self._unfinished.folder) if self._unfinished else None
        return work_here(self._plans, self._config, logs)

    def _start_crew(self, crew: Crew, resources: ExitStack) -> Work:
        if self._unfinished:
            folder = self._unfinished.folder
        else:
            folder = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="sentinel-")))
        resources.enter_context(closing(crew))
        try:
            self.method = crew.prepare(self._config)
        except ChildEndedError:
            raise SentinelError(
                "The processes that load the models ended unexpectedly. "
                "Check the log and the free memory, or ask for fewer jobs."
            ) from None
        return iter(CrewWork(self._plans, self._config, self._logs(folder), crew))

    def _logs(self, folder: Path) -> Logs:
        return Logs(folder, f"{self.method!r} {describe_code()}", self._config)

    def _stitch(self, plan: Plan, observations: Iterator[Observation]) -> Iterator[Event | Note]:
        stitcher = Stitcher(plan.reels, self._config)
        try:
            for observation in observations:
                yield from stitcher.take(observation)
        except ChildEndedError:
            self._is_whole = False
            yield from stitcher.finish(_crashed)
        except SentinelError as error:
            self._is_whole, cause = False, str(error)
            yield from stitcher.finish(lambda _: cause)
        else:
            yield from stitcher.finish(changed)


def _may_use_cuda(settings: Recognition) -> bool:
    from sentinel.inference.devices import is_cuda, prefers_cuda

    return is_cuda(settings.device) or prefers_cuda(settings.detector, settings.device)


def _crashed(reel: Reel) -> str:
    return (
        f'"{reel.video.name}" was not finished: the process that read it ended unexpectedly. '
        "Check the free memory or ask for fewer jobs, and analyse it again."
    )
