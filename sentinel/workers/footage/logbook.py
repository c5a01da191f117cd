"""A piece's observations in a file: how they leave a child process, and outlast an interruption."""

import itertools
import logging
import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TextIO, get_args

from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.atomic import replacing
from sentinel.store.footage.lines import Lines
from sentinel.workers.footage.observations import Look, Observation, PieceEnd, second_of
from sentinel.workers.footage.pieces import ENTRANCES_TRIED, Entrance, Piece
from sentinel.workers.footage.tasks import observe

log = logging.getLogger(__name__)

LINES = Lines[Observation](get_args(Observation))
_ENTRANCES_KEPT = 1000
"""They reach back further than the longest lead-in."""


def fill(path: Path, piece: Piece, config: Config) -> None:
    """The task that a child process runs."""
    with appending(path, piece) as file:
        try:
            for observation in observe(piece, config):
                file.write(LINES.dump(observation))
        except OSError:
            raise
        except Exception:
            log.exception("The analysis of a piece of footage failed.")
            raise SentinelError(
                f'"{piece.reels[-1].video.name}" was not finished, for the reason in the log. '
                "Analyse it again."
            ) from None


@contextmanager
def appending(path: Path, piece: Piece) -> Iterator[TextIO]:
    try:
        with path.open("a", buffering=1) as file:
            yield file
    except OSError as error:
        raise SentinelError(
            f'"{piece.reels[-1].video.name}" was not finished. Cannot write to "{path.parent}": '
            f"{error.strerror}. Make room there, and analyse it again."
        ) from None


def observe_and_log(path: Path, piece: Piece, config: Config) -> Iterator[Observation]:
    """Here the log serves only to resume, so the analysis goes on if it cannot be written."""
    is_logging = True
    for observation in observe(piece, config):
        if is_logging:
            try:
                _append(path, observation)
            except OSError:
                is_logging = False
        yield observation


def _append(path: Path, observation: Observation) -> None:
    with path.open("a") as file:
        file.write(LINES.dump(observation))


def read(path: Path, may_grow: Callable[[], bool] = lambda: False) -> Iterator[Observation]:
    """`may_grow` waits a moment, and says whether the writer is still at work."""
    with path.open("rb") as file:
        is_growing = True
        while True:
            line = file.readline()
            if line.endswith(b"\n"):
                yield LINES.load(line)
            elif is_growing:
                file.seek(-len(line), 1)
                is_growing = may_grow()
            else:
                return


def recover(path: Path, piece: Piece, lead_in_s: float) -> Piece | None:
    """Keeps what an earlier run logged up to its last whole second. Gives what is left to do."""
    if not path.exists():
        path.touch(mode=0o600)
        return piece
    kept, rest = progress(path, piece, lead_in_s)
    if rest:
        # A new file, in case a process of the earlier run has yet to notice its end.
        with replacing(path) as partial, partial.open("wb") as new, path.open("rb") as old:
            new.writelines(itertools.islice(old, kept))
    return rest


def progress(path: Path, piece: Piece, lead_in_s: float) -> tuple[int, Piece | None]:
    """How many lines of the log can be kept, and what is then left to do."""
    entrances: deque[Entrance] = deque(maxlen=_ENTRANCES_KEPT)
    kept, from_s = 0, piece.from_s
    with suppress(ValueError):
        for count, observation in enumerate(read(path), 1):
            if isinstance(observation, PieceEnd):
                return count, None
            if isinstance(observation, Entrance):
                entrances.append(observation)
            elif (second := resumable_second(observation, piece)) is not None:
                kept, from_s = count, second
    reels = {reel.number: reel for reel in piece.reels}
    early = [each for each in reversed(entrances) if each.time_s <= from_s - lead_in_s]
    usable = (each for each in early[:ENTRANCES_TRIED] if each.opens(reels[each.reel]))
    return kept, replace(piece, entrance=next(usable, piece.entrance), from_s=from_s)


def resumable_second(observation: Observation, piece: Piece) -> int | None:
    """The second from which another pass could go on, were the log to end with this."""
    if not isinstance(observation, Look):
        return None
    second = second_of(observation.time_s)
    return second if piece.from_s < second < (piece.until_s or math.inf) else None
