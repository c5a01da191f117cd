"""Enrols each person's five numbers from whole, uncut takes, and tries them on other takes."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.hand_shapes.clips import Hold
from benchmarks.hand_shapes.tally import Tally
from sentinel.geometry import Floats
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.gestures.shapes.features import measure
from sentinel.gestures.shapes.outline import skin_outline
from sentinel.perception import Perception
from sentinel.training.data.clip import Clip
from sentinel.training.enrolment.learning import held_frames, learn
from sentinel.training.enrolment.reading import ClipReader, close_up_hand
from sentinel.video.enhancement import EnhancedFrame


def on_left_out_takes(holds: Sequence[Hold], models: Perception, work: Path, tally: Tally) -> None:
    read = cache(ClipReader(models.settings, work, None).read)
    whole = [replace(hold.clip, first=0, stop=None) for hold in holds if hold.fingers]
    takes = sorted({clip.path.stem: clip.person for clip in whole}.items())

    @cache
    def enrolled(*chosen: str) -> Enrolment:
        shapes: dict[str, list[Floats]] = {}
        for clip in whole:
            if clip.path.stem in chosen:
                shapes.setdefault(clip.label, []).append(read(clip))
        return learn(held_frames(shapes, gloved=False), gloved=False)

    for hold in holds:
        frames = _features(hold.clip, models)
        for size, word in ((2, "two takes"), (1, "one take")):
            for chosen in itertools.combinations(takes, size):
                names, (person, *others) = [it[0] for it in chosen], {it[1] for it in chosen}
                is_own = person == hold.clip.person
                if others or hold.clip.path.stem in names:
                    continue
                enrolment = enrolled(*names)
                answers = [
                    None if it is None else enrolment.match(enrolment.similarities(it))
                    for it in frames
                ]
                if hold.fingers:
                    whose = "Own" if is_own else "Another person's"
                    tally.add(f"{whose} {word}", hold.clip.label, answers)
                elif is_own and size == 2:
                    tally.add("A fist, which should be rejected", None, answers)


def _features(clip: Clip, models: Perception) -> list[Floats | None]:
    found = []
    for frame in map(EnhancedFrame, clip.frames()):
        pose = close_up_hand(frame, models.palms, models.landmarks)
        outline = pose and skin_outline(frame, pose)
        found.append(measure(outline) if outline else None)
    return found
