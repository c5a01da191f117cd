"""Who may open the dashboard, and which browsers are signed in."""

import hashlib
import secrets
import threading
from datetime import UTC, datetime, timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select

from sentinel.store.database import Database
from sentinel.store.tables.users import Login, User

LOGIN_LIFETIME = timedelta(days=30)


class Users:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._hasher = PasswordHasher()
        # Each hash takes 64 MB and several cores, which the cameras need.
        self._hashing = threading.Lock()

    def exist(self) -> bool:
        with self._database.reading() as session:
            return session.scalar(select(User.id).limit(1)) is not None

    def add(self, name: str, password: str) -> User:
        with self._hashing:
            password_hash = self._hasher.hash(password)
        user = User(name=_folded(name), password_hash=password_hash, created_at=datetime.now(UTC))
        with self._database.writing() as session:
            session.add(user)
        return user

    def check_password(self, name: str, password: str) -> User | None:
        with self._database.reading() as session:
            user = session.scalar(select(User).where(User.name == _folded(name)))
        with self._hashing:
            if user is None:
                # As slow as a real check, so that the delay does not reveal which names exist.
                self._hasher.hash(password)
                return None
            try:
                self._hasher.verify(user.password_hash, password)
            except VerificationError:
                return None
        return user

    def start_login(self, user: User) -> str:
        """Returns the token that the browser keeps."""
        token, now = secrets.token_urlsafe(32), datetime.now(UTC)
        login = Login(token_hash=_digest(token), user_id=user.id, expires_at=now + LOGIN_LIFETIME)
        with self._database.writing() as session:
            session.execute(delete(Login).where(Login.expires_at < now))
            session.add(login)
        return token

    def logged_in_as(self, token: str) -> User | None:
        valid = Login.token_hash == _digest(token), Login.expires_at > datetime.now(UTC)
        with self._database.reading() as session:
            return session.scalar(select(User).join(Login).where(*valid))

    def end_login(self, token: str) -> None:
        with self._database.writing() as session:
            session.execute(delete(Login).where(Login.token_hash == _digest(token)))


def _folded(name: str) -> str:
    # Phones capitalise the first letter and add a space after a word.
    return name.strip().lower()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
