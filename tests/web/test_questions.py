"""What each question says, and what each tap tells the referee."""

import pytest

from companion.referee.contract import Ask, Call, Question
from companion.store.pictures import Pictures, turn_picture
from tests.support.phone import Phone
from tests.support.scripted import ScriptedReferee


def asked(dashboard, ask, shown, **more):
    """The phone, and the list of the answers that reach the referee."""
    session, referee = dashboard.service.current.session, ScriptedReferee()
    session._referee, session._call = referee, Call(question=Question("q", ask, shown, **more))
    return Phone(dashboard), referee.calls


@pytest.mark.parametrize(
    ("cards", "secret", "text"),
    [("OAD", False, "Who played TOAD?"), ("OAD", True, "Who laid O-A-D?"), ("RUC", True, "Who laid R-U-C?")],
)
def test_a_play_is_asked_about_beside_its_picture_and_by_its_word_unless_that_is_secret(dashboard, cards, secret, text):
    turn = dashboard.begin("T", cards, secret_bluffs=secret).game.last_turn.id
    Pictures(dashboard.service.data_dir / "pictures").save(dashboard.id, turn_picture(turn), b"\xff\xd8\xff\xd9")
    phone, answers = asked(dashboard, Ask.PLAYER, "Ann", entry=turn)
    assert phone.says(".prompt h2") == text == dashboard.client.get("/table/live").json["alarm"]["sentence"]
    assert phone.page.select_one(".prompt img")["src"].endswith(f"/turns/{turn}.jpg")
    assert not phone.tap("Cy").page.select(".prompt") and answers == ["Cy"]


def test_whose_turn_it_is_takes_one_tap_and_a_late_answer_is_dropped(dashboard):
    phone, answers = asked(dashboard.begin("F"), Ask.TURN, "Ann")
    late = Phone(dashboard)
    assert phone.says(".prompt h2") == "Whose turn is it now?"
    phone.tap("Bob")
    assert not late.tap("Cy").refusal and answers == ["Bob"]


def test_hands_are_asked_for_by_name(dashboard):
    phone, answers = asked(dashboard.begin("F"), Ask.HANDS, {"Ann": 10, "Cy": 9})
    assert phone.says(".prompt h2") == "How many cards do Ann and Cy hold now?"
    phone.tap("That’s right", count=[10, 8])
    assert answers == [{"Ann": 10, "Cy": 8}]


def test_a_round_that_looks_over_may_be_still_going_or_be_agreed(dashboard):
    hands = dashboard.begin("C", "AT", hand=2).game.position.hands
    phone, answers = asked(dashboard, Ask.HANDS, hands, ends_round=True)
    assert [heading.text for heading in phone.page.select(".prompt h2")] == ["Is Ann out?"]
    phone.tap("Still playing").tap("2")
    assert answers == [{"Ann": 2}]
    asked(dashboard, Ask.HANDS, hands, ends_round=True)[0].tap("That’s right")
    assert dashboard.game.position.confirmed


@pytest.mark.parametrize(
    ("shown", "taps", "answer"),
    [
        ({"sequence": "AXIOW"}, ["That’s right"], {"sequence": "AXIOW"}),
        ({"sequence": "AXIOW"}, ["Correct the letter W", "M"], {"sequence": "AXIOM"}),
        ({"sequence": "A_.B", "marks": "1121"}, ["Correct the letter _", "?"], {"sequence": "A?.B", "marks": "1121"}),
        ({"sequence": "AN.B", "marks": "1111"}, ["Correct the letter N", "x3"], {"sequence": "AN.B", "marks": "1311"}),
    ],
)
def test_a_wrong_letter_or_mark_on_the_table_takes_two_taps(dashboard, shown, taps, answer):
    phone, answers = asked(dashboard.begin("F"), Ask.TABLE, shown)
    for label in taps:
        phone.tap(label)
    assert answers == [answer]


def test_a_card_that_the_camera_missed_is_typed(dashboard):
    phone, answers = asked(dashboard.begin("F"), Ask.TABLE, {"sequence": "AXOM"})
    assert phone.tap("Correct the letter X").tap("Enter", sequence="AX1OM").refusal
    phone.tap("Enter", sequence="AXIOM")
    assert answers == [{"sequence": "AXIOM"}]


@pytest.mark.parametrize(("tap", "word"), [("It counts", "JARL"), ("It does not", "JAR")])
def test_a_rare_word_is_asked_about_with_no_camera_too(dashboard, tap, word):
    phone = Phone(dashboard.begin("JA-QQ", "RL-ZZ@2", game="otto"))
    assert phone.says(".prompt h2") == "JARL is a rare word. Does it count?"
    assert not phone.tap(tap).page.select(".prompt") and dashboard.game.last_turn.word.text == word


def test_a_secret_rare_word_is_not_asked_about(dashboard):
    assert not Phone(dashboard.begin("JA-QQ", "RL-ZZ@2", game="otto", secret_bluffs=True)).page.select(".prompt")


def test_the_letter_in_doubt_is_lit(dashboard):
    phone, _ = asked(dashboard.begin("F"), Ask.TABLE, {"sequence": "SWITH"}, unsure=(1,))
    assert [card.get_text(strip=True) for card in phone.page.select(".choices .card.lit")] == ["W"]
