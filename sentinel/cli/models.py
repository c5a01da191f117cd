"""`sentinel models`: see which models are on this machine, and gather them for another."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from sentinel.errors import SentinelError
from sentinel.store.atomic import drafting

app = typer.Typer(description="List the models, or fetch them for a site with no connection.")


@app.command()
def fetch(
    folder: Annotated[Path, typer.Argument(help="Where to put them. It is created if need be.")],
    names: Annotated[
        list[str] | None,
        typer.Argument(help="File names. By default, YOLOv8n-pose and all of MediaPipe's."),
    ] = None,
) -> None:
    """Fill a folder with models. At the site, point SENTINEL_WEIGHTS at a copy of it."""
    from sentinel.inference.manifest import DEFAULT_YOLO, read_manifest
    from sentinel.inference.models import find_model

    problems = []
    wanted = names or [*read_manifest().mediapipe.files, DEFAULT_YOLO]
    for name in wanted:
        try:
            typer.echo(_copy(find_model(name), folder))
        except SentinelError as error:
            problems.append(str(error))
    if problems:
        summary = f'{len(problems)} of {len(wanted)} models are missing from "{folder}".'
        raise SentinelError("\n".join([summary, *problems]))
    typer.echo("At the site, set SENTINEL_WEIGHTS to this folder and SENTINEL_OFFLINE to 1.")


def _copy(model: Path, folder: Path) -> Path:
    target = folder / model.name
    try:
        if not model.is_dir():
            with drafting(target) as draft:
                shutil.copyfile(model, draft)
        elif model.resolve() != target.resolve():
            shutil.copytree(model, target, dirs_exist_ok=True)
    except OSError as error:
        raise SentinelError(
            f'"{target}" cannot be written: {error.strerror}. Choose another folder.'
        ) from error
    return target


@app.command("list")
def list_models() -> None:
    """Show each model, its licence, and where it is on this machine. Downloads nothing."""
    from rich.console import Console
    from rich.table import Column, Table

    from sentinel.inference.manifest import read_manifest
    from sentinel.inference.models import locate
    from sentinel.paths import shipped

    licences = {name: source.licence for name, source in read_manifest().sources.items()}
    licences |= {path.name: "Sentinel's" for path in sorted(shipped("weights").glob("*.onnx"))}
    table = Table(Column("Model", no_wrap=True), "Licence", Column("In", overflow="fold"), box=None)
    for name, licence in licences.items():
        path = locate(name)
        table.add_row(name, licence, str(path.parent) if path else "not fetched")
    Console(markup=False).print(table)
