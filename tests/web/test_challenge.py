"""A challenge of cards that a camera read: the table is looked at again, and nothing falls until a word is chosen."""

import cv2
import numpy as np
import pytest

from companion.rules.commands import Enter, SetCard
from companion.rules.events import Source
from companion.rules.moves import Play
from companion.web.chain_end import ChainEnd, EndCard
from companion.words import Judge
from tests.support.calibration import show
from tests.support.phone import Phone
from tests.support.photographs import table_photo
from tests.support.scripted import cards


def read_by_camera(dashboard, first, *plays):
    dashboard.begin(first, secret_bluffs=True)
    for letters in plays:
        dashboard.service.submit(Enter(Play("", cards(letters)), source=Source.CAMERA))
    return Phone(dashboard)


def offered(phone):
    return [word["value"] for word in phone.page.select("button[name=word]")]


def test_a_look_alike_is_asked_about_before_a_word_falls_on_it(dashboard):
    phone = read_by_camera(dashboard, "T", "IT", "AX", "IOW").tap("Challenge")
    assert (phone.says("#sheet-title"), phone.says("a.lit")) == ("Which letter is the marked card?", "W")
    assert (offered(phone), dashboard.hands) == ([], [8, 8, 7])
    assert offered(phone.tap("M")) == ["AXIOM", "OM"]
    assert phone.tap("AXIOM").says("#sheet-title") == "The word stands"
    assert (dashboard.sequence, dashboard.hands) == ("TITAXIOM", [8, 8, 7])


def test_a_bluff_falls_only_after_its_cards_were_shown_and_no_nonsense_is_offered(dashboard):
    phone = read_by_camera(dashboard, "T", "IT", "AX", "IOW").tap("Challenge").tap("W", -1)
    assert (offered(phone), dashboard.hands) == (["OW"], [8, 8, 7])
    assert "Cy takes back I, O and W" in phone.tap("None of these: it falls").says()
    assert (offered(phone), dashboard.hands) == ([], [8, 8, 11])


def test_a_word_is_judged_although_the_log_has_run_two_turns_together(dashboard):
    phone, before = read_by_camera(dashboard, "K", "ITEA").tap("Challenge"), dashboard.game
    assert phone.tap("TEA").says("#sheet-title") == "The word stands"
    assert "only if its first card lay there" in phone.says() and dashboard.game == before


def test_who_played_which_word_is_said_on_one_sheet(dashboard):
    read_by_camera(dashboard, "F", "UNI", "TE").tap("Who played which word?").tap("Enter", word="unite")
    assert dashboard.hands == [8, 7, 10]
    Phone(dashboard).tap("Who played which word?").tap("T", player="Cy")
    assert (dashboard.hands, dashboard.game.position.turn) == ([8, 9, 8], "Ann")


def test_any_letter_can_be_tapped_before_the_verdict_and_after_it(dashboard):
    phone = read_by_camera(dashboard, "T", "OQD").tap("Challenge")
    assert phone.tap("Correct the letter Q").tap("A").tap("TOAD").says("#sheet-title") == "The word stands"
    assert phone.tap("Correct the letter D").tap("Q").says("#sheet-title") == "The word falls"
    assert phone.tap("Correct the letter Q").tap("D").says("#sheet-title") == "The word stands"
    assert (dashboard.sequence, dashboard.hands) == ("TOAD", [7, 10, 10])


def test_a_letter_that_a_person_gave_is_not_asked_again(dashboard):
    read_by_camera(dashboard, "A", "XIOV")
    dashboard.service.submit(SetCard(dashboard.game.last_turn.id, 3, "W"))
    assert Phone(dashboard).tap("Challenge").says("#sheet-title") == "Which word was meant?"


def test_two_phones_that_challenge_at_once_see_one_verdict(dashboard):
    first, second = read_by_camera(dashboard, "J", "QQ").tap("Challenge"), Phone(dashboard).tap("Challenge")
    for phone in (first, second):
        assert "Ann takes back Q and Q" in phone.tap("These cards spell no word: it falls").says()
    assert dashboard.hands == [11, 10, 10]


@pytest.mark.parametrize(
    ("letters", "rivals", "asked"),
    [
        ("TOAQ", {"D": 0.1}, 3),
        ("TOAD", {"Q": 0.3}, 3),
        ("TOAD", {"Q": 0.06}, None),
        ("TOAD", {"T": 0.3, "K": 0.01}, 3),
        ("BOAT", {"R": 0.4}, None),
        ("AXIOM", {}, None),
        ("SINE", {}, None),
        ("TO_D", {}, 2),
        ("QQQ_", {}, 3),
    ],
)
def test_a_card_is_asked_about_only_if_another_reading_would_change_the_verdict(letters, rivals, asked):
    end = [*map(EndCard.read_as, letters[:-1]), EndCard.read_as(letters[-1], list(rivals.items()))]
    assert ChainEnd(end, None).doubted(Judge(["en"])) == asked


@pytest.mark.parametrize("apart", [0.0, 0.5])
def test_the_table_is_read_afresh_when_the_log_is_out_of_step(dashboard, apart):
    dashboard.begin("F", "UN", secret_bluffs=True)
    show(dashboard.service, cv2.imdecode(np.frombuffer(table_photo("FUNITEARTHUG", apart=apart), np.uint8), 1))
    dashboard.play("QQ")
    phone, before = Phone(dashboard).tap("Challenge"), dashboard.game
    assert phone.says(".lying").replace(" ", "") == "FUNITEARTHUG" and phone.page.img
    assert phone.tap("THUG").says("#sheet-title") == "The word stands"
    assert dashboard.game == before
