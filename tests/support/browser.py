"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

PASSWORD = "correct horse battery"

expect.set_options(timeout=30_000)


@contextmanager
def chromium(missing):
    """`missing` is the fixture."""
    binary = shutil.which("chromium") or missing("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=binary)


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
