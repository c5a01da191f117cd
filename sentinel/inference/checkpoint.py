"""Loads Ultralytics' own `.pt` files, which need the `torch` extra."""

import importlib.util
import os
from pathlib import Path
from typing import Any

from sentinel.errors import SentinelError


def has_extra() -> bool:
    return importlib.util.find_spec("ultralytics") is not None


def require_extra(name: str) -> None:
    if not has_extra():
        raise SentinelError(
            f'Model "{name}" needs PyTorch. Install Sentinel with its "torch" extra, '
            "or use an .onnx export of the model."
        )


def load_checkpoint(path: Path) -> Any:
    """An `ultralytics.YOLO`."""
    require_extra(path.name)
    # PyTorch's threads would otherwise spin after each call. It reads this as it is imported.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from ultralytics import YOLO

    try:
        return YOLO(path)
    except Exception as error:  # Unpickling a bad file can raise anything.
        raise SentinelError(
            f'"{path}" is not a model that Ultralytics can load. Replace it with an intact copy.'
        ) from error
