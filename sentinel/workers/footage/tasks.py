"""What a process does with the models. One that only shares out the work never loads them."""

from collections.abc import Iterator

from sentinel.config.site import Config
from sentinel.store.footage.notes import Method
from sentinel.workers.footage.observations import Observation
from sentinel.workers.footage.pieces import Piece
from sentinel.workers.startup import loading_libraries


def prepare(config: Config) -> Method:
    """Loads the models, which then serve every piece that this process is given."""
    with loading_libraries():
        from sentinel.workers.footage import observer

    return observer.prepare(config)


def observe(piece: Piece, config: Config) -> Iterator[Observation]:
    """The unit of work. Raises SentinelError if a file can no longer be opened."""
    from sentinel.workers.footage import observer

    return observer.observe(piece, config)
