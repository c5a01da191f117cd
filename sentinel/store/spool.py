"""Keeps the sightings that the database would not take, from one start to the next."""

import logging
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from sentinel.store.atomic import replacing
from sentinel.store.records import PossibleSighting, Sighting

log = logging.getLogger(__name__)


# Pydantic takes no settings for a bare dataclass, so each travels in a tuple of one.
_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
_SIGHTING = TypeAdapter(tuple[Sighting], config=_BASE64)
_POSSIBLE = TypeAdapter(tuple[PossibleSighting], config=_BASE64)


class SpoolOf[Seen: (Sighting, PossibleSighting)]:
    """A file for each sighting. Its failures are logged, and never stop the server."""

    noun: str
    _format: TypeAdapter[tuple[Seen]]

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, seen: Seen) -> bool:
        """Whether it is now safe from a stop."""
        path = self._path(seen.id)
        try:
            with replacing(path) as partial:
                partial.write_bytes(_dump(self._format, seen))
        except OSError as error:
            message = 'Cannot keep the %s in "%s": %s. A stop now loses it.'
            log.error(message, self.noun, path, error.strerror)
            return False
        return True

    def read(self) -> list[Seen]:
        """Oldest first."""
        kept: list[Seen] = []
        for path in self._folder.glob(self._path("*").name):
            try:
                kept += self._format.validate_json(path.read_bytes())
            except OSError, ValidationError:
                log.error('Cannot read the %s in "%s". Check it, then delete it.', self.noun, path)
        return sorted(kept, key=lambda seen: seen.seen_at)

    def discard(self, seen: Seen) -> None:
        with suppress(OSError):
            self._path(seen.id).unlink()

    def _path(self, sighting_id: str) -> Path:
        return self._folder / f"unstored-{sighting_id}.json"


class Spool(SpoolOf[Sighting]):
    noun, _format = "alert", _SIGHTING


class PossibleSpool(SpoolOf[PossibleSighting]):
    noun, _format = "possible signal", _POSSIBLE


def from_json(text: bytes) -> Sighting:
    return _SIGHTING.validate_json(text)[0]


def as_json(sighting: Sighting) -> bytes:
    return _dump(_SIGHTING, sighting)


def _dump[Seen: (Sighting, PossibleSighting)](form: TypeAdapter[tuple[Seen]], seen: Seen) -> bytes:
    # Boxes and confidences may hold NumPy's numbers.
    return form.dump_json((seen,), warnings=False, fallback=float)
