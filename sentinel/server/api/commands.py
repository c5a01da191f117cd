"""Gesture commands: how each camera stands, what it has given, and suspending it."""

import json
from datetime import datetime
from typing import Self

from flask import abort
from pydantic import Field

from sentinel.commands import Limits, Prompt, Reason, Task
from sentinel.server.api.base import Input, Output, api_blueprint, audit, needs, visitor
from sentinel.server.site import Site, current_site
from sentinel.store.commands.audience import audience
from sentinel.store.commands.journal import Entry
from sentinel.store.commands.post import Post
from sentinel.store.commands.records import Suspension
from sentinel.store.tables.commands import Hindrance
from sentinel.store.tables.outbox import MessageState

blueprint = api_blueprint("commands")


class CommandingOut(Output):
    hindrance: Hindrance | None
    """Why a command would now be withheld."""
    suspension: Suspension | None
    prompt: Prompt | None
    """Null while the camera is lost."""
    limits: Limits
    """The last that were known."""
    fence_radius_m: float
    subscribers: list[str]
    revision: str
    """Changes whenever its list of commands may have."""

    @classmethod
    def of(cls, post: Post, site: Site) -> Self:
        return cls(
            hindrance=post.hindrance,
            suspension=post.suspension,
            prompt=post.prompt if post.is_seeing else None,
            limits=post.limits,
            fence_radius_m=post.settings.fence.radius_m,
            subscribers=audience(post.camera, site.config.subscribers),
            revision=post.revision,
        )


class CommandDeliveryOut(Output):
    subscriber: str
    state: MessageState
    attempts: int
    last_failure: str | None


class CommandOut(Output):
    id: str
    sequence: int
    name: str
    reason: Reason
    confidence: float
    task: Task | None
    limits: Limits
    issued_at: datetime
    expires_at: datetime
    test: bool
    withheld: Hindrance | None
    """Why it went to nobody."""
    deliveries: list[CommandDeliveryOut]


class CommandPage(Output):
    commands: list[CommandOut]
    next: int | None
    """The `before` of the next page, when there is one."""


class CommandQuery(Input):
    before: int | None = Field(default=None, ge=0, lt=2**63)
    """A sequence number."""
    limit: int = Field(default=50, ge=1, le=500)


@blueprint.get("/cameras/<camera_id>/commands")
@needs("viewer")
@blueprint.input(CommandQuery, location="query", arg_name="query")
@blueprint.output(CommandPage)
def list_commands(camera_id: str, query: CommandQuery) -> CommandPage:
    """List a camera's commands, newest first, with how each fared."""
    journal = current_site().commands.journal
    found = journal.latest(_post(camera_id).camera.id, query.limit + 1, query.before)
    shown = [_command(entry) for entry in found[: query.limit]]
    return CommandPage(commands=shown, next=shown[-1].sequence if found[query.limit :] else None)


@blueprint.put("/cameras/<camera_id>/commands/suspension")
@needs("operator")
@blueprint.output(CommandingOut)
def suspend_commands(camera_id: str) -> CommandingOut:
    """Send one hover, and then none of the camera's commands until they are resumed."""
    site = current_site()
    if site.commands.suspend(_post(camera_id).camera.id, visitor().name):
        audit("commands.suspended", camera_id)
    return CommandingOut.of(_post(camera_id), site)


@blueprint.delete("/cameras/<camera_id>/commands/suspension")
@needs("operator")
@blueprint.output(CommandingOut)
def resume_commands(camera_id: str) -> CommandingOut:
    """Send its commands again. A task that was half composed is dropped."""
    site = current_site()
    if site.commands.resume(_post(camera_id).camera.id):
        audit("commands.resumed", camera_id)
    return CommandingOut.of(_post(camera_id), site)


def _post(camera_id: str) -> Post:
    post = current_site().commands.posts().get(camera_id)
    return post or abort(404, "No camera of that id takes commands. They are set in config.yaml.")


def _command(entry: Entry) -> CommandOut:
    fate = {"withheld": entry.command.withheld, "deliveries": entry.messages}
    return CommandOut.model_validate(json.loads(entry.command.body)["data"] | fate)
