"""Keeps what was slow to read from a clip, under a name that depends on how it was read."""

import hashlib
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentinel.errors import SentinelError
from sentinel.store.atomic import drafting

Arrays = Mapping[str, NDArray[Any]]


def fingerprint(*parts: object) -> str:
    """Another release may read and train differently, so it has fingerprints of its own."""
    return hashlib.sha256(repr((version("sentinel-alerts"), *parts)).encode()).hexdigest()[:32]


def cached(folder: Path, key: str, make: Callable[[], Arrays]) -> Arrays:
    path = folder / "readings" / key[:2] / f"{key}.npz"
    if not path.exists():
        arrays = make()
        try:
            with drafting(path) as draft:
                np.savez(draft, allow_pickle=False, **arrays)
        except OSError as error:
            raise SentinelError(
                f'Cannot write in "{folder}": {error.strerror}. Make room, or use --work.'
            ) from error
    with np.load(path) as archive:
        return dict(archive)
