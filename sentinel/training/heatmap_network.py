"""The Signal for Help's network: a 3D CNN over heat maps of a hand's landmarks, stacked in time."""

import torch
from torch import Tensor, nn

from sentinel.gestures.clip import CONTEXT_SIZE

_GRID = 16
_ACROSS, _DOWN = (-0.62, 0.48), (-0.78, 0.32)
"""What the grid covers of an upright hand, in hand lengths from the palm's centre."""
_SIGMA = 0.07
_MAPS = (
    {0: 1.0, 5: 1.0, 9: 1.0, 17: 1.0},  # The palm.
    *({tip - 3: 0.1, tip - 2: 0.3, tip - 1: 0.5, tip: 1.0} for tip in (4, 8, 12, 16, 20)),
    {1: 0.0, 2: 0.0, 3: 0.0, 4: 1.5},  # The thumb's tip, which tells a tuck from an open hand.
    {8: 1.0, 12: 1.0, 16: 1.0, 20: 1.0},  # The other tips.
)
"""The four joints that each heat map shows, and how brightly."""


def _block(
    inputs: int, outputs: int, kernel: tuple[int, ...], stride: tuple[int, ...]
) -> nn.Module:
    padding = tuple((size - 1) // 2 for size in kernel)
    convolve, norm = (
        (nn.Conv3d, nn.BatchNorm3d) if len(kernel) == 3 else (nn.Conv2d, nn.BatchNorm2d)
    )
    convolution = convolve(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, norm(outputs), nn.ReLU(inplace=True))


class HeatmapNetwork(nn.Module):
    """Takes the shapes and contexts of `Landmarks.clips` with 16 ages, and gives logits."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.register_buffer("across", torch.linspace(*_ACROSS, _GRID), persistent=False)
        self.register_buffer("down", torch.linspace(*_DOWN, _GRID), persistent=False)
        self.register_buffer("joints", torch.tensor([list(m) for m in _MAPS]), persistent=False)
        self.register_buffer("weights", torch.tensor([[*m.values()] for m in _MAPS]), False)
        # These two see one moment at a time, which 2D convolutions do several times faster.
        self.shape = nn.Sequential(
            _block(len(_MAPS), 16, (4, 4), (2, 2)), _block(16, 48, (3, 3), (2, 2))
        )
        self.context = nn.Sequential(nn.Linear(CONTEXT_SIZE, 48), nn.ReLU(), nn.Linear(48, 48))
        self.movement = nn.Sequential(
            _block(48, 64, (2, 2, 3), (2, 2, 1)),
            _block(64, 96, (2, 2, 3), (2, 2, 1)),
            _block(96, 96, (1, 1, 4), (1, 1, 2)),
            nn.Flatten(),
            nn.Dropout(0.15),
            nn.Linear(96 * 8, 128),
            nn.ReLU(),
        )
        self.head = nn.Linear(128, classes)

    def forward(self, shapes: Tensor, context: Tensor) -> Tensor:
        maps = self._heat_maps(shapes, context[..., 0]).flatten(0, 1)
        features = self.shape(maps.contiguous(memory_format=torch.channels_last))
        features = features.unflatten(0, shapes.shape[:2]) + self.context(context)[..., None, None]
        # Time goes last: convolutions are vectorised along that axis, and it is the longest.
        volume = features.permute(0, 2, 3, 4, 1).contiguous(memory_format=torch.channels_last_3d)
        return self.head(self.movement(volume))

    def _heat_maps(self, shapes: Tensor, seen: Tensor) -> Tensor:
        """A Gaussian spot is a row times a column, so a map is one small matrix product."""
        columns = _bell(shapes[..., :1] - self.across)[:, :, self.joints]
        rows = (_bell(shapes[..., 1:] - self.down) * seen[..., None, None])[:, :, self.joints]
        return (rows * self.weights[..., None]).mT @ columns


def _bell(offsets: Tensor) -> Tensor:
    # The limit keeps products clear of denormal numbers, which are slow.
    return torch.exp(-0.5 * (offsets / _SIGMA).square().clamp(max=30))
