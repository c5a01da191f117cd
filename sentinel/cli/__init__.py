"""The `sentinel` command. Each command imports what it needs when it runs, to keep --help quick."""

import pkgutil
import sys
from typing import Annotated

import typer

from sentinel.errors import SentinelError
from sentinel.logs import log_to_standard_error

COMMANDS = {
    "demo": "sentinel.cli.demo:demo",
    "serve": "sentinel.cli.serve:serve",
    "cluster": "sentinel.cli.cluster:cluster",
    "analyze": "sentinel.cli.analyze:analyze",
    "track": "sentinel.cli.track:track",
    "train": "sentinel.cli.train:train",
    "evaluate": "sentinel.cli.evaluate:evaluate",
    "enroll": "sentinel.cli.enroll:enroll",
    "users": "sentinel.cli.users:app",
    "doctor": "sentinel.cli.doctor:doctor",
    "backup": "sentinel.cli.backup:backup",
    "restore": "sentinel.cli.backup:restore",
    "models": "sentinel.cli.models:app",
}
"""Where each command's function, or its group of commands, is found."""


def main() -> None:
    log_to_standard_error()
    try:
        build_app()(prog_name="sentinel")
    except SentinelError as error:
        typer.echo(f"{typer.style('Error:', fg='red', bold=True)} {error}", err=True)
        sys.exit(1)


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        # Typer's own tracebacks can print local variables, and those hold passwords.
        pretty_exceptions_enable=False,
        # Its decorated help loads a Markdown parser and a highlighter, which doubles the wait.
        rich_markup_mode=None,
    )
    app.callback()(_sentinel)
    for name, place in COMMANDS.items():
        command = pkgutil.resolve_name(place)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"sentinel {version('sentinel-alerts')}")
        raise typer.Exit


def _sentinel(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Raises an alert when someone makes the Signal for Help at a security camera."""
