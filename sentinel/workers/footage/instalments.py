"""How a piece's observations reach its log from another machine, a little at a time."""

import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sentinel.workers.footage import logbook
from sentinel.workers.footage.observations import Observation
from sentinel.workers.footage.pieces import Piece

_EVERY_S = 2


@dataclass(frozen=True, slots=True)
class Instalment:
    """It ends with the piece, or where another pass could take over."""

    follows: int
    """The checksum of all that its own pass found before it."""
    lines: str

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.lines.encode(), self.follows)


def in_instalments(observations: Iterable[Observation], piece: Piece) -> Iterator[Instalment]:
    checksum, lines = 0, []
    for observation in observations:
        lines.append(logbook.LINES.dump(observation))
        second = logbook.resumable_second(observation, piece)
        if second is not None and second % _EVERY_S == 0:
            yield (instalment := Instalment(checksum, "".join(lines)))
            checksum, lines = instalment.checksum, []
    yield Instalment(checksum, "".join(lines))


def fill(
    path: Path, piece: Piece, lead_in_s: float, fetch: Callable[[Piece], Generator[Instalment]]
) -> None:
    """`fetch` may go on with another machine's pass over the piece.

    Another kind of processor can see people a little differently, and so number them differently.
    The rest of the piece is then read as after an interruption, with a seam.
    """
    rest: Piece | None = piece
    while rest and not _append(path, rest, fetch(rest)):
        _, rest = logbook.progress(path, rest, lead_in_s)


def _append(path: Path, piece: Piece, instalments: Generator[Instalment]) -> bool:
    """Whether they all followed each other."""
    checksum = 0
    with closing(instalments), logbook.appending(path, piece) as file:
        for instalment in instalments:
            if instalment.follows != checksum:
                return False
            file.write(instalment.lines)
            checksum = instalment.checksum
    return True
