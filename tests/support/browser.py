"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.api import PASSWORD, entry_link

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}

expect.set_options(timeout=30_000)


@contextmanager
def chromium(missing, *flags):
    """`missing` is the fixture. The shell is the same engine, without a window's costly parts."""
    binary = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if binary is None:
        missing("needs chromium-headless-shell or chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=binary, args=flags)


def errors_of(page):
    """A list that fills with the page's console errors, refusals under its CSP included."""
    errors = []
    page.on("pageerror", errors.append)
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    return errors


def create_account(page, link):
    page.goto(link)
    page.get_by_label("Name").fill("guard")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def signed_in_page(browser, service, role="admin", path="/", name=None, **options):
    """A page at `path`, in a context of its own. `page.errors` fills with its console errors."""
    context = browser.new_context(base_url=service.address, **{"viewport": DESKTOP, **options})
    context.request.get(entry_link(service.site, role, name), max_redirects=0)
    page = context.new_page()
    page.errors = errors_of(page)
    page.goto(path)
    return page


def assert_accessible(page):
    """No serious or critical finding of axe-core, and nothing wider than the window."""
    # To read stylesheets axe fetches them, which only adds noise under the content policy.
    report = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    findings = [
        f"{violation['id']}: {node['html']}: {node['failureSummary']}"
        for violation in report.response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not findings, "\n".join(findings)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "scrolls sideways"
