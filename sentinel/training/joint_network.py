"""A network for few clips: convolutions along time over measures of both hands' joints."""

import itertools

import torch
from torch import Tensor, nn

from sentinel.hands.pose import FINGERTIPS, KNUCKLES, WRIST

_WIDTH = 64
_MEASURED = [WRIST, 2, *FINGERTIPS, *KNUCKLES]
_PAIRS = list(itertools.combinations(_MEASURED, 2))
_SHAPE_SIZE = len(_PAIRS) + 21 + len(FINGERTIPS)
_PALM_PAIRS = [_PAIRS.index((WRIST, knuckle)) for knuckle in KNUCKLES]
_MOVERS = 1 + len(FINGERTIPS)
_MOTION_SIZE = 3 + 6 * _MOVERS
_LATEST = 4


def _along_time(inputs: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv1d(inputs, _WIDTH, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(_WIDTH), nn.ReLU())


class JointNetwork(nn.Module):
    """Takes `joint_inputs` and gives logits.

    Shape is measured in ways that are the same for a left and a right hand, and motion in the
    picture's own directions. Which gesture it is and whether it has just ended are judged apart.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        joints = torch.eye(21)
        starts, ends = zip(*_PAIRS, strict=True)
        centre = 0.3 * joints[WRIST] + 0.7 * joints[KNUCKLES].mean(dim=0)
        self.register_buffer("pairs", (joints[list(ends)] - joints[list(starts)]).T, False)
        self.register_buffer("centre", centre[:, None], persistent=False)
        self.shape = nn.Sequential(
            nn.Linear(_SHAPE_SIZE, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH)
        )
        self.motion = nn.Linear(_MOTION_SIZE, _WIDTH)
        self.brief = _along_time(_WIDTH)
        self.long = nn.Sequential(_along_time(_WIDTH, stride=2), _along_time(_WIDTH, dilation=2))
        self.hand = nn.Sequential(nn.Dropout(0.2), nn.Linear(3 * _WIDTH, 128), nn.ReLU())
        self.ended = nn.Sequential(
            nn.Linear(_LATEST * _WIDTH + 2 * 128, 96), nn.ReLU(), nn.Linear(96, 1)
        )
        self.pair = nn.Sequential(nn.Linear(128, 128), nn.ReLU())
        self.head = nn.Sequential(nn.Dropout(0.2), nn.Linear(128, classes - 1))

    def forward(self, points: Tensor, seen: Tensor) -> Tensor:
        shape, motion = self._measures(points.flatten(0, 1).mT, seen.flatten(0, 1))
        moments = (self.shape(shape) + self.motion(motion)).relu() * seen.flatten(0, 1)[..., None]
        brief = self.brief(moments.mT)
        long = self.long(brief)
        pooled = torch.cat([brief.amax(dim=2), long.amax(dim=2), long.mean(dim=2)], dim=1)
        hands = self.hand(pooled).unflatten(0, (-1, 2)) * seen.amax(dim=2, keepdim=True)
        latest = long.unflatten(0, (-1, 2))[:, 0, :, -_LATEST:]
        ended = self.ended(torch.cat([latest.flatten(1), hands.flatten(1)], dim=1))
        both = hands.sum(dim=1) + self.pair(hands.amin(dim=1))
        return torch.cat([-ended, self.head(both).log_softmax(dim=1)], dim=1)

    def _measures(self, points: Tensor, seen: Tensor) -> tuple[Tensor, Tensor]:
        """From points of shape (hands, times, 2, 21)."""
        centres = points @ self.centre
        offsets = points - centres
        distances = (points @ self.pairs).square().sum(dim=2).sqrt()
        across, down = offsets[:, :, 0, FINGERTIPS].abs(), offsets[:, :, 1]
        size = (2 * distances[..., _PALM_PAIRS].mean(dim=2, keepdim=True)).clamp(min=0.3)
        shape = torch.cat([4 * distances, 3 * down, 4 * across], dim=2) / size.sqrt() - 1

        steps = _steps(torch.cat([centres, offsets[..., FINGERTIPS]], dim=3), seen)
        tips = _steps(torch.cat([centres, points[..., FINGERTIPS]], dim=3), seen)
        before = _earlier(tips)
        # Positive while a point curves clockwise.
        curl = before[:, :, 0] * tips[:, :, 1] - before[:, :, 1] * tips[:, :, 0]
        nearing = _steps(2 * size[..., None], seen)[..., 0]
        # A circle that is level with the camera shows only in the hand's size.
        level_curl = before[:, :, 0] * nearing - _earlier(nearing) * tips[:, :, 0]
        curls = torch.tanh(4 * torch.cat([curl, level_curl], dim=2))
        place = torch.tanh(centres[..., 0] / 2)
        motion = [place, nearing, steps.flatten(2), steps.abs().flatten(2), curls]
        return shape, 2 * torch.cat(motion, dim=2)


def _earlier(values: Tensor) -> Tensor:
    return torch.cat([values[:, :1], values[:, :-1]], dim=1)


def _steps(points: Tensor, seen: Tensor) -> Tensor:
    return torch.tanh(5 * (points - _earlier(points))) * (seen * _earlier(seen))[..., None, None]
