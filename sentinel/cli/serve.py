"""`sentinel serve`."""

import logging
from typing import TYPE_CHECKING

import typer

from sentinel.cli.lifetime import until_stopped, wait_forever
from sentinel.cli.options import ConfigFile
from sentinel.paths import data_dir

if TYPE_CHECKING:
    from sentinel.store.tables.alerts import StoredAlert

log = logging.getLogger(__name__)


def serve(config: ConfigFile = None) -> None:
    """Watch the cameras, deliver alerts and serve the dashboard."""
    from sentinel.cli.service import running
    from sentinel.config.loading import load_config

    settings, folder = load_config(config), data_dir()
    with until_stopped(), running(settings, folder, _log_alert) as service:
        log.info('Keeping data in "%s".', folder)
        if not service.site.board.cameras:
            log.warning("Nothing is being watched. Add a camera in the dashboard or config.yaml.")
        service.supervisor.start()
        if service.site.users.exist():
            typer.echo(f"The dashboard is at {service.address}")
        else:
            link = service.address + service.site.invitations.to_set_up()
            typer.echo(f"Create the first account with this link, which works once:\n\n  {link}\n")
        wait_forever()


def _log_alert(alert: "StoredAlert") -> None:
    log.warning('ALERT: %s on camera "%s", id %s.', alert.gesture, alert.camera_id, alert.id)
