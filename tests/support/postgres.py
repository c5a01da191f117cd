"""A PostgreSQL server of its own, reached through a socket in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from pydantic import SecretStr


@contextmanager
def postgres(missing):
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
        options = f"-F -h '' -k {folder} -c timezone=Pacific/Chatham"
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield SecretStr(f"postgresql+psycopg://sentinel@/postgres?host={folder}")
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
