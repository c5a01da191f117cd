"""How `sentinel analyze` shows its progress and what it found."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from sentinel.cli.summary import Summary, counted
from sentinel.events import Alert, Event, Gesture
from sentinel.store.footage.notes import Coverage, Ended, Mark, Note, Source


class Report:
    """Findings go to standard output, and everything else to standard error."""

    def __init__(self, files: int, *, as_json: bool) -> None:
        self.failures = 0
        self._as_json = as_json
        self._summary = Summary(Path())
        self._totals: Counter[str] = Counter()
        self._files_read = self._files_begun = 0
        self._output = Console(highlight=False)
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._progress = Progress(
            console=self._console,
            transient=True,
            redirect_stdout=self._output.is_terminal,
            disable=not self._console.is_terminal,
        )
        self._task = self._progress.add_task("Analysing", total=files)

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.stop()
        if self._as_json:
            return
        alerts, gestures = (counted(self._totals[kind], kind) for kind in ("alert", "gesture"))
        failed = f" {self.failures} could not be read in full." if self.failures else ""
        self._output.print(
            f"{alerts} and {gestures}; {counted(self._files_read, 'file')} read to the end.{failed}"
        )

    @contextmanager
    def reading(self, video: Path) -> Iterator[None]:
        """What was found before an interruption is shown too."""
        self._summary = Summary(video)
        self._files_begun += 1
        self._show_progress(0.0)
        try:
            yield
        finally:
            if not self._as_json:
                self._summary.show(self._output)

    def add(self, found: Event | Note) -> None:
        match found:
            case Alert() | Gesture():
                self._add_event(found)
            case Source():
                self._summary.source = found
            case Mark():
                self._summary.add_mark(found)
            case Coverage():
                self._summary.coverage = found
                if self._summary.source and (duration_s := self._summary.source.duration_s):
                    self._show_progress(min(found.reached_s / duration_s, 1.0))
            case Ended(problem=str(problem)):
                self.fail(problem)
            case Ended():
                self._files_read += 1

    def warn(self, message: str) -> None:
        self._console.print(Text.assemble(("Warning: ", "bold yellow"), message))

    def fail(self, message: str) -> None:
        self.failures += 1
        self._console.print(Text.assemble(("Error: ", "bold red"), message))

    def _add_event(self, event: Event) -> None:
        self._totals["alert" if isinstance(event, Alert) else "gesture"] += 1
        if self._as_json:
            print(json.dumps(_record(self._summary.video, event)), flush=True)
        else:
            self._summary.add_event(event)

    def _show_progress(self, share: float) -> None:
        number = self._files_begun
        self._progress.update(
            self._task, description=f"File {number}", completed=number - 1 + share
        )


def _record(source: Path, event: Event) -> dict[str, object]:
    gesture = event.gesture if isinstance(event, Alert) else event
    return {
        "type": "alert" if isinstance(event, Alert) else "gesture",
        "source": str(source),
        "gesture": gesture.name,
        "track": gesture.track,
        "time": round(gesture.time_s, 3),
        "box": [round(edge) for edge in gesture.box],
        "confidence": round(event.confidence, 3),
    }
