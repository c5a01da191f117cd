"""The ways of reading clips, and the progress shown meanwhile."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import track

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


def with_progress[Item](items: Sequence[Item], description: str) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(
        items, description, console=console, transient=True, disable=not console.is_terminal
    )
