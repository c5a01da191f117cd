"""How each body recogniser learns. A learner is imported only when it is used."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from sentinel.training.body.course import Course, Options
from sentinel.training.body.habits import learn_repertoire
from sentinel.training.body.takes import BodyTake

LEARNERS: dict[str, str] = {
    "skeleton-svm": "svm",
    "skeleton-hands-svm": "svm",
    "hog-svm": "svm",
    "frame-vote-hog": "svm",
    "frame-vote-cnn": "stills",
    "skeleton-lda": "discriminant",
    "motion-history": "motion_history",
    "st-gcn": "st_gcn",
    "st-gcn-hands": "st_gcn",
    "resnet18": "stills",
    "resnet50": "stills",
    "resnext50": "stills",
    "efficientnet-b0": "stills",
}
"""For each of `KINDS`, the module here whose `learn(course)` gives an ONNX model."""


def train_body(
    network: str, takes: Sequence[BodyTake], output: Path, options: Options | None = None
) -> None:
    from sentinel.training.model_file import write_model

    course = Course(network, takes, options or Options())
    rng = np.random.default_rng(course.options.seed)
    write_model(
        resolve_name(f"{__package__}.{LEARNERS[network]}:learn")(course),
        output,
        kind=network,
        classes=course.classes,
        ages_s=course.kind.ages_s,
        notes={
            "trained_on": sorted({take.person for take in takes} - {""}),
            "sensors": sorted({take.sensor for take in takes}),
            "repertoire": learn_repertoire(takes, rng).as_note(),
        },
    )
    if course.options.checkpoint:
        course.options.checkpoint.unlink(missing_ok=True)
