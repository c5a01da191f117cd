"""Keeps whole people out of training, since a network is easily right about someone it knows."""

from collections.abc import Collection, Sequence

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip

_MIN_PEOPLE = 3
_ONE_IN = 5


def people_in(clips: Sequence[Clip]) -> list[str]:
    return sorted({clip.person for clip in clips} - {""})


def split(clips: Sequence[Clip], held_out: Collection[str] = ()) -> tuple[list[Clip], list[Clip]]:
    """Those to train on and those to test on.

    With nobody named, it is the set's published split, or else one person in five.
    """
    people, held_out = people_in(clips), [person.lower() for person in held_out]
    for person in held_out:
        if person not in people:
            known = f"Use one of {', '.join(people)}." if people else "These data name nobody."
            raise SentinelError(f'No clip is of the person "{person}". {known}')
    if not held_out and any(clip.published_test for clip in clips):
        tested = {clip for clip in clips if clip.published_test}
    else:
        chosen = held_out or (people[::-_ONE_IN] if len(people) >= _MIN_PEOPLE else [])
        tested = {clip for clip in clips if clip.person in chosen}
    return [c for c in clips if c not in tested], [c for c in clips if c in tested]
