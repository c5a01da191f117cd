"""How a scene model does on single pictures, and how many of its mistakes are unsafe."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from sentinel.commands import Scene
from sentinel.scenes.classifier import SceneClassifier
from sentinel.scenes.risk import CLASSES, OTHER, SCENES, Place, is_grave, is_too_loose, vote_of
from sentinel.training.data.clip import Clip
from sentinel.training.progress import with_progress
from sentinel.training.scenes.views import frames_of


@dataclass(frozen=True, slots=True)
class Look:
    truth: Place
    likeliest: Place
    vote: Scene | None


def judge(views: Sequence[Clip], model: Path) -> list[Look]:
    classifier, looks = SceneClassifier(model), []
    for view in with_progress(views, "Testing"):
        for chances in map(classifier.chances, frames_of(view)):
            likeliest = max(chances, key=chances.__getitem__)
            looks.append(Look(cast(Place, view.label), likeliest, vote_of(chances)))
    return looks


def summary(looks: Sequence[Look]) -> str:
    likeliest = sum(look.likeliest == look.truth for look in looks)
    right = sum((look.vote or OTHER) == look.truth for look in looks)
    unsafe = sum(is_too_loose(look.vote, look.truth) for look in looks)
    grave = sum(is_grave(look.vote, look.truth) for look in looks)
    return (
        f"The likeliest class was right for {likeliest} of {len(looks)} pictures "
        f"({likeliest / len(looks):.1%}).\n"
        f"Their votes: {right} right, {len(looks) - right - unsafe} stricter than needed, and "
        f"{unsafe} too loose, of which {grave} would land on water or fly fast indoors."
    )


def confusion(looks: Sequence[Look]) -> str:
    """A row for each true class, and a column for each vote."""
    counts = Counter((look.truth, look.vote) for look in looks)
    rows = [["", *SCENES, "unknown"]] + [
        [truth, *(str(counts[truth, vote]) for vote in (*SCENES, None))]
        for truth in CLASSES
        if any(look.truth == truth for look in looks)
    ]
    return "\n".join("".join(f"{cell:>10}" for cell in row) for row in rows)
