"""Applies an edit from the page, whose author may neither read a password nor name a file."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from pydantic import SecretStr, ValidationError

from sentinel.config import checks
from sentinel.config.addresses import Address, with_encoded_login
from sentinel.config.camera import Camera
from sentinel.errors import SentinelError

_SOURCE_KEYS = ("url", "username", "password")


def page_source(text: str) -> str:
    """An address or a device number. Only config.yaml may name a file."""
    source = with_encoded_login(text.strip())
    if re.fullmatch(r"[0-9]{1,3}", source):
        return source
    address = Address.parse(source)
    if address is None or address.scheme.lower() not in checks.CAMERA_SCHEMES:
        raise ValueError(
            "Give an rtsp://, rtsps://, http:// or https:// address, or a device number."
        )
    for stored in (source, _without_login(source)[0]):
        checks.camera_source(SecretStr(stored))
    return source


def edited(camera: Camera | None, changes: Mapping[str, Any]) -> Camera:
    """Keys that `changes` leaves out keep their values, the password only on the same server."""
    settings = dict(camera or {}) | dict(changes)
    if any(key in changes for key in _SOURCE_KEYS):
        settings |= _source(camera, changes)
    try:
        return Camera.model_validate(settings)
    # Each setting was checked on its way in, but a sensor may not suit the camera's commands.
    except ValidationError as error:
        raise SentinelError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def login_of(camera: Camera) -> tuple[str, str]:
    """Its username and password, whether they are keys of their own or part of its address."""
    _, username, password = _without_login(camera.url.get_secret_value())
    own_password = camera.password.get_secret_value() if camera.password else None
    return camera.username or username, own_password or password


def _source(camera: Camera | None, changes: Mapping[str, Any]) -> dict[str, str | None]:
    old_url = _without_login(camera.url.get_secret_value())[0] if camera else ""
    username, password = login_of(camera) if camera else ("", "")
    url, name_in_url, password_in_url = _without_login(changes.get("url", old_url))
    # Otherwise anyone who may edit could have the stored password sent to a server of their own.
    if not _is_same_server(old_url, url):
        password = ""
    return {
        "url": url,
        "username": name_in_url or changes.get("username", username) or None,
        "password": password_in_url or changes.get("password", password) or None,
    }


def _without_login(url: str) -> tuple[str, str, str]:
    address = Address.parse(url)
    # A login with no colon may be a token, which must not be shown as a username.
    if address is None or ":" not in address.login:
        return url, "", ""
    username, _, password = address.login.partition(":")
    return address._replace(login="").joined(), unquote(username), unquote(password)


def _is_same_server(old_url: str, new_url: str) -> bool:
    old, new = Address.parse(old_url), Address.parse(new_url)
    return old.shares_server_with(new) if old and new else old_url == new_url
