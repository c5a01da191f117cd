"""A site with more cameras than fit on a page."""

import pytest
from playwright.sync_api import expect

from sentinel.cli.service import running
from sentinel.config.camera import Camera
from sentinel.config.server import Server
from sentinel.config.site import Config
from sentinel.store.records import CameraStatus, Preview
from tests.support.api import signed_in_client
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.control_room import filming
from tests.support.sightings import JPEG, sighting
from tests.support.waiting import until

IDS = [f"c{number:03}" for number in range(150)]
LIVE, LOST = CameraStatus("live"), CameraStatus.lost("No answer.")


@pytest.fixture
def service(tmp_path):
    places = ["North hall"] * 140 + ["Roof"] * 10
    cameras = [Camera(id=key, location=at, url="0") for key, at in zip(IDS, places, strict=True)]
    config = Config(cameras=cameras, server=Server(port=0))
    with running(config, tmp_path, lambda _: None) as service:
        for key in IDS:
            service.site.board.set_status(key, LIVE)
        yield service


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


def test_a_follower_is_sent_the_cameras_that_changed_and_all_when_one_comes_or_goes(site):
    viewer = signed_in_client(site, "viewer")

    def since(revision):
        state = viewer.get("/api/v1/state", query_string={"cameras_revision": revision}).json
        ids = [camera["id"] for camera in state["cameras"]]
        return state["cameras_revision"], (state["all_cameras"], ids)

    first, sent = since("")
    assert sent == since("another-server")[1] == (True, IDS)
    site.board.set_status("c007", LOST)
    second, sent = since(first)
    assert sent == since(first)[1] == (False, ["c007"])
    assert since(second)[1] == (False, [])
    site.cameras.add(Camera(id="gate", url="0"))
    assert since(second)[1] == (True, [*IDS, "gate"])


def test_only_the_cameras_that_are_named_make_and_send_previews(site):
    viewer = signed_in_client(site, "viewer")
    for key in ("c001", "c120"):
        site.board.set_preview(Preview(key, JPEG, 320, 180, ()))
    answer = viewer.get("/api/v1/previews?cameras=c120,c121,removed").json
    assert [preview["camera"] for preview in answer["previews"]] == ["c120"]
    assert site.board.previews_wanted == {"c120", "c121"}
    viewer.get("/api/v1/previews")
    assert site.board.previewed(["c099", "c100"]) == {"c099"}
    refusal = viewer.get(f"/api/v1/previews?cameras={','.join(IDS)}")
    assert (refusal.status_code, "at most 100" in refusal.json["error"]) == (422, True)


def test_the_wall_pages_and_finds_cameras_and_an_alert_comes_forward_from_any(browser, service):
    board, page = service.site.board, signed_in_page(browser, service, "operator")
    names = page.locator("#wall h3")
    expect(names).to_have_text(IDS[:48])
    page.get_by_label("Next cameras").click()
    expect(names).to_have_text(IDS[48:96])
    board.set_status("c003", LOST)
    expect(page.locator("#summary")).to_have_text("149 of 150 cameras live")
    page.get_by_label("In trouble: 1").check()
    expect(names).to_have_text(["c003"])

    with filming(board, "c100", "c145"):
        service.site.alerts.record(sighting(camera_id="c100"))
        expect(page.locator("#front-tile .tile.showing h3")).to_have_text("c100")
        other = page.context.new_page()
        other.goto("/?find=roof+c14")
        expect(other.locator("#wall h3")).to_have_text(IDS[140:])
        expect(other.locator("#wall .tile.showing h3")).to_have_text("c145")
        until(lambda: board.previews_wanted == {"c003", "c100", *IDS[140:]})
    page.set_viewport_size(PHONE)
    assert_accessible(page)
    assert page.errors == []
    page.context.close()


def test_the_list_puts_troubled_cameras_first_and_finds_the_rest(browser, service):
    service.site.board.set_status("c130", LOST)
    page = signed_in_page(browser, service, "operator", "/cameras")
    names = page.locator("#cameras strong")
    expect(names).to_have_text(["c130", *IDS[:47]])
    expect(page.locator("#tally")).to_have_text("149 live · 1 offline")
    page.get_by_label("Find cameras").fill("roof")
    expect(names).to_have_text(IDS[140:])
    page.get_by_label("Find cameras").fill("cellar")
    expect(page.get_by_text("None found")).to_be_visible()
    expect(page.get_by_text("Nothing is being watched")).to_be_hidden()
    assert page.errors == []
    page.context.close()
