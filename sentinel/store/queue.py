"""The alerts that the control room shows. Each query walks an index, however many are stored."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from sentinel.store.tables.alerts import AlertState, StoredAlert

_MOST_OPEN = 100
"""Of each state."""
_MOST_RESOLVED = 10


@dataclass(frozen=True, slots=True)
class Queue:
    alerts: list[StoredAlert]
    """New, then acknowledged, each most urgent and then latest first, then a few resolved."""
    unlisted: int
    """How many open alerts did not fit."""


def read_queue(session: Session) -> Queue:
    new, unlisted_new = _open_alerts(session, "new")
    acknowledged, unlisted_acknowledged = _open_alerts(session, "acknowledged")
    resolved = session.scalars(
        select(StoredAlert)
        .filter_by(state="resolved")
        .order_by(StoredAlert.raised_at.desc())
        .limit(_MOST_RESOLVED)
    )
    return Queue([*new, *acknowledged, *resolved], unlisted_new + unlisted_acknowledged)


def _open_alerts(session: Session, state: AlertState) -> tuple[list[StoredAlert], int]:
    """Those that fit, and the number left out."""
    in_state = StoredAlert.state == state
    order = StoredAlert.urgency.desc(), StoredAlert.raised_at.desc()
    query = select(StoredAlert).where(in_state).order_by(*order).limit(_MOST_OPEN)
    listed = list(session.scalars(query))
    if len(listed) < _MOST_OPEN:
        return listed, 0
    total = session.execute(select(func.count()).where(in_state)).scalar_one()
    return listed, max(total - len(listed), 0)
