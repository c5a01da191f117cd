"""The vote of five. Limits loosen only by a majority, and one picture can withdraw them."""

from collections import Counter, deque

from sentinel.commands import Scene
from sentinel.scenes.risk import Chances, is_grave, is_safe, vote_of

PERIOD_S = 3.0
_VOTES, _MAJORITY = 5, 3
_STALE_S = 2.5 * PERIOD_S
"""One look may be missed."""


class Ballot:
    def __init__(self) -> None:
        self._looks: deque[Chances] = deque(maxlen=_VOTES)
        self._last_s = 0.0
        self.scene: Scene | None = None

    def is_due(self, now_s: float) -> bool:
        return not self._looks or now_s - self._last_s >= PERIOD_S

    def age(self, now_s: float) -> None:
        """After a gap, or a step back in time, the camera may be anywhere."""
        if not 0 <= now_s - self._last_s <= _STALE_S:
            self._looks.clear()
            self.scene = None

    def add(self, now_s: float, chances: Chances) -> None:
        self._last_s = now_s
        self._looks.append(chances)
        self.scene = self._winner()

    def _winner(self) -> Scene | None:
        votes = Counter(filter(None, map(vote_of, self._looks)))
        for scene, count in votes.items():
            # At a shore or a doorway the votes alternate, and a majority proves nothing.
            is_vetoed = any(is_grave(scene, other) for other in votes)
            if count >= _MAJORITY and not is_vetoed and is_safe(scene, self._looks[-1]):
                return scene
        return None
