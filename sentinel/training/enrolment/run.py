"""From clips to an enrolment file."""

import logging
from collections.abc import Sequence
from pathlib import Path

from sentinel.bodies.gloves import Colour
from sentinel.config.recognition import Recognition
from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.store.atomic import replacing
from sentinel.training.data.clip import Clip
from sentinel.training.enrolment.learning import held_frames, learn
from sentinel.training.enrolment.reading import ClipReader
from sentinel.training.enrolment.trial import Trial
from sentinel.training.progress import with_progress

_FEWEST_FRAMES = 3

logger = logging.getLogger(__name__)


def enrol(
    clips: Sequence[Clip], colour: Colour | None, settings: Recognition, cache: Path
) -> tuple[Enrolment, Trial]:
    """Each clip's label names its shape. `colour` is the gloves', or None for bare hands."""
    reader = ClipReader(settings, cache, colour)
    gloved = colour is not None
    takes: dict[str, list[Floats]] = {clip.label: [] for clip in clips}
    last = {clip.label: clip for clip in clips}
    for clip in with_progress(clips, "Reading hands"):
        if len(take := reader.read(clip)):
            takes[clip.label].append(take)
            continue
        missing = f'No {"glove of that colour" if gloved else "bare hand"} was found in "{clip}".'
        if clip is last[clip.label] and not takes[clip.label]:
            raise SentinelError(
                f"{missing} Check --gloves, and film the hand in good light, close up or raised "
                "beside the shoulder."
            )
        logger.warning("%s It is left out.", missing)
    held = held_frames(takes, gloved=gloved)
    for name, each in held.items():
        if (count := sum(map(len, each))) < _FEWEST_FRAMES:
            raise SentinelError(
                f'The shape "{name}" was seen clearly in {count} of the {_FEWEST_FRAMES} frames '
                "that it needs. Film it again, held still for three seconds."
            )
    return learn(held, gloved=gloved), Trial.of(held, gloved=gloved)


def save(enrolment: Enrolment, path: Path) -> None:
    try:
        with replacing(path) as partial:
            partial.write_text(enrolment.model_dump_json() + "\n", encoding="utf-8")
    except OSError as error:
        raise SentinelError(f'Cannot write "{path}": {error.strerror}. Name another.') from error
