"""What a user or a token may do. Each role includes those before it."""

from typing import Literal, get_args

Role = Literal["viewer", "operator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)


def includes(held: Role, needed: Role) -> bool:
    return ROLES.index(held) >= ROLES.index(needed)


def lesser(first: Role, second: Role) -> Role:
    return min(first, second, key=ROLES.index)
