import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_accessible, chromium, signed_in_page
from tests.support.recordings import punch_hole, write_counter

SHOWN_S = """() => {
  const canvas = new OffscreenCanvas(160, 64).getContext("2d");
  canvas.drawImage(document.querySelector("video:not([hidden])"), 0, 0);
  const isSet = (bit) => canvas.getImageData(8 + 16 * bit, 20, 1, 1).data[1] > 128;
  const bits = [...Array(10).keys()].map((bit) => isSet(bit) << bit);
  return bits.reduce((a, b) => a + b) / 25;
}"""


@pytest.fixture(scope="module")
def browser(missing):
    with chromium(missing) as browser:
        yield browser


def test_an_upload_is_analysed_and_its_alert_plays_with_the_person_marked(
    browser, service, signaller
):
    page = signed_in_page(browser, service, "operator", "/footage")
    expect(page.get_by_text("No footage yet")).to_be_visible()
    name = "<img src=x> hall.mp4"
    files = [("big.mp4", bytes(10_000_001)), (name, signaller[0].read_bytes())]
    page.get_by_label("Videos to upload").set_input_files(
        [{"name": name, "mimeType": "video/mp4", "buffer": content} for name, content in files]
    )
    expect(page.get_by_text("over the limit of 10 MB")).to_be_visible()
    expect(page.get_by_text("Analysed", exact=True)).to_be_visible(timeout=180_000)
    assert_accessible(page)
    page.get_by_role("link", name=name).click()
    page.get_by_role("button", name="Alert 0:0").click()
    expect(page.get_by_role("button", name="Pause", exact=True)).to_be_visible()
    expect(page.locator(".box[data-kind=alert]")).to_be_visible()
    page.get_by_role("button", name="Set time of recording").click()
    page.get_by_label("When the video starts").fill("2024-05-06T07:00:30")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#findings")).to_contain_text("May 6, 2024, 7:00:3")
    assert_accessible(page)
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No footage yet")).to_be_visible()
    assert page.errors == []


def test_a_damaged_h265_file_is_picked_and_seeks_to_the_right_picture(browser, service, shelf):
    punch_hole(write_counter(shelf / "yard.mkv", 14, codec="libx265"), 0.15, 0.3)
    page = signed_in_page(browser, service, "operator", "/footage", viewport=PHONE)
    page.get_by_role("button", name="Pick from the server").click()
    page.get_by_role("button", name=str(shelf)).click()
    page.get_by_role("button", name="Analyse yard.mkv").click()
    expect(page.get_by_role("button", name="Queued yard.mkv")).to_be_disabled()
    assert_accessible(page)
    page.get_by_role("button", name="Done").click()
    page.get_by_role("link", name="yard.mkv").click()
    expect(page.get_by_text("Analysed in part")).to_be_visible(timeout=180_000)
    expect(page.get_by_role("list", name="Gaps")).to_contain_text("No picture for")
    page.get_by_label("Position").fill("11.02")
    page.wait_for_function(f"() => ({SHOWN_S})() === 11")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function(f"() => ({SHOWN_S})() === 13.96")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert_accessible(page)
    assert page.errors == []
