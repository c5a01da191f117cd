"""Resolved alerts as a zip of class folders, which is what `sentinel train` reads."""

import codecs
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from sentinel.errors import SentinelError
from sentinel.events import SIGNAL_FOR_HELP
from sentinel.store.clip_file import ClipFile
from sentinel.store.clips import Clip
from sentinel.store.evidence import Evidence
from sentinel.store.history.search import History
from sentinel.store.history.selection import Selection, utc_day
from sentinel.store.history.spreadsheet import Cell, csv_lines
from sentinel.store.tables.alerts import Outcome, StoredAlert
from sentinel.store.vault.access import VaultError

FOLDER, BODY_FOLDER = "training-set", "body-training-set"
"""Hands and arms are read by different models, and neither can learn from the other's clips."""
NO_GESTURE = "none"
_GROUPS = 5
"""Of this many people or fewer, training holds out only the last, and so never the drills."""
_HEADINGS = ("file", "outcome", "camera", "alert_id", "left_out_because")
_BODIES_WIDE = 2.2
_BODY_LEAD_S, _LONGEST_BOUT_S = 3.0, 6.0


@dataclass(frozen=True, slots=True)
class Example:
    alert: StoredAlert
    clip: Clip | None
    """The one that shows the gestures that raised it, unless that is lost or not ready."""

    @property
    def folder(self) -> str:
        return FOLDER if self.alert.hand_signal else BODY_FOLDER

    @property
    def label(self) -> str:
        return NO_GESTURE if self.alert.outcome == "false" else self.alert.gesture

    @property
    def person(self) -> str:
        """Nobody knows who signalled, so alerts that may well be of one person share a name.

        Those are the alerts of one day, and all drills. The name is the same in every export.
        """
        is_drill = self.alert.outcome == "drill"
        return f"group{1 if is_drill else 1 + utc_day(self.alert.raised_at).toordinal() % _GROUPS}"


def find_examples(
    history: History, evidence: Evidence, selection: Selection, most: int
) -> list[Example]:
    """The latest `most` of each outcome and gesture, so that none can crowd out another."""
    gestures = [selection.gesture] if selection.gesture else history.choices().gestures
    examples = [
        Example(alert, next((clip for clip in evidence.clips_of(alert)[:1] if clip.video), None))
        for outcome in get_args(Outcome)
        if selection.outcome in (None, outcome) and selection.state in (None, "resolved")
        for gesture in gestures
        for alert in history.page(replace(selection, outcome=outcome, gesture=gesture), most)
        if not alert.test or selection.mode == "test"
    ]
    if not any(example.clip for example in examples):
        raise SentinelError(
            "None of these alerts has both a clip and an outcome. Widen the filters, "
            "or resolve some alerts as real, false or a drill."
        )
    # Now, since a download that has begun cannot be refused.
    if evidence.transfers:
        evidence.transfers.vault.check()
    return examples


def training_zip(examples: Sequence[Example]) -> Iterator[bytes]:
    listings: defaultdict[str, list[Sequence[Cell]]] = defaultdict(lambda: [_HEADINGS])
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for example in examples:
            alert, listing = example.alert, listings[example.folder]
            about = (alert.outcome, alert.camera_name, alert.id)
            try:
                takes = _takes(example)
            except SentinelError as error:
                listing.append((None, *about, str(error)))
                continue
            for number, take in enumerate(takes, 1):
                name = f"{example.label}/{example.person}_{alert.id}-{number}.mp4"
                archive.writestr(f"{example.folder}/{name}", take)
                listing.append((name, *about, None))
            yield sink.drain()
        for folder, listing in listings.items():
            archive.writestr(f"{folder}/clips.csv", codecs.BOM_UTF8 + csv_lines(listing))
    yield sink.drain()


def _takes(example: Example) -> list[bytes]:
    # The server starts without the video libraries.
    from sentinel.video.takes import ANY_GESTURE, ONE_FOLD, Framing, Moment, cut_takes

    clip = example.clip
    if not clip or not clip.video:
        raise SentinelError("It has no clip.")
    framing = ONE_FOLD if example.alert.gesture == SIGNAL_FOR_HELP else ANY_GESTURE
    moments = sorted(Moment(fold.time_s, fold.hand) for fold in clip.folds)
    if moments and not example.alert.hand_signal:
        # Recognisers of arms read a few seconds at a time, so the repeats stay in one take.
        bout = [each for each in moments if each.time_s - moments[0].time_s <= _LONGEST_BOUT_S]
        framing = Framing(bout[-1].time_s - bout[0].time_s + _BODY_LEAD_S, _BODIES_WIDE)
        moments = [Moment(bout[-1].time_s, bout[len(bout) // 2].hand)]
    try:
        with _on_disk(clip.video) as path:
            takes = list(cut_takes(path, moments, framing))
    except VaultError:
        raise
    except SentinelError, FileNotFoundError:
        raise SentinelError("Its clip cannot be read.") from None
    if not takes:
        raise SentinelError("Its clip does not show a whole gesture.")
    return takes


@contextmanager
def _on_disk(video: ClipFile) -> Iterator[Path]:
    """A copy, since the clip may be in the evidence store, or move there meanwhile."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, video.path.name)
        copy.write_bytes(video.read_bytes())
        yield copy


class _Sink(io.RawIOBase):
    """It cannot seek, which makes `zipfile` write each byte once and for all."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(self._parts[-1])

    def drain(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)
