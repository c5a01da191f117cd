"""Any Ultralytics model as a person detector, on PyTorch, and on CUDA where there is one."""

import threading
from pathlib import Path

import cv2

from sentinel.detection.people import Detection, Joint
from sentinel.detection.view import MAX_OVERLAP, MIN_SCORE, View
from sentinel.errors import SentinelError
from sentinel.geometry import Box
from sentinel.inference.checkpoint import load_checkpoint
from sentinel.video.frame import Frame


class UltralyticsDetector:
    def __init__(self, path: Path) -> None:
        self.files: tuple[Path, ...] = (path,)
        self.name = path.name
        self._model = load_checkpoint(path)
        self._classes = [index for index, name in self._model.names.items() if name == "person"]
        if not self._classes or self._model.task not in {"detect", "pose", "segment"}:
            raise SentinelError(
                f'"{path}" does not detect people. Choose a detect or pose model with a "person" '
                "class."
            )
        self._stride = max(int(self._model.model.stride.max()), 32)
        # Its predictor keeps each call's settings and picture in itself.
        self._lock = threading.Lock()

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        if not area.area:
            return []
        view = View.of(frame, area, longest_side_px, self._stride)
        with self._lock:
            # Given no device, it takes CUDA if it can.
            [result] = self._model.predict(
                cv2.cvtColor(view.image, cv2.COLOR_RGB2BGR),
                imgsz=view.image.shape[:2],
                classes=self._classes,
                conf=MIN_SCORE,
                iou=MAX_OVERLAP,
                verbose=False,
            )
        result = result.cpu().numpy()
        is_coco = result.keypoints and result.keypoints.shape[1:] == (len(Joint), 3)
        keypoints = result.keypoints.data if is_coco else None
        return view.detections(result.boxes.xyxy, result.boxes.conf, keypoints)
