"""The default person detector: an exported YOLO on OpenVINO."""

from pathlib import Path

import cv2
import numpy as np

from sentinel.detection.int8 import load_fastest
from sentinel.detection.people import Detection, Joint
from sentinel.detection.view import MAX_OVERLAP, MIN_SCORE, View
from sentinel.geometry import Box, Floats
from sentinel.inference.activations import expit, logit, softmax
from sentinel.inference.compiled import CPU, Device
from sentinel.inference.yolo_export import Level, YoloExport
from sentinel.video.frame import Frame


class YoloDetector:
    def __init__(self, path: Path, *, int8: bool = False, device: Device = CPU) -> None:
        self.files: tuple[Path, ...] = (path,)
        self.name = path.name
        self._model = load_fastest(path) if int8 else YoloExport(path, device=device)
        self.has_keypoints: bool = self._model.properties["task"] == "pose"

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        if not area.area:
            return []
        view = View.of(frame, area, longest_side_px, self._model.stride)
        rows = np.concatenate([self._decode(level) for level in self._model(view.image)])
        rows = rows[_best_of_each(rows[:, :4], rows[:, 4])]
        keypoints = rows[:, 5:].reshape(-1, len(Joint), 3) if rows.shape[1] > 5 else None
        return view.detections(rows[:, :4], rows[:, 4], keypoints)

    def _decode(self, level: Level) -> Floats:
        """For each cell over the threshold: the box's corners, its score, then any keypoints."""
        logits = level.classes[self._model.person_class]
        rows, columns = np.nonzero(logits > logit(MIN_SCORE))
        centres = np.column_stack([columns, rows]) + 0.5
        reach = _distances(level.boxes[:, rows, columns].T)
        corners = np.hstack([centres - reach[:, :2], centres + reach[:, 2:]]) * level.stride
        parts = [corners, expit(logits[rows, columns])]
        if level.keypoints is not None:
            joints = level.keypoints[:, rows, columns].T.reshape(-1, len(Joint), 3)
            offsets = joints[..., :2]
            if not self._model.centred_keypoints:
                offsets = offsets * 2 - 0.5
            points = (centres[:, None] + offsets) * level.stride
            parts.append(np.dstack([points, expit(joints[..., 2])]).reshape(-1, len(Joint) * 3))
        return np.column_stack(parts)


def _distances(raw: Floats) -> Floats:
    """Cells from a cell's centre to the four sides. Before YOLO26 each is a histogram."""
    bins = raw.shape[1] // 4
    if bins == 1:
        return raw
    return np.asarray(softmax(raw.reshape(-1, 4, bins)) @ np.arange(bins))


def _best_of_each(corners: Floats, scores: Floats) -> list[int]:
    sized = np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]])
    return list(cv2.dnn.NMSBoxes(sized.tolist(), scores.tolist(), MIN_SCORE, MAX_OVERLAP))
