"""What retention must spare, as conditions on rows."""

from sqlalchemy import JSON, Text, and_, cast, exists, or_, select
from sqlalchemy.orm import aliased

from sentinel.store.retention.pins import IS_PINNED
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.tables.commands import StoredCommand
from sentinel.store.tables.outbox import Message
from sentinel.store.tables.review import StoredClip, StoredPossible

_SUBJECT = cast(Message.body, JSON().with_variant(Text, "sqlite"))["data", "id"].as_string()
_UNDELIVERED = select(_SUBJECT).where(
    Message.state != "delivered", Message.command_id.is_(None), _SUBJECT.is_not(None)
)
# One clip can serve several alerts of one signaller, so any of them keeps it.
_SAME_SIGNALLER = and_(StoredAlert.run == StoredClip.run, StoredAlert.track == StoredClip.track)
_ITS_SIGNAL = StoredPossible.id == StoredClip.id
_LATER = aliased(StoredCommand)

ALERT_IS_NEEDED = or_(StoredAlert.state != "resolved", IS_PINNED)
ALERT_IS_UNDELIVERED = StoredAlert.id.in_(_UNDELIVERED)
POSSIBLE_IS_NEEDED = exists().where(StoredAlert.id == StoredPossible.id, ALERT_IS_NEEDED)
CLIP_IS_NEEDED = or_(
    exists().where(_SAME_SIGNALLER, ALERT_IS_NEEDED),
    exists().where(_ITS_SIGNAL, StoredPossible.state == "open"),
)
CLIP_IS_UNDELIVERED = exists().where(_SAME_SIGNALLER, ALERT_IS_UNDELIVERED)
CLIP_IS_ORPHANED = and_(~exists().where(_SAME_SIGNALLER), ~exists().where(_ITS_SIGNAL))
COMMAND_HAS_SUCCESSOR = exists().where(
    _LATER.camera_id == StoredCommand.camera_id, _LATER.sequence > StoredCommand.sequence
)
"""A camera's last command keeps its sequence number."""
