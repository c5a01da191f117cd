"""`sentinel demo`."""

import secrets
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.lifetime import until_stopped, wait_forever
from sentinel.errors import SentinelError

if TYPE_CHECKING:
    from sentinel.cli.service import Service
    from sentinel.config.camera import Camera
    from sentinel.store.tables.alerts import StoredAlert

_SIMULATED = "Simulated cameras are starting. Someone on the first is about to signal for help."
_WEBCAM = (
    "Show the camera your palm, tuck your thumb in, and fold your fingers over it. "
    "Do that three times."
)


def demo(
    camera: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Watch this webcam; 0 is the first.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The dashboard's port; 0 for any.")
    ] = 0,
) -> None:
    """Try Sentinel on simulated cameras or a webcam. Nothing is kept and nobody is notified."""
    with until_stopped(), ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sentinel-demo-")))
        cameras, ready = _simulate(stack, folder) if camera is None else _webcam(camera)
        service = _serve(stack, folder, cameras, port)
        guest = service.site.users.add("demo", secrets.token_urlsafe())
        link = service.address + service.site.invitations.to_enter_as(guest)
        typer.echo(f"Open the dashboard with this link, which works once:\n\n  {link}\n")
        typer.echo(f"{_SIMULATED if camera is None else _WEBCAM}\nPress Ctrl-C to stop.\n")
        service.supervisor.start(held=cameras)
        for each in ready:
            _open(service, each)
        wait_forever()


def _simulate(stack: ExitStack, folder: Path) -> tuple[tuple[Camera, ...], Iterable[Camera]]:
    from sentinel.cli.demo_clips import rendering, simulated_cameras

    return simulated_cameras(folder), stack.enter_context(rendering(folder))


def _webcam(number: int) -> tuple[tuple[Camera, ...], Iterable[Camera]]:
    from pydantic import SecretStr

    from sentinel.config.camera import Camera

    cameras = (Camera(id="webcam", name="Webcam", url=SecretStr(str(number)), test=True),)
    return cameras, cameras


def _serve(stack: ExitStack, folder: Path, cameras: tuple[Camera, ...], port: int) -> Service:
    from sentinel.cli.service import running
    from sentinel.config.server import Server
    from sentinel.config.site import Config

    # It never reads config.yaml, so it has no subscribers and no other database.
    config = Config(cameras=cameras, server=Server(port=port))
    return stack.enter_context(running(config, folder, _print_alert))


def _open(service: Service, camera: Camera) -> None:
    """A server keeps trying a camera that is down. A demo should say so and end."""
    service.supervisor.open(camera)
    board = service.site.board
    while (status := board.statuses.get(camera.id)) and status.state == "connecting":
        time.sleep(0.05)
    if status and status.state == "offline":
        raise SentinelError(status.detail)


def _print_alert(alert: StoredAlert) -> None:
    badge = typer.style(" ALERT ", fg="white", bg="red", bold=True)
    gesture, at = alert.gesture.replace("_", " ").capitalize(), alert.raised_at.astimezone()
    typer.echo(f"{badge} {gesture} on {alert.camera_name} at {at:%H:%M:%S}")
