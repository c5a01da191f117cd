"""The paper's Table 2: a 3D CNN on raw crops. docs/training.md says where it had to be decided."""

import math

import torch
from torch import Tensor, nn

from sentinel.gestures.inputs import CROP_PX, VIEW_PX

_MARGIN_PX = (CROP_PX - VIEW_PX) // 2
_JITTER_PX = 3
# Filters, then the strides of the convolution and of the pooling, as (down, across, time).
_LAYERS = (
    (84, (2, 2, 1), (2, 2, 1)),
    (64, (2, 2, 2), (2, 2, 2)),
    (128, (1, 1, 1), (1, 1, 2)),
    (128, (1, 1, 1), (2, 2, 2)),
)


class Table2Network(nn.Module):
    """Takes bytes of shape (clips, frames, size, size, channels), and gives logits."""

    def __init__(self, classes: int, frames: int, channels: int) -> None:
        super().__init__()
        layers, sizes = [], [VIEW_PX, VIEW_PX, frames]
        for filters, stride, pool in _LAYERS:
            layers += [
                nn.Conv3d(channels, filters, 3, stride, padding=1, bias=False),
                # Pooling first leaves a fraction of the values to normalise.
                nn.MaxPool3d(pool, ceil_mode=True),
                nn.BatchNorm3d(filters),
                nn.ReLU(inplace=True),
            ]
            sizes = [math.ceil(n / (a * b)) for n, a, b in zip(sizes, stride, pool, strict=True)]
            channels = filters
        self.convolutions = nn.Sequential(*layers)
        self.hidden = nn.Sequential(
            nn.Flatten(), nn.Linear(channels * math.prod(sizes), 512), nn.ReLU(), nn.Dropout(0.3)
        )
        self.head = nn.Linear(512, classes)

    def forward(self, crops: Tensor) -> Tensor:
        top = left = _MARGIN_PX
        if self.training:
            top, left = (_MARGIN_PX + torch.randint(-_JITTER_PX, _JITTER_PX + 1, (2,))).tolist()
        view = crops[:, :, top : top + VIEW_PX, left : left + VIEW_PX]
        # Time goes last: convolutions are vectorised along that axis.
        volume = view.permute(0, 2, 3, 1, 4).contiguous().to(torch.float32)
        # Colour goes frame by frame, or the black ones without a hand would set the contrast.
        extent = (1, 2, 3) if crops.shape[-1] == 1 else (1, 2)
        volume = volume - volume.mean(dim=extent, keepdim=True)
        volume = volume / (volume.abs().mean(dim=(*extent, 4), keepdim=True) + 4)
        return self.head(self.hidden(self.convolutions(volume.permute(0, 4, 1, 2, 3))))
