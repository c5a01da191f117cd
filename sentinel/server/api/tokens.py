"""API tokens."""

from datetime import datetime
from uuid import UUID

from flask import abort

from sentinel.server.api.base import (
    NOTHING,
    Input,
    Name,
    Output,
    api_blueprint,
    audit,
    needs,
    visitor,
)
from sentinel.server.site import current_site
from sentinel.store.roles import Role, lesser
from sentinel.store.tables.users import ApiToken

blueprint = api_blueprint("tokens")


class TokenOut(Output):
    id: UUID
    name: str
    role: Role
    """Never above its owner's present role."""
    owner: str
    created_at: datetime
    used_at: datetime | None
    """To within ten minutes."""


class TokenList(Output):
    tokens: list[TokenOut]


class IssuedToken(TokenOut):
    secret: str
    """Given only here."""


class NewToken(Input):
    name: Name
    role: Role


@blueprint.get("/tokens")
@needs("admin")
@blueprint.output(TokenList)
def list_tokens() -> TokenList:
    """List the API tokens."""
    return TokenList(tokens=[_described(token) for token in current_site().tokens.all()])


@blueprint.post("/tokens")
@needs("admin")
@blueprint.input(NewToken, arg_name="new")
@blueprint.output(IssuedToken, 201)
def add_token(new: NewToken) -> IssuedToken:
    """Make an API token."""
    token, secret = current_site().tokens.add(new.name, new.role, visitor().user_id)
    audit("token.added", token.name, token.role)
    return IssuedToken(secret=secret, **dict(_described(token)))


@blueprint.delete("/tokens/<uuid:token_id>")
@needs("admin")
@blueprint.output(NOTHING, 204)
def revoke_token(token_id: UUID) -> str:
    """Revoke an API token."""
    token = current_site().tokens.revoke(str(token_id)) or abort(404, "There is no such token.")
    audit("token.revoked", token.name)
    return ""


def _described(token: ApiToken) -> TokenOut:
    return TokenOut(
        id=UUID(token.id),
        name=token.name,
        role=lesser(token.role, token.owner.role),
        owner=token.owner.name,
        created_at=token.created_at,
        used_at=token.used_at,
    )
