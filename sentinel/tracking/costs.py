"""The cost of giving a detection to a track: Algorithm 1's cost and gate matrices.

A cost is in nats, against the chance that the detection is somebody new, so a pair is worth
matching when it is below zero. Rows are tracks and columns detections; a closed gate is infinite.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats
from sentinel.tracking import appearance
from sentinel.tracking.innovation import Innovations
from sentinel.tracking.kalman import Estimate
from sentinel.tracking.sighting import USUAL_CERTAINTY, Sighting
from sentinel.tracking.track import Track

MAHALANOBIS_GATE = 100.0
"""Squared. Far wider than a Gaussian would need: boxes jump, and standers set off unannounced."""
HIDDEN_GATE = 25.0
"""The same after a miss. Someone who had only walked off would have been seen doing it."""
STANDING_REACH = 0.4
"""In body heights. Raising it hands the ids of hidden standers to strangers nearby."""
APPEARANCE_GATE = 0.7

NEWCOMER_NATS = 0.5
"""Raising it starts more new tracks and hands fewer old ones to strangers."""
CROWD_NATS = 1.5
"""Added for each factor of e by which the detections outnumber `FEW_PEOPLE`."""
FEW_PEOPLE = 8
LOST_NATS = 1.5
"""For a walker who has been missed, and may have left."""
TENTATIVE_NATS = 1.0
DOUBT_NATS = 3.0
"""Per unit of certainty that a detection lacks: weak ones are left for last and must fit better."""
TRACK_DOUBT_NATS = 2.0
CERTAINTY_CHANGE_NATS = 2.0
"""Of two people who overlap, the one in front tends to keep the higher score."""
APPEARANCE_NATS = 15.0
NEUTRAL_DISTANCE = 0.4
"""The appearance distance that speaks neither for a match nor against it."""


def pair_costs(
    tracks: Sequence[Track], predictions: Sequence[Estimate], sightings: Sequence[Sighting]
) -> Floats:
    if not tracks or not sightings:
        return np.empty((len(tracks), len(sightings)))
    innovations = Innovations.between(predictions, sightings)
    gates = np.array([[HIDDEN_GATE if track.misses else MAHALANOBIS_GATE] for track in tracks])
    costs = innovations.surprise() + _prior_costs(tracks, sightings)
    if any(sighting.look is not None for sighting in sightings):
        costs = costs + np.array([[_appearance_cost(t, s) for s in sightings] for t in tracks])
    admitted = (innovations.mahalanobis() <= gates) & _within_reach(tracks, sightings)
    return np.where(admitted, costs, np.inf)


def _within_reach(tracks: Sequence[Track], sightings: Sequence[Sighting]) -> NDArray[np.bool]:
    """Someone hidden while standing must reappear where they stood, however long it takes."""
    centres = np.array([sighting.detection.box.centre for sighting in sightings])
    near = np.ones((len(tracks), len(sightings)), bool)
    for row, track in enumerate(tracks):
        last = track.estimate
        if track.misses and track.standing:
            distances_px = np.linalg.norm(centres - last.box.centre, axis=1)
            near[row] = distances_px <= STANDING_REACH * last.size_px
    return near


def _prior_costs(tracks: Sequence[Track], sightings: Sequence[Sighting]) -> Floats:
    """What can be said of a pair before looking at where either is."""
    certainty = np.array([sighting.certainty for sighting in sightings])
    last_certainty = np.array([[track.sighting.certainty] for track in tracks])
    costs: Floats = (
        NEWCOMER_NATS
        + CROWD_NATS * np.log(max(len(sightings) / FEW_PEOPLE, 1))
        + np.array([[_track_cost(track)] for track in tracks])
        + DOUBT_NATS * (USUAL_CERTAINTY - certainty)
        + CERTAINTY_CHANGE_NATS * abs(certainty - last_certainty)
    )
    return costs


def _track_cost(track: Track) -> float:
    return (
        TRACK_DOUBT_NATS * (USUAL_CERTAINTY - track.certainty)
        + TENTATIVE_NATS * (not track.confirmed)
        + LOST_NATS * (track.misses > 0 and not track.standing)
    )


def _appearance_cost(track: Track, sighting: Sighting) -> float:
    if track.look is None or sighting.look is None:
        return 0.0
    distance = appearance.distance(track.look, sighting.look)
    return (
        APPEARANCE_NATS * (distance - NEUTRAL_DISTANCE) if distance <= APPEARANCE_GATE else np.inf
    )
