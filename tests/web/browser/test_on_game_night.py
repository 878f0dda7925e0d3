"""What only a browser can show of the scoreboard, a player's own phone, and entering cards by touch."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.games import catalog
from companion.rules.commands import Enter, Misfit
from companion.rules.moves import Challenge, Draw, Finish
from companion.rules.setup import new_header
from tools.browser import PHONE

pytestmark = pytest.mark.needs("chromium")

SIX = ("Ann", "Maximiliaan van der Meer-Oosterhuis", "Cy", "Zoë", "李雷", "Bob")
OFF_SCREEN = """[...document.querySelectorAll('#tv :is(h1, h2, p, bdi, .card, .total)')].filter((element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
}).map((element) => element.textContent)"""


@pytest.mark.parametrize(("width", "height", "locale"), [(1920, 1080, "fr"), (1366, 768, "nl"), (390, 844, "en")])
def test_the_scoreboard_fits_and_a_verdict_fills_it_for_a_moment(dashboard, screen, width, height, locale):
    dashboard.begin("C", "OUNTERACTS", players=SIX, hand=12).listen()
    dashboard.service.submit(Enter(Draw("Ann"), misfit=Misfit.FLAG))
    tv = screen(dashboard.server.url + "tv", {"viewport": {"width": width, "height": height}}, locale=locale)
    page, verdict = tv.page, tv.page.locator("#verdict section")
    expect(page.locator("#timer")).to_be_visible()
    expect(page.locator("#board .strap")).to_be_visible()
    assert page.evaluate(OFF_SCREEN) == []
    page.clock.install()
    dashboard.play("ZQZQZQZQZQ").service.submit(Enter(Challenge()))
    expect(verdict).to_be_visible()
    assert verdict.bounding_box() == {"x": 0, "y": 0, "width": width, "height": height}
    assert page.evaluate(OFF_SCREEN) == []
    page.clock.fast_forward("00:07")
    expect(verdict).to_be_hidden()
    dashboard.service.submit(Enter(Finish()))
    expect(page.locator(".ranking.final")).to_be_visible()
    assert page.evaluate(OFF_SCREEN) == []


def test_an_otto_card_is_picked_mended_and_dragged_with_its_word_and_enter_in_view(dashboard, screen):
    phone = screen(dashboard.begin("OU-KK", game="otto").listen().server.url, PHONE)
    page = phone.page
    phone.open_sheet("Play")
    phone.key_in("SP")
    phone.touch(phone.sheet.locator("[data-fills]", has_text="x2"))
    page.get_by_label("Left pair", exact=True).tap()
    phone.key_in("AR")
    phone.sees("AROUSE · 6", ".preview")
    row = page.locator("[data-slots]").bounding_box()
    middle = row["y"] + row["height"] / 2
    page.mouse.move(300, middle)
    page.mouse.down()
    page.mouse.move(300 - row["width"] / 3, middle, steps=4)
    page.mouse.up()
    phone.sees("AROUSE 6 letters = 6", ".preview")
    for _ in range(2):
        phone.tap("Another card")
    for needed in (page.locator(".preview .lead"), phone.control("Enter")):
        expect(needed).to_be_in_viewport(ratio=1)
    phone.finish_sheet("Enter")
    phone.sees_totals(6, 0, 0)


@pytest.mark.parametrize(
    ("game", "first", "keys", "hands", "totals"),
    [
        ("wordspiel", "F", (8, 7, 11, 9), (8, 7, 11, 9, 10), (0, 0, 0, 0, 0)),
        ("otto", "AI-ER", (12, "Pass", 5, 30), (3, 4, 3, 3, 3), (12, 0, 5, 30, 0)),
    ],
)
def test_four_missed_turns_cost_six_taps(dashboard, screen, game, first, keys, hands, totals):
    dashboard.begin(first, game=game, players=("Ann", "Bob", "Cy", "Di", "Ed")).listen()
    phone = screen(dashboard.server.url, PHONE)
    phone.page.evaluate("taps = 0; addEventListener('pointerdown', () => taps++, true)")
    phone.open_sheet("Out of step?")
    for player, key in zip(("Ann", "Bob", "Cy", "Di"), keys, strict=True):
        phone.touch(phone.sheet.get_by_role("group", name=player).get_by_role("radio", name=str(key), exact=True))
    phone.finish_sheet("Ed")
    phone.sees("Ed’s turn")
    phone.sees_hands(*hands)
    phone.sees_totals(*totals)
    assert phone.page.evaluate("taps") == 6 and not dashboard.game.provisional


@pytest.mark.parametrize(("game", "title"), [("wordspiel", "WordSpiel"), ("otto", "Otto")])
def test_remembered_players_are_seated_with_a_tap_each_under_the_games_own_rules(dashboard, screen, game, title):
    usual = catalog.find(game).rules.defaults
    dashboard.service.games.start(new_header(game, ("Mum", "Mia"), own_hands=(("Mia", 6),)))
    phone = screen(dashboard.listen().server.url + "new", PHONE)
    phone.page.get_by_role("radio", name=title).check()
    for name in ("Mia", "Mum"):
        phone.tap(name)
    phone.tap("Play")
    phone.sees(f"6 to Mia and {usual.hand} to Mum")
    assert dashboard.game.header.house == replace(usual, own_hands=(("Mia", 6),))
    assert dashboard.game.header.house.secret_bluffs is (game == "wordspiel")


def test_a_number_that_is_typed_before_the_first_news_arrives_is_kept(dashboard, screen):
    dashboard.service.games.start(new_header("wordspiel", ("Mum", "Mia"), scores_only=True))
    phone = screen("about:blank", PHONE)
    phone.page.route("**/live?revision=", lambda _: None)  # held up
    with phone.page.expect_request("**/live?revision="):
        phone.open(dashboard.listen().server.url)
    for player, count in (("Mum", "0"), ("Mia", "4")):
        phone.page.get_by_role("spinbutton", name=player).fill(count)
    with phone.page.expect_request(re.compile(r"/live\?revision=.")):
        phone.page.unroute_all()
    phone.tap("Enter")
    phone.sees_totals(0, 4)
    phone.sees("ROUND 2 OF 5")


def test_a_long_name_is_not_broken_and_moves_no_button(dashboard, screen):
    dashboard.begin("F", players=("Al", "Maximiliaan", "Bo")).service.submit(Enter(Draw("Al")))
    phone = screen(dashboard.listen().server.url, PHONE, locale="nl")
    heading = phone.page.get_by_role("heading", level=1)
    phone.tap("Pakken")
    phone.sees("Bo is aan zet")
    height = heading.bounding_box()["height"]
    phone.tap("Ongedaan maken")
    phone.sees("Maximiliaan is aan zet")
    assert heading.evaluate("line => [line.offsetHeight, line.scrollWidth - line.clientWidth]") == [round(height), 0]


def test_a_players_own_phone_signals_her_turn(dashboard, screen):
    dashboard.begin("F", players=("Mum", "Mia")).listen()
    phone = screen(dashboard.server.url, PHONE)
    phone.page.evaluate("import('/static/js/sheet.js').then(({ openSheet }) => openSheet('/players/me'))")
    with phone.page.expect_navigation():
        phone.touch(phone.sheet.get_by_role("button", name="Mia"))
    phone.sees("Mum’s turn")
    expect(phone.page.locator("#your-turn")).to_be_hidden()
    dashboard.play("UN")
    phone.sees("Your turn, Mia!")
