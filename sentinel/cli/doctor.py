"""`sentinel doctor`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typer

from sentinel.cli.checkup.verdict import Verdict
from sentinel.cli.options import ConfigFile
from sentinel.errors import SentinelError
from sentinel.paths import data_dir

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def doctor(config: ConfigFile = None) -> None:
    """Check the settings, data, models, cameras and subscribers, and say how to mend each fault."""
    levels: Counter[str] = Counter()
    for verdict in _examine(config, data_dir()):
        levels[verdict.level] += 1
        label = typer.style(f"{verdict.level:<7}", fg=_COLOURS[verdict.level], bold=True)
        typer.echo(f"{label} {verdict.topic}: {verdict.text}".replace("\n", "\n        "))
    typer.echo(f"\nProblems: {levels['problem']}. Warnings: {levels['warning']}.")
    if levels["problem"]:
        raise typer.Exit(1)


def _examine(path: Path | None, folder: Path) -> Iterator[Verdict]:
    from sentinel.cli.checkup import machine, vision
    from sentinel.cli.checkup.database import read_database
    from sentinel.cli.checkup.subscribers import check_subscribers
    from sentinel.config.exposure import exposure
    from sentinel.config.loading import load_config

    try:
        config = load_config(path)
    except SentinelError as error:
        yield Verdict("problem", "Settings", f"{error}\nThe other checks wait for this one.")
        return
    yield Verdict("ok", "Settings", "They are valid.")
    if warning := exposure(path, config):
        yield Verdict("problem", "Settings", warning)
    yield from machine.check_folder(folder, config)
    stored = read_database(config, folder)
    yield stored.verdict
    yield machine.check_port(config.server, folder)
    yield from machine.check_certificate(config.server)
    yield from check_subscribers(config, stored.cameras, stored.failures)
    yield vision.check_models(config, stored.cameras)
    yield from vision.check_cameras(config, stored.cameras)
