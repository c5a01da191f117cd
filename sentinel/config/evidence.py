"""The settings of clips and of possible signals."""

import re
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from sentinel.config import checks
from sentinel.config.base import Section
from sentinel.config.delivery import is_link_local

CONFIDENT = 0.8
"""With two classes, the probability that gives the default `t_early` its lead."""


def _endpoint(address: str) -> str:
    parts = urlsplit(checks.web_address(address))
    if is_link_local(parts.hostname or ""):
        raise ValueError("Link-local addresses are refused. Give the store's network address.")
    if "@" in parts.netloc or parts.query or parts.fragment or parts.path.strip("/"):
        raise ValueError('Give only a host and a port, such as "https://s3.example.org:8333".')
    return address.rstrip("/")


def _bucket(path: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]{2,62}(/\w[\w.-]*)*/?", path, re.ASCII):
        raise ValueError('Give its name and any folder in it, such as "clips" or "clips/site-1".')
    return path.rstrip("/")


class EvidenceStore(Section):
    folder: Path | None = None
    """A shared folder. It must exist, and the keys below are then left out."""
    bucket: Annotated[str, AfterValidator(_bucket)] | None = None
    """An S3 bucket that exists, and any folder in it, such as `clips/site-1`."""
    endpoint: Annotated[str, AfterValidator(_endpoint)] | None = None
    """The store's address. Without one, Amazon S3."""
    region: str = Field(default="us-east-1", pattern=r"^[A-Za-z0-9_-]+$")
    """The bucket's region."""
    access_key: SecretStr | None = None
    """Required for a bucket."""
    secret_key: SecretStr | None = None
    """Required for a bucket."""

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if bool(self.folder) == bool(self.bucket):
            raise ValueError("Give either a folder or a bucket.")
        if self.folder and (self.endpoint or self.access_key or self.secret_key):
            raise ValueError("A folder takes no endpoint and no keys. Remove them.")
        # Without keys, the S3 client would ask a cloud's metadata address for some.
        if self.bucket and not (self.access_key and self.secret_key):
            raise ValueError("Give the bucket's access_key and secret_key.")
        return self


class EvidenceSettings(Section):
    before: float = Field(default=3.0, ge=1, le=60)
    """Seconds of video before the first gesture."""
    after: float = Field(default=5.0, ge=1, le=60)
    """Seconds of video after the alert. The clip is ready that much later."""
    buffer_mb: int = Field(default=64, ge=1, le=2048)
    """The most memory that one camera's recent video may take."""
    possible_confidence: float = Field(default=CONFIDENT, gt=0, le=1)
    """A gesture this sure that raises no alert is listed for review. Lowering it lists more."""
    possible_per_camera: int = Field(default=1000, ge=0, le=10_000)
    """How many possible signals each camera keeps with their pictures. 0 turns them off."""
    possible_clips: int = Field(default=50, ge=1, le=10_000)
    """How many of those keep their video too."""
    store: EvidenceStore | None = None
    """Where finished clips and strips are kept. Without one, in the data folder. See
    docs/evidence-store.md."""
