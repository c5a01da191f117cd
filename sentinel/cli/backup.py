"""`sentinel backup` and `sentinel restore`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from sentinel.cli.options import ConfigFile
from sentinel.errors import SentinelError
from sentinel.paths import data_dir


def backup(
    archive: Annotated[
        Path, typer.Argument(help="The ZIP file to make, or a folder in which to make a dated one.")
    ] = Path(),
    files_only: Annotated[
        bool, typer.Option("--files-only", help="For PostgreSQL, whose data pg_dump saves.")
    ] = False,
    without_store: Annotated[
        bool, typer.Option("--without-store", help="Leave out the clips in the evidence store.")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Save the database, evidence and secrets. The server can go on running."""
    from sentinel.config.loading import load_config
    from sentinel.store.backup.contents import sqlite_file
    from sentinel.store.backup.saving import save_backup
    from sentinel.store.backup.stored import stored_files
    from sentinel.store.vault.access import VaultError

    settings = load_config(config)
    database = sqlite_file(settings.database.url, data_dir())
    if not (database or files_only):
        raise SentinelError(
            "The database is on a server, and Sentinel does not copy it. Save it with "
            '"pg_dump --format=custom", then run this with --files-only for evidence and secrets.'
        )
    if database and files_only:
        raise SentinelError("Without its SQLite database a backup is no use. Drop --files-only.")
    if archive.is_dir():
        archive /= f"sentinel-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    stored = () if without_store else stored_files(settings, data_dir())
    try:
        manifest = save_backup(data_dir(), database, archive, stored)
    except VaultError as error:
        raise SentinelError(f"{error} No backup was made. --without-store makes one.") from None
    size_mb = archive.stat().st_size / 1e6
    typer.echo(f'Saved {len(manifest.files)} files, {size_mb:.1f} MB, to "{archive}".')
    typer.echo("It holds secrets and is not encrypted. Keep it safe, with a copy of config.yaml.")


def restore(
    archive: Annotated[Path, typer.Argument(help="A file that `sentinel backup` made.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Set aside the data that is there already.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only check that the backup is whole.")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Put a backup in the data folder. Stop the server first."""
    from sentinel.config.loading import load_config
    from sentinel.store.backup.contents import sqlite_file
    from sentinel.store.backup.reading import open_backup
    from sentinel.store.backup.restoring import restore_backup

    with open_backup(archive) as opened:
        subject = f"backup of {opened.manifest.made_at:%Y-%m-%d %H:%M} UTC"
        if check:
            opened.verify()
            typer.echo(f"The {subject} is whole.")
            return
        database = sqlite_file(load_config(config).database.url, data_dir())
        aside = restore_backup(opened, data_dir(), database, replace=replace)
    typer.echo(f'Restored the {subject} to "{data_dir()}".')
    if aside:
        typer.echo(f'The earlier data is in "{aside}". Delete that once all is well.')
    if not opened.has_database:
        typer.echo("Load the database with pg_restore before you start Sentinel.")
