"""Which tracks to vouch for, in output that is scored. The pipeline looks at all of them."""

from sentinel.tracking.track import Track

# The least mean certainty to report, by the state of the track.
CONFIRMED_CERTAINTY = 0.4
TENTATIVE_CERTAINTY = 0.5
HIDDEN_CERTAINTY = 0.6
COAST_S = 0.3
"""How long a prediction stands in for a missing detection."""


def is_reportable(track: Track, time_s: float) -> bool:
    if track.misses:
        recent = time_s - track.seen_s <= COAST_S
        return track.confirmed and recent and track.certainty >= HIDDEN_CERTAINTY
    return track.certainty >= (CONFIRMED_CERTAINTY if track.confirmed else TENTATIVE_CERTAINTY)
