"""A small spatial-temporal graph convolutional network (ST-GCN; Yan, Xiong and Lin, 2018).

One block works on the graph of joints. Then each limb becomes a single node, which makes the wider
blocks cheap enough to train on a CPU. Tensors are (nodes, batch, times, channels), so that a
step along the graph's edges is one matrix product.
"""

from collections.abc import Sequence

import onnx
import torch
from torch import Tensor, nn

from sentinel.gestures.body.graph import COCO, Skeleton
from sentinel.training.body.course import Course
from sentinel.training.body.skeleton_fitting import fit_on_skeletons

_JOINT_WIDTH, _PART_WIDTH = 24, 64
_PART_PARENTS = (0, 0, 0, 0, 0)
"""Every limb hangs from the trunk."""


def learn(course: Course, skeleton: Skeleton = COCO) -> onnx.ModelProto:
    channels = course.kind.encode((), -course.kind.ages_s).shape[-1]
    return fit_on_skeletons(
        course, skeleton, lambda: StGcn(skeleton, channels, len(course.classes)), epochs=25
    )


class StGcn(nn.Module):
    """Takes a batch of `Window`s with `channels` values for each joint, and gives logits."""

    def __init__(self, skeleton: Skeleton, channels: int, classes: int) -> None:
        super().__init__()
        self.skeleton = skeleton
        measures = channels + 6 * skeleton.dimensions + 1
        # Each joint has weights of its own, since few takes cannot teach which joint is which.
        embedding = torch.randn(len(skeleton.parents), measures, _JOINT_WIDTH) / measures**0.5
        self.embedding = nn.Parameter(embedding)
        self.joints = _Block(skeleton.parents, _JOINT_WIDTH, stride=2)
        self.gather = nn.ModuleList(
            nn.Linear(len(part) * _JOINT_WIDTH, _PART_WIDTH) for part in skeleton.parts
        )
        self.parts = nn.Sequential(
            _Block(_PART_PARENTS, _PART_WIDTH, stride=2), _Block(_PART_PARENTS, _PART_WIDTH)
        )
        self.head = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(2 * len(_PART_PARENTS) * _PART_WIDTH, classes)
        )

    def forward(self, windows: Tensor) -> Tensor:
        measures = self._measures(windows.permute(2, 0, 1, 3).contiguous())
        joints = (measures.flatten(1, 2) @ self.embedding).unflatten(1, measures.shape[1:3])
        joints = self.joints(joints).unbind()
        gathered = [
            gather(torch.cat([joints[joint] for joint in part], dim=2))
            for part, gather in zip(self.skeleton.parts, self.gather, strict=True)
        ]
        parts = self.parts(torch.stack(gathered))
        # Pooling over time makes the phase of a repeated gesture matter little.
        pooled = torch.cat([parts.mean(dim=2), parts.amax(dim=2)], dim=2)
        return self.head(pooled.transpose(0, 1).flatten(1))

    def _measures(self, joints: Tensor) -> Tensor:
        """The joint, bone, motion and angle streams, which larger models give a network each."""
        axes, parents = self.skeleton.dimensions, list(self.skeleton.parents)
        points, seen, hands = joints[..., :axes], joints[..., axes, None], joints[..., axes + 1 :]
        left, right = self.skeleton.shoulders
        places = points - (points[left] + points[right]) / 2 * seen[left] * seen[right]
        bones = (points - points[parents]) * seen[parents]
        usual = points.sum(dim=2, keepdim=True) / seen.sum(dim=2, keepdim=True).clamp(min=1)
        swings = torch.tanh(3 * (points - usual))
        steps = torch.tanh(5 * (points - _earlier(points))) * _earlier(seen)
        speeds = steps.abs().sum(dim=3, keepdim=True)
        streams = [places, 2 * bones, 2 * swings, 2 * steps, speeds, seen, 2 * hands]
        return torch.cat([*streams, *_angles(bones, parents)], dim=3) * seen


class _Block(nn.Module):
    """A convolution over each node and its inner and outer neighbours, then one along time."""

    def __init__(self, parents: Sequence[int], width: int, stride: int = 1) -> None:
        super().__init__()
        inward = torch.eye(len(parents))[list(parents)]
        outward = nn.functional.normalize(inward.T, p=1, dim=1)
        # It starts as the skeleton, and may learn links such as that between the two hands.
        self.adjacency = nn.Parameter(torch.cat([inward, outward]))
        self.own, self.inner, self.outer = (nn.Linear(width, width, bias=False) for _ in range(3))
        self.along_time = nn.Sequential(
            nn.BatchNorm2d(width),
            nn.ReLU(),
            nn.Conv2d(width, width, (1, 5), (1, stride), (0, 2), bias=False),
            nn.BatchNorm2d(width),
        )
        self.stride = stride

    def forward(self, nodes: Tensor) -> Tensor:
        inner, outer = (self.adjacency @ nodes.flatten(1)).view(2, *nodes.shape)
        mixed = self.own(nodes) + self.inner(inner) + self.outer(outer)
        change = self.along_time(mixed.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return (nodes[:, :, :: self.stride] + change).relu()


def _angles(bones: Tensor, parents: list[int]) -> list[Tensor]:
    """Each bone's direction, and its bend from the last. A slight bend is magnified."""
    directions = bones / (bones.square().sum(dim=3, keepdim=True) + 0.01).sqrt()
    inner = directions[parents]
    turns = directions * inner.roll(1, dims=3) - inner * directions.roll(1, dims=3)
    return [directions, torch.tanh(3 * turns), torch.tanh(3 * (directions - inner))]


def _earlier(values: Tensor) -> Tensor:
    return torch.cat([values[:, :, :1], values[:, :, :-1]], dim=2)
