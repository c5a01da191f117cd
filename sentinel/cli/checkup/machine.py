"""Checks the data folder, its disk and the port."""

import os
import shutil
import socket
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.server.transport.tls import Tls
from sentinel.store.evidence import RESERVE_BYTES
from sentinel.store.folder import is_in_use, other_owner, secret_files
from sentinel.store.retention.clock import doubt, last_reading

_FOLDER = "Data folder"


def check_folder(folder: Path, config: Config) -> Iterator[Verdict]:
    if owner := other_owner(folder):
        text = f"As root, this cannot tell what its owner may do. Run it with: sudo -u '#{owner}'"
        yield Verdict("warning", _FOLDER, text)
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    try:
        with TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(b"?")
    except OSError as error:
        cure = "Run as the account that owns it, free some space, or set SENTINEL_DATA to another."
        yield Verdict("problem", _FOLDER, f'Cannot write to "{nearest}": {error.strerror}. {cure}')
        return
    if nearest == folder:
        yield _check_privacy(folder)
    else:
        yield Verdict("ok", _FOLDER, f'"{folder}" will be made at the first start.')
    yield _check_space(shutil.disk_usage(nearest).free, config)
    if (reading := last_reading(folder)) and (warning := doubt(reading, folder)):
        yield Verdict("warning", "Clock", warning)


def _check_privacy(folder: Path) -> Verdict:
    modes = {path: path.stat().st_mode for path in (folder, *secret_files(folder))}
    exposed = [path for path, mode in modes.items() if mode & 0o077 and not mode & stat.S_ISVTX]
    if not exposed or sys.platform == "win32":
        return Verdict("ok", _FOLDER, f'"{folder}" can be written, and its secrets are private.')
    paths = " ".join(f'"{path}"' for path in exposed)
    return Verdict("problem", _FOLDER, f"Other accounts have access. Run: chmod go-rwx {paths}")


def _check_space(free_bytes: int, config: Config) -> Verdict:
    free = f"{free_bytes / 1e9:.1f} GB are free"
    cure = "Free some space, or lower the retention limits."
    if free_bytes < RESERVE_BYTES:
        return Verdict("problem", "Disk", f"Only {free}, so no clips are kept. {cure}")
    if free_bytes < config.footage.keep_free_bytes:
        return Verdict("warning", "Disk", f"Only {free}, so uploads are refused. {cure}")
    return Verdict("ok", "Disk", f"{free}.")


def check_port(server: Server, folder: Path) -> Verdict:
    place = f"{server.host} port {server.port}"
    try:
        family, *_, address = socket.getaddrinfo(server.host, server.port)[0]
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        # `check_folder` reports a folder that cannot be used.
        with suppress(OSError):
            if is_in_use(folder):
                return Verdict("ok", "Port", f"Sentinel is running, so {place} is taken.")
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "no such address on this machine"
        cure = "Stop the program that is using it, or change server.port or server.host."
        return Verdict("problem", "Port", f"Cannot listen on {place}: {cause}. {cure}")
    return Verdict("ok", "Port", f"{place} is free.")


def check_certificate(server: Server) -> Iterator[Verdict]:
    if not (server.certificate and server.key):
        return
    try:
        Tls(Path(server.certificate), Path(server.key))
        yield Verdict("ok", "HTTPS", "The certificate and its key match.")
    except SentinelError as error:
        yield Verdict("problem", "HTTPS", str(error))
