"""The table in docs/training.md: each network, leaving out one person at a time.

python -m benchmarks.training ../shared/data [--only joints] [--work runs/training]
"""

import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer

from sentinel.config.recognition import Recognition
from sentinel.training.custom.plan import Plan
from sentinel.training.custom.recipe import train
from sentinel.training.data.clip import Clip
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.readers import Readers
from sentinel.training.data.splits import people_in, split
from sentinel.training.evaluation.clips import judge
from sentinel.training.evaluation.verdicts import Verdict, summary

PLANS = {
    "joints": Plan("joints", seed=1),
    "heatmap": Plan("heatmap", epochs=12),
    # These three get about the same CPU time.
    "table2-16": Plan("table2", 16, epochs=8),
    "table2-24": Plan("table2", 24, epochs=5),
    "table2-32": Plan("table2", 32, epochs=4),
    "table2-depth": Plan("table2", 16, depth=True, epochs=6),
}


def main(
    data: Annotated[Path, typer.Argument(help="Holds hands/clips and body/utd-mhad-depth.npz.")],
    only: Annotated[list[str] | None, typer.Option(help=", ".join(PLANS))] = None,
    work: Path = Path("runs/training"),
) -> None:
    torch.set_num_threads(1)
    readers = Readers.open(Recognition(), work, crops=True)
    for name in only or PLANS:
        plan, started_s = PLANS[name], time.process_time()
        clips = depth_clips(data, work) if plan.depth else list_clips(data / "hands/clips")
        verdicts = []
        for person in people_in(clips):
            training, testing = split(clips, [person])
            model = work / f"{name}-without-{person}.onnx"
            train(training, plan, readers, model, work)
            verdicts += judge(testing, model, readers, Recognition())
        show(name, verdicts, time.process_time() - started_s)


def depth_clips(data: Path, work: Path) -> list[Clip]:
    """UTD-MHAD's archive, unpacked into a folder for each class."""
    with np.load(data / "body/utd-mhad-depth.npz") as archive:
        for key in archive.files:
            action, person_and_take = key.split("_", 1)
            path = work / "utd-mhad" / action / f"{person_and_take}.npy"
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, archive[key])
    return list_clips(work / "utd-mhad", depth=True)


def show(name: str, verdicts: list[Verdict], cpu_s: float) -> None:
    clips = Counter(each.clip.person for each in verdicts)
    right = Counter(each.clip.person for each in verdicts if each.is_right)
    errors = Counter(f"{it.clip.label} as {it.chosen}" for it in verdicts if not it.is_right)
    print(f"{name}: {summary(verdicts)} CPU: {cpu_s:.0f} s")
    print("  By person:", ", ".join(f"{who} {right[who]}/{count}" for who, count in clips.items()))
    print(
        "  Errors:", ", ".join(f"{error} ({n})" for error, n in errors.most_common(12)), flush=True
    )


if __name__ == "__main__":
    typer.run(main)
