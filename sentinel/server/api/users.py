"""Users, and one's own account."""

from datetime import datetime
from typing import Annotated

from flask import abort
from pydantic import Field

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
from sentinel.store.credentials import LONGEST_PASSWORD, SHORTEST_PASSWORD
from sentinel.store.roles import Role
from sentinel.store.tables.users import User

blueprint = api_blueprint("users")

Password = Annotated[str, Field(min_length=SHORTEST_PASSWORD, max_length=LONGEST_PASSWORD)]


class UserOut(Output):
    id: int
    name: str
    role: Role
    created_at: datetime
    signed_in_at: datetime | None


class UserList(Output):
    users: list[UserOut]


class Account(Output):
    name: str
    role: Role


class RoleChange(Input):
    role: Role


class PasswordReset(Input):
    password: Password


class NewUser(RoleChange, PasswordReset):
    name: Name


class PasswordChange(PasswordReset):
    current_password: str = Field(max_length=LONGEST_PASSWORD)


@blueprint.get("/users")
@needs("admin")
@blueprint.output(UserList)
def list_users() -> UserList:
    """List the users."""
    return UserList.model_validate({"users": current_site().users.all()})


@blueprint.post("/users")
@needs("admin")
@blueprint.input(NewUser, arg_name="new")
@blueprint.output(UserOut, 201)
def add_user(new: NewUser) -> UserOut:
    """Add a user."""
    user = current_site().users.add(new.name, new.password, new.role)
    audit("user.added", user.name, user.role)
    return UserOut.model_validate(user)


@blueprint.patch("/users/<int:user_id>")
@needs("admin")
@blueprint.input(RoleChange, arg_name="change")
@blueprint.output(UserOut)
def change_role(user_id: int, change: RoleChange) -> UserOut:
    """Change a user's role.

    The last admin keeps theirs.
    """
    user = _found(current_site().users.set_role(user_id, change.role))
    audit("user.role_changed", user.name, user.role)
    return UserOut.model_validate(user)


@blueprint.put("/users/<int:user_id>/password")
@needs("admin")
@blueprint.input(PasswordReset, arg_name="reset")
@blueprint.output(NOTHING, 204)
def reset_password(user_id: int, reset: PasswordReset) -> str:
    """Give a user a new password, and sign them out everywhere."""
    user = _found(current_site().users.set_password(user_id, reset.password))
    audit("user.password_reset", user.name)
    return ""


@blueprint.delete("/users/<int:user_id>")
@needs("admin")
@blueprint.output(NOTHING, 204)
def remove_user(user_id: int) -> str:
    """Remove a user, with their logins and tokens.

    The last admin cannot be removed.
    """
    audit("user.removed", _found(current_site().users.remove(user_id)).name)
    return ""


@blueprint.get("/account")
@needs("viewer")
@blueprint.output(Account)
def account() -> Account:
    """Say who is asking."""
    return Account(name=visitor().name, role=visitor().role)


@blueprint.put("/account/password")
@needs("viewer")
@blueprint.input(PasswordChange, arg_name="change")
@blueprint.output(NOTHING, 204)
def change_password(change: PasswordChange) -> str:
    """Change one's own password, and sign out of every other browser."""
    users, me = current_site().users, visitor()
    if me.is_program:
        abort(403, "A token has no password. Sign in to change yours.")
    if not users.check_password(me.name, change.current_password):
        audit("user.password_change_failed", me.name)
        abort(400, "The current password is wrong.")
    users.set_password(me.user_id, change.password, kept_login=me.id)
    audit("user.password_changed", me.name)
    return ""


def _found(user: User | None) -> User:
    return user or abort(404, "There is no such user.")
