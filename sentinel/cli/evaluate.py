"""`sentinel evaluate`: measures a gesture model, and writes a report."""

from pathlib import Path
from typing import Annotated

import typer

from sentinel.cli.options import ConfigFile
from sentinel.cli.workspace import WorkFolder, check_writable, work_folder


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
        str | None, typer.Option(metavar="FILE", help="By default, that of the first rule.")
    ] = None,
    gesture: Annotated[
        str | None,
        typer.Option(help="The one that footage is scored for. By default, the first rule's."),
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(help="Test only on the clips of these people.")
    ] = None,
    work: WorkFolder = None,
    config_file: ConfigFile = None,
) -> None:
    """Measure a gesture model on labelled clips or footage, and write a report with plots."""
    from sentinel.config.loading import load_config
    from sentinel.inference.runtime import expect_callers
    from sentinel.training.evaluation import run

    check_writable(report_file, ".html", b"<title>Evaluation of ")
    expect_callers(1)
    config = load_config(config_file)
    settings = config.recognition.model_copy(update={"models": (model,)} if model else {})
    report = run.start_report(settings, config.rules, gesture)
    run.evaluate(report, data, person or (), work_folder(work))
    report.write(report_file)
    for caution in report.cautions():
        typer.echo(f"Warning: {caution}", err=True)
    typer.echo("\n".join([*report.findings(), f'Wrote "{report_file}".']))
    if report.failures:
        raise typer.Exit(1)
