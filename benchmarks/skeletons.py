"""Scores the skeleton recognisers on real people whom they were not trained on.

python -m benchmarks.skeletons [--data ../shared/data/body] [--set NAME] [--network NAME]

Choose designs with the sets whose names end in -validation: see docs/body-benchmarks.md.
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from sentinel.bodies.pose import Activity, BodyPose
from sentinel.geometry import Box
from sentinel.gestures.body.graph import Skeleton, encode_graph
from sentinel.gestures.body.model import BodyModel
from sentinel.gestures.body.summary import encode_summary
from sentinel.inference.runtime import Network, read_graph
from sentinel.training.body import discriminant, motion_history, st_gcn, svm
from sentinel.training.body.course import Course, Example, Options
from sentinel.training.body.learners import train_body
from sentinel.training.body.takes import BodyTake

COCO_FROM_OPENPOSE = [0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8, 12, 9, 13, 10]
UAV_FPS, UTD_FPS = 25, 30
FRAMES_PER_POSE = 3
"""8.3 poses a second, about as many as a camera gives."""
WINDOW_S, STRIDE_S = 3.0, 0.5
MOST_TRIMMED = 0.15

KINECT = Skeleton(
    parents=(1, 1, 1, 2, 1, 4, 5, 6, 1, 8, 9, 10, 3, 12, 13, 14, 3, 16, 17, 18),
    parts=((0, 1, 2, 3), (4, 5, 6, 7), (8, 9, 10, 11), (12, 13, 14, 15), (16, 17, 18, 19)),
    opposites=(0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 16, 17, 18, 19, 12, 13, 14, 15),
    dimensions=3,
)
KINECT_LEARNERS = {
    "skeleton-svm": svm.learn,
    "skeleton-lda": partial(discriminant.learn, skeleton=KINECT),
    "motion-history": partial(motion_history.learn, skeleton=KINECT),
    "st-gcn": partial(st_gcn.learn, skeleton=KINECT),
}


def take_of(label, person, points, fps):
    """Both sets mark a missing joint with zeros."""
    keypoints = np.concatenate([points, points.any(axis=-1, keepdims=True)], axis=-1, dtype=float)
    poses = [
        BodyPose(frame / fps, Box.around(joints[joints[:, -1] > 0, :2]), joints, Activity.DYNAMIC)
        for frame, joints in enumerate(keypoints)
        if joints.any()
    ]
    return BodyTake(label, person, poses)


def uav_takes(data):
    return [
        take_of(
            *re.match(r"(\w+)/S(\d+)", key).groups(),
            points[::FRAMES_PER_POSE, COCO_FROM_OPENPOSE],
            UAV_FPS / FRAMES_PER_POSE,
        )
        for key, points in np.load(data / "uav-gesture.npz").items()
    ]


def utd_takes(data):
    return [
        take_of(*re.match(r"(a\d+)_s(\d+)", key).groups(), points, UTD_FPS)
        for key, points in np.load(data / "utd-mhad-skeletons.npz").items()
    ]


def windows_of(take):
    for start_s in np.arange(0, take.poses[-1].time_s - WINDOW_S, STRIDE_S):
        yield [pose for pose in take.poses if start_s <= pose.time_s <= start_s + WINDOW_S]


def answers_to_windows(network, train, test, options, path):
    """Just as `sentinel train` and a camera do it, except that "none" is not an answer."""
    train_body(network, train, path, options)
    model = BodyModel(path)
    return [
        (take.label, model.labels[1 + model.scores(window)[1:].argmax()])
        for take in test
        for window in windows_of(take)
    ]


class ActionCourse(Course):
    """Each take is one action in 3D, and a window is stretched over the whole of it."""

    def __init__(self, network, takes, options):
        super().__init__(network, takes, options)
        # The SVM's own measures are for flat COCO skeletons, so here it gets the plain samples.
        encode = encode_summary if network == "skeleton-lda" else encode_graph
        self.kind = replace(self.kind, encode=partial(encode, skeleton=KINECT))
        self.classes = self.classes[1:]

    def examples(self, rng):
        while True:
            for index in rng.permutation(len(self.takes)):
                trims = rng.uniform(-MOST_TRIMMED / 3, MOST_TRIMMED, 2)
                yield self.example_of(self.takes[index], *trims)

    def example_of(self, take, early=0.0, late=0.0):
        times_s = take.poses[-1].time_s * np.linspace(early, 1 - late, self.kind.samples)
        return Example(take.poses, times_s, self.classes.index(take.label), take.person)


def answers_to_actions(network, train, test, options, path):
    course = ActionCourse(network, train, options)
    path.write_bytes(KINECT_LEARNERS[network](course).SerializeToString())
    model = Network(read_graph(path))
    inputs, _ = course.encode([course.example_of(take) for take in test])
    return [
        (take.label, course.classes[model(window[None])[0].argmax()])
        for take, window in zip(test, inputs, strict=True)
    ]


def split(takes, is_tested):
    tested = [take for take in takes if is_tested(int(take.person))]
    return [take for take in takes if take not in tested], tested


def uav_folds(data):
    takes = uav_takes(data)
    return [split(takes, lambda person, fold=fold: person % 3 == fold) for fold in range(3)]


def uav_validation_folds(data):
    """Within the first fold's training people, who are the other two folds' test people."""
    takes, _ = uav_folds(data)[0]
    return [split(takes, pair.__contains__) for pair in ((1, 5), (4, 11), (13, 14))]


def utd_folds(data):
    return [split(utd_takes(data), lambda person: person % 2 == 0)]


def utd_validation_folds(data):
    [(odd, _)] = utd_folds(data)
    return [split(odd, left_out.__eq__) for left_out in (1, 3, 5, 7)]


SETS = {
    "uav-gesture": (uav_folds, answers_to_windows),
    "uav-gesture-validation": (uav_validation_folds, answers_to_windows),
    "utd-mhad": (utd_folds, answers_to_actions),
    "utd-mhad-validation": (utd_validation_folds, answers_to_actions),
}


def accuracy(answers):
    return np.mean([truth == answer for truth, answer in answers])


def report(name, network, data, options):
    folds_of, answer = SETS[name]
    began_s = time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        folds = [
            answer(network, train, test, options, Path(scratch, f"{index}.onnx"))
            for index, (train, test) in enumerate(folds_of(data))
        ]
    answers = [pair for fold in folds for pair in fold]
    mistakes = Counter(f"{truth} as {answer}" for truth, answer in answers if truth != answer)
    print(f"{name}, {network}: {accuracy(answers):.1%} of {len(answers)}")
    print("  folds:", ", ".join(f"{accuracy(fold):.1%} of {len(fold)}" for fold in folds))
    print("  mistakes:", ", ".join(f"{pair} {count}" for pair, count in mistakes.most_common(5)))
    print(f"  {time.process_time() - began_s:.0f} s of CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data/body"))
    parser.add_argument("--set", action="append", choices=SETS)
    parser.add_argument("--network", action="append", choices=KINECT_LEARNERS)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for name in arguments.set or ("uav-gesture", "utd-mhad"):
        for network in arguments.network or KINECT_LEARNERS:
            report(name, network, arguments.data, Options(arguments.epochs, arguments.seed))


if __name__ == "__main__":
    main()
