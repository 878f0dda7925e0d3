"""Quick fingers, small screens and strict browsers."""

import pytest
from playwright.sync_api import expect

from companion.rules.setup import new_header
from tests.support.browser import Screen, accessibility_faults
from tools.browser import PHONE, launch

pytestmark = pytest.mark.needs("chromium")

BLOCK_SITE_DATA = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
}"""


def test_three_quick_taps_on_undo_undo_three(dashboard, screen):
    table = screen(dashboard.begin("C", "AT", "OP", "EN", "ET").listen().server.url)
    table.control("Undo").click(click_count=3)
    table.sees_hands(8, 10, 10)


def test_a_sheet_from_an_earlier_turn_is_drawn_again_and_then_works(dashboard, screen):
    table = screen(dashboard.begin("C").listen().server.url)
    table.open_sheet("Play")
    table.key_in("TOP")
    dashboard.play("AT")
    table.tap("Enter")
    table.sees("The word: lays O-P", "#sheet")
    table.finish_sheet("Enter")
    table.sees_hands(8, 8, 10)


def test_the_table_and_the_camera_page_work_with_site_data_blocked(dashboard, screen):
    url = dashboard.begin("C").listen().server.url
    table = screen("about:blank")
    table.context.add_init_script(BLOCK_SITE_DATA)
    table.open(url).page.locator("#sound").click()
    dashboard.play("AT")
    table.sees_hands(8, 10, 10)
    expect(table.open(url + "camera/lens").control("Start the camera")).to_be_visible()


def test_a_players_own_phone_offers_no_challenge_to_their_own_play(dashboard, screen):
    url = dashboard.begin("C").listen().server.url
    phone = screen(url, PHONE)
    phone.context.add_cookies([{"name": "companion_owner", "value": "Ann", "url": url}])
    phone.open(url)
    dashboard.play("AT")
    phone.sees("CAT", "#verdict")
    expect(phone.control("Challenge")).to_be_hidden()
    dashboard.play("OP")
    expect(phone.control("Challenge")).to_be_visible()


def test_the_play_that_ends_a_round_can_be_challenged_beside_the_counts_on_a_phone(dashboard, screen):
    dashboard.begin("C", "AT", players=("Ann", "Bob", "Cy", "Di"), hand=2, secret_bluffs=True)
    phone = screen(dashboard.listen().server.url, PHONE, locale="fr")
    challenge = phone.page.locator("#counts").get_by_role("button", name="Contester")
    expect(challenge).to_be_in_viewport(ratio=1)
    phone.touch(challenge)
    phone.sees("CAT", "#sheet")


def test_a_childs_remembered_hand_is_shown_as_she_takes_a_seat(dashboard, screen):
    start = screen(dashboard.begin("C", own_hands=(("Cy", 6),)).listen().server.url + "new")
    start.page.locator("#regulars [value=Cy]").click()
    expect(start.page.locator("[name=own_hands-0]:enabled")).to_be_visible()


def test_every_key_for_otto_can_be_tapped_on_a_short_phone(dashboard, screen):
    url = dashboard.begin("AN-ED", game="otto").listen().server.url
    phone = screen(url, PHONE | {"viewport": {"width": 390, "height": 720}})
    phone.open_sheet("Play")
    last_key, enter = (
        thing.bounding_box() for thing in (phone.sheet.locator("[data-key=erase]"), phone.control("Enter"))
    )
    assert last_key["y"] + last_key["height"] <= enter["y"] and enter["y"] + enter["height"] <= 720


def test_otto_by_numbers_ends_with_its_scores_in_view(dashboard, screen):
    names = ("Annabelle Marie", "Bartholomew", "Cy", "Di")
    dashboard.service.games.start(new_header("otto", names, deck=15, scores_only=True))
    for player in names[:2]:
        dashboard.post("/table/moves/tally", holder=player, count=12)
    dashboard.post("/table/moves/counts", holder="Cy", count=3)
    table = screen(dashboard.listen().server.url, {"viewport": {"width": 1280, "height": 800}})
    for total in table.page.locator(".score-sheet .total").all():
        expect(total).to_be_in_viewport(ratio=1)


def test_a_list_is_previewed_and_a_twin_asked_about_without_picking_the_file_again(dashboard, screen, tmp_path):
    url = dashboard.begin("C", "AT").listen().server.url
    (tmp_path / "list.txt").write_text("yeet\nGran says no:\nqi\n")
    host = screen(url + "words/house")
    host.page.locator("[type=file]").set_input_files(tmp_path / "list.txt")
    host.page.get_by_label("Gran says no").select_option("ban")
    assert accessibility_faults(host.page) == []
    host.tap("Import")
    host.sees("Imported: 1 allowed, 1 banned")
    (tmp_path / "game.txt").write_text("game wordspiel\nplayers Ann, Bob, Cy\nstart C\nAnn play AT = CAT\n")
    host.open(url + "games").page.locator("[type=file]").set_input_files(tmp_path / "game.txt")
    host.tap("No, add it")
    host.sees("Rematch")


def test_a_correction_says_how_many_later_turns_changed_players(dashboard, screen):
    table = screen(dashboard.begin("C", "AT", "OP", "EN", "ET").listen().server.url)
    table.open_sheet("Correct: Bob plays")
    table.finish_sheet("Cy")
    table.sees("2 later turns went to other players.")


def test_a_second_phone_is_turned_down_and_stops_filming_while_the_first_may_reload(dashboard, playwright):
    dashboard.listen().post("/phones", camera=1)
    with launch(playwright, "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream") as browser:
        first, second = (Screen(browser, PHONE).open(dashboard.server.url + "camera/lens") for _ in range(2))
        first.tap("Start the camera")
        first.sees("Sending the picture")
        second.tap("Start the camera")
        second.sees("Another phone is the camera")
        second.page.wait_for_function("() => !document.querySelector('video').srcObject.active")
        first.page.reload()
        first.sees("Sending the picture")
