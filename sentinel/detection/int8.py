"""Keeps an INT8 copy of a YOLO export, made and checked on this machine when first needed."""

import hashlib
import logging
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from sentinel.errors import SentinelError
from sentinel.inference.yolo_export import YoloExport
from sentinel.paths import cache_dir, shipped

log = logging.getLogger(__name__)

PICTURES = shipped("weights") / "calibration.jpg"
"""Rendered square tiles, one above the other."""
TILE_PX = 256
REFUSAL = "refused.txt"
"""Stands in the folder in place of a copy that failed its check, so that none is made again."""

_TIMEOUT_S = 600


def load_fastest(path: Path) -> YoloExport:
    """The copy, or `path` itself wherever a copy cannot be had or would be no better."""
    # OpenVINO only simulates most INT8 layers on ARM.
    if path.suffix == ".onnx" and platform.machine().lower() in {"x86_64", "amd64"}:
        try:
            if copy := _copy_of(path):
                return copy
        except (OSError, subprocess.SubprocessError) as error:
            log.warning('Running "%s" at full precision, which is slower: %s', path, _cause(error))
    return YoloExport(path)


def _copy_of(path: Path) -> YoloExport | None:
    digest = hashlib.sha256(path.read_bytes() + PICTURES.read_bytes()).hexdigest()
    folder = cache_dir() / "int8" / f"{path.stem}-{digest[:16]}"
    with suppress(SentinelError):
        return _load(folder)
    YoloExport(path)  # It says what is wrong with an original that cannot be run.
    with FileLock(folder.with_name("lock")):
        with suppress(SentinelError):
            return _load(folder)
        shutil.rmtree(folder, ignore_errors=True)
        log.info('Making a faster copy of "%s". This happens once.', path.name)
        # In a process of its own, since NNCF takes hundreds of MB and prints its progress.
        maker = [sys.executable, "-P", "-m", "sentinel.detection.int8_maker"]
        subprocess.run([*maker, path, folder], capture_output=True, check=True, timeout=_TIMEOUT_S)
    return _load(folder)


def _load(folder: Path) -> YoloExport | None:
    return None if (folder / REFUSAL).exists() else YoloExport(folder)


def _cause(error: Exception) -> object:
    lines = (getattr(error, "stderr", None) or b"").decode(errors="replace").splitlines()
    return lines[-1] if lines else error
