"""How each body recogniser learns. A learner is imported only when it is used."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from sentinel.training.body.course import Course, Options
from sentinel.training.body.takes import BodyTake

LEARNERS: dict[str, str] = {
    "skeleton-svm": "svm",
    "skeleton-hands-svm": "svm",
}
"""For each of `KINDS`, the module here whose `learn(course)` gives an ONNX model."""


def train_body(
    network: str, takes: Sequence[BodyTake], output: Path, options: Options | None = None
) -> None:
    from sentinel.training.model_file import write_model

    course = Course(network, takes, options or Options())
    write_model(
        resolve_name(f"{__package__}.{LEARNERS[network]}:learn")(course),
        output,
        kind=network,
        classes=course.classes,
        ages_s=course.kind.ages_s,
        notes={"trained_on": sorted({take.person for take in takes} - {""})},
    )
    if course.options.checkpoint:
        course.options.checkpoint.unlink(missing_ok=True)
