"""An evidence store in a folder, usually on another machine."""

import os
from contextlib import suppress
from pathlib import Path

from sentinel.store.atomic import replacing


class SharedFolder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def size_of(self, key: str) -> int:
        return (self._root / key).stat().st_size

    def read(self, key: str, start: int, length: int) -> bytes:
        with (self._root / key).open("rb") as file:
            file.seek(start)
            return file.read(length)

    def write(self, key: str, content: bytes) -> None:
        path = self._root / key
        # Never the root: where that is missing, the share is not mounted.
        if path.parent != self._root:
            path.parent.mkdir(mode=0o700, exist_ok=True)
        with replacing(path) as partial:
            partial.write_bytes(content)
        # The only other copy is deleted next, so a power cut must not undo the renaming.
        with suppress(OSError):
            descriptor = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def delete(self, key: str) -> None:
        path = self._root / key
        path.unlink(missing_ok=True)
        if path.parent != self._root:
            with suppress(OSError):
                path.parent.rmdir()
