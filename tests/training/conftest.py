import pytest
from typer.testing import CliRunner

from sentinel.cli import build_app


@pytest.fixture(scope="session")
def run():
    """Runs a command in this process, which has loaded its libraries already."""

    def run(*arguments):
        result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run
