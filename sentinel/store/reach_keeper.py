"""Carries the board's maps of hand sizes across restarts."""

import logging
import threading

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError

from sentinel.store.board import Board
from sentinel.store.database import Database, cause_of
from sentinel.store.reach import Reach
from sentinel.store.tables.cameras import StoredReach

log = logging.getLogger(__name__)

_SAVE_EVERY_S = 60.0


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
        with self._lock:
            reaches = self._board.reaches.copy()
            rows = [
                StoredReach(camera_id=key, width=new.width, height=new.height, cells=new.lengths_px)
                for key, new in reaches.items()
                if new is not self._saved.get(key) and new.width
            ]
            if rows:
                with self._database.writing() as session:
                    for row in rows:
                        session.merge(row)
            self._saved = reaches
