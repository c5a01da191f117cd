"""Writes the files that an interrupted run must never find half written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` once the writing has succeeded."""
    partial = path.with_suffix(".partial")
    yield partial
    partial.replace(path)
