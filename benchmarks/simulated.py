"""Accuracy on simulated scenes, rendered to H.264 and scored through the real pipeline.

python -m benchmarks.simulated signals       # recall and wrong people, by condition and hand size
python -m benchmarks.simulated look-alikes   # false alerts in two hours of near misses

The videos are kept in runs/scenes. Delete them after changing the simulator.
"""

import functools
import json
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import typer

from sentinel.config.recognition import Recognition
from sentinel.config.site import Config
from sentinel.events import Alert, Event, Gesture
from sentinel.geometry import Box
from sentinel.inference.runtime import expect_callers
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.simulation.conditions import CONDITIONS
from sentinel.simulation.recording import film_once
from sentinel.simulation.scene import Scene
from sentinel.simulation.scenes import look_alikes as look_alike_scene
from sentinel.training.evaluation.scoring import hourly_rate
from sentinel.video.files import VideoFile

# Training uses seeds below 5000. Tuning used those from 5000, and signals up to 9299.
EXAM_SEED = 9300
SIZES_PX = (32, 40, 48, 64, 96)
LOOK_ALIKE_SEED, LOOK_ALIKE_S = 9000, 60

app = typer.Typer(add_completion=False, description=__doc__)


@dataclass(frozen=True)
class Outcome:
    condition: str
    seed: int
    hand_px: int
    alerted: bool
    wrong_person: int
    delay_s: float | None


@functools.cache
def perception() -> Perception:
    expect_callers(1)
    return Perception.load(Recognition())


def is_on_signaller(scene: Scene, gesture: Gesture) -> bool:
    """The box fits the signaller, or the signalling hand, better than anyone or any hand else."""
    signal = scene.signals[0]
    picture = Box(0, 0, scene.width, scene.height)
    fits = [
        (gesture.box.iou(box.intersection(picture)), person.actor)
        for person in scene.truth(gesture.time_s)
        for box in (person.box, *map(Box.around, person.hands.values()))
    ]
    overlap, actor = max(fits, default=(0, None))
    return overlap > 0 and actor == signal.actor


def replay(video: Path) -> Iterator[tuple[float, Event]]:
    """Each event with the time of the frame at which it was reported."""
    pipeline = Pipeline(perception(), Config().rules)
    with VideoFile(video) as frames:
        for frame in frames:
            yield from ((frame.time_s, event) for event in pipeline.step(frame))
    yield from ((frame.time_s, event) for event in pipeline.finish())


def sit(folder: Path, condition: str, seed: int, hand_px: int) -> Outcome:
    scene = CONDITIONS[condition](seed, hand_px)
    third = scene.signals[0].folds[2]
    video = film_once(scene, folder / f"{condition}-{seed}-{hand_px}.mp4")
    alerts = [(at_s, event) for at_s, event in replay(video) if isinstance(event, Alert)]
    right_s = [at_s for at_s, alert in alerts if is_on_signaller(scene, alert.gesture)]
    delay_s = next((at_s - third.closed_s for at_s in right_s if at_s >= third.start_s), None)
    return Outcome(
        condition, seed, hand_px, delay_s is not None, len(alerts) - len(right_s), delay_s
    )


def look_alike_video(folder: Path, seed: int) -> Path:
    """Filmed with the camera of each condition in turn."""
    sensor = list(CONDITIONS.values())[seed % len(CONDITIONS)](seed, 48).sensor
    scene = look_alike_scene(seed, LOOK_ALIKE_S, people=1, sensor=sensor)
    return film_once(scene, folder / f"look-alike-{seed}.mp4")


def watch(folder: Path, seed: int) -> tuple[int, int]:
    events = [event for _, event in replay(look_alike_video(folder, seed))]
    events = [event for event in events if not (isinstance(event, Alert) and event.continued)]
    alerts = sum(isinstance(event, Alert) for event in events)
    print(
        json.dumps({"seed": seed, "gestures": len(events) - alerts, "alerts": alerts}), flush=True
    )
    return len(events) - alerts, alerts


@app.command()
def signals(
    each: int = 15,
    seed: int = EXAM_SEED,
    hand_px: int = 0,
    only: str = "",
    folder: Path = Path("runs/scenes"),
    jobs: int = 2,
) -> None:
    """`each` scenes for every condition, or `only` one, at each hand size or at `hand_px`."""
    papers = [
        (condition, seed + number, hand_px or SIZES_PX[number % len(SIZES_PX)])
        for number in range(each)
        for condition in ([only] if only else CONDITIONS)
    ]
    groups = defaultdict(list)
    with ProcessPoolExecutor(jobs) as pool:
        for outcome in pool.map(functools.partial(sit, folder), *zip(*papers, strict=True)):
            print(json.dumps(asdict(outcome)), flush=True)
            for group in ((0, outcome.condition), (1, f"{outcome.hand_px} px"), (2, "all")):
                groups[group].append(outcome)
    print("| Scenes | Alerted | Wrong person |\n|---|---|---|")
    for (_, name), group in sorted(groups.items(), key=lambda item: item[0][0]):
        alerted, wrong = sum(o.alerted for o in group), sum(o.wrong_person for o in group)
        print(f"| {name} | {alerted} of {len(group)} | {wrong} |")
    delays_s = [outcome.delay_s for outcome in groups[2, "all"] if outcome.alerted]
    print("Seconds from the third fold (50%, 95%, worst):", np.percentile(delays_s, [50, 95, 100]))


@app.command()
def look_alikes(
    minutes: int = 120,
    seed: int = LOOK_ALIKE_SEED,
    folder: Path = Path("runs/scenes"),
    jobs: int = 2,
) -> None:
    """One person a minute, who makes look-alike movements all the time."""
    with ProcessPoolExecutor(jobs) as pool:
        counts = list(pool.map(functools.partial(watch, folder), range(seed, seed + minutes)))
    gestures, alerts = np.sum(counts, axis=0).tolist()
    rate = hourly_rate(alerts, minutes * LOOK_ALIKE_S, confidence=0.9)
    print(f"{gestures} false gestures and {alerts} false alerts in {minutes} minutes.")
    print(f"Alerts per camera-day: {24 * rate.per_hour:.0f}, at most {24 * rate.high:.0f} (95%).")


if __name__ == "__main__":
    app()
