"""Takes composed from real hands: held poses from photographs, joined by interpolation."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats, Image, Region
from sentinel.gestures.clip import Landmarks
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import PalmDetector
from sentinel.hands.pose import KNUCKLES, HandPose, hand_length, upright
from sentinel.simulation.choreography import Fold
from sentinel.simulation.space import ease
from sentinel.training.signal.noise import frame_times, hand_size_px, misread
from sentinel.training.signal.takes import Take
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame

Poses = dict[str, list[Floats]]
"""For each kind of pose, its stills: each a few upright readings, of shape (readings, 21, 2)."""

_KINDS = {
    "tucked": ("four", "4"),
    "fist": ("fist",),
    "open": ("palm", "5", "stop", "stop_inverted"),
    "nearly_fist": ("like", "dislike", "call", "mute", "0", "no_gesture"),
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names}
_NEXT = {
    "tucked": {"fist": 0.55, "open": 0.2, "other": 0.25},
    "fist": {"tucked": 0.35, "open": 0.35, "other": 0.3},
    "open": {"fist": 0.45, "tucked": 0.35, "other": 0.1, "nearly_fist": 0.1},
    "other": {"fist": 0.5, "tucked": 0.15, "open": 0.1, "other": 0.15, "nearly_fist": 0.1},
    "nearly_fist": {"fist": 0.2, "open": 0.5, "other": 0.3},
}
_READINGS = {"fist": 8, "tucked": 2}
"""How often each photograph is read, for the poses that are scarce or matter most."""
_ASPECTS = (9 / 16, 3 / 4, 1, 4 / 3, 16 / 9)
_PALM = [0, *KNUCKLES]
_AVERAGE_PALM = np.array([(0, 0.35), (-0.14, -0.17), (-0.02, -0.18), (0.08, -0.15), (0.18, -0.1)])
_BASE_OF = np.array([0] + [base for base in (0, *KNUCKLES) for _ in range(4)])


def read_poses(folder: Path, palms: PalmDetector, reader: LandmarkReader, rng: Generator) -> Poses:
    """From HaGRID's labelled landmarks, and from photographs as a distant camera sees them."""
    poses: Poses = defaultdict(list)
    for path in sorted(folder.glob("hagrid-landmarks/*.json")):
        for entry in json.loads(path.read_text()).values():
            for name, points in zip(entry["labels"], entry["landmarks"], strict=False):
                if points:
                    poses[_KIND_OF.get(name, "other")].append(_true_to_aspect(np.array(points)))
    for path in sorted([*folder.glob("hagrid/*/*.jpg"), *folder.glob("digits/*/*.jpg")]):
        image = np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), np.uint8)
        kind = _KIND_OF.get(path.parent.name, "other")
        for _ in range(_READINGS.get(kind, 1)):
            poses[kind] += _read_from_afar(image, palms, reader, rng)
    return dict(poses)


def _standard(points: Floats) -> Floats:
    shapes = upright(points, float(np.median(hand_length(points))))
    is_mirrored = (shapes[..., KNUCKLES[-1], 0] - shapes[..., KNUCKLES[0], 0]).mean() < 0
    return shapes * (-1 if is_mirrored else 1, 1)


def _true_to_aspect(fractions: Floats) -> Floats:
    """The image's shape is not recorded, so the one that gives the most usual palm is taken."""
    shapes = [_standard(fractions[None] * (aspect, 1)) for aspect in _ASPECTS]
    return min(shapes, key=lambda shape: float(np.abs(shape[0, _PALM] - _AVERAGE_PALM).sum()))


def _read_from_afar(
    image: Image, palms: PalmDetector, reader: LandmarkReader, rng: Generator
) -> Iterator[Floats]:
    frame = Frame.from_rgb(0, image)
    side = 1.4 * max(frame.width, frame.height)
    for palm in palms.find(frame, Region(*frame.box.centre, side, side))[:1]:
        hand = reader.read(frame, palm.centre, palm.length_px, palm.angle)
        is_dark = rng.random() < 0.3
        scale = 22 * (1.6 if is_dark else 1) * np.exp(rng.uniform(0, 0.9)) / hand.length_px
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        exposure = rng.uniform(0.12, 0.35) if is_dark else 1.0
        dim = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.3, 1.0)) * exposure
        pose, readings = HandPose(0, hand.points * scale, hand.presence), []
        for _ in range(4):
            noisy = np.clip(dim + rng.normal(0, 2, dim.shape), 0, 255).astype(np.uint8)
            packed = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
            seen = Frame.from_rgb(0, np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8))
            length_px, closed = hand.length_px * scale, hand.is_closed
            pose = reader.read(
                EnhancedFrame(seen), pose.centre, length_px, pose.angle, closed=closed
            )
            if pose.presence > 0.5:
                readings.append(pose.points)
        if len(readings) >= 3:
            yield _standard(np.array(readings))


def _narrowed(readings: Floats, rng: Generator) -> Floats:
    """The photographs show spread fingers. Held together, they are read as a narrower hand."""
    narrow = readings.copy()
    x = narrow[..., 0]
    x[:, 5:] += rng.uniform(0.5, 1.1) * (0.8 * x[:, _BASE_OF[5:]] - x[:, 5:])
    x *= rng.uniform(0.5, 1.0) * rng.uniform(0.75, 1.1, (len(x), 1))
    return narrow


def composed_take(poses: Poses, rng: Generator) -> Take:
    times = frame_times(6.0, rng)
    stills = {kind: each[rng.integers(len(each))] for kind, each in poses.items()}
    for kind in ("tucked", "open"):
        if rng.random() < 0.45:
            stills[kind] = _narrowed(stills[kind], rng)
    palm = stills["tucked"].mean(axis=0)[_BASE_OF]

    likeness = rng.uniform(0, 0.9)

    def held(kind: str) -> Floats:
        if kind == "other":
            stills[kind] = poses[kind][rng.integers(len(poses[kind]))]
        readings = stills[kind][rng.integers(len(stills[kind]), size=len(times))]
        # The stills are of different people, so their fingers are moved towards one palm.
        return np.asarray(readings + likeness * (palm - stills[kind].mean(axis=0)[_BASE_OF]))

    kind = str(rng.choice(["tucked", "open", "fist"]))
    points, folds = held(kind), []
    now_s, tempo_s = rng.uniform(0.2, 1.5), np.exp(rng.uniform(np.log(0.03), np.log(1.0)))
    while now_s < times[-1]:
        following = str(rng.choice(list(_NEXT[kind]), p=list(_NEXT[kind].values())))
        move_s, hold_s = tempo_s * rng.uniform(0.6, 1.6), rng.uniform(0.2, 1.1)
        points = points + (held(following) - points) * ease((times - now_s) / move_s)[:, None, None]
        if (kind, following) == ("tucked", "fist"):
            folds.append(Fold(now_s, now_s + move_s, now_s + move_s + hold_s))
        kind, now_s = following, now_s + move_s + hold_s
    sway = rng.normal(0, rng.uniform(0, 0.03), (len(times), 1, 2)).cumsum(axis=0)
    return Take(Landmarks(times, misread(points + sway, hand_size_px(rng), rng)), tuple(folds))
