"""What only the server in charge knows, as it posts it for the others. It holds no secret."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.postgresql import insert

from sentinel.commands import Limits, Prompt
from sentinel.store.commands.records import Suspension
from sentinel.store.lane import Standing
from sentinel.store.packing import Packing
from sentinel.store.reach import Reach
from sentinel.store.records import CameraLoad, CameraStatus, DetectorStatus, Machine, Preview
from sentinel.store.system.records import SystemAlert
from sentinel.store.tables.servers import StoredBulletin

STALE_AFTER_S = 5.0


@dataclass(frozen=True, slots=True)
class PostState:
    """The fields of a `Post` that the dashboard shows."""

    suspension: Suspension | None
    limits: Limits
    prompt: Prompt | None
    revision: str
    is_seeing: bool
    is_disarmed: bool


@dataclass(frozen=True, slots=True)
class Controls:
    posts: dict[str, PostState]
    system_alerts: list[SystemAlert]
    subscribers: list[Standing]
    storage_problem: str | None


@dataclass(frozen=True, slots=True)
class State:
    controls: Controls
    statuses: dict[str, CameraStatus]
    loads: dict[str, CameraLoad]
    detector: DetectorStatus | None
    machines: tuple[Machine, ...]
    settings: str
    """A digest of the settings on which the servers must agree."""


@dataclass(frozen=True, slots=True)
class Pictures:
    previews: list[Preview]
    reaches: dict[str, Reach]


class Bulletin[Body]:
    def __init__(self, body: type[Body]) -> None:
        self._kind = body.__name__.lower()
        self._packing = Packing(body)
        self._read_at: datetime | None = None

    def post(self, connection: Connection, body: Body) -> None:
        text = self._packing.pack(body)
        row = insert(StoredBulletin).values(kind=self._kind, posted_at=func.now(), body=text)
        news = {"posted_at": row.excluded.posted_at, "body": row.excluded.body}
        connection.execute(row.on_conflict_do_update(index_elements=["kind"], set_=news))

    def read(self, connection: Connection) -> Body | None:
        """None if there is nothing fresh that it has not read."""
        query = select(StoredBulletin.posted_at, StoredBulletin.body).where(
            StoredBulletin.kind == self._kind,
            StoredBulletin.posted_at != self._read_at,
            StoredBulletin.posted_at > func.now() - timedelta(seconds=STALE_AFTER_S),
        )
        if (found := connection.execute(query).first()) is None:
            return None
        self._read_at, text = found
        return self._packing.unpack(text)
