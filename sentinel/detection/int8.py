"""Keeps an INT8 copy of a YOLO export, made and checked on this machine when first needed."""

import hashlib
import logging
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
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
MOST_COPIES = 8
RETRY_AFTER_S = 24 * 3600

_TIMEOUT_S = 240
"""Less than the server gives a restarted worker to load its models."""


class _NoCopyError(Exception):
    """Says why."""


def load_fastest(path: Path) -> YoloExport:
    """The copy, or `path` itself wherever a copy cannot be had or would be no better."""
    # OpenVINO only simulates most INT8 layers on ARM.
    if path.suffix == ".onnx" and platform.machine().lower() in {"x86_64", "amd64"}:
        try:
            return _copy_of(path)
        except (OSError, _NoCopyError) as error:
            log.warning('Running "%s" at full precision, which is slower: %s', path, error)
    return YoloExport(path)


def _copy_of(path: Path) -> YoloExport:
    digest = hashlib.sha256(path.read_bytes() + PICTURES.read_bytes()).hexdigest()
    folder = cache_dir() / "int8" / f"{path.stem}-{digest[:16]}"
    with suppress(SentinelError):
        return _load(folder)
    YoloExport(path)  # It says what is wrong with an original that cannot be run.
    # A footage job may get no CPU at all, so a camera never waits for one, nor inherits its luck.
    workshop = cache_dir() / "int8-work" / str(0 if sys.platform == "win32" else os.nice(0))
    with FileLock(workshop / "lock"):
        with suppress(SentinelError):
            return _load(folder)
        shutil.rmtree(folder, ignore_errors=True)
        _make(path, folder, workshop)
    _drop_least_used(folder.parent)
    try:
        return _load(folder)
    except SentinelError as error:
        raise _NoCopyError(error) from None


def _load(folder: Path) -> YoloExport:
    with suppress(OSError):
        os.utime(folder)
    if (folder / REFUSAL).exists():
        raise _NoCopyError((folder / REFUSAL).read_text().strip())
    return YoloExport(folder)


def _make(path: Path, folder: Path, workshop: Path) -> None:
    """`folder` appears whole or not at all."""
    scratch, failure = workshop / "copy", workshop / f"{folder.name}.txt"
    if failure.exists() and 0 <= time.time() - failure.stat().st_mtime < RETRY_AFTER_S:
        raise _NoCopyError(f'{failure.read_text()} To try again today, delete "{failure}".')
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    folder.parent.mkdir(exist_ok=True)
    log.info('Making a faster copy of "%s". This happens once, and may take a minute.', path.name)
    if reason := _run_maker(path, scratch):
        failure.write_text(reason)
        raise _NoCopyError(reason)
    failure.unlink(missing_ok=True)
    # A maker of another priority may have finished first.
    with suppress(OSError):
        scratch.rename(folder)
    shutil.rmtree(scratch, ignore_errors=True)


def _run_maker(path: Path, scratch: Path) -> str | None:
    """Why it failed. It has a process of its own, since NNCF takes hundreds of MB and prints."""
    maker = [sys.executable, "-P", "-m", "sentinel.detection.int8_maker"]
    command = [*maker, str(path), str(scratch), str(os.getpid())]
    try:
        # Outside the terminal's group, Ctrl-C cannot pass for a failure.
        ended = subprocess.run(
            command, capture_output=True, check=False, timeout=_TIMEOUT_S, process_group=0
        )
    except subprocess.TimeoutExpired:
        return f"Its copy was not ready after {_TIMEOUT_S} s."
    if ended.returncode == -signal.SIGTERM:
        raise _NoCopyError("The making of its copy was stopped.")
    if not ended.returncode:
        return None
    lines = ended.stderr.decode("ascii", errors="ignore").strip().splitlines()
    detail = lines[-1] if lines and ended.returncode == 1 else f"status {ended.returncode}"
    return f"Its copy could not be made ({detail})."


def _drop_least_used(copies: Path) -> None:
    # Another process may be doing the same.
    with suppress(OSError):
        folders = [each for each in copies.iterdir() if each.is_dir()]
        for folder in sorted(folders, key=lambda each: each.stat().st_mtime_ns)[:-MOST_COPIES]:
            shutil.rmtree(folder)
