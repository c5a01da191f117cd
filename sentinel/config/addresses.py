"""Camera addresses, any part of which but the host may be a secret."""

import re
from typing import NamedTuple, Self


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

    def shares_server_with(self, other: "Address") -> bool:
        return (
            self.scheme.lower() == other.scheme.lower() and self.host.lower() == other.host.lower()
        )

    def joined(self) -> str:
        return f"{self.scheme}://{self.login}{'@' if self.login else ''}{self.host}{self.rest}"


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
