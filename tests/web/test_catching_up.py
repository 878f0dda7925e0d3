"""Mending a log that has fallen behind the table, and tables that type only numbers."""

import numpy as np
import pytest

from companion.rules.commands import Enter, Misfit
from companion.rules.events import Source
from companion.rules.moves import Play, Start
from companion.rules.record.reading import read_record
from companion.rules.record.writing import write_record
from companion.rules.report import report
from companion.rules.setup import new_header
from tests.support.phone import Phone
from vision.sources.source import Frame

FOUR = ("Ann", "Bob", "Cy", "Di")


def turns(dashboard):
    played = report(dashboard.game)["rounds"][-1]["turns"]
    return [(turn["player"], turn.get("cards"), turn.get("word")) for turn in played]


def seen(dashboard, *plays):
    for cards in plays:
        move = Play("", dashboard.game.rules.parse_cards(cards))
        dashboard.service.submit(Enter(move, id=cards, source=Source.CAMERA, misfit=Misfit.FLAG))
    return Phone(dashboard)


def survives_export(game):
    return report(read_record(write_record(game)).game)["scores"] == game.scores and (
        read_record(write_record(game)).game.position.turn == game.position.turn
    )


def test_catching_up_is_exported_and_one_undo_takes_it_back(dashboard):
    phone = Phone(dashboard.begin("F", "UN", players=(*FOUR, "Ed")))
    phone.tap("Out of step?")
    counts = {"count-1": 7, "count-2": 11, "count-3": 8, "count-4": 9}
    assert all(phone.page.select(f"[type=radio][name={name}][value='{count}']") for name, count in counts.items())
    phone.tap("Ann", **counts)
    assert (dashboard.hands, dashboard.game.position.turn) == ([8, 7, 11, 8, 9], "Ann")
    assert not phone.controls("Challenge") and not dashboard.game.provisional
    assert survives_export(dashboard.game)
    phone.tap("Undo")
    assert (dashboard.hands, dashboard.game.position.turn) == ([8, 10, 10, 10, 10], "Bob")


def test_the_chain_catches_up_too_and_the_next_word_builds_on_it(dashboard):
    phone = Phone(dashboard.begin("F", "UN"))
    phone.tap("Out of step?").tap("Ann", cards="itendlessnesst", **{"count-1": 2, "count-2": 4}).lay("ONE")
    assert turns(dashboard)[-1] == ("Ann", "ONE", "STONE")
    assert dashboard.hands == [5, 2, 4] and not dashboard.game.provisional and survives_export(dashboard.game)


def test_getting_back_in_step_settles_what_was_flagged(dashboard):
    phone = seen(dashboard.begin("F", hand=3), "UNITE")
    assert dashboard.game.provisional and dashboard.game.position.round_over
    phone.tap("Out of step?").tap("Cy", **{"count-0": 1, "count-1": 2})
    assert dashboard.game.position.playing and not dashboard.game.provisional


def test_ottos_scores_are_provisional_until_the_missed_turns_have_their_points(dashboard):
    phone = Phone(dashboard.begin("AI-ER", game="otto"))
    phone.tap("Out of step?").tap("Cy")
    first, second = dashboard.game.unsettled
    phone.pen(first.id).tap("Enter", points=12)
    assert dashboard.game.provisional
    phone.tap("Check the unsure turns").tap("This turn is right")
    assert (second.player, dashboard.game.scores) == ("Bob", {"Ann": 12, "Bob": 0, "Cy": 0})
    assert not dashboard.game.provisional and survives_export(dashboard.game)


def test_ottos_missed_turns_take_their_points_and_their_cards_from_the_pile(dashboard):
    phone = Phone(dashboard.begin("AI-ER", game="otto"))
    pile = dashboard.game.position.pile
    phone.tap("Out of step?").tap("Bob", **{"points-0": 12, "points-1": 0, "points-2": 4, "typed-2": 54, "points-3": 5})
    assert (dashboard.game.scores, dashboard.hands) == ({"Ann": 17, "Bob": 0, "Cy": 54}, [3, 4, 3])
    assert dashboard.game.position.pile == pile - 4 and not dashboard.game.provisional
    assert survives_export(dashboard.game)
    phone.tap("Play").tap("Enter", 1, points=6)
    assert (dashboard.game.scores["Bob"], dashboard.game.position.turn) == (6, "Cy")


def test_an_otto_turn_that_was_left_open_is_unsure_and_a_count_can_be_given(dashboard):
    Phone(dashboard.begin("AI-ER", game="otto")).tap("Out of step?").tap("Cy", **{"points-0": 12, "count-0": 2})
    assert [step.player for step in dashboard.game.unsettled] == ["Bob"] and dashboard.hands == [2, 4, 3]


