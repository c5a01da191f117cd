"""`sentinel users`: manage accounts from the server's own shell, whether or not it is running."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentinel.cli.options import ConfigFile
from sentinel.errors import SentinelError
from sentinel.paths import data_dir, is_absent
from sentinel.store.roles import Role

if TYPE_CHECKING:
    from sentinel.store.audit import AuditLog
    from sentinel.store.users import Users

app = typer.Typer(description="List and add users, or reset a password.", no_args_is_help=True)

# The capital keeps it apart from every user's name.
_ACTOR = "Command line"

Name = Annotated[str, typer.Argument(help="The name with which they sign in.")]


@app.command("list")
def list_users(config: ConfigFile = None) -> None:
    """Show each user, their role, and when they last signed in."""
    from rich.console import Console
    from rich.table import Column, Table

    with _opened(config) as (users, _):
        everyone = users.all()
    table = Table(Column("Name", overflow="fold"), "Role", "Last signed in", box=None)
    for user in everyone:
        last = user.signed_in_at and f"{user.signed_in_at.astimezone():%Y-%m-%d %H:%M}"
        table.add_row(user.name, user.role, last or "never")
    Console(markup=False, emoji=False).print(table if everyone else "There are no users yet.")


@app.command()
def add(
    name: Name,
    role: Annotated[
        Role | None, typer.Option(help="By default admin for the first user, then operator.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    with _opened(config) as (users, audit):
        if role not in (None, "admin") and not users.exist():
            raise SentinelError("The first user must be an admin. Leave out --role.")
        user = users.add(name, _new_password(), role or ("operator" if users.exist() else "admin"))
        audit.record(_ACTOR, "user.added", user.name, user.role)
    typer.echo(f'Added "{user.name}" as {user.role}.')


@app.command()
def reset_password(name: Name, config: ConfigFile = None) -> None:
    """Give a user a new password, asked for or read from standard input, and sign them out."""
    with _opened(config) as (users, audit):
        user = users.named(name)
        if user is None or not users.set_password(user.id, _new_password()):
            raise SentinelError(f'There is no user "{name}". See: sentinel users list')
        audit.record(_ACTOR, "user.password_reset", user.name)
    typer.echo(f'"{user.name}" has a new password, and is signed out everywhere.')


@contextmanager
def _opened(config: Path | None) -> Iterator[tuple[Users, AuditLog]]:
    from sentinel.config.loading import load_config
    from sentinel.store.audit import AuditLog
    from sentinel.store.database import open_database
    from sentinel.store.users import Users

    url, folder = load_config(config).database.url, data_dir()
    # Run by the wrong account or without SENTINEL_DATA, it would fill a database that nobody uses.
    if url is None and is_absent(folder / "sentinel.db"):
        raise SentinelError(
            f'There is no database in "{folder}". Start "sentinel serve" once, '
            "or set SENTINEL_DATA to the folder that it uses."
        )
    with open_database(url, folder) as database:
        yield Users(database), AuditLog(database)


def _new_password() -> str:
    """Never an option, which would show in the process list."""
    if sys.stdin.isatty():
        return str(typer.prompt("New password", hide_input=True, confirmation_prompt=True))
    return sys.stdin.readline().rstrip("\r\n")
