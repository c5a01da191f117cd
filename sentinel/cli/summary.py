"""What `sentinel analyze` tells a person about one file."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sentinel.events import Alert, Event
from sentinel.store.footage.names import shown
from sentinel.store.footage.notes import Coverage, Mark, Source

_MOST_LISTED = 10


class Summary:
    def __init__(self, video: Path) -> None:
        self.video = video
        self.source: Source | None = None
        self.coverage: Coverage | None = None
        self._events: list[Event] = []
        self._gaps: list[Mark] = []
        self._possible = 0

    def add_event(self, event: Event) -> None:
        self._events.append(event)

    def add_mark(self, mark: Mark) -> None:
        self._possible += mark.kind == "possible"
        if mark.signal is None and len(self._gaps) < _MOST_LISTED:
            self._gaps.append(mark)

    def show(self, output: Console) -> None:
        if self.source and self.coverage:
            output.print(Text(shown(str(self.video)), "bold"), soft_wrap=True)
            for line in self._lines(self.source, self.coverage):
                output.print(Text(f"  {line}"), soft_wrap=True)
            output.print(self._table(self.source) if self._events else "")

    def _lines(self, source: Source, coverage: Coverage) -> Iterator[str]:
        yield f"SHA-256 {source.sha256}"
        if source.stated_start:
            yield f"Recorded from {source.stated_start:%Y-%m-%d %H:%M:%S %Z}, by its metadata."
        gaps = f"{counted(coverage.gaps, 'gap')} of {_position(coverage.gaps_s)} in all"
        analysed = _position(coverage.analysed_s)
        yield f"Analysed {analysed}, with {gaps if coverage.gaps else 'no gaps'}."
        for gap in self._gaps:
            end = _position(gap.end_s) if gap.end_s > gap.start_s else "an unknown end"
            yield f"  {gap.kind} from {_position(gap.start_s)} to {end}"
        if coverage.gaps > len(self._gaps):
            yield f"  and {coverage.gaps - len(self._gaps)} more"
        yield _people(coverage)
        if coverage.dark_s:
            yield f"The picture was dark for {_position(coverage.dark_s)}, which can hide people."
        if coverage.smeared_s:
            yield f"Damage smeared {_position(coverage.smeared_s)} of it, which can hide people."
        if self._possible:
            yield f"{counted(self._possible, 'possible signal')}, among the gestures below."

    def _table(self, source: Source) -> Table:
        start = source.stated_start
        table = Table("Time", "Finding", "Gesture", "Track", "Confidence", box=box.SIMPLE_HEAD)
        if start:
            table.add_column(f"Recorded ({start:%Z})")
        for event in self._events:
            gesture = event.gesture if isinstance(event, Alert) else event
            table.add_row(
                _position(gesture.time_s),
                "ALERT" if isinstance(event, Alert) else "gesture",
                Text(gesture.name),
                str(gesture.track),
                f"{event.confidence:.0%}",
                *([f"{start + timedelta(seconds=gesture.time_s):%H:%M:%S}"] if start else []),
                style="bold red" if isinstance(event, Alert) else None,
            )
        return table


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _people(coverage: Coverage) -> str:
    if not coverage.people:
        return "No person was seen."
    return (
        "People whose hands could not be read reliably: "
        f"{coverage.unreadable} of {coverage.people} "
        f"({coverage.unreadable / coverage.people:.0%}); "
        f"{coverage.too_small} too small, {coverage.too_dark} too dark."
    )


def _position(time_s: float) -> str:
    minutes, tenths = divmod(round(10 * time_s), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"
