"""Which tracks to vouch for at a moment, for output that is scored or drawn."""

from collections.abc import Sequence

from sentinel.tracking.track import Track

SURE_SCORE = 0.7
"""A detection this good is reported before its track is confirmed."""
COAST_S = 0.3
"""How long a prediction stands in for a missing detection."""
COAST_SCORE = 3.0


def reportable(tracks: Sequence[Track], time_s: float) -> list[Track]:
    return [track for track in tracks if _is_reportable(track, time_s)]


def _is_reportable(track: Track, time_s: float) -> bool:
    if track.misses:
        return track._total_score >= COAST_SCORE and time_s - track.seen_s <= COAST_S
    return track.confirmed or track.detection.score >= SURE_SCORE
