"""Keeps the sightings that the database would not take, from one start to the next."""

import logging
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from sentinel.store.folder import private_file
from sentinel.store.records import Sighting

log = logging.getLogger(__name__)

# Pydantic takes no settings for a bare dataclass, so each travels in a tuple of one.
_FORMAT = TypeAdapter(
    tuple[Sighting], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
)


class Spool:
    """A file for each sighting. Its failures are logged, and never stop the server."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, sighting: Sighting) -> None:
        path = self._path(sighting.id)
        try:
            if not path.exists():
                private_file(path).write_bytes(as_json(sighting))
        except OSError as error:
            log.error('Cannot keep the alert in "%s": %s. It is lost.', path, error.strerror)

    def read(self) -> list[Sighting]:
        """Oldest first."""
        sightings: list[Sighting] = []
        for path in self._folder.glob(self._path("*").name):
            try:
                sightings.append(from_json(path.read_bytes()))
            except (OSError, ValidationError):
                log.error('Cannot read the unstored alert in "%s". Check it, then delete it.', path)
        return sorted(sightings, key=lambda sighting: sighting.seen_at)

    def discard(self, sighting: Sighting) -> None:
        with suppress(OSError):
            self._path(sighting.id).unlink()

    def _path(self, sighting_id: str) -> Path:
        return self._folder / f"unstored-{sighting_id}.json"


def from_json(text: bytes) -> Sighting:
    return _FORMAT.validate_json(text)[0]


def as_json(sighting: Sighting) -> bytes:
    # Boxes and confidences may hold NumPy's numbers.
    return _FORMAT.dump_json((sighting,), warnings=False, fallback=float)
