import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def missing():
    """Skips a test that lacks something, except in CI, where everything must run."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def shared(missing):
    """The folder of real footage and test models beside the checkout."""
    if not SHARED.is_dir():
        missing("needs the footage and models in ../shared")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def _test_models(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        # For fixtures that outlive one test's own folder.
        patch.setenv("SENTINEL_DATA", str(tmp_path_factory.mktemp("data")))
        if SHARED.is_dir():
            patch.setenv("SENTINEL_WEIGHTS", str(SHARED / "models"))
        yield


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTINEL_DATA", str(tmp_path / "data"))
