"""Where the pipeline's CPU time goes, found by wrapping its parts from outside.

    python -m benchmarks.speed.stages VIDEO...

Prints a line of JSON for each video: CPU seconds by stage, after a pass over the first to warm up.
"""

import functools
import inspect
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

REST = "Rest"
STAGES = "Decode", "Motion", "People", "Tracking", "Palms", "Landmarks", "Gesture network", REST


class Stopwatch:
    """Charges each moment to the innermost stage that is running."""

    def __init__(self, clock: Callable[[], float] = time.process_time) -> None:
        self._clock = clock
        self._stages, self._spent_s, self._since_s = [REST], Counter(), clock()

    def timed(self, stage: str, function: Callable) -> Callable:
        @functools.wraps(function)
        def wrapper(*arguments, **options):
            self._charge()
            self._stages.append(stage)
            try:
                return function(*arguments, **options)
            finally:
                self._charge()
                self._stages.pop()

        return wrapper

    def wrap(self, stage: str, kind: type) -> None:
        """Every public method, so that none is missed when the class changes."""
        for name in dir(kind):
            method = inspect.getattr_static(kind, name)
            if inspect.isfunction(method) and not name.startswith("_"):
                setattr(kind, name, self.timed(stage, method))

    def take(self) -> dict[str, float]:
        self._charge()
        spent_s, self._spent_s = self._spent_s, Counter()
        return {stage: float(spent_s[stage]) for stage in STAGES}

    def _charge(self) -> None:
        before_s, self._since_s = self._since_s, self._clock()
        self._spent_s[self._stages[-1]] += self._since_s - before_s


def main(videos: list[str]) -> None:
    from sentinel.workers.startup import loading_libraries

    with loading_libraries():
        from sentinel.config.site import Config
        from sentinel.detection.motion import MotionDetector
        from sentinel.inference.runtime import expect_callers
        from sentinel.perception import Perception
        from sentinel.pipeline import Pipeline
        from sentinel.tracking.tracker import Tracker
        from sentinel.video.files import VideoFile

    expect_callers(1)
    config, stopwatch = Config(), Stopwatch()
    perception = Perception.load(config.recognition)
    stopwatch.wrap("Motion", MotionDetector)
    stopwatch.wrap("People", type(perception.detector))
    stopwatch.wrap("Tracking", Tracker)
    stopwatch.wrap("Palms", type(perception.palms))
    stopwatch.wrap("Landmarks", type(perception.landmarks))
    stopwatch.wrap("Gesture network", type(perception.recognisers[0]))

    def profile(path: str) -> dict[str, float]:
        pipeline = Pipeline(perception, config.rules)
        with VideoFile(Path(path)) as video:
            frames, decode = iter(video), stopwatch.timed("Decode", next)
            stopwatch.take()
            while frame := decode(frames, None):
                pipeline.step(frame)
            pipeline.finish()
            return stopwatch.take()

    profile(videos[0])
    for path in videos:
        print(json.dumps(profile(path)))


if __name__ == "__main__":
    main(sys.argv[1:])
