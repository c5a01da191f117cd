import socket

from playwright.sync_api import expect

from sentinel.store.records import CameraStatus, Machine
from tests.support.api import signed_in_client
from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page


def test_one_machine_lists_itself(service):
    service.site.board.arrange([], {})
    service.supervisor.start()
    answer = signed_in_client(service.site, "viewer").get("/api/v1/machines").json
    (machine,) = answer["machines"]
    assert (machine["name"], machine["is_alive"]) == (socket.gethostname(), True)
    assert not answer["is_cluster"]


def test_the_page_shows_lost_machines_wrong_clocks_and_cameras_without_one(service, missing):
    board = service.site.board
    board.set_status("lobby", CameraStatus("live"))
    board.set_status("yard", CameraStatus.lost("The cluster is full."))
    board.machines = (
        Machine("1", "north", "10.0.0.2", True, 4, ("lobby",), 0.5, 1.6, clock_ahead_s=-90),
        Machine("2", "<i>south</i>", "10.0.0.3", False, 4),
    )
    with chromium(missing) as browser:
        page = signed_in_page(browser, service, "viewer", "/cameras", viewport=PHONE)
        page.get_by_role("link", name="Machines").click()
        cards = page.locator("#machines > li")
        expect(cards.first).to_contain_text("0.5 of 4 cores in use")
        expect(cards.first).to_contain_text("<b>Lobby</b>")
        expect(cards.first).to_contain_text("1 min 30 s behind")
        expect(cards.last).to_contain_text("<i>south</i>Lost")
        expect(page.locator("#unplaced")).to_contain_text("no machine. The cluster is full.yard")
        assert_accessible(page)
        board.machines = ()
        expect(page.get_by_text("Nothing is known of the machines")).to_be_visible()
        assert page.errors == []
