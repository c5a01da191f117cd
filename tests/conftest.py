import gc
import os
from pathlib import Path

import pytest
from argon2 import PasswordHasher
from hypothesis import settings

from sentinel.store import credentials

SHARED = Path(__file__).parents[2] / "shared"
LONGEST = {
    "test_serve.py",
    "test_waves.py",
    "test_recognisers.py",
    "test_exported_alerts.py",
    "test_thermal_and_depth.py",
    "test_vocabularies.py",
}
"""Any of these, if begun last, would keep one worker busy long after the others."""

# Tests run side by side, so a library's idle threads would only spin on another test's core.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
# Otherwise each of some hundreds of child processes compiles the package afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries that it imports last for good, so searching them for garbage is wasted."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Going by name mixes the folders, so that tests which wait run beside tests which compute."""
    if "PYTEST_XDIST_WORKER" in os.environ:
        items.sort(key=lambda item: (item.path.name not in LONGEST, item.path.name, item.path))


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


@pytest.fixture(scope="session", autouse=True)
def _cheap_passwords():
    """Commands that run in a process of their own still hash at full strength."""
    with pytest.MonkeyPatch.context() as patch:
        cheap = PasswordHasher(1, memory_cost=8, parallelism=1, type=credentials._hasher.type)
        patch.setattr(credentials, "_hasher", cheap)
        yield


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTINEL_DATA", str(tmp_path / "data"))
