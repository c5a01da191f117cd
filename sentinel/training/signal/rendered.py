"""Takes with the landmark model's own mistakes: simulated hands, rendered, compressed and read."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Box
from sentinel.gestures.clip import Landmarks
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.pose import HandPose, palm_centre, tilt
from sentinel.hands.trail import SURE_PRESENCE, Trail
from sentinel.simulation.conditions import CONDITIONS
from sentinel.simulation.recording import write_video
from sentinel.simulation.scene import Scene
from sentinel.training.signal.kinematic import hard_look_alike
from sentinel.training.signal.takes import Take
from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.files import VideoFile

_LOOK_ALIKE_S = 4.5
_SCENE_SEEDS = 5000
"""Scenes from this seed on are kept for tuning and reporting."""


def rendered_take(reader: LandmarkReader, rng: Generator) -> Take | None:
    """A signal or a look-alike in one of the simulator's conditions, unless it cannot be read."""
    condition = CONDITIONS[str(rng.choice(list(CONDITIONS)))]
    hand_px = min(24 * math.exp(rng.exponential(0.42)), 96)
    scene = condition(int(rng.integers(_SCENE_SEEDS)), hand_px)
    if rng.random() < 0.55:
        scene = _with_look_alike(scene, rng)
    poses = list(_read(scene, reader, hand_px))
    folds = next((made.folds for made in scene.signals), ())
    return Take(Landmarks.of(poses), folds) if len(poses) >= 10 else None


def _with_look_alike(scene: Scene, rng: Generator) -> Scene:
    actor, *others = scene.actors
    act = replace(actor.performances[0], movement=hard_look_alike(rng, _LOOK_ALIKE_S))
    duration_s = min(act.start_s + _LOOK_ALIKE_S, scene.duration_s)
    return replace(
        scene, actors=(replace(actor, performances=(act,)), *others), duration_s=duration_s
    )


def _read(scene: Scene, reader: LandmarkReader, hand_px: float) -> Iterator[HandPose]:
    """Follows the hand as the pipeline does, but is told where it is whenever it is lost."""
    act = scene.actors[0].performances[0]
    times_s = np.arange(act.start_s, scene.duration_s - 0.5, 0.4).tolist()
    places = [
        person.hands[act.side] for at in times_s for person in scene.truth(at) if person.actor == 0
    ]
    around = Box.around(np.concatenate(places)).padded(0.7 * hand_px)
    # Filming only this window is several times cheaper. H.264 works in blocks of 16 pixels.
    window = Box(*(16 * round(edge / 16) for edge in around.padded(8)))
    with TemporaryDirectory() as folder:
        write_video(scene, Path(folder, "hand.mp4"), window)
        with VideoFile(Path(folder, "hand.mp4")) as video:
            frames = [EnhancedFrame(frame) for frame in video if frame.time_s >= act.start_s]
    frames = frames[:: math.ceil(scene.sensor.fps / 20)]
    while frames:
        first, *frames = frames
        for person in scene.truth(first.time_s):
            if person.actor == 0:
                joints = person.hands[act.side] - window[:2]
                length_px = 0.95 * person.hand_px[act.side]
                pose = reader.read(first, palm_centre(joints), length_px, float(tilt(joints)))
                if pose.presence >= SURE_PRESENCE:
                    trail = Trail(reader, first, pose, np.zeros(2))
                    yield from (pose, *trail.follow(frames))
                    frames = [frame for frame in frames if frame.time_s > trail.tried_s]
