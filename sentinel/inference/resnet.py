"""Converts a PyTorch checkpoint of a torchvision ResNet, which needs the `torch` extra."""

import pickle
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import openvino as ov

from sentinel.errors import SentinelError
from sentinel.inference.checkpoint import require_extra
from sentinel.inference.runtime import Graph


def is_checkpoint(path: Path) -> bool:
    return path.suffix.lower() in {".tar", ".pth", ".pt"}


def read_resnet(path: Path, classes: int, side_px: int) -> Graph:
    """Of any depth. The graph takes one normalised picture, and gives logits."""
    require_extra(path.name)
    import torch

    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # Unpickling a bad file can raise anything.
        if _is_bare_pickle(path):
            raise SentinelError(
                f'"{path}" is in the format from before PyTorch 1.6, which PyTorch cannot read '
                "without letting it run code. If you trust it, load it with weights_only=False "
                "and save it again with torch.save."
            ) from error
        raise SentinelError(
            f'"{path}" cannot be read as plain weights. Replace it with an intact checkpoint '
            "that holds a state_dict. A whole pickled model could run code, and is never loaded."
        ) from error
    try:
        network = _resnet(saved, classes, path.name)
    except (AttributeError, RuntimeError) as error:
        raise SentinelError(
            f'"{path}" does not hold a torchvision ResNet of {classes} classes. '
            "Name one that does, or an .onnx export of the model."
        ) from error
    example = torch.zeros(1, 3, side_px, side_px)
    # The libraries warn of their own future, about which a user can do nothing.
    with warnings.catch_warnings(action="ignore"):
        # Given the network itself, OpenVINO calls `torch.jit.trace`, which PyTorch has removed.
        program = torch.export.export(network.eval(), (example,))
        return ov.convert_model(program, input=list(example.shape))


def _is_bare_pickle(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(1) == pickle.PROTO
    return False


def _resnet(saved: Any, classes: int, name: str) -> Any:
    from torch import nn
    from torchvision.models.resnet import BasicBlock, Bottleneck, ResNet

    # Training on several GPUs puts "module." before every name.
    weights = {k.removeprefix("module."): v for k, v in saved.get("state_dict", saved).items()}
    depths = [
        sum(key.startswith(f"layer{stage}.") and key.endswith(".conv1.weight") for key in weights)
        for stage in (1, 2, 3, 4)
    ]
    block = Bottleneck if "layer1.0.conv3.weight" in weights else BasicBlock
    network = ResNet(block, depths, classes)
    # Places365's "wide" ResNet differs only in this, which its weights do not show.
    if "wideresnet" in f"{saved.get('arch')} {name}".lower():
        network.maxpool = nn.Identity()
    network.load_state_dict(weights)
    return network
