"""API tokens, with which programs act for the user who made them."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.exc import DBAPIError

from sentinel.store.credentials import digest
from sentinel.store.database import Database
from sentinel.store.roles import Role
from sentinel.store.tables.users import ApiToken, User

_PREFIX = "sentinel_"
# A program may ask many times a second, and each write waits for the disk.
_USE_NOTED_EVERY = timedelta(minutes=10)


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[ApiToken]:
        with self._database.reading() as session:
            return list(session.scalars(select(ApiToken).order_by(ApiToken.created_at)))

    def add(self, name: str, role: Role, owner_id: int) -> tuple[ApiToken, str]:
        """The token with its secret, which is not kept."""
        secret = _PREFIX + secrets.token_urlsafe(32)
        with self._database.writing() as session:
            token = ApiToken(
                id=str(uuid4()),
                name=name,
                secret_hash=digest(secret),
                role=role,
                owner=session.get_one(User, owner_id),
                created_at=datetime.now(UTC),
            )
            session.add(token)
        return token, secret

    def revoke(self, token_id: str) -> ApiToken | None:
        with self._database.writing() as session:
            if token := session.get(ApiToken, token_id):
                session.delete(token)
            return token

    def use(self, secret: str) -> ApiToken | None:
        with self._database.reading() as session:
            token = session.scalar(select(ApiToken).where(ApiToken.secret_hash == digest(secret)))
        now = datetime.now(UTC)
        if token and (token.used_at is None or now - token.used_at > _USE_NOTED_EVERY):
            with suppress(DBAPIError), self._database.writing() as session:
                session.execute(update(ApiToken).where(ApiToken.id == token.id).values(used_at=now))
        return token
