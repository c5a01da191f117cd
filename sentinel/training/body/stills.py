"""Fine-tunes one of timm's image classifiers on single pictures of a person."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import onnx
import timm
import torch
from torch import Tensor, nn

from sentinel.errors import SentinelError
from sentinel.gestures.body.stills import SIDE_PX
from sentinel.training.body.course import Course
from sentinel.training.body.network import fit_network
from sentinel.training.body.stills_augment import VariedCourse
from sentinel.training.body.stills_weights import cure, find_weights


@dataclass(frozen=True, slots=True)
class _Backbone:
    name: str
    """timm's, with the tag of its ImageNet weights."""
    first_tuned: str
    first_late: str
    """Its middle stages lie between these two, and are all that is tuned in full."""
    pictures: int
    """How many it is shown by default, which takes about two minutes on one core."""


_RESNET_18 = _Backbone("resnet18.a1_in1k", "layer2", "layer4", 8000)
BACKBONES = {
    "frame-vote-cnn": _RESNET_18,
    "resnet18": _RESNET_18,
    "resnet50": _Backbone("resnet50.a1_in1k", "layer2", "layer4", 4000),
    "resnext50": _Backbone("resnext50_32x4d.a1h_in1k", "layer2", "layer4", 4000),
    "efficientnet-b0": _Backbone("efficientnet_b0.ra_in1k", "blocks.2", "blocks.5", 8000),
}
_DEFAULT_SIDE_PX = 64
_PICTURES_PER_TAKE, _MIN_EPOCHS, _MAX_EPOCHS = 2, 4, 40


def learn(course: Course) -> onnx.ModelProto:
    backbone = BACKBONES[course.network]
    weights = find_weights(backbone.name, course.options.start)
    side_px = course.options.side_px or _DEFAULT_SIDE_PX
    epochs = round(backbone.pictures / (_PICTURES_PER_TAKE * len(course.takes)))
    return fit_network(
        VariedCourse(course.network, course.takes, course.options),
        lambda: _Classifier(backbone, len(course.classes), side_px, weights),
        epochs=min(max(epochs, _MIN_EPOCHS), _MAX_EPOCHS),
        batch_size=24,
        learning_rate=5e-3,
        examples_per_take=_PICTURES_PER_TAKE,
    )


class _Classifier(nn.Module):
    """From RGB bytes to logits."""

    def __init__(
        self, backbone: _Backbone, classes: int, side_px: int, weights: Path | None
    ) -> None:
        super().__init__()
        self._side_px = side_px
        self.backbone = timm.create_model(backbone.name, num_classes=classes)
        # timm scales EfficientNet's by the number of classes, which suits a thousand.
        nn.init.normal_(self.backbone.get_classifier().weight, std=0.01)
        for name in ("mean", "std"):
            levels = 255 * torch.tensor(self.backbone.pretrained_cfg[name])
            self.register_buffer(name, levels[:, None, None])
        self._frozen: list[nn.Module] = []
        if weights:
            load_backbone(self.backbone, backbone.name, weights)
            self._freeze(backbone)

    def _freeze(self, backbone: _Backbone) -> None:
        """Early stages see edges alike in any picture, and late ones hold most of the weights."""
        names, modules = zip(*self.backbone.named_modules(), strict=True)
        early = modules[: names.index(backbone.first_tuned)]
        late = modules[names.index(backbone.first_late) :]
        self._frozen = [module for module in early if list(module.parameters(recurse=False))]
        for module in (*self._frozen, *(each for each in late if isinstance(each, nn.Conv2d))):
            module.requires_grad_(False)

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


def load_backbone(network: nn.Module, name: str, weights: Path) -> None:
    """All but the last layer, which is for other classes."""
    head = network.pretrained_cfg["classifier"]
    own = {key: value for key, value in network.state_dict().items() if key.startswith(f"{head}.")}
    try:
        network.load_state_dict(timm.models.load_state_dict(str(weights), weights_only=True) | own)
    # Each format's reader fails in ways of its own.
    except Exception as error:
        raise SentinelError(f'"{weights}" does not hold weights of {name}. {cure(name)}') from error
