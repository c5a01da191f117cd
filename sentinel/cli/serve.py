"""`sentinel serve`."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.lifetime import until_stopped
from sentinel.cli.options import ConfigFile
from sentinel.errors import SentinelError
from sentinel.logs import FORMAT_VARIABLE, LogFormat, follow_log_format
from sentinel.paths import data_dir

if TYPE_CHECKING:
    from sentinel.store.tables.alerts import StoredAlert

log = logging.getLogger(__name__)


def serve(
    config: ConfigFile = None,
    log_format: Annotated[
        LogFormat, typer.Option(envvar=FORMAT_VARIABLE, help="json writes one object a line.")
    ] = "text",
) -> None:
    """Watch the cameras, deliver alerts and serve the dashboard."""
    os.environ[FORMAT_VARIABLE] = log_format
    follow_log_format()
    # Whatever this process or its children make, by whichever library, is for its owner only.
    os.umask(0o077)
    try:
        _serve(config)
    except Exception as error:
        if log_format == "text":
            raise
        log.critical("%s", error, exc_info=not isinstance(error, SentinelError))
        raise typer.Exit(1) from None


def _serve(config: Path | None) -> None:
    from sentinel.cli.service import running
    from sentinel.config.exposure import exposure
    from sentinel.config.loading import load_config

    settings, folder = load_config(config), data_dir()
    if warning := exposure(config, settings):
        log.warning(warning)
    with until_stopped(), running(settings, folder, _log_alert) as service:
        log.info('Keeping data in "%s".', folder)
        if not service.site.board.cameras:
            log.warning("Nothing is being watched. Add a camera in the dashboard or config.yaml.")
        service.start()
        if service.site.users.exist():
            typer.echo(f"The dashboard is at {service.address}")
        else:
            link = service.address + service.site.invitations.to_set_up()
            typer.echo(f"Create the first account with this link, which works once:\n\n  {link}\n")
        service.carry_on()


def _log_alert(alert: StoredAlert) -> None:
    fields = {"gesture": alert.gesture, "camera": alert.camera_id, "alert": alert.id}
    log.warning('ALERT: %s on camera "%s", id %s.', *fields.values(), extra=fields)
