"""A progress bar, for a terminal only."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import track


def with_progress[Item](items: Sequence[Item], description: str) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(
        items, description, console=console, transient=True, disable=not console.is_terminal
    )
