import pytest
from playwright.sync_api import expect

from tests.support.browser import accessibility_faults
from tests.support.calibration import show, table, with_glare
from tools.browser import PHONE

pytestmark = pytest.mark.needs("chromium")


def assert_usable(page):
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_advice_follows_the_table_and_corners_move_by_mouse_and_by_keys(dashboard, screen):
    show(dashboard.service, with_glare(table()[0], 800, 150))
    page = screen(dashboard.listen().server.url + "setup").page
    expect(page.get_by_text("Glare where the ring is")).to_be_visible()
    expect(page.locator(".glare circle")).to_have_count(1)
    show(dashboard.service, table()[0])
    expect(page.get_by_text("The camera sees the cards well")).to_be_visible()
    expect(page.get_by_text("cards will fit in view")).to_be_visible()

    page.get_by_role("link", name="Mark the play area").click()
    page.wait_for_load_state()
    box = page.locator(".area").bounding_box()
    page.get_by_role("button", name="Corner 1").hover()
    page.mouse.down()
    page.mouse.move(box["x"] + 0.12 * box["width"], box["y"] - 50)
    page.mouse.up()
    for key in ("ArrowLeft", "ArrowLeft", "Shift+ArrowDown"):
        page.get_by_role("button", name="Corner 3").press(key)
    assert_usable(page)
    page.get_by_role("button", name="Use this area").click()
    expect(page.get_by_text("play area marked")).to_be_visible()
    with dashboard.service.pipeline.calibrator() as calibrator:
        first, _, third, _ = calibrator.cameras.in_use.area
    assert (*first, *third) == pytest.approx((0.12, 0, 0.88, 0.95), abs=0.005)
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_text("None yet. One is saved")).to_be_visible()


def test_a_deck_is_taught_in_two_batches_and_an_example_forgotten(dashboard, screen):
    show(dashboard.service, table()[0])
    page = screen(dashboard.listen().server.url + "setup/decks/new", PHONE, color_scheme="dark").page
    look = page.get_by_role("button", name="Look at the table")
    look.click()
    page.locator("input[value=G]").fill("c")
    page.locator("li:has(input[value=K])").get_by_label("Not a card").check()
    show(dashboard.service, table("BDT")[0])
    look.click()
    expect(page.get_by_text("Not shown yet: G H I K L")).to_be_visible()
    assert_usable(page)
    page.get_by_label("Name of the deck").fill("Grandma’s")
    page.keyboard.press("Enter")
    expect(page.get_by_text("A B C D E F J P R S T")).to_be_visible()
    assert_usable(page)

    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Forget: C").click()
    expect(page.get_by_role("button", name="Forget: C")).to_have_count(0)
    page.wait_for_load_state()
    assert_usable(page)
    page.get_by_text("Delete this deck").click()
    page.get_by_role("button", name="Delete all its examples").click()
    expect(page.get_by_text("None yet. Most")).to_be_visible()
