"""Where and how the dashboard is served."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, IPvAnyNetwork, model_validator

from sentinel.config import checks
from sentinel.config.base import Section

EVERY_INTERFACE = ("0.0.0.0", "::")


class Server(Section):
    host: str = Field(default="127.0.0.1", min_length=1)
    """The address to listen on. Any other than loopback opens the dashboard to the network."""
    port: int = Field(default=8470, ge=0, le=65535)
    """0 takes any free port."""
    public_url: Annotated[str, AfterValidator(checks.site_address)] | None = None
    """The address that staff open, which links use too. It is needed to reach Sentinel by a host
    name or through a proxy."""
    https: bool = False
    """Encrypts the dashboard. Without a `certificate`, Sentinel makes its own."""
    certificate: str | None = None
    """A PEM file with the server's certificate, followed by any intermediate ones."""
    key: str | None = None
    """A PEM file with the certificate's private key, which has no passphrase."""
    trusted_proxies: tuple[IPvAnyNetwork, ...] = ()
    """The addresses and networks of the reverse proxies whose `X-Forwarded-For` is believed."""

    @property
    def names(self) -> set[str]:
        """The names and addresses by which it is known to be opened."""
        public = urlsplit(self.public_url or "").hostname
        return {"localhost", "127.0.0.1", self.host.lower(), public or ""} - {"", *EVERY_INTERFACE}

    @property
    def is_encrypted(self) -> bool:
        """Whether browsers use HTTPS, to Sentinel or to a proxy."""
        return self.https or (self.public_url or "").startswith("https:")

    @model_validator(mode="after")
    def _check_https(self) -> Self:
        if bool(self.certificate) != bool(self.key):
            raise ValueError("Give both certificate and key, or neither.")
        if self.certificate and not self.https:
            raise ValueError('To use the certificate, add "https: true".')
        if self.https and (self.public_url or "").startswith("http:"):
            raise ValueError('With https, public_url must start with "https://".')
        if (
            self.https
            and self.host in EVERY_INTERFACE
            and not (self.certificate or self.public_url)
        ):
            raise ValueError(
                "To make a certificate, Sentinel must know the address that staff open. "
                'Give it as public_url, such as "https://192.168.1.20:8470".'
            )
        return self
