"""Fine-tunes one of timm's image classifiers on single pictures of a person."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import onnx
import timm
import torch
from numpy.random import Generator
from torch import Tensor, nn

from sentinel.errors import SentinelError
from sentinel.geometry import Image
from sentinel.gestures.body.stills import SIDE_PX
from sentinel.training.body.course import Course
from sentinel.training.body.network import fit_network
from sentinel.training.body.stills_weights import cure, find_weights


@dataclass(frozen=True, slots=True)
class _Backbone:
    name: str
    """timm's, with the tag of its ImageNet weights."""
    first_tuned: str
    """What comes before this keeps its pretrained weights, which halves the time."""
    epochs: int


_RESNET_18 = _Backbone("resnet18.a1_in1k", "layer3", 12)
_BACKBONES = {
    "frame-vote-cnn": _RESNET_18,
    "resnet18": _RESNET_18,
    "resnet50": _Backbone("resnet50.a1_in1k", "layer3.4", 8),
    "resnext50": _Backbone("resnext50_32x4d.a1h_in1k", "layer3.4", 8),
    "efficientnet-b0": _Backbone("efficientnet_b0.ra_in1k", "blocks.3", 12),
}
_SHIFT, _ZOOM, _TURN_DEGREES = 0.05, 0.15, 6.0


def learn(course: Course) -> onnx.ModelProto:
    backbone = _BACKBONES[course.network]
    weights = find_weights(backbone.name, course.options.start)
    side_px = course.options.side_px or SIDE_PX
    return fit_network(
        course,
        lambda: _Classifier(backbone, len(course.classes), side_px, weights),
        epochs=backbone.epochs,
        batch_size=16,
        learning_rate=1.5e-3,
        examples_per_take=2,
        augment=lambda crops, rng: np.stack([_varied(crop, rng) for crop in crops]),
    )


class _Classifier(nn.Module):
    """From RGB bytes to logits."""

    def __init__(
        self, backbone: _Backbone, classes: int, side_px: int, weights: Path | None
    ) -> None:
        super().__init__()
        self._side_px = side_px
        self.backbone = timm.create_model(backbone.name, num_classes=classes)
        for name in ("mean", "std"):
            levels = 255 * torch.tensor(self.backbone.pretrained_cfg[name])
            self.register_buffer(name, levels[:, None, None])
        self._frozen: list[nn.Module] = []
        if weights:
            _load(self.backbone, backbone.name, weights)
            self._freeze_until(backbone.first_tuned)

    def _freeze_until(self, first_tuned: str) -> None:
        for name, module in self.backbone.named_modules():
            if name == first_tuned:
                break
            if own := list(module.parameters(recurse=False)):
                self._frozen.append(module)
            for parameter in own:
                parameter.requires_grad = False

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for module in self._frozen:
            module.eval()
        return self

    def forward(self, crops: Tensor) -> Tensor:
        images = (crops.permute(0, 3, 1, 2).float() - self.mean) / self.std
        if self._side_px != SIDE_PX:
            images = nn.functional.interpolate(images, self._side_px, mode="bilinear")
        return self.backbone(images)


def _load(network: nn.Module, name: str, weights: Path) -> None:
    """All but the last layer, which is for other classes."""
    head = network.pretrained_cfg["classifier"]
    own = {key: value for key, value in network.state_dict().items() if key.startswith(f"{head}.")}
    try:
        network.load_state_dict(timm.models.load_state_dict(str(weights), weights_only=True) | own)
    # Each format's reader fails in ways of its own.
    except Exception as error:
        raise SentinelError(f'"{weights}" does not hold weights of {name}. {cure(name)}') from error


def _varied(crop: Image, rng: Generator) -> Image:
    """Moved a little, and in other colours. Never mirrored, since left and right differ."""
    middle = SIDE_PX / 2, SIDE_PX / 2
    turn, zoom = rng.uniform(-_TURN_DEGREES, _TURN_DEGREES), np.exp(rng.uniform(-_ZOOM, _ZOOM))
    matrix = cv2.getRotationMatrix2D(middle, turn, zoom)
    matrix[:, 2] += SIDE_PX * rng.uniform(-_SHIFT, _SHIFT, 2)
    moved = cv2.warpAffine(crop, matrix, (SIDE_PX, SIDE_PX), borderMode=cv2.BORDER_REPLICATE)
    colourfulness = rng.uniform(0, 1.3)
    mixing = colourfulness * np.eye(3)[rng.permutation(3)] + (1 - colourfulness) / 3
    return np.asarray(cv2.transform(moved, rng.uniform(0.6, 1.3) * mixing), np.uint8)
