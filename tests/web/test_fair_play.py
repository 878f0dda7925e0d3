"""Hints, abbreviations and house words, as the pages offer them."""

from itertools import product

from companion.rules.commands import Enter
from companion.rules.moves import Join, Out
from companion.words import Judge
from companion.words.explaining import sentence
from tests.support.phone import Phone


def test_ottos_best_play_is_a_house_rule_and_off_by_default(dashboard):
    phone = Phone(dashboard.begin("AI-KK", game="otto"))
    assert not phone.controls("Best play")
    dashboard.post("/words/hints", 400, left="ST", right="RS", left_mark="", right_mark="", slot="0")
    phone.tap("More").tap("House rules").tap("Done", hints="1")
    phone.tap("Best play").tap("Find words", left="ST", right="RS")
    assert phone.says(".nudge") == "There is a word of 6 letters that begins with S. It takes one of your cards."
    assert "STAIRS" in phone.says("details:not([open])")


def test_abbreviations_can_be_switched_off(dashboard):
    assert dashboard.begin("H", "WY").game.last_turn.valid
    assert not dashboard.begin("H", "WY", no_abbreviations=True).game.last_turn.valid
    assert "HWY does not count" in dashboard.read("/words/verdict", word="hwy")


def test_a_verdict_does_not_pass_off_the_word_as_its_meaning():
    assert sentence(Judge("nl").verdict("prijst"), "nl") == "PRIJST telt: het staat in de Nederlandse woordenlijst"
    assert sentence(Judge("fr").verdict("ecole"), "en") == "ECOLE counts: it is in the French word list, as “école”"


def test_every_house_word_can_be_seen_and_removed(dashboard):
    dashboard.service.house_words.add(["Z" + "".join(letters) for letters in product("ABCDEFG", repeat=3)])
    phone = Phone(dashboard, "/words/house").tap("And 43 more.").tap("Forget ZGGG")
    assert phone.controls("Forget ZGGF") and len(dashboard.service.house_words.all().allowed) == 342
    assert phone.tap("Show", first="zcc").controls("Forget ZCCA") and not phone.controls("Forget ZCBG")


def test_the_sheet_says_why_a_latecomer_with_the_lowest_total_is_not_crowned(dashboard):
    dashboard.begin("F", "UN", rounds=1)
    for move in (Join("Di"), Out("Di")):
        dashboard.service.submit(Enter(move))
    phone = Phone(dashboard).tap("That’s right")
    assert phone.says("h1") == "Ann wins!"
    assert "Di did not play the whole game, and so cannot win." in phone.says("#scores")
