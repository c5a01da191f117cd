"""Camera addresses, any part of which but the host may be a secret."""

import re
from typing import NamedTuple, Self
from urllib.parse import quote

_NAME = r"[\w.-]+"
_IP = r"(?:\d+(?:\.\d+){3}|\[[^\]]+\])"
_PORT = r"(?::\d+)?"


class Address(NamedTuple):
    """Split where FFmpeg splits it."""

    scheme: str
    login: str
    host: str
    """With its port."""
    rest: str

    @classmethod
    def parse(cls, url: str) -> Self | None:
        """None for a device or a file."""
        match = re.fullmatch(r"(.*?)://(?:([^/?#]*)@)?([^/?#]*)(.*)", url, re.DOTALL)
        return cls(*match.groups(default="")) if match else None

    def shares_server_with(self, other: Address) -> bool:
        return (
            self.scheme.lower() == other.scheme.lower() and self.host.lower() == other.host.lower()
        )

    def joined(self) -> str:
        return f"{self.scheme}://{self.login}{'@' if self.login else ''}{self.host}{self.rest}"


def with_encoded_login(url: str) -> str:
    """Percent-encodes a login that was typed raw. One that could be encoded already is kept."""
    address = Address.parse(url)
    if address is None:
        return url
    whole = url.partition("://")[2]
    login = _longer_login(address, whole) or address.login
    if not re.search(r"[@/?#]|%(?![0-9A-Fa-f]{2})", login):
        return url
    encoded = ":".join(quote(part, safe="", errors="replace") for part in login.split(":", 1))
    # Left as it is, so that it is refused.
    return f"{address.scheme}://{encoded}{whole[len(login) :]}" if url.isprintable() else url


def _longer_login(address: Address, whole: str) -> str | None:
    """A "/", "?" or "#" in a password ends the host early, but a path may hold an "@" too."""
    if "@" not in address.rest:
        return None
    is_cut = address.rest[0] == "#" or not re.fullmatch(f"(?:{_IP}|{_NAME}){_PORT}", address.host)
    if not is_cut and re.match(r"localhost\b|\[|.*\.", address.host):
        return None
    # A bare name, such as "cam", gives way only to an IP address.
    host = f"(?:{_IP}|{_NAME})" if is_cut else _IP
    match = re.match(f"([^:/?#]+:.*)@{host}{_PORT}(?:[/?]|$)", whole)
    return match[1] if match else None


def redact(url: str) -> str:
    """The scheme, host and port: cameras also take passwords and tokens in the path and query.

    File paths and device numbers stay as they are, unless they look like a mistyped address.
    """
    scheme, rest = re.split(r"(?<=://)", url, maxsplit=1) if "://" in url else ("", url)
    login, _, rest = rest.rpartition("@")
    if re.search(r"[/?=]", login) and scheme:
        # There is no telling an odd password before the host from an "@" in one after it.
        return f"{scheme}..."
    return scheme + re.split(r"[/?#;&=]" if scheme else r"[?=]", rest)[0]
