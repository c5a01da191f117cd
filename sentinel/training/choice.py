"""Turns the options of `train` into a way of training, for hands or for bodies.

This needs no torch, so that bad options are refused at once.
"""

import importlib.util
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sentinel.errors import SentinelError
from sentinel.gestures.body.model import is_body_model
from sentinel.inference.models import find_model
from sentinel.training.body import recipe as body_recipe
from sentinel.training.body.course import Options
from sentinel.training.body.learners import LEARNERS
from sentinel.training.custom.plan import DESIGNS, EPOCHS, Plan
from sentinel.training.data.clip import Clip
from sentinel.training.data.readers import Readers

Trainer = Callable[[Sequence[Clip], Readers, Path], None]
"""Takes the clips, their readers and the work folder."""


def require_packages(*others: str) -> None:
    """Those that all training needs, and any others."""
    for package in ("torch", "onnx", "onnxscript", *others):
        if not importlib.util.find_spec(package):
            raise SentinelError(
                f'Training needs {package}. Install Sentinel with its "torch" extra: '
                'pip install ".[torch]" in its folder.'
            )


@dataclass(frozen=True, slots=True)
class Choice:
    network: str
    output: Path
    frames: int | None
    depth: bool
    options: Options
    sensor: str | None = None

    def trainer(self) -> Trainer:
        if self.network not in {*DESIGNS, *LEARNERS}:
            raise SentinelError(
                f'There is no network "{self.network}". For hands use {", ".join(DESIGNS)}; '
                f"for bodies, {', '.join(LEARNERS)}."
            )
        for_stills = ["timm"] if LEARNERS.get(self.network) == "stills" else []
        require_packages(*for_stills)
        return self._for_bodies() if self.network in LEARNERS else self._for_hands()

    def _for_hands(self) -> Trainer:
        options = self.options
        self._refuse("--side", options.side_px)
        if self.sensor == "depth" and not self.depth:
            raise SentinelError(
                f"{self.network} follows hands, and depth pictures show no fingers. "
                "Use a --network for bodies such as skeleton-svm, or table2 with --depth."
            )
        start = find_model(options.start) if options.start else None
        if start and is_body_model(start):
            raise SentinelError(f'"{start}" is a body model. Start from one for hands.')
        if start and start.resolve() == self.output.resolve():
            raise SentinelError(
                f'"{self.output}" is the model to start from. Name another --output.'
            )
        epochs = options.epochs or EPOCHS
        plan = Plan(self.network, self.frames, self.depth, epochs, start, options.seed)

        def train(clips: Sequence[Clip], readers: Readers, work: Path) -> None:
            from sentinel.training.custom import recipe

            recipe.train(clips, plan, readers, self.output, work)

        return train

    def _for_bodies(self) -> Trainer:
        if self.depth:
            raise SentinelError("--depth is for table2. For a body, use --sensor depth.")
        self._refuse("--frames", self.frames)
        if LEARNERS[self.network] in {"svm", "discriminant"}:
            self._refuse("--epochs", self.options.epochs)
        if LEARNERS[self.network] != "stills":
            self._refuse("--from", self.options.start)
            self._refuse("--side", self.options.side_px)
        return lambda clips, readers, work: body_recipe.train(
            clips, self.network, self.options, readers.bodies, self.output, work
        )

    def _refuse(self, option: str, given: object) -> None:
        if given is not None:
            raise SentinelError(f"{self.network} has no use for {option}. Leave it out.")
