"""What Sentinel has put in the evidence store. It never lists the store, or touches the rest."""

from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import and_, delete, exists, func, or_, select
from sqlalchemy.orm import Session

from sentinel.store.database import Database
from sentinel.store.reels import HANDS_NAME
from sentinel.store.tables.review import EXPIRED, StoredClip, StoredFile

_IS_WANTED = exists().where(
    StoredClip.id == StoredFile.clip_id,
    or_(
        StoredClip.state != "failed",
        and_(StoredFile.name == HANDS_NAME, StoredClip.problem != EXPIRED),
    ),
)
"""So whoever deletes a clip changes only rows, and no transaction waits for the store."""


class Inventory:
    def __init__(self, database: Database) -> None:
        self._database = database

    def arrivals_of(self, clip_id: str) -> dict[str, bool]:
        """By name, whether each of a clip's files is there yet."""
        query = select(StoredFile.name, StoredFile.has_arrived).filter_by(clip_id=clip_id)
        with self._database.reading() as session:
            return dict(session.execute(query.where(_IS_WANTED)).all())

    def arrived(self) -> list[str]:
        query = select(StoredFile.clip_id, StoredFile.name).where(StoredFile.has_arrived)
        with self._database.reading() as session:
            return [key_of(*row) for row in session.execute(query.where(_IS_WANTED))]

    def unwanted(self) -> list[tuple[str, str]]:
        """Each a clip's id and a file's name."""
        query = select(StoredFile.clip_id, StoredFile.name).where(~_IS_WANTED)
        with self._database.reading() as session:
            return [(clip_id, name) for clip_id, name in session.execute(query)]

    def is_settled(self, clip_id: str) -> bool:
        """Whether there is such a clip, and nothing is still writing its files."""
        with self._database.reading() as session:
            state = session.scalar(select(StoredClip.state).filter_by(id=clip_id))
        return state not in (None, "pending")

    def expect(self, files: Iterable[Path]) -> None:
        """Before an upload, since one that seems to fail may yet arrive."""
        rows = [_row(path, path.stat().st_size, has_arrived=False) for path in files]
        with self._database.writing() as session:
            for row in rows:
                if session.get(StoredFile, (row.clip_id, row.name)) is None:
                    session.add(row)

    def confirm(self, path: Path, size_bytes: int) -> None:
        with self._database.writing() as session:
            session.merge(_row(path, size_bytes, has_arrived=True))

    def forget(self, clip_id: str, name: str) -> None:
        with self._database.writing() as session:
            session.execute(delete(StoredFile).filter_by(clip_id=clip_id, name=name))


def key_of(clip_id: str, name: str) -> str:
    """The store is laid out as `evidence` in the data folder is."""
    return f"{clip_id}/{name}"


def bytes_by_clip(session: Session) -> dict[str, int]:
    query = select(StoredFile.clip_id, func.sum(StoredFile.size_bytes)).where(_IS_WANTED)
    return {key: int(size) for key, size in session.execute(query.group_by(StoredFile.clip_id))}


def _row(path: Path, size_bytes: int, *, has_arrived: bool) -> StoredFile:
    return StoredFile(
        clip_id=path.parent.name, name=path.name, size_bytes=size_bytes, has_arrived=has_arrived
    )
