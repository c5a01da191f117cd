"""Finds out whether config.yaml gives its secrets away to the machine's other accounts."""

import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from pydantic import BaseModel, SecretStr

from sentinel.config.addresses import Address
from sentinel.config.camera import Camera
from sentinel.config.loading import DEFAULT_PATH
from sentinel.config.site import Config, Database


def exposure(path: Path | None, config: Config) -> str | None:
    """A warning, if anyone may read the file and a secret is written out in it."""
    path = path or DEFAULT_PATH
    if sys.platform == "win32" or not (path.is_file() and path.stat().st_mode & stat.S_IROTH):
        return None
    text = unquote(path.read_text("utf-8", errors="replace"))
    if not any(secret and unquote(secret) in text for secret in _secrets(config)):
        return None
    return (
        f'"{path}" holds secrets, and every account on this machine can read it. '
        f'Run: chmod o-rwx "{path}"'
    )


def _secrets(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield value.get_secret_value()
    elif isinstance(value, tuple):
        for each in value:
            yield from _secrets(each)
    elif isinstance(value, BaseModel):
        for name, field in value:
            # A subscriber's address may be all that it takes to post to it. These two need a login.
            if name == "url" and isinstance(value, Camera | Database):
                yield from filter(_has_password, _secrets(field))
            elif name != "username":
                yield from _secrets(field)


def _has_password(url: str) -> bool:
    address = Address.parse(url)
    return address is not None and ":" in address.login
