"""Gathers the takes, trains the network on them and writes the model file."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from rich.console import Console
from rich.progress import track

from sentinel.errors import SentinelError
from sentinel.events import SIGNAL_FOR_HELP
from sentinel.gestures.clip import Landmarks
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.hands.landmarks import LANDMARK_MODEL, LandmarkReader
from sentinel.hands.palms import PALM_MODEL, PalmDetector
from sentinel.hands.pose import hand_length
from sentinel.inference.models import find_model
from sentinel.store.atomic import drafting
from sentinel.training.export import export
from sentinel.training.fitting import Batch, Schedule, fit, reshuffled
from sentinel.training.heatmap_network import HeatmapNetwork
from sentinel.training.signal import signing
from sentinel.training.signal.kinematic import kinematic_take
from sentinel.training.signal.noise import hand_size_px, misread, refilmed
from sentinel.training.signal.rendered import rendered_take
from sentinel.training.signal.stills import composed_take, read_poses
from sentinel.training.signal.takes import AGES_S, Take

BATCH_SIZE = 128
_CLIPS_PER_TAKE = 8
_BATCHES_MIXED = 10
_RENDERED_PARTS, _TAKES_PER_PART = 20, 50

Source = Callable[[Generator], Take]


def train_signal(hands: Path, output: Path, work: Path, schedule: Schedule) -> None:
    """`hands` holds the real training data. `work` keeps what an interrupted run can reuse."""
    work = work / f"seed-{schedule.seed}"
    sources = gather(hands, work, schedule.seed)
    torch.manual_seed(schedule.seed)
    network = HeatmapNetwork(classes=2)
    fit(network, partial(batches, sources), schedule, work / "checkpoint.pt")
    example = next(batches(sources, np.random.default_rng(0))).inputs
    classes = NO_GESTURE, SIGNAL_FOR_HELP
    export(
        network,
        example,
        output,
        kind="landmarks",
        classes=classes,
        ages_s=AGES_S,
        keep_weights=True,
    )
    (work / "checkpoint.pt").unlink()


def gather(hands: Path, work: Path, seed: int) -> dict[Source, float]:
    """Each source of takes, with its share of the training clips."""
    for name in ("hagrid", "hagrid-landmarks", "digits", "signing-landmarks.npz"):
        if not (hands / name).exists():
            raise SentinelError(f'"{hands}" has no "{name}". See docs/training.md for the data.')
    palms = PalmDetector(find_model(PALM_MODEL))
    reader = LandmarkReader(find_model(LANDMARK_MODEL))
    rng = np.random.default_rng(seed)
    poses = _kept(work / "stills.pickle", lambda: read_poses(hands, palms, reader, rng))
    signs = signing.read_frames(hands / "signing-landmarks.npz", signing.TRAINING)
    rendered = [
        take
        for part in track(range(_RENDERED_PARTS), "Rendering", console=Console(stderr=True))
        for take in _kept(work / f"rendered-{part}.pickle", partial(_render, reader, seed, part))
    ]
    return {
        kinematic_take: 0.22,
        partial(_varied_take, rendered): 0.33,
        partial(composed_take, poses): 0.25,
        partial(_signing_take, signing.follow_hands(signs)): 0.2,
    }


def batches(sources: dict[Source, float], rng: Generator) -> Iterator[Batch]:
    makers, shares = list(sources), list(sources.values())
    while True:
        drawn = [
            refilmed(makers[source](rng), rng).draw(rng, _CLIPS_PER_TAKE)
            for source in rng.choice(
                len(makers), _BATCHES_MIXED * BATCH_SIZE // _CLIPS_PER_TAKE, p=shares
            )
        ]
        yield from reshuffled(drawn, _BATCHES_MIXED, rng)


def _render(reader: LandmarkReader, seed: int, part: int) -> list[Take]:
    rng = np.random.default_rng([seed, 1, part])
    return list(filter(None, (rendered_take(reader, rng) for _ in range(_TAKES_PER_PART))))


def _varied_take(takes: list[Take], rng: Generator) -> Take:
    """There are few enough rendered takes to be learnt by heart, unless each use differs."""
    take = takes[rng.integers(len(takes))].retimed(np.exp(rng.normal(0, 0.18)))
    length_px = float(np.median(hand_length(take.landmarks.points)))
    points = misread(take.landmarks.points / length_px, 120, rng) * length_px / 120
    return Take(Landmarks(take.landmarks.times_s, points * rng.uniform(0.85, 1.2)), take.folds)


def _signing_take(hands: list[Landmarks], rng: Generator) -> Take:
    hand = hands[rng.integers(len(hands))]
    start = rng.integers(max(len(hand.times_s) - 120, 1))
    rows = slice(start, start + 120, rng.integers(1, 3))
    points = hand.points[rows] / np.median(hand_length(hand.points))
    landmarks = Landmarks(hand.times_s[rows], misread(points, hand_size_px(rng), rng))
    return Take(landmarks).retimed(rng.uniform(0.85, 1.8))


def _kept[Kept](path: Path, make: Callable[[], Kept]) -> Kept:
    if not path.exists():
        with drafting(path) as draft:
            draft.write_bytes(pickle.dumps(make()))
    kept: Kept = pickle.loads(path.read_bytes())
    return kept
