"""Where `train`, `evaluate` and `enroll` write. They take minutes, so they check it first."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from sentinel.errors import SentinelError
from sentinel.paths import cache_dir

WorkFolder = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="For readings and checkpoints. By default, the cache."),
]


def work_folder(chosen: Path | None) -> Path:
    folder = chosen or cache_dir() / "training"
    _prepare(folder)
    return folder


def check_writable(path: Path, suffix: str, mark: bytes) -> None:
    """A file is replaced only if it is of the same kind, which `mark` in it shows."""
    if path.suffix != suffix or path.is_dir():
        raise SentinelError(f'Cannot write "{path}". Name a file that ends in {suffix}.')
    _prepare(path.parent)
    try:
        existing = path.read_bytes() if path.exists() else b""
    except OSError as error:
        raise SentinelError(f'Cannot replace "{path}": {error.strerror}. Name another.') from error
    if existing and mark not in existing:
        raise SentinelError(f'"{path}" exists, and Sentinel did not write it. Name another file.')


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SentinelError(
            f'Cannot write in "{folder}": {error.strerror}. Choose another folder.'
        ) from error
