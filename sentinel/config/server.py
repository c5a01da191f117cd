"""Where and how the dashboard is served."""

from typing import Annotated

from pydantic import AfterValidator, Field

from sentinel.config import checks
from sentinel.config.base import Section


class Server(Section):
    host: str = Field(default="127.0.0.1", min_length=1)
    """The address to listen on. Any other than loopback opens the dashboard to the network."""
    port: int = Field(default=8470, ge=0, le=65535)
    """0 takes any free port."""
    public_url: Annotated[str, AfterValidator(checks.site_address)] | None = None
    """The address that staff open, when that is a host name or an HTTPS proxy."""
