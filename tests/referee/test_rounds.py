"""How WordSpiel's rounds begin and end, and how leftover cards check the score."""

import pytest

from companion.rules.moves import Confirm
from tests.support.watched import SpiralTable, after_a_lap
from vision.observation import Deck


@pytest.fixture
def ended():
    """By the tally, Ann is out, Bob holds 3 and Cy 4."""
    table = after_a_lap(hand=6, rounds=2)
    table.play("Ann", "RAND")
    return table


def test_the_sweep_and_the_deal_are_silent_and_the_next_player_starts(ended):
    ended.sweep()
    for player in ("Ann", "Ann", "Bob"):
        ended.draw(player)
    assert (ended.game.scores, len(ended.turns), ended.asked) == ({"Ann": 0, "Bob": 3, "Cy": 4}, 4, [])
    ended.flip("Ann", "C")
    ended.play("Bob", "AT")
    assert (ended.game.position.round, ended.sequence, ended.turns) == (2, "CAT", ["Bob play AT"])


def test_whoever_really_starts_the_round_is_followed(ended):
    ended.sweep()
    ended.flip("Ann", "C")
    for player, letters in (("Cy", "AT"), ("Ann", "S"), ("Bob", "IT")):
        ended.play(player, letters)
    assert (ended.turns, ended.game.flagged) == (["Cy play AT", "Ann play S", "Bob play IT"], ())


def test_the_round_goes_on_when_the_play_that_emptied_a_hand_falls():
    table = after_a_lap(hand=4, rounds=1)
    table.play("Ann", "ZQ")
    table.wait(12)
    assert (table.game.finished, table.question) == (False, ("hands", {"Ann": 0, "Bob": 1, "Cy": 2}))
    table.lift("Ann", 2)
    table.draw("Ann", seconds=1)
    assert (table.game.finished, table.hands) == (False, [3, 1, 2])


def test_a_sweep_ends_a_round_whose_count_has_drifted_and_asks():
    table = after_a_lap()
    table.sweep()
    table.wait(20)
    assert (table.game.position.round_over, table.hands, table.game.provisional) == (True, [8, 7, 0], True)
    assert table.question == ("hands", {"Ann": 8, "Bob": 7, "Cy": 0})


def test_the_round_goes_on_when_people_say_that_nobody_is_out():
    table = after_a_lap()
    hidden, table.cards = table.cards, {}
    table.wait(20, read=True)
    table.answer({"Ann": 8, "Bob": 7, "Cy": 8})
    table.cards = hidden
    table.wait(3, read=True)
    table.play("Ann", "OP")
    assert (table.game.position.round, table.turns[3:], table.hands) == (1, ["Ann play OP"], [6, 7, 8])


def test_a_phone_on_the_first_few_cards_ends_nothing():
    table = SpiralTable()
    table.play("Ann", "UN")
    table.cards = {}
    table.wait(20, read=True)
    assert (table.game.position.round_over, table.question) == (False, None)


def test_a_reshuffle_keeps_the_round():
    table = after_a_lap()
    table.play("Ann", "OP")
    for key in table.chain[:5]:
        del table.cards[key]
    table.square("Bob")
    table.square("Bob")
    table.play("Bob", "EN")
    assert (table.turns[3:], table.game.position.cleared) == (["Ann play OP", "Bob play EN"], 5)


def test_a_round_under_way_is_joined_with_a_provisional_score():
    table = SpiralTable("FUNITE")
    table.play("Cy", "ST")
    table.wait(30)
    assert (table.sequence, table.game.provisional) == ("FUNITEST", True)
    assert table.question[0] in ("player", "turn")
    table.answer("Cy" if table.question[0] == "player" else "Ann")
    assert table.turns == ["Cy play ST"]


def test_leftover_cards_that_agree_with_the_tally_confirm_the_round_with_no_tap(ended):
    ended.show("Bob", 3)
    assert not ended.game.position.counted
    ended.show("Cy", 4)
    assert isinstance(ended.game.steps[-1].move, Confirm)
    assert (ended.hands, ended.game.provisional, ended.asked, len(ended.turns)) == ([0, 3, 4], False, [], 4)


