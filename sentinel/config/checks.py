"""Checks on single settings. Their messages never repeat a value that may be a secret."""

import base64
import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from pydantic import SecretStr
from pydantic_core import PydanticCustomError

CAMERA_SCHEMES = ("rtsp", "rtsps", "http", "https")
_SHORTEST_KEY_BYTES = 24


def unique[Entries: Sequence[Any]](key: str, cure: str) -> Callable[[Entries], Entries]:
    """A check that no two entries of a list have the same value for `key`."""

    def check(entries: Entries) -> Entries:
        values = [getattr(entry, key) for entry in entries]
        for index, value in enumerate(values):
            if value in values[:index]:
                context = {"value": value, "cure": cure, "within": (index, key)}
                raise PydanticCustomError("repeated", '"{value}" is used twice. {cure}', context)
        return entries

    return check


def identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", text):
        raise ValueError('Use up to 64 letters, digits, "-" and "_", such as "front-door".')
    return text


def camera_source(source: SecretStr) -> SecretStr:
    scheme, separator, rest = source.get_secret_value().partition("://")
    if not scheme.strip() or (separator and not (scheme.lower() in CAMERA_SCHEMES and rest)):
        raise ValueError(
            "Give an rtsp://, rtsps://, http:// or https:// address, a device number or a file."
        )
    if separator and not _names_a_host(source.get_secret_value()):
        raise ValueError(
            "Give a host, with a number as its port, and no spaces or line breaks around them. "
            'A login with punctuation goes in "username" and "password".'
        )
    return source


def _names_a_host(address: str) -> bool:
    """A "/", "?" or "#" in a password ends the host early, and makes a port of the password."""
    try:
        # Only what follows the login is parsed, since a password may hold brackets.
        authority = re.split(r"[/?#]", address.partition("://")[2])[0]
        parts = urlsplit(f"//{authority.rpartition('@')[2]}")
        is_cut = authority.endswith(":") and "@" in address and "@" not in authority
        usable = bool(parts.hostname) and parts.port != 0 and not is_cut
    except ValueError:
        return False
    return usable and " " not in parts.netloc and address.isprintable()


def web_address(address: str) -> str:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in address or not address.isprintable():
        raise ValueError('Give a whole address with no spaces, such as "https://example.org".')
    return address


def site_address(address: str) -> str:
    parts = urlsplit(web_address(address))
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise ValueError('Give only a scheme, a host and a port: "https://example.org:8443".')
    return f"{parts.scheme}://{parts.netloc}"


def signing_secret(secret: SecretStr) -> SecretStr:
    try:
        key = base64.b64decode(secret.get_secret_value().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if len(key) < _SHORTEST_KEY_BYTES:
        raise ValueError(
            f'Give "whsec_" and at least {_SHORTEST_KEY_BYTES} random bytes in base64. '
            "Make one with: echo whsec_$(openssl rand -base64 32)"
        )
    return secret


def database_address(address: SecretStr) -> SecretStr:
    if not re.match(r"(sqlite:///(?!:memory:)|postgresql(\+\w+)?://).", address.get_secret_value()):
        raise ValueError('Give "sqlite:///FILE" or "postgresql://USER:PASSWORD@HOST/DATABASE".')
    return address
