"""Gives one of timm's ImageNet networks a last layer for scenes. The rest stays as it is."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import timm
import torch

from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.inference.runtime import version_of
from sentinel.scenes.classifier import KIND
from sentinel.scenes.picture import SIDE_PX, as_input, is_blank, picture_of
from sentinel.scenes.risk import CLASSES
from sentinel.training.body.stills import BACKBONES, load_backbone
from sentinel.training.body.stills_weights import find_weights
from sentinel.training.data.cache import Arrays, cached, fingerprint
from sentinel.training.data.clip import Clip
from sentinel.training.export import export
from sentinel.training.progress import with_progress
from sentinel.training.scenes.head import FOLDS, fit_head
from sentinel.training.scenes.views import frames_of

logger = logging.getLogger(__name__)


def train(views: Sequence[Clip], network: str, start: str | None, output: Path, work: Path) -> None:
    backbone = _Backbone(BACKBONES[network].name, start, work)
    features = {view: backbone.features(view) for view in with_progress(views, "Reading")}
    for view in views:
        if not len(features[view]):
            logger.warning('"%s" is black or blank, so it is left out.', view)
    labels = [view.label for view, rows in features.items() if len(rows)]
    classes: list[str] = [name for name in CLASSES if any(view.label == name for view in views)]
    if few := [name for name in classes if labels.count(name) < FOLDS]:
        raise SentinelError(
            f'Too few pictures or clips of "{few[0]}" are left to train on. '
            f"It takes {FOLDS}, besides any that are held out or blank. Add more."
        )
    blocks = [rows for rows in features.values() if len(rows)]
    weights, biases = fit_head(blocks, np.array([classes.index(label) for label in labels]))
    example = np.zeros((1, 3, SIDE_PX, SIDE_PX), np.float32)
    classifier = backbone.with_head(weights, biases)
    export(classifier, [example], output, kind=KIND, classes=classes, ages_s=np.zeros(1))


class _Backbone:
    def __init__(self, name: str, start: str | None, work: Path) -> None:
        weights = find_weights(name, start)
        if weights is None:
            raise SentinelError(f"Scenes need pretrained weights. Leave out --from {start}.")
        self._network = timm.create_model(name).eval()
        load_backbone(self._network, name, weights)
        self._network.reset_classifier(0)
        self._work, self._version = work, (KIND, name, version_of(weights))

    def features(self, view: Clip) -> Floats:
        """A row for each of its pictures that is not blank, and for its mirror image."""
        key = fingerprint(self._version, view.identity())
        return cached(self._work, key, lambda: self._read(view))["features"]

    def with_head(self, weights: Floats, biases: Floats) -> torch.nn.Module:
        head = torch.nn.Linear(weights.shape[1], len(biases))
        head.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(biases)})
        return torch.nn.Sequential(self._network, head)

    def _read(self, view: Clip) -> Arrays:
        rows = []
        for picture in map(picture_of, frames_of(view)):
            if not is_blank(picture):
                pair = np.concatenate([as_input(picture), as_input(picture[:, ::-1])])
                with torch.inference_mode():
                    rows += list(self._network(torch.from_numpy(pair)).numpy())
        return {"features": np.array(rows)}
