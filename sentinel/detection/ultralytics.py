"""Any Ultralytics model as a person detector, on PyTorch, in batches across cameras."""

from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np

from sentinel.detection.people import Detection, Joint
from sentinel.detection.view import MAX_OVERLAP, MIN_SCORE, View
from sentinel.errors import SentinelError
from sentinel.geometry import Box, Floats, Image
from sentinel.inference.batching import Batcher
from sentinel.inference.checkpoint import load_checkpoint
from sentinel.inference.runtime import expected_callers
from sentinel.video.frame import Frame

_LARGEST_BATCH = 16
_TRIAL_STRIDES = 8


class UltralyticsDetector:
    def __init__(self, path: Path, device: str = "cpu", *, half: bool = False) -> None:
        """`device` is `cpu`, `cuda` or the like of `cuda:1`. A CPU ignores `half`."""
        self.files: tuple[Path, ...] = (path,)
        self.name = path.name if device == "cpu" else f"{path.name} on {device}"
        self._model = load_checkpoint(path)
        self._classes = [index for index, name in self._model.names.items() if name == "person"]
        if not self._classes or self._model.task not in {"detect", "pose", "segment"}:
            raise SentinelError(
                f'"{path}" does not detect people. Choose a detect or pose model with a "person" '
                "class."
            )
        self.has_keypoints: bool = self._model.task == "pose"
        self._stride = max(int(self._model.model.stride.max()), 32)
        self._settings = {"device": device, "quantize": 16 if half else 32, "verbose": False}
        try:
            self._try_out()
        except Exception as error:  # Drivers and their libraries fail in many ways.
            reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise SentinelError(
                f'PyTorch cannot run "{path.name}" on "{device}": {reason}. Check the driver and '
                "that PyTorch was built for it, or set recognition.device to cpu."
            ) from error
        _limit_threads(expected_callers() if device == "cpu" else 1)
        self._batched = Batcher(self._find_people, _LARGEST_BATCH)

    def detect(self, frame: Frame, area: Box, longest_side_px: int) -> list[Detection]:
        if not area.area:
            return []
        view = View.of(frame, area, longest_side_px, self._stride)
        return view.detections(
            *self._batched(cast(Image, cv2.cvtColor(view.image, cv2.COLOR_RGB2BGR)))
        )

    def _find_people(self, images: list[Image]) -> list[tuple[Floats, Floats, Floats | None]]:
        results = self._predict(images, classes=self._classes, conf=MIN_SCORE, iou=MAX_OVERLAP)
        return [_arrays(result) for result in results]

    def _predict(self, images: list[Image], **limits: object) -> Any:
        return self._model.predict(images, imgsz=images[0].shape[:2], **self._settings, **limits)

    def _try_out(self) -> None:
        """Some cards give NaN in half precision, with no error, and would never see anyone."""
        side = _TRIAL_STRIDES * self._stride
        noise = np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)
        corners, _, _ = _arrays(self._predict([noise], conf=0.0)[0])
        if not corners.size or not np.isfinite(corners).all():
            raise ArithmeticError("its results are not numbers (try recognition.precision: full)")


def _arrays(result: Any) -> tuple[Floats, Floats, Floats | None]:
    """Corners, scores and any keypoints, widened so that they can be scaled to the frame."""
    rows = result.boxes.data.cpu().numpy().astype(float)
    is_coco = result.keypoints and result.keypoints.shape[1:] == (len(Joint), 3)
    keypoints = result.keypoints.data.cpu().numpy().astype(float) if is_coco else None
    return rows[:, :4], rows[:, 4], keypoints


def _limit_threads(count: int) -> None:
    """Ultralytics takes up to eight at its first call, whatever this process may use."""
    import torch

    torch.set_num_threads(count)
