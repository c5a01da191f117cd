"""The figures in docs/scenes.md: `sentinel train --scenes`, on pictures left out of training.

python -m benchmarks.scenes ../shared/data/scenes [--network resnet18] [--work runs/scenes]
"""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from sentinel.inference.runtime import expect_callers
from sentinel.scenes.classifier import SceneClassifier
from sentinel.scenes.risk import OTHER
from sentinel.training.data.clip import Clip
from sentinel.training.scenes.recipe import train
from sentinel.training.scenes.scoring import confusion, judge, summary
from sentinel.video.frame import Frame
from sentinel.video.sequences import pictures_in

# Model-labelled, before anything was measured. The set has no paved square.
KINDS = {
    "indoor": ("Bedroom", "Kitchen", "LivingRoom", "Office", "Store"),
    "buildings": ("InsideCity", "Street", "Suburb", "TallBuilding"),
    "woods": ("Forest",),
    "factory": ("Industrial",),
    "square": ("OpenCountry",),
    "water": ("Coast",),
    OTHER: ("Highway", "Mountain"),
}
FOLDS = 4


def main(
    data: Annotated[Path, typer.Argument(help="The fifteen scene categories, a folder each.")],
    network: str = "resnet50",
    work: Path = Path("runs/scenes"),
) -> None:
    torch.set_num_threads(1)
    expect_callers(1)
    views = [
        Clip(scene, kind, path)
        for scene, kinds in KINDS.items()
        for kind in kinds
        for path in pictures_in(data / kind)
    ]
    model = work / f"{network}.onnx"

    def measure(title: str, folds: Iterable[list[Clip]]) -> None:
        looks = []
        for testing in folds:
            train([view for view in views if view not in testing], network, None, model, work)
            looks += judge(testing, model)
        print(title, summary(looks), confusion(looks), "", sep="\n", flush=True)

    measure("Pictures left out", (views[fold::FOLDS] for fold in range(FOLDS)))
    print(f"CPU for each classification at 1080p: {cost_ms(model):.0f} ms\n")
    measure(
        "Kinds of place left out",
        ([view for view in views if view.person in kinds] for kinds in unseen_kinds()),
    )
    measure(f'Trained without "{OTHER}"', [[view for view in views if view.label == OTHER]])


def unseen_kinds() -> list[set[str]]:
    """One kind of each class at a time, of the classes that have another to learn from."""
    several = [kinds for kinds in KINDS.values() if len(kinds) > 1]
    turns = range(max(map(len, several)))
    return [{kinds[turn] for kinds in several if turn < len(kinds)} for turn in turns]


def cost_ms(model: Path, repeats: int = 20) -> float:
    classifier = SceneClassifier(model)
    patches = np.random.default_rng(0).integers(0, 256, (27, 48, 3), np.uint8)
    frame = Frame.from_rgb(0, patches.repeat(40, axis=0).repeat(40, axis=1))
    classifier.chances(frame)
    started_s = time.process_time()
    for _ in range(repeats):
        classifier.chances(frame)
    return 1000 * (time.process_time() - started_s) / repeats


if __name__ == "__main__":
    typer.run(main)
