"""The server's folders from which recordings may be picked. Nothing outside them can be reached."""

import heapq
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.store.footage import names
from sentinel.video.suffixes import is_video_name

MOST_ENTRIES = 500


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    path: str
    """Percent-encoded."""
    size_bytes: int | None
    """None for a folder."""


class Shelves:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders

    def roots(self) -> list[Entry]:
        return [Entry(names.shown(str(each)), names.to_text(each), None) for each in self._folders]

    def entries(self, path: str, containing: str = "") -> tuple[list[Entry], bool]:
        """A folder's first folders and videos by name, and whether there are more."""
        folder = self._inside(names.from_text(path))
        try:
            found = heapq.nsmallest(
                MOST_ENTRIES + 1,
                self._scan(folder, containing.casefold()),
                key=lambda entry: (entry.size_bytes is not None, entry.name.casefold()),
            )
        except OSError as error:
            raise SentinelError(
                f"That folder cannot be read: {error.strerror}. Check its permissions."
            ) from None
        return found[:MOST_ENTRIES], len(found) > MOST_ENTRIES

    def video(self, path: Path) -> Path:
        """Where a picked video really is. Ask before each use, since links can change."""
        real = self._inside(path)
        if not (real.is_file() and is_video_name(real)):
            raise SentinelError("That is not a video file. Pick one from the list.")
        return real

    def _scan(self, folder: Path, containing: str) -> Iterator[Entry]:
        with os.scandir(folder) as found:
            for each in found:
                if each.name.startswith(".") or containing not in each.name.casefold():
                    continue
                path = Path(each)
                with suppress(SentinelError, OSError):
                    real = self._inside(path) if each.is_symlink() else path
                    if each.is_dir() or (each.is_file() and is_video_name(real)):
                        size_bytes = None if each.is_dir() else each.stat().st_size
                        yield Entry(names.shown(each.name), names.to_text(path), size_bytes)

    def _inside(self, path: Path) -> Path:
        with suppress(OSError, ValueError):
            real = Path(os.path.realpath(path, strict=True))
            roots = (os.path.realpath(folder) for folder in self._folders)
            if path.is_absolute() and any(map(real.is_relative_to, roots)):
                return real
        # One answer for both, so that nobody learns what exists elsewhere.
        raise SentinelError(
            "That is not in the server's footage folders, or is no longer there. "
            "Pick from the list, or check footage.folders."
        )
