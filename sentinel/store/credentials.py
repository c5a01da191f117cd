"""What a name and a password must be like, and how secrets are kept."""

import hashlib
import threading

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from sentinel.errors import SentinelError

LONGEST_NAME = 64
SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 256

_hasher = PasswordHasher()
# Each hash takes 64 MB and several cores, which the cameras need.
_hashing = threading.Lock()


def folded(name: str) -> str:
    # Phones capitalise the first letter and add a space after a word.
    return name.strip().lower()


def is_name(name: str) -> bool:
    return 0 < len(name) <= LONGEST_NAME and name.isprintable()


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise SentinelError(
            f"Use a password of at least {SHORTEST_PASSWORD} characters, "
            f"and at most {LONGEST_PASSWORD}."
        )
    with _hashing:
        return _hasher.hash(password)


def matches(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash, so that the delay does not reveal which names exist."""
    with _hashing:
        if password_hash is None:
            _hasher.hash(password)
            return False
        try:
            return _hasher.verify(password_hash, password)
        except VerificationError:
            return False


def digest(token: str) -> str:
    """Tokens are long and random, so they need no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()
