"""The JSON that subscribers receive. docs/command-messages.md describes it, and changes with it."""

from dataclasses import asdict
from datetime import datetime, timedelta

from sentinel.commands import Command
from sentinel.config.camera import Camera
from sentinel.config.commands import Commands
from sentinel.config.delivery import COMMAND
from sentinel.store.bodies import event_body, timestamp


def command_body(
    command: Command,
    command_id: str,
    sequence: int,
    issued_at: datetime,
    camera: Camera,
    settings: Commands,
) -> str:
    data = {
        "id": command_id,
        "sequence": sequence,
        "camera": {"id": camera.id, "name": camera.title, "location": camera.location},
        "name": command.name,
        "reason": command.reason,
        "confidence": round(float(command.confidence), 3),
        "task": command.task and asdict(command.task),
        "limits": asdict(command.limits),
        "fence": settings.fence.model_dump(),
        "issued_at": timestamp(issued_at),
        "expires_at": timestamp(issued_at + timedelta(seconds=settings.expiry)),
        "test": camera.test,
    }
    return event_body(COMMAND, issued_at, data)
