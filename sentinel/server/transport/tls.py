"""HTTPS for Cheroot.

Cheroot's own adapter shakes hands on the thread that accepts connections, so one silent client
would stop the whole dashboard. This one leaves the handshake to `Connection`.
"""

import io
import logging
import socket
import ssl
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cheroot.makefile import MakeFile
from cheroot.ssl import Adapter

from sentinel.config.server import Server
from sentinel.errors import SentinelError
from sentinel.server.transport.certificates import AUTHORITY_FILE, fingerprint, own_certificate

log = logging.getLogger(__name__)


class Tls(Adapter):
    def __init__(self, certificate: Path, key: Path) -> None:
        self._files = certificate, key
        self._loaded_times = self._file_times()
        self._context = _load(certificate, key)

    def bind(self, sock: socket.socket) -> socket.socket:
        return sock

    def wrap(self, sock: socket.socket) -> tuple[ssl.SSLSocket, dict[str, str]]:
        self._follow_renewal()
        wrapped = self._context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, self.get_environ()

    def get_environ(self) -> dict[str, str]:
        return {}

    def makefile(self, sock: Any, mode: str = "r", bufsize: int = io.DEFAULT_BUFFER_SIZE) -> Any:
        return MakeFile(sock, mode, bufsize)

    def _follow_renewal(self) -> None:
        """Certificates are renewed every few weeks, and a restart would leave cameras unwatched."""
        if (times := self._file_times()) == self._loaded_times:
            return
        self._loaded_times = times
        try:
            self._context = _load(*self._files)
        except SentinelError as error:
            log.warning("%s The previous certificate stays in use.", error)

    def _file_times(self) -> list[int]:
        try:
            return [path.stat().st_ctime_ns for path in self._files]
        except OSError:
            return []


def tls_for(server: Server, folder: Path) -> Tls:
    if server.certificate and server.key:
        return Tls(Path(server.certificate), Path(server.key))
    own = own_certificate(folder, server.names, datetime.now(UTC))
    log.info(
        'Using Sentinel\'s own certificate (SHA-256 %s). Install "%s" on devices to trust it.',
        fingerprint(own),
        folder / AUTHORITY_FILE,
    )
    return Tls(own, own)


def _load(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # Without a password, OpenSSL would stop to ask for one on the terminal.
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        unusable = isinstance(error, ssl.SSLError)
        cause = "they are not a matching pair" if unusable else error.strerror
        raise SentinelError(
            f'Cannot use the certificate "{certificate}" with the key "{key}": {cause}. '
            "Both must be readable PEM files, and the key must have no passphrase."
        ) from None
    return context
