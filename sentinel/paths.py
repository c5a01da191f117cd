"""Where Sentinel keeps its data, and where it finds the files it ships with."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

_PACKAGE = Path(__file__).parent


def data_dir() -> Path:
    """Holds the database, evidence and secrets."""
    chosen = os.environ.get("SENTINEL_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("sentinel")


def cache_dir() -> Path:
    """Holds what can be fetched or computed again."""
    return platformdirs.user_cache_path("sentinel")


def shipped(folder: Literal["migrations", "web", "weights"]) -> Path:
    """A wheel carries these folders inside the package; a checkout has them beside it."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder


def is_absent(path: Path) -> bool:
    """`Path.exists` would also deny what it is not allowed to look at, and so hide the cause."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
