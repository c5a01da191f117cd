"""Finds and opens recordings of either kind: video files, and folders of pictures."""

from pathlib import Path

from sentinel.video.files import VideoFile, video_files
from sentinel.video.sequences import RATE_FILE, ImageSequence, pictures_in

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
