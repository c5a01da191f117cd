"""The whole server in a process of its own, with a pipe where its camera workers would be."""

import logging
import socket
import subprocess
import sys
from contextlib import contextmanager
from multiprocessing.connection import Connection
from pathlib import Path

from sentinel.cli.lifetime import until_stopped
from sentinel.cli.service import running
from sentinel.config.site import Config
from sentinel.store.records import Sighting
from tests.support.api import entry_link


def serve(pipe: Connection, settings: dict, folder: Path, *, signs_in: bool = False) -> None:
    """Takes sightings. Sends a link once it is up, and each alert's id once it is committed."""
    config = Config.model_validate({"server": {"port": 0}} | settings)
    with until_stopped(), running(config, folder, lambda alert: pipe.send(alert.id)) as service:
        pipe.send(service.address + (entry_link(service.site, "operator") if signs_in else ""))
        while True:
            if pipe.poll(0.2):
                sighting: Sighting = pipe.recv()
                service.site.recorder.submit(sighting)


@contextmanager
def bare_server(settings, folder, launcher=()):
    """Gives the process, its pipe and a link that signs in. `launcher` precedes the command."""
    near, far = socket.socketpair()
    command = [*launcher, sys.executable, "-m", __name__, str(far.fileno())]
    with far:
        process = subprocess.Popen(command, pass_fds=[far.fileno()], cwd=Path(__file__).parents[2])
    with process, Connection(near.detach()) as pipe:
        try:
            pipe.send((settings, folder))
            # An alert left from the last run may be committed first.
            while not (link := pipe.recv()).startswith("http"):
                pass
            yield process, pipe, link
        finally:
            process.kill()


if __name__ == "__main__":
    logging.basicConfig()
    parent = Connection(int(sys.argv[1]))
    serve(parent, *parent.recv(), signs_in=True)
