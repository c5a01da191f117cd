"""Keeps one camera's scene up to date."""

from pathlib import Path

from sentinel.commands import Scene
from sentinel.inference.work import Admits, Work
from sentinel.scenes.ballot import Ballot
from sentinel.scenes.classifier import shared_classifier
from sentinel.video.frame import Frame


class SceneWatcher:
    def __init__(self, model_path: Path) -> None:
        self._classifier = shared_classifier(model_path)
        self._ballot = Ballot()

    @property
    def scene(self) -> Scene | None:
        """None while it is unknown."""
        return self._ballot.scene

    def observe(self, frame: Frame, admits: Admits) -> None:
        """Takes every frame, not enhanced, and looks at few of them."""
        self._ballot.age(frame.time_s)
        if self._ballot.is_due(frame.time_s) and admits(Work.PEOPLE):
            self._ballot.add(frame.time_s, self._classifier.chances(frame))
