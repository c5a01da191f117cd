import subprocess
import sys
from importlib.metadata import version

from sentinel.cli import COMMANDS


def run(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "sentinel", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_help_lists_every_command_without_importing_a_heavy_library():
    result = run("--help")
    assert all(name in result.stdout for name in COMMANDS)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    heavy = {"av", "cv2", "flask", "numpy", "openvino", "pydantic", "rich", "sqlalchemy"}
    assert not imported & heavy


def test_the_version_is_that_of_the_distribution():
    assert run("--version").stdout == f"sentinel {version('sentinel-alerts')}\n"


def test_a_users_mistake_is_one_message_on_standard_error(tmp_path):
    result = run("serve", "--config", tmp_path / "absent.yaml")
    (message,) = (line for line in result.stderr.splitlines() if not line.startswith("import time"))
    assert message.startswith("Error: Cannot read the configuration")
    assert (result.returncode, result.stdout) == (1, "")
