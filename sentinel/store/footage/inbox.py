"""Takes the journals of `sentinel analyze` into the database."""

import itertools
from pathlib import Path

from sentinel.store.footage import names
from sentinel.store.footage.journal import Heading, discard_journal, finished_journals, read_journal
from sentinel.store.footage.notes import Ended
from sentinel.store.footage.recordings import Recordings, new_recording

# Live alerts wait for each transaction, so none may be long.
_NOTES_AT_ONCE = 50
_CUT_OFF = Ended("failed", "The command ended before it had finished with this file.")


def take_in_journals(recordings: Recordings, folder: Path) -> None:
    for path in finished_journals(folder):
        _take_in(recordings, path)
        discard_journal(path)


def _take_in(recordings: Recordings, path: Path) -> None:
    lines = read_journal(path)
    if not isinstance(heading := next(lines, None), Heading):
        return
    if recordings.exists(path.stem):
        # A crash came before its journal was deleted.
        recordings.remove(path.stem)
    video = names.from_text(heading.path)
    recording = new_recording(path.stem, video.name, "command", video, 0)
    recording.state, recording.added_at = "running", heading.started_at
    recordings.add(recording)
    notes = (line for line in lines if not isinstance(line, Heading))
    for some in itertools.batched(notes, _NOTES_AT_ONCE, strict=False):
        recordings.note(recording.id, some)
    recordings.note(recording.id, [_CUT_OFF])
