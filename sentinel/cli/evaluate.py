"""`sentinel evaluate`: measures gesture models, and writes a report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.options import ConfigFile, SensorOption
from sentinel.cli.workspace import WorkFolder, check_writable, work_folder
from sentinel.errors import SentinelError
from sentinel.training.data.protocol import SplitProtocol

if TYPE_CHECKING:
    from sentinel.training.evaluation.joint_report import JointReport
    from sentinel.training.evaluation.report import Report


def evaluate(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA...",
            help="Clips as for train, or footage. Footage without a labels.csv has no signal.",
        ),
    ],
    report_file: Annotated[
        Path, typer.Option("--report", metavar="FILE", help="The .html report to write.")
    ] = Path("report.html"),
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Repeat it to compare. By default, the first rule's."),
    ] = None,
    gesture: Annotated[
        str | None,
        typer.Option(help="The one that footage is scored for. By default, the first rule's."),
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(help="Test only on the clips of these people.")
    ] = None,
    protocol: Annotated[
        SplitProtocol | None,
        typer.Option(help="Test only on the clips that train holds out by it."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="That of train's uniform protocol.")] = 0,
    sensor: SensorOption = None,
    enrolment: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Test joint commands, on classes such as g1a1. A file that enroll wrote, "
            "or a folder with one named for each person.",
        ),
    ] = None,
    work: WorkFolder = None,
    config_file: ConfigFile = None,
) -> None:
    """Measure gesture models on labelled clips or footage, and write a report with plots."""
    from sentinel.config.loading import load_config
    from sentinel.inference.runtime import expect_callers
    from sentinel.training.evaluation import joint_report, run

    check_writable(report_file, ".html", b"<title>Evaluation of ")
    expect_callers(1)
    config = load_config(config_file)
    report: Report | JointReport
    if enrolment:
        if gesture or protocol or sensor not in {None, "rgb"} or len(model or ()) > 1:
            raise SentinelError(
                "Joint commands are tested on colour clips, with one model. "
                "Leave out --gesture, --protocol, --sensor and any second --model."
            )
        report = joint_report.evaluate(config, data, person or (), enrolment, *model or ())
    else:
        report = run.start_report(config.recognition, config.rules, gesture, model or ())
        work = work_folder(work)
        run.evaluate(report, data, person or (), work, sensor=sensor, protocol=protocol, seed=seed)
    present(report, report_file)


def present(report: Report | JointReport, report_file: Path) -> None:
    """Writes the page and prints the figures. Exits with 1 if any clip was left out."""
    from sentinel.training.evaluation import comparison

    report.write(report_file)
    for caution in report.cautions():
        typer.echo(f"Warning: {caution}", err=True)
    table = [comparison.as_text(rows, report.legend)] if (rows := report.table()) else []
    typer.echo("\n".join([*report.findings(), *table, f'Wrote "{report_file}".']))
    if report.failures:
        raise typer.Exit(1)
