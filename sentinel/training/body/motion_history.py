"""Motion history images of the head, hands and feet, and a small CNN that reads them.

The drawing is the network's first layer. So it travels in the model file, and training can vary
a skeleton before it is drawn.
"""

import onnx
import torch
from torch import Tensor, nn

from sentinel.gestures.body.graph import COCO, Skeleton
from sentinel.training.body.course import Course
from sentinel.training.body.skeleton_fitting import fit_on_skeletons

SIDE_PX = 32
_DOTS_PER_SAMPLE = 3
_PEN_PX = 0.8
_OLDEST_INTENSITY = 0.25
_MAGNIFIED_TRUNKS = 2.0
"""Within this distance of the shoulders a path is drawn nearly to scale. Beyond, it is squeezed."""


def learn(course: Course, skeleton: Skeleton = COCO) -> onnx.ModelProto:
    def build() -> nn.Module:
        drawing = MotionHistory(skeleton, course.kind.samples)
        return nn.Sequential(
            drawing,
            _halving(drawing.images, 16),
            _halving(16, 32),
            _halving(32, 64),
            nn.Flatten(),
            nn.Dropout(0.2),
            nn.Linear(64 * (SIDE_PX // 8) ** 2, 128),
            nn.ReLU(),
            nn.Linear(128, len(course.classes)),
        )

    return fit_on_skeletons(course, skeleton, build, epochs=15)


class MotionHistory(nn.Module):
    """Draws a batch of `Window`s: an image of each extremity's path, brighter where it is newer.

    A skeleton with depth is drawn from the front, and then from the side.
    """

    def __init__(self, skeleton: Skeleton, samples: int) -> None:
        super().__init__()
        self.skeleton = skeleton
        self.across = [0, 2][: skeleton.dimensions - 1]
        self.images = len(self.across) * len(skeleton.extremities)
        dots = _DOTS_PER_SAMPLE * (samples - 1) + 1
        moments = torch.linspace(0, samples - 1, dots)
        between = (1 - (moments - torch.arange(samples)[:, None]).abs()).relu()
        intensities = torch.linspace(_OLDEST_INTENSITY, 1, dots)
        self.register_buffer("between", between, persistent=False)
        self.register_buffer("intensities", intensities, persistent=False)
        # Weighting ink like this lets a newer stroke cover an older one, with sums alone.
        self.register_buffer("opacities", torch.exp(4 * intensities), persistent=False)
        self.register_buffer("pixels", torch.arange(SIDE_PX)[:, None] + 0.5, persistent=False)

    def forward(self, windows: Tensor) -> Tensor:
        places, seen = self._paths(windows)
        centres = (torch.tanh(places / _MAGNIFIED_TRUNKS) + 1) * SIDE_PX / 2
        strokes = (1 - (self.pixels - centres[..., None, :]).abs() / (2 * _PEN_PX)).relu()
        rows = strokes[:, 1:2] * (seen * self.opacities)[..., None, :]
        columns = strokes[:, self.across].mT
        images = (rows * self.intensities) @ columns / (rows @ columns + self.opacities[0])
        return images.flatten(1, 2)

    def _paths(self, windows: Tensor) -> tuple[Tensor, Tensor]:
        """Shaped (batch, axes, extremities, dots). Only the head's shows the body's own travel."""
        joints, axes = windows.permute(0, 3, 2, 1), self.skeleton.dimensions
        points, seen = joints[:, :axes], joints[:, axes, None]
        shoulders, (head, *limbs) = self.skeleton.shoulders, self.skeleton.extremities
        origin = points[:, :, shoulders].mean(dim=2) * seen[:, :, shoulders].amin(dim=2)
        places = torch.cat([points[:, :, [head]], points[:, :, limbs] - origin[:, :, None]], dim=2)
        return places @ self.between, (seen[:, :, [head, *limbs]] @ self.between > 0.99).float()


def _halving(inputs: int, outputs: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride=2, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())
