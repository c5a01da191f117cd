"""The choices for one training run. This needs no torch, so that bad ones are refused at once."""

from dataclasses import dataclass
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.gestures.model import DEPTH, GestureModel

EPOCHS = 75


@dataclass(frozen=True, slots=True)
class Design:
    kind: str
    frames: tuple[int, ...]
    """The numbers of frames that it can take, the usual one first."""
    batch_size: int
    learning_rate: float
    start: str | None = None
    """The model that it starts from unless told otherwise."""


DESIGNS: dict[str, Design] = {
    "joints": Design("joints", (32, 16, 24), 64, 4e-3),
    "heatmap": Design("landmarks", (16,), 64, 3e-3, start="signal_for_help.onnx"),
    "table2": Design("rgb", (16, 24, 32), 16, 1e-3),
}


@dataclass(frozen=True, slots=True)
class Plan:
    network: str = "joints"
    frames: int | None = None
    depth: bool = False
    epochs: int = EPOCHS
    start: Path | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.depth and self.network != "table2":
            raise SentinelError("Only the Table 2 network reads depth. Add --network table2.")
        if self.frame_count not in self.design.frames:
            allowed = " or ".join(map(str, sorted(self.design.frames)))
            raise SentinelError(
                f"The {self.network} network cannot take {self.frames} frames. Use {allowed}."
            )
        if self.start and (kind := GestureModel(self.start).kind) != self.kind:
            name = next((name for name, it in DESIGNS.items() if it.kind == kind), "table2 --depth")
            raise SentinelError(
                f'"{self.start}" is another kind of network. '
                f"To start from it, train with --network {name}."
            )

    @property
    def design(self) -> Design:
        return DESIGNS[self.network]

    @property
    def kind(self) -> str:
        return DEPTH if self.depth else self.design.kind

    @property
    def frame_count(self) -> int:
        return self.design.frames[0] if self.frames is None else self.frames
