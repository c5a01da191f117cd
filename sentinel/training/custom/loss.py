"""Which gesture it is, and whether it has just ended, are often not both known. Each is taught."""

from torch import Tensor
from torch.nn import functional

from sentinel.training.custom.stream import UNCLEAR


def gesture_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """`labels` are those of `Stream.labels`. With both known, this is the usual cross-entropy."""
    which, ended = labels.unbind(dim=1)
    gestures = logits[:, 1:]
    naming = functional.cross_entropy(
        gestures, (which - 1).clamp(min=0), reduction="none", label_smoothing=0.05
    )
    timing = functional.binary_cross_entropy_with_logits(
        gestures.logsumexp(dim=1) - logits[:, 0], ended.clamp(min=0).float(), reduction="none"
    )
    return (naming * (which > 0) + timing * (ended != UNCLEAR)).mean()
