"""Scores the tracker with TrackEval. docs/tracking.md gives the method and the figures."""

import argparse
import configparser
import itertools
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import trackeval

from sentinel.detection.choice import load_detector
from sentinel.detection.people import PersonDetector
from sentinel.tracking.motchallenge import read_detections, track_rows
from sentinel.tracking.sequence import Step, detection_steps, video_steps
from sentinel.video.files import VideoFile
from tests.tracking.scenes import stander_outcomes

TUNING = ("MOT17-02", "MOT17-10", "MOT17-13")
"""Parameters may be chosen on these, and on campus.mp4. Never on the rest."""
HELD_OUT = ("MOT17-04", "MOT17-05", "MOT17-09", "MOT17-11")

_CUES = {"with appearance": True, "motion alone": False}
_HOTA = trackeval.metrics.HOTA()
_IDENTITY = trackeval.metrics.Identity({"PRINT_CONFIG": False})


@dataclass(frozen=True)
class Result:
    """TrackEval's counts for one sequence."""

    hota: dict
    identity: dict


def combined(results: Iterable[Result]) -> tuple[float, float]:
    """HOTA and IDF1 over the sequences together, in percent."""
    by_index = dict(enumerate(results))
    hota = _HOTA.combine_sequences({i: result.hota for i, result in by_index.items()})
    identity = _IDENTITY.combine_sequences({i: result.identity for i, result in by_index.items()})
    return 100 * float(hota["HOTA"].mean()), 100 * float(identity["IDF1"])


def evaluate(truth: np.ndarray, rows: Iterable[str], length: int) -> Result:
    # MOT15's ground truth has no classes, and so no distractors to remove.
    benchmark = "MOT17" if truth[0, 7] > 0 else "MOT15"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savetxt(folder / "truth.txt", truth, fmt="%g", delimiter=",")
        (folder / "rows.txt").write_text("".join(f"{row}\n" for row in rows))
        dataset = trackeval.datasets.MotChallenge2DBox(
            {
                "GT_LOC_FORMAT": str(folder / "truth.txt"),
                "TRACKERS_FOLDER": name,
                "TRACKERS_TO_EVAL": [""],
                "TRACKER_SUB_FOLDER": "",
                "SKIP_SPLIT_FOL": True,
                "SEQ_INFO": {"rows": length},
                "BENCHMARK": benchmark,
                "PRINT_CONFIG": False,
            }
        )
        data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("", "rows"), "pedestrian")
    return Result(_HOTA.eval_sequence(data), _IDENTITY.eval_sequence(data))


def thinned(truth: np.ndarray, numbers: Sequence[int]) -> np.ndarray:
    """The rows of the given frames, which are numbered afresh from 1."""
    kept = np.array(numbers)
    truth = truth[np.isin(truth[:, 0], kept)]
    truth[:, 0] = np.searchsorted(kept, truth[:, 0]) + 1
    return truth


def score_sequence(folder: Path, fps: float | None) -> Result:
    """Tracks the published detections of every frame, or of about `fps` frames a second."""
    info = configparser.ConfigParser()
    info.read(folder / "seqinfo.ini")
    rate = info.getfloat("Sequence", "frameRate")
    stride = round(rate / fps) if fps else 1
    numbers = range(1, info.getint("Sequence", "seqLength") + 1, stride)
    detections = read_detections(folder / "det/det.txt")
    kept = {new: detections[old] for new, old in enumerate(numbers, 1) if old in detections}
    truth = thinned(np.loadtxt(folder / "gt/gt.txt", delimiter=","), numbers)
    return evaluate(truth, track_rows(detection_steps(kept, rate / stride)), len(numbers))


def detected_steps(video: Path, detector: PersonDetector, fps: float) -> list[Step]:
    with VideoFile(video) as frames:
        return [step for step in video_steps(frames, detector, fps) if step.detections is not None]


def score_video(video: Path, steps: list[Step], *, appearance: bool) -> Result:
    """Scores the frames that the detector saw."""
    truth = np.loadtxt(video.with_suffix(".gt.txt"), delimiter=",")
    renumbered = (
        replace(step, number=number, frame=step.frame if appearance else None)
        for number, step in enumerate(steps, start=1)
    )
    truth = thinned(truth, [step.number for step in steps])
    return evaluate(truth, track_rows(renumbered), len(steps))


def print_line(label: str, results: Iterable[Result]) -> None:
    hota, idf1 = combined(results)
    print(f"{label:<44} HOTA {hota:.1f}  IDF1 {idf1:.1f}")


def report_sequences(folder: Path) -> None:
    for fps in (None, 5, 2):
        rate = f"{fps} fps" if fps else "every frame"
        results = {name: score_sequence(folder / name, fps) for name in sorted(TUNING + HELD_OUT)}
        for name, result in results.items():
            print_line(f"{rate}, {name}", [result])
        for group, names in (("tuning", TUNING), ("held out", HELD_OUT), ("all", results)):
            print_line(f"{rate}, {group}", [results[name] for name in names])


def report_videos(folder: Path) -> None:
    detector, _ = load_detector("yolo")
    for video, fps in itertools.product([folder / "busy.mp4", folder / "campus.mp4"], (5, 2)):
        steps = detected_steps(video, detector, fps)
        for cues, appearance in _CUES.items():
            result = score_video(video, steps, appearance=appearance)
            print_line(f"{video.name}, {fps} a second, {cues}", [result])


def report_crossings() -> None:
    for step_s, (cues, appearance) in itertools.product((0.5, 1), _CUES.items()):
        kept, stolen = stander_outcomes(200, step_s, appearance=appearance)
        print(f"200 crossings, steps of {step_s} s, {cues}: id kept {kept}, stolen {stolen}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["sequences", "videos", "crossings"])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    arguments = parser.parse_args()
    match arguments.part:
        case "sequences":
            report_sequences(arguments.data / "tracking")
        case "videos":
            report_videos(arguments.data / "street")
        case "crossings":
            report_crossings()


if __name__ == "__main__":
    main()
