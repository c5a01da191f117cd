"""Compares the body recognisers by sensor and condition, having trained them on clear footage.

    python -m benchmarks.harsh

Clips, readings and models are kept in --work, so a run that is interrupted goes on when repeated.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import onnx
import typer

from benchmarks.harsh import footage
from sentinel.bodies.pose import Needs
from sentinel.config.recognition import Recognition
from sentinel.gestures.body.kinds import KINDS
from sentinel.inference.runtime import expect_callers
from sentinel.training.body import recipe
from sentinel.training.body.course import Options
from sentinel.training.data.bodies import TakeReader
from sentinel.training.data.layouts import list_clips
from sentinel.training.data.readers import Readers
from sentinel.training.data.splits import split
from sentinel.training.evaluation import comparison, run
from sentinel.training.evaluation.clips import judge
from sentinel.training.evaluation.verdicts import summary
from sentinel.training.model_file import write_model

NETWORKS = (
    "skeleton-svm",
    "skeleton-lda",
    "st-gcn",
    "motion-history",
    "hog-svm",
    "frame-vote-hog",
    "frame-vote-cnn",
    "resnet18",
)


def copy_as(kind: str, source: Path, path: Path) -> None:
    """Frame Vote's CNN is this ResNet-18, trained the same way. Only their windows differ."""
    graph = onnx.load(source)
    notes = {each.key: each.value for each in graph.metadata_props}
    kept = {key: json.loads(notes[key]) for key in notes.keys() - {"sentinel_input", "ages_s"}}
    classes = kept.pop("classes")
    write_model(graph, path, kind=kind, classes=classes, ages_s=KINDS[kind].ages_s, notes=kept)


def main(
    work: Path = Path("runs/harsh"),
    network: Annotated[list[str] | None, typer.Option(help="Only these recognisers.")] = None,
    sensor: Annotated[list[str] | None, typer.Option(help="Only these sensors.")] = None,
    people: Annotated[int, typer.Option(min=1, help="How many to test on.")] = 20,
    development: Annotated[bool, typer.Option(help="Leave the test people unseen.")] = False,
) -> None:
    expect_callers(1)
    settings = Recognition()
    needs = Needs.of_all(KINDS[name].needs for name in (*NETWORKS, *(network or ())))
    readers = Readers.open(settings, work, crops=False)
    readers = replace(readers, bodies=TakeReader(settings, work, needs))
    tested = (footage.DEVELOPMENT_PEOPLE if development else footage.TEST_PEOPLE)[:people]

    tests = {}
    for camera in sensor or footage.SENSORS:
        table = footage.write_data_set(work, camera, footage.TRAINING_PEOPLE, tested)
        training, testing = split(list_clips(table), ())
        for name in network or NETWORKS:
            model = work / f"{name}-{camera}.onnx"
            voter = work / f"frame-vote-cnn-{camera}.onnx"
            if name == "resnet18" and voter.exists():
                copy_as(name, voter, model)
            if not model.exists():
                recipe.train(training, name, Options(), readers.bodies, model, work)
            tests[str(model)] = testing

    report = run.start_report(settings, (), None, list(tests))
    for model, clips in zip(report.models, tests.values(), strict=True):
        report.trials.append(comparison.Trial(model, judge(clips, model.path, readers, settings)))
        print(f"{model.path.name}: {summary(report.trials[-1].verdicts)}", flush=True)
    report.write(page := work / "report.html")
    print("Simulated people.", comparison.as_text(report.table()), sep="\n")
    print(f'The confusion matrices are in "{page}".')


if __name__ == "__main__":
    typer.run(main)
