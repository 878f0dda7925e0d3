"""A phone in the hand, with the real reader on simulated photographs."""

import cv2
import numpy as np
import pytest

from calibration.survey import survey
from companion.rules.setup import new_header
from tests.support.calibration import table
from tests.support.phone import Phone
from tests.support.photographs import row_photo, table_photo

HANDS = "Photograph the hands"
FOUR = ("Ann", "Bob", "Cy", "Di")
CHAIN = "FUNITEAMILKITENTRIPENDINGOATSUN"
THREE_HANDS = table_photo(CHAIN, (("QX", 180), ("BRAVO", 270), ("JK", 90)))


def in_the_hand(dashboard, game="wordspiel", players=FOUR, **house):
    dashboard.service.sources.choose(None, by_photos=True)
    dashboard.service.games.start(new_header(game, players, **house))
    return Phone(dashboard)


def test_the_start_page_has_three_ways_and_the_choice_is_remembered(dashboard):
    start = Phone(dashboard, "/new")
    assert [way["value"] for way in start.page.select("[name=way]")] == ["stand", "hand", "none"]
    phone = start.send("/new", {"game": "otto", "key": [0, 1], "name": ["Ann", "Bob"], "way": "hand"})
    assert (phone.says(".status"), phone.says(".shutters")) == ("By photos", "Photograph the row")
    dashboard.service.feed.use_usual()
    assert Phone(dashboard, "/new").page.select_one("[name=way][checked]")["value"] == "hand"
    assert not start.send("/new", {"game": "otto", "key": [0, 1], "name": ["A", "B"], "way": "none"}).page.select(
        ".shutters"
    )


def test_a_round_is_one_photograph_and_one_tap_with_hands_close_to_the_spiral(dashboard):
    phone = in_the_hand(dashboard, rounds=2).photograph(HANDS, THREE_HANDS)
    assert f"The chain, which is nobody’s ({len(CHAIN)} cards)" in phone.says()
    assert dashboard.game.steps == ()
    assert phone.tap("Count these for round 1").numbers(".total") == [2, 5, 0, 2]
    assert phone.photograph(HANDS, THREE_HANDS).tap("Count these for round 2").says("h1") == "Cy wins!"


def test_a_photograph_that_is_sent_again_corrects_the_round_that_the_button_names(dashboard):
    phone = in_the_hand(dashboard).photograph(HANDS, THREE_HANDS).tap("Count these for round 1")
    phone.photograph(HANDS, THREE_HANDS).tap("Correct round 1 to these counts", **{"owner-2": "Cy"})
    assert (phone.numbers(".total"), len(dashboard.game.rounds)) == ([2, 5, 2, 0], 1)


def test_a_group_that_is_given_to_nobody_takes_no_other_count_with_it(dashboard):
    phone = in_the_hand(dashboard, players=FOUR[:3]).photograph(HANDS, THREE_HANDS)
    phone.tap("Count these for round 1", **{"owner-0": "Ann", "owner-1": "", "owner-2": "Cy"})
    assert phone.numbers(".total") == [2, 0, 2]


def test_a_photograph_of_each_hand_adds_up(dashboard):
    phone = in_the_hand(dashboard, rounds=1)
    for player, letters in (("Ann", "QX"), ("Bob", "BRAVO"), ("Di", "JKL")):
        assert not dashboard.game.settled and (player == "Ann" or "next hand. Ann 2" in phone.says(".prompt"))
        phone.photograph(HANDS, table_photo("", ((letters, 180),))).tap(
            "Count these for round 1", **{"owner-0": player}
        )
    assert (phone.numbers(".total"), phone.says("h1")) == ([2, 5, 0, 3], "Cy wins!")


def test_a_hand_that_runs_out_of_the_picture_is_pointed_out(dashboard):
    whole = cv2.imdecode(np.frombuffer(table_photo("", (("BRAVOS", 180),)), np.uint8), cv2.IMREAD_COLOR)
    cut, phone = cv2.imencode(".jpg", whole[:, :700])[1].tobytes(), in_the_hand(dashboard)
    assert "outside the picture" in phone.photograph(HANDS, cut).says()
    assert "outside the picture" not in phone.look().photograph(HANDS, THREE_HANDS).says()


def test_the_timer_waits_until_it_is_tapped(dashboard):
    phone = in_the_hand(dashboard, seconds=30)
    assert dashboard.service.snapshot().timer is None
    phone.tap("Start the timer")
    assert dashboard.service.snapshot().timer.left == pytest.approx(30, abs=5)


