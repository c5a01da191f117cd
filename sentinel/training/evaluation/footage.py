"""Measures the whole pipeline on recordings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sentinel.config.recognition import Rule
from sentinel.errors import SentinelError
from sentinel.events import Event
from sentinel.gestures.spotter import Spotter
from sentinel.perception import Perception
from sentinel.pipeline import Pipeline
from sentinel.training.evaluation.labels import LABELS_FILE, Labels, read_labels
from sentinel.training.evaluation.scoring import Score, Tally, score, score_gestures
from sentinel.training.witness import Witness
from sentinel.video.files import VideoFile, video_files

T_EARLY = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


@dataclass(frozen=True, slots=True)
class Recording:
    path: Path
    labels: Labels
    duration_s: float
    score: Score
    by_t_early: dict[float, Tally]
    """The gestures, had they been decided with each of `T_EARLY`."""


def list_footage(root: Path) -> dict[Path, Labels]:
    """A video in a folder without a labels.csv counts as having no signal in it."""
    videos = video_files([root])
    if not videos:
        raise SentinelError(f'"{root}" has no videos in it. Name a folder of footage or of clips.')
    folders = {video.parent for video in videos if (video.parent / LABELS_FILE).exists()}
    known = {video: labels for folder in folders for video, labels in read_labels(folder).items()}
    for video in videos:
        if video.parent in folders and video not in known:
            raise SentinelError(
                f'"{video}" is missing from the {LABELS_FILE} beside it. '
                f'If nobody signals in it, add the row "{video.name},0".'
            )
    return {video: known.get(video, Labels()) for video in videos}


def measure(path: Path, labels: Labels, perception: Perception, rule: Rule) -> Recording:
    perception.check_rules([rule])
    witness = Witness(next(it for it in perception.recognisers if rule.gesture in it.classes))
    pipeline = Pipeline(replace(perception, recognisers=(witness,)), [rule])
    events: list[Event] = []
    with VideoFile(path) as video:
        for frame in video:
            events += pipeline.step(frame)
        duration_s = frame.time_s + video.frame_period_s
    events += pipeline.finish()

    def replay(t_early: float) -> Tally:
        settings = perception.settings.model_copy(update={"t_early": t_early})
        times_s = [
            spotted.time_s
            for hand in witness.hands
            for spotted in Spotter(witness, settings).read(hand.poses, hand.other, math.inf)
            if spotted.name == rule.gesture
        ]
        return score_gestures(times_s, labels)

    by_t_early = {t_early: replay(t_early) for t_early in T_EARLY}
    return Recording(path, labels, duration_s, score(events, labels, rule), by_t_early)


def total(recordings: Sequence[Recording]) -> Score:
    return Score(
        sum((each.score.gestures for each in recordings), Tally()),
        sum((each.score.alerts for each in recordings), Tally()),
    )


def by_hand_size(recordings: Sequence[Recording]) -> dict[float, Score]:
    """For the sizes at which some gesture is labelled, from the smallest."""
    sizes = {each.labels.hand_px for each in recordings if each.labels.folds_s}
    return {
        size: total([each for each in recordings if each.labels.hand_px == size])
        for size in sorted(filter(None, sizes))
    }


def by_t_early(recordings: Sequence[Recording]) -> dict[float, Tally]:
    return {t: sum((each.by_t_early[t] for each in recordings), Tally()) for t in T_EARLY}
