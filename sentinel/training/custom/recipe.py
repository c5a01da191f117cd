"""Checks the clips, trains a network on them and writes the model file."""

import hashlib
import logging
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

from sentinel.gestures.model import GestureModel
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.inference.models import find_model
from sentinel.training.custom.depth_lessons import DepthLessons
from sentinel.training.custom.lessons import Lessons
from sentinel.training.custom.loss import gesture_loss
from sentinel.training.custom.plan import Plan
from sentinel.training.data.cache import fingerprint
from sentinel.training.data.clip import Clip
from sentinel.training.data.counts import check_counts, usable_clips
from sentinel.training.data.readers import Readers
from sentinel.training.data.splits import people_in
from sentinel.training.export import export, load_weights
from sentinel.training.fitting import Schedule, cross_entropy, fit
from sentinel.training.heatmap_network import HeatmapNetwork
from sentinel.training.joint_network import JointNetwork
from sentinel.training.progress import with_progress
from sentinel.training.table2_network import Table2Network

_MIN_STEPS_PER_EPOCH = 25

logger = logging.getLogger(__name__)


def train(clips: Sequence[Clip], plan: Plan, readers: Readers, output: Path, work: Path) -> None:
    """An interrupted run leaves a checkpoint in `work`, which only the very same run picks up."""
    classes = (NO_GESTURE, *sorted({clip.label for clip in clips} - {NO_GESTURE}))
    check_counts(clips, classes[1:], "hand", "to train on")
    lessons: Lessons | DepthLessons
    if plan.depth:
        for clip in with_progress(clips, "Reading depth"):
            readers.depth.read(clip)
        lessons = DepthLessons(clips, readers.depth.read, classes, plan.frame_count)
    else:
        clips = usable_clips(clips, "hand", readers.hands.read, may_lack={NO_GESTURE})
        check_counts(clips, classes[1:], "hand", "in which a hand was found")
        lessons = Lessons(clips, readers.hands.read, classes, plan.kind, plan.frame_count)

    design = plan.design
    start = plan.start or (find_model(design.start) if design.start else None)
    network = _build(plan, classes, start)
    steps = max(math.ceil(len(clips) / design.batch_size), _MIN_STEPS_PER_EPOCH)
    schedule = Schedule(plan.epochs, steps, design.learning_rate, plan.seed)
    checkpoint = work / "checkpoints" / f"{_identity(clips, plan, start, readers)}.pt"
    if checkpoint.exists():
        logger.info("Going on from where the same run was interrupted.")
    batches = partial(lessons.batches, design.batch_size)
    fit(network, batches, schedule, checkpoint, cross_entropy if plan.depth else gesture_loss)
    trained_on = {*people_in(clips), *(GestureModel(start).trained_on if start else ())}
    export(
        network,
        next(batches(np.random.default_rng(0))).inputs,
        output,
        kind=plan.kind,
        classes=classes,
        ages_s=lessons.ages_s,
        notes={"two_handed": lessons.two_handed, "trained_on": sorted(trained_on)},
        keep_weights=True,
    )
    checkpoint.unlink()


def _build(plan: Plan, classes: Sequence[str], start: Path | None) -> nn.Module:
    torch.manual_seed(plan.seed)
    network: nn.Module
    if plan.network == "table2":
        network = Table2Network(len(classes), plan.frame_count, channels=1 if plan.depth else 3)
    else:
        network = {"joints": JointNetwork, "heatmap": HeatmapNetwork}[plan.network](len(classes))
    if start:
        load_weights(network, start, with_head=GestureModel(start).classes == classes)
    return network


def _identity(clips: Sequence[Clip], plan: Plan, start: Path | None, readers: Readers) -> str:
    weights = start and hashlib.sha256(start.read_bytes()).hexdigest()
    data = [(clip.label, clip.identity()) for clip in clips]
    return fingerprint(plan, weights, readers.hands.detector, data)
