"""Measures a ready vocabulary from video files to gestures, on people that it has never seen.

    python -m benchmarks.harsh.vocabularies fr_gesture [REAL_FOOTAGE...]

Nobody commands anything in the real footage, so every gesture there is false.
"""

from collections import Counter
from itertools import cycle
from pathlib import Path
from typing import Annotated, Literal

import typer

from benchmarks.harsh import footage
from sentinel.config.recognition import Recognition
from sentinel.events import Gesture
from sentinel.gestures.body.model import RESTING
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.simulation.recording import film_once
from sentinel.training.vocabularies.syllabus import VOCABULARIES, Vocabulary
from sentinel.video.files import VideoFile
from sentinel.video.recordings import video_files

OTHERS_PER_PERSON = 3


def gestures_in(path: Path, perception: Perception) -> tuple[list[Gesture], float]:
    """With the video's length in seconds."""
    pipeline, events = Pipeline(perception, ()), []
    with VideoFile(path) as video:
        for frame in video:
            events += pipeline.step(frame)
    return [*events, *pipeline.finish()], frame.time_s


def simulated(vocabulary: Vocabulary, perception: Perception, people: range, work: Path) -> None:
    """Each person is filmed in one condition. A clip is right if it gives its gesture alone."""
    commands = [name for name in vocabulary.classes if name not in RESTING]
    others = cycle(dict.fromkeys(vocabulary.others))
    outcomes = {condition: Counter() for condition in footage.VOCABULARY_CONDITIONS}
    for person, condition in zip(people, cycle(outcomes)):
        for action in (*commands, *(next(others) for _ in range(OTHERS_PER_PERSON))):
            path = work / f"{person}_{action}_{condition}.mp4"
            film_once(footage.vocabulary_scene(person, action, condition), path)
            names = [gesture.name for gesture in gestures_in(path, perception)[0]]
            if action not in commands:
                outcome = "other, false" if names else "other, silent"
            else:
                outcome = "right" if set(names) == {action} else "wrong" if names else "missed"
            outcomes[condition][outcome] += 1
            if outcome not in {"right", "other, silent"}:
                print(f"{path.name}: {', '.join(names) or 'nothing'}", flush=True)
    for condition, counts in outcomes.items():
        print(f"Simulated, {condition}: {dict(sorted(counts.items()))}")


def real(perception: Perception, roots: list[Path]) -> None:
    total_s, count = 0.0, 0
    for path in video_files(roots):
        gestures, duration_s = gestures_in(path, perception)
        total_s, count = total_s + duration_s, count + len(gestures)
        for gesture in gestures:
            print(f"{path}: {gesture.name} at {gesture.time_s:.1f} s", flush=True)
    print(f"Real footage: {count} false gestures in {total_s / 60:.1f} min")


def main(
    name: Literal["firefighter", "fr_gesture"],
    real_footage: Annotated[list[Path] | None, typer.Argument(help="Measure only this.")] = None,
    model: Annotated[str | None, typer.Option(help="By default, the shipped one.")] = None,
    work: Path = Path("runs/harsh/vocabularies"),
    people: Annotated[int, typer.Option(min=1, help="How many to test on.")] = 16,
    development: Annotated[bool, typer.Option(help="Leave the test people unseen.")] = False,
) -> None:
    expect_callers(1)
    perception = Perception.load(Recognition(models=(model or f"{name}.onnx",)))
    if real_footage:
        real(perception, real_footage)
    else:
        tested = footage.DEVELOPMENT_PEOPLE if development else footage.VOCABULARY_TEST_PEOPLE
        simulated(VOCABULARIES[name], perception, tested[:people], work)


if __name__ == "__main__":
    typer.run(main)
