"""Accuracy of the two-arm wave, with the default settings.

python -m benchmarks.waves simulated     # recall in 1080p, by the waver's height and condition
python -m benchmarks.waves look-alikes   # false alerts among other movements of the arms
python -m benchmarks.waves harsh         # both default alerts in gear, smoke and darkness
python -m benchmarks.waves real DATA     # real clips, and UAV-GESTURE's skeletons
python -m benchmarks.waves composed DATA # real sweeps, shrunk to 80 px and set into a real street

The videos are kept in runs/scenes. Delete them after changing the simulator.
"""

import functools
import subprocess
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from benchmarks.simulated import replay
from sentinel.bodies.separator import Separator
from sentinel.bodies.trunk import Trunk
from sentinel.config.recognition import Recognition, Rule
from sentinel.events import SIGNAL_FOR_HELP, TWO_ARM_WAVE, Alert, Gesture
from sentinel.gestures.body.reader import BodySpotter
from sentinel.gestures.body.wave import TwoArmWave
from sentinel.rules.counter_gesture import CounterGesture
from sentinel.simulation.appearance import Gear
from sentinel.simulation.arms.operators import HARSH, operator
from sentinel.simulation.arms.scenes import arm_look_alikes, waving
from sentinel.simulation.recording import film_once
from sentinel.simulation.scenes import signalling
from sentinel.simulation.sensor import Sensor

# Tuning used seeds below 200.
EXAM_SEED = 9700
FOLDER = Path("runs/scenes")
CONDITIONS = {
    "80 px": {"height_px": 80},
    "80 px, four passers-by": {"height_px": 80, "passers_by": 4},
    "80 px, low light": {"height_px": 80, "sensor": Sensor(exposure=0.25, noise=3)},
    "80 px, 8 fps, CRF 33": {"height_px": 80, "sensor": Sensor(fps=8, crf=33)},
    "60 px": {"height_px": 60},
    "160 px": {"height_px": 160},
    "320 px, two passers-by": {"height_px": 320, "passers_by": 2},
    "640 px": {"height_px": 640},
}

app = typer.Typer(add_completion=False, description=__doc__)


def waves_in(video):
    """Its gestures, and its new alerts, each with the time at which it was reported."""
    events = list(replay(video))
    gestures = [it for _, it in events if isinstance(it, Gesture) and it.name == TWO_ARM_WAVE]
    alerts = [(at_s, it) for at_s, it in events if isinstance(it, Alert) and not it.continued]
    return gestures, [(at_s, it) for at_s, it in alerts if it.gesture.name == TWO_ARM_WAVE]


def sit(condition, seed):
    scene = waving(seed, **CONDITIONS[condition])
    name = "".join(filter(str.isalnum, condition))
    gestures, alerts = waves_in(film_once(scene, FOLDER / "waves" / f"{name}-{seed}.mp4"))
    delays_s = [
        at_s - scene.waves[2].peak_s
        for at_s, alert in alerts
        if alert.gesture.box.iou(scene.truth(alert.gesture.time_s)[0].box) > 0.3
    ]
    return len(gestures), delays_s[:1], len(alerts) - len(delays_s)


@app.command()
def simulated(each: int = 20, seed: int = EXAM_SEED, only: str = "", jobs: int = 2):
    """`each` scenes of exactly three waves for every condition, or `only` one."""
    print("| Waver | Alerted | Waves counted | Wrong person |\n|---|---|---|---|")
    all_delays_s = []
    with ProcessPoolExecutor(jobs) as pool:
        for condition in [only] if only else CONDITIONS:
            outcomes = pool.map(functools.partial(sit, condition), range(seed, seed + each))
            counts, delays_s, wrong = zip(*outcomes, strict=True)
            all_delays_s += [delay_s for found in delays_s for delay_s in found]
            alerted, counted = sum(map(len, delays_s)), f"{sum(counts)} of {3 * each}"
            print(f"| {condition} | {alerted} of {each} | {counted} | {sum(wrong)} |", flush=True)
    print("Seconds from the third wave's top (50%, 95%):", np.percentile(all_delays_s, [50, 95]))


