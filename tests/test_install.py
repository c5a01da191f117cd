"""The product as users install it: outside the checkout, with its folders inside the package."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.batches import signalling_images, write_images
from tests.support.command import sentinel

CHECKOUT = Path(__file__).parents[1]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    _, images = signalling_images()
    return write_images(tmp_path_factory.mktemp("footage") / "door.mp4", images)


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory, missing):
    """A folder that holds the package, to put ahead of the checkout on the import path."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        build = [sys.executable, "-m", "build", "--outdir", folder, CHECKOUT]
        subprocess.run(build, check=True, capture_output=True)
        (source,) = folder.glob("*.whl")
    else:
        if not (CHECKOUT / ".git").exists():
            missing("needs a git checkout")
        source = f"git+{CHECKOUT.as_uri()}"
    pip("install", "--no-deps", "--target", folder / "site", source)
    return folder / "site"


def test_the_installed_package_is_the_one_that_runs(installed):
    code = "from sentinel.paths import shipped; print(shipped('weights'))"
    result = subprocess.run(
        [sys.executable, "-P", "-c", code],
        env={**os.environ, "PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    )
    assert result.stdout.strip() == str(installed / "sentinel/weights")


def test_analyze_finds_the_signal(installed, clip):
    with sentinel("analyze", clip, "--json", PYTHONPATH=str(installed)) as command:
        assert command.process.wait(300) == 0
        assert json.loads(command.out.splitlines()[-1])["type"] == "alert"


def test_serve_stores_the_alert_and_serves_its_pages(installed, clip, tmp_path):
    config = tmp_path / "config.yaml"
    settings = {"cameras": [{"id": "door", "url": str(clip)}], "server": {"port": 0}}
    config.write_text(json.dumps(settings))
    with sentinel("serve", "--config", config, PYTHONPATH=str(installed)) as server:
        assert "door" in server.wait_for("ALERT: signal_for_help.*")
        page = httpx.get(server.link(), trust_env=False, follow_redirects=True)
        assert "password" in page.text
