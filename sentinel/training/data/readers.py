"""The ways of reading clips."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sentinel.config.recognition import Recognition
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.depth import DepthReader
from sentinel.training.data.hands import HandReader


@dataclass(frozen=True, slots=True)
class Readers:
    hands: HandReader
    depth: DepthReader
    bodies: TakeReader

    @classmethod
    def open(cls, settings: Recognition, cache: Path, *, crops: bool) -> Self:
        return cls(
            HandReader(settings, cache, crops=crops),
            DepthReader(cache),
            TakeReader(settings, cache),
        )
