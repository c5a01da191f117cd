"""Loads Ultralytics' own `.pt` files, which need the `torch` extra."""

import importlib.util
from pathlib import Path
from typing import Any

from sentinel.errors import SentinelError


def require_extra(name: str) -> None:
    if importlib.util.find_spec("ultralytics") is None:
        raise SentinelError(
            f'Model "{name}" needs PyTorch. Install Sentinel with its "torch" extra, '
            "or use an .onnx export of the model."
        )


def load_checkpoint(path: Path) -> Any:
    """An `ultralytics.YOLO`."""
    require_extra(path.name)
    from ultralytics import YOLO

    try:
        return YOLO(path)
    except Exception as error:  # Unpickling a bad file can raise anything.
        raise SentinelError(
            f'"{path}" is not a model that Ultralytics can load. Replace it with an intact copy.'
        ) from error