@pytest.mark.parametrize("between_games", [False, True])
def test_a_challenge_is_one_photograph_and_the_word_that_was_meant(dashboard, between_games):
    phone, label = (
        (Phone(dashboard, "/home"), "Settle a challenge") if between_games else (in_the_hand(dashboard), "Challenge")
    )
    phone.photograph(label, table_photo("FUNITEAMILKALASKA", pan=140))
    assert [word["value"] for word in phone.page.select("[name=word]")][:3] == ["SKA", "KA", "ALASKA"]
    assert dashboard.client.get(phone.page.img["src"]).mimetype == "image/jpeg"
    assert phone.tap("ALASKA").says("#sheet-title") == "The word falls"
    assert "takes the new cards back" in phone.says()
    assert phone.tap("Another word was meant").tap("SKA").says("#sheet-title") == "The word stands"


def test_between_games_a_challenge_can_be_judged_in_another_language(dashboard):
    phone = Phone(dashboard, "/home").photograph("Settle a challenge", table_photo("FUNITEATAFEL"))
    assert not phone.controls("TAFEL")
    assert phone.tap("Nederlands").tap("TAFEL").says("#sheet-title") == "The word stands"


def test_otto_turns_are_one_photograph_each_from_any_side_and_one_tap_gives_one_away(dashboard):
    phone, row = in_the_hand(dashboard, "otto", FOUR[:3]), []
    for card, pan, tilt in (("AN-OR", 0, 10), ("CH-CE@-2", 180, 30), ("SH-TE@2", 75, 20)):
        row.append(card)
        phone.photograph("Photograph the row", row_photo(" ".join(row), pan, tilt))
    assert (phone.refusal, phone.numbers(".total"), dashboard.game.provisional) == ("", [6, 5, 0], False)
    assert phone.tap("Cy").numbers(".total") == [6, 0, 5]
    assert (phone.says("h1"), dashboard.game.flagged) == ("A Ann’s turn", ())


@pytest.mark.parametrize(
    ("game", "label", "first", "later"),
    [
        ("wordspiel", "Photo of a turn", table_photo("T"), table_photo("TAXISKI")),
        ("otto", "Photograph the row", row_photo("AN-OR"), row_photo("AN-OR CH-CE@-2 SH-TE@2")),
    ],
    ids=["wordspiel", "otto"],
)
def test_two_turns_in_one_photograph_are_provisional(dashboard, game, label, first, later):
    phone = in_the_hand(dashboard, game).photograph(label, first).photograph(label, later)
    assert "Provisional" in phone.says("#scores") and "unsure" in phone.says("#history")
    assert "Provisional" not in phone.tap("This turn is right").says()


def test_one_tap_makes_a_photographed_card_a_flip(dashboard):
    phone = in_the_hand(dashboard)
    for chain in ("F", "FUN", "FUNK"):
        phone.photograph("Photo of a turn", table_photo(chain))
    phone.tap("It was a flip")
    assert (dashboard.game.last_turn.action, dashboard.sequence, dashboard.hands) == ("flip", "FUNK", [8, 10, 10, 10])


def test_a_guests_photograph_of_other_cards_leaves_the_game_and_its_deck_alone(dashboard):
    with dashboard.service.pipeline.calibrator() as calibrator:
        calibrator.lesson.add(calibrator.reader, survey(calibrator.reader, table()[0]))
        taught = calibrator.decks.teach("Ours", calibrator.lesson.examples)
    before, other = dashboard.begin("F", "UN").game, cv2.imencode(".jpg", table(deck_seed=4, table_seed=2)[0])[1]
    guest = Phone(dashboard, "/home")
    guest.client = dashboard.guest()
    for label in ("Try your own cards", "Settle a challenge"):
        assert not guest.look("/home").photograph(label, other.tobytes()).refusal
    assert (calibrator.decks.in_use, calibrator.decks.set_aside) == (taught, None)
    assert (dashboard.game, dashboard.service.snapshot().notices) == (before, ())


def test_a_newcomer_sees_the_cards_read_or_is_told_what_to_change(dashboard):
    def tried(image):
        return Phone(dashboard, "/home").photograph("Try your own cards", cv2.imencode(".jpg", image)[1].tobytes())

    image = table("FGJPR", zoom=1.2)[0]
    good = tried(image)
    assert (good.says("#sheet-title"), sorted(good.says(".word").split())) == ("5 cards were read", list("FGJPR"))
    assert "ready to play" in good.says() and "Too dark" in tried(image // 6).says(".note")
    assert tried(np.full_like(image, 150)).says("#sheet-title") == "No card was read"
