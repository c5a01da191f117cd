"""Measures the whole pipeline on recordings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sentinel.config.recognition import Rule
from sentinel.config.sensor import RGB, Sensor
from sentinel.errors import SentinelError
from sentinel.events import Event
from sentinel.gestures.spotter import Spotted, Spotter
from sentinel.hands.hand import HISTORY_S
from sentinel.perception import Perception
from sentinel.pipeline import MIN_STEP_S, Pipeline
from sentinel.training.evaluation.labels import LABELS_FILE, Labels, read_labels
from sentinel.training.evaluation.scoring import EARLY_S, Score, Tally, score, score_gestures
from sentinel.training.witness import SeenHand, Witness
from sentinel.video.recordings import open_recording, recordings_in
from sentinel.video.sensors import check_sensor

T_EARLY = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_POSES_IN_HISTORY = math.ceil(HISTORY_S / MIN_STEP_S)


@dataclass(frozen=True, slots=True)
class Recording:
    path: Path
    labels: Labels
    duration_s: float
    score: Score
    by_t_early: dict[float, Tally]
    """The gestures, had they been decided with each of `T_EARLY` and the value in use."""


def list_footage(root: Path) -> dict[Path, Labels]:
    """A video that no labels.csv covers counts as having no signal in it."""
    if not root.exists():
        raise SentinelError(f'"{root}" is not there. Check the path.')
    videos = recordings_in(root)
    if not videos:
        raise SentinelError(f'"{root}" has no videos in it. Name a folder of footage or of clips.')
    folders = {table.parent for table in root.rglob(LABELS_FILE)}
    folders |= {video.parent for video in videos if (video.parent / LABELS_FILE).exists()}
    known = {video: it for folder in sorted(folders) for video, it in read_labels(folder).items()}
    for video in videos:
        if video.parent in folders and video not in known:
            raise SentinelError(
                f'"{video}" is missing from the {LABELS_FILE} beside it. '
                f'If nobody signals in it, add the row "{video.name},0".'
            )
    return {video: known.get(video, Labels(is_assumed=True)) for video in videos}


def measure(
    path: Path, labels: Labels, perception: Perception, rule: Rule, sensor: Sensor = RGB
) -> Recording:
    """Only a hand's gestures are decided again for each `t_early`."""
    knowing = [Witness(it) for it in perception.recognisers if rule.gesture in it.classes][:1]
    pipeline = Pipeline(replace(perception, recognisers=tuple(knowing)), [rule], sensor=sensor)
    events: list[Event] = []
    with open_recording(path) as video:
        for frame in video:
            check_sensor(frame, sensor, f'"{path}"')
            events += pipeline.step(frame)
        duration_s = frame.time_s + video.frame_period_s
    events += pipeline.finish()

    def replay(t_early: float) -> Tally:
        settings = perception.settings.model_copy(update={"t_early": t_early})
        decisions = [
            (spotted.time_s, decided_s)
            for witness in knowing
            for hand in witness.hands
            for spotted, decided_s in _decisions(hand, Spotter(witness, settings))
            if spotted.name == rule.gesture
        ]
        return score_gestures([it[0] for it in decisions], labels, [it[1] for it in decisions])

    tallies = {t: replay(t) for t in sorted({*T_EARLY, perception.settings.t_early}) if knowing}
    return Recording(path, labels, duration_s, score(events, labels, rule), tallies)


def _decisions(hand: SeenHand, spotter: Spotter) -> Iterator[tuple[Spotted, float]]:
    """Each gesture, with the time of the pose at which it was decided."""
    for count, pose in enumerate(hand.poses, 1):
        recent = hand.poses[max(count - _POSES_IN_HISTORY, 0) : count]
        now_s = math.inf if count == len(hand.poses) else pose.time_s
        yield from ((spotted, pose.time_s) for spotted in spotter.read(recent, hand.other, now_s))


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
    tallies = [each.by_t_early for each in recordings]
    return {t_early: sum((each[t_early] for each in tallies), Tally()) for t_early in tallies[0]}


def doubts(recordings: Sequence[Recording]) -> Iterator[str]:
    """What in the labels makes the figures less than they seem."""
    if unlabelled := sum(each.labels.is_assumed for each in recordings):
        yield (
            f"No {LABELS_FILE} covers {unlabelled} of {len(recordings)} videos, "
            "so everything found in them counts as false."
        )
    for each in recordings:
        if each.labels.alerts and not each.labels.folds_s:
            yield (
                f'"{each.path}" has alerts but no fold_times, so an alert at any time counts as '
                "true, and every gesture as false."
            )
        if any(person[-1] > each.duration_s + EARLY_S for person in each.labels.folds_s):
            yield f'"{each.path}" ends before some of its fold_times. Give them in seconds.'
