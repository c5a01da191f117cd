"""A PostgreSQL server of its own, reached through a socket in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from pydantic import SecretStr
from sqlalchemy import NullPool, create_engine, make_url


@contextmanager
def postgres(missing, *, durable=False):
    """Gives the address of an empty database. `missing` is the fixture."""
    pytest.importorskip("psycopg")
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    programs = Path(found or missing("needs PostgreSQL's initdb")).resolve().parent
    # It refuses to run as root, which is who runs the tests in a container.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=sentinel", "--encoding=UTF8")
        # An odd zone, so that anything that leans on the server's shows up.
        options = f"-c fsync={durable} -h '' -k {folder} -c timezone=Pacific/Chatham"
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield SecretStr(f"postgresql+psycopg://sentinel@/postgres?host={folder}")
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def administer(url, *statements):
    """Runs them from a database that no test uses."""
    address = make_url(url.get_secret_value()).set(database="template1", username="sentinel")
    engine = create_engine(address, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def changed(url, **parts):
    return SecretStr(make_url(url.get_secret_value()).set(**parts).render_as_string())


@contextmanager
def copy_of(url, template="postgres"):
    """Gives the address of a new database on the server of `url`. "template0" is empty."""
    name = f"copy_{uuid.uuid4().hex}"
    administer(url, f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield changed(url, database=name)
    finally:
        administer(url, f"DROP DATABASE {name} WITH (FORCE)")
