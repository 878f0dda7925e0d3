"""The jobs of a phone in the hand, with their taps counted; and a question on a laptop's screen."""

import pytest
from playwright.sync_api import expect

from companion.messages import say
from companion.referee.contract import Ask, Call, Question
from companion.rules.commands import Enter
from companion.rules.moves import Start
from tests.support.photographs import row_photo, table_photo
from tools.browser import PHONE

pytestmark = pytest.mark.needs("chromium")

TWO_HANDS = table_photo("FUNITEAMILKITENTRIP", (("QX", 180), ("BRAVO", 300)))


def counting(phone):
    phone.page.evaluate("taps = 0; addEventListener('pointerdown', () => taps++, true)")
    return lambda: phone.page.evaluate("taps")


def photograph(phone, label, jpeg):
    button = phone.page.locator("form.photo:not([aria-busy]) label", has_text=label).first
    expect(button).to_be_in_viewport(ratio=1)
    with phone.page.expect_file_chooser() as camera:
        phone.touch(button)
    camera.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg})


def started(dashboard, screen, game, language, players=("Ann", "Bob", "Cy")):
    phone = screen(dashboard.listen().server.url + "new", PHONE, locale=language)
    phone.page.locator(f"[name=game][value={game}]").check()
    for field, name in zip(phone.page.locator("[name=name]").all(), players, strict=False):
        field.fill(name)
    phone.page.get_by_role("radio", name=say("web_camera.hand", language)).check()
    phone.tap(say("web_start.play", language))
    expect(phone.page.locator(".shutters")).to_be_visible()
    return phone


@pytest.mark.parametrize("language", ["en", "nl", "fr"])
def test_a_wordspiel_challenge_and_a_round_take_two_taps_each(dashboard, screen, language):
    phone = started(dashboard, screen, "wordspiel", language)
    taps = counting(phone)
    photograph(phone, say("web_table.challenge", language), table_photo("FUNITEAMILKTAXI"))
    expect(phone.sheet).to_be_visible()
    phone.tap("TAXI")
    phone.sees(say("web_turns.stands", language), "#sheet")
    assert taps() == 2
    phone.finish_sheet(say("web.done", language))
    photograph(phone, say("web_table.photo-hands", language), TWO_HANDS)
    phone.sees("Ann 2, Bob 5, Cy 0", "output")
    expect(phone.control(say("web_photo.use", language, round=1))).to_be_in_viewport(ratio=1)
    phone.finish_sheet(say("web_photo.use", language, round=1))
    phone.sees_totals(2, 5, 0)
    assert taps() == 5


@pytest.mark.parametrize("language", ["en", "nl", "fr"])
def test_an_otto_turn_takes_one_tap(dashboard, screen, language):
    phone, label = started(dashboard, screen, "otto", language), say("web_table.photo", language)
    taps = counting(phone)
    photograph(phone, label, row_photo("AN-OR"))
    phone.sees(say("web_table.turn", language, player="Ann"))
    photograph(phone, label, row_photo("AN-OR CH-CE@-2", 180))
    phone.sees_totals(6, 0, 0)
    phone.tap("Cy")
    phone.sees_totals(0, 0, 6)
    assert taps() == 3


def test_a_photograph_counts_though_the_table_changed_while_the_camera_was_open(dashboard, screen):
    phone = started(dashboard, screen, "otto", "en")
    with phone.page.expect_file_chooser() as camera:
        phone.touch(phone.page.locator(".shutters label"))
    dashboard.service.submit(Enter(Start(dashboard.game.rules.parse_cards("AN-OR"))))
    phone.sees("Ann’s turn")
    camera.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": row_photo("AN-OR CH-CE@-2")})
    phone.sees_totals(6, 0, 0)
    expect(phone.page.locator("form.photo")).to_have_count(1)


def test_another_seat_turns_the_names_and_is_remembered(dashboard, screen):
    phone = started(dashboard, screen, "wordspiel", "en")
    photograph(phone, "Photograph the hands", TWO_HANDS)
    phone.sheet.get_by_role("group", name="seat of").get_by_role("radio", name="Bob").check()
    phone.sees("Ann 0, Bob 2, Cy 5", "output")
    phone.finish_sheet("Count these for round 1")
    phone.sees_totals(0, 2, 5)
    photograph(phone, "Photograph the hands", TWO_HANDS)
    phone.sees("Ann 0, Bob 2, Cy 5", "output")


def test_of_two_players_the_owner_that_was_tapped_tells_the_seat(dashboard, screen):
    phone, hand = started(dashboard, screen, "wordspiel", "en", ("Ann", "Bob")), table_photo("FUNITE", (("QX", 180),))
    photograph(phone, "Photograph the hands", hand)
    phone.sheet.get_by_role("radiogroup", name="Hand 1").get_by_role("radio", name="Bob").check()
    phone.finish_sheet("Count these for round 1")
    phone.sees_totals(0, 2)
    photograph(phone, "Photograph the hands", hand)
    phone.sees("Ann 0, Bob 2", "output")


def test_a_photograph_that_is_overtaken_by_one_of_another_kind_shows_nothing(dashboard, screen):
    phone, held = started(dashboard, screen, "wordspiel", "en"), []
    phone.page.route("**/table/hands/photo*", held.append)
    photograph(phone, "Photograph the hands", TWO_HANDS)
    photograph(phone, "Challenge", table_photo("FUNITEAMILKTAXI"))
    phone.sees("Which word was meant?", "#sheet")
    held[0].fulfill(content_type="text/html", body="Whose cards are these?")
    expect(phone.page.locator("form.photo[aria-busy]")).to_have_count(0)
    phone.sees("Which word was meant?", "#sheet")


@pytest.mark.parametrize(("game", "cards"), [("wordspiel", ("F", "UN")), ("otto", ("AN-OR", "CH-CE@-2"))])
def test_a_question_moves_no_button_and_hides_no_count_on_a_laptop(dashboard, screen, game, cards):
    players = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")
    dashboard.service.sources.choose("browser")
    dashboard.begin(*cards, game=game, players=players).listen()
    laptop = screen(dashboard.server.url, {"viewport": {"width": 1366, "height": 768}}, locale="fr")
    things = laptop.page.locator("#actions .button, #verdict .danger, .held")
    laptop.page.evaluate("document.fonts.ready")
    before = [thing.bounding_box() for thing in things.all()]
    dashboard.service.current.session._call = Call(question=Question("q", Ask.HANDS, dict.fromkeys(players, 3)))
    expect(laptop.control("C’est juste")).to_be_in_viewport(ratio=1)
    assert [thing.bounding_box() for thing in things.all()] == before
    on_top = "thing => { const {x, y, bottom} = thing.getBoundingClientRect(); "
    on_top += "return [y + 4, bottom - 4].every((at) => document.elementFromPoint(x + 9, at) === thing) }"
    assert [count.evaluate(on_top) for count in laptop.page.locator(".held").all()] == [True] * len(players)