def test_what_a_camera_sees_after_bare_points_may_be_those_turns_again_and_is_unsure(dashboard):
    Phone(dashboard.begin("AI-ER", game="otto")).tap("Out of step?").tap("Bob", **{"points-0": 12})
    for cards in ("ST2-RS@-2", "?G-NO@4"):
        dashboard.service.submit(Enter(Play("", dashboard.game.rules.parse_cards(cards)), source=Source.CAMERA))
    assert [step.player for step in dashboard.game.unsettled] == ["Bob"]
    Phone(dashboard).tap("Check the unsure turns").tap("This turn is right")
    assert not dashboard.game.provisional


def test_a_play_is_split_and_the_later_players_follow(dashboard):
    phone = seen(dashboard.begin("F", players=FOUR), "UNITEND", "OG")
    assert "scissors" in phone.pen("UNITEND").tap("Split").refusal
    phone.tap("Split", cut=[2, 5])
    assert turns(dashboard) == [
        ("Ann", "UN", "FUN"),
        ("Bob", "ITE", "UNITE"),
        ("Cy", "ND", "TEND"),
        ("Di", "OG", "DOG"),
    ]
    assert (dashboard.hands, dashboard.game.position.turn) == ([8, 7, 8, 8], "Ann")
    assert not dashboard.game.provisional


def test_a_play_is_joined_to_the_next_and_the_later_players_follow(dashboard):
    phone = seen(dashboard.begin("F"), "U", "N", "ITE")
    phone.pen("U").tap("One turn with the next (N)")
    assert turns(dashboard) == [("Ann", "UN", "FUN"), ("Bob", "ITE", "UNITE")]
    assert (dashboard.hands, dashboard.game.position.turn) == ([8, 7, 10], "Cy")
    assert not dashboard.game.provisional


def test_a_challenge_goes_with_the_last_part_and_is_judged_afresh(dashboard):
    phone = seen(dashboard.begin("F"), "UNITE")
    phone.tap("Challenge")
    assert dashboard.hands == [11, 10, 10]
    phone.pen("UNITE").tap("Split", cut=[2])
    assert turns(dashboard) == [("Ann", "UN", "FUN"), ("Bob", "ITE", "UNITE")] and dashboard.hands == [8, 7, 10]


def test_a_wordspiel_table_types_each_rounds_numbers(dashboard):
    dashboard.service.games.start(new_header("wordspiel", FOUR[:3], rounds=2, scores_only=True))
    phone = Phone(dashboard)
    assert not phone.controls("First card")
    phone.tap("Enter", count=[0, 4, 2]).tap("Enter", count=[5, 0, 1])
    assert phone.says("h1") == "Cy wins!" and phone.numbers(".total") == [5, 4, 3]
    assert survives_export(dashboard.game)


def test_an_otto_table_types_each_turns_number_and_the_win_waits_for_the_unplayed_cards(dashboard):
    dashboard.service.games.start(new_header("otto", FOUR[:2], deck=10, scores_only=True))
    phone = Phone(dashboard)
    for points in (12, 0, 5):
        phone.tap("Enter", count=points)
    assert phone.says("h1") == "Time to count"
    phone.tap("That’s right", count=[1, 4])
    assert phone.says("h1") == "Ann wins!" and phone.numbers(".total") == [16, -4]
    assert survives_export(dashboard.game)


@pytest.mark.parametrize("points", [-1, 100_000])
def test_points_that_no_turn_can_score_are_refused(dashboard, points):
    dashboard.service.games.start(new_header("otto", FOUR[:2], scores_only=True))
    assert "points" in Phone(dashboard).tap("Enter", count=points).refusal.lower()
    assert dashboard.game.revision == 0


def test_counting_this_rounds_hands_does_not_settle_an_unfinished_earlier_round(dashboard):
    dashboard.begin("F", "UN").service.submit(Enter(Start(dashboard.game.rules.parse_cards("K")), misfit=Misfit.FLAG))
    Phone(dashboard).tap("Out of step?").tap("Cy")
    assert [step.fault.code for step in dashboard.game.questions] == ["games.round_unfinished"]


def test_a_camera_enters_nothing_at_a_table_that_keeps_only_scores(dashboard):
    service = dashboard.service
    service.sources.choose("browser")
    service.games.start(new_header("wordspiel", FOUR, scores_only=True))
    service.camera.step(Frame(1.0, np.zeros((120, 160, 3), np.uint8)), service.feed.choice)
    assert service.current.followed is None and Phone(dashboard).says("#status") == "By taps"
