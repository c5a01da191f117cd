"""Real ways for a database of the tests' own to fail. Each lasts for its block."""

import shlex
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import NullPool, create_engine, make_url

from tests.support.postgres import administer


@contextmanager
def locked_sqlite(path):
    """Writers wait, as they do for a forgotten `sqlite3` shell. Readers carry on."""
    with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def locked_postgres(url):
    """Readers wait too, and get no answer at all."""
    with create_engine(url.get_secret_value(), poolclass=NullPool).begin() as connection:
        for table in ("logins", "alerts", "system_alerts"):
            connection.exec_driver_sql(f"LOCK TABLE {table}")
        yield


@contextmanager
def stopped_postgres(url):
    """`url` is from `tests.support.postgres`."""
    folder = Path(make_url(url.get_secret_value()).query["host"])
    server = Path(shlex.split((folder / "data" / "postmaster.opts").read_text())[0])

    def control(*arguments):
        command = [server.with_name("pg_ctl"), "-D", "data", "--silent", *arguments]
        owner = folder.stat().st_uid
        subprocess.run(command, cwd=folder, user=owner, check=True, stderr=subprocess.DEVNULL)

    control("stop", "--mode=fast")
    try:
        yield
    finally:
        # Unlike "start", this keeps the options that it had.
        control("restart", "--log=log")


@contextmanager
def cut_off(url):
    """The account in `url` loses the database, while every other keeps it."""
    role = make_url(url.get_secret_value()).username
    ended = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '{role}'"
    administer(url, f"ALTER ROLE {role} NOLOGIN", ended)
    try:
        yield
    finally:
        administer(url, f"ALTER ROLE {role} LOGIN")
