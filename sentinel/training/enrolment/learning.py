"""Turns measured frames into the means and deviations of each shape."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from sentinel.geometry import Floats
from sentinel.gestures.shapes.enrolment import Enrolment
from sentinel.gestures.shapes.features import FEATURES, least_deviations

Takes = Mapping[str, Sequence[Floats]]
"""For each shape, its takes: each a row of features for every frame."""

_ALIKE, _SAME_SHAPE = 2.0, 3.0
"""Squared distances between two frames, in least deviations."""
_RARE = 0.05
_WIDENING = 2.0
"""The features overlap, so a product of them would otherwise count the same evidence many times."""


def held_frames(takes: Takes, *, gloved: bool) -> dict[str, list[Floats]]:
    """The frames of each take that show its shape, without the hand's way there and back.

    They are those that are common in this take and rare in the other shapes' takes. A fist that
    begins and ends every take is left out even where it lasts longer than the shape.
    """
    least = least_deviations(gloved=gloved)
    held: dict[str, list[Floats]] = {name: [] for name in takes}
    for name, own in takes.items():
        others = [it / least for other, each in takes.items() if other != name for it in each]
        for take in own:
            frames = take / least
            elsewhere = np.mean([_share_like(frames, other) for other in others], axis=0)
            clearest = frames[np.argmax(_share_like(frames, frames) / (elsewhere + _RARE))]
            held[name].append(take[((frames - clearest) ** 2).sum(axis=1) < _SAME_SHAPE])
    return held


def learn(held: Takes, *, gloved: bool) -> Enrolment:
    """Each take weighs the same, however long it is."""
    means = {name: np.mean([it.mean(axis=0) for it in each], axis=0) for name, each in held.items()}
    variances = {
        name: np.mean([((it - means[name]) ** 2).mean(axis=0) for it in each], axis=0)
        for name, each in held.items()
    }
    # Equation 5 favours whichever shape varies most, so each is drawn towards the others.
    usual = np.mean(list(variances.values()), axis=0)
    least, shapes = least_deviations(gloved=gloved), {}
    for name, mean in means.items():
        deviation = np.sqrt(least**2 + _WIDENING**2 * (variances[name] + usual) / 2)
        pairs = np.column_stack([mean, deviation]).round(4).tolist()
        shapes[name] = dict(zip(FEATURES, map(tuple, pairs), strict=True))
    return Enrolment(gloved=gloved, shapes=shapes)


def _share_like(frames: Floats, take: Floats) -> Floats:
    return np.asarray(np.exp(-cdist(frames, take, "sqeuclidean") / _ALIKE).mean(axis=1))
