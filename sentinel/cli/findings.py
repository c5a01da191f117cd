"""How `sentinel analyze` shows its progress and what it found."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import typer
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from sentinel.events import Alert, Event


class Report:
    """Findings go to standard output, and everything else to standard error."""

    def __init__(self, files: int, *, as_json: bool) -> None:
        self.failures = 0
        self._as_json = as_json
        self._found: dict[Path, list[Event]] = {}
        self._files_read = self._files_done = 0
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._progress = Progress(
            console=self._console,
            transient=True,
            redirect_stdout=Console().is_terminal,
            disable=not self._console.is_terminal,
        )
        self._task = self._progress.add_task("Analysing", total=files)

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        """What was found before an interruption is shown too."""
        self._progress.stop()
        if self._as_json:
            return
        output = Console(highlight=False)
        for source, events in self._found.items():
            output.print(Text(typer.format_filename(source), "bold"), soft_wrap=True)
            output.print(_table(events))
        are_alerts = [isinstance(e, Alert) for events in self._found.values() for e in events]
        alerts, gestures = sum(are_alerts), _counted(are_alerts.count(False), "gesture")
        failed = f" {self.failures} could not be read in full." if self.failures else ""
        output.print(
            f"{_counted(alerts, 'alert')} and {gestures}; "
            f"{_counted(self._files_read, 'file')} read to the end.{failed}"
        )

    @contextmanager
    def reading(self) -> Iterator[Callable[[float], None]]:
        start = self._files_done
        self._files_done += 1
        self._progress.update(self._task, description=f"File {self._files_done}", completed=start)
        yield lambda share: self._progress.update(self._task, completed=start + share)
        self._files_read += 1

    def add(self, source: Path, event: Event) -> None:
        if self._as_json:
            print(json.dumps(_record(source, event)), flush=True)
        else:
            self._found.setdefault(source, []).append(event)

    def warn(self, message: str) -> None:
        self._console.print(Text.assemble(("Warning: ", "bold yellow"), message))

    def fail(self, message: str) -> None:
        self.failures += 1
        self._console.print(Text.assemble(("Error: ", "bold red"), message))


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


def _table(events: list[Event]) -> Table:
    table = Table("Time", "Finding", "Gesture", "Track", "Confidence", box=box.SIMPLE_HEAD)
    for event in events:
        gesture = event.gesture if isinstance(event, Alert) else event
        minutes, tenths = divmod(round(10 * gesture.time_s), 600)
        table.add_row(
            f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}",
            "ALERT" if isinstance(event, Alert) else "gesture",
            Text(gesture.name),
            str(gesture.track),
            f"{event.confidence:.0%}",
            style="bold red" if isinstance(event, Alert) else None,
        )
    return table


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
