"""Checks that there is enough of each class to learn it from."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip
from sentinel.training.progress import with_progress

MIN_CLIPS = 3

logger = logging.getLogger(__name__)


def usable_clips(
    clips: Sequence[Clip], part: str, is_found: Callable[[Clip], object], may_lack: Collection[str]
) -> list[Clip]:
    """Those in which `part`, a hand or a person, is found. Some classes may well lack one."""
    usable = []
    for clip in with_progress(clips, "Reading clips"):
        if is_found(clip):
            usable.append(clip)
        elif clip.label not in may_lack:
            logger.warning('No %s was found in "%s", so it is left out.', part, clip)
    return usable


def check_counts(clips: Sequence[Clip], gestures: Collection[str], part: str, which: str) -> None:
    if not gestures:
        raise SentinelError("There is no gesture to train on. Add clips of one.")
    counts = Counter(clip.label for clip in clips)
    for name in sorted(gestures):
        if counts[name] < MIN_CLIPS:
            raise SentinelError(
                f'The class "{name}" needs at least {MIN_CLIPS} clips {which}, and has '
                f"{counts[name]}. Add clips that show the whole {part}, well lit."
            )
