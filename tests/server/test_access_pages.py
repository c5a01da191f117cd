import pytest
from playwright.sync_api import expect

from sentinel.config.server import Server
from sentinel.server.listener import listen
from tests.support.api import PASSWORD, app_of, entry_link
from tests.support.browser import (
    PHONE,
    assert_accessible,
    chromium,
    create_account,
    errors_of,
    signed_in_page,
)

MARKUP = "<img src=x> guard"


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_the_first_admin_signs_up_out_and_in_over_https(browser, site):
    server = Server(port=0, https=True)
    with (
        listen(app_of(site, server), server, site.folder) as address,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        create_account(page, address + site.invitations.to_set_up())
        press(page, "Account: guard")
        press(page, "Sign out")
        page.wait_for_url("**/login")
        errors = errors_of(page)
        page.goto(f"{address}/account")
        assert_accessible(page)
        page.get_by_label("Name").fill("guard")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        expect(page.get_by_role("heading", name="Account")).to_be_visible()
        assert [cookie["secure"] for cookie in context.cookies()] == [True]
        assert errors == []


def test_an_admin_manages_users_and_tokens_and_finds_it_in_the_log(browser, service, site):
    page = signed_in_page(browser, service, "admin", "/users")
    dialog = page.get_by_role("dialog")
    press(page, "Add user")
    dialog.get_by_label("Name").fill(MARKUP)
    dialog.get_by_label("Password").fill(PASSWORD)
    assert_accessible(page)
    press(dialog, "Add")
    press(page, f"Change role: {MARKUP}")
    dialog.get_by_role("radio", name="Viewer").check()
    press(dialog, "Save")
    expect(page.get_by_role("row", name=MARKUP)).to_contain_text("Viewer")

    press(page, "Make token")
    dialog.get_by_label("Name").fill("Door panel")
    press(dialog, "Make")
    secret = dialog.get_by_label("Token", exact=True).input_value()
    assert site.tokens.use(secret).role == "viewer"
    press(dialog, "Done")
    expect(page.locator("#secret")).to_have_value("")
    page.set_viewport_size(PHONE)
    assert_accessible(page)
    for verb, name in (("Revoke", "Door panel"), ("Remove", MARKUP)):
        press(page, f"{verb}: {name}")
        press(dialog, verb)
        expect(page.get_by_role("row", name=name)).to_have_count(0)

    for number in range(50):
        site.audit.record("guard", "camera.paused", f"camera {number}")
    page.get_by_role("link", name="Audit").click()
    press(page, "Older")
    expect(page.get_by_role("row", name="User removed")).to_contain_text(MARKUP)
    assert_accessible(page)
    page.get_by_label("Search the log").fill("token")
    press(page, "Search")
    expect(page.locator("#entries tr")).to_have_count(2)
    assert page.errors == []
    page.context.close()


def test_a_viewer_changes_their_password_in_a_tab_whose_login_was_renewed(browser, service, site):
    page = signed_in_page(browser, service, "viewer", "/account")
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(
        ["Live", "Review", "History", "Cameras"]
    )
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").first.fill("another long phrase")
    page.get_by_label("New password again").fill("another")
    press(page, "Change password")
    expect(page.get_by_text("passwords differ")).to_be_visible()
    assert_accessible(page)
    assert page.errors == []

    page.context.request.get(entry_link(site, "viewer"))
    page.get_by_label("New password again").fill("another long phrase")
    press(page, "Change password")
    expect(page.get_by_text("Your password is changed")).to_be_visible()
    assert site.users.check_password("viewer", "another long phrase")
    page.context.close()
