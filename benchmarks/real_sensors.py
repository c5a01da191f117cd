"""What the default models make of real thermal, dark and depth footage.

python -m benchmarks.real_sensors thermal DATA      # TNO: people found, thermal against visible
python -m benchmarks.real_sensors dark DATA         # ARID: people, arms and events
python -m benchmarks.real_sensors depth DATA        # UTD-MHAD: extremities and the separator
python -m benchmarks.real_sensors recognise DATA    # UTD-MHAD: odd people train, even people test
"""

import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import typer

from sentinel.bodies.pose import Activity, Needs
from sentinel.bodies.trunk import SURE, WRISTS
from sentinel.config.recognition import Recognition
from sentinel.config.sensor import RGB, Sensor
from sentinel.config.site import Config
from sentinel.detection.depth import DepthDetector
from sentinel.detection.people import Joint
from sentinel.geometry import Box
from sentinel.gestures.body.model import BodyModel
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.training.body.learners import train_body
from sentinel.training.body.scoring import take_scores
from sentinel.training.body.takes import BodyTake
from sentinel.training.data.bodies import main_person
from sentinel.training.witness import BodyWitness
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.files import VideoFile
from sentinel.video.frame import Frame
from sentinel.video.sensors import SensorAdapter

CLEAR_SCORE = 0.4
THERMAL = Sensor(kind="thermal")
DEPTH, DEPTH_FPS, KINECT_FOCAL_PX = Sensor(kind="depth"), 7.5, 285.6
ACTIONS = {"1": "swipe", "3": "wave", "6": "arms_crossed", "9": "circle", "23": "walk"}
# Looked at while the depth detector was designed, so never reported on.
SEEN_PERSON = 1
KINECT_HEAD, KINECT_WRISTS, KINECT_ANKLES = [0], [6, 10], [14, 18]

app = typer.Typer()


def people_in(detector, frame, spot=None):
    found = detector.detect(EnhancedFrame(frame), spot or frame.box, 160 if spot else 512)
    return [person for person in found if person.score >= CLEAR_SCORE]


def followed(perception, frames, sensor=RGB):
    """The main person's poses, as the pipeline reads them."""
    witness = BodyWitness(Needs(frozenset(Activity)))
    perception = replace(perception, recognisers=(), body_recognisers=(witness,))
    pipeline = Pipeline(perception, (), sensor=sensor)
    for frame in frames:
        pipeline.step(frame)
    return main_person(witness.bodies)


@app.command()
def thermal(data: Path):
    """There are no labels, and a few pictures hold nobody. Each count is of pictures."""
    detector, root = Perception.load(Recognition()).detector, data / "harsh/thermal"
    names = sorted(each.name for each in root.glob("*_sequence"))
    scenes = {name: (f"{name}/thermal/*", f"{name}/visual/*") for name in names}
    for name, patterns in (scenes | {"smoke": ("*/IR_*", "*/VIS_*")}).items():
        pairs = list(zip(*(sorted(root.glob(each)) for each in patterns), strict=True))
        counts = Counter()
        for paths in pairs:
            warm, visible = (
                Frame.from_rgb(0, cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)) for path in paths
            )
            adapted, spot = SensorAdapter(THERMAL).adapt(warm), warmest_spot(warm)
            for kind, frame in (("visible", visible), ("as rgb", warm), ("thermal", adapted)):
                counts[f"{kind}, whole"] += bool(people_in(detector, frame))
                counts[f"{kind}, zoomed"] += bool(people_in(detector, frame, spot))
        print(f"{name}, of {len(pairs)}: {dict(counts)}")


def warmest_spot(frame):
    """It stands in for the movement that would draw a zoomed look in video."""
    grey = frame.planes.y.astype(np.float32)
    spots = cv2.GaussianBlur(grey, (0, 0), 3) - cv2.GaussianBlur(grey, (0, 0), 15)
    return Box.centred(*cv2.minMaxLoc(spots)[3], 0.3 * frame.height, 0.3 * frame.height)


