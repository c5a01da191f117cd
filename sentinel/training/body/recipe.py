"""Checks the clips, reads their bodies and trains a body recogniser on them."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sentinel.bodies.pose import Activity
from sentinel.errors import SentinelError
from sentinel.gestures.body.kinds import KINDS
from sentinel.gestures.body.model import NO_PERSON, RESTING
from sentinel.gestures.recogniser import NO_GESTURE
from sentinel.training.body.course import Options
from sentinel.training.body.learners import train_body
from sentinel.training.body.takes import BodyTake, gesturing
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.cache import fingerprint
from sentinel.training.data.clip import Clip
from sentinel.training.data.counts import check_counts, usable_clips

logger = logging.getLogger(__name__)


def train(
    clips: Sequence[Clip],
    network: str,
    options: Options,
    reader: TakeReader,
    output: Path,
    work: Path,
) -> None:
    """An interrupted run leaves a checkpoint in `work`, which only the very same run picks up."""
    gestures = {clip.label for clip in clips} - RESTING
    check_counts(clips, gestures, "person", "to train on")
    if KINDS[network].needs.foreground:
        _refuse_stills([clip for clip in clips if clip.label in gestures], network)
    takes: list[BodyTake] = []

    def read(clip: Clip) -> bool:
        poses = reader.read(clip, KINDS[network].needs)
        if poses or clip.label in {NO_GESTURE, NO_PERSON}:
            takes.append(BodyTake(clip.label, clip.person, poses, clip.sensor or "rgb"))
        return bool(poses)

    found = usable_clips(clips, "person", read, may_lack={NO_GESTURE, NO_PERSON})
    check_counts(found, gestures, "person", "in which a person was found")
    if lost := {clip.label for clip in clips} - {take.label for take in takes}:
        raise SentinelError(
            f'No person was found in any clip of "{min(lost)}". '
            f"Add clips that show one, or give these the class {NO_PERSON}."
        )
    for name in sorted(gestures):
        if _stays_neutral([take for take in takes if take.label == name]):
            logger.warning(
                'The arms hardly leave the sides in "%s", so cameras will seldom report it. '
                "Make it with a hand above the waist or out to the side.",
                name,
            )
    data = [(clip.label, clip.identity()) for clip in clips]
    run = fingerprint(network, options, reader.detector, data)
    train_body(network, takes, output, replace(options, checkpoint=work / f"checkpoints/{run}.pt"))


def _refuse_stills(clips: Sequence[Clip], network: str) -> None:
    if still := next((clip for clip in clips if clip.is_still), None):
        raise SentinelError(
            f'{network} sees only what moves, and "{still}" is one picture. '
            "Use videos, or another --network such as skeleton-svm."
        )


def _stays_neutral(takes: Sequence[BodyTake]) -> bool:
    poses = [pose for take in takes for pose in gesturing(take.poses)]
    return sum(pose.activity == Activity.NEUTRAL for pose in poses) > len(poses) / 2
