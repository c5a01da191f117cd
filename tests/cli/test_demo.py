import os
import signal
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import chromium, errors_of
from tests.support.command import is_running, sentinel


def test_the_demo_raises_its_alert_and_leaves_nothing_behind(missing, tmp_path):
    with sentinel("demo", TMPDIR=str(tmp_path)) as demo, chromium(missing) as browser:
        page = browser.new_page()
        errors = errors_of(page)
        page.goto(demo.link())
        assert "Signal for help on Shop (simulated)" in demo.wait_for("ALERT .*")
        expect(page.locator(".alert h3").first).to_have_text("Shop (simulated)")
        assert errors == []

        children = demo.children()
        os.killpg(demo.process.pid, signal.SIGINT)
        assert demo.process.wait(30) == 0
        assert "Traceback" not in demo.log
    assert children
    assert not any(map(is_running, children))
    assert list(tmp_path.glob("sentinel-demo-*")) == []
    assert not Path(os.environ["SENTINEL_DATA"]).exists()


def test_a_missing_webcam_ends_the_demo_with_its_cause():
    with sentinel("demo", "--camera", 99) as demo:
        assert demo.process.wait(180) == 1
        assert 'Error: The camera at "99" cannot be opened' in demo.log
