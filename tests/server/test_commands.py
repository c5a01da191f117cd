"""The Commands page and its API."""

import pytest
from playwright.sync_api import expect

from sentinel.cli.checkup.subscribers import check_subscribers
from sentinel.commands import Prompt
from tests.support.api import audited, signed_in_client
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.commanding import GO, MAP, WOODS, commanding, heard, hook
from tests.support.control_room import filming
from tests.support.receiver import receiving
from tests.support.waiting import until

FIELD = "/api/v1/cameras/field"
SUSPENSION = f"{FIELD}/commands/suspension"
COMPOSING = Prompt(
    "composing", WOODS, (("task", "<b>map</b> area"),), ("direction", "distance"), "Too far."
)


@pytest.fixture
def drone():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def field(tmp_path, drone):
    with commanding(tmp_path, webhooks=[hook(drone)]) as field:
        yield field


def test_operators_suspend_and_resume_and_viewers_do_not(field, drone):
    viewer, operator = (signed_in_client(field.site, role) for role in ("viewer", "operator"))
    assert viewer.put(SUSPENSION).status_code == 403
    for _ in range(2):
        assert operator.put(SUSPENSION).json["suspension"]["by"] == "operator"
    assert viewer.delete(SUSPENSION).status_code == 403
    assert 'sentinel_commands_suspended{camera="field"} 1' in viewer.get("/api/v1/metrics").text
    assert operator.delete(SUSPENSION).json["hindrance"] is None
    assert operator.put(SUSPENSION.replace("field", "lobby")).status_code == 404
    assert until(lambda: heard(drone)) == [("hover", "suspended")]
    assert audited(field.site) == [
        ("operator", "commands.suspended", "field"),
        ("operator", "commands.resumed", "field"),
    ]


def test_commands_are_listed_newest_first_in_pages(field):
    field.give(GO, late_s=61)
    field.give(MAP)
    until(lambda: field.fates()[1:] == ["delivered"])
    viewer = signed_in_client(field.site, "viewer")
    first = viewer.get(f"{FIELD}/commands?limit=1").json
    second = viewer.get(f"{FIELD}/commands?limit=1&before={first['next']}").json
    (task,), (single,) = first["commands"], second["commands"]
    assert (task["task"]["distance_m"], task["deliveries"][0]["state"]) == (30, "delivered")
    assert (single["name"], single["confidence"], second["next"]) == ("go", 0.912, None)


def test_commands_that_reach_nobody_are_pointed_out(tmp_path, drone, caplog):
    with commanding(tmp_path, webhooks=[hook(drone, events=["*"])]) as field:
        (notice,) = signed_in_client(field.site).get("/api/v1/state").json["notices"]
        config = field.site.config
    assert notice["text"].startswith('Camera "field" takes commands, but no subscriber gets them.')
    assert notice["text"] in caplog.text
    assert notice["text"] in [each.text for each in check_subscribers(config, config.cameras, {})]


def test_only_config_yaml_sets_commands_even_after_a_take_over(tmp_path):
    with commanding(tmp_path) as field:
        admin, before = signed_in_client(field.site), field.site.board.cameras["field"].commands
        admin.post(f"{FIELD}/take-over")
        assert admin.patch(FIELD, json={"name": "Hill", "url": "3"}).status_code == 200
        assert admin.patch(FIELD, json={"commands": None}).status_code == 422
        refusal = admin.patch(FIELD, json={"sensor": "thermal"})
        assert (refusal.status_code, "sees no colours" in refusal.json["error"]) == (400, True)
        assert field.site.board.cameras["field"].commands == before
    with commanding(tmp_path, expiry=9) as field:
        camera = field.site.board.cameras["field"]
        assert (camera.name, camera.commands.expiry) == ("Hill", 9)


def test_a_site_without_commands_has_no_link_to_them(site):
    assert 'href="/commands"' not in signed_in_client(site).get("/").text


def test_the_page_follows_the_operator_and_suspends_the_camera(field, drone, missing):
    with chromium(missing) as browser, filming(field.site.board, "field"):
        page = signed_in_page(browser, field.service, "operator")
        field.give(COMPOSING)
        expect(page.locator(".tile").first).to_contain_text("Waiting for direction, distance")
        page.get_by_role("link", name="Commands").click()
        card = page.get_by_role("region", name="North field")
        for text in ("Composing a task", "<b>map</b> area", "Too far.", "Woods", "3 m/s", "80 m"):
            expect(card).to_contain_text(text)
        expect(card.locator(".tile.showing")).to_be_visible()
        field.give(MAP)
        latest = card.locator("tbody tr").first
        expect(latest).to_contain_text("30 m · 90° from north · within 2 min · then move on (180°")
        expect(latest).to_contain_text("Delivered")

        card.get_by_role("button", name="Suspend commands").click()
        expect(card).to_contain_text("Suspended by operator")
        field.give(GO)
        expect(latest).to_contain_text("Withheld")
        assert_accessible(page)
        page.set_viewport_size(PHONE)
        assert_accessible(page)
        card.get_by_role("button", name="Resume commands").click()
        page.get_by_role("dialog").get_by_role("button", name="Resume").click()
        expect(card.get_by_role("button", name="Suspend commands")).to_be_visible()
        assert heard(drone) == [("map_area", "gesture"), ("hover", "suspended")]
        assert not page.errors
