"""How FFmpeg is told to open each kind of live source."""

import os
import re
import sys
from dataclasses import dataclass, field
from urllib.parse import quote

import av.device
import certifi

from sentinel.config.addresses import redact
from sentinel.errors import SentinelError

_RTSP = {
    # UDP loses packets, so it is only for a camera that refuses TCP.
    "rtsp_transport": "tcp+udp",
    "rtsp_flags": "prefer_tcp",
    "buffer_size": str(4 * 2**20),
    "allowed_media_types": "video",
    # The session description says all that is needed, so the usual seconds of probing are skipped.
    "probesize": "32",
}
_HTTP = {"analyzeduration": "500000", "protocol_whitelist": "http,https,tcp,tls,crypto"}
_OPTIONS = {"rtsp": _RTSP, "rtsps": _RTSP, "http": _HTTP, "https": _HTTP}


@dataclass(frozen=True, slots=True)
class Input:
    address: str = field(repr=False)
    """May hold a password."""
    options: dict[str, str]
    device_format: str | None = None

    @property
    def checks_certificate(self) -> bool:
        return self.options.get("tls_verify") == "1"


def camera_input(
    source: str, username: str | None, password: str | None, *, check_certificate: bool = False
) -> Input | None:
    """None when `source` is neither an address nor a device, and so names a file."""
    if "://" in source:
        return _network_input(source, username, password, _tls_options(check_certificate))
    if source.isdecimal() or source.startswith(("/dev/video", "/dev/v4l/")):
        return _device_input(source, sys.platform)
    return None


def _tls_options(check_certificate: bool) -> dict[str, str]:
    """Left alone, PyAV's FFmpeg checks every camera against a file that few systems have."""
    if not check_certificate:
        return {"tls_verify": "0"}
    return {"tls_verify": "1", "ca_file": os.environ.get("SSL_CERT_FILE") or certifi.where()}


def _network_input(
    url: str, username: str | None, password: str | None, tls: dict[str, str]
) -> Input:
    scheme, rest = url.split("://", 1)
    scheme = scheme.lower()
    if scheme not in _OPTIONS:
        raise SentinelError(
            f'"{redact(url)}" is not a camera address. Use rtsp://, rtsps://, http:// or https://.'
        )
    if username is not None or password is not None:
        login, _, host = re.split(r"[/?#]", rest)[0].rpartition("@")
        old_name, _, old_password = login.partition(":")
        name = old_name if username is None else quote(username, safe="")
        secret = old_password if password is None else quote(password, safe="")
        rest = f"{name}:{secret}@{rest[rest.index(host, len(login)) :]}"
    return Input(f"{scheme}://{rest}", _OPTIONS[scheme] | tls)


def _device_input(source: str, platform: str) -> Input:
    if platform == "darwin":
        # AVFoundation's default of 29.97 is a rate that built-in cameras refuse.
        return Input(f"{source}:none", {"framerate": "30"}, "avfoundation")
    if platform == "win32":
        devices = av.device.enumerate_input_devices("dshow")
        cameras = [device.name for device in devices if "video" in device.media_types]
        name = {str(number): name for number, name in enumerate(cameras)}.get(source, source)
        return Input(f"video={name}", {}, "dshow")
    return Input(f"/dev/video{source}" if source.isdecimal() else source, {}, "v4l2")
