"""Carries the board's maps of hand sizes across restarts."""

import logging
import threading
from itertools import batched

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError

from sentinel.store.board import Board
from sentinel.store.database import Database, cause_of
from sentinel.store.reach import Reach
from sentinel.store.tables.cameras import StoredReach

log = logging.getLogger(__name__)

_SAVE_EVERY_S = 60.0
_MAPS_AT_ONCE = 25
"""A person's alert may have to wait for one such transaction."""


class ReachKeeper:
    """It writes on its own thread, since the one that hears a worker also carries its alerts."""

    def __init__(self, database: Database, board: Board) -> None:
        self._database = database
        self._board = board
        self._lock = threading.Lock()
        with database.reading() as session:
            for row in session.scalars(select(StoredReach)):
                lengths = tuple(map(tuple, row.cells))
                board.set_reach(row.camera_id, Reach(row.width, row.height, lengths))
        self._saved = board.reaches.copy()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hand size maps")
        self._thread.start()

    def reset(self, camera_id: str) -> None:
        with self._lock, self._database.writing() as session:
            session.execute(delete(StoredReach).filter_by(camera_id=camera_id))
            self._board.set_reach(camera_id, Reach())
            self._database.tell(session, "reach", camera_id)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._closing.wait(_SAVE_EVERY_S)
            try:
                self._save()
            except SQLAlchemyError as error:
                log.warning("Cannot store the maps of hand sizes: %s.", cause_of(error))

    def _save(self) -> None:
        reaches = self._board.reaches.copy()
        changed = [key for key, new in reaches.items() if new is not self._saved.get(key)]
        for camera_ids in batched(changed, _MAPS_AT_ONCE, strict=False):
            with self._lock:
                # Read again, since one may have been reset meanwhile.
                latest = {key: self._board.reaches.get(key, Reach()) for key in camera_ids}
                self._write({key: reach for key, reach in latest.items() if reach.width})
        self._saved = reaches

    def _write(self, reaches: dict[str, Reach]) -> None:
        rows = [
            StoredReach(camera_id=key, width=new.width, height=new.height, cells=new.lengths_px)
            for key, new in reaches.items()
        ]
        if rows:
            with self._database.writing() as session:
                session.execute(delete(StoredReach).where(StoredReach.camera_id.in_(reaches)))
                session.add_all(rows)
