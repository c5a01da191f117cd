"""A clip's video or strip, which may move to the evidence store at any moment."""

import io
from dataclasses import dataclass
from pathlib import Path

from sentinel.store.vault.access import Vault
from sentinel.store.vault.inventory import key_of


@dataclass(frozen=True, slots=True)
class ClipFile:
    path: Path
    """Where it is until it moves."""
    vault: Vault | None

    def open(self) -> io.BufferedReader:
        """Raises FileNotFoundError if it is gone, and VaultError if there is no telling."""
        try:
            return self.path.open("rb")
        except FileNotFoundError:
            if not self.vault:
                raise
            return self.vault.open(key_of(self.path.parent.name, self.path.name))

    def read_bytes(self) -> bytes:
        with self.open() as file:
            return file.read()
