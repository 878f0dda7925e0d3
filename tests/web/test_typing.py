"""Entering plays with few taps, and what the pages teach on the way."""

import json

import pytest

from companion.rules.commands import Enter
from companion.rules.moves import Out, Pile, Trade
from companion.rules.record.writing import write_record
from companion.rules.report import report
from companion.words import LANGUAGES
from tests.support.games import typed
from tests.support.phone import Phone

NO_CARD = {"left": "", "left_mark": "", "right": "", "right_mark": "", "slot": 2}


@pytest.mark.parametrize(
    ("chain", "typed", "laid"),
    [
        ("FUN", "UNITE", "ITE"),
        ("FUN", "ITE", "ITE"),
        ("FUN", "NO", "O"),
        ("FUN", "FUNNY", "NY"),
        ("CAT", "TRUK", "RUK"),
        ("CAT", "TEXAS", "EXAS"),
        ("C", "CUBA", "UBA"),
        ("FUN", "UNZQ", "ZQ"),
        ("FUN", "N", "N"),
    ],
)
def test_the_word_that_was_said_or_the_cards_can_be_typed(dashboard, chain, typed, laid):
    Phone(dashboard.begin(chain)).lay(typed)
    assert dashboard.sequence == chain + laid


def test_a_typed_word_takes_its_cards_from_the_chain_as_it_comes_to_stand(dashboard):
    phone = Phone(dashboard.begin("C")).lay("CAT").lay("PEN").lay("NET")
    phone.pen(dashboard.game.steps[2].id).tap("Cards laid…", -1).tap("Enter", letters="TOP")
    words = [turn.word.text for turn in dashboard.game.rounds[0].turns if turn.valid]
    assert (dashboard.sequence, words) == ("CATOPENET", ["CAT", "TOP", "PEN", "NET"])


def test_a_corrected_card_of_a_typed_word_stays_corrected(dashboard):
    phone = Phone(dashboard.begin("C")).lay("CAT").lay("TOP").correct_letter(dashboard.game.last_turn.id, 0, "I")
    phone.correct_letter(dashboard.game.steps[1].id, 0, "U")
    assert dashboard.sequence == "CUTIP"


def out_of_step(dashboard, **fields):
    phone = Phone(dashboard.begin("C")).lay("CAT").tap("Out of step?")
    return phone.tap("Cy", **{"count-0": 6, "count-1": 6, "count-2": 11}, **fields)


def test_after_missed_turns_a_word_begins_on_a_card_that_nobody_entered(dashboard):
    out_of_step(dashboard).lay("PIG").tap("Challenge")
    assert (dashboard.sequence, dashboard.hands, dashboard.game.last_turn.valid) == ("CATPIG", [6, 6, 9], True)
    assert report(typed(write_record(dashboard.game)))["rounds"][0]["hands"] == {"Ann": 6, "Bob": 6, "Cy": 9}


def test_that_card_is_not_laid_twice_when_the_missed_turns_are_put_in(dashboard):
    phone = out_of_step(dashboard).lay("PIG")
    for word in ("TOP", "PEN", "NAP", None):
        count = next(step for step in dashboard.game.steps if step.action == "count")
        fields = {"letters": word} if word else {}
        phone.send(f"/table/moves/{'play' if word else 'draw'}", {"before": count.id} | fields)
    assert dashboard.sequence == "CATOPENAPIG"


def test_missed_letters_are_nobodys_play_and_get_no_verdict(dashboard):
    phone = out_of_step(dashboard, cards="OPENAP")
    assert "Laid in missed turns O P E N A P" in phone.says("#history") and "not count" not in phone.says()
    phone.lay("PIG")
    assert (dashboard.sequence, dashboard.hands) == ("CATOPENAPIG", [6, 6, 9])


def test_a_table_that_types_cards_is_asked_when_they_could_be_the_word(dashboard):
    phone = Phone(dashboard.begin("M")).lay("IS")
    offered = phone.look("/table/moves/play/preview?letters=SING").page.select("[name=reading]")
    assert phone.says(".offers") == "The word: lays I-N-G All new cards: S-I-N-G"
    assert not phone.page.select("[checked]") and "Tap which" in phone.look().lay("SING").refusal
    phone.look().tap("Play").tap("Enter", letters="SING", reading=offered[1]["value"])
    assert dashboard.game.last_turn.word.text == "MISSING"


def offers(phone, **typed):
    phone.send("/table/moves/play/preview", NO_CARD | typed, "get")
    return {
        " ".join(button.text.split()): json.loads(button["data-fills"]) for button in phone.page.select("[data-fills]")
    }


def test_a_printed_card_is_picked_from_its_first_letters_and_then_a_place_that_makes_a_word(dashboard):
    phone = Phone(dashboard.begin("OU-KK", game="otto"))
    card = offers(phone, left="sp")["SP x2 … SE"]
    assert card == {"left": "SP", "right": "SE"}
    label, place = next(iter(offers(phone, **card).items()))
    phone.look().tap("Play").tap("Enter", **card, **place)
    assert (label, dashboard.game.scores["Ann"]) == ("SPOUSE · 12", 12)


@pytest.mark.parametrize(
    ("fields", "face"),
    [
        ({"left": "SP", "right": "SE"}, "SP2-SE"),
        ({"left": "PL", "right": "ET"}, "PL-ET"),
        ({"left": "SP", "right": "SE", "left_mark": 1}, "SP-SE"),
    ],
)
def test_a_card_has_its_printed_marks_unless_others_are_chosen(dashboard, fields, face):
    Phone(dashboard.begin("OU-KK", game="otto")).tap("Play").tap("Enter", **fields)
    assert dashboard.game.last_turn.cards[0].face == face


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


def test_someone_is_out_is_on_the_main_screen(dashboard):
    assert Phone(dashboard.begin("F")).tap("Someone is out").tap("Bob").numbers(".held") == [10, 0, 10]


def test_an_early_finish_says_which_round_was_dropped(dashboard):
    Phone(dashboard.begin("F", "UN", hand=2)).lay("C", "First card")
    dashboard.post("/table/moves/finish")
    for screen in ("/table", "/tv", f"/games/{dashboard.id}"):
        assert "Finished early. Round 2 was not completed" in dashboard.read(screen)


def test_a_players_own_phone_is_the_challenger_and_cannot_challenge_itself(dashboard):
    phone = Phone(dashboard.begin("F", "UN", challenge_penalty=True))
    dashboard.post("/players/me", player="Ann")
    assert "own" in phone.tap("Challenge").refusal
    dashboard.post("/players/me", player="Cy")
    assert "Who challenged?" not in phone.tap("Challenge").says()
    assert dashboard.hands == [8, 10, 11]
