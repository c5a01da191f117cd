"""Writes files that nobody must find half written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import mkstemp


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` once it is on the disk. Only its owner may read."""
    descriptor, name = mkstemp(".partial", dir=path.parent)
    os.close(descriptor)
    with _becoming(Path(name), path) as partial:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())


def drafting(path: Path) -> AbstractContextManager[Path]:
    """The same for a file that is no secret and can be made again. Its folder is made too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Writers choose a format by the suffix, and searches of a folder pass over hidden names.
    return _becoming(path.with_name(f".{secrets.token_hex(8)}{path.suffix}"), path)


@contextmanager
def _becoming(partial: Path, path: Path) -> Iterator[Path]:
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
