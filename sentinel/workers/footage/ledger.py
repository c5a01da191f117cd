"""One file's share of what is found in its recording, on the file's own clock."""

from dataclasses import replace

from sentinel.events import Alert, Event, Gesture
from sentinel.store.footage.notes import Ended, Mark, Note
from sentinel.video.files import shortfall
from sentinel.workers.footage.census import Census
from sentinel.workers.footage.observations import Look, Progress, ReelEnd
from sentinel.workers.footage.pieces import Reel
from sentinel.workers.footage.provenance import has_changed


class Ledger:
    def __init__(self, reel: Reel) -> None:
        self.reel = reel
        self.untold: list[Event | Note] = [reel.source]
        self.census = Census(reel.frame_period_s)
        self.ended: Ended | None = None
        self._lost_s = 0.0

    def add_event(self, event: Event) -> None:
        if isinstance(event, Alert):
            started_s = event.started_s - self.reel.start_s
            self.untold.append(
                replace(event, gesture=self._own(event.gesture), started_s=started_s)
            )
        else:
            self.untold.append(self._own(event))

    def add_finding(self, mark: Mark) -> None:
        """A signal that crosses a cut is marked in both files, each with its own folds."""
        assert mark.signal is not None
        start_s, reel = round(self.reel.start_s, 3), self.reel
        folds = tuple(
            replace(fold, time_s=round(fold.time_s - start_s, 3))
            for fold in mark.signal.folds
            if start_s <= fold.time_s and (reel.is_last or fold.time_s < round(reel.end_s, 3))
        )
        if folds:
            signal = replace(mark.signal, folds=folds)
            self.untold.append(
                Mark(mark.number, mark.kind, folds[0].time_s, folds[-1].time_s, signal)
            )

    def reach(self, progress: Progress) -> None:
        self._lost_s += progress.lost_s
        self.census.reach(progress.time_s, progress.smeared_s)

    def look(self, look: Look) -> None:
        self.census.count(look)
        self.untold.append(self.census.coverage())

    def end(self, end: ReelEnd) -> None:
        if end.failure:
            self.ended = Ended("failed", end.failure)
            return
        video = self.reel.video
        problem = shortfall(video.name, end.cut_short_s, self._lost_s)
        if has_changed(video.path, self.reel.source):
            problem = changed(self.reel)
        self.untold.append(self.census.coverage())
        self.ended = Ended("done", problem)

    def _own(self, gesture: Gesture) -> Gesture:
        return replace(gesture, time_s=max(gesture.time_s - self.reel.start_s, 0.0))


def changed(reel: Reel) -> str:
    return (
        f'"{reel.video.name}" changed while it was being analysed. '
        "Analyse it again once it is whole."
    )
