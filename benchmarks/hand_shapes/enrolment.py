"""Enrols each person's five numbers from some takes, and tries them on the other takes."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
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


@dataclass(frozen=True, slots=True)
class _Enrolled:
    person: str
    takes: tuple[str, ...]
    enrolment: Enrolment


def on_left_out_takes(holds: Sequence[Hold], models: Perception, work: Path, tally: Tally) -> None:
    read = cache(ClipReader(models.settings, work, None).read)
    cut = [hold.clip for hold in holds if hold.fingers]
    uncut = [replace(clip, first=0, stop=None) for clip in cut]
    ways = {
        "two cut takes": list(_enrolments(cut, 2, read)),
        "two uncut takes": list(_enrolments(uncut, 2, read)),
        "one uncut take": list(_enrolments(uncut, 1, read)),
    }
    for hold in holds:
        clip, frames = hold.clip, _features(hold.clip, models)
        for way, enrolments in ways.items():
            for each in (it for it in enrolments if clip.path.stem not in it.takes):
                match, similarities = each.enrolment.match, each.enrolment.similarities
                answers = [None if it is None else match(similarities(it)) for it in frames]
                if hold.fingers:
                    whose = "Own" if each.person == clip.person else "Another person's"
                    tally.add(f"{whose} {way}", clip.label, answers)
                elif each.person == clip.person:
                    tally.add(f"A fist against own {way}", None, answers)


def _enrolments(
    clips: Sequence[Clip], size: int, read: Callable[[Clip], Floats]
) -> Iterator[_Enrolled]:
    """One from each choice of `size` takes by one person."""
    for person in sorted({clip.person for clip in clips}):
        own = sorted({clip.path.stem for clip in clips if clip.person == person})
        for takes in itertools.combinations(own, size):
            shapes: dict[str, list[Floats]] = {}
            for clip in clips:
                if clip.path.stem in takes and len(features := read(clip)):
                    shapes.setdefault(clip.label, []).append(features)
            yield _Enrolled(person, takes, learn(held_frames(shapes, gloved=False), gloved=False))


def _features(clip: Clip, models: Perception) -> list[Floats | None]:
    found = []
    for frame in map(EnhancedFrame, clip.frames()):
        pose = close_up_hand(frame, models.palms, models.landmarks)
        outline = skin_outline(frame, pose) if pose else None
        found.append(measure(outline) if outline else None)
    return found