def test_a_hand_that_is_wholly_in_view_wins_over_the_tally_and_stays_when_it_is_picked_up(ended):
    ended.show("Bob", 3)
    ended.show("Cy", 6)
    ended.wait(5)
    assert ended.hands == [0, 3, 6]
    ended.cards = {key: lying for key, lying in ended.cards.items() if key in ended.chain}
    ended.wait(1, read=True)
    ended.sweep()
    ended.flip("Ann", "C")
    assert (ended.game.position.round, ended.game.scores) == (2, {"Ann": 0, "Bob": 3, "Cy": 6})


def test_a_hand_that_runs_off_the_picture_is_only_a_lower_bound(ended):
    ended.show("Bob", 3, radius=690)
    ended.wait(6)
    assert (ended.hands, ended.question[0], ended.game.position.counted) == ([0, 3, 4], "hands", False)


def test_a_letter_that_was_taken_for_the_first_card_gives_way_to_the_real_one():
    table = SpiralTable(start="")
    lid = table.lying("B", (1090, 610))
    table.wait(2, read=True)
    assert table.sequence == "B"
    del table.cards[lid]
    table.flip("Cy", "F")
    for player, letters in (("Ann", "UN"), ("Bob", "ITE")):
        table.play(player, letters)
    assert (table.sequence, table.turns) == ("FUNITE", ["Ann play UN", "Bob play ITE"])


def test_a_player_who_is_never_seen_again_leaves_the_score_provisional():
    table = after_a_lap()
    for player, letters in (("Bob", "OP"), ("Cy", "EN"), ("Bob", "D"), ("Cy", "OG")):
        table.play(player, letters)
    assert table.game.provisional


def test_a_hand_that_lies_open_at_the_edge_before_the_first_card_is_no_round():
    table = SpiralTable(start="")
    table.deck = None
    for number in range(10):
        table.lying("E", (680 + 65 * number, 1030))
    table.wait(2, read=True)
    assert not table.game.steps


def test_a_chain_may_begin_at_the_edge_of_the_picture():
    table = SpiralTable(start="")
    table.deck = Deck(200, 700, 60)
    for number, letter in enumerate("GHIJ"):
        table.lying(letter, (50 + 75 * number, 540))
        table.wait(8, read=True)
    table.finish()
    assert table.sequence == "GHIJ"


def test_leftover_cards_are_counted_once_the_arm_beside_them_has_gone(ended):
    ended.covered = (((0, 0), (1920, 0), (1920, 1080), (0, 1080)),)
    ended.show("Bob", 3)
    ended.show("Cy", 4)
    assert not ended.game.position.counted
    ended.covered = ()
    ended.wait(1, read=True)
    assert ended.game.position.counted


@pytest.mark.parametrize(("held", "turn"), [(2, "Bob play S"), (3, "Bob flip S")])
def test_leftover_cards_settle_a_doubt_about_an_earlier_turn(held, turn):
    table = after_a_lap(hand=6)
    table.play("Ann", "RAY")
    table.play("Bob", "S", at_deck=1.58)
    table.play("Cy", "O")
    table.play("Ann", "N")
    assert table.game.provisional
    table.show("Bob", held)
    table.show("Cy", 3)
    assert (table.hands, table.turns[4], table.game.provisional) == ([0, held, 3], turn, False)


def test_counts_that_no_turns_lead_to_are_asked_about_since_the_seats_may_be_mistaken(ended):
    ended.show("Bob", 7)
    ended.show("Cy", 9)
    assert (ended.game.provisional, ended.question) == (True, ("hands", {"Ann": 0, "Bob": 7, "Cy": 9}))
    ended.answer({"Ann": 0, "Bob": 7, "Cy": 9})
    assert (ended.game.provisional, ended.question, ended.game.position.confirmed) == (False, None, True)


