"""How a server that stands by has the one in charge do something, at once or not at all."""

import time
import uuid
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, Literal

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection, delete, func, insert, or_, select, update

from sentinel.errors import SentinelError
from sentinel.store.database import Database
from sentinel.store.servers.lease import Lease
from sentinel.store.tables.servers import StoredRequest

Action = Literal["suspend", "resume", "acknowledge", "test", "replay", "enable"]

_PATIENCE_S = 4.0
"""A page waits for 5."""
_LOOK_EVERY_S = 0.05
_IS_FRESH = StoredRequest.asked_at > func.now() - timedelta(seconds=_PATIENCE_S)
_IS_ORPHANED = StoredRequest.asked_at < func.now() - timedelta(minutes=1)


class UnansweredError(SentinelError):
    """The server in charge is down, cut off or just taking over."""


def ask(database: Database, lease: Lease, action: Action, *arguments: str) -> Any:
    """Returns the result as JSON would hold it."""
    key, until_s = str(uuid.uuid4()), time.monotonic() + _PATIENCE_S
    request = {"id": key, "action": action, "arguments": arguments, "taken": False}
    with database.out_of_turn() as connection:
        connection.execute(insert(StoredRequest).values(asked_at=func.now(), **request))
        answered = select(StoredRequest.answer).filter_by(id=key)
        while not connection.scalar(answered) and time.monotonic() < until_s:
            time.sleep(_LOOK_EVERY_S)
        withdrawn = delete(StoredRequest).where(or_(StoredRequest.id == key, _IS_ORPHANED))
        rows = connection.execute(withdrawn.returning(StoredRequest.__table__))
        row = next((each for each in rows if each.id == key), None)
    if not (row and row.answer):
        fate = "Nothing was changed" if row and not row.taken else "It may have been done"
        raise UnansweredError(
            f'The server in charge, "{lease.holder_name}", did not answer. {fate}. '
            "Try again in a few seconds."
        )
    if refusal := row.answer.get("refusal"):
        raise SentinelError(refusal)
    return row.answer["result"]


def answer_all(
    connection: Connection,
    actions: Mapping[Action, Callable[..., object]],
    before_answering: Callable[[], None],
) -> None:
    waiting = update(StoredRequest).where(~StoredRequest.taken, _IS_FRESH).values(taken=True)
    requests = connection.execute(waiting.returning(StoredRequest.__table__)).all()
    for request in sorted(requests, key=lambda each: each.asked_at):
        try:
            answer = {"result": to_jsonable_python(actions[request.action](*request.arguments))}
        except SentinelError as error:
            answer = {"refusal": str(error)}
        before_answering()
        connection.execute(update(StoredRequest).filter_by(id=request.id).values(answer=answer))
