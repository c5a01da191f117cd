"""Signed links, which give a subscriber one clip's evidence without a login."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from itsdangerous import BadData, URLSafeSerializer

LIFETIME = timedelta(days=2)
"""A day for the retries, and another for the subscriber to fetch what they announce."""


@dataclass(frozen=True, slots=True)
class Grant:
    alert_id: str
    clip_id: str
    expires_at: datetime

    @property
    def has_expired(self) -> bool:
        return datetime.now(UTC) >= self.expires_at


class Links:
    def __init__(self, key: str) -> None:
        self._signer = URLSafeSerializer(key, "evidence", signer_kwargs={"digest_method": sha256})

    def folder_of(self, grant: Grant) -> str:
        """The path under which the clip's files are served."""
        facts = [grant.alert_id, grant.clip_id, grant.expires_at.timestamp()]
        return f"/shared/{self._signer.dumps(facts)}"

    def read(self, token: str) -> Grant | None:
        """None unless this server signed it."""
        try:
            alert_id, clip_id, expires_s = self._signer.loads(token)
        except BadData:
            return None
        return Grant(alert_id, clip_id, datetime.fromtimestamp(expires_s, UTC))