def test_a_player_who_is_not_out_after_all_plays_on():
    table = after_a_lap(hand=4, rounds=1)
    table.play("Ann", "OP")
    table.wait(2)
    table.answer({"Ann": 1, "Bob": 1, "Cy": 2})
    table.wait(60)
    assert (table.game.finished, table.game.position.turn, table.hands) == (False, "Bob", [1, 1, 2])


def test_one_card_that_is_laid_out_says_less_than_a_whole_hand_that_the_round_is_over():
    over = []
    for cards in (1, 3):
        table = after_a_lap(hand=6)
        table.play("Ann", "RAN")
        table.show("Bob", cards)
        table.show("Cy", cards + 1 if cards > 1 else 0)
        over.append(table.game.position.round_over)
    assert over == [False, True]


@pytest.mark.parametrize("late", [0, 600])
def test_a_challenge_is_followed_however_long_the_round_has_lasted(late):
    table = SpiralTable()
    table.time += late
    for player, letters in (("Ann", "UN"), ("Bob", "ITE"), ("Cy", "ST"), ("Ann", "ZQ")):
        table.play(player, letters)
    table.lift("Ann", 2, seconds=8)
    table.draw("Ann", seconds=1)
    table.play("Bob", "OP")
    assert table.turns[3:] == ["Ann play ZQ!", "Bob play OP"]


@pytest.mark.parametrize(("letters", "question"), [("OP", None), ("RAND", ("hands", {"Ann": 1, "Bob": 4, "Cy": 5}))])
def test_a_film_that_stops_with_somebody_nearly_out_is_not_final(letters, question):
    table = after_a_lap(hand=7)
    table.play("Ann", letters)
    table.finish()
    assert (table.question, table.game.provisional) == (question, bool(question))


def test_the_counts_of_a_film_that_has_stopped_are_asked_for_once():
    table = after_a_lap(hand=6)
    table.play("Ann", "RAN")
    table.finish()
    table.answer({"Ann": 1, "Bob": 3, "Cy": 4})
    assert (table.question, table.game.provisional) == (None, False)


@pytest.mark.parametrize("last", ["an answer", "a flip", "a visit to the deck"])
def test_the_next_first_card_ends_a_round_whatever_came_last(last):
    table = after_a_lap(rounds=2)
    if last == "an answer":
        table.look_away()
        table.play("Ann", "Y")
        table.look_back()
        table.wait(3)
        table.answer({"Ann": 7})
    else:
        table.flip("Ann", "Y") if last == "a flip" else table.draw("Ann")
    table.sweep()
    table.flip("Ann", "C")
    table.play("Bob", "AT")
    assert (table.game.position.round, table.turns, table.game.provisional) == (2, ["Bob play AT"], True)


def test_the_counts_are_asked_for_as_soon_as_the_gathering_begins():
    table = after_a_lap(hand=7)
    table.play("Ann", "RAND")
    for key in table.chain[:6]:
        del table.cards[key]
    table.wait(2, read=True)
    assert (table.question[0], "Ann" in table.question[1], table.game.finished) == ("hands", True, False)


def test_one_card_that_shows_of_each_hand_is_no_count():
    table = after_a_lap(hand=6)
    for player in ("Bob", "Cy"):
        table.show(player, 1)
    table.play("Ann", "RAND")
    table.wait(5)
    assert table.hands == [0, 3, 4]


def test_print_on_the_deck_gives_way_to_the_cards_that_are_played_around_it():
    table = SpiralTable("")
    table.deck = None
    table.lying("O", (960, 540))
    table.wait(10, read=True)
    table.deck = SpiralTable.deck
    table.place = lambda index: (1110, 480 + 65 * index)
    table.put("F")
    table.wait(5, read=True)
    for player, letters in (("Ann", "U"), ("Bob", "N"), ("Cy", "K")):
        table.play(player, letters, seconds=8)
    assert table.sequence == "FUNK"
