"""Decides which clips a model is tested on, and never learns from."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from sentinel.errors import SentinelError
from sentinel.training.data.clip import Clip
from sentinel.training.data.protocol import SplitProtocol

_MIN_PEOPLE = 3
_ONE_IN = 5
_UNIFORM_SHARE = 0.15
"""FR-GESTURE tests on 504 of its 3,312 images."""


def people_in(clips: Sequence[Clip]) -> list[str]:
    return sorted({clip.person for clip in clips} - {""})


def split(
    clips: Sequence[Clip],
    held_out: Collection[str] = (),
    protocol: SplitProtocol | None = None,
    seed: int = 0,
) -> tuple[list[Clip], list[Clip]]:
    """Those to train on and those to test on. The default protocol is subject-independent."""
    if protocol == "uniform" and held_out:
        raise SentinelError("The uniform protocol tests on everyone. Use it or name people.")
    tested = _some_of_each(clips, seed) if protocol == "uniform" else _of_people(clips, held_out)
    return [c for c in clips if c not in tested], [c for c in clips if c in tested]


def _of_people(clips: Sequence[Clip], held_out: Collection[str]) -> set[Clip]:
    """Whole people, since a network is easily right about someone it knows.

    With nobody named, it is the set's published split, or else one person in five.
    """
    people, held_out = people_in(clips), [person.lower() for person in held_out]
    for person in held_out:
        if person not in people:
            known = f"Use one of {', '.join(people)}." if people else "These data name nobody."
            raise SentinelError(f'No clip is of the person "{person}". {known}')
    if not held_out and any(clip.published_test for clip in clips):
        return {clip for clip in clips if clip.published_test}
    chosen = held_out or (people[::-_ONE_IN] if len(people) >= _MIN_PEOPLE else [])
    return {clip for clip in clips if clip.person in chosen}


def _some_of_each(clips: Sequence[Clip], seed: int) -> set[Clip]:
    """The same share of every class. Choosing a sensor leaves that sensor's part as it was."""
    groups = defaultdict(list)
    for clip in clips:
        groups[clip.label, clip.sensor, clip.condition].append(clip)
    tested: set[Clip] = set()
    for (label, *_), group in groups.items():
        count = max(round(_UNIFORM_SHARE * len(group)), 1) if len(group) > 1 else 0
        order = np.random.default_rng([seed, *label.encode()]).permutation(len(group))
        tested.update(group[index] for index in order[:count])
    return tested
