"""`sentinel doctor`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from sentinel.cli.checkup.verdict import Verdict
from sentinel.cli.options import ConfigFile
from sentinel.errors import SentinelError
from sentinel.paths import data_dir

if TYPE_CHECKING:
    from sentinel.config.camera import Camera
    from sentinel.config.site import Config

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def doctor(config: ConfigFile = None) -> None:
    """Check the settings, data, models, cameras, subscribers and capacity, and say what to mend."""
    levels: Counter[str] = Counter()
    for verdict in _examine(config, data_dir()):
        levels[verdict.level] += 1
        label = typer.style(f"{verdict.level:<7}", fg=_COLOURS[verdict.level], bold=True)
        typer.echo(f"{label} {verdict.topic}: {verdict.text}".replace("\n", "\n        "))
    typer.echo(f"\nProblems: {levels['problem']}. Warnings: {levels['warning']}.")
    if levels["problem"]:
        raise typer.Exit(1)


def _examine(path: Path | None, folder: Path) -> Iterator[Verdict]:
    from sentinel.cli.checkup import machine
    from sentinel.cli.checkup.database import read_database
    from sentinel.cli.checkup.evidence import check_store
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
    yield from check_store(config.evidence.store)
    yield machine.check_port(config.server, folder)
    yield from machine.check_certificate(config.server)
    yield from check_subscribers(config, stored.cameras, stored.failures)
    yield from _examine_vision(config, stored.cameras)


def _examine_vision(config: Config, cameras: Sequence[Camera]) -> Iterator[Verdict]:
    from sentinel.cli.checkup import capacity, cluster, vision

    yield (models := vision.check_models(config, cameras))
    if not cameras:
        yield Verdict("warning", "Cameras", "There are none. Add one in the page or config.yaml.")
    machines = None
    if address := config.cluster.address:
        verdict, machines = cluster.check_cluster(address)
        yield verdict
        if not machines:
            return
    sizes = []
    for verdict, pixels in vision.check_cameras(config, cameras):
        sizes.append(pixels)
        yield verdict
    if machines:
        yield cluster.check_room(config, machines, len(cameras))
    elif models.level != "problem":
        yield capacity.check_capacity(config, sizes)
