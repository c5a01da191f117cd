"""Finds and opens recordings of either kind: video files, and folders of pictures."""

import os
from collections.abc import Iterable
from pathlib import Path

from sentinel.video.files import VideoFile
from sentinel.video.sequences import RATE_FILE, ImageSequence, pictures_in
from sentinel.video.suffixes import is_video_name

Recording = VideoFile | ImageSequence


def open_recording(
    path: Path | str, *, fps: float | None = None, name: str | None = None
) -> Recording:
    """`fps` is for a folder of pictures that does not state its own rate."""
    if is_sequence(Path(path)):
        return ImageSequence(path, fps, name=name)
    return VideoFile(path, name=name)


def is_sequence(path: Path) -> bool:
    return path.is_dir() and bool(pictures_in(path))


def recordings_in(path: Path, fps: float | None = None) -> list[Path]:
    """Pictures count only where they have a rate, since recorders leave thumbnails about."""
    videos = video_files([path])
    if not path.is_dir():
        return videos
    rated = (file.parent for file in path.rglob(RATE_FILE))
    folders = rated if fps is None else path.glob("**/")
    found = sorted({*videos, *filter(is_sequence, folders)})
    # Opening it will say that it lacks a rate.
    return found or ([path] if is_sequence(path) else [])


def video_files(paths: Iterable[Path | str]) -> list[Path]:
    """Replaces each folder with the videos below it, known by suffix, in sorted order.

    Other paths are kept as they are, so that opening them says what is wrong with them. So are
    folders that cannot be searched, which would otherwise pass for holding nothing.
    """
    found: list[Path] = []
    for path in map(Path, paths):
        found += sorted(filter(_is_wanted, path.rglob("*"))) if path.is_dir() else [path]
    return found


def _is_wanted(path: Path) -> bool:
    # macOS leaves a hidden "._" twin beside each file on a foreign disk.
    if path.name.startswith("."):
        return False
    if path.is_dir():
        return path.is_symlink() or not os.access(path, os.R_OK | os.X_OK)
    return is_video_name(path)