@app.command()
def dark(data: Path):
    perception = Perception.load(Recognition())
    for path in sorted((data / "harsh/dark").glob("*.mp4")):
        with VideoFile(path) as video:
            frames = [frame.copy() for frame in video]
        looks = [people_in(perception.detector, frame) for frame in frames[::10]]
        armed = sum(any((p.keypoints[WRISTS, 2] >= SURE).all() for p in look) for look in looks)
        verdicts = Counter(pose.activity.value for pose in followed(perception, frames))
        pipeline = Pipeline(perception, Config().rules)
        events = [event for frame in frames for event in pipeline.step(frame)] + pipeline.finish()
        print(
            f"{path.stem}: a person in {sum(map(bool, looks))} of {len(looks)} looks, "
            f"both wrists in {armed}; poses {dict(verdicts)}; {len(events)} events"
        )


def depth_clips(data):
    for key, pictures in np.load(data / "body/utd-mhad-depth.npz").items():
        action, person = re.match(r"a(\d+)_s(\d+)", key).groups()
        frames = [Frame.from_counts(n / DEPTH_FPS, each) for n, each in enumerate(pictures)]
        yield key, ACTIONS[action], int(person), frames


def errors_m(keypoints, skeleton):
    """From the Kinect's own joints, across the picture, whichever way round the sides are."""
    projected = (160, 120) + KINECT_FOCAL_PX * skeleton[:, :2] * (1, -1) / skeleton[:, 2:]
    for name, ours, theirs in (
        ("head", [Joint.NOSE], KINECT_HEAD),
        ("wrists", WRISTS, KINECT_WRISTS),
        ("ankles", [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE], KINECT_ANKLES),
    ):
        orders = (theirs, theirs[::-1])
        apart = min((np.hypot(*(keypoints[ours, :2] - projected[it]).T) for it in orders), key=sum)
        yield name, apart * skeleton[0, 2] / KINECT_FOCAL_PX
        if name == "wrists" and skeleton[theirs, 1].max() > skeleton[2, 1] + 0.1:
            highest = projected[theirs[skeleton[theirs, 1].argmax()]]
            nearest_px = np.hypot(*(keypoints[ours, :2] - highest).T).min()
            yield "raised wrist", [nearest_px * skeleton[0, 2] / KINECT_FOCAL_PX]


@app.command()
def depth(data: Path):
    perception, detector = Perception.load(Recognition()), DepthDetector()
    skeletons = np.load(data / "body/utd-mhad-skeletons.npz")
    found, errors, verdicts, events = Counter(), defaultdict(list), defaultdict(Counter), 0
    for key, action, person, frames in depth_clips(data):
        if person == SEEN_PERSON:
            continue
        for frame, skeleton in zip(frames, skeletons[key][::4], strict=False):
            people = detector.detect(frame, frame.box, 512)
            found[len(people)] += 1
            for name, apart_m in errors_m(people[0].keypoints, skeleton) if people else ():
                errors[name].extend(apart_m)
        verdicts[action].update(pose.activity.value for pose in followed(perception, frames, DEPTH))
        pipeline = Pipeline(perception, Config().rules, sensor=DEPTH)
        events += sum(len(pipeline.step(frame)) for frame in frames)
    print(f"Pictures by the number of people found: {dict(found)}. Two-arm waves: {events}")
    for name, apart_m in errors.items():
        median_m, within = np.median(apart_m), np.mean(np.array(apart_m) < 0.15)
        print(f"{name}: median {median_m:.2f} m, {within:.0%} within 0.15 m of {len(apart_m)}")
    for action, counts in verdicts.items():
        print(action, {name: f"{count / counts.total():.0%}" for name, count in counts.items()})


@app.command()
def recognise(data: Path, network: str = "skeleton-svm"):
    """For the recognisers that read joints."""
    perception = Perception.load(Recognition())
    takes = [
        BodyTake(action, str(person), followed(perception, frames, DEPTH), "depth")
        for _, action, person, frames in depth_clips(data)
    ]
    with tempfile.TemporaryDirectory() as folder:
        train_body(
            network, [it for it in takes if int(it.person) % 2], path := Path(folder, "m.onnx")
        )
        model = BodyModel(path)
        answers = Counter(
            (it.label, model.labels[1 + take_scores(model, it.poses)[1:].argmax()])
            for it in takes
            if int(it.person) % 2 == 0
        )
    right = sum(count for (label, answer), count in answers.items() if label == answer)
    print(f"{network}: {right} of {answers.total()}", dict(answers))


if __name__ == "__main__":
    app()
