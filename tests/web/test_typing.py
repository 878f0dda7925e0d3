"""Entering plays with few taps, and what the pages teach on the way."""

import json

import pytest

from companion.rules.commands import Enter
from companion.rules.moves import Out, Pile, Trade
from companion.words import LANGUAGES
from tests.support.phone import Phone

NO_CARD = {"left": "", "left_mark": "", "right": "", "right_mark": "", "slot": 2}


@pytest.mark.parametrize(
    ("chain", "typed", "laid"),
    [
        ("FUN", "UNITE", "ITE"),
        ("FUN", "ITE", "ITE"),
        ("FUN", "NO", "O"),
        ("FUN", "NY", "NY"),
        ("FUN", "FUNNY", "NY"),
        ("BAN", "ANA", "ANA"),
        ("FUN", "UNZQ", "ZQ"),
        ("FUN", "N", "N"),
    ],
)
def test_the_word_that_was_said_or_the_cards_can_be_typed(dashboard, chain, typed, laid):
    Phone(dashboard.begin(chain)).lay(typed)
    assert dashboard.sequence == chain + laid


def test_the_table_is_asked_when_both_readings_make_a_word(dashboard):
    phone = Phone(dashboard.begin("MIS"))
    offered = phone.look("/table/moves/play/preview?letters=SING").page.select("[name=reading]")
    assert phone.says(".offers") == "The word: lays I-N-G All new cards: S-I-N-G"
    assert not phone.page.select("[checked]") and "Tap which" in phone.look().lay("SING").refusal
    phone.look().tap("Play").tap("Enter", letters="SING", reading=offered[1]["value"])
    assert dashboard.game.last_turn.word.text == "MISSING"


def offers(phone, **typed):
    phone.send("/table/moves/play/preview", NO_CARD | typed, "get")
    return {" ".join(one.text.split()): json.loads(one["data-fills"]) for one in phone.page.select("[data-fills]")}


def test_a_printed_card_is_picked_from_its_first_letters_and_then_a_place_that_makes_a_word(dashboard):
    phone = Phone(dashboard.begin("OU-KK", game="otto"))
    card = offers(phone, left="sp")["SP x2 … SE"]
    assert card == {"left": "SP", "left_mark": 2, "right": "SE", "right_mark": ""}
    label, place = next(iter(offers(phone, **card).items()))
    phone.look().tap("Play").tap("Enter", **card, **place)
    assert (label, dashboard.game.scores["Ann"]) == ("SPOUSE · 12", 12)


def test_no_place_gives_a_secret_word_away(dashboard):
    phone = Phone(dashboard.begin("OU-KK", game="otto", secret_bluffs=True))
    assert offers(phone, left="SP", left_mark=2, right="SE") == {}


@pytest.mark.parametrize("cards", ["RE-AB@16", "R1-AB@2"])
def test_a_refused_card_is_not_named_in_a_records_notation(dashboard, cards):
    refusal = Phone(dashboard.begin("OU-KK", game="otto")).lay(cards).refusal
    assert "card" in refusal and "@" not in refusal


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", ["wordspiel", "otto"])
def test_the_picture_in_the_rules_shows_a_word_that_counts(dashboard, game, language):
    dashboard.client.set_cookie("companion_language", language)
    page = Phone(dashboard, f"/rules/{game}").page
    assert len(page.select(".lit")) >= 4 and len(page.select("li")) >= 5


def test_wordspiel_says_how_many_trades_are_left_and_who_deals_next(dashboard):
    dashboard.begin("F", "UN").service.submit(Enter(Trade("Cy", 2)))
    assert "Cy may trade 1 more card." in Phone(dashboard).says("#tips")
    dashboard.service.submit(Enter(Out("Bob")))
    assert "Ann deals next." in Phone(dashboard).says("#counts")


def test_otto_says_why_a_sum_doubles_and_what_unplayed_cards_cost(dashboard):
    phone = Phone(dashboard.begin("AI-KK", "QQ-RQ@-2", "QQ-ST2@-6", game="otto"))
    assert "Take a card first." in phone.says("#tips") and "unplayed" not in phone.says()
    assert "x2 for a marked pair, x2 for a word on more than two cards" in phone.says("#verdict")
    dashboard.service.submit(Enter(Pile(3)))
    assert "each unplayed card costs a point" in phone.look().says("#tips")
