"""Keeps the sightings that the database would not take, from one start to the next."""

import logging
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from sentinel.store.atomic import replacing
from sentinel.store.packing import Packing
from sentinel.store.records import PossibleSighting, Sighting

log = logging.getLogger(__name__)

SIGHTING = Packing(Sighting)


class SpoolOf[Seen: (Sighting, PossibleSighting)]:
    """A file for each sighting. Its failures are logged, and never stop the server."""

    noun: str
    _packing: Packing[Seen]

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, seen: Seen) -> bool:
        """Whether it is now safe from a stop."""
        path = self._path(seen.id)
        try:
            with replacing(path) as partial:
                partial.write_bytes(self._packing.pack(seen))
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
                kept.append(self._packing.unpack(path.read_bytes()))
            except OSError, ValidationError:
                log.error('Cannot read the %s in "%s". Check it, then delete it.', self.noun, path)
        return sorted(kept, key=lambda seen: seen.seen_at)

    def discard(self, seen: Seen) -> None:
        with suppress(OSError):
            self._path(seen.id).unlink()

    def _path(self, sighting_id: str) -> Path:
        return self._folder / f"unstored-{sighting_id}.json"


class Spool(SpoolOf[Sighting]):
    noun, _packing = "alert", SIGHTING


class PossibleSpool(SpoolOf[PossibleSighting]):
    noun, _packing = "possible signal", Packing(PossibleSighting)
