"""The audit log."""

from datetime import datetime

from pydantic import Field

from sentinel.server.api.base import Count, Input, Line, Output, api_blueprint, needs
from sentinel.server.site import current_site

blueprint = api_blueprint("audit")


class EntryOut(Output):
    id: int
    at: datetime
    actor: str
    """Empty when nobody was signed in."""
    address: str
    action: str
    subject: str
    detail: str


class AuditPage(Output):
    entries: list[EntryOut]
    next: int | None
    """The `before` of the next page, when there is one."""


class AuditQuery(Input):
    before: Count | None = None
    search: Line = ""
    """Words that must each be in the actor, action, subject or address."""
    limit: int = Field(default=50, ge=1, le=500)


@blueprint.get("/audit")
@needs("admin")
@blueprint.input(AuditQuery, location="query", arg_name="query")
@blueprint.output(AuditPage)
def read_audit_log(query: AuditQuery) -> AuditPage:
    """Read the audit log, newest first."""
    found = current_site().audit.latest(query.limit + 1, query.before, query.search)
    entries = [EntryOut.model_validate(entry) for entry in found[: query.limit]]
    return AuditPage(entries=entries, next=entries[-1].id if found[query.limit :] else None)
