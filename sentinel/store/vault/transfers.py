"""Brings the evidence store into line with the database. A file leaves here once it is there."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sentinel.store.reels import HANDS_NAME, VIDEO_NAME
from sentinel.store.vault.access import MARK, UnmarkedError, Vault, VaultError
from sentinel.store.vault.inventory import Inventory, key_of


class Transfers:
    def __init__(self, vault: Vault, inventory: Inventory, folder: Path) -> None:
        """`folder` has a folder for each clip that this server holds."""
        self.vault = vault
        self._inventory = inventory
        self._folder = folder

    def offer(self, clip_id: str) -> None:
        """Moves a new clip, unless the store would keep it waiting."""
        files = self._expected(clip_id)
        if not self.vault.is_away:
            with suppress(VaultError):
                self._move(files, in_haste=True)

    def catch_up(self) -> Iterator[None]:
        """Yields after each step, so that it can be stopped. Raises VaultError."""
        self._check_or_adopt()
        # First, so that a full store gets room.
        for clip_id, name in self._inventory.unwanted():
            self.vault.delete(key_of(clip_id, name))
            # A share that went away meanwhile only seemed to have deleted it.
            self.vault.check()
            self._inventory.forget(clip_id, name)
            yield
        for path in list(self._folder.iterdir()):
            if path.is_dir() and self._inventory.is_settled(path.name):
                self._move(self._expected(path.name), in_haste=False)
                yield

    def _check_or_adopt(self) -> None:
        try:
            self.vault.check()
        except UnmarkedError:
            if not all((self._folder / key).exists() for key in self._inventory.arrived()):
                raise
            self.vault.mark()
        self._check_apart()

    def _check_apart(self) -> None:
        """Moving a file onto itself would delete it, and a mount can disguise any path."""
        self.vault.check()
        if (self._folder / MARK).exists():
            raise VaultError(
                f'The evidence store seems to be "{self._folder}" itself. Choose another folder. '
                f'If it is another, delete "{self._folder / MARK}".'
            )

    def _expected(self, clip_id: str) -> list[Path]:
        paths = (self._folder / clip_id / name for name in (HANDS_NAME, VIDEO_NAME))
        if files := [path for path in paths if path.exists()]:
            self._inventory.expect(files)
        return files

    def _move(self, files: list[Path], *, in_haste: bool) -> None:
        for path in files:
            self._check_apart()
            # Retention may have deleted it meanwhile.
            with suppress(FileNotFoundError):
                content = path.read_bytes()
                self.vault.write(key_of(path.parent.name, path.name), content, in_haste=in_haste)
                self._inventory.confirm(path, len(content))
                path.unlink()
            with suppress(OSError):
                path.parent.rmdir()
