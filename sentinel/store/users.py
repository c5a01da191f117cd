"""Who may open the dashboard, and which browsers are signed in."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError, SQLAlchemyError
from sqlalchemy.orm import Session

from sentinel.errors import SentinelError
from sentinel.store import credentials
from sentinel.store.credentials import digest, folded
from sentinel.store.database import Database
from sentinel.store.deadline import Deadline
from sentinel.store.presence import Presence
from sentinel.store.roles import Role
from sentinel.store.tables.users import Login, User

_LOGIN_LIFETIME = timedelta(days=30)
"""Counted from its last use, so that a wall screen is not signed out in the middle of a night."""
_RENEWED_AFTER = timedelta(days=1)
_PATIENCE_S = 1.0


class Users:
    """The methods that take a user's id return None when there is no such user."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._present = Presence()
        self._deadline = Deadline(_PATIENCE_S)

    def exist(self) -> bool:
        with self._database.reading() as session:
            return session.scalar(select(User.id).limit(1)) is not None

    def all(self) -> list[User]:
        with self._database.reading() as session:
            return list(session.scalars(select(User).order_by(User.name)))

    def named(self, name: str) -> User | None:
        if not credentials.is_name(folded(name)):
            return None
        with self._database.reading() as session:
            return session.scalar(select(User).where(User.name == folded(name)))

    def add(
        self, name: str, password: str, role: Role = "admin", *, as_first: bool = False
    ) -> User:
        name = folded(name)
        if not credentials.is_name(name):
            raise SentinelError(
                f"Use a name of 1 to {credentials.LONGEST_NAME} ordinary characters."
            )
        password_hash = credentials.hash_password(password)
        user = User(name=name, password_hash=password_hash, role=role, created_at=datetime.now(UTC))
        try:
            with self._database.writing() as session:
                if as_first and session.scalar(select(User.id).limit(1)):
                    raise SentinelError("The first account has just been made. Sign in.")
                session.add(user)
        except IntegrityError:
            raise SentinelError(f'There is already a user "{name}". Choose another name.') from None
        return user

    def set_role(self, user_id: int, role: Role) -> User | None:
        with self._database.writing() as session:
            if user := session.get(User, user_id):
                if role != "admin":
                    _require_another_admin(session, user)
                user.role = role
        self._present.forget(user_id)
        return user

    def set_password(self, user_id: int, password: str, kept_login: str = "") -> User | None:
        """Signs the user out of every browser but the one whose token is `kept_login`."""
        password_hash = credentials.hash_password(password)
        others = Login.user_id == user_id, Login.token_hash != digest(kept_login)
        with self._database.writing() as session:
            if user := session.get(User, user_id):
                user.password_hash = password_hash
                session.execute(delete(Login).where(*others))
        self._present.forget(user_id)
        return user

    def remove(self, user_id: int) -> User | None:
        """The user's logins and API tokens go too."""
        with self._database.writing() as session:
            if user := session.get(User, user_id):
                _require_another_admin(session, user)
                session.delete(user)
        self._present.forget(user_id)
        return user

    def check_password(self, name: str, password: str) -> User | None:
        user = self.named(name)
        return user if credentials.matches(user.password_hash if user else None, password) else None

    def start_login(self, user: User) -> str | None:
        """The token that the browser keeps, unless the user has lost that password meanwhile."""
        token, now = secrets.token_urlsafe(32), datetime.now(UTC)
        login = Login(token_hash=digest(token), user_id=user.id, expires_at=now + _LOGIN_LIFETIME)
        with self._database.writing() as session:
            stored = session.get(User, user.id)
            if stored is None or stored.password_hash != user.password_hash:
                return None
            stored.signed_in_at = now
            session.execute(delete(Login).where(Login.expires_at < now))
            session.add(login)
        return token

    def logged_in_as(self, token: str) -> User | None:
        """A browser that keeps asking stays signed in while the database cannot be read."""
        token_hash = digest(token)
        if self._present.get(token_hash) is None:
            user = self._look_up(token_hash, is_present=False)
        else:
            try:
                user = self._deadline.run(lambda: self._look_up(token_hash, is_present=True))
            except SQLAlchemyError:
                user = self._present.get(token_hash)
        self._present.note(token_hash, user)
        return user

    def _look_up(self, token_hash: str, *, is_present: bool) -> User | None:
        now, this = datetime.now(UTC), Login.token_hash == token_hash
        query = select(User, Login.expires_at).join(Login).where(this)
        with self._database.reading() as session:
            found = session.execute(query).first()
        if found is None:
            return None
        user, expires_at = found
        # A login that was good a moment ago has met a change of the clock, not its end.
        if expires_at <= now and not is_present:
            return None
        if expires_at < now + _LOGIN_LIFETIME - _RENEWED_AFTER:
            # A full disk must not take the wall away.
            with suppress(SQLAlchemyError), self._database.writing() as session:
                session.execute(update(Login).where(this).values(expires_at=now + _LOGIN_LIFETIME))
        return user

    def end_login(self, token: str) -> None:
        self._present.note(digest(token), None)
        with self._database.writing() as session:
            session.execute(delete(Login).where(Login.token_hash == digest(token)))


def _require_another_admin(session: Session, user: User) -> None:
    admins = select(User.id).where(User.role == "admin")
    if list(session.scalars(admins)) == [user.id]:
        raise SentinelError(f'"{user.name}" is the only admin. Make someone else an admin first.')