def endure(condition, seed):
    """Whether three waves alert, and whether three folds of a 64 px hand do."""
    waver = operator(seed, TWO_ARM_WAVE, condition, duration_s=4, start_s=1, fps=15)
    signaller = signalling(seed, hand_px=64)
    (actor,) = signaller.actors
    if HARSH[condition].gear:
        gear = Gear.firefighter(np.random.default_rng(seed))
        actor = replace(actor, appearance=actor.appearance.wearing(gear))
    signaller = replace(signaller, actors=(actor,), sensor=waver.sensor, smoke=waver.smoke)
    return [
        any(isinstance(it, Alert) and it.gesture.name == name for _, it in replay(video))
        for name, scene in {TWO_ARM_WAVE: waver, SIGNAL_FOR_HELP: signaller}.items()
        for video in [film_once(scene, FOLDER / "waves" / f"{name}-{condition}-{seed}.mp4")]
    ]


@app.command()
def harsh(each: int = 12, seed: int = EXAM_SEED, jobs: int = 2):
    print("| Condition | Wave | Signal for Help |\n|---|---|---|")
    with ProcessPoolExecutor(jobs) as pool:
        for condition in ("clear", "gear", "smoke", "smoke_and_gear", "dark"):
            outcomes = pool.map(functools.partial(endure, condition), range(seed, seed + each))
            waves, signals = np.sum(list(outcomes), axis=0)
            print(f"| {condition} | {waves} of {each} | {signals} of {each} |", flush=True)


def watch(seed):
    scene = arm_look_alikes(seed, (80, 160, 320)[seed % 3], duration_s=60, size=(960, 540))
    return [*map(len, waves_in(film_once(scene, FOLDER / "waves" / f"look-alike-{seed}.mp4")))]


@app.command()
def look_alikes(minutes: int = 30, seed: int = EXAM_SEED, jobs: int = 2):
    """One person a minute, who moves their arms all the time."""
    with ProcessPoolExecutor(jobs) as pool:
        gestures, alerts = np.sum(list(pool.map(watch, range(seed, seed + minutes))), axis=0)
    print(f"{gestures} false waves and {alerts} false alerts in {minutes} minutes.")


def waves_of(skeletons):
    """Skeletons have no picture, so they join the pipeline at the separator."""
    arm_px = np.median([Trunk.of(pose.keypoints).arm_px for pose in skeletons])
    separator, spotter = Separator(), BodySpotter(TwoArmWave(), Recognition())
    rule = CounterGesture(Rule(gesture=TWO_ARM_WAVE))
    poses = [
        replace(pose, activity=separator.classify(pose.time_s, pose.keypoints, arm_px))
        for pose in skeletons
    ]
    gestures = [
        Gesture(TWO_ARM_WAVE, 1, made.time_s, pose.box, made.confidence)
        for end in range(len(poses))
        for made, pose in spotter.read(poses[max(end - 37, 0) : end + 1])
    ]
    return gestures, list(filter(None, map(rule.observe, gestures)))


@app.command()
def real(data: Path, folders: str = "body/clips/*,negatives/*,street,harsh/dark"):
    from benchmarks.skeletons import uav_takes  # It needs torch.

    found = defaultdict(list)
    for take in uav_takes(data / "body"):
        found[f"UAV-GESTURE {take.label}"].append(waves_of(take.poses))
    for pattern in filter(None, folders.split(",")):
        for video in sorted(data.glob(f"{pattern}/*.mp4")):
            found[str(video.parent.relative_to(data))].append(waves_in(video))
    print("| Footage | Alerted | Waves | In each |\n|---|---|---|---|")
    for name, clips in found.items():
        alerted, counts = sum(bool(alerts) for _, alerts in clips), [len(it) for it, _ in clips]
        print(f"| {name} | {alerted} of {len(clips)} | {sum(counts)} | {counts[:12]} |")


@app.command()
def composed(data: Path):
    """The people would be about 560 px tall if their clips showed their legs. Needs ffmpeg."""
    (FOLDER / "waves").mkdir(parents=True, exist_ok=True)
    for street in ("empty", "busy"):
        found = []
        for number, clip in enumerate(sorted(data.glob("body/clips/two-arm-sweep/*.mp4"))):
            video = FOLDER / "waves" / f"{street}-{clip.name}"
            paste = f"[1]scale=92:70[waver];[0][waver]overlay={200 + 280 * number}:240:shortest=1"
            inputs = ["-stream_loop", "1", "-i", data / f"street/{street}.mp4"]
            inputs += ["-stream_loop", "2", "-i", clip, "-filter_complex", paste]
            command = ["ffmpeg", "-v", "error", "-y", *inputs, "-preset", "superfast", video]
            subprocess.run(command, check=True)
            found.append([*map(len, waves_in(video))])
        print(f"{street}: waves and alerts in each: {found}")


if __name__ == "__main__":
    app()
